//! The body of a function: its blocks, its instructions and the pools that they point into.

use std::ops::{Index, IndexMut, Range};

use super::{
    Arena, Attachment, Bundle, Call, CallId, DebugRecord, DebugRecordId, Flags, Inst, InstId,
    Lists, MdId, Op, Slot, Slots, Span, Sparse, TypeId, Value, id_type, touch, touch_by,
};

id_type!(BlockId);
id_type!(NameId);
id_type!(LocationId);
id_type!(AttachmentsId);
id_type!(IndicesId);
id_type!(BundlesId);

/// Only what [`Body::layout`] leads to is part of the function; the arenas also hold whatever
/// passes have removed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub args: Vec<Arg>,
    /// The blocks in order, the entry first.
    pub layout: Vec<BlockId>,
    pub blocks: Arena<BlockId, Block>,
    pub insts: Arena<InstId, Inst>,
    /// What each call, invoke and callbr says beside its operands, with that instruction.
    pub calls: Arena<CallId, (Call, InstId)>,
    /// The instructions of all blocks. No two blocks share a span.
    pub order_pool: Vec<InstId>,
    pub inst_names: Sparse<InstId, NameId>,
    pub inst_locations: Sparse<InstId, LocationId>,
    /// All metadata but the debug location.
    pub inst_attachments: Sparse<InstId, AttachmentsId>,
    /// The operands of all instructions. No two instructions share a span.
    pub operand_pool: Vec<Value>,
    /// Names are hints and may repeat.
    pub names: Lists<NameId, u8>,
    pub locations: Arena<LocationId, Location>,
    pub attachments: Lists<AttachmentsId, Attachment>,
    pub indices: Lists<IndicesId, u32>,
    pub bundles: Lists<BundlesId, Bundle>,
    pub debug_records: Arena<DebugRecordId, DebugRecord>,
    /// Whether a pass has added a call that does not name its funclet yet.
    pub has_new_calls: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arg {
    pub ty: TypeId,
    pub name: Option<NameId>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Block {
    /// See [`Body::insts_of`].
    pub insts: Span,
    pub name: Option<NameId>,
}

/// The `!dbg` of an instruction. A `DILocation` that other metadata refers to is a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    pub line: u32,
    pub column: u16,
    pub implicit: bool,
    pub scope: MdId,
    pub inlined_at: Option<MdId>,
    pub atom_group: u32,
    pub atom_rank: u8,
}

impl Location {
    /// No line of the source, within `scope`.
    pub fn start_of(scope: MdId) -> Self {
        Self {
            line: 0,
            column: 0,
            implicit: false,
            scope,
            inlined_at: None,
            atom_group: 0,
            atom_rank: 0,
        }
    }

    /// From the slots of a `DILocation`; `None` if it has no scope.
    #[inline]
    pub fn of_slots(slots: Slots) -> Option<Self> {
        let [line, column, scope, inlined_at, implicit, group, rank] =
            std::array::from_fn(|position| slots.get(position).unwrap_or_default());
        Some(Self {
            line: line.0 as u32,
            // A column that does not fit is no column, as in LLVM.
            column: column.0.try_into().unwrap_or(0),
            implicit: implicit.0 != 0,
            scope: scope.reference()?,
            inlined_at: inlined_at.reference(),
            atom_group: group.0 as u32,
            atom_rank: rank.0 as u8,
        })
    }

    /// Those of the `DILocation` that says the same.
    pub fn slots(self) -> [Slot; 7] {
        [
            Slot(self.line.into()),
            Slot(self.column.into()),
            self.scope.into(),
            self.inlined_at.into(),
            Slot(self.implicit.into()),
            Slot(self.atom_group.into()),
            Slot(self.atom_rank.into()),
        ]
    }
}

impl Index<InstId> for Body {
    type Output = Inst;

    #[inline]
    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id]
    }
}

impl IndexMut<InstId> for Body {
    #[inline]
    fn index_mut(&mut self, id: InstId) -> &mut Inst {
        &mut self.insts[id]
    }
}

impl Index<CallId> for Body {
    type Output = Call;

    #[inline]
    fn index(&self, id: CallId) -> &Call {
        &self.calls[id].0
    }
}

impl IndexMut<CallId> for Body {
    #[inline]
    fn index_mut(&mut self, id: CallId) -> &mut Call {
        &mut self.calls[id].0
    }
}

impl Body {
    /// A body with arguments of these types and no block.
    pub fn new(params: &[TypeId]) -> Self {
        Self { args: params.iter().map(|&ty| Arg { ty, name: None }).collect(), ..Self::default() }
    }

    /// Makes an instruction that is in no block yet. It shares no [`Call`] with another.
    #[inline]
    pub fn create(&mut self, mut op: Op, ty: TypeId, operands: &[Value]) -> InstId {
        if let Some(call) = op.call_id_mut()
            && self.calls[*call].1.index() != self.insts.len()
        {
            *call = self.add_call(self[*call]);
        }
        let operands = Span::append(&mut self.operand_pool, operands);
        self.insts.push(Inst { op, flags: Flags::NONE, ty, operands })
    }

    /// Stores a call for the instruction that is made next.
    #[inline]
    pub fn add_call(&mut self, call: Call) -> CallId {
        self.calls.push((call, InstId::new(self.insts.len())))
    }

    /// Makes a `call` that is in no block yet.
    pub fn create_call(&mut self, call: Call, ty: TypeId, operands: &[Value]) -> InstId {
        let op = Op::Call(self.add_call(call));
        self.create(op, ty, operands)
    }

    /// That of a call, invoke or callbr.
    #[inline]
    pub fn call(&self, inst: InstId) -> Option<&Call> {
        self[inst].op.call_id().map(|call| &self[call])
    }

    #[inline]
    pub fn call_mut(&mut self, inst: InstId) -> Option<&mut Call> {
        self[inst].op.call_id().map(|call| &mut self[call])
    }

    /// Those of removed instructions too.
    pub fn calls_mut(&mut self) -> impl Iterator<Item = &mut Call> {
        self.calls.items_mut().iter_mut().map(|(call, _)| call)
    }

    /// The type that an instruction names besides those of its operands and result.
    pub fn explicit_type(&self, inst: InstId) -> Option<TypeId> {
        self[inst].op.explicit_type().or(self.call(inst).map(|call| call.function_type))
    }

    /// Loads the body into the cache, before a walk that jumps between its arrays. Those are too short
    /// for the processor to fetch ahead, so the walk would wait for one line at a time.
    pub fn prefetch(&self) {
        touch(&self.order_pool);
        touch(self.blocks.items());
        touch_by(self.insts.items(), |inst| inst.ty);
        touch(&self.operand_pool);
        touch_by(self.calls.items(), |call| call.1);
    }

    /// As [`Self::prefetch`], for a walk that looks at metadata too.
    pub fn prefetch_all(&self) {
        self.prefetch();
        touch(self.inst_attachments.items());
        self.attachments.prefetch();
        touch(self.inst_locations.items());
        touch_by(self.locations.items(), |location| location.line);
        touch_by(self.debug_records.items(), |record| record.variable);
    }

    /// Makes a block that is not in the layout yet.
    pub fn add_block(&mut self, insts: &[InstId]) -> BlockId {
        self.blocks.push(Block { insts: Span::append(&mut self.order_pool, insts), name: None })
    }

    /// Phis first, one terminator last.
    #[inline]
    pub fn insts_of(&self, block: BlockId) -> &[InstId] {
        &self.order_pool[self.blocks[block].insts.range()]
    }

    /// Gives a block any number of new instructions.
    pub fn set_insts(&mut self, block: BlockId, insts: &[InstId]) {
        self.blocks[block].insts = Span::append(&mut self.order_pool, insts);
    }

    /// Copies the block, so it is for a few calls on each.
    pub fn insert(&mut self, block: BlockId, position: usize, insts: &[InstId]) {
        if !insts.is_empty() {
            let (before, after) = self.insts_of(block).split_at(position);
            self.set_insts(block, &[before, insts, after].concat());
        }
    }

    /// Puts `new` where the result of `inst` is first available. For an `invoke` that is a new block on
    /// the edge of the normal return. It searches the body, so it is for a few calls.
    pub fn insert_after(&mut self, inst: InstId, new: InstId) {
        let place = |&block: &BlockId| {
            Some((block, self.insts_of(block).iter().position(|&it| it == inst)?))
        };
        let Some((block, position)) = self.layout.iter().find_map(place) else { return };
        let edge = self.operands(inst).iter().position(|operand| operand.as_block().is_some());
        let Some(edge) = edge else { return self.insert(block, position + 1, &[new]) };
        let next = self.operands(inst)[edge];
        let jump = self.create(Op::Br, TypeId::VOID, &[next]);
        let between = self.add_block(&[new, jump]);
        self.layout.push(between);
        self.operands_mut(inst)[edge] = between.into();
        self.redirect_phis(next, block, between);
    }

    /// Has one edge from `old` into the block `target` come from `new`.
    pub fn redirect_phis(&mut self, target: Value, old: BlockId, new: BlockId) {
        for phi in target.as_block().map(|block| self.insts_of(block).to_vec()).unwrap_or_default()
        {
            if self[phi].op == Op::Phi
                && let Some(edge) = self.operands_mut(phi).iter_mut().rfind(|it| **it == old.into())
            {
                *edge = new.into();
            }
        }
    }

    /// Takes the instructions out of a block for which `keep`, called once for each, says no.
    pub fn retain_insts(&mut self, block: BlockId, mut keep: impl FnMut(InstId, &Inst) -> bool) {
        let span = &mut self.blocks[block].insts;
        let order = &mut self.order_pool[span.range()];
        span.len = 0;
        for position in 0..order.len() {
            if keep(order[position], &self.insts[order[position]]) {
                order[span.len as usize] = order[position];
                span.len += 1;
            }
        }
    }

    /// Whether any instruction may have a location or an attachment, or be a debug record.
    pub fn has_metadata(&self) -> bool {
        !self.locations.is_empty() || self.attachments.len() > 0 || !self.debug_records.is_empty()
    }

    #[inline]
    pub fn location_of(&self, inst: InstId) -> Option<&Location> {
        self.inst_locations.get(inst).map(|location| &self.locations[location])
    }

    /// Gives `inst` the location of `other`.
    #[inline]
    pub fn copy_location(&mut self, inst: InstId, other: InstId) {
        self.inst_locations.set(inst, self.inst_locations.get(other));
    }

    /// The first instruction of a block that is no phi.
    pub fn first_non_phi(&self, block: BlockId) -> Option<InstId> {
        self.insts_of(block).iter().copied().find(|&inst| self[inst].op != Op::Phi)
    }

    /// The instructions that are in a block, in order.
    pub fn inst_ids(&self) -> impl Iterator<Item = InstId> {
        self.layout.iter().flat_map(|&block| self.insts_of(block).iter().copied())
    }

    /// The instructions with such a call, removed ones too. It reads no other instruction.
    pub fn find_calls(&self, is_such: impl Fn(&Call) -> bool) -> impl Iterator<Item = InstId> {
        let such = self.calls.items().iter().filter(move |(call, _)| is_such(call));
        such.map(|&(_, inst)| inst).filter(|&inst| self[inst].op.is_call())
    }

    #[inline]
    pub fn operands(&self, inst: InstId) -> &[Value] {
        &self.operand_pool[self.insts[inst].operands.range()]
    }

    #[inline]
    pub fn operands_mut(&mut self, inst: InstId) -> &mut [Value] {
        &mut self.operand_pool[self.insts[inst].operands.range()]
    }

    /// Gives an instruction any number of new operands.
    pub fn set_operands(&mut self, inst: InstId, operands: &[Value]) {
        self.insts[inst].operands = Span::append(&mut self.operand_pool, operands);
    }

    /// Changes every operand, those of removed instructions too.
    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        self.operand_pool.iter_mut().for_each(|operand| *operand = map(*operand));
    }

    /// Where the arguments of a call, invoke or callbr are among its operands.
    #[inline(always)]
    pub fn argument_range(&self, inst: InstId) -> Range<usize> {
        match self.insts[inst] {
            Inst { op: Op::Call(call), operands, .. } if self[call].bundles.is_none() => {
                1..operands.len as usize
            }
            _ => self.unusual_argument_range(inst),
        }
    }

    fn unusual_argument_range(&self, inst: InstId) -> Range<usize> {
        let op = &self.insts[inst].op;
        let operands = self.operands(inst);
        let targets = match op {
            Op::Invoke(_) => 2,
            Op::CallBr(_) => {
                operands.iter().rev().take_while(|value| value.as_block().is_some()).count()
            }
            _ => 0,
        };
        let bundles = self.bundles.get(self.call(inst).and_then(|call| call.bundles));
        let in_bundles: usize = bundles.iter().map(|bundle| bundle.len as usize).sum();
        1..operands.len() - targets - in_bundles
    }

    #[inline]
    pub fn arguments(&self, inst: InstId) -> &[Value] {
        &self.operands(inst)[self.argument_range(inst)]
    }

    /// The operand bundles of a call, invoke or callbr, each with its operands.
    pub fn operand_bundles(&self, inst: InstId) -> impl Iterator<Item = (Bundle, &[Value])> {
        let mut rest = &self.operands(inst)[self.argument_range(inst).end..];
        let bundles = self.call(inst).and_then(|call| call.bundles);
        self.bundles.get(bundles).iter().map(move |&bundle| {
            let (own, others) = rest.split_at(bundle.len as usize);
            rest = others;
            (bundle, own)
        })
    }

    /// The values of a phi with the blocks that they come from.
    pub fn incoming(&self, phi: InstId) -> impl Iterator<Item = (Value, BlockId)> {
        self.operands(phi).chunks_exact(2).filter_map(|pair| Some((pair[0], pair[1].as_block()?)))
    }

    #[inline]
    pub fn terminator(&self, block: BlockId) -> Option<InstId> {
        self.insts_of(block).last().copied()
    }

    /// One for each edge, so a block may repeat.
    #[inline]
    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let operands = self.terminator(block).map_or(&[][..], |inst| self.operands(inst));
        operands.iter().filter_map(|operand| operand.as_block())
    }

    pub fn name_of(&self, inst: InstId) -> Option<NameId> {
        self.inst_names.get(inst)
    }

    #[inline]
    pub fn attachments_of(&self, inst: InstId) -> &[Attachment] {
        self.attachments.get(self.inst_attachments.get(inst))
    }

    pub fn set_attachments(&mut self, inst: InstId, attachments: &[Attachment]) {
        self.inst_attachments.set(inst, self.attachments.push_some(attachments));
    }

    /// Drops the attachments for which `keep`, called once for each, says no.
    pub fn retain_attachments(&mut self, inst: InstId, keep: impl FnMut(Attachment) -> bool) {
        if let Some(all) = self.inst_attachments.get(inst) {
            self.inst_attachments.set(inst, self.attachments.filter(all, keep));
        }
    }
}
