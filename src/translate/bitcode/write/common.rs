//! The commonest records, put straight into the form of their abbreviations. Each function gives
//! `None` for a record that does not fit, which then goes the general way to the same effect.

use std::iter::empty;

use super::abbrevs::{CALL_BITS, FAR, LABEL, NEAR};
use super::function::FunctionWriter;
use super::instructions::{alloca_alignment, call_marks};
use super::{ID_WIDTH, Writer};
use crate::translate::bitcode::records::codes::{call as bit, function as code};
use crate::translate::bitcode::records::{encode_align, encode_signed};
use crate::translate::bitcode::stream::Run;
use crate::translate::model::{
    Access, Attachment, BinaryOp, Inst, Location, Op, Slots, TypeId, Value,
};

impl FunctionWriter<'_, '_> {
    #[inline(always)]
    pub fn write_common(&mut self, inst: &Inst, operands: &[Value]) -> Option<()> {
        let next = self.next_value;
        let flags =
            if inst.flags.is_empty() { 0 } else { self.writer.flag_bits(&inst.op, inst.flags) };
        let Writer { module, stream, numbers, abbrevs, alloca_address_space, .. } =
            &mut *self.writer;
        let starts = &abbrevs.starts;
        let absolute = |value: Value| u64::from(numbers.values.get(value));
        let relative = |value: Value| u64::from(next.wrapping_sub(numbers.values.get(value)));
        // A later one would need its type too.
        let earlier = |value: Value| {
            u64::from(next).checked_sub(absolute(value)).filter(|&distance| distance > 0)
        };
        let with_type = |run: Run, ty: TypeId| run.fixed(numbers.ty(ty).into(), abbrevs.type_width);
        let with_access = |run: Run, access: Access| {
            (!access.is_atomic())
                .then(|| run.vbr::<4>(encode_align(access.align)).fixed(access.volatile.into(), 1))
        };
        let blank = Run::default();
        let whole = match (inst.op, operands) {
            (Op::Load(access), &[pointer]) => {
                with_access(with_type(starts.load.vbr::<NEAR>(earlier(pointer)?), inst.ty), access)?
            }
            (Op::Store(access), &[pointer, value]) => with_access(
                starts.store.vbr::<NEAR>(earlier(pointer)?).vbr::<NEAR>(earlier(value)?),
                access,
            )?,
            (Op::Cast(op), &[value]) if flags == 0 => {
                with_type(starts.cast.vbr::<NEAR>(earlier(value)?), inst.ty).fixed(op.code(), 4)
            }
            (Op::Binary(op), &[left, right]) => {
                let start = if flags == 0 { starts.binary } else { starts.binary_with_flags };
                let run = start
                    .vbr::<NEAR>(earlier(left)?)
                    .vbr::<FAR>(relative(right))
                    .fixed(op.code() % BinaryOp::FLOAT_OFFSET, 4);
                if flags == 0 { run } else { run.vbr::<3>(flags) }
            }
            (Op::Cmp(predicate), &[left, right]) if flags == 0 => starts
                .cmp
                .vbr::<NEAR>(earlier(left)?)
                .vbr::<FAR>(relative(right))
                .fixed(predicate.code(), 6),
            (Op::Br, &[target]) => starts.br.vbr::<LABEL>(absolute(target)),
            (Op::CondBr, &[condition, if_true, if_false]) => starts
                .cond_br
                .vbr::<LABEL>(absolute(if_true))
                .vbr::<LABEL>(absolute(if_false))
                .vbr::<3>(relative(condition)),
            (Op::Ret, []) => Run::unabbreviated(ID_WIDTH, code::RET, 0),
            (Op::Ret, &[value]) => {
                Run::unabbreviated(ID_WIDTH, code::RET, 1).operand(earlier(value)?)
            }
            (Op::Alloca { allocated, align, inalloca: false, swifterror: false }, &[count])
                if module.types.address_space(inst.ty) == Some(*alloca_address_space) =>
            {
                let count_type = module.type_of(self.body, count);
                let head = [
                    Run::unabbreviated(ID_WIDTH, code::ALLOCA, 4)
                        .operand(numbers.ty(allocated).into()),
                    blank
                        .operand(numbers.ty(count_type).into())
                        .operand(absolute(count))
                        .operand(alloca_alignment(encode_align(align))),
                ];
                return stream.runs(head, empty());
            }
            (Op::Gep { source }, [base, indices @ ..]) => {
                let head =
                    with_type(starts.gep.fixed(flags, 3), source).vbr::<NEAR>(earlier(*base)?);
                let rest = indices.iter().map(|&index| Some(blank.vbr::<FAR>(earlier(index)?)));
                return stream.runs([head.count(indices.len())], rest);
            }
            (Op::Phi, _) if flags == 0 => {
                let rest = operands.chunks_exact(2).map(|pair| {
                    let distance = encode_signed(i64::from(next) - absolute(pair[0]) as i64);
                    Some(blank.vbr::<NEAR>(distance).vbr::<NEAR>(absolute(pair[1])))
                });
                return stream.runs([with_type(starts.phi, inst.ty).count(operands.len())], rest);
            }
            (Op::Call(call), [callee, arguments @ ..]) if flags == 0 => {
                let call = self.body[call];
                let params = &module.types.as_function(call.function_type)?.params;
                if params.len() != arguments.len() || call.bundles.is_some() {
                    return None;
                }
                let head = [
                    starts
                        .call
                        .vbr::<NEAR>(numbers.attribute_list(call.attributes).into())
                        .fixed(call_marks(&call), CALL_BITS),
                    with_type(blank, call.function_type)
                        .vbr::<FAR>(earlier(*callee)?)
                        .count(arguments.len()),
                ];
                let rest = params.iter().zip(arguments).map(|(&param, &argument)| {
                    let is_plain = !matches!(param, TypeId::METADATA | TypeId::LABEL);
                    is_plain.then(|| blank.vbr::<NEAR>(relative(argument)))
                });
                return stream.runs(head, rest);
            }
            _ => return None,
        };
        stream.runs([whole], empty())
    }
}

impl Writer<'_> {
    /// Takes the line, the column, the scope and `inlinedAt`.
    #[inline(always)]
    pub(super) fn write_common_location(&mut self, fields: [u64; 4]) -> Option<()> {
        let [line, column, scope, inlined_at] = fields;
        let head = [
            self.abbrevs.starts.location.vbr::<10>(line).vbr::<7>(column),
            Run::default().vbr::<10>(scope).vbr::<7>(inlined_at),
        ];
        self.stream.runs(head, empty())
    }

    #[inline(always)]
    pub(super) fn write_common_location_node(
        &mut self,
        distinct: bool,
        slots: Slots,
    ) -> Option<()> {
        let location = Location::of_slots(slots).filter(|it| !it.implicit && it.atom_group == 0)?;
        let start = self.abbrevs.starts.location_node.fixed(distinct.into(), 1);
        let scope = self.numbers.metadata(location.scope);
        let inlined_at = self.numbers.optional_metadata(location.inlined_at);
        let head = [
            start.vbr::<10>(location.line.into()).vbr::<7>(location.column.into()),
            Run::default().vbr::<10>(scope.into()).vbr::<7>(inlined_at.into()),
        ];
        self.stream.runs(head, empty())
    }

    #[inline(always)]
    pub(super) fn write_common_tuple(&mut self, distinct: bool, slots: Slots) -> Option<()> {
        let starts = &self.abbrevs.starts;
        let start = if distinct { starts.distinct_tuple } else { starts.tuple };
        let numbers = slots.iter().map(|slot| self.numbers.optional_metadata(slot.reference()));
        let elements = numbers.map(|number| Some(Run::default().vbr::<NEAR>(number.into())));
        self.stream.runs([start.count(slots.len())], elements)
    }

    /// Those of the instruction with this number.
    #[inline(always)]
    pub(super) fn write_common_attachments(
        &mut self,
        number: u32,
        attachments: &[Attachment],
    ) -> Option<()> {
        let head = self.abbrevs.starts.attachment.vbr::<NEAR>(number.into());
        let rest = attachments.iter().map(|attachment| {
            let kind = Run::default().vbr::<NEAR>(attachment.kind.index() as u64);
            Some(kind.vbr::<NEAR>(self.numbers.metadata(attachment.node).into()))
        });
        self.stream.runs([head.count(2 * attachments.len())], rest)
    }

    /// The call of a debug intrinsic with three arguments.
    #[inline(always)]
    pub(super) fn write_common_debug_call(
        &mut self,
        ty: TypeId,
        callee: u64,
        arguments: [u64; 3],
    ) -> Option<()> {
        let blank = Run::default();
        let [location, variable, expression] = arguments;
        let start = self.abbrevs.starts.call.vbr::<NEAR>(0).fixed(bit::EXPLICIT_TYPE, CALL_BITS);
        let head = [
            start.fixed(self.numbers.ty(ty).into(), self.abbrevs.type_width),
            blank.vbr::<FAR>(callee).count(arguments.len()),
            blank.vbr::<NEAR>(location),
            blank.vbr::<NEAR>(variable),
            blank.vbr::<NEAR>(expression),
        ];
        self.stream.runs(head, empty())
    }
}
