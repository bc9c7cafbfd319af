//! Kernels as a code generator writes them: no metadata, and whatever LLVM allows.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use crate::readers::{Subject, assemble};
use crate::support::project_path;
use crate::{ITEMS, assert_computes, build};

const SPIR: &str = "target triple = \"spir64-unknown-unknown\"";
const INPUT: [i32; ITEMS] =
    [0, 1, 2, 3, 4, 13, 22, 0x1234_5678, i32::MAX, i32::MIN, -0x7654_3211, -60, -17, -3, -2, -1];
/// How many `i32`s each call of a snippet fills: its result, and then its own memory.
const SHARE: usize = 16;

/// A file under `snippets` with a function `@item` that calls each snippet, and how many `i32`s
/// that fills.
fn snippets(file: &str) -> (String, usize) {
    let text = fs::read_to_string(project_path("tests/spir/snippets").join(file)).unwrap();
    let names = text.lines().filter_map(|line| line.strip_prefix("define i32 @")?.split_once('('));
    let (mut calls, mut len) = (String::new(), 0);
    for (name, _) in names {
        let lines = format!(
            "%{name}.result = getelementptr i32, ptr addrspace(1) %out, i64 {len}
            %{name}.memory = getelementptr i32, ptr addrspace(1) %{name}.result, i64 1
            %{name} = call i32 @{name}(i32 %x, ptr addrspace(1) %{name}.memory)
            store i32 %{name}, ptr addrspace(1) %{name}.result"
        );
        writeln!(calls, "{lines}").unwrap();
        len += SHARE;
    }
    (
        format!("{text}\ndefine void @item(i32 %x, ptr addrspace(1) %out) {{\n{calls}ret void }}"),
        len,
    )
}

/// What LLVM 22 computes on the CPU.
fn native(snippets: &str, len: usize) -> Vec<i32> {
    let (mut steps, total) = (String::new(), len * ITEMS);
    let at =
        |index| format!("ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @out, i64 {index})");
    for (item, x) in INPUT.iter().enumerate() {
        writeln!(steps, "call void @item(i32 {x}, {})", at(item * len)).unwrap();
    }
    let program = format!(
        r#"{snippets}
        @out = addrspace(1) global [{total} x i32] zeroinitializer
        @format = constant [4 x i8] c"%d \00"
        declare i32 @printf(ptr, ...)
        define i32 @main() {{
        entry:
          {steps}
          br label %print
        print:
          %i = phi i64 [0, %entry], [%next, %print]
          %place = getelementptr i32, ptr addrspace(1) @out, i64 %i
          %number = load i32, ptr addrspace(1) %place
          call i32 (ptr, ...) @printf(ptr @format, i32 %number)
          %next = add i64 %i, 1
          %more = icmp ult i64 %next, {total}
          br i1 %more, label %print, label %done
        done:
          ret i32 0
        }}"#
    );
    let mut linker = Command::new("cc");
    linker.args(["-Wl,--no-as-needed", "-lm"]);
    let printed = Subject::new(22, program.as_bytes()).run("-O0", linker).unwrap().printed;
    let numbers: Vec<_> = printed.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert_eq!(numbers.len(), total);
    numbers
}

fn assert_same_under_pocl(file: &str) {
    let (snippets, len) = snippets(file);
    let kernel = format!(
        "{SPIR}
        {snippets}
        declare i64 @_Z13get_global_idj(i32)
        define spir_kernel void @all(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
          %i = call i64 @_Z13get_global_idj(i32 0)
          %from = getelementptr i32, ptr addrspace(1) %in, i64 %i
          %x = load i32, ptr addrspace(1) %from
          %to = getelementptr [{len} x i32], ptr addrspace(1) %out, i64 %i
          call void @item(i32 %x, ptr addrspace(1) %to)
          ret void
        }}"
    );
    assert_computes(&build(&assemble(22, &kernel)), "all", &INPUT, native(&snippets, len));
}

#[test]
fn numbers_are_computed_as_on_the_cpu() {
    assert_same_under_pocl("numbers.ll");
}

#[test]
fn control_flows_as_on_the_cpu() {
    assert_same_under_pocl("control_flow.ll");
}

#[test]
fn memory_changes_as_on_the_cpu() {
    assert_same_under_pocl("memory.ll");
}

#[test]
fn a_fence_orders_local_and_global_memory() {
    const LOCAL_AND_GLOBAL: u32 = 0x300;
    for (fence, scope, order) in
        [("release", 0, 0x4), ("syncscope(\"workgroup\") seq_cst", 2, 0x10)]
    {
        let kernel =
            format!("{SPIR}\ndefine spir_kernel void @k() {{\nfence {fence}\nret void\n}}");
        let text = build(&assemble(22, &kernel)).disassemble();
        let wanted = format!("OpMemoryBarrier %uint_{scope} %uint_{}\n", LOCAL_AND_GLOBAL | order);
        assert!(text.contains(&wanted), "{text}");
    }
}
