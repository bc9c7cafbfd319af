//! CUDA kernels from clang.

use std::fs;

use crate::corpus::cached;
use crate::readers::full_run;
use crate::support::nvvm::entries;
use crate::support::{project_path, succeed, tool, tool_prefix};
use crate::{Route, check_ptx, has_each};

fn compile(name: &str, compiler: &str, options: &[&str]) -> Vec<u8> {
    let source = project_path(&format!("tests/nvvm/kernels/{name}.cu"));
    let inputs = (fs::read(&source).unwrap(), include_str!("kernels/prelude.h"), compiler, options);
    let path = cached(&format!("cuda-{name}.bc"), inputs, |path| {
        let device =
            ["-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_75", "--cuda-feature=+ptx70"];
        let bare = ["-nocudainc", "-nocudalib", "-fno-math-errno", "-emit-llvm", "-c", "-o"];
        succeed(
            tool(compiler, "clang++").args(device).args(options).arg(&source).args(bare).arg(path),
        );
    });
    fs::read(path).unwrap()
}

/// The optimised build goes through every library, GPU and format; other builds through the usual.
fn check(name: &str, kernels: &[&str], instructions: &[&str]) {
    let judge = |ptx: &str| {
        assert_eq!(entries(ptx), kernels);
        has_each(ptx, instructions)
    };
    check_ptx(&compile(name, "clang-22", &["-O2"]), Route::all(), judge);
    check_ptx(&compile(name, "clang-22", &["-O0"]), Route::usual(), judge);
    if full_run() {
        check_ptx(&compile(name, "clang-22", &["-O2", "-g"]), Route::all(), judge);
        check_ptx(&compile(name, "clang-22", &["-O0", "-g"]), Route::all(), judge);
        check_ptx(&compile(name, "clang-23", &["-O2"]), Route::all(), judge);
    }
}

#[test]
fn shared_memory_and_barriers() {
    let memory = [
        ".shared*partial",
        ".extern .shared*staged",
        ".const*weights",
        "counter = generic(launches)",
    ];
    let barriers = [
        "bar.sync*0;",
        "bar.sync*1;",
        "barrier.sync*2, 64;",
        "barrier.sync*3;",
        "bar.red.popc",
        "bar.red.and",
        "bar.red.or",
    ];
    let bounds = [".maxntid 256", ".minnctapersm 2"];
    check("shared", &["reduce", "count"], &[&memory[..], &barriers, &bounds].concat());
}

#[test]
fn warp_shuffles_and_votes() {
    let shuffles =
        ["shfl.sync.down", "shfl.sync.idx", "shfl.sync.up", "shfl.sync.bfly", "bar.warp.sync"];
    let votes =
        ["vote.sync.ballot", "vote.sync.all", "vote.sync.any", "vote.sync.uni", "match.any.sync"];
    check(
        "warp",
        &["warp_sum"],
        &[&shuffles[..], &votes, &["activemask", "%lanemask_lt"]].concat(),
    );
}

#[test]
fn atomics_and_fences() {
    let wanted = [
        "atom*.add.f32",
        "atom*.add.f64",
        "atom*.max.s32",
        "atom*.cas.b32",
        "atom*.inc.u32",
        "atom*.dec.u32",
        "atom*.exch.b64",
    ];
    check("atomics", &["histogram", "publish"], &wanted);
}

#[test]
fn printf_and_a_struct_by_value() {
    check("print", &["report"], &["vprintf", ".param .align 8 .b8 report_param_0[24]"]);
}

#[test]
fn maths_through_libdevice() {
    check("maths", &["floats", "integers"], &["ex2.approx", "abs.ftz.f32", "popc.b32"]);
}

#[test]
fn the_rest_of_the_language() {
    check("language", &["objects", "numbers"], &["malloc", "trap;", "%laneid", "cvt.rn.f16"]);
}

#[test]
fn a_module_with_libdevice_linked_in() {
    let libdevice = tool_prefix("nvvm-12.9").join("lib/libdevice.10.bc");
    let link = ["-O2", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", libdevice.to_str().unwrap()];
    let bitcode = compile("maths", "clang-22", &link);
    check_ptx(&bitcode, Route::usual(), |ptx| has_each(ptx, &["ex2.approx"]));
}

#[test]
fn debug_info_does_not_get_in_the_way() {
    check_ptx(&compile("print", "clang-22", &["-O2", "-g"]), Route::usual(), |ptx| {
        has_each(ptx, &["vprintf"])
    });
}

#[test]
fn variables_with_debug_info_are_not_split() {
    let with_debug_info = Route::usual().into_iter().filter(|route| !route.is_legacy());
    check_ptx(&compile("split", "clang-22", &["-O0", "-g"]), with_debug_info, |ptx| {
        has_each(ptx, &[".shared*pair[8]", ".shared*range[8]"])
    });
}
