//! Long chains and rings, which recursion would overflow on and quadratic work would never end.

use std::fmt::Write;
use std::thread;

use llvm_compat::translate::convert;

use crate::readers::{Subject, assemble, full_run};
use crate::{assert_has, converted, dialect};

const SMALL_STACK: usize = 256 << 10;

/// What LLVM 14 reads once the module that `generate` writes for `size` has been converted.
fn typed(size: usize, generate: fn(usize) -> String) -> String {
    let bitcode = assemble(22, &generate(size));
    let conversion = thread::Builder::new().stack_size(SMALL_STACK);
    let output = conversion.spawn(move || convert(&bitcode, dialect(14))).unwrap().join().unwrap();
    let subject = Subject::new(14, &output.unwrap());
    subject.verify().unwrap();
    subject.disassemble().unwrap()
}

fn repeat(text: &mut String, count: usize, line: impl Fn(usize, usize) -> String) {
    (0..count).for_each(|index| writeln!(text, "{}", line(index, index + 1)).unwrap());
}

#[test]
fn evidence_travels_along_a_chain_of_phis() {
    let text = typed(100_000, |size| {
        let mut text = "define double @f(ptr %p0) {\nb0:\n".to_owned();
        repeat(&mut text, size, |i, j| {
            format!("br label %b{j}\nb{j}:\n%p{j} = phi ptr [%p{i}, %b{i}]")
        });
        text + &format!("%value = load double, ptr %p{size}\nret double %value\n}}")
    });
    assert!(text.contains("define double @f(double* %p0)") && !text.contains("bitcast"));
}

#[test]
fn a_ring_of_structs_points_round() {
    let text = typed(10_000, |size| {
        let mut text = String::new();
        repeat(&mut text, size, |i, _| format!("%s{i} = type {{ i32, ptr }}"));
        text += "define void @f(ptr %start) {\nentry:\nbr label %round\nround:\n";
        text += &format!("%p0 = phi ptr [%start, %entry], [%p{size}, %round]\n");
        repeat(&mut text, size, |i, j| {
            format!(
                "%f{i} = getelementptr %s{i}, ptr %p{i}, i32 0, i32 1\n%p{j} = load ptr, ptr %f{i}"
            )
        });
        text + "br label %round\n}"
    });
    assert!(!text.contains("bitcast"));
    assert_has(&text, &["%s0 = type { i32, %s1* }", "%s9999 = type { i32, %s0* }"]);
}

#[test]
fn a_chain_of_loads_makes_no_deep_type() {
    let size = if full_run() { 1_000_000 } else { 100_000 };
    let text = typed(size, |size| {
        let mut text = "define ptr @f(ptr %p0) {\n".to_owned();
        repeat(&mut text, size, |i, j| format!("%p{j} = load ptr, ptr %p{i}"));
        text + &format!("ret ptr %p{size}\n}}")
    });
    assert!(text.contains("i8**") && !text.contains(&"*".repeat(12)));
}

/// The parameter hears of another type from each caller, and must not vote again for each.
#[test]
fn a_parameter_of_all_sorts_is_disputed_in_linear_time() {
    let text = typed(20_000, |size| {
        let mut text = "declare void @release(ptr)\n".to_owned();
        repeat(&mut text, size, |i, _| {
            format!(
                "%s{i} = type {{ i32, i64 }}
                define void @f{i}(ptr %p) noinline optnone {{
                  %field = getelementptr %s{i}, ptr %p, i32 0, i32 1
                  call void @release(ptr %p)
                  ret void
                }}"
            )
        });
        text
    });
    assert_has(&text, &["declare void @release(i8*)", "@f0(%s0* %p)", "@f19999(%s19999* %p)"]);
}

/// A variable for each pointer of each value would take gigabytes.
#[test]
fn wide_values_are_inferred_only_so_far() {
    let generate = |size| {
        let wide = format!("{{ {} }}", ["ptr"; 1000].join(", "));
        let mut text = format!("%wide = type {{ {wide} }}\ndefine double @f(%wide %all) {{\n");
        repeat(&mut text, size, |i, _| format!("%v{i} = extractvalue %wide %all, 0"));
        text + &format!(
            "%p = extractvalue {wide} %v{}, 7\n%x = load double, ptr %p\nret double %x }}",
            size - 1
        )
    };
    assert!(typed(10, generate).contains("i8*, double*, i8*"));
    assert!(typed(100_000, generate).contains("bitcast i8* %p to double*"));
}

#[test]
fn the_deepest_types_and_constants_fit_the_stack() {
    const DEPTH: usize = 1000;
    let (mut ty, mut constant) = ("ptr".to_owned(), "ptr @g".to_owned());
    for _ in 0..DEPTH {
        ty = format!("{{ {ty} }}");
        constant = format!("{ty} {{ {constant} }}");
    }
    let module = format!(
        "@g = global {constant}
        define {ty} @f(ptr %p) {{
          %all = load {ty}, ptr %p
          store {constant}, ptr @g
          store ptr %p, ptr @g
          ret {ty} %all
        }}"
    );
    converted(&assemble(22, &module), 14, dialect(14)).unwrap();
}
