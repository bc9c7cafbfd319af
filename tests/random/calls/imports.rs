//! Importing, there and back through a second module.

use llvm_compat::{Module, Pointers, Result};

use super::Call;
use crate::scene::Scene;

pub const CALLS: &[Call] = &[constant, constant, function, global, named_struct];

/// A module with some of the same names.
fn other(s: &Scene<'_>) -> Result<Module> {
    let other = Module::with_pointers("other", s.dice.pick(Pointers::available()))?;
    if s.dice.percent(20) {
        other.add_global(s.dice.word("f s1 s2 .str"), other.i32())?;
        other.add_struct("record")?.set_fields(&[other.add_struct("record.1")?])?;
    }
    Ok(other)
}

fn constant(s: &Scene<'_>) -> Result<()> {
    let other = other(s)?;
    let constant =
        if s.dice.percent(20) { s.m.add_string("text") } else { s.constant(s.types().any()?)? };
    let back = s.m.import_constant(other.import_constant(constant)?)?;
    assert_eq!(back.ty(), constant.ty());
    s.keep(back)
}

fn function(s: &Scene<'_>) -> Result<()> {
    let other = other(s)?;
    let there = other.import_function(s.function()?)?;
    if s.dice.percent(30) {
        there.rename(&s.fresh_name())?;
    }
    let back = s.m.import_function(there)?;
    s.keep(s.b.call(back, &s.arguments(back.value_type())?)?)
}

fn global(s: &Scene<'_>) -> Result<()> {
    let other = other(s)?;
    _ = other.import_symbol(s.symbol());
    let there = other.import_global(s.new_global()?)?;
    there.rename(&s.fresh_name())?;
    s.m.import_global(there).map(drop)
}

fn named_struct(s: &Scene<'_>) -> Result<()> {
    let (other, own) = (other(s)?, s.m.add_struct(&s.m.fresh_struct_name("record"))?);
    let there = other.import_type(own)?;
    there.set_fields(&[other.import_type(s.types().any()?)?, there.pointer()])?;
    assert_eq!(s.m.ty(s.m.import_type(there)?.id())?, own);
    s.keep(s.b.load(own, s.memory())?)
}
