//! What the programs avoid. `docs/limits.md` states each of these as a limit.

use llvm_compat::{Module, Type};

use crate::tables::Intrinsic;
use crate::targets::Family;

/// The floating-point type that only this family has.
pub fn own_float<'m>(m: &'m Module, family: &Family) -> Option<Type<'m>> {
    match family.name {
        "x86" => Some(m.x86_f80()),
        "ppc64" => Some(m.ppc_f128()),
        _ => None,
    }
}

pub fn has_scalable_vectors(family: &Family) -> bool {
    ["aarch64", "riscv64"].contains(&family.name)
}

fn is_oldest_host_for(name: &str, family: &Family) -> bool {
    llvm_compat::version().major() == 14 && family.name == name
}

pub fn has_bfloat(family: &Family) -> bool {
    family.name != "arm"
}

pub fn has_atomic_floats(family: &Family) -> bool {
    !is_oldest_host_for("arm", family)
}

pub fn has_vectors_of_one_float(family: &Family) -> bool {
    !is_oldest_host_for("riscv64", family)
}

/// Whether `vscale_range` may promise more than the least, with which fixed vectors use SVE.
pub fn has_long_vector_registers(family: &Family) -> bool {
    family.name != "aarch64" || llvm_compat::version().major() >= 22
}

/// The starts of their names.
const UNCHECKED: &[&str] = &[
    "coro.",
    "experimental.constrained.ldexp",
    "experimental.patchpoint",
    "experimental.stackmap",
];

/// `prefix` is that of its target, if it has one.
pub fn avoids_intrinsic(prefix: &str, Intrinsic { name, signature }: Intrinsic) -> bool {
    match prefix {
        "" if ["vp.maximum", "vp.minimum"].contains(&name) => {
            (20..=21).contains(&llvm_compat::version().major())
        }
        "" => UNCHECKED.iter().any(|start| name.starts_with(start)),
        "amdgcn" => true,
        _ => signature.contains("any"),
    }
}

/// Whether a directive of assembly can stand in the family's code.
pub fn has_directive(directive: &str, family: &Family) -> bool {
    !directive.starts_with(".byte") || !family.triples.contains("amdgcn")
}
