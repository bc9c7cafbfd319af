//! Atomic operations that the processor cannot do, for their size or alignment. Later back ends call
//! the library's `__atomic_*` for them. Older ones call `__sync_*`, which nothing defines, or fail.

use super::intrinsics::call_library;
use crate::error::Result;
use crate::translate::catalog::processors::lock_free_bytes;
use crate::translate::catalog::{Architecture, Releases, releases};
use crate::translate::dialect::Capability;
use crate::translate::model::{Access, Flags, GlobalId, Op, Ordering, RmwOp, TypeId, Value};
use crate::translate::rewrite::Builder;

const CALLS_FOR_ANY_SIZE: Releases = releases!(18);
/// Before, they pass an `i128` in two registers and not by its address.
const CALLS_AS_WINDOWS_DOES: Releases = releases!(22);
const CALLS_FOR_MISALIGNED_ACCESS: Releases = releases!(3.9);
/// Wider integers are not passed alike by all compilers.
const MOST_BYTES_BY_VALUE: u64 = 8;

/// What an atomic instruction works on.
#[derive(Clone, Copy)]
struct Cell {
    pointer: Value,
    /// The integer type of its size.
    bits: TypeId,
    size: u64,
    /// Whether the function for this very size serves. The general one takes values by address.
    is_sized: bool,
}

/// Replaces the current instruction, which is in `function`, if it needs the library.
pub(super) fn lower(b: &mut Builder, function: GlobalId) -> Result<bool> {
    let (target, inst) = (b.target, b.body[b.current()]);
    let (access, ty) = match inst.op {
        _ if inst.flags.contains(Flags::ELEMENTWISE) => return Ok(false),
        Op::Load(access) => (access, inst.ty),
        Op::Store(access) | Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } => {
            (access, b.type_of(b.operand(1)))
        }
        _ => return Ok(false),
    };
    let size = target.layout.store_size(&b.module.types, ty);
    let is_aligned = access.align.is_none_or(|align| align.bytes() >= size);
    let lacks_call = match inst.op {
        _ if is_aligned => {
            let feature = |name: &str| b.module.stated_feature(function, name);
            let processor = b.module.function_string(function, "target-cpu");
            let calls =
                if target.triple.is_windows() { CALLS_AS_WINDOWS_DOES } else { CALLS_FOR_ANY_SIZE };
            target.loses(calls)
                && lock_free_bytes(&target.triple, processor, feature)
                    .is_some_and(|most| size > most)
        }
        Op::Load(_) | Op::Store(_) => !target.within(CALLS_FOR_MISALIGNED_ACCESS),
        _ => !target.has(Capability::AtomicAlignment),
    };
    let has_library =
        target.triple.has_c_library() && target.triple.architecture != Architecture::Other;
    if !lacks_call || !has_library || b.type_of(b.operand(0)) != TypeId::PTR {
        return Ok(false);
    }

    let (bits, is_sized) = (b.int_type_for(ty), is_aligned && size <= MOST_BYTES_BY_VALUE);
    let cell = Cell { pointer: b.operand(0), bits, size, is_sized };
    let operand = |b: &mut Builder, index| {
        let value = b.operand(index);
        b.reinterpret(value, bits)
    };
    let result = match inst.op {
        Op::Store(_) => {
            let value = operand(b, 1);
            cell.call(b, "store", Some(value), false, access);
            b.remove();
            return Ok(true);
        }
        Op::CmpXchg { failure, .. } => {
            let [expected, new] = [1, 2].map(|index| operand(b, index));
            let (old, is_done) =
                cell.compare_exchange(b, expected, new, [access.ordering, failure]);
            let old = b.reinterpret(old, ty);
            b.record(inst.ty, &[old, is_done])
        }
        Op::AtomicRmw { op: RmwOp::Xchg, .. } => {
            let value = operand(b, 1);
            cell.call(b, "exchange", Some(value), true, access)
        }
        Op::AtomicRmw { op, .. } => cell.modify(b, op, ty, access)?,
        _ => cell.call(b, "load", None, true, access),
    };
    let result = b.reinterpret(result, inst.ty);
    b.replace(result);
    Ok(true)
}

impl Cell {
    /// Gives the old value if `reads`.
    fn call(
        self,
        b: &mut Builder,
        name: &str,
        new: Option<Value>,
        reads: bool,
        access: Access,
    ) -> Value {
        let mut arguments: Vec<_> = new.map(|value| self.argument(b, value)).into_iter().collect();
        let slot = (reads && !self.is_sized).then(|| b.slot(self.bits));
        arguments.extend(slot);
        let result = if reads && self.is_sized { self.bits } else { TypeId::VOID };
        let returned = self.call_function(b, name, result, &arguments, &[access.ordering]);
        slot.map_or(returned, |slot| b.load(self.bits, slot, None))
    }

    /// Gives the old value, and whether it was the expected one.
    fn compare_exchange(
        self,
        b: &mut Builder,
        expected: Value,
        new: Value,
        orders: [Ordering; 2],
    ) -> (Value, Value) {
        let (slot, new) = (b.slot(self.bits), self.argument(b, new));
        b.store(slot, expected, None);
        let byte = b.module.types.int(u8::BITS);
        let is_done = self.call_function(b, "compare_exchange", byte, &[slot, new], &orders);
        (b.load(self.bits, slot, None), b.resize(is_done, TypeId::I1, false))
    }

    fn modify(self, b: &mut Builder, op: RmwOp, ty: TypeId, access: Access) -> Result<Value> {
        let operand = b.operand(1);
        let first =
            self.call(b, "load", None, true, Access { ordering: Ordering::Monotonic, ..access });
        b.repeat(first, |b, expected| {
            let old = b.reinterpret(expected, ty);
            let new = b.modified(op, old, operand)?;
            let new = b.reinterpret(new, self.bits);
            Ok(self.compare_exchange(b, expected, new, [access.ordering, Ordering::Monotonic]))
        })
    }

    fn argument(self, b: &mut Builder, value: Value) -> Value {
        if self.is_sized {
            return value;
        }
        let slot = b.slot(self.bits);
        b.store(slot, value, None);
        slot
    }

    fn call_function(
        self,
        b: &mut Builder,
        name: &str,
        result: TypeId,
        values: &[Value],
        orders: &[Ordering],
    ) -> Value {
        let (mut name, mut arguments) = (format!("__atomic_{name}"), Vec::new());
        if self.is_sized {
            name += &format!("_{}", self.size);
        } else {
            let size_type = b.int_type_for(TypeId::PTR);
            arguments.push(b.module.int(size_type, self.size.into()));
        }
        arguments.push(self.pointer);
        arguments.extend(values);
        arguments.extend(orders.iter().map(|&order| b.module.int(TypeId::I32, code_in_c(order))));
        call_library(b, &name, result, &arguments)
    }
}

fn code_in_c(ordering: Ordering) -> i128 {
    match ordering {
        Ordering::NotAtomic | Ordering::Unordered | Ordering::Monotonic => 0,
        Ordering::Acquire => 2,
        Ordering::Release => 3,
        Ordering::AcqRel => 4,
        Ordering::SeqCst => 5,
    }
}
