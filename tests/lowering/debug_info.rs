//! The debug info of a real compiler.

use llvm_compat::translate::{Dialect, Options, convert};

use crate::readers::Subject;
use crate::support::{project_path, succeed, tool};

#[test]
fn stripping_debug_info_is_no_loss() {
    let source = project_path("tests/programs/sources/records.c");
    let mut clang = tool("clang-22", "clang");
    let bitcode =
        succeed(clang.args(["-O2", "-g", "-c", "-emit-llvm", "-o", "-"]).arg(source)).stdout;
    let output = convert(
        &bitcode,
        Options::new(Dialect::llvm(22).unwrap()).strip_debug(true).deny_loss(true),
    )
    .unwrap();
    let subject = Subject::new(22, &output);
    subject.verify().unwrap();
    let text = subject.disassemble().unwrap();
    assert!(text.contains("!llvm.loop") && !text.contains("!DI") && !text.contains("dbg"));
}
