//! `va_arg` under AArch64's standard calling convention.
//!
//! LLVM's back end takes every `va_list` for the plain pointer that it is on Apple's systems and on
//! Windows, and so silently reads the wrong memory on all others.

use super::Target;
use crate::error::{Result, fail};
use crate::{Builder, Instruction, IntPredicate, Module, Opcode, Type, TypeKind, Value};

/// The fields of a `va_list` that serve one kind of register.
struct Bank {
    /// Points past the saved registers.
    top: u32,
    /// From there to the next argument; negative while registers are left.
    offset: u32,
    register_size: u64,
}

const STACK_FIELD: u32 = 0;
const STACK_SLOT: u64 = 8;
const GENERAL: Bank = Bank { top: 1, offset: 3, register_size: 8 };
const VECTOR: Bank = Bank { top: 2, offset: 4, register_size: 16 };

/// Replaces each `va_arg` by loads and stores, if the target needs that.
#[track_caller]
pub(super) fn expand(module: &Module, target: &Target) -> Result<()> {
    let triple = target.triple();
    let is_aarch64 = triple.starts_with("aarch64") || triple.starts_with("arm64");
    let has_plain_list = ["-apple-", "-darwin", "-macos", "-ios", "-windows"];
    if !is_aarch64 || has_plain_list.iter().any(|system| triple.contains(system)) {
        return Ok(());
    }
    let blocks = module.functions().flat_map(|function| function.blocks());
    let instructions = blocks.flat_map(|block| block.instructions());
    for read in instructions.filter(|read| read.opcode() == Opcode::VaArg).collect::<Vec<_>>() {
        let Some(bank) = bank_of(read.ty()) else {
            fail!(Unsupported, "{triple} has no `va_arg` of `{}`", read.ty());
        };
        let is_big_endian = target.data_layout().starts_with('E');
        read.replace_uses_with(next_argument(read, bank, is_big_endian)?)?;
        read.erase()?;
    }
    Ok(())
}

/// `None` for a type that a caller would not pass in one piece.
fn bank_of(ty: Type<'_>) -> Option<Bank> {
    let size = ty.size().ok().filter(|_| ty.module().ptr().size().is_ok_and(|size| size == 8))?;
    match ty.kind() {
        TypeKind::Int | TypeKind::Pointer if size <= 16 => Some(GENERAL),
        TypeKind::Float if size <= 16 => Some(VECTOR),
        TypeKind::Vector if ty.lane().bits().is_some_and(|bits| bits < 8) => None,
        TypeKind::Vector if size == 8 || size == 16 => Some(VECTOR),
        _ => None,
    }
}

fn next_argument<'m>(read: Instruction<'m>, bank: Bank, is_big_endian: bool) -> Result<Value<'m>> {
    let (b, ty) = (Builder::before(read)?, read.ty());
    let (module, size) = (b.module(), ty.size()?);
    let (pointer, word) = (module.ptr(), module.i64());
    let list_type = module.struct_type(&[word, word, word, module.i32(), module.i32()])?;
    let list = b.cast_pointer(read.operands()?[0], list_type.pointer())?;
    let field = |index| b.struct_gep(list_type, list, index);
    let plus = |value: Value<'m>, bytes: u64| b.add(value, value.ty().const_int(bytes as i64)?);
    let round_up = |value: Value<'m>, unit: u64| {
        b.and(plus(value, unit - 1)?, value.ty().const_int(-(unit as i64))?)
    };

    // An argument of two general registers starts at an even one.
    let in_registers = size.max(bank.register_size);
    let offset = b.load(module.i32(), field(bank.offset)?)?;
    let start = round_up(offset, in_registers)?;
    let end = plus(start, in_registers)?;
    let fits = b.icmp(IntPredicate::Sle, end, module.constant(0))?;
    // Once an argument has not fitted, the later ones of its kind are on the stack too.
    b.store(b.select(fits, end, module.constant(0))?, field(bank.offset)?)?;
    let saved = b.add(b.load(word, field(bank.top)?)?, b.sext(start, word)?)?;

    let on_stack = size.max(STACK_SLOT);
    let stack = b.load(word, field(STACK_FIELD)?)?;
    let slot = round_up(stack, on_stack)?;
    b.store(b.select(fits, stack, plus(slot, on_stack)?)?, field(STACK_FIELD)?)?;

    let padding = |room: u64| if is_big_endian { room - size } else { 0 };
    let address =
        b.select(fits, plus(saved, padding(in_registers))?, plus(slot, padding(on_stack))?)?;
    let address = b.cast_pointer(b.int_to_ptr(address, pointer)?, ty.pointer())?;
    b.load(ty, address)?.aligned(size.min(STACK_SLOT) as u32)
}
