//! Atomic and vector instructions in the narrower forms of LLVM 3.

use crate::Result;
use crate::translate::dialect::{Legacy, Syntax};
use crate::translate::lower::{Builder, Target, sweep};
use crate::translate::model::{Access, ConstKind, Module, Op, Ordering, Predicate, TypeId};

pub(super) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    for id in module.constants.ids() {
        let constant = module.constants[id];
        if matches!(constant.kind, ConstKind::Expr { op: Op::Gep { .. }, .. })
            && module.types.lanes(constant.ty).is_some()
        {
            target.require(Legacy::VectorGep)?;
        }
    }
    sweep(module, target, |b| {
        let inst = b.body[b.current()];
        match inst.op {
            Op::CmpXchg { access, failure, .. } => compare_and_swap(b, access, failure),
            Op::Load(access) | Op::Store(access) if access.is_atomic() => load_or_store(b),
            Op::ExtractElement => lane_number(b, 1),
            Op::InsertElement => lane_number(b, 2),
            Op::Gep { .. } if b.lanes(inst.ty).is_some() && !target.has(Legacy::VectorGep) => {
                vector_gep(b)?
            }
            Op::Alloca { .. } if b.module.types.address_space(inst.ty) != Some(0) => {
                target.require(Legacy::AllocaAddressSpace)?;
            }
            _ => {}
        }
        Ok(())
    })
}

/// Has the operand be an integer of the same bits.
fn operand_to_integer(b: &mut Builder, index: usize) {
    let (inst, value) = (b.current(), b.operand(index));
    b.body.operands_mut(inst)[index] = b.whole_integer(value);
}

fn load_or_store(b: &mut Builder) {
    let inst = b.body[b.current()];
    if b.target.has(Legacy::AtomicsOfAnyScalar) || b.module.types.int_bits(inst.ty).is_some() {
        return;
    }
    if inst.ty == TypeId::VOID {
        return operand_to_integer(b, 1);
    }
    let load = b.emit_copy();
    b.body[load].ty = b.int_type_for(inst.ty);
    b.body[load].attachments = None;
    let value = b.reinterpret(load.into(), inst.ty);
    b.replace(value);
}

fn compare_and_swap(b: &mut Builder, access: Access, failure: Ordering) {
    let has_pair = b.target.has(Syntax::CmpXchgPair);
    let (pair, ty) = (b.body[b.current()].ty, b.type_of(b.operand(1)));
    if has_pair && (!b.module.types.is_pointer(ty) || b.target.has(Legacy::CmpXchgOfPointers)) {
        return;
    }
    operand_to_integer(b, 1);
    operand_to_integer(b, 2);
    let (expected, swap) = (b.operand(1), b.emit_copy());
    let integer = b.type_of(expected);
    let (old, swapped) = if has_pair {
        b.body[swap].ty = b.module.types.literal_struct(&[integer, TypeId::I1], false);
        (b.extract_value(swap.into(), &[0]), b.extract_value(swap.into(), &[1]))
    } else {
        // A strong exchange is a valid weak one, and it succeeds just if the values are equal.
        // The ordering on success already covers that on failure.
        b.body[swap].op = Op::CmpXchg { access, failure, weak: false };
        b.body[swap].ty = integer;
        (swap.into(), b.cmp(Predicate::Eq, swap.into(), expected))
    };
    let old = b.reinterpret(old, ty);
    let result = b.record(pair, &[old, swapped]);
    b.replace(result);
}

fn lane_number(b: &mut Builder, index: usize) {
    if !b.target.has(Legacy::AnyLaneNumberType) {
        let (inst, lane) = (b.current(), b.operand(index));
        b.body.operands_mut(inst)[index] = match b.module.constants.as_u64(lane) {
            Some(number) => b.module.int(TypeId::I32, number.into()),
            None => b.resize(lane, TypeId::I32, false),
        };
    }
}

fn vector_gep(b: &mut Builder) -> Result<()> {
    let inst = b.body[b.current()];
    let operands = b.body.operands(b.current()).to_vec();
    let pointers = b.lane_by_lane(inst.ty, &operands, |b, ty, operands| {
        let gep = b.emit_inst(inst.op, ty, operands);
        b.body[gep].flags = inst.flags;
        Ok(gep.into())
    })?;
    b.replace(pointers);
    Ok(())
}
