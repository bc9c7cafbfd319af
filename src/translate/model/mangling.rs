//! Name mangling for intrinsics: the suffixes that spell their overloaded types.

use std::fmt;

use super::{FloatKind, StructType, Type, TypeId, Types};

/// `name`, such as `llvm.smax`, with a suffix for each type.
pub(crate) fn mangle(types: &Types, name: impl fmt::Display, overloads: &[TypeId]) -> Vec<u8> {
    let mut mangled = name.to_string().into_bytes();
    for &ty in overloads {
        mangled.extend(suffix(types, ty));
    }
    mangled
}

/// The number or fixed vector that a suffix such as `v4i32` spells.
pub(crate) fn named_type(types: &mut Types, name: &str) -> Option<TypeId> {
    if let Some(rest) = name.strip_prefix('v') {
        let (lanes, element) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let element = named_type(types, element)?;
        return Some(types.vector(element, lanes.parse().ok()?));
    }
    Some(match name {
        "bf16" => types.intern(Type::Float(FloatKind::BFloat)),
        "f16" => types.intern(Type::Float(FloatKind::Half)),
        "f32" => TypeId::FLOAT,
        "f64" => TypeId::DOUBLE,
        _ => types.int(name.strip_prefix('i')?.parse().ok()?),
    })
}

/// The name of an intrinsic whose type changes from `old` to `new` in its pointers only.
///
/// A name lists the overloaded types in the order of the signature. Which ones are overloaded
/// need not be known: each that changes is replaced if the rest of the name has it.
pub(crate) fn remangle(types: &Types, name: &[u8], old: TypeId, new: TypeId) -> Vec<u8> {
    let mut renamed = name.to_vec();
    let mut searched = 0;
    for (old, new) in types[old].parts().zip(types[new].parts()) {
        let is_descriptor = |ty| {
            types.pointee(ty).is_some_and(|to| matches!(&types[to], Type::Struct(it) if it.name.is_none() && it.fields.is_empty()))
        };
        let is_fixed =
            name.starts_with(b"llvm.invariant.") && (is_descriptor(old) || is_descriptor(new));
        if old == new || is_fixed {
            continue;
        }
        let (old, new) = (suffix(types, old), suffix(types, new));
        let is_whole =
            |at: usize| matches!(renamed[at..].strip_prefix(&*old), Some([] | [b'.', ..]));
        if let Some(at) = (searched..renamed.len()).find(|&at| is_whole(at)) {
            searched = at + new.len();
            renamed.splice(at..at + old.len(), new);
        }
    }
    renamed
}

/// How a type is spelt in the name of an intrinsic, with the dot before it.
fn suffix(types: &Types, ty: TypeId) -> Vec<u8> {
    let mut text = vec![b'.'];
    spell(types, ty, &mut text);
    text
}

fn spell(types: &Types, ty: TypeId, text: &mut Vec<u8>) {
    /// Types that share their parts can have spellings of exponential length.
    const LONGEST: usize = 4096;
    let (open, close) = match &types[ty] {
        _ if text.len() > LONGEST => return,
        Type::Struct(StructType { name: Some(name), .. }) => {
            return text.extend([b"s_", &**name, b"s"].concat());
        }
        Type::Struct(_) => ("sl_".to_owned(), "s"),
        Type::Pointer { address_space, .. } => (format!("p{address_space}"), ""),
        Type::Array { len, .. } => (format!("a{len}"), ""),
        Type::Vector { len, scalable, .. } => {
            (format!("{}v{len}", if *scalable { "nx" } else { "" }), "")
        }
        Type::Function(function) => {
            ("f_".to_owned(), if function.variadic { "varargf" } else { "f" })
        }
        Type::Int(bits) => (format!("i{bits}"), ""),
        Type::Float(FloatKind::BFloat) => ("bf16".to_owned(), ""),
        Type::Float(FloatKind::PpcFp128) => ("ppcf128".to_owned(), ""),
        Type::Float(kind) => (format!("f{}", kind.bits()), ""),
        Type::X86Mmx => ("x86mmx".to_owned(), ""),
        Type::Metadata => ("Metadata".to_owned(), ""),
        _ => ("isVoid".to_owned(), ""),
    };
    text.extend(open.as_bytes());
    types[ty].parts().for_each(|part| spell(types, part, text));
    text.extend(close.as_bytes());
}
