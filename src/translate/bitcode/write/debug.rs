//! Debug locations, debug records in either spelling, and the metadata that a function needs for
//! them: its values wrapped, its argument lists and the locations of its records.

use std::mem::discriminant;

use super::ID_WIDTH;
use super::function::FunctionWriter;
use crate::error::{Result, fail};
use crate::translate::bitcode::records::codes::{block, call, function as code, metadata};
use crate::translate::catalog::NodeKind;
use crate::translate::dialect::{Capability, Record};
use crate::translate::model::{
    Body, DebugKind, DebugRecord, DebugRecordId, GlobalId, InstId, Location, Op, Slots, TypeId,
    Value,
};

/// The operands of a debug record: the location of the variable, and the address of an assignment.
fn split_operands(body: &Body, id: InstId, kind: DebugKind) -> (&[Value], &[Value]) {
    let operands = body.operands(id);
    operands
        .split_at(operands.len().saturating_sub(matches!(kind, DebugKind::Assign { .. }).into()))
}

impl<'m> FunctionWriter<'_, 'm> {
    #[inline]
    pub fn has_debug_records(&self) -> bool {
        self.writer.dialect.has(Capability::DebugRecords)
    }

    #[inline]
    pub fn write_location(&mut self, location: Location) {
        let writer = &mut *self.writer;
        if self.last_location.replace(location) == Some(location) {
            return writer.emit(code::LOCATION_AGAIN);
        }
        let scope = writer.numbers.optional_metadata(Some(location.scope));
        let inlined_at = writer.numbers.optional_metadata(location.inlined_at);
        let fields: [u64; 4] =
            [location.line.into(), location.column.into(), scope.into(), inlined_at.into()];
        let is_common = !location.implicit
            && (location.atom_group == 0 || !writer.dialect.has(Record::SourceAtoms));
        if is_common && writer.write_common_location(fields).is_some() {
            return;
        }
        writer.record.extend(fields);
        if location.atom_group != 0 && writer.dialect.has(Record::SourceAtoms) {
            writer.record.extend(
                [location.implicit.into(), location.atom_group, location.atom_rank.into()]
                    .map(u64::from),
            );
        } else if location.implicit && writer.dialect.has(Record::ImplicitCode) {
            writer.push(true);
        }
        writer.emit_in(block::FUNCTION, code::LOCATION);
    }

    /// The plain values that a call passes for parameters of type `metadata`.
    #[inline]
    pub fn wrapped_arguments(&self, id: InstId) -> impl Iterator<Item = Value> + use<'m> {
        let (body, types) = (self.body, &self.writer.module.types);
        let signature = body.call(id).and_then(|call| types.as_function(call.function_type));
        let pairs = signature
            .into_iter()
            .flat_map(move |signature| signature.params.iter().zip(&body.operands(id)[1..]));
        pairs
            .filter(|&(&param, value)| param == TypeId::METADATA && value.as_metadata().is_none())
            .map(|(_, &value)| value)
    }

    pub fn write_local_metadata(&mut self) -> Result<()> {
        let body = self.body;
        for constant in self.scratch.wrapped_constants.drain(..) {
            self.scratch.wrapped_values.set(constant, None);
        }
        self.scratch.wrapped_values.enter(body, None);
        self.scratch.location_nodes.clear();
        self.writer.stream.enter(block::METADATA, ID_WIDTH);
        for id in body.inst_ids() {
            match body[id].op {
                Op::Debug(record) => self.prepare_record(id, &body.debug_records[record])?,
                Op::Call(call) | Op::Invoke(call) | Op::CallBr(call)
                    if self.scratch.takes_metadata[body[call].function_type] =>
                {
                    self.wrapped_arguments(id).for_each(|value| _ = self.wrap(value));
                }
                _ => {}
            }
        }
        self.writer.stream.leave();
        Ok(())
    }

    fn prepare_record(&mut self, id: InstId, record: &DebugRecord) -> Result<()> {
        if self.has_debug_records() {
            let Some(&location) = self.body.location_of(id) else {
                fail!(Verify, "a debug record has no location")
            };
            let node = self.location_node(location)?;
            self.scratch.local_metadata.push_back(node);
        }
        let (values, address) = split_operands(self.body, id, record.kind);
        if record.arg_list {
            let members: Vec<u64> = values.iter().map(|&value| self.wrap(value).into()).collect();
            self.writer.stream.record(metadata::ARG_LIST, &members);
            let list = self.take_metadata_number();
            self.scratch.local_metadata.push_back(list);
        } else if !self.is_simple(id, record) {
            values.iter().for_each(|&value| _ = self.wrap(value));
        }
        address.iter().for_each(|&value| _ = self.wrap(value));
        Ok(())
    }

    /// Whether the record can hold its value as an instruction would, which must be an earlier one.
    fn is_simple(&self, id: InstId, record: &DebugRecord) -> bool {
        let is_earlier = |value: Value| {
            value.as_metadata().is_none() && self.number(value) < self.number(id.into())
        };
        self.has_debug_records()
            && record.kind == DebugKind::Value
            && !record.arg_list
            && matches!(self.body.operands(id), &[value] if is_earlier(value))
    }

    fn take_metadata_number(&mut self) -> u32 {
        self.next_metadata += 1;
        self.next_metadata - 1
    }

    /// The number of a value as metadata. It is written the first time, which
    /// [`Self::write_local_metadata`] sees to.
    #[inline]
    fn wrap(&mut self, value: Value) -> u32 {
        if value.as_metadata().is_some() {
            return self.number(value);
        }
        self.scratch.wrapped_values.get(value).unwrap_or_else(|| self.wrap_anew(value))
    }

    #[inline(never)]
    fn wrap_anew(&mut self, value: Value) -> u32 {
        let number = self.take_metadata_number();
        self.scratch.wrapped_values.set(value, Some(number));
        if value.is_constant() {
            self.scratch.wrapped_constants.push(value);
        }
        self.writer.write_wrapped(self.type_of(value), self.number(value));
        number
    }

    fn location_node(&mut self, location: Location) -> Result<u32> {
        let number = *self.scratch.location_nodes.entry(location).or_insert(self.next_metadata);
        if number == self.next_metadata {
            self.next_metadata += 1;
            self.writer.write_laid_out(
                self.writer.layout(NodeKind::Location, false)?,
                false,
                Slots::Wide(&location.slots()),
            );
        }
        Ok(number)
    }

    pub fn push_metadata_argument(&mut self, value: Value) {
        let number = self.wrap(value);
        self.push_relative(number);
    }

    /// The number of where the variable is; `None` for a label.
    fn variable_location(&mut self, values: &[Value], record: &DebugRecord) -> Option<u32> {
        match record.arg_list {
            true => self.scratch.local_metadata.pop_front(),
            false => values.first().map(|&value| self.wrap(value)),
        }
    }

    pub fn write_debug_record(&mut self, id: InstId) {
        let Op::Debug(record) = self.body[id].op else { return };
        let record = &self.body.debug_records[record];
        let (values, address) = split_operands(self.body, id, record.kind);
        self.writer.record.extend(self.scratch.local_metadata.pop_front().map(u64::from));
        [record.variable]
            .into_iter()
            .chain(record.expression)
            .for_each(|node| self.push_absolute(&[node.into()]));
        if self.is_simple(id, record) {
            self.push_value(values[0]);
            return self.writer.emit(code::DEBUG_SIMPLE_VALUE);
        }
        let location = self.variable_location(values, record);
        self.writer.record.extend(location.map(u64::from));
        let code = match record.kind {
            DebugKind::Value => code::DEBUG_VALUE,
            DebugKind::Declare => code::DEBUG_DECLARE,
            DebugKind::DeclareValue => code::DEBUG_DECLARE_VALUE,
            DebugKind::Label => code::DEBUG_LABEL,
            DebugKind::Assign { id, address_expression } => {
                self.push_absolute(&[id.into(), address_expression.into()]);
                let address = self.wrap(address[0]);
                self.writer.push(address);
                code::DEBUG_ASSIGN
            }
        };
        self.writer.emit(code);
    }

    pub fn write_debug_call(&mut self, id: InstId, record: DebugRecordId) -> Result<()> {
        let record = &self.body.debug_records[record];
        let (values, address) = split_operands(self.body, id, record.kind);
        let intrinsic = self.intrinsic(record.kind)?;
        let ty = self.writer.module.globals[intrinsic].value_type;
        let location = self.variable_location(values, record);
        let offset = self.writer.debug_value_offset.filter(|_| record.kind == DebugKind::Value);
        if let (Some(location), Some(expression), None, []) =
            (location, record.expression, offset, address)
        {
            let relative = |number| u64::from(self.next_value.wrapping_sub(number));
            let of = |value: Value| relative(self.number(value));
            let arguments = [relative(location), of(record.variable.into()), of(expression.into())];
            let callee = of(intrinsic.into());
            if self.writer.write_common_debug_call(ty, callee, arguments).is_some() {
                return Ok(());
            }
        }
        self.writer.record.extend([0, call::EXPLICIT_TYPE]);
        self.writer.push_type(ty);
        self.push_value(intrinsic.into());
        if let Some(location) = location {
            self.push_relative(location);
        }
        if let Some(offset) = offset {
            self.push_value(offset);
        }
        self.push_value(record.variable.into());
        if let Some(expression) = record.expression {
            self.push_value(expression.into());
        }
        if let DebugKind::Assign { id, address_expression } = record.kind {
            [id.into(), address[0], address_expression.into()]
                .into_iter()
                .for_each(|value| self.push_metadata_argument(value));
        }
        self.writer.emit_in(block::FUNCTION, code::CALL);
        Ok(())
    }

    fn intrinsic(&mut self, kind: DebugKind) -> Result<GlobalId> {
        if let Some(&(_, known)) =
            self.scratch.intrinsics.iter().find(|(known, _)| *known == discriminant(&kind))
        {
            return Ok(known);
        }
        let name = kind.intrinsic_name();
        let Some(declared) = self.writer.module.find_global(name.as_bytes()) else {
            fail!(Verify, "@{name} is not declared");
        };
        self.scratch.intrinsics.push((discriminant(&kind), declared));
        Ok(declared)
    }
}
