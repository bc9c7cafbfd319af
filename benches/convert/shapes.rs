//! Inputs that are large in one way each, with a smaller one of the same shape.

use std::fs::{self, File};
use std::io::{BufWriter, Result, Write};
use std::path::PathBuf;

use crate::corpus::{CLANG_22_O2, Source, cached};
use crate::support::{succeed, tool};

/// How many times larger the large input is.
pub const FACTOR: usize = 10;

type Shape = fn(&mut dyn Write, usize) -> Result<()>;

pub fn empty() -> PathBuf {
    assembled("empty", |_, _| Ok(()), 0)
}

/// Each name with its small and its large input.
pub fn pairs() -> Vec<(&'static str, [PathBuf; 2])> {
    let both = |name, shape, size| [size / FACTOR, size].map(|size| assembled(name, shape, size));
    let sqlite = Source::Sqlite.by(CLANG_22_O2).path();
    vec![
        ("SQLite -O2, ten times", [sqlite.clone(), copies(sqlite)]),
        ("A function of 1,000,000 instructions", both("function", long_function, 1_000_000)),
        ("A chain of 100,000 phis", both("phis", phi_chain, 100_000)),
        ("A ring of 10,000 struct types", both("ring", struct_ring, 10_000)),
    ]
}

fn assembled(name: &str, shape: Shape, size: usize) -> PathBuf {
    cached(&format!("{name}-{size}.bc"), include_str!("shapes.rs"), |output| {
        let text = output.with_extension("ll");
        let mut file = BufWriter::new(File::create(&text).unwrap());
        shape(&mut file, size).and_then(|()| file.flush()).unwrap();
        // As in a compiler's output, values have no names and uses no order.
        let mut opt = tool("llvm-22", "opt");
        opt.args(["-passes=strip", "-preserve-bc-uselistorder=false"]);
        succeed(opt.arg(text).arg("-o").arg(output));
    })
}

/// Copies of a program linked into one module, each with a `main` of its own.
fn copies(program: PathBuf) -> PathBuf {
    cached("copies.bc", &program, |output| {
        let mut link = tool("llvm-22", "llvm-link");
        for number in 0..FACTOR {
            let (map, copy) =
                (output.with_extension("map"), output.with_file_name(format!("{number}")));
            fs::write(&map, format!("function: {{ source: main, target: main{number} }}")).unwrap();
            let mut opt = tool("llvm-22", "opt");
            opt.args(["-passes=internalize,rewrite-symbols", "-internalize-public-api-list=main"]);
            succeed(opt.arg("-rewrite-map-file").arg(map).arg(&program).arg("-o").arg(&copy));
            link.arg(copy);
        }
        succeed(link.args(["-preserve-bc-uselistorder=false", "-o"]).arg(output));
    })
}

/// Walks a list in one block, and adds to each node.
fn long_function(out: &mut dyn Write, instructions: usize) -> Result<()> {
    let nodes = instructions / 5;
    writeln!(out, "%node = type {{ i64, ptr }}\ndefine ptr @walk(ptr %p0) {{")?;
    for n in 0..nodes {
        writeln!(out, "%v{n} = load i64, ptr %p{n}\n%w{n} = add i64 %v{n}, {n}")?;
        writeln!(out, "store i64 %w{n}, ptr %p{n}")?;
        writeln!(out, "%f{n} = getelementptr %node, ptr %p{n}, i64 0, i32 1")?;
        writeln!(out, "%p{} = load ptr, ptr %f{n}", n + 1)?;
    }
    writeln!(out, "ret ptr %p{nodes}\n}}")
}

/// Only the last phi says what they all point to.
fn phi_chain(out: &mut dyn Write, phis: usize) -> Result<()> {
    writeln!(out, "define double @chain(ptr %p0, i1 %again) {{\nb0:\nbr label %b1")?;
    for n in 1..=phis {
        let (before, after) = (n - 1, n + 1);
        writeln!(out, "b{n}:\n%p{n} = phi ptr [ %p{before}, %b{before} ], [ %p{n}, %b{n} ]")?;
        writeln!(out, "br i1 %again, label %b{n}, label %b{after}")?;
    }
    writeln!(out, "b{}:\n%v = load double, ptr %p{phis}\nret double %v\n}}", phis + 1)
}

/// Each struct points to the next, as the function that follows it shows.
fn struct_ring(out: &mut dyn Write, types: usize) -> Result<()> {
    (0..types).try_for_each(|n| writeln!(out, "%s{n} = type {{ i32, ptr }}"))?;
    for n in 0..types {
        writeln!(out, "define ptr @follow{n}(ptr %p) {{")?;
        writeln!(out, "%f = getelementptr %s{n}, ptr %p, i64 0, i32 1\n%q = load ptr, ptr %f")?;
        writeln!(out, "%g = getelementptr %s{}, ptr %q, i64 0, i32 1", (n + 1) % types)?;
        writeln!(out, "ret ptr %g\n}}")?;
    }
    Ok(())
}
