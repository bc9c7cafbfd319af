//! Names, measures, and what a module tells of itself.

use llvm_compat::{ComdatKind, Result};

use super::Call;
use crate::scene::Scene;

pub const CALLS: &[Call] = &[names, measures, lists, comdat, intrinsic, internalize];

fn names(s: &Scene<'_>) -> Result<()> {
    let name = s.dice.pick(&["", "f", "a b.c", "\"é\"\n", "llvm.used", "a\0"]);
    s.m.set_name(name);
    s.m.set_source_filename(name)?;
    assert_eq!(s.m.source_filename(), name);
    s.m.set_assembly(&if s.dice.flip() { s.m.assembly() } else { String::new() })?;
    s.new_global()?.rename(&s.m.fresh_name(name))
}

fn measures(s: &Scene<'_>) -> Result<()> {
    let (ty, number) = (s.types().any()?, s.dice.number());
    _ = (ty.preferred_alignment(), ty.field_at_offset(number.cast_unsigned()));
    _ = (s.m.isize_in(number as u32), s.m.is_big_endian(), s.new_global()?.preferred_alignment());
    assert!(ty.size_in_bits()? <= ty.store_size()? * 8 && ty.store_size()? <= ty.size()?);
    Ok(())
}

fn lists(s: &Scene<'_>) -> Result<()> {
    _ = (s.m.structs(), s.m.flags(), s.m.aliases().count());
    _ = (s.symbol().attachments(), s.instruction()?.attachments());
    let file = tempfile::NamedTempFile::new().unwrap();
    s.m.write_text(&file)?;
    s.m.write_bitcode(&file)
}

fn comdat(s: &Scene<'_>) -> Result<()> {
    let symbol = s.symbol();
    symbol.set_local_unnamed_address(!symbol.has_local_unnamed_address());
    symbol.set_comdat(&symbol.name(), ComdatKind::Any)?;
    s.m.set_comdat_kind(
        &symbol.name(),
        s.dice.pick(&[ComdatKind::Any, ComdatKind::NoDeduplicate]),
    )?;
    s.symbol().remove_comdat();
    Ok(())
}

fn intrinsic(s: &Scene<'_>) -> Result<()> {
    let name =
        s.dice.word("llvm.smax llvm.umin.i32 llvm.ctlz llvm.maxnum llvm.copysign.f64 llvm.none");
    let ty = s.dice.pick(&[s.types().ints()?, s.types().floats()?, s.m.i32(), s.m.f64()]);
    let declared = s.m.declare_intrinsic(name, s.m.fn_type(ty, &[ty, ty])?)?;
    assert!(s.m.has_intrinsic(name));
    s.keep(s.b.call(declared, &s.values(&[ty, ty])?)?)
}

fn internalize(s: &Scene<'_>) -> Result<()> {
    s.m.internalize(|symbol| symbol == *s.f || s.dice.flip());
    Ok(())
}
