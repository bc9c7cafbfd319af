//! The records in a function that say where a variable is.

use super::expressions::only_fragment;
use crate::translate::catalog::{LossClass, NodeKind};
use crate::translate::dialect::{Capability, Row, Target};
use crate::translate::model::{
    Body, DebugKind, DebugRecord, DebugRecordId, FastSet, MdId, Module, Op, TypeId,
};
use crate::translate::rewrite::{Builder, Losses};

#[derive(Default)]
pub(crate) struct DebugRecords {
    /// The expressions that no longer compute what they did.
    lost_expressions: FastSet<MdId>,
    untracks_assignments: bool,
    /// The `DIAssignID`s on the present function's stack slots.
    slot_assignments: FastSet<MdId>,
}

impl DebugRecords {
    pub(super) fn new(lost_expressions: FastSet<MdId>, target: &Target) -> Self {
        let untracks_assignments = !target.has(Capability::AssignmentTracking);
        Self { lost_expressions, untracks_assignments, ..Self::default() }
    }

    /// Prepares for the records of a function.
    pub fn enter(&mut self, module: &Module, body: &Body) {
        self.slot_assignments.clear();
        let is_assignment = |record: &DebugRecord| matches!(record.kind, DebugKind::Assign { .. });
        if self.untracks_assignments && body.debug_records.items().iter().any(is_assignment) {
            let slots = body.inst_ids().filter(|&inst| matches!(body[inst].op, Op::Alloca { .. }));
            let nodes =
                slots.flat_map(|slot| body.attachments_of(slot)).map(|attachment| attachment.node);
            self.slot_assignments.extend(
                nodes.filter(|&node| module.metadata.kind_of(node) == Some(NodeKind::AssignId)),
            );
        }
    }

    /// Whether [`Self::lower_record`] would leave a record as it is, if its operands can be spelt.
    #[inline]
    pub fn stays(&self, record: &DebugRecord) -> bool {
        matches!(record.kind, DebugKind::Value | DebugKind::Declare)
            && !record.arg_list
            && !record.expression.is_some_and(|it| self.lost_expressions.contains(&it))
    }

    /// Lowers the current instruction. It is not `spellable` if the dialect lacks an operand.
    pub fn lower_record(
        &mut self,
        b: &mut Builder,
        id: DebugRecordId,
        spellable: bool,
        losses: &mut Losses,
    ) {
        let needed = match b.body.debug_records[id].kind {
            DebugKind::Label => Some(Capability::DebugLabels),
            DebugKind::DeclareValue => Some(Capability::DeclareValueRecords),
            _ => None,
        };
        if let Some(needed) = needed.filter(|&needed| !b.target.has(needed)) {
            losses.note_as(LossClass::DebugInfo, needed.description(), "");
            return b.remove();
        }
        if let DebugKind::Assign { id: assignment, address_expression } =
            b.body.debug_records[id].kind
        {
            let lost_address = self.lost_expressions.contains(&address_expression);
            if self.untracks_assignments || lost_address || !spellable {
                losses.note_as(
                    LossClass::DebugInfo,
                    Capability::AssignmentTracking.description(),
                    "",
                );
                if !self.untrack(b, id, assignment, address_expression) {
                    return b.remove();
                }
            }
        }

        let (inst, record) = (b.current(), b.body.debug_records[id]);
        let lost =
            record.expression.is_some_and(|expression| self.lost_expressions.contains(&expression));
        let unlists = record.arg_list && !b.target.has(Capability::DebugArgumentLists);
        if lost || !spellable || unlists && b.body.operands(inst).len() != 1 {
            losses.note_as(LossClass::DebugInfo, "a variable's location", "");
            forget_location(b, id);
        } else if unlists {
            b.body.debug_records[id].arg_list = false;
        }
    }

    /// Says what a front end says without tracking: a variable whose stack slot is left lives
    /// there, and any other has the assigned value. Gives `false` if the record has no more to say.
    fn untrack(
        &mut self,
        b: &mut Builder,
        id: DebugRecordId,
        assignment: MdId,
        address_expression: MdId,
    ) -> bool {
        let inst = b.current();
        let operands = b.body.operands(inst).to_vec();
        let Some((&address, value)) = operands.split_last() else { return false };
        let is_whole_slot =
            address.is_local() && b.module.metadata.slots(address_expression).is_empty();
        if is_whole_slot && self.slot_assignments.contains(&assignment) {
            b.body.debug_records[id].kind = DebugKind::Declare;
            b.body.debug_records[id].arg_list = false;
            b.body.set_operands(inst, &[address]);
            return true;
        }
        b.body.debug_records[id].kind = DebugKind::Value;
        b.body.set_operands(inst, value);
        !address.is_local()
    }
}

/// The variable shows as optimised out from here on, rather than with its last value.
fn forget_location(b: &mut Builder, id: DebugRecordId) {
    let inst = b.current();
    let record = b.body.debug_records[id];
    if !matches!(record.kind, DebugKind::Value | DebugKind::Assign { .. }) {
        return b.remove();
    }
    let expression = record.expression.map(|whole| only_fragment(&mut b.module.metadata, whole));
    b.body.debug_records[id] =
        DebugRecord { kind: DebugKind::Value, expression, arg_list: false, ..record };
    let unknown = b.module.undef(TypeId::I8);
    b.body.set_operands(inst, &[unknown]);
}
