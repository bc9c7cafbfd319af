//! Expansions of the intrinsics on pointers and memory.

use super::signatures::stated_alignment;
use super::vector::fixed_length;
use super::{Expansion, IntrinsicCall};
use crate::error::Result;
use crate::translate::catalog::{Intrinsic, ids};
use crate::translate::model::{Access, Align, BinaryOp, Op, TypeId, Value};
use crate::translate::rewrite::Builder;

pub(super) fn expansion(intrinsic: Intrinsic) -> Option<Expansion> {
    Some(match intrinsic {
        ids::THREADLOCAL_ADDRESS => |_, call| Ok(call.take::<1>()?[0]),
        ids::PTRMASK => mask_pointer,
        ids::LOAD_RELATIVE => load_relative,
        ids::MEMCPY_INLINE | ids::MEMSET_INLINE | ids::EXPERIMENTAL_MEMSET_PATTERN => fill,
        ids::MASKED_LOAD | ids::MASKED_GATHER | ids::MASKED_EXPANDLOAD => masked_load,
        ids::MASKED_STORE | ids::MASKED_SCATTER | ids::MASKED_COMPRESSSTORE => masked_store,
        _ => return None,
    })
}

/// Steps back by the bits that the mask clears, so that the pointer keeps its provenance.
fn mask_pointer(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [pointer, mask] = call.take()?;
    let space = b.module.types.address_space(call.result).unwrap_or(0);
    let bits = b.target.layout.pointer(space).index_bits;
    let index_type = b.int_type_like(mask, bits);
    let (address, mask) = (b.reinterpret(pointer, index_type), b.resize(mask, index_type, false));
    let masked = b.binary(BinaryOp::And, address, mask);
    let step = b.binary(BinaryOp::Sub, masked, address);
    Ok(b.offset(TypeId::I8, pointer, step))
}

fn load_relative(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [table, offset] = call.take()?;
    let entry = b.offset(TypeId::I8, table, offset);
    let distance = b.load(TypeId::I32, entry, Align::from_bytes(4));
    Ok(b.offset(TypeId::I8, table, distance))
}

/// A loop. The `inline` forms promise to call no library function, so their accesses are volatile,
/// which keeps the optimiser from making a call of the loop.
fn fill(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [destination, source, count, volatile] = call.take()?;
    let volatile = call.name().ends_with("inline") || call.immediate(b, volatile)? != 0;
    let access = Access { volatile, ..Access::plain(Some(Align::ONE)) };
    let copies = call.intrinsic == ids::MEMCPY_INLINE;
    let element = if copies { TypeId::I8 } else { b.type_of(source) };
    // An index is signed, and the count is not.
    let count = b.resize(count, TypeId::I64, false);
    b.for_each_index(count, |b, index| {
        let mut value = source;
        if copies {
            let from = b.offset(element, source, index);
            value = b.emit(Op::Load(access), element, &[from]);
        }
        let to = b.offset(element, destination, index);
        b.emit(Op::Store(access), TypeId::VOID, &[to, value]);
    })?;
    Ok(destination)
}

/// Where the lanes of a masked access are.
struct Places {
    /// A vector of pointers, or the pointer to the next lane.
    next: Value,
    element: TypeId,
    align: Option<Align>,
    /// Inactive lanes take no room.
    packed: bool,
}

impl Places {
    /// `pointer` is the number of the argument. An alignment follows it in the older form.
    fn new(b: &Builder, call: IntrinsicCall, vector: TypeId, pointer: usize) -> Result<Self> {
        let element = b.module.types.scalar(vector);
        let size = b.target.layout.size(&b.module.types, element);
        if b.target.layout.bits(&b.module.types, element) != size * u64::from(u8::BITS) {
            return Err(call.refusal(b, "on lanes that do not fill their bytes"));
        }
        let whole = match (call.arguments, b.body[b.current()].op) {
            (arguments @ [_, _, _, _], _) => call.immediate(b, arguments[pointer + 1])? as u64,
            (_, Op::Call(original)) => stated_alignment(b, b.body[original].attributes, pointer),
            _ => 1,
        };
        let align = Align::from_bytes(1 << (whole | size).trailing_zeros().min(u32::BITS));
        let packed = matches!(call.intrinsic, ids::MASKED_EXPANDLOAD | ids::MASKED_COMPRESSSTORE);
        Ok(Self { next: call.arguments[pointer], element, align, packed })
    }

    /// The address of a lane. They are asked for in order.
    fn advance(&mut self, b: &mut Builder, lane: u32, active: Value) -> Value {
        if b.lanes(b.type_of(self.next)).is_some() {
            return b.lane(self.next, lane);
        }
        let step = if self.packed {
            b.resize(active, TypeId::I32, false)
        } else {
            b.module.int(TypeId::I32, 1)
        };
        let following = b.offset(self.element, self.next, step);
        std::mem::replace(&mut self.next, following)
    }
}

fn masked_load(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    call.take::<3>()?;
    let [mask, mut vector] = [2, 1].map(|back| call.arguments[call.arguments.len() - back]);
    let mut places = Places::new(b, call, call.result, 0)?;
    for lane in 0..fixed_length(b, call, call.result)? {
        let active = b.lane(mask, lane);
        let place = places.advance(b, lane, active);
        vector = b.only_if(active, vector, |b| {
            let value = b.load(places.element, place, places.align);
            b.insert_element(vector, value, lane)
        });
    }
    Ok(vector)
}

fn masked_store(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [vector, _, _] = call.take()?;
    let (mask, ty) = (call.arguments[call.arguments.len() - 1], b.type_of(vector));
    let mut places = Places::new(b, call, ty, 1)?;
    for lane in 0..fixed_length(b, call, ty)? {
        let active = b.lane(mask, lane);
        let place = places.advance(b, lane, active);
        b.only_if(active, vector, |b| {
            let value = b.lane(vector, lane);
            b.store(place, value, places.align);
            vector
        });
    }
    Ok(vector)
}
