//! Building and editing one large module.

use std::hint::black_box;
use std::time::Duration;

use llvm_compat::debug::{Encoding, Language, Member};
use llvm_compat::{Block, Builder, Function, Instruction, Module, Phi, Pointers, Result, Target};

use crate::Row;
use crate::cold::time;

pub const ROWS: &[Row] = &[
    Row { name: "`entry_alloca` from new builders", count: 2000, run: entry_alloca },
    Row { name: "`add_case`", count: 2000, run: add_case },
    Row { name: "`add_incoming`", count: 2000, run: add_incoming },
    Row { name: "`Block::erase`, of blocks that feed a phi", count: 1000, run: erase_block },
    Row { name: "`offset_of` each field", count: 2000, run: offset_of },
    Row { name: "`remove_symbol`", count: 1000, run: remove_symbol },
    Row { name: "`Function::verify`", count: 500, run: verify },
    Row { name: "`Function::verify`, with debug info", count: 200, run: verify_described },
];

/// An `i32 (ptr)`, with a builder in its entry block.
fn define<'m>(module: &'m Module, name: &str) -> Result<(Function<'m>, Builder<'m>)> {
    let function = module.add_function(name, module.fn_type(module.i32(), &[module.ptr()])?)?;
    Ok((function, Builder::at_end(function.add_block("entry"))))
}

/// In typed mode each has a conversion.
fn add_getters(module: &Module, count: usize) -> Result<Vec<Function<'_>>> {
    let mut functions = Vec::new();
    for index in 0..count {
        let (function, b) = define(module, &format!("f{index}"))?;
        b.ret(b.load(module.i32(), function.param(0)?)?)?;
        functions.push(function);
    }
    Ok(functions)
}

fn entry_alloca(count: usize, pointers: Pointers) -> Result<Duration> {
    let module = Module::with_pointers("growth", pointers)?;
    let (_, b) = define(&module, "f")?;
    let end = Instruction::try_from(b.ret(module.constant(0))?)?;
    time(|| {
        for _ in 0..count / 2 {
            Builder::at_end(b.block()).entry_alloca(module.i32())?;
            Builder::before(end)?.entry_alloca(module.i32())?;
        }
        Ok(())
    })
}

fn add_case(count: usize, pointers: Pointers) -> Result<Duration> {
    let module = Module::with_pointers("growth", pointers)?;
    let (function, b) = define(&module, "f")?;
    let to = function.add_block("to");
    let switch = b.switch(module.constant(0_u64), to, &[])?.as_switch().unwrap();
    time(|| (0..count as u64).try_for_each(|case| switch.add_case(module.constant(case), to)))
}

/// A phi with no entries, and blocks that each compute a value and branch to it.
fn fan_in(module: &Module, count: usize) -> Result<(Phi<'_>, Vec<(Instruction<'_>, Block<'_>)>)> {
    let (function, b) = define(module, "f")?;
    let join = function.add_block("join");
    let mut edges = Vec::new();
    for _ in 0..count {
        b.move_to(function.add_block(""))?;
        let value = b.add(module.constant(1), module.constant(2))?;
        edges.push((Instruction::try_from(value)?, b.block()));
        b.br(join)?;
    }
    Ok((Builder::at_end(join).phi(module.i32())?, edges))
}

fn add_incoming(count: usize, pointers: Pointers) -> Result<Duration> {
    let module = Module::with_pointers("growth", pointers)?;
    let (phi, edges) = fan_in(&module, count)?;
    time(|| edges.iter().try_for_each(|&(value, from)| phi.add_incoming(value, from)))
}

fn erase_block(count: usize, pointers: Pointers) -> Result<Duration> {
    let module = Module::with_pointers("growth", pointers)?;
    let (phi, edges) = fan_in(&module, count)?;
    for &(value, from) in &edges {
        phi.add_incoming(value, from)?;
    }
    time(|| edges.iter().try_for_each(|(_, block)| block.erase()))
}

fn offset_of(count: usize, pointers: Pointers) -> Result<Duration> {
    let module = Module::with_pointers("growth", pointers)?;
    module.set_target(&Target::host()?)?;
    let record = module.struct_type(&vec![module.i32(); count])?;
    time(|| {
        for field in 0..count as u32 {
            black_box(record.offset_of(field)?);
        }
        Ok(())
    })
}

fn remove_symbol(count: usize, pointers: Pointers) -> Result<Duration> {
    let mut module = Module::with_pointers("growth", pointers)?;
    let ids: Vec<_> = add_getters(&module, count)?.iter().map(|function| function.id()).collect();
    time(|| ids.iter().try_for_each(|&id| module.remove_symbol(id)))
}

fn verify(count: usize, pointers: Pointers) -> Result<Duration> {
    let module = Module::with_pointers("growth", pointers)?;
    let functions = add_getters(&module, count)?;
    time(|| functions.iter().try_for_each(|function| function.verify()))
}

/// Each function has a global variable, and a struct that points to that of the one before.
fn verify_described(count: usize, pointers: Pointers) -> Result<Duration> {
    let module = Module::with_pointers("growth", pointers)?;
    let unit = module.add_debug_unit("growth.c", Language::C)?;
    let mut ty = unit.basic_type("int", 4, Encoding::Signed)?;
    for index in 0..count {
        let name = format!("f{index}");
        let place = unit.file().name_at(&name, 1);
        let record = unit.struct_type(place, 8)?;
        record.set_members(&[Member::new("next", unit.pointer_type(Some(ty))?, 0)])?;
        ty = record;
        let global = module.add_global(&format!("g{index}"), module.i64())?;
        global.set_initializer(module.constant(0_u64))?;
        unit.describe_global(global, place, ty)?;
        let (function, b) = define(&module, &name)?;
        b.set_location(unit.describe_function(function, place, Some(ty), &[])?.location(1, 1))?;
        b.ret(module.constant(0))?;
    }
    module.verify()?;
    time(|| module.functions().try_for_each(Function::verify))
}
