//! `preserve_mostcc` and `preserve_allcc` on x86-64, where old back ends restore the registers of
//! the result with all the others. A call takes C's convention, which only assumes less. A
//! definition gets a wrapper in assembly that keeps the promise to other callers.

use std::fmt::Write;

use crate::error::Result;
use crate::translate::catalog::conventions::{C, PRESERVE_ALL, PRESERVE_MOST};
use crate::translate::catalog::{Architecture, AttrKind, Releases, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{
    AttrListId, AttrSlot, Attribute, Body, Call, ConstKind, DllStorage, FloatKind, GlobalId,
    Linkage, Module, Op, Type, TypeId, Types, Visibility,
};

const KEEPS_THE_RESULT: Releases = releases!(17);
/// Those that C lets a function change and these conventions do not, the result's first.
const SAVED: [&str; 8] = ["rax", "rdx", "rcx", "rsi", "rdi", "r8", "r9", "r10"];
const VECTOR_REGISTERS: usize = 16;

/// How many registers of each kind some values take.
#[derive(Clone, Copy, Default)]
struct Registers {
    integers: usize,
    vectors: usize,
}

impl Registers {
    const FOR_ARGUMENTS: Self = Self { integers: 6, vectors: 8 };
    const FOR_RESULTS: Self = Self { integers: 2, vectors: 2 };

    /// `None` unless all of them are in `available`.
    fn of(types: &Types, values: &[TypeId], vector_bits: u32, available: Self) -> Option<Self> {
        let mut taken = Self::default();
        let mut left = values.to_vec();
        while let Some(ty) = left.pop() {
            match &types[ty] {
                Type::Struct(record) => left.extend(&*record.fields),
                Type::Float(FloatKind::X86Fp80) | Type::Array { .. } => return None,
                Type::Float(_) => taken.vectors += 1,
                &Type::Vector { element, len, .. } => {
                    let bits = types.scalar_bits(element).unwrap_or(u64::BITS).saturating_mul(len);
                    taken.vectors += bits.div_ceil(vector_bits) as usize;
                }
                _ => {
                    taken.integers +=
                        types.int_bits(ty).map_or(1, |bits| bits.div_ceil(64)) as usize
                }
            }
            if taken.integers > available.integers || taken.vectors > available.vectors {
                return None;
            }
        }
        Some(taken)
    }
}

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    if target.triple.architecture != Architecture::X86_64
        || !KEEPS_THE_RESULT.contains(target.source)
        || target.within(KEEPS_THE_RESULT)
    {
        return Ok(());
    }
    for id in module.globals.ids() {
        let global = &module.globals[id];
        let Some(convention) = global.as_function().map(|function| function.convention) else {
            continue;
        };
        if !loses_result(module, convention, global.value_type) {
            continue;
        }
        let outcome =
            if global.is_declaration() { Ok(()) } else { wrap(module, target, id, convention) };
        if let Err(error) = outcome {
            target.defer(module, id, error)?;
        }
        if let Some(function) = module.globals[id].as_function_mut() {
            function.convention = C;
        }
    }
    Ok(())
}

/// The convention that a call is to have.
#[inline]
pub(super) fn convention_of(module: &Module, target: &Target, call: &Call) -> u16 {
    let changes = loses_result(module, call.convention, call.function_type)
        && target.triple.architecture == Architecture::X86_64
        && target.loses(KEEPS_THE_RESULT);
    if changes { C } else { call.convention }
}

#[inline]
fn loses_result(module: &Module, convention: u16, signature: TypeId) -> bool {
    matches!(convention, PRESERVE_MOST | PRESERVE_ALL)
        && module.types.as_function(signature).is_some_and(|it| it.result != TypeId::VOID)
}

/// Moves the body to a local function, and calls that from a naked one.
fn wrap(module: &mut Module, target: &Target, id: GlobalId, convention: u16) -> Result<()> {
    let Some(result) = result_registers(module, target, id) else {
        let construct = "a `preserve_most` or `preserve_all` function with this result, these arguments or this system";
        return Err(target.refusal(construct, KEEPS_THE_RESULT));
    };
    let mut inner = module.globals[id].clone();
    (inner.linkage, inner.dso_local) = (Linkage::Internal, true);
    (inner.visibility, inner.dll_storage) = (Visibility::Default, DllStorage::Default);
    if let Some(function) = inner.as_function_mut() {
        function.convention = C;
    }
    let inner = module.add_global(inner);

    let vector = match module.stated_feature(id, "avx") {
        _ if convention == PRESERVE_MOST => None,
        Some(true) => Some(("vmovups", "ymm", 32)),
        _ => Some(("movups", "xmm", 16)),
    };
    let function_type = module.types.function(TypeId::VOID, &[module.globals[inner].ty], false);
    let old = module.globals[id].as_function().map_or(AttrListId::EMPTY, |it| it.attributes);
    let has_thunk =
        module.attributes.find(old, AttrSlot::Function, AttrKind::FnRetThunkExtern).is_some();
    // The trap stops speculation past the return, as a hardened function's does.
    let leave = if has_thunk && target.within(releases!(15)) {
        "jmp __x86_return_thunk"
    } else {
        "retq\nint3"
    };
    let text = assembly(result, vector) + leave;
    let asm = module.inline_asm(function_type, text.as_bytes(), b"X", true);
    let params =
        module.types.as_function(module.globals[id].value_type).map(|it| it.params.clone());
    let mut body = Body::new(&params.unwrap_or_default());
    let call = body.create_call(Call::new(function_type), TypeId::VOID, &[asm, inner.into()]);
    let end = body.create(Op::Unreachable, TypeId::VOID, &[]);
    let entry = body.add_block(&[call, end]);
    body.layout.push(entry);

    let attributes = module.attributes.edit(old, AttrSlot::Function, |set| {
        set.retain(|it| matches!(it, Attribute::String { key, .. } if key.starts_with(b"target-")));
        // Without `optnone`, an old optimiser concludes that it never returns.
        let kinds = [AttrKind::Naked, AttrKind::NoInline, AttrKind::OptNone, AttrKind::UwTable];
        set.extend(kinds.map(Attribute::Flag));
    });
    module.globals[id].attachments.clear();
    if let Some(function) = module.globals[id].as_function_mut() {
        (function.body, function.attributes, function.personality) =
            (Some(Box::new(body)), attributes, None);
    }
    Ok(())
}

/// `None` if the wrapper cannot serve: it moves the stack, and describes its frame in DWARF.
fn result_registers(module: &Module, target: &Target, id: GlobalId) -> Option<Registers> {
    let global = &module.globals[id];
    let signature = module.types.as_function(global.value_type)?;
    let list = global.as_function()?.attributes;
    let is_by_value =
        |(_, set)| module.attributes.set(set).iter().any(|it| it.kind() == Some(AttrKind::ByVal));
    let is_own_label = |constant| {
        matches!(module.constants[constant].kind, ConstKind::BlockAddress(_))
            && module.constants.operands(constant) == [id.into()]
    };
    if signature.variadic
        || target.triple.is_windows()
        || module.attributes.slots(list).any(is_by_value)
        || module.constants.ids().any(is_own_label)
    {
        return None;
    }
    let vector_bits = if module.stated_feature(id, "avx") == Some(true) { 256 } else { 128 };
    Registers::of(&module.types, &signature.params, vector_bits, Registers::FOR_ARGUMENTS)?;
    Registers::of(&module.types, &[signature.result], vector_bits, Registers::FOR_RESULTS)
}

/// All but the return. `vector` is the instruction that moves a vector register, the name of one, and its size.
fn assembly(result: Registers, vector: Option<(&str, &str, usize)>) -> String {
    let mut saved: Vec<_> =
        SAVED[result.integers..].iter().map(|name| ("movq", name.to_string(), 8)).collect();
    if let Some((mover, name, size)) = vector {
        saved.extend(
            (result.vectors..VECTOR_REGISTERS).map(|at| (mover, format!("{name}{at}"), size)),
        );
    }
    let (mut saves, mut restores, mut offset) = (String::new(), String::new(), 0usize);
    for (mover, register, size) in saved {
        let _ = writeln!(saves, "{mover} %{register}, {offset}(%rsp)");
        let _ = writeln!(restores, "{mover} {offset}(%rsp), %{register}");
        offset += size;
    }
    // With the return address, the stack is aligned again.
    let frame = offset.next_multiple_of(16) + 8;
    format!(
        "subq $${frame}, %rsp\n.cfi_adjust_cfa_offset {frame}\n{saves}callq ${{0:P}}\n\
         {restores}addq $${frame}, %rsp\n.cfi_adjust_cfa_offset -{frame}\n"
    )
}
