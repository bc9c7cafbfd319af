//! Portable intrinsics that newer back ends for NVIDIA's GPUs make one instruction of.

use super::{Expansion, IntrinsicCall, library};
use crate::error::Result;
use crate::translate::catalog::{Intrinsic, ids};
use crate::translate::model::{Call, Flags, TypeId, Value};
use crate::translate::rewrite::Builder;

pub(super) fn expansion(intrinsic: Intrinsic) -> Option<Expansion> {
    (intrinsic == ids::TANH).then_some(hyperbolic_tangent)
}

fn hyperbolic_tangent(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    if call.result != TypeId::FLOAT || !b.body[b.current()].flags.contains(Flags::AFN) {
        return library::maths(b, call);
    }
    let function_type = b.module.types.function(call.result, &[call.result], false);
    let asm = b.module.inline_asm(function_type, b"tanh.approx.f32 $0, $1;", b"=f,f", false);
    Ok(b.emit_call(Call::new(function_type), call.result, &[asm, call.take::<1>()?[0]]))
}
