//! The one walk over a function: its blocks, and that definitions dominate their uses.
//!
//! Blocks are visited after their dominators, and each instruction notes the subtree of the
//! dominator tree in which its result can be used. So a use costs one look-up.

use super::forms::{Passed, Site};
use super::phis::Edges;
use super::places::{at_instruction, local_name};
use super::symbols::intrinsic_under_bitcasts;
use super::{Verifier, require, typing};
use crate::error::{Error, ErrorKind, Result, fail};
use crate::translate::model::{
    BlockId, Body, ByValue, Cfg, ConstKind, DebugRecordId, Dominators, GlobalId, InstId, MdId,
    Module, Op, Subtree, TypeId, Types, Value, ValueKind,
};

/// The buffers that serve one function after another.
#[derive(Default)]
pub(super) struct Scratch {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub definitions: ByValue<Definition>,
    passed: Passed,
    pub edges: Edges,
    in_layout: Vec<bool>,
    operand_types: Vec<TypeId>,
    /// Apart from phis, the instructions whose operands need not have been visited before them.
    deferred: Vec<InstId>,
    blocks_with_phis: Vec<BlockId>,
    /// The debug records.
    pub records: Vec<InstId>,
    /// See [`Visitor`](super::Visitor).
    pub checked_in_full: Vec<InstId>,
}

/// What is known of a value: nothing until it has been checked.
#[derive(Clone, Copy, Default)]
pub(super) struct Definition {
    pub ty: Option<TypeId>,
    /// Where it can be used.
    pub scope: Subtree,
}

impl Definition {
    fn everywhere(ty: TypeId) -> Self {
        Self { ty: Some(ty), scope: Subtree { start: 0, len: u32::MAX } }
    }

    /// Its type, if it can be used in the block at `position` in the dominator tree.
    #[inline(always)]
    pub fn type_at(&self, position: u32) -> Option<TypeId> {
        if self.scope.contains(position) { self.ty } else { None }
    }
}

/// The function that is being checked.
#[derive(Clone, Copy)]
pub(super) struct Current<'m> {
    pub id: GlobalId,
    pub body: &'m Body,
    pub result: TypeId,
}

impl<'m> Verifier<'m> {
    pub(super) fn function(
        &mut self,
        id: GlobalId,
        body: &'m Body,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let Some(signature) = self.module.types.as_function(self.module.globals[id].value_type)
        else {
            return Ok(());
        };
        require!(
            body.args.iter().map(|arg| &arg.ty).eq(&*signature.params),
            "its arguments do not have the types of its parameters"
        );
        body.prefetch_all();
        scratch.prepare(body)?;
        let current = Current { id, body, result: signature.result };
        let dominators = std::mem::take(&mut scratch.dominators);
        let mut has_exceptions = false;
        for block in dominators.reachable() {
            has_exceptions |= self.block(current, block, &dominators, scratch)?;
        }
        if dominators.reachable().len() < body.layout.len() {
            for &block in body.layout.iter().filter(|&&block| !dominators.is_reachable(block)) {
                has_exceptions |= self.block(current, block, &dominators, scratch)?;
            }
        }
        scratch.dominators = dominators;
        for &inst in &scratch.deferred {
            let mut used = body.operands(inst).iter().filter_map(|operand| operand.as_inst());
            if used.any(|used| scratch.definitions.get(used).ty.is_none()) {
                let error = Error::new(ErrorKind::Parse, "an operand is not in the function");
                return Err(at_instruction(error, body, inst));
            }
        }
        if !scratch.blocks_with_phis.is_empty() {
            scratch.edges.reset(body);
        }
        for position in 0..scratch.blocks_with_phis.len() {
            self.phis(body, scratch.blocks_with_phis[position], scratch)?;
        }
        if has_exceptions {
            self.exception_handling(current, scratch)?;
        }
        self.attachments(body, scratch)?;
        self.debug_info(id, body, scratch)
    }

    /// Says whether the block has a part in exception handling.
    fn block(
        &mut self,
        current: Current<'m>,
        block: BlockId,
        dominators: &Dominators,
        scratch: &mut Scratch,
    ) -> Result<bool> {
        let body = current.body;
        let insts = body.insts_of(block);
        let scope = dominators.subtree(block);
        let phi_count = insts.iter().take_while(|&&id| matches!(body[id].op, Op::Phi)).count();
        let mut place = Place { block, position: 0, phi_count, scope };
        let mut has_exceptions = false;
        loop {
            if scope.len > 0 {
                scratch.pass_repeats(&self.module.types, &current, &mut place);
            }
            let Some(&id) = insts.get(place.position) else { break };
            self.visit(current, id, &place, scratch)
                .map_err(|error| at_instruction(error, body, id))?;
            if scope.len > 0 {
                let site = place.site(place.position, insts.len(), current.result);
                let Scratch { passed, definitions, .. } = scratch;
                passed.look_up::<true>(&self.module.types, definitions, body, &body[id], site);
            }
            let op = body[id].op;
            has_exceptions |= op.is_pad()
                || matches!(op, Op::Invoke(_) | Op::Resume | Op::CatchRet | Op::CleanupRet);
            place.position += 1;
        }
        if phi_count > 0 {
            scratch.blocks_with_phis.push(block);
        }
        if has_exceptions
            && let Some(&last) = insts.last()
            && let Op::Invoke(_) = body[last].op
        {
            let scope = scope_of_edge(block, &scratch.cfg, dominators);
            scratch.definitions.set(last, Definition { ty: Some(body[last].ty), scope });
        }
        Ok(has_exceptions)
    }

    #[inline(never)]
    fn visit(
        &mut self,
        current: Current<'m>,
        id: InstId,
        place: &Place,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let body = current.body;
        let inst = &body[id];
        let operands = body.operands(id);
        scratch.checked_in_full.push(id);
        scratch.operand_types.clear();
        for (position, &operand) in operands.iter().enumerate() {
            let known =
                scratch.definitions.find(operand).and_then(|it| it.type_at(place.scope.start));
            let ty = match known {
                Some(ty) => ty,
                None => self.other_operand(body, id, position, place, scratch)?,
            };
            scratch.operand_types.push(ty);
        }
        self.ty(inst.ty)?;
        typing::check(
            self.module,
            self.era.first,
            body,
            id,
            current.result,
            &scratch.operand_types,
        )?;
        self.instruction(current, id, place, &scratch.operand_types)?;
        if !inst.flags.is_empty() {
            self.legal_flags(inst.op, inst.ty, inst.flags)?;
        }
        if let Op::Debug(_) = inst.op {
            scratch.records.push(id);
        }
        let definition = Definition { ty: Some(inst.ty), scope: place.scope };
        require!(scratch.definitions.set(id, definition).ty.is_none(), "it stands in two places");
        Ok(())
    }

    /// Checks an operand that is not known to be usable here, and gives its type.
    fn other_operand(
        &mut self,
        body: &Body,
        user: InstId,
        position: usize,
        place: &Place,
        scratch: &mut Scratch,
    ) -> Result<TypeId> {
        let operand = body.operands(user)[position];
        match operand.kind() {
            ValueKind::Inst(used) => {
                if place.scope.len == 0 || matches!(body[user].op, Op::Debug(_)) {
                    if scratch.deferred.last() != Some(&user) {
                        scratch.deferred.push(user);
                    }
                // LLVM lets `metadata` wrap a value that is not defined yet.
                } else if place.position >= place.phi_count
                    && !self.is_wrapped(body, user, position)
                {
                    return Err(not_dominated(body, operand));
                }
                Ok(body[used].ty)
            }
            ValueKind::Arg(index) => Ok(body.args[index as usize].ty),
            ValueKind::Block(_) => Ok(TypeId::LABEL),
            ValueKind::Metadata(node) => self.metadata_operand(node),
            ValueKind::Const(_) | ValueKind::Global(_) => {
                self.constant_operand(body, user, position, scratch)
            }
        }
    }

    pub(super) fn constant_operand(
        &mut self,
        body: &Body,
        user: InstId,
        position: usize,
        scratch: &mut Scratch,
    ) -> Result<TypeId> {
        let value = body.operands(user)[position];
        let ty = self.unusual_operand(body, user, position, value)?;
        if self.known_constant(value).is_some() {
            scratch.definitions.set(value, Definition::everywhere(ty));
        }
        Ok(ty)
    }

    /// A constant at its first use, an intrinsic, or inline assembly.
    fn unusual_operand(
        &mut self,
        body: &Body,
        user: InstId,
        position: usize,
        value: Value,
    ) -> Result<TypeId> {
        let module = self.module;
        let call = body.call(user);
        if let (Some(call), 0, Some(ConstKind::InlineAsm(asm))) =
            (call, position, module.constants.kind_of(value))
        {
            require!(
                asm.function_type == call.function_type,
                "inline assembly is called with another type than its own"
            );
            return Ok(module.type_of_constant(value));
        }
        if let Some(global) = intrinsic_under_bitcasts(module, value) {
            let is_called = position == 0
                && call.is_some_and(|call| {
                    value.as_global().is_some() || call.function_type == global.value_type
                });
            let may_be_in_bundle = call.is_some_and(|call| call.bundles.is_some());
            let is_described =
                matches!(body[user].op, Op::Debug(_)) || self.is_wrapped(body, user, position);
            require!(
                is_called || may_be_in_bundle || is_described,
                "{} can only be called",
                global.display_name()
            );
        }
        self.constant(value)
    }

    fn metadata_operand(&mut self, node: MdId) -> Result<TypeId> {
        self.reach(node);
        if let Some(value) = self.module.metadata.as_value(node) {
            self.constant(value)?;
        }
        Ok(TypeId::METADATA)
    }

    /// Whether an operand is the argument for a parameter of type `metadata`.
    #[cold]
    fn is_wrapped(&self, body: &Body, inst: InstId, position: usize) -> bool {
        let signature =
            body.call(inst).and_then(|call| self.module.types.as_function(call.function_type));
        signature.is_some_and(|it| {
            position > 0 && it.params.get(position - 1) == Some(&TypeId::METADATA)
        })
    }
}

/// Where an instruction stands.
pub(super) struct Place {
    pub block: BlockId,
    pub position: usize,
    /// How many phis the block starts with.
    pub phi_count: usize,
    scope: Subtree,
}

impl Place {
    /// That of the instruction at `position` of the `len` in this block.
    #[inline(always)]
    fn site(&self, position: usize, len: usize, result: TypeId) -> Site {
        Site {
            block: self.scope.start,
            is_among_phis: position < self.phi_count,
            is_last: position + 1 == len,
            result,
        }
    }
}

impl Scratch {
    pub fn new(module: &Module) -> Self {
        Self {
            definitions: ByValue::without_metadata(module, Definition::default()),
            passed: Passed::new(module),
            ..Self::default()
        }
    }

    /// Whether an instruction is in the function, once all have been visited.
    #[inline]
    pub fn is_defined(&self, inst: InstId) -> bool {
        self.definitions.get(inst).ty.is_some()
    }

    /// Defines instructions from `place` on for as long as they need no check of their own.
    #[inline(never)]
    fn pass_repeats(&mut self, types: &Types, current: &Current, place: &mut Place) {
        let Self { definitions, passed, records, .. } = self;
        let (body, mut position) = (current.body, place.position);
        let insts = body.insts_of(place.block);
        while let Some(&id) = insts.get(position) {
            let inst = &body[id];
            let site = place.site(position, insts.len(), current.result);
            match (passed.look_up::<false>(types, definitions, body, inst, site), inst.op) {
                (Some(true), _) => {}
                (None, Op::Debug(record)) if is_plain_record(body, id, record, definitions) => {
                    records.push(id)
                }
                _ => break,
            }
            let definition = definitions.get_mut(id);
            if definition.ty.is_some() {
                break;
            }
            *definition = Definition { ty: Some(inst.ty), scope: place.scope };
            position += 1;
        }
        place.position = position;
    }

    /// Checks the shape of the blocks, which the analyses rely on, and runs those.
    fn prepare(&mut self, body: &Body) -> Result<()> {
        self.in_layout.clear();
        self.in_layout.resize(body.blocks.len(), false);
        for &block in &body.layout {
            let is_repeated = std::mem::replace(&mut self.in_layout[block.index()], true);
            let ends = body.terminator(block).is_some_and(|last| body[last].op.is_terminator());
            require!(
                ends && !is_repeated,
                "{} has no terminator, or stands twice",
                local_name(body, block.into())
            );
        }
        self.cfg.compute(body);
        for block in body.blocks.ids().filter(|block| !self.in_layout[block.index()]) {
            require!(
                self.cfg.predecessors(block).is_empty(),
                "a branch leads to a block that is not in the function"
            );
        }
        let Some(entry) = self.cfg.entry() else { fail!(Parse, "it has no block") };
        if let Some(branch) =
            self.cfg.predecessors(entry).first().and_then(|&from| body.terminator(from))
        {
            return Err(at_instruction(
                Error::new(ErrorKind::Parse, "it leads to the entry block"),
                body,
                branch,
            ));
        }
        self.dominators.compute(&self.cfg);
        self.definitions.enter(body, Definition::default());
        for (index, arg) in body.args.iter().enumerate() {
            self.definitions.set(Value::arg(index), Definition::everywhere(arg.ty));
        }
        self.deferred.clear();
        self.blocks_with_phis.clear();
        self.records.clear();
        Ok(())
    }
}

/// Whether a debug record has only values that have been checked, which need not dominate it.
#[inline]
fn is_plain_record(
    body: &Body,
    id: InstId,
    record: DebugRecordId,
    definitions: &ByValue<Definition>,
) -> bool {
    let is_known = |&operand: &Value| {
        let ty = definitions.find(operand).and_then(|definition| definition.ty);
        ty.is_some_and(|ty| ty != TypeId::VOID && ty != TypeId::METADATA)
    };
    !body.debug_records[record].arg_list
        && body[id].ty == TypeId::VOID
        && body.operands(id).iter().all(is_known)
}

/// The blocks that can only be reached by the first edge out of `from`.
fn scope_of_edge(from: BlockId, cfg: &Cfg, dominators: &Dominators) -> Subtree {
    let to = cfg.successors(from)[0];
    let mut entries =
        cfg.predecessors(to).iter().filter(|&&other| !dominators.dominates(to, other));
    // Many invokes can share a block, so the search ends at the second way in.
    if entries.next() == Some(&from) && entries.next().is_none() {
        dominators.subtree(to)
    } else {
        Subtree::default()
    }
}

#[cold]
pub(super) fn not_dominated(body: &Body, used: Value) -> Error {
    Error::new(ErrorKind::Parse, format!("{} does not dominate this use", local_name(body, used)))
}
