//! Input that is huge or deep ends in a result or a refusal, with little memory and time.

use std::fs::File;
use std::process::Command;

use llvm_compat::translate::MAX_INPUT_BYTES;

use crate::scratch::{Scratch, assert_fails};
use crate::support::succeed;

/// The limit that docs/limits.md states.
const NESTING: usize = 1024;

/// A conversion of `in.bc` with 1 GiB of address space and one second of processor time.
fn frugal_conversion(scratch: &Scratch, options: &str) -> Command {
    scratch.shell(&format!(r#"ulimit -v 1048576 -t 1; "$0" convert in.bc -o out {options}"#))
}

fn nested_type(depth: usize) -> String {
    format!("@deep = external global {}i8{}", "[1 x ".repeat(depth), "]".repeat(depth))
}

fn nested_constant(depth: usize) -> String {
    let (open, close) =
        ("add (i64 ".repeat(depth), ", i64 ptrtoint (i8* @g to i64))".repeat(depth));
    format!("@g = external global i8\n@deep = global i64 {open}1{close}")
}

#[test]
fn a_file_past_the_limit_is_refused_without_being_read() {
    let scratch = Scratch::new();
    File::create(scratch.path("in.bc")).unwrap().set_len(MAX_INPUT_BYTES as u64 + 1).unwrap();
    let limit = "in.bc: the input is larger than the limit of 1024 MiB";
    assert_fails(&mut frugal_conversion(&scratch, "--to 7"), 1, &[limit]);
}

#[test]
fn nesting_converts_up_to_the_limit_and_is_refused_past_it() {
    let scratch = Scratch::new();
    for (nested, what) in [(nested_type as fn(_) -> _, "type"), (nested_constant, "constant")] {
        scratch.assemble("llvm-14", &nested(NESTING - 8), "in.bc");
        for options in ["--to 7", "--to 7 --emit ll", "--to 22"] {
            succeed(&mut frugal_conversion(&scratch, options));
            scratch.as_read_by(if options.contains("22") { "llvm-22" } else { "llvm-7" }, "out");
        }
        scratch.assemble("llvm-14", &nested(NESTING + 8), "in.bc");
        let limit = format!("a {what} is nested more than {NESTING} levels deep");
        assert_fails(&mut frugal_conversion(&scratch, "--to 7"), 1, &["in.bc: ", &limit]);
    }
}

#[test]
fn a_long_chain_of_metadata_is_ordinary() {
    let scratch = Scratch::new();
    let length = 50_000;
    let links = (1..=length).map(|node| format!("!{node} = distinct !{{!{}}}\n", node - 1));
    let chain = format!("!chain = !{{!{length}}}\n!0 = !{{}}\n{}", links.collect::<String>());
    // LLVM itself walks the chain by recursion.
    let with_deep_stack = |program: &str, arguments: &str| {
        let mut shell = scratch.shell(&format!(r#"ulimit -s hard; "$1" {arguments}"#));
        succeed(shell.arg(scratch.tool("llvm-14", program, "").get_program())).stdout
    };
    scratch.write("in.ll", chain);
    with_deep_stack("llvm-as", "in.ll -o in.bc");
    for format in ["bc", "ll"] {
        scratch.bytes_from(&format!("convert in.bc --to 14 --emit {format} -o out"));
        let read_back = String::from_utf8(with_deep_stack("opt", "-S out")).unwrap();
        assert_eq!(read_back.matches("distinct !{").count(), length);
    }
}

#[test]
fn running_out_of_memory_is_a_refusal() {
    let scratch = Scratch::new();
    File::create(scratch.path("in.bc")).unwrap().set_len(MAX_INPUT_BYTES as u64).unwrap();
    assert_fails(&mut frugal_conversion(&scratch, "--to 7"), 1, &["error: out of memory"]);
    let mut endless = scratch.shell(r#"ulimit -d 65536; "$0" convert - --to 7 </dev/zero"#);
    assert_fails(&mut endless, 1, &["error: out of memory"]);
}
