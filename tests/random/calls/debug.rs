//! Debug info.

use llvm_compat::Result;
use llvm_compat::debug::{Encoding, Language, Member, Scope, SourceType, Unit, UnitOptions};

use super::Call;
use crate::scene::Scene;

pub const CALLS: &[Call] = &[location, variable, variable, global];

pub fn unit<'m>(s: &Scene<'m>) -> Result<Unit<'m>> {
    if s.unit.get().is_none() {
        let other = Language::from_number(s.dice.pick(&[0, 1, 8, 0x1e, 0x8001]));
        let language = s.dice.pick(&[Language::C, Language::CPP, Language::RUST, other]);
        let options = UnitOptions::new(language).optimized(s.dice.flip());
        s.unit.set(Some(s.m.add_debug_unit("source.c", options)?));
    }
    Ok(s.unit.get().unwrap())
}

pub fn scope<'m>(s: &Scene<'m>) -> Result<Scope<'m>> {
    if s.scope.get().is_none() {
        let unit = unit(s)?;
        let name = unit.file().name_at("f", line(s));
        let scope = unit.describe_function(s.f, name, None, &[source_type(s, 1)?])?;
        s.b.set_location(scope.location(1, 1))?;
        s.scope.set(Some(scope));
    }
    Ok(s.scope.get().unwrap())
}

pub fn line(s: &Scene<'_>) -> u32 {
    s.dice.number() as u32
}

pub fn source_type<'m>(s: &Scene<'m>, depth: u32) -> Result<SourceType<'m>> {
    use Encoding::{Address, Boolean, Float, Signed, Unicode, Unsigned, UnsignedChar};
    let unit = unit(s)?;
    let mut name = unit.file().name_at(s.dice.pick(&["", "name", "a::b<c>"]), line(s));
    if s.dice.percent(20) {
        name = name.within(unit.namespace(s.dice.pick(&["", "space"]))?);
    }
    let inner = || source_type(s, depth - 1);
    match if depth == 0 { 0 } else { s.dice.below(10) } {
        0 | 1 => {
            let encodings = [Address, Boolean, Float, Signed, Unsigned, UnsignedChar, Unicode];
            unit.basic_type("basic", s.dice.pick(&[0, 1, 3, 4, 8, 16]), s.dice.pick(&encodings))
        }
        2 => unit.pointer_type(inner().ok()),
        3 => unit.array_type(inner()?, s.dice.number().cast_unsigned()),
        4 => unit.vector_type(inner()?, s.dice.pick(&[1, 3, 4])),
        5 => unit.typedef(name, inner()?),
        6 => unit.enum_type(name, inner()?, &[("variant", s.dice.number())]),
        7 => unit.fn_type(inner().ok(), &[inner()?]),
        _ => {
            let record = s.dice.pick(&[Unit::struct_type, Unit::union_type])(unit, name, 64)?;
            let member = if s.dice.flip() { inner()? } else { unit.pointer_type(Some(record))? };
            let member_name = s.dice.pick(&["", "member"]);
            _ = record.set_members(&[match s.dice.percent(75) {
                true => Member::new(member_name, member, s.dice.pick(&[0, 3, 8])),
                false => Member::bit_field(member_name, member, 5, s.dice.pick(&[0, 1, 70])),
            }]);
            Ok(record)
        }
    }
}

fn location(s: &Scene<'_>) -> Result<()> {
    let scope = scope(s)?;
    let place = scope.block(line(s), line(s)).location(line(s), line(s));
    let inlined = s.dice.percent(30);
    s.b.set_location(if inlined { place.inlined_at(scope.location(2, 2))? } else { place })
}

fn variable(s: &Scene<'_>) -> Result<()> {
    let (scope, ty) = (scope(s)?, source_type(s, 2)?);
    let variable = match s.dice.flip() {
        true => scope.variable("local", line(s), ty)?,
        false => scope.param(s.dice.below(2), "param", line(s), ty)?,
    };
    match s.dice.flip() {
        true => s.b.declare_variable(variable, s.pointer()?),
        false => s.b.assign_variable(variable, s.any_value()?),
    }
}

fn global(s: &Scene<'_>) -> Result<()> {
    let unit = unit(s)?;
    unit.describe_global(
        s.new_global()?,
        unit.file().name_at("global", line(s)),
        source_type(s, 2)?,
    )
}
