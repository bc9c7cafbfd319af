//! Instructions that do not branch, and the builder's methods that stand for intrinsics.

use llvm_compat::{
    Addresses, AtomicOp, AtomicOrdering, Builder, FastMath, FloatPredicate, IntPredicate,
    Reduction, Result, Type, TypeKind, Value,
};

use super::Call;
use crate::limits;
use crate::scene::{Scene, members_of, with_lanes_of};

type Unary<'m> = fn(&Builder<'m>, Value<'m>) -> Result<Value<'m>>;
type Binary<'m> = fn(&Builder<'m>, Value<'m>, Value<'m>) -> Result<Value<'m>>;
type Cast<'m> = fn(&Builder<'m>, Value<'m>, Type<'m>) -> Result<Value<'m>>;

pub const CALLS: &[Call] = &[
    integer_arithmetic,
    integer_arithmetic,
    integer_functions,
    float_arithmetic,
    float_functions,
    comparison,
    cast,
    cast,
    vector_operation,
    masked_access,
    aggregate_operation,
    memory_access,
    atomic_access,
    block_operation,
    stack_operation,
    variadic_arguments,
    edit,
    |s| s.new_call().map(drop),
    |s| s.keep(s.b.freeze(s.any_value()?)?),
    |s| s.keep(s.b.coerce(s.any_value()?, s.types().any()?)?),
    |s| s.b.assume(s.value(s.m.i1())?).map(drop),
];

fn integer_arithmetic<'m>(s: &Scene<'m>) -> Result<()> {
    use Builder as B;
    #[rustfmt::skip]
    let all: &[Binary<'m>] = &[
        B::add, B::sub, B::mul, B::udiv, B::sdiv, B::urem, B::srem, B::shl, B::lshr, B::ashr,
        B::and, B::or, B::xor, B::smax, B::smin, B::umax, B::umin, B::sadd_saturating,
        B::uadd_saturating, B::ssub_saturating, B::usub_saturating,
    ];
    let ty = s.types().ints()?;
    let result = s.dice.pick(all)(&s.b, s.value(ty)?, s.value(ty)?)?;
    _ = s.dice.pick(&[Ok, Value::no_signed_wrap, Value::no_unsigned_wrap, Value::exact])(result);
    s.keep(result)
}

fn integer_functions<'m>(s: &Scene<'m>) -> Result<()> {
    use Builder as B;
    #[rustfmt::skip]
    let unary: &[Unary<'m>] = &[
        B::neg, B::not, B::abs, B::count_ones, B::leading_zeros, B::trailing_zeros,
        B::reverse_bits, B::swap_bytes, B::is_null,
    ];
    let ty = s.types().ints()?;
    let (x, y) = (s.value(ty)?, s.value(ty)?);
    s.keep(match s.dice.below(12) {
        0 => s.b.funnel_shl(x, y, s.value(ty)?)?,
        1 => s.b.funnel_shr(x, y, s.value(ty)?)?,
        2 => s.dice.pick(&[B::sadd_overflow, B::ssub_overflow, B::smul_overflow])(&s.b, x, y)?.1,
        3 => s.dice.pick(&[B::uadd_overflow, B::usub_overflow, B::umul_overflow])(&s.b, x, y)?.1,
        4 => s.b.expect(x, s.constant(ty)?)?,
        _ => s.dice.pick(unary)(&s.b, x)?,
    })
}

fn keep_with_fast_math<'m>(s: &Scene<'m>, result: Value<'m>) -> Result<()> {
    _ = result.fast_math(s.dice.pick(&[FastMath::NONE, FastMath::ALL, FastMath::NO_NANS]));
    s.keep(result)
}

fn float_arithmetic<'m>(s: &Scene<'m>) -> Result<()> {
    use Builder as B;
    let all: &[Binary<'m>] = &[
        B::fadd,
        B::fsub,
        B::fmul,
        B::fdiv,
        B::frem,
        B::fmin,
        B::fmax,
        B::copysign,
        B::pow,
        B::atan2,
    ];
    let ty = s.types().floats()?;
    keep_with_fast_math(s, s.dice.pick(all)(&s.b, s.value(ty)?, s.value(ty)?)?)
}

fn float_functions<'m>(s: &Scene<'m>) -> Result<()> {
    use Builder as B;
    let all: &[Unary<'m>] = &[
        B::fneg,
        B::fabs,
        B::sqrt,
        B::floor,
        B::ceil,
        B::round,
        B::round_to_zero,
        B::round_to_even,
    ];
    let inexact: [&[Unary<'m>]; 2] = [
        &[B::sin, B::cos, B::exp, B::exp2, B::log, B::log2, B::log10],
        &[B::tan, B::asin, B::acos, B::atan, B::sinh, B::cosh, B::tanh],
    ];
    let all = s.dice.pick(&[all, all, inexact[0], inexact[1]]);
    let ty = s.types().floats()?;
    let result = match s.dice.percent(15) {
        true => s.b.fma(s.value(ty)?, s.value(ty)?, s.value(ty)?)?,
        false => s.dice.pick(all)(&s.b, s.value(ty)?)?,
    };
    keep_with_fast_math(s, result)
}

fn comparison(s: &Scene<'_>) -> Result<()> {
    use FloatPredicate::{False, Oeq, Olt, One, Ueq, Uge, Uno};
    use IntPredicate::{Eq, Ne, Sge, Slt, Ugt, Ule};
    let ty = s.types().lanes_of(s.types().scalar()?)?;
    let (x, y) = (s.value(ty)?, s.value(ty)?);
    let holds = (s.b.icmp(s.dice.pick(&[Eq, Ne, Sge, Slt, Ugt, Ule]), x, y))
        .or_else(|_| s.b.fcmp(s.dice.pick(&[False, Oeq, Olt, One, Ueq, Uge, Uno]), x, y))?;
    let chosen = with_lanes_of(ty, s.types().scalar()?)?;
    s.keep(s.b.select(holds, s.value(chosen)?, s.value(chosen)?)?)
}

fn cast<'m>(s: &Scene<'m>) -> Result<()> {
    use Builder as B;
    #[rustfmt::skip]
    let all: &[Cast<'m>] = &[
        B::trunc, B::zext, B::sext, B::fp_trunc, B::fp_ext, B::fp_to_si, B::fp_to_ui, B::si_to_fp,
        B::ui_to_fp, B::ptr_to_int, B::int_to_ptr, B::bitcast, B::address_space_cast,
        B::zext_or_trunc, B::sext_or_trunc, B::fp_ext_or_trunc, B::cast_pointer,
    ];
    let from = s.types().lanes_of(s.types().scalar()?)?;
    let (value, to) = (s.value(from)?, with_lanes_of(from, s.types().scalar()?)?);
    let mut candidates = all.iter().cycle().skip(s.dice.below(all.len())).take(all.len());
    s.keep(candidates.find_map(|cast| cast(&s.b, value, to).ok()).unwrap_or(value))
}

fn vector_operation(s: &Scene<'_>) -> Result<()> {
    use Reduction::{Add, And, FAdd, FMax, FMin, FMul, Mul, SMax, UMin, Xor};
    let ty = s.types().vector()?;
    let (vector, lane) = (s.value(ty)?, ty.element().unwrap());
    s.keep(match s.dice.below(5) {
        0 => s.b.extract_element(vector, s.value(s.types().int()?)?)?,
        1 => s.b.insert_element(vector, s.value(lane)?, s.value(s.types().int()?)?)?,
        2 => {
            let picks: Vec<_> = s.dice.several(8, || s.dice.below(5) as i32 - 1);
            s.b.shuffle(vector, s.value(ty)?, &picks)?
        }
        3 => s.b.splat(ty, s.value(lane)?)?,
        _ => (s.b.reduce(s.dice.pick(&[Add, Mul, And, Xor, SMax, UMin]), vector))
            .or_else(|_| s.b.reduce(s.dice.pick(&[FAdd, FMul, FMax, FMin]), vector))?,
    })
}

fn masked_access(s: &Scene<'_>) -> Result<()> {
    let ty = s.types().vector()?;
    let (mask, lane) = (s.value(with_lanes_of(ty, s.m.i1())?)?, ty.element().unwrap());
    let addresses = || -> Result<_> {
        Ok(Addresses::indexed(s.memory(), s.value(with_lanes_of(ty, s.types().int()?)?)?))
    };
    match s.dice.below(4) {
        0 => s.keep(s.b.masked_load(ty, s.pointer()?, mask)?),
        1 => s.keep(s.b.masked_store(s.value(ty)?, s.pointer()?, mask)?),
        2 => s.keep(s.b.gather(lane, addresses()?, mask)?),
        _ => s.keep(s.b.scatter(lane, s.value(ty)?, addresses()?, mask)?),
    }
}

fn aggregate_operation(s: &Scene<'_>) -> Result<()> {
    let ty = s.types().aggregate()?;
    let (members, index) = (members_of(ty), s.dice.below(2));
    let member = members.get(index).copied().unwrap_or(ty);
    s.keep(match s.dice.below(4) {
        0 => s.b.extract_value(s.value(ty)?, index as u32)?,
        1 => s.b.insert_value(s.value(ty)?, s.value(member)?, index as u32)?,
        2 => s.b.struct_gep(ty, s.memory(), index as u32)?,
        _ => s.b.aggregate(ty, &s.values(&members)?)?,
    })
}

fn memory_access(s: &Scene<'_>) -> Result<()> {
    let (ty, mut pointer) = (s.types().any()?, s.pointer()?);
    s.m.set_pointee_checks(s.dice.percent(10));
    if s.dice.flip() {
        pointer = s.b.gep(ty, pointer, &[s.value(s.types().int()?)?])?.in_bounds()?;
    }
    let access =
        if s.dice.flip() { s.b.load(ty, pointer)? } else { s.b.store(s.value(ty)?, pointer)? };
    s.keep(access.aligned(s.dice.alignment())?)
}

fn atomic_access(s: &Scene<'_>) -> Result<()> {
    use AtomicOp::{Add, Exchange, FAdd, FSub, Nand, Or, SMax, Sub, UMin};
    use AtomicOrdering::{AcqRel, Acquire, Relaxed, Release, SeqCst, Unordered};
    let order = || s.dice.pick(&[Unordered, Relaxed, Acquire, Release, AcqRel, SeqCst, SeqCst]);
    let (ty, pointer) = (s.types().scalar()?, s.pointer()?);
    if ty.kind() == TypeKind::Float && !limits::has_atomic_floats(s.family) {
        return Ok(());
    }
    let op = s.dice.pick(&[Exchange, Add, Sub, Nand, Or, SMax, UMin, FAdd, FSub]);
    let access = match s.dice.below(6) {
        0 => s.b.load(ty, pointer)?.atomic(order())?,
        1 => s.b.store(s.value(ty)?, pointer)?.atomic(order())?,
        2 => s.b.cmpxchg(pointer, s.value(ty)?, s.value(ty)?, order(), order())?,
        3 => s.b.fence(order())?,
        _ => s.b.atomic_rmw(op, pointer, s.value(ty)?, order())?,
    };
    _ = match s.dice.below(8) {
        0 => access.sync_scope(s.dice.word("singlethread agent block nowhere")),
        1 => access.aligned(s.dice.alignment()),
        2 => access.weak(),
        _ => Ok(access),
    };
    s.keep(access)
}

fn block_operation(s: &Scene<'_>) -> Result<()> {
    let (to, align) = (s.pointer()?, s.dice.alignment());
    let len = s.value(s.dice.pick(&[s.m.i32(), s.m.i64()]))?;
    s.keep(match s.dice.below(3) {
        0 => s.b.memcpy(to, align, s.pointer()?, 1, len)?,
        1 => s.b.memmove(to, align, s.pointer()?, 1, len)?,
        _ => s.b.memset(to, align, s.value(s.m.i8())?, len)?,
    })
}

fn stack_operation(s: &Scene<'_>) -> Result<()> {
    let ty = s.types().any()?;
    let saved = if s.dice.percent(20) { Some(s.b.stack_save()?) } else { None };
    let slot = match s.dice.below(4) {
        0 => s.b.array_alloca(ty, s.value(s.types().int()?)?)?,
        1 => s.b.alloca(ty)?.aligned(s.dice.alignment())?,
        2 => s.b.entry_alloca(s.m.i8().array(s.dice.pick(&[0, 16, 5000, 1 << 20]))?)?,
        _ => s.b.entry_alloca(ty)?,
    };
    s.b.lifetime_start(slot)?;
    s.keep(slot)?;
    s.b.lifetime_end(slot)?;
    saved.map_or(Ok(()), |saved| s.b.stack_restore(saved).map(drop))
}

fn variadic_arguments(s: &Scene<'_>) -> Result<()> {
    let list = s.b.entry_alloca(s.m.i64().array(4)?)?;
    s.b.va_start(list).or_else(|_| s.b.va_copy(list, s.memory()))?;
    s.keep(s.b.va_arg(s.types().any()?, list)?)?;
    s.b.va_end(list).map(drop)
}

fn edit(s: &Scene<'_>) -> Result<()> {
    let instruction = s.instruction()?;
    let operands = instruction.operands()?;
    let index = s.dice.below(3);
    match operands.get(index).filter(|operand| operand.ty().is_sized()) {
        Some(operand) => instruction.set_operand(index, s.constant(operand.ty())?),
        None => instruction.replace_uses_with(s.constant(instruction.ty())?),
    }
}
