//! Debug info against the code that it describes: attachments, locations and records.

use super::debug_nodes::{Class, is_definition};
use super::function::Scratch;
use super::metadata::is_alias_scope;
use super::places::at_instruction;
use super::{Verifier, require};
use crate::error::{Error, ErrorKind, Result, fail};
use crate::translate::catalog::{Field, NodeKind, releases};
use crate::translate::dialect::Capability;
use crate::translate::model::{
    Body, DebugKind, DebugRecord, FastMap, FastSet, Global, GlobalId, InstId, Linkage, Location,
    MdId, MdKindId, Metadata, MetadataTable, Module, Node, Op, Slot,
};

const USUAL_PARAMETERS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub class: Class,
    /// Whether anything leads to it.
    pub is_reached: bool,
    pub detail: Detail,
}

/// What rules often ask of a node that another refers to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    None,
    /// A subprogram that is no definition.
    Declaration,
    Parameter,
    /// An expression that is long enough to end in a fragment.
    LongExpression,
    AliasScope,
}

impl Detail {
    #[inline(always)]
    fn of(metadata: &MetadataTable, id: MdId, node: Node) -> Self {
        use NodeKind::{Expression, LocalVariable, Subprogram, Tuple};
        let slots = || metadata.slots_of(node);
        match node.kind {
            Subprogram if !is_definition(slots()) => Self::Declaration,
            LocalVariable if slots().field(LocalVariable, Field::Arg).0 != 0 => Self::Parameter,
            Expression if slots().len() >= 3 => Self::LongExpression,
            Tuple if is_alias_scope(metadata, id, slots()) => Self::AliasScope,
            _ => Self::None,
        }
    }
}

#[derive(Clone)]
pub(super) struct DebugState {
    /// By the [`Slot`] that refers to the metadata, so the first is for `null`. It is far smaller
    /// than the nodes, and stays in the cache.
    pub marks: Vec<Mark>,
    /// The nodes are checked from the last to the first, since most refer to earlier ones. This is how
    /// many are still ahead.
    pub ahead: usize,
    /// Those that were reached after their turn.
    pub waiting: Vec<MdId>,
    /// What [`Verifier::subprogram_of`] has found, by the index of the node.
    subprograms: Vec<Option<MdId>>,
    path: Vec<MdId>,
    /// The subprograms that functions have taken.
    described: FastSet<MdId>,
    function: GlobalId,
    /// That of the present function.
    subprogram: Option<MdId>,
    /// The present function's parameter variables, by their number.
    parameters: FastMap<u64, MdId>,
}

impl DebugState {
    pub fn new(module: &Module) -> Self {
        let metadata = &module.metadata;
        let mut marks = Vec::with_capacity(1 + metadata.len());
        marks.push(Mark { class: Class::NULL, is_reached: false, detail: Detail::None });
        let mut subprograms: Vec<Option<MdId>> = Vec::with_capacity(metadata.len());
        marks.extend(metadata.iter().map(|(id, item)| {
            let (detail, subprogram) = match *item {
                Metadata::Node(node) => {
                    let subprogram = match enclosing(metadata, node) {
                        // Most scopes come after their parents.
                        Some(parent) => subprograms.get(parent.index()).copied().flatten(),
                        None => (node.kind == NodeKind::Subprogram).then_some(id),
                    };
                    (Detail::of(metadata, id, node), subprogram)
                }
                _ => (Detail::None, None),
            };
            subprograms.push(subprogram);
            Mark { class: Class::of(item), is_reached: false, detail }
        }));
        Self {
            marks,
            ahead: metadata.len(),
            waiting: Vec::new(),
            subprograms,
            path: Vec::new(),
            described: FastSet::default(),
            function: GlobalId::new(0),
            subprogram: None,
            parameters: FastMap::default(),
        }
    }

    #[inline(always)]
    pub fn mark(&self, node: MdId) -> Mark {
        self.marks[1 + node.index()]
    }

    /// By the index of the metadata.
    pub fn reached(&self) -> Vec<bool> {
        self.marks[1..].iter().map(|mark| mark.is_reached).collect()
    }

    /// Gives the class of what `slot` refers to. Its only branch is seldom taken.
    #[inline(always)]
    pub fn reach(&mut self, slot: Slot) -> Class {
        let mark = &mut self.marks[slot.0 as usize];
        let was_reached = std::mem::replace(&mut mark.is_reached, true);
        if (slot.0 as usize > self.ahead) & !was_reached {
            self.waiting.extend(slot.reference());
        }
        mark.class
    }
}

/// The next node on the way from a location, a block, a variable or a label to its subprogram.
#[inline(always)]
fn enclosing(metadata: &MetadataTable, node: Node) -> Option<MdId> {
    use NodeKind::{Label, LexicalBlock, LexicalBlockFile, LocalVariable, Location};
    let get = |kind, field| metadata.slots_of(node).field(kind, field).reference();
    match node.kind {
        Location => get(Location, Field::InlinedAt).or(get(Location, Field::Scope)),
        kind @ (LexicalBlock | LexicalBlockFile | LocalVariable | Label) => get(kind, Field::Scope),
        _ => None,
    }
}

impl Verifier<'_> {
    #[inline]
    fn is_kind(&self, node: MdId, kind: NodeKind) -> bool {
        self.debug.mark(node).class == Class::of_kind(kind)
    }

    /// Notes that the module uses some metadata, which is checked at the end.
    #[inline]
    pub(super) fn reach(&mut self, node: MdId) {
        self.debug.reach(node.into());
    }

    #[cold]
    pub(super) fn note_broken(&mut self, error: Error) {
        self.findings.broken_debug_info.get_or_insert(error);
    }

    #[cold]
    fn note_broken_at(&mut self, error: Error, body: &Body, inst: InstId) {
        if self.findings.broken_debug_info.is_none() {
            self.note_broken(
                self.module.blame(at_instruction(error, body, inst), self.debug.function),
            );
        }
    }

    pub(super) fn debug_attachments(&mut self, id: GlobalId, global: &Global) {
        for attachment in &global.attachments {
            self.reach(attachment.node);
            if attachment.kind == MdKindId::DBG
                && let Err(error) = self.description(global, attachment.node)
            {
                self.note_broken(self.module.blame(error, id));
            }
        }
    }

    fn description(&mut self, global: &Global, node: MdId) -> Result<()> {
        let Some(Node { kind, distinct, .. }) = self.module.metadata.as_node(node) else {
            return Ok(());
        };
        if global.as_function().is_none() {
            // LLVM wraps a bare variable as it reads.
            require!(
                matches!(kind, NodeKind::GlobalVariableExpression | NodeKind::GlobalVariable),
                "its `!dbg` is no `DIGlobalVariableExpression`"
            );
        } else if global.is_declaration() {
            require!(!distinct, "the `!dbg` of a declaration cannot be `distinct`");
            self.legal(Capability::DeclarationSubprograms)?;
        } else {
            require!(
                kind == NodeKind::Subprogram && (distinct || !self.holds(releases!(10))),
                "its `!dbg` is no distinct `DISubprogram`"
            );
            require!(
                self.debug.described.insert(node),
                "its `DISubprogram` describes another function too"
            );
        }
        Ok(())
    }

    fn subprogram_of_function(&self, id: GlobalId) -> Option<MdId> {
        let attachments = &self.module.globals[id].attachments;
        attachments
            .iter()
            .find(|attachment| attachment.kind == MdKindId::DBG)
            .map(|attachment| attachment.node)
    }

    /// Runs when every instruction of the function has been defined.
    pub(super) fn debug_info(
        &mut self,
        function: GlobalId,
        body: &Body,
        scratch: &Scratch,
    ) -> Result<()> {
        self.debug.function = function;
        self.debug.subprogram = self.subprogram_of_function(function);
        let mut last = None;
        for (inst, &location) in body.insts.ids().zip(body.inst_locations.items()) {
            let Some(location) = location.map(|id| &body.locations[id]) else { continue };
            let key = Some((location.scope, location.inlined_at));
            if last != key && scratch.is_defined(inst) {
                last = key;
                if let Err(error) = self.new_location(location) {
                    self.note_broken_at(error, body, inst);
                }
            }
        }
        if self.debug.subprogram.is_some() {
            for &(_, inst) in body.calls.items() {
                if body.inst_locations.get(inst).is_none()
                    && body[inst].op.is_call()
                    && scratch.is_defined(inst)
                {
                    self.call_without_location(body, inst);
                }
            }
        }
        self.debug.parameters.clear();
        self.debug.parameters.shrink_to(USUAL_PARAMETERS);
        for &inst in &scratch.records {
            if let Op::Debug(record) = body[inst].op {
                self.debug_record(body, inst, &body.debug_records[record])
                    .map_err(|error| at_instruction(error, body, inst))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn new_location(&mut self, location: &Location) -> Result<()> {
        self.reach(location.scope);
        let mut outermost = self.subprogram_of(location.scope);
        let is_entity = self.is_kind(location.scope, NodeKind::LocalVariable)
            || self.is_kind(location.scope, NodeKind::Label);
        require!(
            outermost.is_some() && !is_entity,
            "the scope of its location is in no `DISubprogram`"
        );
        if let Some(call) = location.inlined_at {
            self.reach(call);
            require!(self.is_kind(call, NodeKind::Location), "its `inlinedAt` is no `DILocation`");
            outermost = self.subprogram_of(call);
        } else {
            require!(
                !self.is_kind(location.scope, NodeKind::Location),
                "the scope of its location is a location"
            );
        }
        require!(
            self.debug.subprogram.is_none_or(|own| outermost == Some(own)),
            "its location is in another function's `DISubprogram`"
        );
        Ok(())
    }

    /// The subprogram that a local scope is in or, for a location, that its outermost call is in.
    #[inline]
    pub(super) fn subprogram_of(&mut self, node: MdId) -> Option<MdId> {
        match self.debug.subprograms.get(node.index()) {
            Some(&Some(known)) => Some(known),
            _ => self.find_subprogram(node),
        }
    }

    #[inline(never)]
    fn find_subprogram(&mut self, mut node: MdId) -> Option<MdId> {
        let metadata = &self.module.metadata;
        let DebugState { subprograms, path, .. } = &mut self.debug;
        // After one fault all is discarded, and following broken chains again could be quadratic.
        if self.findings.broken_debug_info.is_some() {
            return None;
        }

        path.clear();
        while subprograms[node.index()].is_none() {
            path.push(node);
            let parent = enclosing(metadata, metadata.as_node(node)?);
            node = parent.filter(|_| path.len() <= metadata.len())?;
        }
        let found = subprograms[node.index()];
        for passed in path {
            subprograms[passed.index()] = found;
        }
        found
    }

    /// Inlining it would leave the callee's locations with nothing to point back to.
    fn call_without_location(&mut self, body: &Body, inst: InstId) {
        let Some(callee) = body.operands(inst)[0].as_global() else { return };
        let global = &self.module.globals[callee];
        let is_inlinable =
            global.body().is_some() && !matches!(global.linkage, Linkage::Weak | Linkage::LinkOnce);
        if is_inlinable && self.subprogram_of_function(callee).is_some() {
            self.note_broken_at(
                Error::new(ErrorKind::Parse, "a call that can be inlined needs a location"),
                body,
                inst,
            );
        }
    }

    fn debug_record(&mut self, body: &Body, inst: InstId, record: &DebugRecord) -> Result<()> {
        self.legal_record(record)?;
        if let Err(error) = self.check_record(body, inst, record) {
            self.note_broken_at(error, body, inst);
        }
        Ok(())
    }

    fn check_record(&mut self, body: &Body, inst: InstId, record: &DebugRecord) -> Result<()> {
        let metadata = &self.module.metadata;
        let is_label = record.kind == DebugKind::Label;
        self.require_kind(
            record.variable,
            if is_label { NodeKind::Label } else { NodeKind::LocalVariable },
        )?;
        if let DebugKind::Assign { id, address_expression } = record.kind {
            self.require_kind(id, NodeKind::AssignId)?;
            self.require_kind(address_expression, NodeKind::Expression)?;
        }
        if let Some(expression) = record.expression {
            self.require_kind(expression, NodeKind::Expression)?;
            if self.debug.mark(expression).detail == Detail::LongExpression {
                self.fragment(record.variable, expression)?;
            }
        }
        for node in body.operands(inst).iter().filter_map(|operand| operand.as_metadata()) {
            require!(
                metadata.kind_of(node) == Some(NodeKind::Tuple) && metadata.slots(node).is_empty(),
                "its value is a node"
            );
        }
        let Some(location) = body.location_of(inst) else { fail!(Parse, "it has no location") };
        let own = self.subprogram_of(record.variable);
        require!(
            own == self.subprogram_of(location.scope),
            "its variable and its location are in different subprograms"
        );
        let is_parameter = self.debug.mark(record.variable).detail == Detail::Parameter;
        if is_parameter && location.inlined_at.is_none() && self.debug.subprogram.is_some() {
            let number = metadata.field(record.variable, Field::Arg).0;
            let first = *self.debug.parameters.entry(number).or_insert(record.variable);
            require!(first == record.variable, "two variables describe parameter {number}");
        }
        Ok(())
    }

    #[inline(always)]
    fn require_kind(&mut self, node: MdId, kind: NodeKind) -> Result<()> {
        self.reach(node);
        require!(self.is_kind(node, kind), "it lacks its `{}`", kind.name());
        Ok(())
    }
}
