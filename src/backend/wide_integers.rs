//! Integers of more than 128 bits. The oldest hosts cannot convert them to or from floats, and later
//! ones get an overflow wrong and take no vectors, so every host gets the same expansion.

use crate::error::Result;
use crate::{Builder, Instruction, IntPredicate, Module, Opcode, Type, TypeKind, Value};

const WIDEST_NATIVE: u32 = 128;

/// Expands the conversions, and splits divisions of vectors into those of their lanes.
#[track_caller]
pub(super) fn lower(module: &Module) -> Result<()> {
    for block in module.functions().flat_map(|function| function.blocks()) {
        for instruction in block.instructions().collect::<Vec<_>>() {
            if let Some(operation) = Operation::of(instruction)? {
                let b = Builder::before(instruction)?;
                let result = operation.build(&b, instruction.ty(), &instruction.operands()?)?;
                instruction.replace_uses_with(result)?;
                instruction.erase()?;
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum Operation {
    Divide(Opcode),
    ToFloat { is_signed: bool },
    ToInt { is_signed: bool, saturates: bool },
}

impl Operation {
    fn of(instruction: Instruction<'_>) -> Result<Option<Self>> {
        use Opcode::{Call, FpToSi, FpToUi, SDiv, SRem, SiToFp, UDiv, URem, UiToFp};
        let (opcode, ty) = (instruction.opcode(), instruction.ty());
        let operation = match opcode {
            UDiv | SDiv | URem | SRem if ty.kind() == TypeKind::Vector => Self::Divide(opcode),
            UiToFp | SiToFp => Self::ToFloat { is_signed: opcode == SiToFp },
            FpToUi | FpToSi => Self::ToInt { is_signed: opcode == FpToSi, saturates: false },
            Call => {
                let callee = instruction.operands()?.pop().and_then(Value::as_function);
                let name = callee.map(|callee| callee.name()).unwrap_or_default();
                let is_signed = name.starts_with("llvm.fptosi.sat.");
                if !is_signed && !name.starts_with("llvm.fptoui.sat.") {
                    return Ok(None);
                }
                Self::ToInt { is_signed, saturates: true }
            }
            _ => return Ok(None),
        };
        let lanes = [ty.lane(), instruction.operands()?[0].ty().lane()];
        // Runtime libraries for 32 bits cannot even divide 128.
        let widest = if matches!(operation, Self::Divide(_)) { 64 } else { WIDEST_NATIVE };
        let is_wide = lanes.iter().any(|lane| lane.bits().is_some_and(|bits| bits > widest));
        let is_known = !ty.is_scalable() && !lanes.contains(&ty.module().ppc_f128());
        Ok((is_wide && is_known).then_some(operation))
    }

    fn build<'m>(self, b: &Builder<'m>, ty: Type<'m>, operands: &[Value<'m>]) -> Result<Value<'m>> {
        let Some(len) = ty.element_count() else {
            return match self {
                Self::Divide(Opcode::UDiv) => b.udiv(operands[0], operands[1]),
                Self::Divide(Opcode::SDiv) => b.sdiv(operands[0], operands[1]),
                Self::Divide(Opcode::URem) => b.urem(operands[0], operands[1]),
                Self::Divide(_) => b.srem(operands[0], operands[1]),
                Self::ToFloat { is_signed } => to_float(b, operands[0], ty, is_signed),
                Self::ToInt { is_signed, saturates } => {
                    to_int(b, operands[0], ty, is_signed, saturates)
                }
            };
        };
        let mut result = ty.zero()?;
        for index in (0..len).map(|index| b.module().constant(index)) {
            let vectors = operands.iter().filter(|operand| operand.ty().kind() == TypeKind::Vector);
            let lanes = vectors.map(|&vector| b.extract_element(vector, index));
            let lane = self.build(b, ty.lane(), &lanes.collect::<Result<Vec<_>>>()?)?;
            result = b.insert_element(result, lane, index)?;
        }
        Ok(result)
    }
}

/// How a float is encoded.
struct Format<'m> {
    /// The integer type of its width.
    encoding: Type<'m>,
    /// The bits after the point.
    fraction: u32,
    /// The place of the exponent's lowest bit. x87 stores the bit before the point.
    exponent: u32,
    bias: u32,
}

impl<'m> Format<'m> {
    fn of(float: Type<'m>) -> Result<Self> {
        let bits = float.bits().unwrap_or_default();
        let (fraction, exponent) = match bits {
            16 if float == float.module().bf16() => (7, 7),
            16 => (10, 10),
            32 => (23, 23),
            64 => (52, 52),
            80 => (63, 64),
            _ => (112, 112),
        };
        let bias = (1 << (bits - exponent - 2)) - 1;
        Ok(Self { encoding: float.module().int(bits)?, fraction, exponent, bias })
    }
}

/// Converts the leading bits, the last of which is set if any after it is. That rounds as the whole
/// would, and scaling by a power of two is exact or overflows.
fn to_float<'m>(
    b: &Builder<'m>,
    value: Value<'m>,
    to: Type<'m>,
    is_signed: bool,
) -> Result<Value<'m>> {
    let (wide, format) = (value.ty(), Format::of(to)?);
    let is_negative = b.icmp(IntPredicate::Slt, value, wide.zero()?)?;
    let magnitude = if is_signed { b.select(is_negative, b.neg(value)?, value)? } else { value };

    let kept = if format.fraction < 62 { 64 } else { WIDEST_NATIVE };
    let spare = wide.const_int(wide.bits().unwrap_or_default() - kept)?;
    let shift = b.usub_saturating(spare, b.leading_zeros(magnitude)?)?;
    let leading = b.lshr(magnitude, shift)?;
    let is_inexact = b.icmp(IntPredicate::Ne, b.shl(leading, shift)?, magnitude)?;
    let narrow = b.module().int(kept)?;
    let leading = b.or(b.trunc(leading, narrow)?, b.zext(is_inexact, narrow)?)?;

    let constant = |number: u128| format.encoding.const_int(number);
    let power = b.trunc(b.umin(shift, wide.const_int(format.bias)?)?, format.encoding)?;
    let exponent = b.add(power, constant(format.bias.into())?)?;
    let one = (1 << format.exponent) - (1 << format.fraction);
    let scale = b.or(b.shl(exponent, constant(format.exponent.into())?)?, constant(one)?)?;
    let result = b.fmul(b.ui_to_fp(leading, to)?, b.bitcast(scale, to)?)?;
    if is_signed { b.select(is_negative, b.fneg(result)?, result) } else { Ok(result) }
}

/// Shifts the significand by the exponent.
fn to_int<'m>(
    b: &Builder<'m>,
    value: Value<'m>,
    to: Type<'m>,
    is_signed: bool,
    saturates: bool,
) -> Result<Value<'m>> {
    use IntPredicate::{Eq, Ne, Slt, Uge};
    let (format, bits) = (Format::of(value.ty())?, to.bits().unwrap_or_default());
    let (zero, constant) = (to.zero()?, |number: u32| to.const_int(number));
    let encoded = b.bitcast(value, format.encoding)?;
    let is_negative = b.icmp(Slt, encoded, format.encoding.zero()?)?;
    let encoded = b.zext(encoded, to)?;
    let infinite = constant(2 * format.bias + 1)?;
    let exponent = b.and(b.lshr(encoded, constant(format.exponent)?)?, infinite)?;
    let fraction = b.and(encoded, to.const_int((1_u128 << format.fraction) - 1)?)?;
    let significand = b.or(fraction, to.const_int(1_u128 << format.fraction)?)?;

    let (point, farthest) = (constant(format.bias + format.fraction)?, constant(bits - 1)?);
    let up = b.umin(b.usub_saturating(exponent, point)?, farthest)?;
    let down = b.umin(b.usub_saturating(point, exponent)?, farthest)?;
    let magnitude = b.lshr(b.shl(significand, up)?, down)?;
    let result =
        b.select(is_negative, if is_signed { b.neg(magnitude)? } else { zero }, magnitude)?;
    if !saturates {
        return Ok(result);
    }

    let most = b.lshr(to.const_int(-1)?, constant(is_signed.into())?)?;
    let bound = b.select(is_negative, b.not(most)?, most)?;
    let is_special = b.icmp(Eq, exponent, infinite)?;
    let is_beyond = b.icmp(Uge, exponent, constant(format.bias + bits - u32::from(is_signed))?)?;
    let result = b.select(b.or(is_special, is_beyond)?, bound, result)?;
    b.select(b.and(is_special, b.icmp(Ne, fraction, zero)?)?, zero, result)
}
