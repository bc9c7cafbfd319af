//! Blocks of constants. A record may refer to later ones, so those with operands wait for the end
//! of the block and are then made from the leaves up.

use super::fields::{Fields, bytes_of, damaged, decode, invalid, unknown, words_of};
use super::instructions::binary_op;
use super::{Known, Reader};
use crate::error::{Result, fail};
use crate::translate::bitcode::records::codes::{asm, constant as code};
use crate::translate::bitcode::records::{FP80_LOW_BITS, FlagBits, decode_signed};
use crate::translate::catalog::LossClass;
use crate::translate::model::limits::Extent;
use crate::translate::model::{
    BlockId, CastOp, ConstKind, Flags, FloatKind, InRange, InlineAsm, Module, Op, Predicate, Span,
    Type, TypeId, Value, limits,
};
use crate::translate::verify::typing;

/// A constant that waits for its operands.
struct Waiting {
    number: usize,
    kind: ConstKind,
    /// In [`Block::operand_numbers`].
    operands: Span,
    opened: bool,
}

#[derive(Default)]
struct Block {
    waiting: Vec<Waiting>,
    operand_numbers: Vec<u64>,
}

impl Reader<'_> {
    pub(super) fn read_constants(&mut self) -> Result<()> {
        let mut block = Block::default();
        let mut ty = TypeId::I32;
        self.each_record(|reader, code, mut fields| {
            if code != code::SET_TYPE {
                return reader.read_constant(&mut block, ty, code, fields);
            }
            ty = reader.ty(&mut fields)?;
            if matches!(
                reader.module.types[ty],
                Type::Void | Type::Label | Type::Metadata | Type::Function(_)
            ) {
                fail!(Parse, "no constant has the type `{}`", reader.module.types.display(ty));
            }
            Ok(())
        })?;
        self.make_waiting(block)?;
        limits::check_count(self.module.constants.len().max(self.tables.values.len()), "constants")
    }

    fn read_constant(
        &mut self,
        block: &mut Block,
        ty: TypeId,
        code: u32,
        mut fields: Fields,
    ) -> Result<()> {
        let value = match self.read_leaf(ty, code, &mut fields)? {
            Some(value) => value,
            None => {
                let start = block.operand_numbers.len();
                let kind = self.read_compound(ty, code, &mut fields, &mut block.operand_numbers)?;
                let operands = Span::since(start, &block.operand_numbers);
                block.waiting.push(Waiting {
                    number: self.tables.values.len(),
                    kind,
                    operands,
                    opened: false,
                });
                // No constant is an argument, so one can stand for the place in the list.
                Value::arg(block.waiting.len() - 1)
            }
        };

        self.tables.values.push(Known { value, ty });
        fields.finish()
    }

    fn make_waiting(&mut self, mut block: Block) -> Result<()> {
        let first = block.waiting.first().map_or(0, |waiting| waiting.number as u64);
        let mut work: Vec<usize> = (0..block.waiting.len()).rev().collect();
        let mut operands = Vec::new();
        while let Some(&index) = work.last() {
            let waiting = &mut block.waiting[index];
            let Known { value, ty, .. } = self.tables.values[waiting.number];
            if value.is_constant() {
                work.pop();
                continue;
            }
            let numbers = &block.operand_numbers[waiting.operands.range()];
            let depth = work.len();
            let unmade = |&number: &u64| {
                self.tables.values.get(number as usize).filter(|_| number >= first)?.value.as_arg()
            };
            work.extend(numbers.iter().filter_map(unmade));
            if work.len() == depth {
                operands.clear();
                numbers.iter().try_for_each(|&number| {
                    self.constant(number).map(|operand| operands.push(operand))
                })?;
                self.tables.values[waiting.number].value =
                    self.make_compound(ty, waiting.kind, &operands)?;
            } else if std::mem::replace(&mut waiting.opened, true) {
                return Err(damaged("a constant is part of itself"));
            }
        }
        Ok(())
    }

    fn make_compound(&mut self, ty: TypeId, kind: ConstKind, operands: &[Value]) -> Result<Value> {
        typing::check_constant(&self.module, self.module.source(), ty, kind, operands)?;
        if let Some(number) = self.round_trip(ty, kind, operands) {
            return Ok(number);
        }
        let extents = &mut self.tables.constant_extents;
        let extent_of = |operand: &Value| {
            operand.as_const().and_then(|id| extents.get(id.index()).copied()).unwrap_or_default()
        };
        let extent =
            Extent::around(operands.iter().map(extent_of), limits::CONSTANT_PARTS, "constant")?;
        let value = self.module.constants.intern(ty, kind, operands);
        extents.resize(self.module.constants.len(), Extent::default());
        if let Some(id) = value.as_const() {
            extents[id.index()] = extent;
        }
        Ok(value)
    }

    /// The number in `ptrtoint (inttoptr N)`, which Zig writes for the cases of a `switch` and LLVM
    /// folds as it reads.
    fn round_trip(&self, ty: TypeId, kind: ConstKind, operands: &[Value]) -> Option<Value> {
        let Module { constants, types, .. } = &self.module;
        let ConstKind::Expr { op: Op::Cast(CastOp::PtrToInt), .. } = kind else { return None };
        let pointer = operands[0].as_const()?;
        let ConstKind::Expr { op: Op::Cast(CastOp::IntToPtr), .. } = constants[pointer].kind else {
            return None;
        };
        let number = constants.operands(pointer)[0];
        let fits = u64::from(types.int_bits(ty)?) <= self.layout.bits(types, constants[pointer].ty);
        (fits && self.module.type_of_constant(number) == ty).then_some(number)
    }

    /// `None` for a record that has other constants as operands.
    fn read_leaf(&mut self, ty: TypeId, code: u32, fields: &mut Fields) -> Result<Option<Value>> {
        Ok(Some(match code {
            code::NULL => self.module.null(ty),
            code::UNDEF => self.module.undef(ty),
            code::POISON => self.module.poison(ty),
            code::INTEGER | code::BYTE | code::WIDE_INTEGER | code::WIDE_BYTE | code::FLOAT => {
                self.read_number(ty, code, fields)?
            }
            code::STRING | code::C_STRING | code::DATA => {
                self.read_data(ty, code, fields.rest())?
            }
            code::UNTYPED_ASM | code::UNTYPED_UNWINDING_ASM | code::ASM => {
                self.read_asm(ty, code, fields)?
            }
            _ => return Ok(None),
        }))
    }

    /// With a vector type it is a splat.
    fn read_number(&mut self, ty: TypeId, code: u32, fields: &mut Fields) -> Result<Value> {
        self.allowance.spend(self.module.types.lanes(ty).unwrap_or(0) as usize)?;
        Ok(match (code, &self.module.types[self.module.types.scalar(ty)]) {
            (code::INTEGER, Type::Int(_)) | (code::BYTE, Type::Byte(_)) => {
                self.module.int_from_words(ty, &[decode_signed(fields.next()?) as u64], 0)
            }
            (code::WIDE_INTEGER, Type::Int(_)) | (code::WIDE_BYTE, Type::Byte(_)) => {
                self.module.int_from_words(ty, &words_of(fields.rest()), 0)
            }
            (code::FLOAT, &Type::Float(kind)) => {
                let first = u128::from(fields.next()?);
                let bits = match kind {
                    FloatKind::X86Fp80 => {
                        first << FP80_LOW_BITS | u128::from(fields.next()? as u16)
                    }
                    FloatKind::Fp128 | FloatKind::PpcFp128 => {
                        first | u128::from(fields.next()?) << u64::BITS
                    }
                    _ => first & ((1 << kind.bits()) - 1),
                };
                self.module.float_bits(ty, bits)
            }
            _ => {
                fail!(Parse, "a number does not fit its type, `{}`", self.module.types.display(ty))
            }
        })
    }

    fn read_data(&mut self, ty: TypeId, code: u32, elements: &[u64]) -> Result<Value> {
        let types = &self.module.types;
        let count = elements.len() + usize::from(code == code::C_STRING);
        let bits = types.member(ty, 0).and_then(|element| types.scalar_bits(element));
        let is_sequence =
            matches!(types[ty], Type::Array { .. } | Type::Vector { scalable: false, .. });
        let width = match bits {
            Some(bits @ (8 | 16 | 32 | 64))
                if is_sequence && types.member_count(ty) == Some(count as u64) =>
            {
                bits as usize / 8
            }
            _ => fail!(Parse, "{count} elements do not fit the type `{}`", types.display(ty)),
        };
        let mut bytes = Vec::with_capacity(count * width);
        match width {
            1 => bytes.extend(elements.iter().map(|&element| element as u8)),
            _ => elements
                .iter()
                .for_each(|element| bytes.extend_from_slice(&element.to_le_bytes()[..width])),
        }
        bytes.resize(count * width, 0);
        let kind = if count == 0 {
            ConstKind::Null
        } else {
            ConstKind::Data(self.module.constants.bytes.intern(&bytes))
        };
        Ok(self.module.constants.intern(ty, kind, &[]))
    }

    fn read_asm(&mut self, ty: TypeId, code: u32, fields: &mut Fields) -> Result<Value> {
        let function_type =
            if code == code::ASM { Some(self.ty(fields)?) } else { self.module.types.pointee(ty) };
        let types = &self.module.types;
        let fits = |&function: &TypeId| {
            types.as_function(function).is_some()
                && types.is_pointer(ty)
                && types.pointee(ty).is_none_or(|pointee| pointee == function)
        };
        let function_type = function_type
            .filter(fits)
            .ok_or_else(|| damaged("inline assembly has no function type"))?;
        let bits = fields.next()?;
        let inline_asm = InlineAsm {
            function_type,
            text: self.module.constants.bytes.intern(&bytes_of(fields.counted()?)),
            constraints: self.module.constants.bytes.intern(&bytes_of(fields.counted()?)),
            side_effects: bits & asm::SIDE_EFFECTS != 0,
            align_stack: bits & asm::ALIGN_STACK != 0,
            intel_dialect: bits & asm::INTEL_DIALECT != 0,
            can_unwind: bits & asm::CAN_UNWIND != 0,
        };
        Ok(self.module.constants.intern(ty, ConstKind::InlineAsm(inline_asm), &[]))
    }

    /// Adds the value numbers of the operands to `numbers`. The types that some records give
    /// beside them are passed over, since the operands know their own.
    fn read_compound(
        &mut self,
        ty: TypeId,
        code: u32,
        fields: &mut Fields,
        numbers: &mut Vec<u64>,
    ) -> Result<ConstKind> {
        let mut operands = |fields: &mut Fields, typed: &[bool]| {
            typed.iter().try_for_each(|&typed| {
                fields.take(1 + u64::from(typed)).map(|pair| numbers.extend(pair.last()))
            })
        };
        let op = match code {
            code::BINARY => {
                let op = Op::Binary(binary_op(&self.module.types, ty, fields.next()?)?);
                operands(fields, &[false; 2])?;
                return Ok(ConstKind::expr(op, FlagBits::of(&op).decode(fields.or_zero())));
            }
            code::UNARY if fields.next()? == 0 => operands(fields, &[false]).map(|()| Op::FNeg)?,
            code::CAST => {
                let op = Op::Cast(decode(CastOp::from_code, fields.next()?, "cast")?);
                operands(fields, &[true]).map(|()| op)?
            }
            code::SELECT => operands(fields, &[false; 3]).map(|()| Op::Select)?,
            code::EXTRACT_ELEMENT => operands(fields, &[true; 2]).map(|()| Op::ExtractElement)?,
            code::INSERT_ELEMENT => {
                operands(fields, &[false, false, true]).map(|()| Op::InsertElement)?
            }
            code::SHUFFLE | code::RESIZING_SHUFFLE => {
                operands(fields, &[code == code::RESIZING_SHUFFLE, false, false])
                    .map(|()| Op::ShuffleVector)?
            }
            code::CMP => {
                operands(fields, &[true, false])?;
                Op::Cmp(decode(Predicate::from_code, fields.next()?, "predicate")?)
            }
            code::BLOCK_ADDRESS => {
                operands(fields, &[true])?;
                return Ok(ConstKind::BlockAddress(BlockId::new(
                    fields.u32("block number")? as usize
                )));
            }
            code::DSO_LOCAL_EQUIVALENT => {
                return operands(fields, &[true]).map(|()| ConstKind::DsoLocalEquivalent);
            }
            code::NO_CFI => return operands(fields, &[true]).map(|()| ConstKind::NoCfi),
            code::AGGREGATE | code::PTR_AUTH | code::DEACTIVATABLE_PTR_AUTH => {
                numbers.extend(fields.rest());
                return Ok(if code == code::AGGREGATE {
                    ConstKind::Aggregate
                } else {
                    ConstKind::PtrAuth
                });
            }
            code::PLAIN_GEP
            | code::INBOUNDS_GEP
            | code::GEP_IN_RANGE_INDEX
            | code::GEP_IN_RANGE
            | code::GEP => return self.read_gep(code, fields, numbers),
            _ => return Err(unknown("constant record", code)),
        };
        Ok(ConstKind::expr(op, Flags::NONE))
    }

    fn read_gep(
        &mut self,
        code: u32,
        fields: &mut Fields,
        numbers: &mut Vec<u64>,
    ) -> Result<ConstKind> {
        let op = Op::Gep { source: self.ty(fields)? };
        let (bits, in_range) = match code {
            code::PLAIN_GEP | code::INBOUNDS_GEP => (u64::from(code == code::INBOUNDS_GEP), None),
            code::GEP_IN_RANGE_INDEX => fields
                .u32("`inrange` index")
                .map(|both| ((both & 1).into(), Some(InRange::Index(both >> 1))))?,
            code::GEP_IN_RANGE => (fields.next()?, self.read_in_range(fields)?),
            _ => (fields.next()?, None),
        };
        while !fields.is_empty() {
            numbers.push(fields.take(2)?[1]);
        }
        Ok(ConstKind::Expr { op, flags: FlagBits::of(&op).decode(bits), in_range })
    }

    fn read_in_range(&mut self, fields: &mut Fields) -> Result<Option<InRange>> {
        let bits = fields.next()?;
        if !(1..=u64::BITS.into()).contains(&bits) {
            return Err(invalid("width for `inrange`", bits));
        }
        let bound = |encoded| i32::try_from(decode_signed(encoded)).ok();
        let bounds = bound(fields.next()?).zip(bound(fields.next()?));
        self.report.add(LossClass::Hint, "`inrange` of more than 2 GiB", bounds.is_none().into());
        Ok(bounds.map(|(start, end)| InRange::Bytes { bits: bits as u8, start, end }))
    }
}
