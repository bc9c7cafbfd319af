//! Each intrinsic that we rename, inline or expand comes out as the instruction that it means.

use std::fmt::Write;

use llvm_compat::translate::Dialect;

use crate::{Route, as_text, check_ptx, has_each, has_in_order, kernel};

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
fn for_every_gpu() {
    let calls = [
        ("void nvvm.barrier.cta.sync.aligned.all(i32 %i)", "bar.sync %r"),
        ("void nvvm.barrier.cta.sync.aligned.count(i32 2, i32 64)", "bar.sync 2, 64;"),
        ("void nvvm.barrier.cta.arrive.aligned.count(i32 3, i32 96)", "bar.arrive 3, 96;"),
        ("void nvvm.barrier.cta.arrive.count(i32 4, i32 %i)", "barrier.arrive 4, %r"),
        ("i32 nvvm.barrier.cta.red.popc.aligned.all(i32 5, i1 %b)", "bar.red.popc.u32 %r*, 5, p;"),
        ("i1 nvvm.barrier.cta.red.or.aligned.all(i32 6, i1 %b)", "bar.red.or.pred p, 6, p;"),
        (
            "{float,i1} nvvm.shfl.sync.up.f32p(i32 -1, float %f, i32 1, i32 0)",
            "shfl.sync.up.b32*|%p",
        ),
        ("void nvvm.nanosleep(i32 %i)", "nanosleep.u32"),
        ("i32 nvvm.idp4a.s.u(i32 %i, i32 %i, i32 0)", "dp4a.s32.u32"),
        ("float nvvm.div.full.ftz(float %f, float 3.0)", "div.full.ftz.f32"),
        ("float nvvm.rcp.approx.ftz.f(float %f)", "rcp.approx.ftz.f32"),
        ("double nvvm.rsqrt.approx.ftz.d(double %d)", "rsqrt.approx.ftz.f64"),
        ("float nvvm.ex2.approx.ftz.f32(float %f)", "ex2.approx.ftz.f32"),
        ("double nvvm.fabs.f64(double %d)", "abs.f64"),
        ("i64 nvvm.read.ptx.sreg.globaltimer()", "%globaltimer;"),
        ("i32 nvvm.read.ptx.sreg.dynamic_smem_size()", "%dynamic_smem_size"),
        ("i32 nvvm.read.ptx.sreg.smid()", "%smid"),
        ("i32 nvvm.ldu.global.i.i32.p1(ptr addrspace(1) %g, i32 4)", "ldu.global"),
        ("i64 readcyclecounter()", "%clock64"),
        ("void debugtrap()", "brkpt"),
        ("<2 x float> floor.v2f32(<2 x float> %v)", "cvt.rmi.f32.f32"),
        ("<2 x float> sqrt.v2f32(<2 x float> %v)", "sqrt.rn.f32"),
        ("double ceil.f64(double %d)", "cvt.rpi.f64.f64"),
        ("double trunc.f64(double %d)", "cvt.rzi.f64.f64"),
        ("double roundeven.f64(double %d)", "cvt.rni.f64.f64"),
        ("double maxnum.f64(double %d, double 2.0)", "max.f64"),
        ("i32 smin.i32(i32 %i, i32 9)", "min.s32"),
        ("i64 umax.i64(i64 %l, i64 9)", "max.u64"),
        ("void nvvm.exit()", "exit;"),
    ];
    check(&calls, Route::usual());
}

#[test]
fn for_newer_gpus() {
    let calls = [
        ("i32 nvvm.redux.sync.umin(i32 %i, i32 -1)", "redux.sync.min.u32"),
        ("i32 nvvm.redux.sync.xor(i32 %i, i32 -1)", "redux.sync.xor.b32"),
        (
            "void nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) %s, ptr addrspace(1) %g)",
            "cp.async.ca.shared.global*], 4;",
        ),
        (
            "void nvvm.cp.async.cg.shared.global.16.s(ptr addrspace(3) %s, ptr addrspace(1) %g, i32 %i)",
            "], 16, %r",
        ),
        ("void nvvm.cp.async.commit.group()", "cp.async.commit_group"),
        ("void nvvm.cp.async.wait.group(i32 1)", "cp.async.wait_group 1"),
        ("void nvvm.cp.async.wait.all()", "cp.async.wait_all"),
        ("void nvvm.barrier.cluster.arrive.aligned()", "barrier.cluster.arrive.aligned"),
        ("void nvvm.griddepcontrol.launch.dependents()", "griddepcontrol.launch_dependents"),
        ("i32 nvvm.read.ptx.sreg.cluster.ctaid.y()", "%cluster_ctaid.y"),
        ("i32 nvvm.read.ptx.sreg.cluster.nctarank()", "%cluster_nctarank"),
    ];
    check(&calls, Route::all().into_iter().filter(|route| route.architecture == 90));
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

#[test]
fn a_stand_in_for_libdevice_does_not_come_to_call_itself() {
    let with = |linkage| {
        let sine = format!(
            "define {linkage} float @__nv_sinf(float %x) {{
              %y = call float @llvm.sin.f32(float %x)\nret float %y\n}}"
        );
        kernel("%r = call float @__nv_sinf(float %f)\nstore float %r, ptr %p", &sine)
    };
    let text = as_text(&with("internal"), Dialect::NVVM_2).unwrap();
    has_each(&String::from_utf8_lossy(&text), &["declare float @__nv_sinf(float)"]).unwrap();
    let error = as_text(&with("external"), Dialect::NVVM_2).unwrap_err();
    has_each(error.message(), &["@__nv_sinf*itself"]).unwrap();
}

#[test]
fn a_remainder_is_fmod() {
    let bitcode = kernel("%r = frem float %f, 3.0\nstore float %r, ptr %p", "");
    let text = as_text(&bitcode, Dialect::NVVM_2).unwrap();
    has_in_order(
        &String::from_utf8_lossy(&text),
        &["%r = call float @__nv_fmodf(float %f, float 3.0"],
    )
    .unwrap();
}
