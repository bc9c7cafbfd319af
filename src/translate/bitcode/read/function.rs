//! The block of one function: its values, its blocks, their names and their metadata.

use super::fields::{Fields, damaged, invalid, look_up};
use super::{Known, Reader};
use crate::error::Result;
use crate::translate::bitcode::records::codes::{block, function as code, single};
use crate::translate::bitcode::stream::{Entry, Operands};
use crate::translate::catalog::LossClass;
use crate::translate::model::{
    Attachment, Block, BlockId, Body, Bundle, Call, DebugRecord, Flags, FunctionType, GlobalId,
    Inst, InstId, Location, LocationId, MdKindId, Op, Span, TypeId, Value, ValueKind, limits,
};

/// A body is read into buffers that have grown already, and then copied. One with more items than
/// this keeps the buffers instead.
const MOST_COPIED: usize = 1 << 16;

/// The buffers that serve one function after another.
#[derive(Default)]
pub(super) struct Scratch {
    record: Operands,
    insts: Vec<Inst>,
    operand_pool: Vec<Value>,
    calls: Vec<(Call, InstId)>,
    locations: Vec<Location>,
    inst_locations: Vec<Option<LocationId>>,
    debug_records: Vec<DebugRecord>,

    /// The instructions in order, debug records among them.
    pub order: Vec<InstId>,
    /// Where each block ends in that order.
    pub block_ends: Vec<u32>,
    /// The instructions as attachments number them.
    pub numbered: Vec<InstId>,
    /// The places in the operand pool of values that come later, with their numbers.
    forward: Vec<(usize, u32)>,
    /// The bundles of the next call, and their operands, which have no place yet.
    pub bundles: Vec<Bundle>,
    pub bundle_fields: Vec<u64>,
    pub argument_types: Vec<TypeId>,
    name: Vec<u8>,
    attachments: Vec<Attachment>,
}

pub(super) struct FunctionReader<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub scratch: &'r mut Scratch,
    pub body: Body,
    pub last_location: Option<LocationId>,

    function: GlobalId,
    /// As the file claims. Each block is made only once its terminator has been read.
    block_count: u64,
}

impl Reader<'_> {
    pub(super) fn read_function(&mut self, scratch: &mut Scratch) -> Result<()> {
        let function = self
            .tables
            .bodies
            .pop_front()
            .ok_or_else(|| damaged("there are more bodies than functions"))?;
        let (values, metadata) = (self.tables.values.len(), self.tables.metadata.len());
        let signature =
            self.module.types.as_function(self.module.globals[function].value_type).cloned();
        let FunctionType { params, .. } =
            signature.ok_or_else(|| damaged("a body has no function type"))?;
        self.tables.values.extend(
            params.iter().enumerate().map(|(index, &ty)| Known { value: Value::arg(index), ty }),
        );

        let mut reader = FunctionReader {
            reader: self,
            scratch,
            body: Body::new(&params),
            last_location: None,
            function,
            block_count: 0,
        };
        let outcome = reader.read();
        let body = reader.body;
        outcome.map_err(|error| {
            let global = &self.module.globals[function];
            error.in_function(global.name()).context(format_args!("in {}", global.display_name()))
        })?;

        if let Some(place) = self.module.globals[function].body_mut() {
            *place = body;
        }
        self.tables.values.truncate(values);
        self.tables.metadata.truncate(metadata);
        Ok(())
    }
}

fn take_items<T: Copy>(buffer: &mut Vec<T>, spare: usize) -> Vec<T> {
    if buffer.len() > MOST_COPIED {
        return std::mem::take(buffer);
    }
    let mut items = Vec::with_capacity(buffer.len() + spare);
    items.append(buffer);
    items
}

impl FunctionReader<'_, '_> {
    fn read(&mut self) -> Result<()> {
        self.reader.stream.enter()?;
        self.swap_buffers();
        self.scratch.order.clear();
        self.scratch.numbered.clear();
        let mut record = std::mem::take(&mut self.scratch.record);
        loop {
            self.read_common_records()?;
            match self.reader.stream.next(&mut record)? {
                Entry::Record(code) => self.read_record(code, Fields(&record))?,
                Entry::Block(block::CONSTANTS) => self.reader.read_constants()?,
                Entry::Block(block::METADATA) => self.reader.read_metadata(true)?,
                Entry::Block(id @ (block::VALUE_NAMES | block::ATTACHMENTS)) => {
                    self.read_annotations(id, &mut record)?
                }
                Entry::Block(_) => self.reader.stream.skip()?,
                Entry::End => break,
            }
        }
        self.scratch.record = record;
        limits::check_count(
            self.body.insts.len().max(self.body.operand_pool.len() / 8),
            "instructions in a function",
        )?;
        self.resolve_forward_references()?;
        self.fill_blocks()?;

        self.swap_buffers();
        // Room for the casts that retyping adds.
        let spare = self.scratch.insts.len() / 6;
        *self.body.insts.items_mut() = take_items(&mut self.scratch.insts, spare);
        *self.body.locations.items_mut() = take_items(&mut self.scratch.locations, 0);
        let more_located = spare.min(self.scratch.inst_locations.len());
        *self.body.inst_locations.items_mut() =
            take_items(&mut self.scratch.inst_locations, more_located);
        *self.body.debug_records.items_mut() = take_items(&mut self.scratch.debug_records, 0);
        *self.body.calls.items_mut() = take_items(&mut self.scratch.calls, 0);
        self.body.operand_pool = take_items(&mut self.scratch.operand_pool, 3 * spare);
        Ok(())
    }

    fn swap_buffers(&mut self) {
        std::mem::swap(self.body.insts.items_mut(), &mut self.scratch.insts);
        std::mem::swap(self.body.locations.items_mut(), &mut self.scratch.locations);
        std::mem::swap(self.body.inst_locations.items_mut(), &mut self.scratch.inst_locations);
        std::mem::swap(self.body.debug_records.items_mut(), &mut self.scratch.debug_records);
        std::mem::swap(self.body.calls.items_mut(), &mut self.scratch.calls);
        std::mem::swap(&mut self.body.operand_pool, &mut self.scratch.operand_pool);
    }

    #[inline(always)]
    fn read_record(&mut self, code: u32, mut fields: Fields) -> Result<()> {
        match code {
            code::BLOCK_COUNT => {
                let count = fields.next()?;
                if self.block_count > 0 || count > limits::ITEMS as u64 {
                    return Err(invalid("number of blocks", count));
                }
                self.block_count = count;
                Ok(())
            }
            code::LOCATION => self.read_location(fields),
            code::LOCATION_AGAIN => self.locate_last(),
            code::BUNDLE => self.read_bundle(fields),
            code::BLOCK_ADDRESS_USERS => Ok(()),
            code::DEBUG_VALUE..=code::DEBUG_DECLARE_VALUE => self.read_debug_record(code, fields),
            _ => self.read_instruction(code, fields),
        }
    }

    fn resolve_forward_references(&mut self) -> Result<()> {
        if !self.scratch.bundles.is_empty() {
            return Err(damaged("an operand bundle belongs to no call"));
        }
        for (place, number) in self.scratch.forward.drain(..) {
            let Known { value, .. } =
                look_up(&self.reader.tables.values, number.into(), "value number")?;
            self.body.operand_pool[place] = value;
        }
        Ok(())
    }

    /// Makes blocks of the instructions so far, which must end with the last terminator.
    fn fill_blocks(&mut self) -> Result<()> {
        let Scratch { order, block_ends, .. } = &mut *self.scratch;
        let Body { blocks, layout, order_pool, .. } = &mut self.body;
        if (blocks.len() + block_ends.len()) as u64 != self.block_count
            || self.block_count == 0
            || block_ends.last().map_or(0, |&end| end as usize) != order.len()
        {
            return Err(damaged("the terminators are not as many as the blocks"));
        }
        if order.is_empty() {
            return Ok(());
        }
        let mut start = 0;
        blocks.items_mut().reserve_exact(block_ends.len());
        for end in block_ends.drain(..) {
            blocks.push(Block { insts: Span { start, len: end - start }, name: None });
            start = end;
        }
        layout.extend(blocks.ids());
        order_pool.extend_from_slice(order);
        order.clear();
        if !self.body.debug_records.is_empty() && !self.reader.tables.debug_intrinsics.is_empty() {
            self.drop_unlocated_intrinsics();
        }
        Ok(())
    }

    /// LLVM too discards a debug intrinsic that has no location. A record without one is invalid.
    fn drop_unlocated_intrinsics(&mut self) {
        let locations = std::mem::take(&mut self.body.inst_locations);
        let mut dropped = 0;
        for block in self.body.blocks.ids() {
            self.body.retain_insts(block, |id, inst| {
                let stays = locations.get(id).is_some() || !matches!(inst.op, Op::Debug(_));
                dropped += u64::from(!stays);
                stays
            });
        }
        self.body.inst_locations = locations;
        self.reader.report.add(LossClass::DebugInfo, "debug record with no location", dropped);
    }

    fn read_annotations(&mut self, id: u32, record: &mut Operands) -> Result<()> {
        if id == block::VALUE_NAMES {
            self.fill_blocks()?;
            self.body.inst_names.cover(self.body.insts.len());
        } else {
            self.body.inst_attachments.cover(self.body.insts.len());
        }
        self.reader.stream.enter()?;
        if id == block::ATTACHMENTS {
            /// What the record of one attachment usually takes.
            const USUAL_BITS: usize = 48;
            let lists = self.reader.stream.remaining() / USUAL_BITS;
            self.body.attachments.reserve(lists.min(self.body.insts.len()));
        }
        while let Some(code) = self.reader.stream.next_record(record)? {
            match id {
                block::VALUE_NAMES => self.read_name(code, Fields(record))?,
                _ if record.len().is_multiple_of(2) => {
                    self.reader.attach_to_global(self.function, Fields(record))?
                }
                _ => self.read_attachments(Fields(record))?,
            }
        }
        Ok(())
    }

    fn read_name(&mut self, code: u32, mut fields: Fields) -> Result<()> {
        let number = fields.next()?;
        let text = &mut self.scratch.name;
        text.clear();
        text.extend(fields.rest().iter().map(|&byte| byte as u8));
        if text.contains(&0) {
            return Err(damaged("a name holds a NUL"));
        }
        let name = self.body.names.push_some(text);
        let value = match code {
            single::BLOCK_NAME => self.block(number)?,
            _ => look_up(&self.reader.tables.values, number, "value number")?.value,
        };
        match value.kind() {
            ValueKind::Inst(inst) => self.body.inst_names.set(inst, name),
            ValueKind::Arg(index) => self.body.args[index as usize].name = name,
            ValueKind::Block(block) => self.body.blocks[block].name = name,
            _ => return Err(damaged("a function gives a name to a constant")),
        }
        Ok(())
    }

    fn read_attachments(&mut self, mut fields: Fields) -> Result<()> {
        let inst = look_up(&self.scratch.numbered, fields.next()?, "instruction number")?;
        let attachments = &mut self.scratch.attachments;
        attachments.clear();
        if let earlier @ [_, ..] = self.body.attachments_of(inst) {
            attachments.extend_from_slice(earlier);
            self.reader.allowance.spend(earlier.len())?;
        }
        while let Some(kind) = fields.optional() {
            let kind = self.reader.attachment_kind(kind)?;
            if kind == MdKindId::DBG {
                return Err(damaged("a debug location stands among the attachments"));
            }
            attachments.push(Attachment { kind, node: self.reader.node(fields.next()?)? });
        }
        self.body.set_attachments(inst, attachments);
        Ok(())
    }
}

/// Operands. Each goes straight into the body's pool.
impl FunctionReader<'_, '_> {
    /// The number that lies `distance` before that of the next instruction.
    #[inline]
    pub fn absolute(&self, distance: u64) -> u32 {
        (self.reader.tables.values.len() as u32).wrapping_sub(distance as u32)
    }

    /// Adds the value with this number, and gives its type unless it comes later.
    #[inline(always)]
    pub fn push_numbered(&mut self, number: u32) -> Option<TypeId> {
        let Some(&Known { value, ty }) = self.reader.tables.values.get(number as usize) else {
            self.push_forward(number);
            return None;
        };
        self.body.operand_pool.push(value);
        Some(ty)
    }

    #[cold]
    fn push_forward(&mut self, number: u32) {
        self.scratch.forward.push((self.body.operand_pool.len(), number));
        self.body.operand_pool.push(Value::arg(0));
    }

    /// Adds metadata, or the constant in it.
    pub fn push_unnumbered(&mut self, value: Value) {
        self.body.operand_pool.push(value);
    }

    /// Adds a value whose type the record implies.
    #[inline(always)]
    pub fn push_value(&mut self, fields: &mut Fields) -> Result<()> {
        self.push_numbered(self.absolute(fields.next()?));
        Ok(())
    }

    /// Adds a value whose type follows it if it comes later.
    #[inline(always)]
    pub fn push_typed(&mut self, fields: &mut Fields) -> Result<TypeId> {
        match self.push_numbered(self.absolute(fields.next()?)) {
            Some(ty) => Ok(ty),
            None => self.reader.ty(fields),
        }
    }

    /// Adds a value by its number, with no distance.
    #[inline(always)]
    pub fn push_absolute(&mut self, fields: &mut Fields) -> Result<()> {
        self.push_numbered(fields.u32("value number")?);
        Ok(())
    }

    #[inline]
    pub fn block(&self, number: u64) -> Result<Value> {
        if number >= self.block_count {
            return Err(invalid("block number", number));
        }
        Ok(BlockId::new(number as usize).into())
    }

    #[inline(always)]
    pub fn push_blocks(&mut self, numbers: &[u64]) -> Result<()> {
        for &number in numbers {
            let block = self.block(number)?;
            self.body.operand_pool.push(block);
        }
        Ok(())
    }

    /// Makes an instruction of the operands from `start` on.
    #[inline(always)]
    pub fn create(&mut self, op: Op, flags: Flags, ty: TypeId, start: usize) -> InstId {
        let operands = Span::since(start, &self.body.operand_pool);
        let inst = Inst { op, flags, ty, operands };
        self.body.insts.push(inst)
    }
}
