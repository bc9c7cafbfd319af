//! Each intrinsic that we rename, inline or expand comes out as the instruction that it means.

use std::fmt::Write;

use crate::{Route, check_ptx, has_each, kernel};

/// A kernel that makes each call, given as `type name(arguments)`, and keeps its result.
fn calling(calls: &[(&str, &str)]) -> Vec<u8> {
    let mut code =
        "%s = addrspacecast ptr %p to ptr addrspace(3)\n%v = load <2 x float>, ptr %p\n".to_owned();
    for (at, (call, _)) in calls.iter().enumerate() {
        let (ty, rest) = call[..call.find('(').unwrap()]
            .rsplit_once(' ')
            .map(|(ty, _)| (ty, &call[ty.len() + 1..]))
            .unwrap();
        match ty {
            "void" => writeln!(code, "call void @llvm.{rest}"),
            _ => writeln!(
                code,
                "%r{at} = call {ty} @llvm.{rest}\nstore volatile {ty} %r{at}, ptr %p"
            ),
        }
        .unwrap();
    }
    kernel(&code, "")
}

#[track_caller]
fn check(calls: &[(&str, &str)], routes: impl IntoIterator<Item = Route>) {
    let wanted: Vec<_> = calls.iter().map(|call| call.1).collect();
    check_ptx(&calling(calls), routes, |ptx| has_each(ptx, &wanted));
}

#[test]
fn all_maths_finds_its_function_in_libdevice() {
    let mut calls = Vec::new();
    for (ty, suffix, value) in [("float", "f32", "%f"), ("double", "f64", "%d")] {
        let unary = "acos asin atan cos cosh exp exp10 exp2 log log10 log2 round sin sinh tan tanh rint canonicalize";
        calls.extend(unary.split(' ').map(|name| format!("{ty} {name}.{suffix}({ty} {value})")));
        let binary = ["atan2", "pow", "copysign", "maximum", "minimumnum"];
        calls.extend(binary.map(|name| format!("{ty} {name}.{suffix}({ty} {value}, {ty} 1.5)")));
        calls.extend(
            ["powi", "ldexp"].map(|name| format!("{ty} {name}.{suffix}.i32({ty} {value}, i32 %i)")),
        );
        calls.push(format!("{{{ty},i32}} frexp.{suffix}.i32({ty} {value})"));
        calls.extend(
            ["sincos", "modf"].map(|name| format!("{{{ty},{ty}}} {name}.{suffix}({ty} {value})")),
        );
        calls.push(format!("i64 llround.i64.{suffix}({ty} {value})"));
    }
    let calls: Vec<_> = calls.iter().map(|call| (&call[..], "st.volatile")).collect();
    check(&calls, Route::usual());
}
