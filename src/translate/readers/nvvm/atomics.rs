//! Atomic operations in terms of what libNVVM has: relaxed integer operations on 32 and 64 bits,
//! volatile accesses, and `membar`.
//!
//! It takes any ordering but mostly ignores it, so orderings become barriers around the access.

use super::{ptx, scopes};
use crate::error::Result;
use crate::translate::dialect::Capability;
use crate::translate::model::{
    Access, Align, BinaryOp, CastOp, Op, Ordering, Predicate, RmwOp, SyncScope, TypeId, Value,
};
use crate::translate::passes::back_ends::nvptx_atomics;
use crate::translate::rewrite::Builder;

/// The narrowest type that PTX exchanges on every GPU.
const WORD: TypeId = TypeId::I32;
const WORD_BYTES: i128 = 4;
/// The size of what the newest GPUs exchange.
const WIDE_BYTES: u64 = 16;

pub(crate) fn rewrite(b: &mut Builder) -> Result<()> {
    let inst = b.body[b.current()];
    let (access, ty) = match inst.op {
        Op::Fence { scope, .. } => {
            b.remove();
            return barrier(b, scope);
        }
        Op::Load(access) if access.is_atomic() => (access, inst.ty),
        Op::Store(access) | Op::AtomicRmw { access, .. } | Op::CmpXchg { access, .. }
            if access.is_atomic() =>
        {
            (access, b.type_of(b.operand(1)))
        }
        _ => return Ok(()),
    };
    let size = check_size(b, access, ty)?;
    let (releases, acquires) = nvptx_atomics::barriers_around(inst.op, access);
    if releases {
        barrier(b, access.scope)?;
    }
    let result = relaxed(b, inst.op, ty, size)?;
    if acquires {
        barrier(b, access.scope)?;
    }
    if inst.ty == TypeId::VOID {
        b.remove()
    } else {
        b.replace(result)
    }
    Ok(())
}

/// The size in bytes.
fn check_size(b: &Builder, access: Access, ty: TypeId) -> Result<u64> {
    let size = b.target.layout.store_size(&b.module.types, ty);
    let construct = if size > WIDE_BYTES {
        "an atomic operation on more than 128 bits"
    } else if size == WIDE_BYTES && !b.target.has(Capability::WideAtomicsInPtx) {
        "an atomic operation on more than 64 bits"
    } else if access.align.is_some_and(|align| align.bytes() < size) {
        "an atomic operation that is not naturally aligned"
    } else {
        return Ok(size);
    };
    Err(b.target.refusal_because(construct, "libNVVM lacks it"))
}

fn barrier(b: &mut Builder, scope: SyncScope) -> Result<()> {
    if scope == SyncScope::SINGLE_THREAD {
        return ptx::inline(b, "", TypeId::VOID, &[]).map(drop);
    }
    nvptx_atomics::barrier(b, scope);
    Ok(())
}

fn monotonic(align: Option<Align>) -> Access {
    Access { ordering: Ordering::Monotonic, ..Access::plain(align) }
}

/// In PTX a volatile access is a relaxed atomic one.
fn volatile(size: u64) -> Access {
    Access { volatile: true, ..Access::plain(Align::from_bytes(size)) }
}

/// The current instruction without its ordering.
fn relaxed(b: &mut Builder, op: Op, ty: TypeId, size: u64) -> Result<Value> {
    let (pointer, integer) = (b.operand(0), b.int_type_for(ty));
    let is_narrow = i128::from(size) < WORD_BYTES;
    match op {
        Op::Load(_) if size == WIDE_BYTES => {
            let bits = scopes::wide_access(b, "ld", pointer, &[])?;
            Ok(b.reinterpret(bits, ty))
        }
        Op::Load(_) => {
            let bits = b.emit(Op::Load(volatile(size)), integer, &[pointer]);
            Ok(b.reinterpret(bits, ty))
        }
        Op::AtomicRmw { op, access } => read_modify_write(b, op, access, is_narrow),
        Op::CmpXchg { .. } => {
            let [expected, new] = [1, 2].map(|index| b.operand(index));
            let [expected, new] = [expected, new].map(|value| b.reinterpret(value, integer));
            let old = if is_narrow {
                update(b, pointer, integer, |b, old| {
                    let matches = b.cmp(Predicate::Eq, old, expected);
                    Ok(b.select(matches, new, old))
                })?
            } else {
                exchange(b, pointer, expected, new)?
            };
            let fields = [b.reinterpret(old, ty), b.cmp(Predicate::Eq, old, expected)];
            let pair = b.body[b.current()].ty;
            Ok(b.record(pair, &fields))
        }
        _ => {
            let value = b.operand(1);
            let bits = b.reinterpret(value, integer);
            if size == WIDE_BYTES {
                return scopes::wide_access(b, "st", pointer, &[bits]);
            }
            Ok(b.emit(Op::Store(volatile(size)), TypeId::VOID, &[pointer, bits]))
        }
    }
}

fn read_modify_write(b: &mut Builder, op: RmwOp, access: Access, is_narrow: bool) -> Result<Value> {
    let (pointer, operand) = (b.operand(0), b.operand(1));
    let ty = b.type_of(operand);
    let integer = b.int_type_for(ty);
    let bits = b.type_bits(integer);
    let old = match op {
        RmwOp::Xchg if bits > u64::BITS => {
            let new = b.reinterpret(operand, integer);
            scopes::wide_access(b, "atom.exch", pointer, &[new])?
        }
        RmwOp::FAdd if matches!(ty, TypeId::FLOAT | TypeId::DOUBLE) => {
            let plain = |b: &mut Builder| add_float(b, pointer, operand);
            return scopes::atom(b, &format!("add.f{bits}"), pointer, &[operand], plain);
        }
        RmwOp::UIncWrap | RmwOp::UDecWrap if ty == TypeId::I32 => {
            let step = if op == RmwOp::UIncWrap { "inc" } else { "dec" };
            scopes::atom(b, &format!("{step}.u32"), pointer, &[operand], |b| {
                let (name, overloads) =
                    (format!("llvm.nvvm.atomic.load.{step}.32"), [b.type_of(pointer)]);
                Ok(b.call_overloaded(name, &overloads, ty, &[pointer, operand]))
            })?
        }
        _ if op <= RmwOp::UMin && op != RmwOp::Nand && !is_narrow && bits <= u64::BITS => {
            let access = Access { volatile: access.volatile, ..monotonic(access.align) };
            let (mut op, mut value) = (op, b.reinterpret(operand, integer));
            if op == RmwOp::Sub {
                let zero = b.int_like(value, 0);
                (op, value) = (RmwOp::Add, b.binary(BinaryOp::Sub, zero, value));
            }
            let operation = match op {
                RmwOp::Xchg => "exch.b",
                RmwOp::And => "and.b",
                RmwOp::Or => "or.b",
                RmwOp::Xor => "xor.b",
                RmwOp::Max => "max.s",
                RmwOp::Min => "min.s",
                RmwOp::UMax => "max.u",
                RmwOp::UMin => "min.u",
                _ => "add.u",
            };
            scopes::atom(b, &format!("{operation}{bits}"), pointer, &[value], |b| {
                Ok(b.emit(Op::AtomicRmw { op, access }, integer, &[pointer, value]))
            })?
        }
        _ => update(b, pointer, integer, |b, old| {
            let old = b.reinterpret(old, ty);
            let new = b.modified(op, old, operand)?;
            Ok(b.reinterpret(new, integer))
        })?,
    };
    Ok(b.reinterpret(old, ty))
}

pub(super) fn add_float(b: &mut Builder, mut pointer: Value, value: Value) -> Result<Value> {
    let ty = b.type_of(value);
    if !matches!(ty, TypeId::FLOAT | TypeId::DOUBLE) {
        let construct = format!("`llvm.nvvm.atomic.load.add` of `{}`", b.module.types.display(ty));
        return Err(b.target.refusal_because(&construct, "it adds a `float` or a `double`"));
    }
    let bits = b.bits(value);
    if b.target.has(Capability::AtomicFloatAddIntrinsic) {
        let overloads = [b.type_of(pointer)];
        let name = format!("llvm.nvvm.atomic.load.add.f{bits}");
        return Ok(b.call_overloaded(name, &overloads, ty, &[pointer, value]));
    }
    let state_space = ptx::state_space(b, &mut pointer);
    ptx::inline(b, &format!("atom{state_space}.add.f{bits} $0, [$1], $2;"), ty, &[pointer, value])
}

/// One compare-and-swap, which gives the value that it found.
fn exchange(b: &mut Builder, pointer: Value, expected: Value, new: Value) -> Result<Value> {
    let (ty, bits) = (b.type_of(expected), b.bits(expected));
    if bits > u64::BITS {
        return scopes::wide_access(b, "atom.cas", pointer, &[expected, new]);
    }
    scopes::atom(b, &format!("cas.b{bits}"), pointer, &[expected, new], |b| {
        let pair = b.module.types.literal_struct(&[ty, TypeId::I1], false);
        let op = Op::CmpXchg { access: monotonic(None), failure: Ordering::Monotonic, weak: false };
        let outcome = b.emit(op, pair, &[pointer, expected, new]);
        Ok(b.extract_value(outcome, &[0]))
    })
}

/// Atomically replaces the integer at `pointer` by what `change` makes of it, and gives the old
/// one. A narrow integer is changed within the word that holds it.
fn update(
    b: &mut Builder,
    pointer: Value,
    ty: TypeId,
    change: impl FnOnce(&mut Builder, Value) -> Result<Value>,
) -> Result<Value> {
    if b.type_bits(ty) >= b.type_bits(WORD) {
        return update_whole(b, pointer, ty, change);
    }
    let address = b.cast(CastOp::PtrToInt, pointer, TypeId::I64);
    let offset = b.binary_int(BinaryOp::And, address, WORD_BYTES - 1);
    let back = b.binary_int(BinaryOp::Mul, offset, -1);
    let word_pointer = b.offset(TypeId::I8, pointer, back);
    let offset = b.resize(offset, WORD, false);
    let shift = b.binary_int(BinaryOp::Mul, offset, u8::BITS.into());
    let part_of = |b: &mut Builder, word| {
        let shifted = b.binary(BinaryOp::LShr, word, shift);
        b.resize(shifted, ty, false)
    };
    let word = update_whole(b, word_pointer, WORD, |b, word| {
        let old = part_of(b, word);
        let new = change(b, old)?;
        let flips = b.binary(BinaryOp::Xor, old, new);
        let flips = b.resize(flips, WORD, false);
        let flips = b.binary(BinaryOp::Shl, flips, shift);
        Ok(b.binary(BinaryOp::Xor, word, flips))
    })?;
    Ok(part_of(b, word))
}

fn update_whole(
    b: &mut Builder,
    pointer: Value,
    ty: TypeId,
    change: impl FnOnce(&mut Builder, Value) -> Result<Value>,
) -> Result<Value> {
    let size = b.type_bits(ty) / u8::BITS;
    let guess = b.emit(Op::Load(volatile(size.into())), ty, &[pointer]);
    b.repeat(guess, |b, expected| {
        let new = change(b, expected)?;
        let found = exchange(b, pointer, expected, new)?;
        Ok((found, b.cmp(Predicate::Eq, found, expected)))
    })
}
