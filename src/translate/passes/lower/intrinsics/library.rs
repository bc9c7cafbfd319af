//! Intrinsics that become the calls of the C library that a newer code generator makes of them.

use super::{Expansion, IntrinsicCall};
use crate::error::Result;
use crate::translate::catalog::{Architecture, AttrKind, Intrinsic, ids};
use crate::translate::dialect::Maths;
use crate::translate::model::{
    AttrListId, AttrSlot, Attribute, Call, CastOp, FloatKind, Predicate, TypeId, Value,
};
use crate::translate::rewrite::Builder;

pub(crate) fn expansion(intrinsic: Intrinsic) -> Option<Expansion> {
    Some(match intrinsic {
        ids::ACOS
        | ids::ASIN
        | ids::ATAN
        | ids::ATAN2
        | ids::COSH
        | ids::EXP10
        | ids::SINH
        | ids::TAN
        | ids::TANH
        | ids::FREXP
        | ids::LDEXP => maths,
        ids::UBSANTRAP => trap,
        ids::OBJC_CLANG_ARC_USE | ids::OBJC_CLANG_ARC_NOOP_USE => keep_alive,
        _ if intrinsic.name().starts_with("objc.") => objective_c,
        _ => return None,
    })
}

/// Calls a function that does not unwind. A local symbol of the same name gets out of its way.
pub(crate) fn call_library(
    b: &mut Builder,
    name: &str,
    result: TypeId,
    arguments: &[Value],
) -> Value {
    let is_indirect = |ty| b.module.types.float_kind(ty) == Some(FloatKind::X86Fp80);
    if b.target.triple.architecture == Architecture::X86_64
        && b.target.triple.is_windows()
        && arguments.iter().any(|&argument| is_indirect(b.type_of(argument)))
    {
        return call_with_addresses(b, name, result, arguments);
    }
    let local = b.module.find_global(name.as_bytes());
    if let Some(local) = local.filter(|&id| b.module.globals[id].linkage.is_local()) {
        b.module.rename_global(local, format!("{name}.local").as_bytes());
    }
    let value = b.call_named(name, result, arguments);
    b.body.has_new_calls = true;
    let mut attributes = b.module.attributes.only_no_unwind();
    // Most 64-bit conventions have the caller extend an `int`.
    let extends = b.target.profile().maths == Maths::C && !b.target.triple.is_x86();
    for (index, &argument) in arguments.iter().enumerate() {
        if extends && b.type_of(argument) == TypeId::I32 {
            let signed = |set: &mut Vec<_>| set.push(Attribute::Flag(AttrKind::SignExt));
            attributes = b.module.attributes.edit(attributes, AttrSlot::Param(index), signed);
        }
    }
    if let Some(call) = value.as_inst().and_then(|inst| b.body.call_mut(inst)) {
        call.attributes = attributes;
    }
    value
}

pub(super) fn maths(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    if b.target.profile().maths == Maths::C && !b.target.triple.has_c_library() {
        return Err(call.refusal(b, "on a target without a C library"));
    }
    b.lane_by_lane(call.result, call.arguments, |b, result, arguments| {
        scalar_maths(b, IntrinsicCall { result, arguments, ..call })
    })
}

/// On 64-bit Windows a `long double` is passed by its address, and returned through a first one.
fn call_with_addresses(b: &mut Builder, name: &str, result: TypeId, arguments: &[Value]) -> Value {
    let is_wide = |b: &Builder, ty| b.module.types.float_kind(ty) == Some(FloatKind::X86Fp80);
    let returned = is_wide(b, result).then(|| b.slot(result));
    let mut passed = Vec::from_iter(returned);
    for &argument in arguments {
        let ty = b.type_of(argument);
        let slot = is_wide(b, ty).then(|| b.slot(ty));
        if let Some(slot) = slot {
            b.store(slot, argument, None);
        }
        passed.push(slot.unwrap_or(argument));
    }
    let value = call_library(b, name, returned.map_or(result, |_| TypeId::VOID), &passed);
    returned.map_or(value, |slot| b.load(result, slot, None))
}

fn scalar_maths(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let [first] = call.take()?;
    let ty = b.type_of(first);
    let (wide, suffix) = match b.module.types.float_kind(ty) {
        None => return Err(call.refusal(b, "on a scalable vector")),
        Some(FloatKind::Half | FloatKind::BFloat | FloatKind::Float) => (TypeId::FLOAT, "f"),
        Some(FloatKind::Double) => (ty, ""),
        Some(FloatKind::Fp128) if !b.target.triple.long_double_is_fp128() => (ty, "f128"),
        Some(_) => (ty, "l"),
    };
    let prefix =
        if call.name() == "exp10" && b.target.triple.mentions("apple") { "__" } else { "" };
    let name = match b.target.profile().maths {
        Maths::Libdevice => format!("__nv_{}{suffix}", call.name()),
        Maths::OpenCl => opencl_name(call.name(), if wide == TypeId::FLOAT { "f" } else { "d" }),
        Maths::C => format!("{prefix}{}{suffix}", call.name()),
    };
    Ok(b.call_maths(call.result, call.arguments, wide, |b, arguments| {
        call_library(b, &name, wide, arguments)
    }))
}

/// The mangled name of OpenCL's built-in for the type whose code is `float`.
fn opencl_name(name: &str, float: &str) -> String {
    let second = match name {
        "atan2" => float,
        "ldexp" => "i",
        "frexp" => "Pi",
        _ => "",
    };
    format!("_Z{}{name}{float}{second}", name.len())
}

impl Builder<'_, '_> {
    /// Has `function` do the work of a scalar intrinsic as C's maths does: on the type `wide`,
    /// with an `int` for any integer, and with a pointer for the second result of `frexp`.
    pub fn call_maths(
        &mut self,
        result: TypeId,
        given: &[Value],
        wide: TypeId,
        function: impl FnOnce(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let ty = given.first().map_or(wide, |&first| self.type_of(first));
        let convert =
            |b: &mut Self, op, value, to| if wide == ty { value } else { b.cast(op, value, to) };

        let mut arguments = Vec::new();
        for &argument in given {
            arguments.push(if self.type_of(argument) == ty {
                convert(self, CastOp::FpExt, argument, wide)
            } else {
                c_int(self, argument)
            });
        }
        let exponent_type = self.module.types.member(result, 1);
        let exponent_slot = exponent_type.map(|_| self.slot(TypeId::I32));
        arguments.extend(exponent_slot);
        let value = function(self, &arguments);
        let value = convert(self, CastOp::FpTrunc, value, ty);

        let Some((slot, exponent_type)) = exponent_slot.zip(exponent_type) else { return value };
        let exponent = self.load(TypeId::I32, slot, None);
        let exponent = self.resize(exponent, exponent_type, true);
        self.record(result, &[value, exponent])
    }
}

/// The nearest `int`.
fn c_int(b: &mut Builder, mut value: Value) -> Value {
    if b.bits(value) > i32::BITS {
        for (within, limit) in [(Predicate::Sgt, i32::MIN), (Predicate::Slt, i32::MAX)] {
            let limit = b.int_like(value, limit.into());
            value = b.pick(within, value, limit);
        }
    }
    b.resize(value, TypeId::I32, true)
}

/// A call may name a function that takes the instruction's place, and gets the kind of check.
fn trap(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    let list = b.body.call(b.current()).map_or(AttrListId::EMPTY, |it| it.attributes);
    let set = b.module.attributes.get(list, AttrSlot::Function);
    let handler = Attribute::find_bytes(set, "trap-func-name").map(<[u8]>::to_vec);
    let Some(handler) = handler.filter(|name| !name.is_empty()) else {
        return Ok(b.call_overloaded(ids::TRAP, &[], TypeId::VOID, &[]));
    };
    let kind = b.resize(call.take::<1>()?[0], TypeId::I32, false);
    b.body.has_new_calls = true;
    Ok(b.call_named(handler, TypeId::VOID, &[kind]))
}

/// Empty assembly is a use to the optimiser of ARC, and every back end takes it.
fn keep_alive(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    for &object in call.arguments {
        let ty = b.type_of(object);
        let function_type = b.module.types.function(TypeId::VOID, &[ty], false);
        let asm = b.module.inline_asm(function_type, b"", b"r", true);
        let attributes = b.module.attributes.only_no_unwind();
        b.emit_call(Call { attributes, ..Call::new(function_type) }, TypeId::VOID, &[asm, object]);
        b.body.has_new_calls = true;
    }
    Ok(b.module.int(TypeId::I1, 0))
}

/// Before they were intrinsics, the optimiser knew these functions by their names.
fn objective_c(b: &mut Builder, call: IntrinsicCall) -> Result<Value> {
    if call.name().starts_with("objc.arc.annotation.") {
        let marker = call.name().replace("objc.", "llvm.");
        return Ok(b.call_named(&marker, call.result, call.arguments));
    }
    Ok(call_library(b, &call.name().replace('.', "_"), call.result, call.arguments))
}
