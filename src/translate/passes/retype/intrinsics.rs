//! The pointees that intrinsics require.

use crate::translate::model::{FunctionType, Type, TypeId, Types};

/// What a pointer in an intrinsic's signature points to, where that is not `i8`.
#[derive(Clone, Copy)]
enum Pointee {
    Exactly(TypeId),
    /// `{}`
    Descriptor,
    Mmx,
    /// The value that is loaded or stored: the first in the signature that is not the address.
    Data,
    /// An element of that value.
    Element,
}

/// Which pointers of a signature a rule is about.
#[derive(Clone, Copy)]
enum Place {
    Result,
    Param(usize),
    FirstPointerParam,
}

/// Each name stands for those that begin with `llvm.` and it; the first rule for a place counts.
const RULES: &[(&[&str], Place, Pointee)] = {
    use Place::{FirstPointerParam, Param, Result};
    use Pointee::{Data, Descriptor, Element, Exactly, Mmx};
    &[
        (
            &["masked.load.", "vp.load.", "nvvm.ldg.global.", "nvvm.ldu.global.", "nvvm.atomic."],
            Param(0),
            Data,
        ),
        (&["masked.store.", "vp.store."], Param(1), Data),
        (
            &[
                "masked.gather.",
                "vp.gather.",
                "masked.expandload.",
                "matrix.column.major.load.",
                "experimental.vp.strided.load.",
            ],
            Param(0),
            Element,
        ),
        (
            &[
                "masked.scatter.",
                "vp.scatter.",
                "masked.compressstore.",
                "matrix.column.major.store.",
                "experimental.vp.strided.store.",
            ],
            Param(1),
            Element,
        ),
        (&["invariant.start"], Result, Descriptor),
        (&["invariant.end"], Param(0), Descriptor),
        (
            &[
                "gcroot",
                "objc.copyWeak",
                "objc.destroyWeak",
                "objc.initWeak",
                "objc.loadWeak",
                "objc.moveWeak",
                "objc.storeStrong",
                "objc.storeWeak",
                "objc.arc.annotation.",
            ],
            Param(0),
            Exactly(TypeId::PTR),
        ),
        (
            &["gcread", "stackprotector", "objc.copyWeak", "objc.moveWeak", "objc.arc.annotation."],
            Param(1),
            Exactly(TypeId::PTR),
        ),
        (&["gcwrite"], Param(2), Exactly(TypeId::PTR)),
        (&["swift.async.context.addr"], Result, Exactly(TypeId::PTR)),
        (
            &[
                "amdgcn.atomic.",
                "amdgcn.ds.fadd",
                "amdgcn.ds.fmax",
                "amdgcn.ds.fmin",
                "amdgcn.flat.atomic.",
                "amdgcn.global.atomic.",
            ],
            Param(0),
            Data,
        ),
        (
            &[
                "aarch64.sve.ld",
                "aarch64.sve.st",
                "riscv.vlseg",
                "riscv.vlsseg",
                "riscv.vloxseg",
                "riscv.vluxseg",
                "riscv.vsseg",
                "riscv.vssseg",
                "riscv.vsoxseg",
                "riscv.vsuxseg",
            ],
            FirstPointerParam,
            Element,
        ),
        (&["riscv.vl", "riscv.vs"], FirstPointerParam, Data),
        (
            &[
                "wasm.atomic.notify",
                "wasm.atomic.wait.i32",
                "wasm.memory.atomic.wait32",
                "wasm.memory.atomic.notify",
                "amdgcn.ds.ordered.",
                "hexagon.L2.loadw.locked",
                "hexagon.S2.storew.locked",
            ],
            Param(0),
            Exactly(TypeId::I32),
        ),
        (
            &[
                "wasm.atomic.wait.i64",
                "wasm.memory.atomic.wait64",
                "nvvm.mbarrier.",
                "nvvm.cp.async.mbarrier.",
                "nvvm.texsurf.handle",
                "s390.ntstg",
                "hexagon.L4.loadd.locked",
                "hexagon.S4.stored.locked",
            ],
            FirstPointerParam,
            Exactly(TypeId::I64),
        ),
        (&["x86.mmx.movnt.dq"], Param(0), Mmx),
    ]
};

/// The type that the intrinsic `name` must have, with `ptr` wherever `i8*` is right.
pub(super) fn required_type(types: &mut Types, name: &[u8], opaque: TypeId) -> TypeId {
    let Some(function) = types.as_function(opaque).cloned() else { return opaque };
    let name = name.strip_prefix(b"llvm.").unwrap_or(name);
    let original = parts(&function);
    let is_predicate = |word: &[u8]| matches!(word, b"pred" | b"npred");
    if name.starts_with(b"hexagon.V6.v") && name.split(|&byte| byte == b'.').any(is_predicate) {
        return predicated_hvx_access(types, name, opaque);
    }
    let mut typed = original.clone();
    for &(prefixes, place, pointee) in RULES.iter().rev() {
        if !prefixes.iter().any(|prefix| name.starts_with(prefix.as_bytes())) {
            continue;
        }
        let position = match place {
            Place::Result => Some(0),
            Place::Param(index) => Some(1 + index),
            Place::FirstPointerParam => {
                (1..original.len()).find(|&at| types.is_pointer(original[at]))
            }
        };
        let Some(position) = position.filter(|&at| at < original.len()) else { continue };
        let Some(space) = types.address_space(original[position]) else { continue };
        let data = data_type(types, &original);
        let pointee = match pointee {
            Pointee::Exactly(ty) => ty,
            Pointee::Descriptor => types.literal_struct(&[], false),
            Pointee::Mmx => types.intern(Type::X86Mmx),
            Pointee::Data => data,
            Pointee::Element => types.scalar(data),
        };
        let pointer = types.pointer_to(pointee, space);
        typed[position] = types.with_scalar(original[position], pointer);
    }
    types.function(typed[0], &typed[1..], function.variadic)
}

/// Every pointer of these, in the result too, is to the vector of words that is loaded or stored.
fn predicated_hvx_access(types: &mut Types, name: &[u8], opaque: TypeId) -> TypeId {
    let vector = types.vector(TypeId::I32, if name.ends_with(b".128B") { 32 } else { 16 });
    let pointer = types.pointer_to(vector, 0);
    let typed = |ty| if ty == TypeId::PTR { pointer } else { ty };
    let function = types[opaque].clone().map_parts(|ty| match &types[ty] {
        pair @ Type::Struct(_) if !pair.is_identified_struct() => {
            types.intern(pair.map_parts(typed))
        }
        _ => typed(ty),
    });
    types.intern(function)
}

/// The result, then the parameters.
fn parts(function: &FunctionType) -> Vec<TypeId> {
    [&[function.result], &*function.params].concat()
}

/// What an intrinsic with these parts loads, or else what it stores.
fn data_type(types: &Types, parts: &[TypeId]) -> TypeId {
    let data = parts.iter().copied().find(|&ty| ty != TypeId::VOID).unwrap_or(TypeId::I8);
    types.as_struct(data).and_then(|several| several.fields.first().copied()).unwrap_or(data)
}
