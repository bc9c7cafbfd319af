//! Metadata on instructions and globals. Kinds that LLVM does not define are the user's, and stay.

use std::cell::Cell;

use super::intrinsics::Intrinsics;
use crate::translate::catalog::names::{METADATA_KINDS, metadata_class};
use crate::translate::catalog::{LossClass, NodeKind, Releases, ids, releases};
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::{
    Attachment, Body, GlobalId, InstId, MdId, MdKindId, MetadataTable, Module, Op,
};
use crate::translate::rewrite::{Builder, Losses};

/// Before, a load that broke its `!range`, `!nonnull` or `!align` had undefined behaviour.
const VIOLATION_IS_POISON: Releases = releases!(16);

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Keep,
    Drop(&'static str),
    /// Which instructions may have it depends on the release.
    DependsOnInstruction(&'static str),
}

pub(super) struct Attachments {
    /// By the index of the kind.
    rules: Vec<Rule>,
    /// How many of each kind have been dropped.
    dropped: Vec<Cell<u64>>,
    noundef: Option<MdKindId>,
}

impl Attachments {
    pub fn new(
        module: &mut Module,
        target: &Target,
        intrinsics: &Intrinsics,
        losses: &mut Losses,
    ) -> Self {
        // Scopes that nothing declares go wrong when a loop is unrolled.
        let loses_scopes = intrinsics.drops(ids::EXPERIMENTAL_NOALIAS_SCOPE_DECL);
        let rule = |kind: MdKindId| {
            let name = &module.metadata.kinds[kind];
            let find = |names: &[&'static str]| {
                names.iter().copied().find(|known| known.as_bytes() == name)
            };
            let lacking = METADATA_KINDS
                .iter()
                .filter(|(releases, _)| !target.within(*releases))
                .find_map(|(_, names)| find(names));
            let dropped = lacking.or(find(&["alias.scope", "noalias"]).filter(|_| loses_scopes));
            let depends = find(&[
                "prof",
                "range",
                "nonnull",
                "align",
                "dereferenceable",
                "dereferenceable_or_null",
            ]);
            let rule = dropped.map(Rule::Drop).or(depends.map(Rule::DependsOnInstruction));
            rule.filter(|_| target.is_older()).unwrap_or(Rule::Keep)
        };
        let rules = module.metadata.kinds.ids().map(rule).collect();
        if !target.within(releases!(19)) {
            remove_origins_of_weights(&mut module.metadata, losses);
        }
        let kinds = &module.metadata.kinds;
        Self { rules, dropped: vec![Cell::new(0); kinds.len()], noundef: kinds.find(b"noundef") }
    }

    pub fn count_losses(&self, losses: &mut Losses) {
        for (rule, count) in self.rules.iter().zip(&self.dropped) {
            if let (Rule::Drop(name) | Rule::DependsOnInstruction(name), 1..) = (rule, count.get())
            {
                losses.add((metadata_class(name), "metadata", name), count.get());
            }
        }
    }

    /// Whether the instruction has no attachment that [`Self::lower`] could drop.
    #[inline]
    pub fn all_stay(&self, body: &Body, inst: InstId) -> bool {
        let stays = |attachment: &Attachment| {
            matches!(self.rules.get(attachment.kind.index()), None | Some(Rule::Keep))
        };
        body.attachments_of(inst).iter().all(stays)
    }

    #[inline(never)]
    pub fn lower(&self, b: &mut Builder, inst: InstId) {
        let target = b.target;
        let editor = &mut **b;
        let (op, is_vector) =
            (editor.body[inst].op, editor.module.types.lanes(editor.body[inst].ty).is_some());
        let metadata = &editor.module.metadata;
        let is_noundef = |attachment: &Attachment| Some(attachment.kind) == self.noundef;
        let may_be_poison = matches!(op, Op::Load(_))
            && VIOLATION_IS_POISON.contains(target.source)
            && !editor.body.attachments_of(inst).iter().any(is_noundef);
        editor.body.retain_attachments(inst, |attachment| {
            self.keeps(attachment, |name| {
                target.within(match (name, op) {
                    ("prof", _) if is_unknown_profile(metadata, attachment.node) => releases!(22),
                    ("prof", Op::Invoke(_)) => releases!(12),
                    ("range", _) if is_vector => releases!(17),
                    ("range" | "nonnull" | "align", _) if may_be_poison => VIOLATION_IS_POISON,
                    (_, Op::Cast(_)) => releases!(10),
                    _ => Releases::ALWAYS,
                })
            })
        });
    }

    pub fn lower_global(
        &self,
        module: &mut Module,
        id: GlobalId,
        target: &Target,
        losses: &mut Losses,
    ) {
        let (global, metadata) = (&mut module.globals[id], &module.metadata);
        let only_declares = global.as_function().is_some() && global.is_declaration();
        global.attachments.retain(|&attachment| {
            if attachment.kind == MdKindId::DBG
                && only_declares
                && !target.has(Capability::DeclarationSubprograms)
            {
                losses.note_as(LossClass::DebugInfo, "debug info of a declared function", "");
                return false;
            }
            self.keeps(attachment, |_| {
                !is_unknown_profile(metadata, attachment.node) || target.within(releases!(22))
            })
        });
    }

    #[inline]
    fn keeps(&self, attachment: Attachment, allowed: impl FnOnce(&str) -> bool) -> bool {
        let stays = match self.rules.get(attachment.kind.index()) {
            Some(Rule::Drop(_)) => false,
            Some(Rule::DependsOnInstruction(name)) => allowed(name),
            _ => true,
        };
        if !stays {
            self.dropped[attachment.kind.index()].update(|count| count + 1);
        }
        stays
    }
}

#[inline]
fn string_at(metadata: &MetadataTable, tuple: MdId, index: usize) -> Option<&[u8]> {
    metadata.as_string(metadata.element(tuple, index)?)
}

fn is_unknown_profile(metadata: &MetadataTable, node: MdId) -> bool {
    string_at(metadata, node, 0) == Some(b"unknown")
}

/// Branch weights may say that they come from `llvm.expect`, in a string before the numbers.
fn remove_origins_of_weights(metadata: &mut MetadataTable, losses: &mut Losses) {
    for id in metadata.nodes_of(|kind| kind == NodeKind::Tuple) {
        // The kinds tell at little cost that most tuples hold a node there.
        if metadata.element(id, 1).is_some_and(|second| metadata.kind_of(second).is_none())
            && string_at(metadata, id, 1).is_some()
            && string_at(metadata, id, 0) == Some(b"branch_weights")
        {
            let mut slots: Vec<_> = metadata.slots(id).iter().collect();
            slots.remove(1);
            metadata.set_slots(id, &slots);
            losses.note("the origin of branch weights", "");
        }
    }
}
