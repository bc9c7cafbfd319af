//! The block of constants.

use super::{ID_WIDTH, Writer};
use crate::error::{Result, fail};
use crate::translate::bitcode::records::codes::{asm, block, constant as code};
use crate::translate::bitcode::records::{FP80_LOW_BITS, FlagBits, encode_signed};
use crate::translate::dialect::{Capability, Record};
use crate::translate::model::{
    BinaryOp, ConstId, ConstKind, Constant, FastMap, Flags, FloatKind, InRange, InlineAsm, Module,
    Op, Type, TypeId, Value, little_endian, sign_extend,
};

impl Writer<'_> {
    pub(super) fn write_constants(&mut self) -> Result<()> {
        if self.numbers.constant_order.is_empty() {
            return Ok(());
        }
        let mut current_type = None;
        let mut block_numbers = FastMap::default();
        self.stream.enter(block::CONSTANTS, ID_WIDTH);
        for position in 0..self.numbers.constant_order.len() {
            let id = self.numbers.constant_order[position];
            let ty = self.module.constants[id].ty;
            if current_type.replace(ty) != Some(ty) {
                self.push_type(ty);
                self.emit_in(block::CONSTANTS, code::SET_TYPE);
            }
            let code = self.describe_constant(id, &mut block_numbers)?;
            self.emit_in(block::CONSTANTS, code);
        }
        self.stream.leave();
        Ok(())
    }

    /// Pushes the operands of the constant's record, and gives its code.
    fn describe_constant(
        &mut self,
        id: ConstId,
        block_numbers: &mut FastMap<Value, Vec<u32>>,
    ) -> Result<u32> {
        let Module { constants, types, globals, .. } = self.module;
        let (Constant { ty, kind, .. }, operands) = (constants[id], constants.operands(id));
        Ok(match kind {
            ConstKind::Null => code::NULL,
            ConstKind::Undef => code::UNDEF,
            ConstKind::Poison => code::POISON,
            ConstKind::Int(bits) => {
                self.push(encode_signed(sign_extend(
                    bits,
                    types.scalar_bits(ty).unwrap_or(u64::BITS),
                )));
                if matches!(types[ty], Type::Byte(_)) { code::BYTE } else { code::INTEGER }
            }
            ConstKind::WideInt(_) => {
                self.push_words(id.into());
                if matches!(types[ty], Type::Byte(_)) {
                    code::WIDE_BYTE
                } else {
                    code::WIDE_INTEGER
                }
            }
            ConstKind::Float([low, high]) => {
                match types.float_kind(ty) {
                    Some(FloatKind::X86Fp80) => self.record.extend([
                        high << (u64::BITS - FP80_LOW_BITS) | low >> FP80_LOW_BITS,
                        (low as u16).into(),
                    ]),
                    Some(FloatKind::Fp128 | FloatKind::PpcFp128) => self.record.extend([low, high]),
                    _ => self.push(low),
                }
                code::FLOAT
            }
            ConstKind::Data(bytes) => self.describe_data(ty, &constants.bytes[bytes]),
            ConstKind::Aggregate => self.with_operands(code::AGGREGATE, operands, &[]),
            ConstKind::PtrAuth if operands.len() > 4 => {
                self.with_operands(code::DEACTIVATABLE_PTR_AUTH, operands, &[])
            }
            ConstKind::PtrAuth => self.with_operands(code::PTR_AUTH, operands, &[]),
            ConstKind::DsoLocalEquivalent => {
                self.with_operands(code::DSO_LOCAL_EQUIVALENT, operands, &[0])
            }
            ConstKind::NoCfi => self.with_operands(code::NO_CFI, operands, &[0]),
            ConstKind::BlockAddress(block) => {
                let body = operands[0].as_global().and_then(|function| globals[function].body());
                let Some(body) = body else {
                    fail!(Unsupported, "a `blockaddress` is of something that has no body")
                };
                let numbers = block_numbers
                    .entry(operands[0])
                    .or_insert_with(|| super::function::block_numbers(body));
                let code = self.with_operands(code::BLOCK_ADDRESS, operands, &[0]);
                self.push(numbers[block.index()]);
                code
            }
            ConstKind::InlineAsm(inline_asm) => self.describe_asm(inline_asm),
            ConstKind::Expr { op: Op::Gep { source }, flags, in_range } => {
                self.describe_gep(source, flags, in_range, operands)
            }
            ConstKind::Expr { op, flags, .. } => {
                self.describe_expression(ty, op, flags, operands)?
            }
        })
    }

    /// Pushes the words of an integer constant, of which there is at least one, and counts them.
    pub(super) fn push_words(&mut self, integer: Value) -> usize {
        let (constants, start) = (&self.module.constants, self.record.len());
        match constants.kind_of(integer) {
            Some(&ConstKind::WideInt(words)) if constants.words(words).len() > 0 => {
                self.record.extend(constants.words(words).map(|word| encode_signed(word as i64)));
            }
            _ => self.push(encode_signed(constants.as_u64(integer).unwrap_or(0) as i64)),
        }
        self.record.len() - start
    }

    /// Pushes the operands, with their types before those at the positions `typed`.
    fn with_operands(&mut self, code: u32, operands: &[Value], typed: &[usize]) -> u32 {
        for (position, &operand) in operands.iter().enumerate() {
            if typed.contains(&position) {
                self.push_type(self.module.type_of_constant(operand));
            }
            self.push(self.numbers.constant(operand));
        }
        code
    }

    fn describe_data(&mut self, ty: TypeId, bytes: &[u8]) -> u32 {
        let types = &self.module.types;
        let element = types.member(ty, 0).unwrap_or(TypeId::I8);
        if element != TypeId::I8 || types.lanes(ty).is_some() {
            let width = types.scalar_bits(element).unwrap_or(u8::BITS) / u8::BITS;
            self.record.extend(bytes.chunks(width as usize).map(little_endian));
            return code::DATA;
        }
        let terminated =
            bytes.strip_suffix(&[0]).filter(|text| !text.is_empty() && !text.contains(&0));
        self.push_bytes(terminated.unwrap_or(bytes));
        if terminated.is_some() { code::C_STRING } else { code::STRING }
    }

    fn describe_asm(&mut self, inline_asm: InlineAsm) -> u32 {
        let code = if self.dialect.has(Record::AsmFunctionType) {
            self.push_type(inline_asm.function_type);
            code::ASM
        } else if self.dialect.has(Capability::UnwindingAsm) {
            code::UNTYPED_UNWINDING_ASM
        } else {
            code::UNTYPED_ASM
        };
        self.push(super::instructions::bits(&[
            (inline_asm.side_effects, asm::SIDE_EFFECTS),
            (inline_asm.align_stack, asm::ALIGN_STACK),
            (inline_asm.intel_dialect, asm::INTEL_DIALECT),
            (inline_asm.can_unwind, asm::CAN_UNWIND),
        ]));
        for text in
            [inline_asm.text, inline_asm.constraints].map(|id| &self.module.constants.bytes[id])
        {
            self.push(text.len() as u64);
            self.push_bytes(text);
        }
        code
    }

    fn describe_gep(
        &mut self,
        source: TypeId,
        flags: Flags,
        in_range: Option<InRange>,
        operands: &[Value],
    ) -> u32 {
        self.push_type(source);
        let bits = self.flag_bits(&Op::Gep { source }, flags);
        let code = match (self.dialect.has(Record::GepFlags), in_range) {
            (true, Some(InRange::Bytes { bits: width, start, end })) => {
                self.record.extend([
                    bits,
                    width.into(),
                    encode_signed(start.into()),
                    encode_signed(end.into()),
                ]);
                code::GEP_IN_RANGE
            }
            (true, _) => {
                self.push(bits);
                code::GEP
            }
            (false, Some(InRange::Index(index))) => {
                self.push(u64::from(index) << 1 | bits);
                code::GEP_IN_RANGE_INDEX
            }
            (false, _) if flags.contains(Flags::INBOUNDS) => code::INBOUNDS_GEP,
            (false, _) => code::PLAIN_GEP,
        };
        operands.chunks(1).for_each(|operand| _ = self.with_operands(code, operand, &[0]));
        code
    }

    fn describe_expression(
        &mut self,
        ty: TypeId,
        op: Op,
        flags: Flags,
        operands: &[Value],
    ) -> Result<u32> {
        let (code, before, typed, after): (_, _, &[usize], _) = match op {
            Op::Binary(binary) => {
                let flags = Some(self.flag_bits(&op, flags)).filter(|&bits| bits != 0);
                (code::BINARY, Some(binary.code() % BinaryOp::FLOAT_OFFSET), &[], flags)
            }
            Op::FNeg => (code::UNARY, Some(0), &[], None),
            Op::Cast(cast) => (code::CAST, Some(cast.code()), &[0], None),
            Op::Cmp(predicate) => (code::CMP, None, &[0], Some(predicate.code())),
            Op::Select => (code::SELECT, None, &[], None),
            Op::ExtractElement => (code::EXTRACT_ELEMENT, None, &[0, 1], None),
            Op::InsertElement => (code::INSERT_ELEMENT, None, &[2], None),
            Op::ShuffleVector if self.module.type_of_constant(operands[0]) == ty => {
                (code::SHUFFLE, None, &[], None)
            }
            Op::ShuffleVector => (code::RESIZING_SHUFFLE, None, &[0], None),
            _ => fail!(Unsupported, "bitcode has no constant `{}`", op.name()),
        };
        self.record.extend(before);
        self.with_operands(code, operands, typed);
        self.record.extend(after);
        Ok(code)
    }

    #[inline]
    pub(super) fn flag_bits(&self, op: &Op, flags: Flags) -> u64 {
        let flags = match op {
            _ if flags.is_empty() => return 0,
            Op::Gep { .. } if !self.dialect.has(Record::GepFlags) => {
                return flags.contains(Flags::INBOUNDS).into();
            }
            Op::Gep { .. } if flags.contains(Flags::INBOUNDS) => flags | Flags::NUSW,
            Op::Select if !self.dialect.has(Record::SelectFastMath) => return 0,
            Op::Phi if !self.dialect.has(Record::PhiFastMath) => return 0,
            _ => flags,
        };
        FlagBits::of(op).encode(flags, self.dialect.has(Record::SeparateReassoc))
    }
}
