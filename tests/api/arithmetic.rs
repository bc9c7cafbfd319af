//! Operations on numbers, vectors and aggregates, against what Rust computes.

use llvm_compat::{FastMath, FloatPredicate, Instruction, IntPredicate, Reduction};

use crate::harness::{assert_has, define, each_mode, ints, probe};

#[test]
fn integer_operations() {
    probe(|m, p| {
        let (x, y) = (-1_000_003_i32, 7_i32);
        let (a, b) = (m.constant(x), m.constant(y));
        p.sees(p.add(a, b)?, x + y);
        p.sees(p.sub(a, b)?, x - y);
        p.sees(p.mul(a, a)?, x.wrapping_mul(x));
        p.sees(p.sdiv(a, b)?, x / y);
        p.sees(p.srem(a, b)?, x % y);
        p.sees(p.udiv(a, b)?, x as u32 / 7);
        p.sees(p.urem(a, b)?, x as u32 % 7);
        p.sees(p.shl(a, b)?, x << y);
        p.sees(p.ashr(a, b)?, x >> y);
        p.sees(p.lshr(a, b)?, x as u32 >> y);
        p.sees(p.and(a, b)?, x & y);
        p.sees(p.or(a, b)?, x | y);
        p.sees(p.xor(a, b)?, x ^ y);
        p.sees(p.neg(a)?, -x);
        p.sees(p.not(a)?, !x);
        p.sees(p.freeze(a)?, x);
        p.sees(p.select(p.is_null(b)?, a, b)?, y);
        p.sees(p.mul(m.constant(1_u128 << 70), m.constant(3_u128))?, 3_u128 << 70);
        Ok(())
    });
}

#[test]
fn float_operations() {
    probe(|m, p| {
        let (x, y) = (-7.5_f64, 2.0_f64);
        let (a, b) = (m.constant(x), m.constant(y));
        p.sees(p.fadd(a, b)?, x + y);
        p.sees(p.fsub(a, b)?, x - y);
        p.sees(p.fmul(a, b)?, x * y);
        p.sees(p.fdiv(a, b)?, x / y);
        p.sees(p.frem(a, b)?, x % y);
        p.sees(p.fneg(m.constant(0.0))?, -0.0_f64);
        p.sees(p.fmin(a, m.constant(f64::NAN))?, x);
        p.sees(p.fmax(a, b)?, y);
        p.sees(p.fabs(a)?, x.abs());
        p.sees(p.copysign(b, a)?, -y);
        p.sees(p.sqrt(b)?, y.sqrt());
        p.sees(p.fma(a, b, b)?, x.mul_add(y, y));
        p.sees(p.floor(a)?, x.floor());
        p.sees(p.ceil(a)?, x.ceil());
        p.sees(p.round(a)?, x.round());
        p.sees(p.round_to_zero(a)?, x.trunc());
        p.sees(p.intrinsic("llvm.powi", m.f64(), &[b, m.constant(8)])?, 256.0_f64);
        p.sees(p.intrinsic("llvm.fptosi.sat", m.i8(), &[m.constant(1e9)])?, i8::MAX);
        Ok(())
    });
}

#[test]
fn every_predicate() {
    probe(|m, p| {
        use FloatPredicate as F;
        use IntPredicate as I;
        // The lanes are: less, equal, greater, and negative or NaN.
        let ty = m.i32().vector(4)?;
        let (a, b) = (ints(ty, &[1, 2, 3, -1])?, ty.const_int(2)?);
        #[rustfmt::skip]
        let table = [
            (I::Eq, [0, 1, 0, 0]), (I::Ne, [1, 0, 1, 1]), (I::Ugt, [0, 0, 1, 1]), (I::Uge, [0, 1, 1, 1]),
            (I::Ult, [1, 0, 0, 0]), (I::Ule, [1, 1, 0, 0]), (I::Sgt, [0, 0, 1, 0]), (I::Sge, [0, 1, 1, 0]),
            (I::Slt, [1, 0, 0, 1]), (I::Sle, [1, 1, 0, 1]),
        ];
        for (predicate, lanes) in table {
            let result = p.icmp(predicate, a, b)?;
            assert_eq!(Instruction::try_from(result)?.int_predicate(), Some(predicate));
            p.sees::<[u8; 4]>(result, lanes);
        }
        let ty = m.f32().vector(4)?;
        let a = ty.const_aggregate(&[1.0, 2.0, 3.0, f32::NAN].map(|x| m.constant(x)))?;
        #[rustfmt::skip]
        let table = [
            (F::False, [0, 0, 0, 0]), (F::Oeq, [0, 1, 0, 0]), (F::Ogt, [0, 0, 1, 0]), (F::Oge, [0, 1, 1, 0]),
            (F::Olt, [1, 0, 0, 0]), (F::Ole, [1, 1, 0, 0]), (F::One, [1, 0, 1, 0]), (F::Ord, [1, 1, 1, 0]),
            (F::Uno, [0, 0, 0, 1]), (F::Ueq, [0, 1, 0, 1]), (F::Ugt, [0, 0, 1, 1]), (F::Uge, [0, 1, 1, 1]),
            (F::Ult, [1, 0, 0, 1]), (F::Ule, [1, 1, 0, 1]), (F::Une, [1, 0, 1, 1]), (F::True, [1, 1, 1, 1]),
        ];
        for (predicate, lanes) in table {
            let result = p.fcmp(predicate, a, ty.const_float(2.0)?)?;
            assert_eq!(Instruction::try_from(result)?.float_predicate(), Some(predicate));
            p.sees::<[u8; 4]>(result, lanes);
        }
        Ok(())
    });
}

#[test]
fn casts() {
    probe(|m, p| {
        let (negative, real) = (m.constant(-300_i32), m.constant(-2.75_f64));
        p.sees(p.trunc(negative, m.i8())?, -300_i32 as i8);
        p.sees(p.zext(negative, m.i64())?, u64::from(-300_i32 as u32));
        p.sees(p.sext(negative, m.i64())?, -300_i64);
        p.sees(p.fp_trunc(real, m.f32())?, -2.75_f32);
        p.sees(p.fp_ext(m.f16().const_float(1.5)?, m.f64())?, 1.5_f64);
        p.sees(p.fp_to_si(real, m.i16())?, -2_i16);
        p.sees(p.fp_to_ui(m.constant(200.5), m.i8())?, 200_u8);
        p.sees(p.si_to_fp(negative, m.f32())?, -300_f32);
        p.sees(p.ui_to_fp(negative, m.f64())?, f64::from(-300_i32 as u32));
        p.sees(p.bitcast(real, m.i32().vector(2)?)?, -2.75_f64);
        p.sees(p.zext_or_trunc(negative, m.i32())?, -300);
        p.sees(p.zext_or_trunc(m.constant(-1_i8), m.i32())?, 255);
        p.sees(p.sext_or_trunc(m.constant(-1_i8), m.i32())?, -1);
        p.sees(p.sext_or_trunc(negative, m.i16())?, -300_i16);
        p.sees(p.fp_ext_or_trunc(p.fp_ext_or_trunc(real, m.x86_f80())?, m.f32())?, -2.75_f32);
        let handle = p.coerce(m.constant(0x1234_u64), m.i8().pointer())?;
        p.sees(p.ptr_to_int(p.coerce(handle, m.f32().pointer())?, m.i16())?, 0x1234_u16);
        p.sees(p.coerce(p.int_to_ptr(m.constant(8), m.ptr())?, m.i64())?, 8_u64);
        Ok(())
    });
}

#[test]
fn integer_intrinsics() {
    probe(|m, p| {
        let (x, y) = (-0x1234_5600_i32, i32::MAX);
        let (a, b, four) = (m.constant(x), m.constant(y), m.constant(4));
        p.sees(p.smin(a, b)?, x);
        p.sees(p.smax(a, b)?, y);
        p.sees(p.umin(a, b)?, y);
        p.sees(p.umax(a, b)?, x);
        p.sees(p.abs(m.constant(i32::MIN))?, i32::MIN);
        p.sees(p.sadd_saturating(b, b)?, i32::MAX);
        p.sees(p.uadd_saturating(a, b)?, u32::MAX);
        p.sees(p.ssub_saturating(a, b)?, i32::MIN);
        p.sees(p.usub_saturating(b, a)?, 0);
        p.sees(p.count_ones(a)?, x.count_ones());
        p.sees(p.leading_zeros(m.constant(0))?, 32);
        p.sees(p.trailing_zeros(a)?, x.trailing_zeros());
        p.sees(p.reverse_bits(a)?, x.reverse_bits());
        p.sees(p.swap_bytes(a)?, x.swap_bytes());
        p.sees(p.funnel_shl(a, a, four)?, x.rotate_left(4));
        p.sees(p.funnel_shr(a, a, four)?, x.rotate_right(4));
        p.sees(p.expect(a, four)?, x);
        p.assume(p.icmp(IntPredicate::Slt, a, b)?)?;
        let (ux, uy) = (x as u32, y as u32);
        let unsigned = |(value, wrapped): (u32, bool)| (value as i32, wrapped);
        for ((value, wrapped), expected) in [
            (p.sadd_overflow(a, b)?, x.overflowing_add(y)),
            (p.ssub_overflow(a, b)?, x.overflowing_sub(y)),
            (p.smul_overflow(a, four)?, x.overflowing_mul(4)),
            (p.uadd_overflow(a, b)?, unsigned(ux.overflowing_add(uy))),
            (p.usub_overflow(a, b)?, unsigned(ux.overflowing_sub(uy))),
            (p.umul_overflow(a, four)?, unsigned(ux.overflowing_mul(4))),
        ] {
            p.sees(value, expected.0);
            p.sees(wrapped, expected.1);
        }
        Ok(())
    });
}

#[test]
fn intrinsics_with_metadata_operands() {
    probe(|m, p| {
        p.function()?.attributes().add(llvm_compat::Attribute::StrictFloat)?;
        let modes = ["round.tonearest", "fpexcept.strict"].map(|mode| m.metadata_string(mode));
        let operands = [m.constant(1.5), m.constant(4.0)];
        let name = "llvm.experimental.constrained.fmul";
        let product = p.intrinsic_with_metadata(name, m.f64(), &operands, &modes)?;
        assert_eq!(product.as_call().unwrap().args()?, operands);
        p.sees(product, 6.0_f64);
        Ok(())
    });
}

#[test]
fn vectors_and_aggregates() {
    probe(|m, p| {
        let ty = m.i32().vector(4)?;
        let (a, b) = (ints(ty, &[1, -2, 3, 4])?, p.splat(ty, m.constant(9))?);
        p.sees(p.add(a, b)?, [10, 7, 12, 13]);
        p.sees(p.shuffle(a, b, &[3, 4])?, [4, 9]);
        p.sees(p.extract_element(p.shuffle(a, b, &[-1, 2])?, m.constant(1_u8))?, 3);
        p.sees(p.insert_element(a, m.constant(0), m.constant(2_u64))?, [1, -2, 0, 4]);
        p.sees(p.select(ints(m.i1().vector(4)?, &[1, 0, 0, 1])?, a, b)?, [1, 9, 9, 4]);
        p.sees(p.uadd_overflow(a, b)?.1, [false, true, false, false]);
        use Reduction as R;
        #[rustfmt::skip]
        let table = [
            (R::Add, 6), (R::Mul, -24), (R::And, 0), (R::Or, -1), (R::Xor, 1 ^ -2 ^ 3 ^ 4),
            (R::SMax, 4), (R::SMin, -2), (R::UMax, -2), (R::UMin, 1),
        ];
        for (how, expected) in table {
            p.sees(p.reduce(how, a)?, expected);
        }
        let floats = p.si_to_fp(a, m.f32().vector(4)?)?;
        for (how, expected) in [(R::FAdd, 6_f32), (R::FMul, -24.0), (R::FMax, 4.0), (R::FMin, -2.0)]
        {
            p.sees(p.reduce(how, floats)?, expected);
        }

        let pair = m.i32().array(2)?;
        let inner = p.aggregate(pair, &[m.constant(5), m.constant(6)])?;
        let outer = p.aggregate(m.struct_type(&[m.i32(), pair])?, &[m.constant(4), inner])?;
        p.sees(p.insert_value(outer, m.constant(0), 0)?, [0, 5, 6]);
        p.sees(p.extract_value(p.extract_value(outer, 1)?, 1)?, 6);
        Ok(())
    });
}

#[test]
fn flags_are_set_and_read_and_nothing_is_folded() {
    each_mode(|m| {
        let (_, b, [x, real]) = define("f", m.void(), [m.i32(), m.f32()])?;
        let sum = Instruction::try_from(b.add(m.constant(1), m.constant(2))?.no_signed_wrap()?)?;
        assert!(sum.has_no_signed_wrap() && !sum.has_no_unsigned_wrap());
        assert!(Instruction::try_from(b.shl(x, x)?.no_unsigned_wrap()?)?.has_no_unsigned_wrap());
        assert!(Instruction::try_from(b.sdiv(x, x)?.exact()?)?.is_exact());
        for (flag, keyword) in [
            (FastMath::REASSOCIATE, "reassoc"),
            (FastMath::NO_NANS | FastMath::NO_INFINITIES, "nnan ninf"),
            (FastMath::NO_SIGNED_ZEROS, "nsz"),
            (FastMath::RECIPROCAL, "arcp"),
            (FastMath::CONTRACT, "contract"),
            (FastMath::APPROXIMATE, "afn"),
            (FastMath::ALL, "fast"),
        ] {
            let product = b.fmul(real, real)?.fast_math(FastMath::ALL)?.fast_math(flag)?;
            assert_has(&product.to_string(), &[&format!("fmul {keyword} float")]);
            assert_eq!(Instruction::try_from(product)?.fast_math_flags(), flag);
        }
        b.sqrt(real)?.fast_math(FastMath::ALL)?;
        b.ret_void()?;
        assert_has(
            &m.to_string(),
            &["add nsw i32 1, 2", "shl nuw", "sdiv exact", "call fast float"],
        );
        m.verify()
    });
}
