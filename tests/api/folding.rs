//! Folding, judged by running the same operations as instructions.

use llvm_compat::ErrorKind::{InvalidArgument, InvalidHandle, TypeMismatch};
use llvm_compat::{
    Builder, FastMath, FloatPredicate, IntPredicate, Jit, Linkage, Module, Opcode, Reduction,
    Result, Type, TypeKind, Value,
};

use crate::harness::{assert_refused, define, each_mode, ints, opcodes, probe};

type Operation = for<'m> fn(&Builder<'m>, Value<'m>, Value<'m>) -> Result<Value<'m>>;

macro_rules! operations {
    (|$b:ident, $x:ident, $y:ident| $($call:expr,)*) => {
        &[$((stringify!($call), |$b, $x, #[allow(unused_variables)] $y| $call),)*]
    };
}

const OF_INTEGERS: &[(&str, Operation)] = operations! { |b, x, y|
    b.add(x, y), b.sub(x, y), b.mul(x, y), b.udiv(x, y), b.sdiv(x, y), b.urem(x, y), b.srem(x, y),
    b.shl(x, y), b.lshr(x, y), b.ashr(x, y), b.and(x, y), b.or(x, y), b.xor(x, y), b.neg(x), b.not(x),
    b.icmp(IntPredicate::Slt, x, y), b.icmp(IntPredicate::Uge, x, y), b.select(b.is_null(x)?, y, x),
    b.trunc(x, b.module().int(3)?), b.sext(x, b.module().int(100)?), b.zext(x, b.module().i128()),
    b.si_to_fp(x, b.module().f32()), b.ui_to_fp(x, b.module().f64()),
    b.smin(x, y), b.smax(x, y), b.umin(x, y), b.umax(x, y), b.abs(x), b.count_ones(x),
    b.leading_zeros(x), b.trailing_zeros(x), b.reverse_bits(x), b.swap_bytes(b.zext(x, b.module().i128())?),
    b.sadd_saturating(x, y), b.uadd_saturating(x, y), b.ssub_saturating(x, y), b.usub_saturating(x, y),
    b.funnel_shl(x, b.not(y)?, y), b.funnel_shr(x, b.not(y)?, y), Ok(b.smul_overflow(x, y)?.0),
    Ok(b.sadd_overflow(x, y)?.1), Ok(b.uadd_overflow(x, y)?.1), Ok(b.ssub_overflow(x, y)?.1),
    Ok(b.usub_overflow(x, y)?.1), Ok(b.smul_overflow(x, y)?.1), Ok(b.umul_overflow(x, y)?.1),
};

const OF_FLOATS: &[(&str, Operation)] = operations! { |b, x, y|
    b.fadd(x, y), b.fsub(x, y), b.fmul(x, y), b.fdiv(x, y), b.frem(x, y), b.fneg(x), b.fabs(x),
    b.fcmp(FloatPredicate::Olt, x, y), b.fcmp(FloatPredicate::Une, x, y), b.copysign(x, y),
    b.fabs(b.fmin(x, y)?), b.fabs(b.fmax(x, y)?), b.sqrt(x), b.fma(x, y, x), b.floor(x), b.ceil(x),
    b.round(x), b.round_to_zero(x), b.fp_to_si(x, b.module().i8()), b.fp_to_ui(x, b.module().i64()),
    b.fp_ext_or_trunc(x, b.module().f32()), b.fp_ext_or_trunc(x, b.module().f64()), b.round_to_even(x),
};

/// Each operation is compiled once, and run on every pair of operands that it folds to a number.
fn compare_with_instructions<'m>(
    operations: &[(&str, Operation)],
    all: &[Value<'m>],
) -> Result<()> {
    let (m, ty) = (all[0].module(), all[0].ty());
    let code = crate::harness::new_module(m.pointers())?;
    for (index, (_, operation)) in operations.iter().enumerate() {
        let (_, b, [from, to]) = define(&format!("f{index}"), code.void(), [code.ptr(); 2])?;
        let own = code.import_type(ty)?;
        let second = b.gep(code.i64(), from, &[code.constant(1)])?;
        let result =
            operation(&b, b.load(own, from)?, b.load(own, b.cast_pointer(second, code.ptr())?)?)?;
        let bits = b.bitcast(result, code.int(result.ty().bits().unwrap())?)?;
        b.store(b.zext_or_trunc(bits, code.i128())?, to)?;
        b.ret_void()?;
    }
    let (jit, b) = (Jit::new()?, Builder::folding(m));
    jit.add(code)?;
    for (index, (name, operation)) in operations.iter().enumerate() {
        let run = jit.function::<extern "C" fn(*const u64, *mut u128)>(&format!("f{index}"))?;
        let mut compared = 0;
        for (&x, &y) in all.iter().flat_map(|x| all.iter().map(move |y| (x, y))) {
            let Some(folded) = operation(&b, x, y).ok().filter(|it| !it.is_poison()) else {
                continue;
            };
            let (operands, mut bits) = ([x, y].map(|it| it.to_bits().unwrap() as u64), 0);
            // SAFETY: it reads two words and writes a result, and what folds is defined.
            unsafe { run.call(operands.as_ptr(), &mut bits) };
            let ran = folded.ty().const_bits(&[bits as u64, (bits >> 64) as u64])?;
            let are_nans = [folded, ran].iter().all(|it| it.to_f64().is_some_and(f64::is_nan));
            assert!(folded == ran || are_nans, "{name} of {x} and {y} is {ran}, not {folded}");
            compared += 1;
        }
        assert!(compared * 3 > all.len().pow(2), "{name} folds only {compared} times");
    }
    Ok(())
}

#[test]
fn numbers_fold_to_what_the_instructions_give() {
    each_mode(|m| {
        for bits in [13, 64] {
            let (ty, most) = (m.int(bits)?, i64::MAX >> (64 - bits));
            let numbers = [0, 1, 2, 7, 12, -1, -6, 1234, most, !most];
            compare_with_instructions(OF_INTEGERS, &numbers.map(|it| ty.const_int(it).unwrap()))?;
        }
        let tiny = [f64::from(f32::from_bits(3)), f64::from_bits(1 << 40)];
        let numbers = [
            0.0,
            -0.0,
            0.1,
            -0.5,
            2.5,
            -128.9,
            1e19,
            3e38,
            tiny[0],
            tiny[1],
            f64::INFINITY,
            f64::NAN,
        ];
        for ty in [m.f32(), m.f64()] {
            compare_with_instructions(OF_FLOATS, &numbers.map(|it| ty.const_float(it).unwrap()))?;
        }
        Ok(())
    });
}

#[test]
fn nans_and_rare_formats_have_the_same_bits_on_every_host() {
    each_mode(|m| {
        let b = Builder::folding(&m);
        let (signalling, zero) = (m.f32().const_bits(&[0xff80_0123])?, m.constant(0.0_f32));
        for nan in [
            b.fadd(signalling, zero)?,
            b.fdiv(zero, zero)?,
            b.floor(signalling)?,
            b.sqrt(signalling)?,
        ] {
            assert_eq!(nan.to_bits(), Some(0x7fc0_0000));
        }
        assert_eq!(b.fp_ext(signalling, m.f64())?.to_bits(), Some(0x7ff8 << 48));
        assert_eq!(b.fneg(signalling)?.to_bits(), Some(0x7f80_0123));
        assert_eq!(b.bitcast(signalling, m.i32())?.to_bits(), Some(0xff80_0123));
        assert_eq!(
            (b.fmin(zero, b.fneg(zero)?)?, b.fmax(b.fneg(zero)?, zero)?),
            (b.fneg(zero)?, zero)
        );

        // Half of the least `bfloat`, and less, round to zero.
        for (subnormal, rounded) in [(0x10, 0), (0x8000, 0), (0x8001, 1), (0x1_8000, 2)] {
            assert_eq!(
                b.fp_trunc(m.f32().const_bits(&[subnormal])?, m.bf16())?.to_bits(),
                Some(rounded)
            );
        }
        assert!(b.fp_trunc(m.f128().const_bits(&[1])?, m.f64())?.is_zero());
        let third = |ty: Type<'_>| {
            let ty = m.import_type(ty)?;
            Ok::<_, llvm_compat::Error>(
                b.fdiv(ty.const_float(1.0)?, ty.const_float(3.0)?)?.to_bits(),
            )
        };
        assert_eq!(third(m.f16())?, Some(0x3555));
        assert_eq!(third(m.x86_f80())?, Some(0x3ffd_aaaa_aaaa_aaaa_aaab));
        assert_eq!(third(m.f128())?, Some(0x3ffd_5555_5555_5555_5555_5555_5555_5555));
        assert_refused(third(m.ppc_f128()), InvalidArgument, &["fdiv"]);
        assert_eq!(b.fp_ext(m.constant(1.5), m.ppc_f128())?, m.ppc_f128().const_float(1.5)?);

        let wide = m.int(300)?;
        let power = b.shl(wide.const_int(1)?, wide.const_int(256)?)?;
        assert_eq!(
            b.udiv(power, wide.const_int(1_u128 << 64)?)?.to_words(),
            Some(vec![0, 0, 0, 1, 0])
        );
        assert_eq!(b.fp_to_ui(b.ui_to_fp(power, m.f64())?, wide)?, power);
        Ok(())
    });
}

#[test]
fn undefined_operands_and_results() {
    each_mode(|m| {
        let (b, int) = (Builder::folding(&m), m.i32());
        let (undef, poison, one) = (int.undef()?, int.poison()?, m.constant(1));
        for result in [
            b.and(poison, m.constant(0))?,
            b.shl(one, m.constant(32))?,
            b.fp_to_si(m.constant(3e9), int)?,
            b.fp_to_ui(m.constant(-1.0), int)?,
            b.fp_to_si(m.constant(f64::NAN), int)?,
            b.select(m.i1().poison()?, one, one)?,
            b.intrinsic("llvm.ctlz", int, &[m.constant(0), m.constant(true)])?,
        ] {
            assert!(result.is_poison(), "{result}");
        }
        assert_eq!([b.add(undef, one)?, b.select(m.constant(true), one, poison)?], [one, one]);
        for divisor in [m.constant(0), undef, poison] {
            assert_refused(b.urem(one, divisor), InvalidArgument, &["urem", "does not fold"]);
        }
        assert_refused(b.sdiv(m.constant(i32::MIN), m.constant(-1)), InvalidArgument, &["sdiv"]);

        let lanes = b.lshr(ints(int.vector(2)?, &[8, 8])?, ints(int.vector(2)?, &[1, 40])?)?;
        assert_eq!(lanes.elements(), Some(vec![m.constant(4), poison]));
        let frozen = b.freeze(m.const_struct(&[lanes, undef])?)?;
        assert_eq!(frozen, m.const_struct(&[ints(int.vector(2)?, &[4, 0])?, m.constant(0)])?);
        Ok(())
    });
}

#[test]
fn vectors_and_aggregates() {
    each_mode(|m| {
        let (b, four) = (Builder::folding(&m), m.i16().vector(4)?);
        let (rising, twos) = (ints(four, &[1, 2, 3, 4])?, b.splat(four, m.constant(2_i16))?);
        let larger = b.select(b.icmp(IntPredicate::Sgt, rising, twos)?, rising, twos)?;
        assert_eq!(larger, ints(four, &[2, 2, 3, 4])?);
        assert_eq!(b.reduce(Reduction::Mul, larger)?.to_i64(), Some(48));
        assert_eq!(b.reduce(Reduction::UMin, larger)?.to_i64(), Some(2));
        let floats = b.si_to_fp(rising, m.f32().vector(4)?)?;
        assert_eq!(b.reduce(Reduction::FAdd, floats)?.to_f64(), Some(10.0));
        let wrapped = b.uadd_overflow(rising, ints(four, &[-1, -3, -3, 0])?)?.1;
        assert_eq!(b.bitcast(wrapped, m.int(4)?)?.to_u64(), Some(0b0101));
        let mixed = b.shuffle(
            rising,
            b.insert_element(twos, m.constant(9_i16), m.constant(3))?,
            &[7, 0, -1],
        )?;
        assert_eq!(b.extract_element(mixed, m.constant(0))?.to_i64(), Some(9));
        assert!(mixed.element(2).is_some_and(|lane| lane.is_undefined() && !lane.is_poison()));
        assert_eq!(b.bitcast(rising, m.i64())?.to_u64(), Some(0x0004_0003_0002_0001));

        let text = m.add_string("text");
        let record = m.struct_type(&[m.f32().pointer(), m.i32().array(2)?])?;
        let row = b.aggregate(m.i32().array(2)?, &[m.constant(5), m.constant(6)])?;
        let whole = b.insert_value(b.insert_value(record.poison()?, text, 0)?, row, 1)?;
        assert_eq!(whole, record.const_aggregate(&[text, row])?);
        assert_eq!(b.extract_value(whole, 0)?.ty().pointee(), Some(m.f32()));
        let huge = m.i8().array(1 << 40)?.zero()?;
        assert!(b.extract_value(m.const_struct(&[huge])?, 0)?.is_zero());
        assert_refused(
            b.insert_value(huge, m.constant(1_u8), 0),
            InvalidArgument,
            &["insert_value"],
        );

        let big = Module::with_pointers("big", m.pointers())?;
        let (b, bytes) = (Builder::folding(&big), big.i8().vector(4)?);
        assert!(b.bitcast(big.constant(0x0102_0304), bytes).is_err());
        big.set_data_layout("E")?;
        assert_eq!(b.bitcast(big.constant(0x0102_0304), bytes)?, ints(bytes, &[1, 2, 3, 4])?);
        Ok(())
    });
}

#[test]
fn addresses_fold_as_far_as_an_object_file_holds_them() {
    probe(|m, run| {
        let (b, long, row) = (Builder::folding(m), m.i64(), m.i32().array(4)?);
        let table = m.add_global("table", row)?;
        table.set_initializer(ints(row, &[10, 20, 30, 40])?)?;
        let cell = |index: i32| b.gep(row, table, &[m.constant(0), m.constant(index)])?.in_bounds();
        let (second, last) = (cell(1)?, cell(3)?);
        assert_eq!(last.to_address(), Some((*table, 12)));
        let distance = b.sub(b.ptr_to_int(last, long)?, b.ptr_to_int(second, long)?)?;
        assert_eq!(
            (distance.to_i64(), b.ptr_diff(m.i32(), last, second)?.to_i64()),
            (Some(8), Some(2))
        );
        let moved = b.add(m.constant(4_i64), b.ptr_to_int(second, long)?)?;
        let third = b.int_to_ptr(moved, m.i32().pointer())?;
        assert_eq!(third.to_address(), Some((*table, 8)));
        let (yes, no) = (m.constant(true), m.constant(false));
        assert_eq!([b.icmp(IntPredicate::Ult, second, last)?, b.is_null(last)?], [yes, no]);

        let pair = m.struct_type(&[m.i8(), long])?;
        let offset = b.ptr_to_int(b.struct_gep(pair, pair.pointer().zero()?, 1)?, m.i32())?;
        assert_eq!(offset.to_i64(), Some(8));
        let register =
            b.gep(m.i32(), b.int_to_ptr(m.constant(0x1000), m.ptr())?, &[m.constant(2)])?;
        assert_eq!(b.ptr_to_int(register, long)?.to_i64(), Some(0x1008));

        let weak = m.add_global("weak", m.i32())?;
        weak.set_linkage(Linkage::ExternalWeak)?;
        assert_refused(b.is_null(weak), InvalidArgument, &["icmp", "@weak"]);
        assert_refused(b.sub(moved, b.ptr_to_int(weak, long)?), InvalidArgument, &["sub"]);
        assert_refused(b.mul(moved, moved), InvalidArgument, &["mul"]);

        let stored = m.add_global("stored", long)?;
        stored.set_initializer(moved)?;
        run.sees(run.load(m.i32(), run.int_to_ptr(run.load(long, stored)?, m.ptr())?)?, 30);
        Ok(())
    });
}

#[test]
fn in_a_function_the_rest_becomes_instructions() {
    each_mode(|m| {
        let (f, b, [x]) = define("f", m.i32(), [m.i32()])?;
        let (one, zero) = (m.constant(1), m.constant(0));
        assert!(one.no_signed_wrap().is_err() && !b.is_folding());
        b.set_folding(true);
        let two = b.add(one, one)?.no_signed_wrap()?.named("two");
        b.fadd(m.constant(1.0), m.constant(2.0))?.fast_math(FastMath::ALL)?;
        b.zext(b.or(one, two)?.disjoint()?, m.i64())?.non_negative()?;
        assert!(two.volatile().is_err());
        let (sum, _) = b.sadd_overflow(two, two)?;
        b.ret(b.add(b.mul(x, sum)?, b.udiv(one, zero)?)?)?;
        assert_eq!(opcodes(b.block()), [Opcode::Mul, Opcode::UDiv, Opcode::Add, Opcode::Ret]);
        assert!(m.functions().eq([f]));
        m.verify()?;

        let (b, other) = (Builder::folding(&m), Module::new("other"));
        assert_refused(b.add(one, m.constant(1.0)), TypeMismatch, &["add", "i32, double"]);
        assert_refused(b.zext(one, m.i8()), TypeMismatch, &["zext"]);
        assert_refused(b.extract_value(one, 0), TypeMismatch, &["not a struct"]);
        assert_refused(b.add(one, other.constant(1)), InvalidHandle, &["builder"]);
        assert_refused(b.add(one, x), InvalidHandle, &["builder"]);
        let scalable = m.i32().scalable_vector(2)?.const_int(1)?;
        assert_refused(b.add(scalable, scalable), InvalidArgument, &["does not fold"]);
        assert_eq!(b.zext_or_trunc(one, m.i32())?.ty().kind(), TypeKind::Int);
        Ok(())
    });
}
