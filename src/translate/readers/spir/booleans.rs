//! A boolean is no number in SPIR-V. The translator aborts on arithmetic with `i1`, takes `trunc`
//! for a test against zero, and takes `sitofp` of `true` for 1, so all of these go through `i32`.

use crate::error::Result;
use crate::translate::model::BinaryOp::{AShr, And, Or, SDiv, SRem, Xor};
use crate::translate::model::CastOp::{FpToSi, FpToUi, SiToFp, Trunc};
use crate::translate::model::Predicate::{Eq, Ne, Sge, Sgt, Sle, Slt};
use crate::translate::model::{ConstKind, Flags, Op, TypeId, Value};
use crate::translate::rewrite::Builder;

pub(crate) fn rewrite(b: &mut Builder) -> Result<()> {
    let inst = b.current();
    let gives_booleans = b.module.types.scalar(b.body[inst].ty) == TypeId::I1;
    match b.body[inst].op {
        Op::Binary(And | Or | Xor) | Op::Cmp(Eq | Ne) => {}
        Op::Binary(op) if gives_booleans => {
            extend_operands(b, matches!(op, SDiv | SRem | AShr));
            compute_in_numbers(b);
        }
        Op::Cast(FpToSi | FpToUi) if gives_booleans => compute_in_numbers(b),
        Op::Cast(Trunc) if gives_booleans => replace_by_low_bit(b, b.operand(0)),
        Op::Cmp(predicate) => extend_operands(b, matches!(predicate, Sgt | Sge | Slt | Sle)),
        Op::Cast(SiToFp) | Op::Gep { .. } => extend_operands(b, true),
        Op::Switch => extend_operands(b, false),
        _ => {}
    }
    Ok(())
}

fn extend_operands(b: &mut Builder, signed: bool) {
    let inst = b.current();
    for index in 0..b.body.operands(inst).len() {
        let operand = b.operand(index);
        if b.module.types.scalar(b.type_of(operand)) != TypeId::I1 {
            continue;
        }
        let wide = b.int_type_like(operand, i32::BITS);
        // The cases of a `switch` must stay constants.
        b.body.operands_mut(inst)[index] = match b.module.constants.kind_of(operand) {
            Some(&ConstKind::Int(bit)) if !signed => b.module.int(wide, bit.into()),
            _ => b.resize(operand, wide, signed),
        };
    }
}

fn compute_in_numbers(b: &mut Builder) {
    let copy = b.emit_copy();
    b.body[copy].ty = b.int_type_like(copy.into(), i32::BITS);
    b.body[copy].flags = Flags::NONE;
    replace_by_low_bit(b, copy.into());
}

fn replace_by_low_bit(b: &mut Builder, number: Value) {
    let bit = b.binary_int(And, number, 1);
    let truth = b.cmp_int(Ne, bit, 0);
    b.replace(truth);
}
