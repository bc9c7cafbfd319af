//! The finer parts of debug info, and reading and rewriting what exists.

use llvm_compat::Result;
use llvm_compat::debug::{
    Access, Language, Member, Qualifier, SourceName, SourceType, Step, Tag, Unit, UnitOptions,
};

use super::Call;
use super::debug::{line, scope, source_type, unit};
use crate::scene::Scene;

pub const CALLS: &[Call] =
    &[variable, variable, global, global, function, locations, rewrite, rewrite];

fn name<'m>(s: &Scene<'m>) -> Result<SourceName<'static, 'm>> {
    let name = unit(s)?.file().name_at(s.dice.word("name other a::b<c>"), line(s));
    Ok(match s.dice.below(6) {
        0 => name.linked_as(s.dice.word("linked _ZN1a1bE f")),
        1 => name.aligned(s.dice.alignment()),
        2 => name.artificial().body_at(line(s)),
        _ => name,
    })
}

fn finer_type<'m>(s: &Scene<'m>, depth: u32) -> Result<SourceType<'m>> {
    use Qualifier::{Atomic, Const, Restrict, Volatile};
    let unit = unit(s)?;
    let inner = || if depth == 0 { source_type(s, 1) } else { finer_type(s, depth - 1) };
    match s.dice.below(9) {
        0 | 1 => {
            unit.qualified_type(inner().ok(), s.dice.pick(&[Atomic, Const, Restrict, Volatile]))
        }
        2 => s.dice.pick(&[Unit::reference_type, Unit::rvalue_reference_type])(unit, inner()?),
        3 => unit.named_pointer_type("pointer", inner().ok(), s.types().address_space()),
        4 => unit.array_type_with_bounds(inner()?, &[s.dice.number()..s.dice.number(), -1..2]),
        5 => unit.unsized_array_type(inner()?),
        6 => s
            .dice
            .pick_if_any(&s.m.debug_nodes())
            .and_then(|node| node.as_type())
            .map_or_else(inner, Ok),
        _ => {
            let record = s.dice.pick(&[Unit::declare_struct, Unit::declare_union])(unit, name(s)?)?;
            if s.dice.percent(70) {
                record.define(s.dice.pick(&[0, 64, 64]))?;
                let ty = inner()?;
                let member = if s.dice.percent(30) {
                    Member::base(ty, 0)
                } else {
                    Member::new("member", ty, 8)
                };
                _ = record
                    .set_members(&[member.at(unit.file(), line(s)).access(Access::Protected)]);
            }
            _ = record.size();
            Ok(record)
        }
    }
}

fn variable(s: &Scene<'_>) -> Result<()> {
    scope(s)?;
    let variable = s.b.scope().unwrap().variable("local", line(s), finer_type(s, 1)?)?;
    let variable = if s.dice.flip() { variable.keep() } else { variable };
    _ = (variable.node(), variable.as_metadata(), variable.as_raw());
    let steps: Vec<_> =
        s.dice.several(3, || s.dice.pick(&[Step::Deref, Step::Offset(s.dice.number())]));
    s.b.declare_variable_via(variable, s.pointer()?, &steps)
}

fn global(s: &Scene<'_>) -> Result<()> {
    match s.dice.percent(70) {
        true => unit(s)?.describe_global(s.new_global()?, name(s)?, finer_type(s, 2)?),
        false => unit(s)?.describe_constant(name(s)?, source_type(s, 1)?, s.dice.number()),
    }
}

fn function(s: &Scene<'_>) -> Result<()> {
    let options = UnitOptions::new(Language::C).flags("-g").lines_only(s.dice.flip());
    s.m.add_debug_unit("other.c", options)?;
    let (unit, function) = (s.dice.pick(&s.m.debug_units()), s.function()?);
    if function != s.f && !function.is_declaration() {
        unit.describe_function(function, name(s)?, finer_type(s, 1).ok(), &[])?;
    }
    Ok(())
}

fn locations(s: &Scene<'_>) -> Result<()> {
    let (outermost, instruction) = (scope(s)?, s.instruction()?);
    assert_eq!((s.f.debug_scope(), outermost.unit()), (Some(outermost), Some(unit(s)?)));
    let known = instruction.location().or(s.b.location()).unwrap_or(outermost.location(1, 1));
    let scope = known.call_site().unwrap_or(known).scope();
    let scope = scope.parent().unwrap_or(scope).in_file(unit(s)?.add_file("included.h")?)?;
    let (file, unit, ty) = (scope.file(), unit(s)?, source_type(s, 0)?);
    _ = (file.path(), scope.node().as_raw(), ty.node());
    _ = (file.as_raw(), unit.as_raw(), ty.as_raw(), scope.as_raw(), known.as_raw());
    let parts = [
        file.as_metadata(),
        unit.as_metadata(),
        ty.as_metadata(),
        scope.as_metadata(),
        known.as_metadata(),
    ];
    _ = s.dice.pick(&parts).as_debug_node();
    s.b.set_location(scope.location(known.line(), known.column()))?;
    match s.dice.flip() {
        true => instruction.set_location(known.scope().location(line(s), 1)),
        false => instruction.clear_location(),
    }
}

fn rewrite(s: &Scene<'_>) -> Result<()> {
    _ = s.dice.pick(&[variable, global])(s);
    for node in s.m.debug_nodes().into_iter().chain(s.symbol().debug_node()) {
        _ = (
            node.linkage_name(),
            node.file(),
            node.line(),
            node.parent(),
            node.ty(),
            node.signature(),
        );
        _ = (
            node.size_in_bits(),
            node.offset_in_bits(),
            node.alignment_in_bits(),
            node.is_declaration(),
        );
        assert_eq!(node.as_metadata().as_debug_node(), Some(node));
        assert_eq!(Tag::from_number(node.tag().number()), node.tag());
        let name = s.dice.pick(&["", "name", "basic", "é<>"]);
        _ = match s.dice.below(8) {
            0 | 1 => node.set_name(name),
            2 => node.set_linkage_name(name),
            3 => node.set_local(!node.is_local()),
            4 => node.rearrange_members(
                &node.members().into_iter().rev().skip(s.dice.below(2)).collect::<Vec<_>>(),
            ),
            _ => Ok(()),
        };
    }
    Ok(())
}
