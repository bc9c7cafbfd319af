//! What intrinsics ask of their types and metadata, where LLVM's table of signatures allows more
//! and the verifier of some host does not look.

use crate::error::{Result, fail};
use crate::ir::metadata::form::{Form, is_among};
use crate::{Metadata, Module, Type, TypeKind, Value, sys};

/// The table lets any integer or float be a vector.
const SCALAR: &str = "alloc.token.id|annotation|convert.from.fp16|convert.to.fp16|coro.align|coro.size|\
    experimental.get.vector.length|get.dynamic.area.offset|get.fpenv|get.fpmode|load.relative|\
    loop.decrement|loop.decrement.reg|memcpy*|memmove*|memset*|objectsize|read_register|\
    read_volatile_register|set.fpenv|set.fpmode|set.loop.iterations|start.loop.iterations|\
    test.set.loop.iterations|test.start.loop.iterations|vscale|write_register";

/// The table lets these take a vector of anything.
const OF_FLOATS: &str = "vp.ceil|vp.copysign|vp.fabs|vp.fadd|vp.fcmp|vp.fdiv|vp.floor|vp.fma|\
    vp.fmul|vp.fmuladd|vp.fneg|vp.frem|vp.fsub|vp.is.fpclass|vp.max*|vp.min*|vp.nearbyint|\
    vp.reduce.f*|vp.rint|vp.round*|vp.sqrt|vector.partial.reduce.fadd|vector.reduce.f*";
const OF_INTEGERS: &str = "vp.abs|vp.add|vp.and|vp.ashr|vp.bitreverse|vp.bswap|vp.ctlz|vp.ctpop|\
    vp.cttz*|vp.fshl|vp.fshr|vp.icmp|vp.lshr|vp.mul|vp.or|vp.reduce.add|vp.reduce.and|\
    vp.reduce.mul|vp.reduce.or|vp.reduce.s*|vp.reduce.u*|vp.reduce.xor|vp.sadd.sat|vp.sdiv|vp.shl|\
    vp.smax|vp.smin|vp.srem|vp.ssub.sat|vp.sub|vp.uadd.sat|vp.udiv|vp.umax|vp.umin|vp.urem|\
    vp.usub.sat|vp.xor|experimental.cttz.elts|experimental.vector.match|\
    experimental.vector.partial.reduce.add|vector.partial.reduce.add";

/// The table lets each type have lanes of its own.
const LANE_BY_LANE: &str = "fptosi.sat|fptoui.sat|frexp|ldexp|llrint|lrint|scmp|ucmp";

const GIVE_MASKS: &str = "get.active.lane.mask|loop.dependence.*";

const OF_REGISTERS: &str = "read_register|read_volatile_register|write_register";

/// Checks the types of a call by name. Unlike other functions, an intrinsic can take or give a token.
#[track_caller]
pub(super) fn check_parts(
    module: &Module,
    name: &str,
    result: Type<'_>,
    params: &[Type<'_>],
) -> Result<()> {
    // LLVM's printer follows their tokens and indices without a check.
    const OF_STATEPOINTS: &str = "llvm.experimental.gc.relocate*|llvm.experimental.gc.result*|llvm.experimental.gc.statepoint*";
    if is_among(OF_STATEPOINTS, name) {
        fail!(InvalidArgument, "`{name}` is built by `statepoint`, `gc_result` and `gc_relocate`");
    }
    module.check_type(result)?;
    if !result.is_void() && !result.is_token() {
        module.check_parts("a result", &[result])?;
    }
    for &param in params.iter().filter(|param| !param.is_token()) {
        module.check_parts("a parameter", &[param])?;
    }
    Ok(())
}

/// `name` has no suffixes, and LLVM's table allows the signature.
#[track_caller]
pub(in crate::ir) fn check_types(name: &str, signature: Type<'_>) -> Result<()> {
    let (result, params, _) = signature.signature().unwrap_or((signature, &[], false));
    let is_vector = |ty: &Type<'_>| ty.kind() == TypeKind::Vector;
    let Some(vector) = params.iter().copied().chain([result]).find(is_vector) else {
        return Ok(());
    };
    let short = name.strip_prefix("llvm.").unwrap_or(name);
    let has_lanes_of = |vector: Type<'_>| {
        let single = [result];
        let mut all = params.iter().chain(result.fields().unwrap_or(&single));
        all.all(|ty| ty.lanes() == vector.lanes())
    };
    let wanted = match vector.lane().kind() {
        _ if is_among(SCALAR, short) => "no vector",
        _ if is_among(LANE_BY_LANE, short) && !has_lanes_of(vector) => "types with the same lanes",
        _ if is_among(GIVE_MASKS, short) && !result.lane().is_int(1) => "a result of `i1` lanes",
        TypeKind::Int | TypeKind::Pointer if is_among(OF_FLOATS, short) => "a vector of floats",
        TypeKind::Float | TypeKind::Pointer if is_among(OF_INTEGERS, short) => {
            "a vector of integers"
        }
        _ => return Ok(()),
    };
    fail!(TypeMismatch, "the intrinsic `{name}` takes {wanted}, and is used as `{signature}`")
}

/// LLVM's table allows the arguments.
#[track_caller]
pub(super) fn check_arguments(name: &str, args: &[Value<'_>]) -> Result<()> {
    /// The back end writes a load and a store for every few bytes.
    const MOST_INLINE: u128 = 1 << 24;
    if is_among("llvm.memcpy.inline|llvm.memset.inline", name)
        && let Some(len) = args[2].to_bits().filter(|&len| len > MOST_INLINE)
    {
        fail!(LimitExceeded, "`{name}` takes up to {MOST_INLINE} bytes, not {len}");
    }
    Ok(())
}

#[track_caller]
pub(super) fn check_metadata(name: &str, given: &[Metadata<'_>]) -> Result<()> {
    let (form, checked, words) = match name.strip_prefix("llvm.").unwrap_or(name) {
        _ if given.is_empty() => return Ok(()),
        "dbg.label" => (Form::DebugNode, given, "debug info"),
        "dbg.addr" | "dbg.assign" | "dbg.declare" | "dbg.value" => {
            (Form::DebugNode, given.get(1..3).unwrap_or(given), "debug info")
        }
        short if is_among(OF_REGISTERS, short) => {
            (Form::Node(&[Form::Text], &[Form::Any]), given, "a node with the name of a register")
        }
        _ => return Ok(()),
    };
    if let Some(wrong) = checked.iter().find(|&&item| !form.admits(item)) {
        fail!(InvalidArgument, "`{name}` takes {words}, not `{wrong}`");
    }
    Ok(())
}

impl Module {
    /// Checks the calls of intrinsics, which may have come from parsed IR. The module is valid.
    #[track_caller]
    pub(in crate::ir) fn check_intrinsics(&self) -> Result<()> {
        for function in self.functions() {
            let Some(name) = function.intrinsic_name() else { continue };
            // SAFETY: the function is live.
            if unsafe { sys::LLVMGetFirstUse(function.raw()) }.is_null() {
                continue;
            }
            check_types(&name, function.value_type())?;
            if !is_among(OF_REGISTERS, &name["llvm.".len()..]) {
                continue;
            }
            for call in function.users()? {
                // SAFETY: in a valid module it is a call, whose first argument wraps metadata.
                let raw = unsafe { sys::LLVMValueAsMetadata(sys::LLVMGetOperand(call.raw(), 0)) };
                check_metadata(&name, self.metadata_from(raw).as_slice())?;
            }
        }
        Ok(())
    }
}
