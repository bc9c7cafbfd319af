//! Vectors whose lanes are not whole bytes, such as the masks of comparisons. In memory and in a
//! bitcast their bits are packed, but old back ends give each lane a byte.

use crate::error::Result;
use crate::translate::catalog::{Architecture, Releases, releases};
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::{
    BinaryOp, Body, CastOp, ConstKind, InstId, Module, Op, Type, TypeId, Value,
};
use crate::translate::rewrite::{Builder, sweep_where};

const PACKS_INITIALIZERS: Releases = releases!(15);

/// Before the layout changes, under which such a vector may have another size.
pub(crate) fn pack_initializers(module: &mut Module, target: &Target) -> Result<()> {
    if target.within(PACKS_INITIALIZERS)
        || !PACKS_INITIALIZERS.contains(target.source)
        || !module.types.ids().any(|ty| has_partial_bytes(module, ty))
    {
        return Ok(());
    }
    for id in module.global_ids() {
        let Some(old) = module.globals[id].as_variable().and_then(|it| it.initializer) else {
            continue;
        };
        let new = packed_constant(module, target, old).map_err(|error| module.blame(error, id))?;
        module.globals[id].value_type = module.type_of_constant(new);
        module.globals[id].operands_mut().for_each(|initializer| *initializer = new);
    }
    Ok(())
}

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    if target.has(Capability::PackedLoadsOfAnyWidth)
        || !module.types.ids().any(|ty| has_partial_bytes(module, ty))
    {
        return Ok(());
    }
    // The first back end for WebAssembly leaves the higher bits in each lane.
    let packs = target.has(Capability::PackedLanes)
        && (target.triple.architecture != Architecture::Wasm || target.within(releases!(11)));
    // Such a vector is a result or an argument, unless it is a constant.
    let any_is_constant =
        module.constants.ids().any(|id| has_partial_bytes(module, module.constants[id].ty));
    let such: Vec<_> = module.types.ids().map(|ty| has_partial_bytes(module, ty)).collect();
    let matters = |body: &Body| {
        let is_such = |ty: TypeId| such[ty.index()];
        any_is_constant && !packs
            || body.args.iter().any(|arg| is_such(arg.ty))
            || body.insts.items().iter().any(|inst| is_such(inst.ty))
    };
    sweep_where(module, target, matters, |b| {
        let inst = b.body[b.current()];
        let operand_is =
            |b: &Builder, index| has_partial_bytes(b.module, b.type_of(b.operand(index)));
        let result_is = has_partial_bytes(b.module, inst.ty);
        match inst.op {
            Op::Cast(CastOp::BitCast) if !packs && (result_is || operand_is(b, 0)) => {
                let bits = pack(b, b.operand(0))?;
                let value = unpack(b, bits, inst.ty)?;
                b.replace(value);
            }
            Op::Load(_) if result_is => {
                let load = b.emit_copy();
                b.body[load].ty = b.int_type_for(inst.ty);
                b.body.set_attachments(load, &[]);
                state_alignment(b, load, inst.ty);
                let value = if packs {
                    b.reinterpret(load.into(), inst.ty)
                } else {
                    unpack(b, load.into(), inst.ty)?
                };
                b.replace(value);
            }
            Op::Store(_) if !packs && operand_is(b, 1) => {
                let (store, vector) = (b.current(), b.operand(1));
                b.body.operands_mut(store)[1] = pack(b, vector)?;
                state_alignment(b, store, b.type_of(vector));
            }
            _ => {}
        }
        Ok(())
    })
}

fn has_partial_bytes(module: &Module, ty: TypeId) -> bool {
    let Type::Vector { element, scalable: false, .. } = module.types[ty] else { return false };
    module.types.int_bits(element).is_some_and(|bits| bits % 8 != 0)
}

/// The constant with vectors of bytes, which are as large and as aligned, for such vectors.
fn packed_constant(module: &mut Module, target: &Target, value: Value) -> Result<Value> {
    let ty = module.type_of_constant(value);
    let Some(id) = value.as_const().filter(|&id| module.constants[id].kind == ConstKind::Aggregate)
    else {
        return Ok(value);
    };
    let old = module.constants.operands(id).to_vec();
    if has_partial_bytes(module, ty) {
        return packed_lanes(module, target, ty, &old);
    }
    let new = old
        .iter()
        .map(|&member| packed_constant(module, target, member))
        .collect::<Result<Vec<_>>>()?;
    if new == old {
        return Ok(value);
    }
    // The members of an array may no longer have one type.
    let fields: Vec<_> = new.iter().map(|&member| module.type_of_constant(member)).collect();
    let is_packed = module.types.as_struct(ty).is_some_and(|record| record.packed);
    let ty = module.types.literal_struct(&fields, is_packed);
    Ok(module.aggregate(ty, &new))
}

fn packed_lanes(
    module: &mut Module,
    target: &Target,
    ty: TypeId,
    lanes: &[Value],
) -> Result<Value> {
    let width = module.types.int_bits(module.types.scalar(ty)).unwrap_or(1) as usize;
    let size = target.layout.size(&module.types, ty) as usize;
    let stored = target.layout.store_size(&module.types, ty) as usize;
    module.instructions_made += size;
    module.check_work()?;
    let mut bytes = vec![0u8; size];
    for (index, &lane) in lanes.iter().enumerate() {
        let number = match module.constants.kind_of(lane) {
            Some(&ConstKind::Int(number)) => number,
            Some(ConstKind::Undef | ConstKind::Poison) => 0,
            _ => {
                return Err(target.refusal("an initialiser with such a vector", PACKS_INITIALIZERS));
            }
        };
        let start = width * if target.layout.big_endian { lanes.len() - 1 - index } else { index };
        for bit in (0..width.min(u64::BITS as usize)).filter(|bit| number >> bit & 1 == 1) {
            bytes[(start + bit) / 8] |= 1 << ((start + bit) % 8);
        }
    }
    if target.layout.big_endian {
        bytes[..stored].reverse();
    }
    let byte = module.types.int(u8::BITS);
    let ty = module.types.vector(byte, size as u32);
    let bytes = module.constants.bytes.intern(&bytes);
    Ok(module.constants.intern(ty, ConstKind::Data(bytes), &[]))
}

/// An access with no alignment would take that of its new type.
fn state_alignment(b: &mut Builder, inst: InstId, vector: TypeId) {
    let natural = b.target.layout.align(&b.module.types, vector);
    if let Op::Load(access) | Op::Store(access) = &mut b.body[inst].op {
        access.align.get_or_insert(natural);
    }
}

/// Each lane of a vector with the position of its lowest bit.
fn positions(b: &Builder, vector: TypeId) -> impl Iterator<Item = (u32, i128)> + use<> {
    let (lanes, bits) = (b.lanes(vector).unwrap_or(0), i128::from(b.type_bits(vector)));
    let reversed = b.target.layout.big_endian;
    (0..lanes)
        .map(move |lane| (lane, bits * i128::from(if reversed { lanes - 1 - lane } else { lane })))
}

/// The bits of any value as one integer.
fn pack(b: &mut Builder, value: Value) -> Result<Value> {
    let ty = b.type_of(value);
    let whole = b.int_type_for(ty);
    if !has_partial_bytes(b.module, ty) {
        return Ok(b.reinterpret(value, whole));
    }
    let mut bits = b.module.int(whole, 0);
    for (lane, position) in positions(b, ty) {
        let lane = b.lane(value, lane);
        let wide = b.resize(lane, whole, false);
        let placed = b.binary_int(BinaryOp::Shl, wide, position);
        bits = b.binary(BinaryOp::Or, bits, placed);
        b.module.check_work()?;
    }
    Ok(bits)
}

fn unpack(b: &mut Builder, bits: Value, ty: TypeId) -> Result<Value> {
    if !has_partial_bytes(b.module, ty) {
        return Ok(b.reinterpret(bits, ty));
    }
    let (element, mut vector) = (b.module.types.scalar(ty), b.module.undef(ty));
    for (lane, position) in positions(b, ty) {
        let lowest = b.binary_int(BinaryOp::LShr, bits, position);
        let narrow = b.resize(lowest, element, false);
        vector = b.insert_element(vector, narrow, lane);
        b.module.check_work()?;
    }
    Ok(vector)
}
