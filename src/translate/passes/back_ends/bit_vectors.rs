//! Vectors whose lanes are not whole bytes, such as the masks of comparisons. In memory and in a
//! bitcast their bits are packed, but old back ends give each lane a byte.

use crate::error::Result;
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::{BinaryOp, Body, CastOp, InstId, Module, Op, Type, TypeId, Value};
use crate::translate::rewrite::{Builder, sweep_where};

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    if target.has(Capability::PackedLoadsOfAnyWidth)
        || !module.types.ids().any(|ty| has_partial_bytes(module, ty))
    {
        return Ok(());
    }
    let packs = target.has(Capability::PackedLanes);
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
