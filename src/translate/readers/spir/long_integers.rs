//! Integers of 65 to 128 bits, which the optimiser makes of closed-form loops and of the upper half
//! of a product. Each is kept as `<2 x i64>`, the lower word first, with zeros above its own bits.

use super::refusal;
use crate::error::Result;
use crate::translate::dialect::Target;
use crate::translate::model::BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use crate::translate::model::{
    BinaryOp, Body, CastOp, ConstKind, Module, Op, Predicate, TypeId, Types, Value,
};
use crate::translate::rewrite::{Builder, Editor};

const WORD: u32 = u64::BITS;

/// The lower and the upper word.
type Words = [Value; 2];

fn long_width(types: &Types, ty: TypeId) -> Option<u32> {
    types.int_bits(ty).filter(|bits| (WORD + 1..=2 * WORD).contains(bits))
}

pub(crate) fn split(module: &mut Module, body: &mut Body, target: &Target) -> Result<()> {
    // Of each instruction's result and of its first long operand.
    let mut widths = vec![[None; 2]; body.insts.len()];
    for inst in body.inst_ids().filter(|&inst| !matches!(body[inst].op, Op::Debug(_))) {
        let mut operands = body.operands(inst).iter().map(|&value| module.type_of(body, value));
        let operand = operands.find_map(|ty| long_width(&module.types, ty));
        widths[inst.index()] = [long_width(&module.types, body[inst].ty), operand];
    }
    if widths.iter().all(|both| *both == [None; 2]) {
        return Ok(());
    }
    if let Some(bits) = body.args.iter().find_map(|arg| long_width(&module.types, arg.ty)) {
        return Err(refusal(&format!("a parameter of type `i{bits}`")));
    }
    // Types change first, since a use may be visited before its definition.
    let pair = module.types.vector(TypeId::I64, 2);
    for (inst, [result, _]) in body.insts.items_mut().iter_mut().zip(&widths) {
        inst.ty = if result.is_some() { pair } else { inst.ty };
    }
    let mut editor = Editor::new(module, body);
    while let Some(inst) = editor.advance() {
        let [result, operand] = widths[inst.index()];
        if let Some(bits) = result.or(operand) {
            split_instruction(&mut Builder::new(&mut editor, target), bits, result, operand)?;
        }
    }
    Ok(())
}

fn split_instruction(
    b: &mut Builder,
    bits: u32,
    result: Option<u32>,
    operand: Option<u32>,
) -> Result<()> {
    let inst = b.current();
    let (op, ty) = (b.body[inst].op, b.body[inst].ty);
    for index in 0..b.body.operands(inst).len() {
        let constant = b.operand(index);
        b.body.operands_mut(inst)[index] = split_constant(b.module, constant)?;
    }
    let words = |b: &mut Builder, index| {
        let value = b.operand(index);
        [0, 1].map(|lane| b.lane(value, lane))
    };
    let [low, mut high] = match (op, operand) {
        (Op::Phi | Op::Select | Op::Freeze, _) => return Ok(()),
        (Op::Cmp(predicate), _) => {
            let operands = [words(b, 0), words(b, 1)];
            let holds = compare(b, predicate, operands, bits);
            b.replace(holds);
            return Ok(());
        }
        (Op::Cast(CastOp::Trunc), _) if result.is_none() => {
            let [low, _] = words(b, 0);
            let value = b.resize(low, ty, false);
            b.replace(value);
            return Ok(());
        }
        // To a still longer integer.
        (Op::Cast(CastOp::ZExt | CastOp::SExt), _) if result.is_none() => {
            return Err(refusal(&format!("the type `{}`", b.module.types.display(ty))));
        }
        (Op::Cast(CastOp::Trunc | CastOp::ZExt), Some(_)) => words(b, 0),
        (Op::Cast(CastOp::SExt), Some(from)) => {
            let value = words(b, 0);
            extend_sign(b, value, from)
        }
        (Op::Cast(cast @ (CastOp::ZExt | CastOp::SExt)), None) => {
            let value = b.operand(0);
            let low = b.resize(value, TypeId::I64, cast == CastOp::SExt);
            [
                low,
                if cast == CastOp::SExt { b.binary_int(AShr, low, 63) } else { b.int_like(low, 0) },
            ]
        }
        (Op::Binary(op @ (Add | Sub | Mul | And | Or | Xor | Shl | LShr | AShr)), _) => {
            let (left, right) = (words(b, 0), words(b, 1));
            let left = if op == AShr { extend_sign(b, left, bits) } else { left };
            compute(b, op, left, right)
        }
        _ => return Err(refusal(&format!("`{}` with the type `i{bits}`", op.name()))),
    };
    if bits < 2 * WORD {
        high = b.binary_int(And, high, (1 << (bits - WORD)) - 1);
    }
    let blank = b.module.null(ty);
    let half = b.insert_element(blank, low, 0);
    let whole = b.insert_element(half, high, 1);
    b.replace(whole);
    Ok(())
}

fn split_constant(module: &mut Module, value: Value) -> Result<Value> {
    let Some(bits) = long_width(&module.types, module.type_of_constant(value)) else {
        return Ok(value);
    };
    let mut words: Vec<u64> = match module.constants.kind_of(value) {
        Some(&ConstKind::WideInt(words)) => module.constants.words(words).collect(),
        Some(ConstKind::Undef | ConstKind::Poison) => Vec::new(),
        _ => return Err(refusal(&format!("a constant expression of type `i{bits}`"))),
    };
    words.resize(2, 0);
    let lanes: Vec<_> = words.iter().map(|&word| module.int(TypeId::I64, word.into())).collect();
    let pair = module.types.vector(TypeId::I64, 2);
    Ok(module.aggregate(pair, &lanes))
}

fn extend_sign(b: &mut Builder, [low, high]: Words, bits: u32) -> Words {
    let unused = (2 * WORD - bits).into();
    let raised = b.binary_int(Shl, high, unused);
    [low, b.binary_int(AShr, raised, unused)]
}

fn compare(b: &mut Builder, predicate: Predicate, mut operands: [Words; 2], bits: u32) -> Value {
    use Predicate::{Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    let unsigned = match predicate {
        Sgt => Ugt,
        Sge => Uge,
        Slt => Ult,
        Sle => Ule,
        other => other,
    };
    if unsigned != predicate {
        operands = operands.map(|words| extend_sign(b, words, bits));
    }
    let [left, right] = operands;
    let is_tied = b.cmp(Eq, left[1], right[1]);
    let (by_low, by_high) =
        (b.cmp(unsigned, left[0], right[0]), b.cmp(predicate, left[1], right[1]));
    b.select(is_tied, by_low, by_high)
}

fn compute(b: &mut Builder, op: BinaryOp, left: Words, right: Words) -> Words {
    if matches!(op, Shl | LShr | AShr) {
        return shift(b, op, left, right[0]);
    }
    let low = b.binary(op, left[0], right[0]);
    if op == Mul {
        let crossed = [b.binary(Mul, left[0], right[1]), b.binary(Mul, left[1], right[0])];
        let upper = upper_product(b, left[0], right[0]);
        return [low, crossed.into_iter().fold(upper, |sum, term| b.binary(Add, sum, term))];
    }
    let high = b.binary(op, left[1], right[1]);
    let carries = match op {
        Add => b.cmp(Predicate::Ult, low, left[0]),
        Sub => b.cmp(Predicate::Ult, left[0], right[0]),
        _ => return [low, high],
    };
    let carry = b.resize(carries, TypeId::I64, false);
    [low, b.binary(op, high, carry)]
}

/// From the four products of their halves.
fn upper_product(b: &mut Builder, left: Value, right: Value) -> Value {
    let halves = |b: &mut Builder, word| {
        [b.binary_int(And, word, u32::MAX.into()), b.binary_int(LShr, word, 32)]
    };
    let times_plus = |b: &mut Builder, one, other, term| {
        let product = b.binary(Mul, one, other);
        b.binary(Add, product, term)
    };
    let (left, right) = (halves(b, left), halves(b, right));
    let lowest = b.binary(Mul, left[0], right[0]);
    let carry = b.binary_int(LShr, lowest, 32);
    let first = times_plus(b, left[1], right[0], carry);
    let first = halves(b, first);
    let second = times_plus(b, left[0], right[1], first[0]);
    let carry = b.binary_int(LShr, second, 32);
    let highest = times_plus(b, left[1], right[1], first[1]);
    b.binary(Add, highest, carry)
}

fn shift(b: &mut Builder, op: BinaryOp, [low, high]: Words, amount: Value) -> Words {
    // Bits leave the first word and enter the second.
    let (first, second, along, against) =
        if op == Shl { (low, high, Shl, LShr) } else { (high, low, LShr, Shl) };
    let within = b.binary_int(And, amount, 63);
    let (rest, moved) = (b.binary_int(Xor, within, 63), b.binary(op, first, within));
    // In two steps, since a shift by the whole width is undefined.
    let leaving = b.binary_int(against, first, 1);
    let (leaving, staying) = (b.binary(against, leaving, rest), b.binary(along, second, within));
    let joined = b.binary(Or, staying, leaving);
    let fill = if op == AShr { b.binary_int(AShr, high, 63) } else { b.int_like(low, 0) };
    let is_far = b.cmp_int(Predicate::Uge, amount, WORD.into());
    let (first, second) = (b.select(is_far, fill, moved), b.select(is_far, moved, joined));
    if op == Shl { [first, second] } else { [second, first] }
}
