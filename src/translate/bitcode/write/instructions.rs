//! The records of instructions.

use super::function::FunctionWriter;
use crate::error::{Result, fail};
use crate::translate::bitcode::records::codes::{
    alloca, atomic_rmw, block, call as bit, function as code,
};
use crate::translate::bitcode::records::{encode_align, encode_signed};
use crate::translate::dialect::{Capability, Record};
use crate::translate::model::{
    Access, BinaryOp, Bundle, Call, Flags, IndicesId, Inst, InstId, Op, Tail, Type, TypeId, Value,
};

/// The union of the bits whose conditions hold.
#[inline]
pub(super) fn bits(conditions: &[(bool, u64)]) -> u64 {
    conditions.iter().fold(0, |all, &(holds, bit)| if holds { all | bit } else { all })
}

/// The field of a call that holds its convention.
#[inline]
pub(super) fn call_marks(call: &Call) -> u64 {
    let tail = bits(&[
        (matches!(call.tail, Tail::May | Tail::Must), bit::TAIL),
        (call.tail == Tail::Must, bit::MUST_TAIL),
        (call.tail == Tail::Never, bit::NO_TAIL),
    ]);
    u64::from(call.convention) << bit::CONVENTION_SHIFT | bit::EXPLICIT_TYPE | tail
}

/// The field of an `alloca` that holds its alignment, without its marks.
#[inline]
pub(super) fn alloca_alignment(encoded: u64) -> u64 {
    let low = encoded & ((1 << alloca::LOW_ALIGN_BITS) - 1);
    low | alloca::EXPLICIT_TYPE | encoded >> alloca::LOW_ALIGN_BITS << alloca::HIGH_ALIGN_SHIFT
}

impl FunctionWriter<'_, '_> {
    #[inline(always)]
    pub fn write_instruction(&mut self, id: InstId, inst: &Inst) -> Result<()> {
        match self.write_common(inst, &self.body.operand_pool[inst.operands.range()]) {
            Some(()) => Ok(()),
            None => self.write_any(id),
        }
    }

    #[inline(never)]
    fn write_any(&mut self, id: InstId) -> Result<()> {
        let inst = &self.body[id];
        if let Op::Debug(record) = inst.op {
            return self.write_debug_call(id, record);
        }
        let flags = self.writer.flag_bits(&inst.op, inst.flags);
        let code = match (&inst.op, self.body.operands(id)) {
            (&Op::Gep { source }, operands) => {
                self.writer.push(flags);
                self.writer.push_type(source);
                self.all_typed(code::GEP, operands)
            }
            (&Op::Load(access), &[pointer]) => {
                self.push_typed(pointer);
                self.writer.push_type(inst.ty);
                self.finish_access(access, code::LOAD, code::ATOMIC_LOAD)
            }
            (&Op::Store(access), operands) => {
                self.all_typed(code::STORE, operands);
                self.finish_access(access, code::STORE, code::ATOMIC_STORE)
            }
            (&(Op::Call(call) | Op::Invoke(call) | Op::CallBr(call)), _) => {
                self.describe_call(id, &self.body[call], flags)
            }
            (Op::Br, target) => {
                self.push_absolute(target);
                code::BR
            }
            (Op::CondBr, &[condition, ref targets @ ..]) => {
                self.push_absolute(targets);
                self.push_value(condition);
                code::BR
            }
            // Its flag is a bit of the operation.
            (Op::AtomicRmw { .. }, operands) => self.describe_with_flags(inst, operands)?,
            (_, operands) => {
                let code = self.describe_with_flags(inst, operands)?;
                self.writer.record.extend((flags != 0).then_some(flags));
                code
            }
        };
        self.writer.emit_in(block::FUNCTION, code);
        Ok(())
    }

    /// The records that end in the flags, if there are any.
    #[inline]
    fn describe_with_flags(&mut self, inst: &Inst, operands: &[Value]) -> Result<u32> {
        let (code, operation) = match (&inst.op, operands) {
            (Op::Cast(op), &[value]) => {
                self.push_typed(value);
                self.writer.push_type(inst.ty);
                (code::CAST, Some(op.code()))
            }
            (Op::Binary(op), &[left, right]) => {
                (self.pair(code::BINARY, left, right), Some(op.code() % BinaryOp::FLOAT_OFFSET))
            }
            (Op::Cmp(predicate), &[left, right]) => {
                (self.pair(code::CMP, left, right), Some(predicate.code()))
            }
            (Op::FNeg, _) => (self.all_typed(code::UNARY, operands), Some(0)),
            (Op::Select, &[condition, left, right]) => {
                self.pair(code::SELECT, left, right);
                (self.all_typed(code::SELECT, &[condition]), None)
            }
            (Op::Phi, _) => {
                self.writer.push_type(inst.ty);
                for pair in operands.chunks_exact(2) {
                    self.writer.push(encode_signed(
                        i64::from(self.next_value) - i64::from(self.number(pair[0])),
                    ));
                    self.push_absolute(&pair[1..]);
                }
                (code::PHI, None)
            }
            _ => (self.describe_other(inst, operands)?, None),
        };
        self.writer.record.extend(operation);
        Ok(code)
    }

    #[inline(never)]
    fn describe_other(&mut self, inst: &Inst, operands: &[Value]) -> Result<u32> {
        Ok(match (inst.op, operands) {
            (Op::Ret, _) => self.all_typed(code::RET, operands),
            (Op::Unreachable, _) => code::UNREACHABLE,
            (Op::Resume, _) => self.all_typed(code::RESUME, operands),
            (Op::Freeze, _) => self.all_typed(code::FREEZE, operands),
            (Op::ExtractElement, _) => self.all_typed(code::EXTRACT_ELEMENT, operands),
            (Op::InsertElement, &[vector, element, index]) => {
                self.pair(code::INSERT_ELEMENT, vector, element);
                self.all_typed(code::INSERT_ELEMENT, &[index])
            }
            (Op::ShuffleVector, &[left, right, mask]) => {
                self.pair(code::SHUFFLE, left, right);
                self.all_typed(code::SHUFFLE, &[mask])
            }
            (Op::ExtractValue(path), _) => self.with_path(code::EXTRACT_VALUE, operands, path),
            (Op::InsertValue(path), _) => self.with_path(code::INSERT_VALUE, operands, path),
            (Op::Switch | Op::IndirectBr | Op::VaArg, &[value, ref rest @ ..]) => {
                self.writer.push_type(self.type_of(value));
                self.push_value(value);
                self.push_absolute(rest);
                match inst.op {
                    Op::Switch => code::SWITCH,
                    Op::IndirectBr => code::INDIRECT_BR,
                    _ => {
                        self.writer.push_type(inst.ty);
                        code::VA_ARG
                    }
                }
            }
            (Op::Alloca { allocated, align, inalloca, swifterror }, &[count]) => {
                let marks =
                    bits(&[(inalloca, alloca::INALLOCA), (swifterror, alloca::SWIFT_ERROR)]);
                self.describe_alloca(inst.ty, allocated, count, encode_align(align), marks)
            }
            (Op::Fence { ordering, scope }, _) => {
                self.writer.record.extend([ordering.code(), scope.index() as u64]);
                code::FENCE
            }
            (Op::CmpXchg { access, failure, weak }, &[pointer, expected, new]) => {
                self.push_typed(pointer);
                self.pair(code::CMP_XCHG, expected, new);
                self.push_atomic_access(access, &[failure.code(), weak.into()]);
                code::CMP_XCHG
            }
            (Op::AtomicRmw { op, access }, &[pointer, value]) => {
                let code = match self.writer.dialect.has(Record::AtomicRmwValueType) {
                    true => self.all_typed(code::ATOMIC_RMW, operands),
                    false => self.pair(code::UNTYPED_ATOMIC_RMW, pointer, value),
                };
                let is_elementwise = inst.flags.contains(Flags::ELEMENTWISE);
                self.writer.push(op.code() | bits(&[(is_elementwise, atomic_rmw::ELEMENTWISE)]));
                self.push_atomic_access(access, &[]);
                code
            }
            _ => self.describe_exception_handling(inst, operands)?,
        })
    }

    fn describe_exception_handling(&mut self, inst: &Inst, operands: &[Value]) -> Result<u32> {
        if let Op::LandingPad { cleanup } = inst.op {
            self.writer.push_type(inst.ty);
            self.writer.record.extend([cleanup.into(), operands.len() as u64]);
            for &clause in operands {
                self.writer.push(matches!(
                    self.writer.module.types[self.type_of(clause)],
                    Type::Array { .. }
                ));
                self.push_typed(clause);
            }
            return Ok(code::LANDING_PAD);
        }
        let (code, count) = match (inst.op, operands.len().checked_sub(1)) {
            (Op::CleanupRet, Some(_)) => (code::CLEANUP_RET, None),
            (Op::CatchRet, Some(_)) => (code::CATCH_RET, None),
            (Op::CatchSwitch { has_unwind }, Some(blocks)) => {
                (code::CATCH_SWITCH, Some(blocks - usize::from(has_unwind)))
            }
            (Op::CatchPad, count @ Some(_)) => (code::CATCH_PAD, count),
            (Op::CleanupPad, count @ Some(_)) => (code::CLEANUP_PAD, count),
            _ => fail!(Verify, "a `{}` has {} operands", inst.op.name(), operands.len()),
        };
        self.push_value(operands[0]);
        self.writer.record.extend(count.map(|count| count as u64));
        match inst.op {
            Op::CatchPad | Op::CleanupPad => _ = self.all_typed(code, &operands[1..]),
            _ => self.push_absolute(&operands[1..]),
        }
        Ok(code)
    }

    #[inline]
    fn all_typed(&mut self, code: u32, operands: &[Value]) -> u32 {
        operands.iter().for_each(|&operand| self.push_typed(operand));
        code
    }

    /// Two values, of which only the first has its type.
    #[inline]
    fn pair(&mut self, code: u32, first: Value, second: Value) -> u32 {
        self.push_typed(first);
        self.push_value(second);
        code
    }

    fn with_path(&mut self, code: u32, operands: &[Value], path: IndicesId) -> u32 {
        self.all_typed(code, operands);
        self.body.indices[path].iter().for_each(|&index| self.writer.push(index));
        code
    }

    #[inline]
    fn finish_access(&mut self, access: Access, plain: u32, atomic: u32) -> u32 {
        self.writer.record.extend([encode_align(access.align), access.volatile.into()]);
        if !access.is_atomic() {
            return plain;
        }
        self.writer.record.extend([access.ordering.code(), access.scope.index() as u64]);
        atomic
    }

    fn push_atomic_access(&mut self, access: Access, before_alignment: &[u64]) {
        self.writer.record.extend([
            access.volatile.into(),
            access.ordering.code(),
            access.scope.index() as u64,
        ]);
        self.writer.record.extend_from_slice(before_alignment);
        if access.align.is_some() && self.writer.dialect.has(Capability::AtomicAlignment) {
            self.writer.push(encode_align(access.align));
        }
    }

    fn describe_alloca(
        &mut self,
        pointer: TypeId,
        allocated: TypeId,
        count: Value,
        align: u64,
        marks: u64,
    ) -> u32 {
        self.writer.push_type(allocated);
        self.writer.push_type(self.type_of(count));
        self.push_absolute(&[count]);
        self.writer.push(alloca_alignment(align) | marks);
        let space = self.writer.module.types.address_space(pointer);
        let space = space.filter(|&space| {
            space != self.writer.alloca_address_space
                && self.writer.dialect.has(Record::AllocaAddressSpace)
        });
        self.writer.record.extend(space.map(u64::from));
        code::ALLOCA
    }

    fn describe_call(&mut self, id: InstId, call: &Call, flags: u64) -> u32 {
        let (body, module) = (self.body, self.writer.module);
        let (operands, arguments) = (body.operands(id), body.argument_range(id));
        let mut targets = &operands[arguments.end..];
        if call.bundles.is_some() {
            for (bundle, values) in body.operand_bundles(id) {
                self.write_bundle(bundle, values);
                targets = &targets[values.len()..];
            }
        }
        self.writer.push(self.writer.numbers.attribute_list(call.attributes));
        let code = self.push_convention_and_targets(&body[id].op, call, flags, targets);
        self.writer.push_type(call.function_type);
        self.push_typed(operands[0]);
        let mut params =
            module.types.as_function(call.function_type).map_or(&[][..], |ty| &ty.params).iter();
        for &argument in &operands[arguments] {
            match params.next() {
                Some(&TypeId::METADATA) => self.push_metadata_argument(argument),
                Some(&TypeId::LABEL) => self.push_absolute(&[argument]),
                Some(_) => self.push_value(argument),
                None => self.push_typed(argument),
            }
        }
        code
    }

    fn push_convention_and_targets(
        &mut self,
        op: &Op,
        call: &Call,
        flags: u64,
        targets: &[Value],
    ) -> u32 {
        if let Op::Invoke(_) = op {
            self.writer.push(u64::from(call.convention) | bit::INVOKE_EXPLICIT_TYPE);
            self.push_absolute(targets);
            return code::INVOKE;
        }
        self.writer.push(call_marks(call) | bits(&[(flags != 0, bit::HAS_FLAGS)]));
        self.writer.record.extend((flags != 0).then_some(flags));
        let Some((&default, indirect)) = targets.split_first() else { return code::CALL };
        self.push_absolute(&[default]);
        self.writer.push(indirect.len() as u64);
        self.push_absolute(indirect);
        code::CALL_BR
    }

    fn write_bundle(&mut self, bundle: Bundle, values: &[Value]) {
        self.writer.push(bundle.tag.index() as u64);
        for &value in values {
            if value.as_metadata().is_some() {
                self.writer.push(bit::METADATA_IN_BUNDLE);
                self.push_value(value);
            } else {
                self.push_typed(value);
            }
        }
        self.writer.emit(code::BUNDLE);
    }
}
