//! A JIT that holds many small modules.

use std::time::Duration;

use llvm_compat::{Builder, Jit, JitModule, Module, OptLevel, Pointers, Result, TargetOptions};

use crate::Row;
use crate::cold::time;

const COUNT: usize = 500;

pub const ROWS: &[Row] = &[
    Row { name: "`Jit::add` and a call", count: COUNT, run: add_and_call },
    Row { name: "`Jit::address` through a chain", count: COUNT, run: link_chain },
    Row { name: "`Jit::remove`, oldest first", count: COUNT, run: remove_oldest_first },
    Row { name: "`Jit::remove`, newest first", count: COUNT, run: remove_newest_first },
    Row { name: "Dropping a `Jit`, by modules", count: COUNT, run: drop_jit },
];

fn new_jit() -> Result<Jit> {
    Jit::with_options(&TargetOptions::native().opt_level(OptLevel::O0))
}

/// Defines `fN`, which gives N, or what `callee` gives.
fn numbered(number: usize, callee: Option<usize>, pointers: Pointers) -> Result<Module> {
    let module = Module::with_pointers("small", pointers)?;
    let ty = module.fn_type(module.i64(), &[])?;
    let b = Builder::at_end(module.add_function(&format!("f{number}"), ty)?.add_block("entry"));
    b.ret(match callee {
        Some(callee) => b.call(module.add_function(&format!("f{callee}"), ty)?, &[])?,
        None => module.constant(number as u64),
    })?;
    Ok(module)
}

fn fill(jit: &Jit, count: usize, pointers: Pointers) -> Result<Vec<JitModule>> {
    let mut added = Vec::new();
    for number in 0..count {
        added.push(jit.add(numbered(number, None, pointers)?)?);
        let function = jit.function::<extern "C" fn() -> u64>(&format!("f{number}"))?;
        // SAFETY: it only returns.
        assert_eq!(unsafe { function.call() }, number as u64);
    }
    Ok(added)
}

fn add_and_call(count: usize, pointers: Pointers) -> Result<Duration> {
    let jit = new_jit()?;
    time(|| fill(&jit, count, pointers).map(drop))
}

fn link_chain(count: usize, pointers: Pointers) -> Result<Duration> {
    let jit = new_jit()?;
    for number in 0..count {
        jit.add(numbered(number, number.checked_sub(1), pointers)?)?;
    }
    time(|| jit.address(&format!("f{}", count - 1)).map(drop))
}

fn remove_oldest_first(count: usize, pointers: Pointers) -> Result<Duration> {
    let mut jit = new_jit()?;
    let added = fill(&jit, count, pointers)?;
    time(|| added.into_iter().try_for_each(|module| jit.remove(module)))
}

fn remove_newest_first(count: usize, pointers: Pointers) -> Result<Duration> {
    let mut jit = new_jit()?;
    let added = fill(&jit, count, pointers)?;
    time(|| added.into_iter().rev().try_for_each(|module| jit.remove(module)))
}

fn drop_jit(count: usize, pointers: Pointers) -> Result<Duration> {
    let jit = new_jit()?;
    fill(&jit, count, pointers)?;
    time(|| {
        drop(jit);
        Ok(())
    })
}
