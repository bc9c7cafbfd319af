//! The inline PTX for the tensor cores is what LLVM 22's own back end writes for each intrinsic.

use std::fmt::Write;

use llvm_compat::translate::{Dialect, Format};

use crate::readers::{Subject, full_run, quietly};
use crate::{Route, check_ptx, kernel};

/// Each is `name: results = arguments`, where `4*i32` stands for four of them.
const CALLS: &str = "
    mma.m16n8k16.row.col.f32.f32: 4*float = 6*halves 4*float
    mma.m16n8k8.row.col.f16.f16: 2*halves = 5*halves
    mma.m8n8k4.col.row.f32.f16: 8*float = 8*halves
    mma.m16n8k16.row.col.bf16: 4*float = 6*i32 4*float
    mma.m16n8k4.row.col.tf32: 4*float = 3*i32 4*float
    mma.m8n8k4.row.col.f64: 2*double = 4*double
    mma.m16n8k32.row.col.satfinite.s8.u8: 4*i32 = 10*i32
    mma.m16n8k64.row.col.u4: 4*i32 = 10*i32
    mma.m16n8k32.row.col.f32.e4m3.e5m2.f32: 4*float = 6*i32 4*float
    mma.and.popc.m16n8k256.row.col.b1: 4*i32 = 10*i32
    wmma.m16n16k16.load.a.row.stride.f16.p1: 8*halves = global i32
    wmma.m32n8k16.load.b.col.s8.p3: i32 = shared
    wmma.m16n16k16.mma.row.col.f32.f16: 8*float = 20*halves
    wmma.m32n8k16.mma.col.col.bf16: 8*float = 10*i32 8*float
    wmma.m8n32k16.mma.row.row.u8.satfinite: 8*i32 = 13*i32
    wmma.m8n8k4.mma.row.col.rz.f64: 2*double = 4*double
    wmma.m16n16k16.store.d.col.stride.f32.p0: = ptr 8*float i32
    wmma.m16n16k16.store.d.row.f16.p3: = shared 4*halves
    ldmatrix.sync.aligned.m8n8.x4.trans.b16.p3: 4*i32 = shared
    stmatrix.sync.aligned.m8n8.x2.b16.p0: = ptr 2*i32
    mbarrier.init.shared: = shared i32
    mbarrier.arrive.drop.noComplete: i64 = ptr i32
    mbarrier.test.wait.shared: i1 = shared i64
    cp.async.mbarrier.arrive.noinc.shared: = shared
    ff2bf16x2.rn.relu: bfloats = 2*float
    f2bf16.rz: bfloat = float
    f2tf32.rna: i32 = float
    fma.rn.relu.f16x2: halves = 3*halves";

fn types(list: &str) -> Vec<&str> {
    let mut types = Vec::new();
    for word in list.split_whitespace() {
        let (count, ty) = word.split_once('*').unwrap_or(("1", word));
        let ty = match ty {
            "halves" => "<2 x half>",
            "bfloats" => "<2 x bfloat>",
            "global" => "ptr addrspace(1)",
            "shared" => "ptr addrspace(3)",
            _ => ty,
        };
        types.extend(vec![ty; count.parse().unwrap()]);
    }
    types
}

fn calling_each() -> Vec<u8> {
    let mut code = String::new();
    for (at, line) in CALLS.trim().lines().enumerate() {
        let (name, signature) = line.trim().split_once(':').unwrap();
        let (results, params) = signature.split_once('=').unwrap();
        let mut arguments = Vec::new();
        for (index, ty) in types(params).into_iter().enumerate() {
            writeln!(code, "%a{at}.{index} = load volatile {ty}, ptr addrspace(1) %g").unwrap();
            arguments.push(format!("{ty} %a{at}.{index}"));
        }
        let call = format!("@llvm.nvvm.{name}({})", arguments.join(", "));
        let result = match &types(results)[..] {
            [] => "void".to_owned(),
            [one] => (*one).to_owned(),
            several => format!("{{ {} }}", several.join(", ")),
        };
        match &result[..] {
            "void" => writeln!(code, "call void {call}"),
            ty => writeln!(code, "%r{at} = call {ty} {call}\nstore volatile {ty} %r{at}, ptr %p"),
        }
        .unwrap();
    }
    kernel(&code, "")
}

/// The instructions in question, with the brackets and commas of their operands.
fn outlines(ptx: &str) -> Vec<String> {
    let starts = "mma. wmma. ldmatrix. stmatrix. mbarrier. cp.async. cvt.r fma.";
    let code: Vec<_> = ptx.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let outline = |statement: &str| {
        let (name, operands) = statement.trim().split_once(char::is_whitespace)?;
        let marks: String = operands.matches(['{', '}', '[', ']', ',']).collect();
        starts.split(' ').any(|start| name.starts_with(start)).then(|| format!("{name} {marks}"))
    };
    let mut outlines: Vec<_> = code.join(" ").split(';').filter_map(outline).collect();
    outlines.sort();
    outlines
}

#[test]
fn each_is_the_instruction_that_llvm_selects() {
    let bitcode = calling_each();
    let options = ["-mcpu=sm_90", "-mattr=+ptx87", "-o", "-"];
    let wanted = outlines(&quietly(Subject::new(22, &bitcode).tool("llc").args(options)).unwrap());
    assert_eq!(wanted.len(), CALLS.trim().lines().count());

    // The 8-bit floats came after CUDA 11.8.
    let has_them =
        |route: &Route| route.architecture >= 90 && route.nvvm.dialect != Dialect::NVVM_1;
    let is_wanted =
        |route: &Route| full_run() || (route.format == Format::Text) == (route.architecture == 90);
    check_ptx(&bitcode, Route::all().into_iter().filter(has_them).filter(is_wanted), |ptx| {
        assert_eq!(outlines(ptx), wanted);
        Ok(())
    });
}
