//! The NVVM dialects, judged by libNVVM and ptxas. Nothing here runs on a GPU.

#[path = "../support/mod.rs"]
mod support;

mod atomics;
mod cuda;
mod intrinsics;
mod matrices;

mod numbers;

use self::support::{corpus, readers};
use llvm_compat::translate::{Dialect, Format, Options, Output, convert};
use readers::{Verdict, assemble, check_all};
use support::nvvm::Route;

/// A module as LLVM 22 makes it for NVPTX.
fn module(source: &str) -> Vec<u8> {
    let layout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";
    assemble(
        22,
        &format!(
            "target datalayout = \"{layout}\"\ntarget triple = \"nvptx64-nvidia-cuda\"\n{source}"
        ),
    )
}

/// A module with the kernel `@k`, which has a parameter of each usual type.
fn kernel(code: &str, others: &str) -> Vec<u8> {
    let parameters = "ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b";
    module(&format!("{others}\ndefine ptx_kernel void @k({parameters}) {{\n{code}\nret void\n}}"))
}

fn as_text(bitcode: &[u8], dialect: Dialect) -> llvm_compat::Result<Output> {
    convert(bitcode, Options::new(dialect).format(Format::Text))
}

/// Compiles the module by each route, and has `check` look at the PTX.
#[track_caller]
fn check_ptx(
    bitcode: &[u8],
    routes: impl IntoIterator<Item = Route>,
    check: impl Fn(&str) -> Verdict + Sync,
) {
    check_all(routes.into_iter().map(|route| (route.to_string(), route)), |route| {
        check(&route.ptx(bitcode)?)
    });
}

/// Whether each of `wanted` is in `text`, in that order. A `*` stands for any part of a line.
fn has_in_order(text: &str, wanted: &[&str]) -> Verdict {
    let fits = |line: &str, pattern: &str| {
        pattern.split('*').try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
    };
    let mut lines = text.lines();
    match wanted.iter().find(|pattern| !lines.any(|line| fits(line, pattern))) {
        Some(missing) => Err(format!("no `{missing}` in its place in\n{text:.3000}")),
        None => Ok(()),
    }
}

/// Whether each of `wanted` is anywhere in `text`.
fn has_each(text: &str, wanted: &[&str]) -> Verdict {
    wanted.iter().try_for_each(|&one| has_in_order(text, &[one]))
}
