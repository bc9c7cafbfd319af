//! Atomic, vector and wide instructions in the narrower forms of LLVM 3.

use crate::error::Result;
use crate::translate::dialect::{Legacy, Syntax, Target};
use crate::translate::model::{
    Access, BinaryOp, Body, ConstKind, FastMap, FastSet, Module, Op, Ordering, Predicate, TypeId,
    Value,
};
use crate::translate::rewrite::{Builder, sweep};

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    for id in module.constants.ids() {
        let constant = module.constants[id];
        if matches!(constant.kind, ConstKind::Expr { op: Op::Gep { .. }, .. })
            && module.types.lanes(constant.ty).is_some()
        {
            target.require(Legacy::VectorGep)?;
        }
    }
    if !target.has(Syntax::CmpXchgPair) {
        module.for_each_body(|module, _, body| {
            keep_only_old_values(module, body);
            Ok(())
        })?;
    }
    sweep(module, target, |b| {
        let inst = b.body[b.current()];
        match inst.op {
            Op::CmpXchg { access, failure, .. } => compare_and_swap(b, access, failure),
            Op::Load(access) | Op::Store(access) if access.is_atomic() => load_or_store(b),
            Op::Binary(BinaryOp::Mul)
                if b.type_bits(inst.ty) > u128::BITS && !target.has(Legacy::AnyProductWidth) =>
            {
                let factors = [b.operand(0), b.operand(1)];
                let product = b.lane_by_lane(inst.ty, &factors, long_multiplication)?;
                b.replace(product);
            }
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

/// A `cmpxchg` whose one use takes the old value right after it is the instruction of these
/// releases, and is what reading their text makes of that.
fn keep_only_old_values(module: &Module, body: &mut Body) {
    let swaps = body.inst_ids().filter(|&inst| matches!(body[inst].op, Op::CmpXchg { .. }));
    let mut uses: FastMap<Value, u32> = swaps.map(|swap| (swap.into(), 0)).collect();
    if uses.is_empty() {
        return;
    }
    for &operand in body.inst_ids().flat_map(|inst| body.operands(inst)) {
        uses.entry(operand).and_modify(|count| *count += 1);
    }
    for block in body.layout.clone() {
        let mut merged = FastSet::default();
        for position in 1..body.insts_of(block).len() {
            let [swap, user] = [position - 1, position].map(|at| body.insts_of(block)[at]);
            if let (Op::CmpXchg { access, failure, .. }, Op::ExtractValue(path)) =
                (body[swap].op, body[user].op)
                && body.indices[path] == [0]
                && body.operands(user) == [swap.into()]
                && uses.get(&swap.into()) == Some(&1)
                && module.types.int_bits(body[user].ty).is_some()
            {
                body[user].op = Op::CmpXchg { access, failure, weak: false };
                let operands = body.operands(swap).to_vec();
                body.set_operands(user, &operands);
                merged.insert(swap);
            }
        }
        body.retain_insts(block, |inst, _| !merged.contains(&inst));
    }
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
    b.body.set_attachments(load, &[]);
    let value = b.reinterpret(load.into(), inst.ty);
    b.replace(value);
}

fn compare_and_swap(b: &mut Builder, access: Access, failure: Ordering) {
    let has_pair = b.target.has(Syntax::CmpXchgPair);
    let (pair, ty) = (b.body[b.current()].ty, b.type_of(b.operand(1)));
    if pair == ty
        || has_pair && (!b.module.types.is_pointer(ty) || b.target.has(Legacy::CmpXchgOfPointers))
    {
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

/// By 64-bit digits, since these code generators multiply 128 bits at most.
fn long_multiplication(b: &mut Builder, ty: TypeId, factors: &[Value]) -> Result<Value> {
    const WIDEST: u32 = 4096;
    let (bits, double) = (b.type_bits(ty), b.module.types.int(u128::BITS));
    if bits > WIDEST {
        b.target.require(Legacy::AnyProductWidth)?;
    }
    let places = (0..bits).step_by(u64::BITS as usize);
    let [left, right] = [factors[0], factors[1]].map(|factor| {
        let digit = |place: u32| {
            let moved = b.binary_int(BinaryOp::LShr, factor, place.into());
            let digit = b.resize(moved, TypeId::I64, false);
            (place, b.resize(digit, double, false))
        };
        places.clone().map(digit).collect::<Vec<_>>()
    });
    let mut sum = b.module.int(ty, 0);
    for (left_place, left) in left {
        for &(right_place, right) in right.iter().filter(|it| left_place + it.0 < bits) {
            let product = b.binary(BinaryOp::Mul, left, right);
            let product = b.resize(product, ty, false);
            let term = b.binary_int(BinaryOp::Shl, product, (left_place + right_place).into());
            sum = b.binary(BinaryOp::Add, sum, term);
        }
    }
    Ok(sum)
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
