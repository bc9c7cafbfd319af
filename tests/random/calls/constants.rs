//! Constants: folding, text, and reading them back.

use llvm_compat::{
    Builder, FloatPredicate, IntPredicate, Reduction, Result, Type, TypeKind, Value,
};

use super::Call;
use crate::scene::{Scene, members_of, with_lanes_of};

pub const CALLS: &[Call] = &[
    any_call_folding,
    any_call_folding,
    |s| fold(s, integers),
    |s| fold(s, floats),
    |s| fold(s, cast),
    |s| fold(s, addresses),
    |s| fold(s, parts),
    from_text,
    made_of_others,
];

fn any_call_folding(s: &Scene<'_>) -> Result<()> {
    let folded = s.b.is_folding();
    s.b.set_folding(true);
    let result = super::make_one(s);
    s.b.set_folding(folded);
    result
}

fn fold<'m>(
    s: &Scene<'m>,
    operation: fn(&Scene<'m>, &Builder<'m>) -> Result<Value<'m>>,
) -> Result<()> {
    let result = operation(s, &Builder::folding(s.m))?;
    assert!(result.is_constant());
    store(s, result)
}

/// Reads it in every way, and makes it an initialiser or an operand.
fn store<'m>(s: &Scene<'m>, constant: Value<'m>) -> Result<()> {
    _ = (constant.to_words(), constant.to_i128(), constant.to_address(), constant.is_poison());
    _ = constant.require_kind(s.dice.pick(&[TypeKind::Int, TypeKind::Pointer, TypeKind::Other]));
    _ = constant.element(s.dice.number() as u32);
    if s.dice.flip() {
        s.m.add_global(&s.fresh_name(), constant.ty())?.set_initializer(constant)?;
    }
    s.keep(constant)
}

fn integers<'m>(s: &Scene<'m>, b: &Builder<'m>) -> Result<Value<'m>> {
    let ty = s.types().ints()?;
    let (x, y) = (s.constant(ty)?, s.constant(ty)?);
    #[rustfmt::skip]
    let binary = [
        Builder::add, Builder::sub, Builder::mul, Builder::udiv, Builder::sdiv, Builder::urem,
        Builder::srem, Builder::shl, Builder::lshr, Builder::ashr, Builder::xor, Builder::smin,
        Builder::uadd_saturating, Builder::ssub_saturating,
    ];
    let unary =
        [Builder::abs, Builder::leading_zeros, Builder::trailing_zeros, Builder::swap_bytes];
    match s.dice.below(8) {
        0 => s.dice.pick(&unary)(b, x),
        1 => b.select(b.icmp(IntPredicate::Sle, x, y)?, x, y),
        2 => b.select(b.smul_overflow(x, y)?.1, x, b.umul_overflow(x, y)?.0),
        3 => s.dice.pick(&[Builder::funnel_shl, Builder::funnel_shr])(b, x, y, y),
        4 => b.reduce(s.dice.pick(&[Reduction::Add, Reduction::SMax]), x),
        _ => s.dice.pick(&binary)(b, x, y),
    }
}

fn floats<'m>(s: &Scene<'m>, b: &Builder<'m>) -> Result<Value<'m>> {
    let ty = s.types().floats()?;
    let (x, y) = (s.constant(ty)?, s.constant(ty)?);
    let binary = [
        Builder::fadd,
        Builder::fmul,
        Builder::fdiv,
        Builder::frem,
        Builder::fmin,
        Builder::copysign,
    ];
    match s.dice.below(6) {
        0 => s.dice.pick(&[Builder::fneg, Builder::sqrt, Builder::round, Builder::fabs])(b, x),
        1 => b.fcmp(FloatPredicate::Ult, x, y),
        2 => b.fma(x, y, x),
        3 => b.reduce(s.dice.pick(&[Reduction::FMul, Reduction::FMax]), x),
        _ => s.dice.pick(&binary)(b, x, y),
    }
}

fn cast<'m>(s: &Scene<'m>, b: &Builder<'m>) -> Result<Value<'m>> {
    let from = s.types().lanes_of(s.types().scalar()?)?;
    let (x, to) = (s.constant(from)?, with_lanes_of(from, s.types().scalar()?)?);
    if s.dice.percent(20) {
        let bits = from.size_in_bits()? as u32;
        return b.bitcast(x, s.dice.pick(&[s.m.int(bits)?, s.m.i1().vector(bits)?]));
    }
    #[rustfmt::skip]
    let mut casts = [
        Builder::sext_or_trunc, Builder::zext_or_trunc, Builder::fp_ext_or_trunc, Builder::fp_to_si,
        Builder::fp_to_ui, Builder::si_to_fp, Builder::ui_to_fp, Builder::coerce, Builder::bitcast,
    ];
    casts.rotate_left(s.dice.below(9));
    casts.iter().find_map(|cast| cast(b, x, to).ok()).map_or_else(|| b.freeze(x), Ok)
}

fn addresses<'m>(s: &Scene<'m>, b: &Builder<'m>) -> Result<Value<'m>> {
    let (ty, long) = (s.types().pointer()?, s.m.i64());
    let start = s.constant(ty)?;
    let moved = b.gep(s.types().any()?, b.cast_pointer(start, ty)?, &[s.constant(long)?])?;
    match s.dice.below(4) {
        0 => b.icmp(
            s.dice.pick(&[IntPredicate::Eq, IntPredicate::Ult, IntPredicate::Sgt]),
            moved,
            start,
        ),
        1 => b.sub(b.ptr_to_int(moved, long)?, b.ptr_to_int(start, long)?),
        2 => b.int_to_ptr(b.add(b.ptr_to_int(moved, long)?, s.integer(long)?)?, ty),
        _ => b.struct_gep(s.types().aggregate()?, b.cast_pointer(moved, ty)?, 1),
    }
}

fn parts<'m>(s: &Scene<'m>, b: &Builder<'m>) -> Result<Value<'m>> {
    if s.dice.flip() {
        let ty = s.types().aggregate()?;
        let whole = b.freeze(s.constant(ty)?)?;
        let first = b.extract_value(whole, 0)?;
        return b.insert_value(whole, s.constant(first.ty())?, 0);
    }
    let (ty, index) = (s.types().vector()?, s.constant(s.m.i32())?);
    let lane = b.extract_element(s.constant(ty)?, index)?;
    b.shuffle(b.splat(ty, lane)?, b.insert_element(s.constant(ty)?, lane, index)?, &[1, -1, 0])
}

fn from_text(s: &Scene<'_>) -> Result<()> {
    let text = s
        .dice
        .word("0 -1 ff 101 -zz 18446744073709551616 1e400 -.5e-5000 0x1p-1074 nan -inf 1.e é");
    match s.dice.flip() {
        true => {
            store(s, s.types().ints()?.const_int_from_str(text, s.dice.pick(&[0, 2, 10, 16, 36]))?)
        }
        false => store(s, s.types().floats()?.const_float_from_str(text)?),
    }
}

fn made_of_others<'m>(s: &Scene<'m>) -> Result<()> {
    let ty = s.types().any()?;
    let several = |ty: Type<'m>| s.dice.several::<_, Result<Vec<_>>>(3, || s.constant(ty));
    let constant = match s.dice.below(7) {
        0 => ty.const_array(&several(ty)?)?,
        1 => s.m.const_vector(&[s.constant(ty)?, s.constant(ty)?])?,
        2 => s.m.const_packed_struct(&several(members_of(ty).pop().unwrap_or(ty))?)?,
        3 => s.m.const_in_bounds_gep(s.m.i8(), *s.symbol(), &[s.integer(s.m.i64())?])?,
        4 => ty.const_size()?,
        5 => ty.const_alignment()?,
        _ => s.types().ints()?.all_ones()?,
    };
    store(s, constant)
}
