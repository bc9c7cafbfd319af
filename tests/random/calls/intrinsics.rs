//! Any intrinsic of the host by its name, with types that fit its signature.

use llvm_compat::{Metadata, Result, Type, TypeKind};

use super::{Call, metadata};
use crate::limits;
use crate::scene::{Scene, with_lanes_of};
use crate::tables::{self, Intrinsic};

pub const CALLS: &[Call] = &[
    |s| call_one_of(s, ""),
    |s| call_one_of(s, ""),
    |s| call_one_of(s, ""),
    |s| call_one_of(s, s.family.intrinsic_prefix),
    register_access,
];

fn call_one_of(s: &Scene<'_>, prefix: &str) -> Result<()> {
    match tables::intrinsic(&s.dice, prefix) {
        Some(intrinsic) if !limits::avoids_intrinsic(prefix, intrinsic) => call(s, intrinsic),
        _ => Ok(()),
    }
}

fn register_access(s: &Scene<'_>) -> Result<()> {
    let ty = if s.dice.percent(80) { s.m.isize()? } else { s.types().int()? };
    let name = s.dice.word(s.family.registers);
    let register = [metadata::nearly(s, &format!("( {name} )"))?];
    let intrinsic = s.dice.word("llvm.read_register llvm.read_volatile_register");
    s.keep(s.b.intrinsic_with_metadata(intrinsic, ty, &[], &register)?)
}

fn call(s: &Scene<'_>, Intrinsic { name, signature }: Intrinsic) -> Result<()> {
    let Some((results, params)) = signature.split_once(':') else { return Ok(()) };
    let mut overloads = Vec::new();
    for pattern in signature.split([':', ',']) {
        let types = s.types();
        overloads.push(match pattern.trim_start_matches('!') {
            "any" => types.any()?,
            "anyint" if pattern.starts_with('!') => types.int()?,
            "anyint" => types.ints()?,
            "anyfloat" => types.floats()?,
            "anyvector" => types.vector()?,
            "anyptr" => types.pointer()?,
            other if other.starts_with("anyptrs") => with_lanes_of(overloads[0], s.m.ptr())?,
            _ => continue,
        });
    }
    let mut fresh = overloads.iter().copied();
    let mut type_for = |pattern: &str| match pattern.starts_with("any") {
        true => Ok(fresh.next().unwrap()),
        false => type_of(s, pattern, &overloads),
    };
    let results = results.split_terminator(',').map(&mut type_for).collect::<Result<Vec<_>>>()?;
    let result = match results[..] {
        [] => s.m.void(),
        [only] => only,
        _ => s.m.struct_type(&results)?,
    };
    let (mut arguments, mut items) = (Vec::new(), Vec::new());
    let wanted = params.matches("metadata").count();
    for pattern in params.split_terminator(',') {
        match pattern.strip_prefix('!') {
            Some(constant) => arguments.push(s.integer(type_for(constant)?)?),
            None if pattern == "metadata" => items.push(mode(s, name, wanted - items.len())?),
            None if pattern == "..." => arguments.push(s.any_value()?),
            None => arguments.push(s.value(type_for(pattern)?)?),
        }
    }
    s.keep(s.b.intrinsic_with_metadata(&format!("llvm.{name}"), result, &arguments, &items)?)
}

/// The metadata argument that is `from_end` places from the end, counted from 1.
fn mode<'m>(s: &Scene<'m>, name: &str, from_end: usize) -> Result<Metadata<'m>> {
    let usual = match from_end {
        1 if name.contains("constrained") => "fpexcept.strict",
        _ if name.contains("cmp") => "oeq",
        _ if name.contains("constrained") || name.contains("round") => "round.upward",
        _ if name.contains("scope") => "( [ [ ] ] )",
        _ => "( name )",
    };
    metadata::nearly(s, usual)
}

/// The type for a pattern of the table that is not itself overloaded.
fn type_of<'m>(s: &Scene<'m>, pattern: &str, overloads: &[Type<'m>]) -> Result<Type<'m>> {
    let (word, rest) = pattern.split_at(pattern.find(char::is_numeric).unwrap_or(pattern.len()));
    let digits = rest.find(|c: char| !c.is_numeric()).unwrap_or(rest.len());
    let (number, rest) = (rest[..digits].parse().unwrap_or(0), rest[digits..].trim_matches('.'));
    let other = overloads.get(number as usize).copied().unwrap_or(s.m.i32());
    let lane = other.element().filter(|_| other.kind() == TypeKind::Vector).unwrap_or(other);
    let bits = lane.bits().unwrap_or(64);
    Ok(match (word, number) {
        ("same", _) => other,
        ("element", _) => lane,
        ("lanes", _) => with_lanes_of(other, type_of(s, rest, overloads)?)?,
        ("wider", _) => with_lanes_of(other, s.m.int(bits * 2)?)?,
        ("narrower", _) => with_lanes_of(other, s.m.int(bits / 2)?)?,
        ("part", _) => {
            lane.vector(other.element_count().unwrap_or(0) as u32 / rest.parse().unwrap_or(2))?
        }
        ("v", lanes) => type_of(s, rest, overloads)?.vector(lanes)?,
        ("nxv", lanes) => type_of(s, rest, overloads)?.scalable_vector(lanes)?,
        ("i", bits) => s.m.int(bits)?,
        ("p" | "ptr", space) => s.m.ptr_in(space)?,
        ("f", 16) => s.m.f16(),
        ("f", 32) => s.m.f32(),
        ("f", 64) => s.m.f64(),
        ("f", 128) => s.m.f128(),
        ("bf", _) => s.m.bf16(),
        ("ppcf", _) => s.m.ppc_f128(),
        _ => s.types().any()?,
    })
}
