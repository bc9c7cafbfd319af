//! The block of one function: its numbering, its operands, its names and its attachments.

use std::collections::VecDeque;
use std::mem::Discriminant;

use super::numbering::UNUSED;
use super::{ID_WIDTH, Writer};
use crate::error::Result;
use crate::translate::bitcode::records::codes::{block, function as code, metadata, single};
use crate::translate::model::{
    Arena, Attachment, Body, ByValue, Call, DebugKind, FastMap, GlobalId, InstId, Location, NameId,
    Op, TypeId, Value,
};

/// The buffers that serve one function after another.
#[derive(Default)]
pub(super) struct Scratch {
    /// Whether a call with each type could have metadata of the function's own as an operand.
    pub takes_metadata: Arena<TypeId, bool>,
    /// The instructions that have attachments, with their numbers.
    attached: Vec<(u32, InstId)>,
    /// The numbers of the function's own metadata, in the order in which instructions need them.
    pub local_metadata: VecDeque<u32>,
    /// The number of each value as metadata of the function, and the constants that have one.
    pub wrapped_values: ByValue<Option<u32>>,
    pub wrapped_constants: Vec<Value>,
    pub location_nodes: FastMap<Location, u32>,
    /// The declarations of the debug intrinsics.
    pub intrinsics: Vec<(Discriminant<DebugKind>, GlobalId)>,
}

pub(super) struct FunctionWriter<'w, 'm> {
    pub writer: &'w mut Writer<'m>,
    pub scratch: &'w mut Scratch,
    pub body: &'m Body,
    /// The number of the next value, which operands are relative to.
    pub next_value: u32,
    pub next_metadata: u32,
    pub last_location: Option<Location>,
}

/// The position of each block in the layout, by its index.
pub(super) fn block_numbers(body: &Body) -> Vec<u32> {
    let mut numbers = vec![0; body.blocks.len()];
    (0..).zip(&body.layout).for_each(|(number, block)| numbers[block.index()] = number);
    numbers
}

impl Scratch {
    pub fn new(writer: &Writer) -> Self {
        let types = &writer.module.types;
        let mut takes_metadata = Arena::filled(types.len(), false);
        for &ty in &writer.numbers.type_order {
            let params = types.as_function(ty).map_or(&[][..], |function| &function.params);
            takes_metadata[ty] = params.contains(&TypeId::METADATA);
        }
        let wrapped_values = ByValue::without_metadata(writer.module, None);
        Self { takes_metadata, wrapped_values, ..Self::default() }
    }
}

impl Writer<'_> {
    /// Passes over the globals that have no body.
    pub(super) fn write_functions(
        &mut self,
        ids: &[GlobalId],
        scratch: &mut Scratch,
    ) -> Result<()> {
        for &id in ids {
            let global = &self.module.globals[id];
            let Some(body) = global.body() else { continue };
            let mut function = FunctionWriter {
                next_value: self.numbers.value_count + body.args.len() as u32,
                next_metadata: self.numbers.metadata_order.len() as u32,
                writer: self,
                scratch,
                body,
                last_location: None,
            };
            function.write(&global.attachments).map_err(|error| {
                error
                    .in_function(global.name())
                    .context(format_args!("in {}", global.display_name()))
            })?;
        }
        Ok(())
    }
}

impl FunctionWriter<'_, '_> {
    fn write(&mut self, attachments: &[Attachment]) -> Result<()> {
        self.body.prefetch_all();
        self.number_values();
        self.writer.stream.enter(block::FUNCTION, ID_WIDTH);
        self.writer.stream.record(code::BLOCK_COUNT, &[self.body.layout.len() as u64]);
        let takes_metadata = |call: &Call| self.scratch.takes_metadata[call.function_type];
        if !self.body.debug_records.is_empty()
            || self.body.find_calls(takes_metadata).next().is_some()
        {
            self.write_local_metadata()?;
        }
        self.write_instructions()?;
        self.write_names();
        self.write_attachments(attachments);
        self.writer.stream.leave();
        Ok(())
    }

    fn number_values(&mut self) {
        let (body, mut next, numbers) = (self.body, self.next_value, &mut self.writer.numbers);
        numbers.values.enter(body, UNUSED);
        for index in 0..body.args.len() {
            numbers.values.set(Value::arg(index), numbers.value_count + index as u32);
        }
        for (number, &block) in (0..).zip(&body.layout) {
            numbers.values.set(block, number);
            for &id in body.insts_of(block) {
                numbers.values.set(id, next);
                next += u32::from(body[id].ty != TypeId::VOID);
            }
        }
    }

    fn write_instructions(&mut self) -> Result<()> {
        let (body, mut count) = (self.body, 0);
        let as_records = self.has_debug_records() && !body.debug_records.is_empty();
        let has_metadata = body.has_metadata();
        self.scratch.attached.clear();
        for &block in &body.layout {
            let insts = body.insts_of(block);
            let mut records_from = 0;
            for (position, &id) in insts.iter().enumerate() {
                let inst = &body[id];
                if as_records && matches!(inst.op, Op::Debug(_)) {
                    continue;
                }
                self.write_instruction(id, inst)?;
                self.next_value += u32::from(inst.ty != TypeId::VOID);
                if !has_metadata {
                    continue;
                }
                if let Some(&location) = body.location_of(id) {
                    self.write_location(location);
                }
                if body.inst_attachments.get(id).is_some() {
                    self.scratch.attached.push((count, id));
                }
                count += 1;
                // A record follows the instruction that it stands before.
                for &record in &insts[records_from..position] {
                    self.write_debug_record(record);
                }
                records_from = position + 1;
            }
        }
        Ok(())
    }

    fn write_names(&mut self) {
        let body = self.body;
        if body.names.len() == 0 {
            return;
        }
        self.writer.stream.enter(block::VALUE_NAMES, ID_WIDTH);
        for (index, arg) in body.args.iter().enumerate() {
            self.write_name(single::VALUE_NAME, self.number(Value::arg(index)), arg.name);
        }
        for &block in &body.layout {
            self.write_name(single::BLOCK_NAME, self.number(block.into()), body.blocks[block].name);
        }
        for (inst, &name) in body.insts.ids().zip(body.inst_names.items()) {
            if name.is_some() && body[inst].ty != TypeId::VOID && self.number(inst.into()) != UNUSED
            {
                self.write_name(single::VALUE_NAME, self.number(inst.into()), name);
            }
        }
        self.writer.stream.leave();
    }

    fn write_name(&mut self, code: u32, number: u32, name: Option<NameId>) {
        if let name @ [_, ..] = self.body.names.get(name) {
            self.writer.push(number);
            self.writer.push_bytes(name);
            self.writer.emit_in(block::VALUE_NAMES, code);
        }
    }

    fn write_attachments(&mut self, own: &[Attachment]) {
        if own.is_empty() && self.scratch.attached.is_empty() {
            return;
        }
        self.writer.stream.enter(block::ATTACHMENTS, ID_WIDTH);
        if !own.is_empty() {
            self.writer.push_attachments(own);
            self.writer.emit(metadata::ATTACHMENT);
        }
        for &(number, inst) in &self.scratch.attached {
            let attachments = self.body.attachments_of(inst);
            if self.writer.write_common_attachments(number, attachments).is_none() {
                self.writer.push(number);
                self.writer.push_attachments(attachments);
                self.writer.emit(metadata::ATTACHMENT);
            }
        }
        self.writer.stream.leave();
    }
}

/// Operands.
impl FunctionWriter<'_, '_> {
    #[inline]
    pub fn number(&self, value: Value) -> u32 {
        self.writer.numbers.values.get(value)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self.writer.module.type_of(self.body, value)
    }

    #[inline]
    pub fn push_relative(&mut self, number: u32) {
        self.writer.push(self.next_value.wrapping_sub(number));
    }

    /// A value whose type the record implies.
    #[inline]
    pub fn push_value(&mut self, value: Value) {
        self.push_relative(self.number(value));
    }

    /// A value, and its type if it comes later.
    #[inline(always)]
    pub fn push_typed(&mut self, value: Value) {
        let number = self.number(value);
        self.push_relative(number);
        if number >= self.next_value {
            self.push_type_of(value);
        }
    }

    #[cold]
    fn push_type_of(&mut self, value: Value) {
        self.writer.push_type(self.type_of(value));
    }

    /// Blocks, or values by their number with no distance.
    #[inline]
    pub fn push_absolute(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.writer.push(self.number(value)));
    }
}
