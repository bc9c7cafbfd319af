//! Trigonometry, exponentials and logarithms, which only some hosts have as intrinsics.

use llvm_compat::ErrorKind::{
    DuplicateSymbol, InvalidArgument, InvalidPosition, TypeMismatch, Unsupported,
};
use llvm_compat::{Builder, Dialect, FloatPredicate, Linkage, Module, Result, Target, Value};

use crate::harness::{Probe, assert_has, assert_refused, define, each_mode, probe};

type Build = for<'m> fn(&Builder<'m>, Value<'m>, Value<'m>) -> Result<Value<'m>>;
type Compute = fn(f64, f64) -> f64;

const FUNCTIONS: [(Build, Compute); 16] = [
    (|b, x, _| b.sin(x), |x, _| x.sin()),
    (|b, x, _| b.cos(x), |x, _| x.cos()),
    (|b, x, _| b.tan(x), |x, _| x.tan()),
    (|b, x, _| b.asin(x), |x, _| x.asin()),
    (|b, x, _| b.acos(x), |x, _| x.acos()),
    (|b, x, _| b.atan(x), |x, _| x.atan()),
    (|b, x, y| b.atan2(x, y), f64::atan2),
    (|b, x, _| b.sinh(x), |x, _| x.sinh()),
    (|b, x, _| b.cosh(x), |x, _| x.cosh()),
    (|b, x, _| b.tanh(x), |x, _| x.tanh()),
    (|b, x, _| b.exp(x), |x, _| x.exp()),
    (|b, x, _| b.exp2(x), |x, _| x.exp2()),
    (|b, x, _| b.log(x), |x, _| x.ln()),
    (|b, x, _| b.log2(x), |x, _| x.log2()),
    (|b, x, _| b.log10(x), |x, _| x.log10()),
    (|b, x, y| b.pow(x, y), f64::powf),
];

/// The same value, which no optimiser can know.
fn hidden<'m>(b: &Probe<'m>, value: Value<'m>) -> Result<Value<'m>> {
    b.load(value.ty(), b.local(value)?)?.volatile()
}

#[track_caller]
fn sees_near<'m>(b: &Probe<'m>, value: Value<'m>, expected: f64, within: f64) -> Result<()> {
    let m = b.module();
    // Out of reach of LLVM 17's vectoriser, which crashes on `bfloat` with AVX-512.
    let value = hidden(b, b.fp_ext_or_trunc(value, m.f64())?)?;
    let error = b.fabs(b.fsub(value, m.constant(expected))?)?;
    b.sees(b.fcmp(FloatPredicate::Olt, error, m.constant(within))?, true);
    Ok(())
}

#[test]
fn each_function_computes_what_rust_does() {
    probe(|m, b| {
        for (ty, within) in [(m.f64(), 1e-14), (m.f32(), 1e-6), (m.f16(), 4e-3), (m.bf16(), 3e-2)] {
            let (x, y) = (hidden(b, ty.const_float(0.625)?)?, hidden(b, ty.const_float(-2.0)?)?);
            for (build, compute) in FUNCTIONS {
                let result = build(b, x, y)?;
                assert_eq!(result.ty(), ty);
                sees_near(b, result, compute(0.625, -2.0), within)?;
            }
        }
        Ok(())
    });
}

#[test]
fn vectors_are_computed_lane_by_lane() {
    probe(|m, b| {
        let (xs, ys) = ([0.25_f32, 0.5, 0.75], [2.0_f32, -1.0, 0.5]);
        let vector = |lanes: [f32; 3]| hidden(b, m.const_vector(&lanes.map(|it| m.constant(it)))?);
        let (x, y) = (vector(xs)?, vector(ys)?);
        for (build, compute) in FUNCTIONS {
            let result = build(b, x, y)?;
            for lane in 0..3 {
                let expected = compute(xs[lane].into(), ys[lane].into());
                sees_near(b, b.extract_element(result, m.constant(lane as u32))?, expected, 1e-6)?;
            }
        }
        Ok(())
    });
}

#[test]
fn halves_round_to_even() {
    probe(|m, b| {
        let halves = m.const_vector(&[0.5, 1.5, -2.5, 2.75].map(|it| m.constant(it)))?;
        b.sees(b.round_to_even(hidden(b, halves)?)?, [0.0_f64, 2.0, -2.0, 3.0]);
        Ok(())
    });
}

#[test]
fn the_optimiser_and_other_targets_know_the_library_calls() {
    each_mode(|mut m| {
        let (_, b, [x]) = define("twice", m.f64(), [m.f64()])?;
        b.asin(x)?;
        b.ret(b.fadd(b.fadd(b.tan(x)?, b.tan(x)?)?, b.cosh(m.constant(0.0))?)?)?;
        assert!(m.find_function("tan").unwrap().attributes().to_vec().is_empty());
        assert!(m.export(Dialect::llvm(7)?)?.starts_with(b"BC"));
        m.run_passes(&Target::host()?, "early-cse,instsimplify")?;
        assert_eq!(
            m.find_function("twice").unwrap().to_string().matches("call ").count(),
            1,
            "{m}"
        );
        Ok(())
    });
    for (triple, symbol) in [
        ("aarch64-apple-darwin", "_tanhf"),
        ("x86_64-pc-windows-msvc", "tanhf"),
        ("wasm32-unknown-wasi", "tanhf"),
    ] {
        let m = Module::new("cross");
        let (_, b, [x]) = define("f", m.f32(), [m.f32()]).unwrap();
        b.ret(b.tanh(x).unwrap()).unwrap();
        assert_has(&m.emit_assembly(&Target::new(triple).unwrap()).unwrap(), &[symbol]);
    }
}

#[test]
fn mistakes_change_nothing() {
    each_mode(|m| {
        let (_, b, [x, y]) = define("f", m.void(), [m.f64(), m.f32()])?;
        m.add_global("tan", m.i32())?;
        m.add_function("asin", m.fn_type(m.f32(), &[m.f32()])?)?;
        let (local, own, _) = define("acos", m.f64(), [m.f64()])?;
        own.ret(m.constant(1.0))?;
        local.set_linkage(Linkage::Internal)?;
        let before = m.to_string();
        for (build, _) in FUNCTIONS {
            let of = |value| build(&b, value, value);
            assert_refused(of(m.constant(1)), TypeMismatch, &["i32"]);
            assert_refused(of(m.f128().zero()?), Unsupported, &["fp128"]);
            assert_refused(of(m.f32().scalable_vector(4)?.zero()?), Unsupported, &["vscale"]);
            assert_refused(build(&own, m.constant(1.0), m.constant(1.0)), InvalidPosition, &[]);
            let folded = build(&Builder::folding(&m), m.constant(1.0), m.constant(1.0));
            assert_refused(folded, InvalidArgument, &["does not fold"]);
        }
        assert_refused(b.atan2(x, y), TypeMismatch, &["double", "float"]);
        assert_refused(b.tan(x), DuplicateSymbol, &["`tan`"]);
        assert_refused(b.asin(x), DuplicateSymbol, &["`asin`"]);
        assert_refused(b.acos(x), DuplicateSymbol, &["local function `acos`"]);
        assert_eq!(m.to_string(), before);
        Ok(())
    });
    for triple in ["nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa", "spir64-unknown-unknown", "bpfel"] {
        let m = Module::new("device");
        m.set_triple(triple).unwrap();
        let (_, b, [x]) = define("f", m.void(), [m.f32()]).unwrap();
        assert_refused(b.tan(x), Unsupported, &["C library"]);
    }
}
