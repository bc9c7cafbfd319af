//! Rewrites a function in one linear sweep.
//!
//! ```text
//! let mut editor = Editor::new(module, body);
//! while let Some(inst) = editor.advance() {
//!     if editor.body[inst].op == Op::FNeg {
//!         let flipped = editor.binary(BinaryOp::FSub, minus_zero, editor.operand(0));
//!         editor.replace(flipped);
//!     }
//! }
//! ```
//!
//! New instructions go before the current one, take its debug location, and are not visited. The
//! sweep must run to its end, unless the conversion fails.

use std::ops::Range;

use crate::translate::model::{
    Access, Align, BinaryOp, Block, BlockId, Body, Call, CastOp, GlobalId, InstId, LocationId,
    Module, Op, Predicate, TypeId, Value, mangle,
};

pub(crate) struct Editor<'a> {
    pub module: &'a mut Module,
    /// During the sweep its layout and the current block's list are incomplete.
    pub body: &'a mut Body,
    /// The location of new instructions.
    pub location: Option<LocationId>,
    unvisited_blocks: std::vec::IntoIter<BlockId>,
    /// The block whose instructions are being visited, and the one that they now go to.
    blocks: Option<(BlockId, BlockId)>,
    /// What is left of that block, as places in the body's pool.
    unvisited: Range<usize>,
    /// From this place on, those that were visited and kept are not in `edited` yet. Most blocks are never
    /// changed, and keep their span.
    placed: usize,
    /// The new instructions of the block that they go to, and whether it has been changed at all.
    edited: Vec<InstId>,
    is_edited: bool,
    current: InstId,
    /// Whether the current instruction is still to be put in its block.
    pending: bool,
    /// By the index of the replaced instruction; empty until there is one.
    replacements: Vec<Option<Value>>,
    /// Each block that was split, with the block that has its terminator now.
    tails: Vec<(BlockId, BlockId)>,
    /// The phis that join new blocks, whose edges need no mending.
    joins: Vec<InstId>,
    entry_allocas: Vec<InstId>,
}

/// The sweep.
impl<'a> Editor<'a> {
    pub fn new(module: &'a mut Module, body: &'a mut Body) -> Self {
        let capacity = body.layout.len();
        let layout = std::mem::replace(&mut body.layout, Vec::with_capacity(capacity));
        Self {
            module,
            body,
            location: None,
            unvisited_blocks: layout.into_iter(),
            blocks: None,
            unvisited: 0..0,
            placed: 0,
            edited: Vec::new(),
            is_edited: false,
            current: InstId::new(0),
            pending: false,
            replacements: Vec::new(),
            tails: Vec::new(),
            joins: Vec::new(),
            entry_allocas: Vec::new(),
        }
    }

    /// Moves to the next instruction, whose operands show the replacements made so far. After the
    /// last it completes the body and gives `None`.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<InstId> {
        self.advance_past(|_, _, _| false)
    }

    /// The same, but it first keeps the instructions that `finishes` says it has dealt with. Their
    /// operands may not show the replacements yet.
    #[inline(always)]
    pub fn advance_past(
        &mut self,
        mut finishes: impl FnMut(&Module, &mut Body, InstId) -> bool,
    ) -> Option<InstId> {
        self.keep();
        let (mut at, mut end) = (self.unvisited.start, self.unvisited.end);
        self.current = loop {
            while at >= end {
                self.unvisited.start = at;
                self.enter_next_block()?;
                (at, end) = (self.unvisited.start, self.unvisited.end);
            }
            let inst = self.body.order_pool[at];
            at += 1;
            if !finishes(self.module, self.body, inst) {
                break inst;
            }
        };
        self.unvisited.start = at;
        self.pending = true;
        self.location = self.body.inst_locations.get(self.current);
        if !self.replacements.is_empty() {
            self.resolve_operands();
        }
        Some(self.current)
    }

    fn resolve_operands(&mut self) {
        for operand in self.body.operands_mut(self.current) {
            *operand = resolve(&mut self.replacements, *operand);
        }
    }

    #[inline]
    fn enter_next_block(&mut self) -> Option<()> {
        if self.is_edited {
            self.finish_block();
            self.is_edited = false;
            self.tails.extend(self.blocks.filter(|(head, tail)| head != tail));
        }
        let Some(block) = self.unvisited_blocks.next() else {
            self.complete();
            return None;
        };
        self.unvisited = self.body.blocks[block].insts.range();
        self.placed = self.unvisited.start;
        self.body.layout.push(block);
        self.blocks = Some((block, block));
        Some(())
    }

    fn finish_block(&mut self) {
        self.place_kept();
        self.body.set_insts(self.block(), &self.edited);
        self.edited.clear();
    }

    fn complete(&mut self) {
        self.blocks = None;
        let mut replacements = std::mem::take(&mut self.replacements);
        if !replacements.is_empty() {
            self.body.map_operands(|operand| resolve(&mut replacements, operand));
        }
        if let Some(&entry) = self.body.layout.first() {
            self.body.insert(entry, 0, &std::mem::take(&mut self.entry_allocas));
        }
        if !self.tails.is_empty() {
            self.mend_phis();
        }
    }

    /// An edge that left a block which was split now leaves its last part.
    fn mend_phis(&mut self) {
        let mut tail_of: Vec<BlockId> = self.body.blocks.ids().collect();
        self.tails.drain(..).for_each(|(head, tail)| tail_of[head.index()] = tail);
        for inst in self.body.insts.ids() {
            if self.body[inst].op == Op::Phi && self.joins.binary_search(&inst).is_err() {
                for operand in self.body.operands_mut(inst) {
                    *operand =
                        operand.as_block().map_or(*operand, |from| tail_of[from.index()].into());
                }
            }
        }
    }

    #[inline]
    pub fn current(&self) -> InstId {
        self.current
    }

    /// An operand of the current instruction.
    #[inline]
    pub fn operand(&self, index: usize) -> Value {
        self.body.operands(self.current)[index]
    }

    /// The block that new instructions go to.
    #[inline]
    pub fn block(&self) -> BlockId {
        self.blocks.map_or(BlockId::new(0), |(_, tail)| tail)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.body, value)
    }

    /// Puts the current instruction in its place now, so that new ones come after it.
    #[inline]
    pub fn keep(&mut self) {
        self.pending = false;
    }

    /// Drops the current instruction, which must have no uses.
    pub fn remove(&mut self) {
        self.place_kept();
        (self.pending, self.placed) = (false, self.unvisited.start);
    }

    /// Drops the current instruction and has all its uses, earlier ones too, use `value`. An
    /// unnamed instruction takes over the name. To wrap a result, start from [`Self::emit_copy`].
    pub fn replace(&mut self, value: Value) {
        self.remove();
        if self.replacements.len() <= self.current.index() + 1 {
            self.replacements.resize(self.body.insts.len() + 1, None);
        }
        let mut value = resolve(&mut self.replacements, value);
        if value == self.current.into() {
            // Only in unreachable code can an instruction be its own operand.
            value = self.module.undef(self.body[self.current].ty);
        }
        self.replacements[self.current.index()] = Some(value);
        if let Some(inst) = value.as_inst() {
            let names = &mut self.body.inst_names;
            names.set(inst, names.get(inst).or(names.get(self.current)));
        }
    }

    /// A block that is nowhere until [`Self::continue_in`] gets it.
    pub fn new_block(&mut self) -> BlockId {
        self.body.blocks.push(Block::default())
    }

    /// Goes on in a new block, after the caller has ended the present one with a terminator. The
    /// current instruction and the rest of its old block move along, and the phis of that block's
    /// successors are mended at the end.
    pub fn continue_in(&mut self, block: BlockId) {
        self.finish_block();
        self.body.layout.push(block);
        self.blocks = self.blocks.map(|(head, _)| (head, block));
    }

    fn place_kept(&mut self) {
        let end = self.unvisited.start - usize::from(self.pending);
        self.edited.extend_from_slice(&self.body.order_pool[self.placed..end]);
        self.placed = end;
        self.is_edited = true;
    }

    #[inline]
    fn place(&mut self, inst: InstId) {
        self.place_kept();
        self.edited.push(inst);
    }
}

/// Follows replacements to their end, and shortens the way for the next time.
#[inline]
fn resolve(replacements: &mut [Option<Value>], value: Value) -> Value {
    // The last is never set, so the usual answer needs no branch on the sort of value.
    let last = replacements.len() - 1;
    let index = value.as_inst().map_or(last, InstId::index).min(last);
    if replacements[index].is_none() { value } else { follow(replacements, value) }
}

#[inline(never)]
fn follow(replacements: &mut [Option<Value>], value: Value) -> Value {
    let mut end = value;
    while let Some(&Some(next)) = end.as_inst().and_then(|inst| replacements.get(inst.index())) {
        end = next;
    }
    let mut step = value;
    while let Some(inst) = step.as_inst().filter(|_| step != end) {
        step = replacements[inst.index()].replace(end).unwrap_or(end);
    }
    end
}

/// New instructions. Nothing is checked or folded.
impl Editor<'_> {
    #[inline]
    pub fn emit_inst(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> InstId {
        let inst = self.body.create(op, ty, operands);
        self.body.inst_locations.set(inst, self.location);
        self.module.instructions_made += 1;
        if op == Op::Phi && self.body[self.current].op != Op::Phi {
            self.joins.push(inst);
        }
        self.place(inst);
        inst
    }

    #[inline]
    pub fn emit(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        self.emit_inst(op, ty, operands).into()
    }

    pub fn emit_call(&mut self, call: Call, ty: TypeId, operands: &[Value]) -> Value {
        let op = Op::Call(self.body.add_call(call));
        self.emit(op, ty, operands)
    }

    /// A copy of the current instruction, with its flags and metadata but no name.
    pub fn emit_copy(&mut self) -> InstId {
        let original = self.body[self.current];
        let operands = self.body.operands(self.current).to_vec();
        let copy = self.emit_inst(original.op, original.ty, &operands);
        self.body[copy].flags = original.flags;
        self.body.inst_attachments.set(copy, self.body.inst_attachments.get(self.current));
        copy
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), self.type_of(left), &[left, right])
    }

    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        self.emit(Op::Cast(op), ty, &[value])
    }

    pub fn cmp(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let ty = self.module.types.with_scalar(self.type_of(left), TypeId::I1);
        self.emit(Op::Cmp(predicate), ty, &[left, right])
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Op::Select, self.type_of(if_true), &[condition, if_true, if_false])
    }

    pub fn load(&mut self, ty: TypeId, pointer: Value, align: Option<Align>) -> Value {
        self.emit(Op::Load(Access::plain(align)), ty, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value, align: Option<Align>) {
        self.emit(Op::Store(Access::plain(align)), TypeId::VOID, &[pointer, value]);
    }

    /// A stack slot at the start of the entry block.
    pub fn entry_alloca(
        &mut self,
        allocated: TypeId,
        align: Option<Align>,
        address_space: u32,
    ) -> Value {
        let ty = self.module.pointer_type(allocated, address_space);
        let one = self.module.int(TypeId::I32, 1);
        let inst = self.body.create(
            Op::Alloca { allocated, align, inalloca: false, swifterror: false },
            ty,
            &[one],
        );
        self.entry_allocas.push(inst);
        inst.into()
    }

    pub fn extract_element(&mut self, vector: Value, lane: u32) -> Value {
        let ty = self.module.types.scalar(self.type_of(vector));
        let lane = self.module.int(TypeId::I32, lane.into());
        self.emit(Op::ExtractElement, ty, &[vector, lane])
    }

    pub fn insert_element(&mut self, vector: Value, element: Value, lane: u32) -> Value {
        let lane = self.module.int(TypeId::I32, lane.into());
        self.emit(Op::InsertElement, self.type_of(vector), &[vector, element, lane])
    }

    pub fn extract_value(&mut self, aggregate: Value, path: &[u32]) -> Value {
        let ty = self.module.types.member_at(self.type_of(aggregate), path).unwrap_or(TypeId::VOID);
        let path = self.body.indices.push(path);
        self.emit(Op::ExtractValue(path), ty, &[aggregate])
    }

    pub fn insert_value(&mut self, aggregate: Value, member: Value, path: &[u32]) -> Value {
        let path = self.body.indices.push(path);
        self.emit(Op::InsertValue(path), self.type_of(aggregate), &[aggregate, member])
    }

    /// Calls a function with its own type and convention.
    pub fn call(&mut self, function: GlobalId, arguments: &[Value]) -> Value {
        self.call_as(function, self.module.globals[function].value_type, arguments)
    }

    /// Calls the function of this name, declared if need be, with the type that the arguments
    /// and `result` make.
    pub fn call_named(
        &mut self,
        name: impl AsRef<[u8]>,
        result: TypeId,
        arguments: &[Value],
    ) -> Value {
        let params: Vec<_> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let function_type = self.module.types.function(result, &params, false);
        let function = self.module.declare_function(name.as_ref(), function_type);
        self.call_as(function, function_type, arguments)
    }

    /// Calls an intrinsic whose overloaded types are `overloads`, in the form that they give it.
    pub fn call_overloaded(
        &mut self,
        name: impl std::fmt::Display,
        overloads: &[TypeId],
        result: TypeId,
        arguments: &[Value],
    ) -> Value {
        let name = mangle(&self.module.types, name, overloads);
        self.call_named(name, result, arguments)
    }

    fn call_as(&mut self, function: GlobalId, function_type: TypeId, arguments: &[Value]) -> Value {
        let convention = self.module.globals[function].as_function().map_or(0, |f| f.convention);
        let result =
            self.module.types.as_function(function_type).map_or(TypeId::VOID, |f| f.result);
        let call = Call { convention, ..Call::new(function_type) };
        self.emit_call(call, result, &[&[function.into()], arguments].concat())
    }

    /// An edge from a value that does not exist yet can be filled in with [`Body::set_operands`].
    pub fn phi(&mut self, ty: TypeId, incoming: &[(Value, BlockId)]) -> InstId {
        let operands: Vec<Value> =
            incoming.iter().flat_map(|&(value, from)| [value, from.into()]).collect();
        self.emit_inst(Op::Phi, ty, &operands)
    }

    pub fn br(&mut self, target: BlockId) {
        self.emit(Op::Br, TypeId::VOID, &[target.into()]);
    }

    pub fn cond_br(&mut self, condition: Value, if_true: BlockId, if_false: BlockId) {
        self.emit(Op::CondBr, TypeId::VOID, &[condition, if_true.into(), if_false.into()]);
    }
}
