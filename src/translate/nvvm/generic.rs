//! The intrinsics that belong to no target. libNVVM has few of them, and gets its maths from
//! libdevice.

use super::integers::Operation;
use super::known::is_among;
use super::{Use, ptx, replace_intrinsics};
use crate::Result;
use crate::translate::lower::{Builder, IntrinsicUse, Target, sweep};
use crate::translate::model::{BinaryOp, FloatKind, Module, Op, TypeId, Value};
use crate::translate::{Dialect, Report};

/// What becomes of an intrinsic that there is no plan for here.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Others {
    /// Lowering is still to come.
    AreLeft,
    AreRefused,
}

const IN_EVERY_RELEASE: &str = "nvvm.* dbg.* trap donothing expect.* {sqrt,fma,fmuladd}.*
    {memcpy,memmove,memset}.p* {lifetime,invariant}.{start,end}* convert.{from,to}.fp16*
    {bswap,ctpop,ctlz,cttz}.{i16,i32,i64} {s,u}{add,sub,mul}.with.overflow.{i16,i32,i64}";

const FROM_NVVM_1: &str = "assume sideeffect va_{start,copy,end}
    {minnum,maxnum,bitreverse,fshl,fshr}.*";

/// Those that libdevice has under the same name.
const IN_LIBDEVICE: &[&str] = &[
    "acos", "asin", "atan", "atan2", "cos", "cosh", "exp", "exp10", "exp2", "frexp", "ldexp",
    "log", "log10", "log2", "pow", "powi", "round", "sin", "sinh", "tan", "tanh",
];

/// Those that are one PTX instruction, with libNVVM's intrinsic for it. Its `round` is to even.
const INSTRUCTIONS: &[(&str, &str)] = &[
    ("ceil", "ceil"),
    ("fabs", "fabs"),
    ("floor", "floor"),
    ("nearbyint", "round"),
    ("rint", "round"),
    ("roundeven", "round"),
    ("trunc", "trunc"),
];

const LEGACY_INSTRUCTIONS: &[(&str, &str)] = &[("maxnum", "fmax"), ("minnum", "fmin")];

enum Plan {
    Maths(Maths),
    /// What lowering would make of it for a release that lacks it.
    Expand(&'static str),
    Integer(Operation),
    Inline(&'static str),
    UnknownSize,
    Prefetch,
    Refuse(String),
}

#[derive(Clone, Copy)]
enum Maths {
    Libdevice(&'static str),
    Instruction(&'static str),
}

pub(super) fn rewrite(
    module: &mut Module,
    target: &Target,
    others: Others,
    report: &mut Report,
) -> Result<()> {
    make_way_for_libdevice(module, target)?;
    let plan = |name: &str| plan(name, target.dialect, others);
    replace_intrinsics(module, target, plan, |b, plan, call| apply(b, plan, call, report))?;
    if others == Others::AreLeft { sweep(module, target, remainder) } else { Ok(()) }
}

/// A module's own `__nv_sinf` that stands for `llvm.sin` would come to call itself.
fn make_way_for_libdevice(module: &mut Module, target: &Target) -> Result<()> {
    for id in module.global_ids() {
        let global = &module.globals[id];
        let (Some(own), Some(body)) = (global.name().strip_prefix(b"__nv_"), global.body()) else {
            continue;
        };
        let is_own = |stem: &[u8]| matches!(own.strip_prefix(stem), Some(b"" | b"f"));
        let stands_for_itself = body.inst_ids().any(|inst| match body[inst].op {
            Op::Binary(BinaryOp::FRem) => is_own(b"fmod"),
            Op::Call(_) => body.operands(inst)[0].as_global().is_some_and(|callee| {
                let mut words = module.globals[callee].name().split(|&byte| byte == b'.');
                let stem = words.nth(1).filter(|_| module.globals[callee].is_intrinsic());
                IN_LIBDEVICE.iter().any(|it| Some(it.as_bytes()) == stem && is_own(it.as_bytes()))
            }),
            _ => false,
        });
        if stands_for_itself && global.linkage.is_local() {
            let name = [global.name(), b".local"].concat();
            module.rename_global(id, &name);
        } else if stands_for_itself {
            let construct = format!("this definition of {}", global.display_name());
            let reason = "it would call itself in place of libdevice, so make it internal";
            return Err(target.refusal_because(&construct, reason));
        }
    }
    Ok(())
}

fn plan(name: &str, dialect: Dialect, others: Others) -> Option<Plan> {
    let is_legacy = dialect == Dialect::NVVM_LEGACY;
    let stem = name.split('.').next()?;
    let mut instructions =
        INSTRUCTIONS.iter().chain(if is_legacy { LEGACY_INSTRUCTIONS } else { &[] });
    if let Some(&function) = IN_LIBDEVICE.iter().find(|&&function| function == stem) {
        return Some(Plan::Maths(Maths::Libdevice(function)));
    }
    if let Some(&(_, instruction)) = instructions.find(|row| row.0 == stem) {
        return Some(Plan::Maths(Maths::Instruction(instruction)));
    }
    Some(match stem {
        "copysign" => Plan::Expand("copysign"),
        "canonicalize" => Plan::Expand("canonicalize"),
        "objectsize" => Plan::UnknownSize,
        "prefetch" => Plan::Prefetch,
        "readcyclecounter" => Plan::Inline("mov.u64 $0, %clock64;"),
        "readsteadycounter" => Plan::Inline("mov.u64 $0, %globaltimer;"),
        "debugtrap" => Plan::Inline("brkpt;"),
        _ if others == Others::AreLeft || is_among(IN_EVERY_RELEASE, name) => return None,
        _ if !is_legacy && is_among(FROM_NVVM_1, name) => return None,
        _ => Operation::find(name)
            .map_or_else(|| Plan::Refuse(format!("the intrinsic `llvm.{name}`")), Plan::Integer),
    })
}

fn apply(b: &mut Builder, plan: &Plan, call: Use, report: &mut Report) -> Result<Option<Value>> {
    let Use { result, ref arguments } = call;
    Ok(Some(match *plan {
        Plan::Maths(maths) => maths.on_lanes(b, result, arguments)?,
        Plan::Expand(name) => b.expand(IntrinsicUse { name, result, arguments })?,
        Plan::Integer(operation) => operation.expand(b, &call)?,
        Plan::Inline(text) => ptx::inline(b, text, result, &[])?,
        Plan::UnknownSize => {
            let wants_least =
                arguments.get(1).and_then(|&flag| b.module.constants.as_u64(flag)) == Some(1);
            b.module.int(result, if wants_least { 0 } else { -1 })
        }
        Plan::Prefetch => {
            report.add("intrinsic `llvm.prefetch`", 1);
            return Ok(None);
        }
        Plan::Refuse(ref construct) => {
            return Err(b.target.refusal_because(construct, "libNVVM lacks it"));
        }
    }))
}

/// libNVVM computes `frem` from a rounded quotient, which gives even the wrong sign.
fn remainder(b: &mut Builder) -> Result<()> {
    let inst = b.body[b.current()];
    if inst.op == Op::Binary(BinaryOp::FRem) {
        let operands = [b.operand(0), b.operand(1)];
        let value = Maths::Libdevice("fmod").on_lanes(b, inst.ty, &operands)?;
        b.replace(value);
    }
    Ok(())
}

impl Maths {
    fn on_lanes(self, b: &mut Builder, result: TypeId, arguments: &[Value]) -> Result<Value> {
        b.lane_by_lane(result, arguments, |b, result, arguments| {
            self.on_scalars(b, result, arguments)
        })
    }

    /// A narrower type than `float` is computed as that.
    fn on_scalars(self, b: &mut Builder, result: TypeId, arguments: &[Value]) -> Result<Value> {
        let ty = arguments.first().map_or(result, |&first| b.type_of(first));
        let wide = match b.module.types.float_kind(ty) {
            Some(FloatKind::Half | FloatKind::BFloat | FloatKind::Float) => TypeId::FLOAT,
            Some(FloatKind::Double) => TypeId::DOUBLE,
            _ => {
                let construct = format!("maths on `{}`", b.module.types.display(ty));
                return Err(b
                    .target
                    .refusal_because(&construct, "libdevice has `float` and `double`"));
            }
        };
        let (Self::Libdevice(name) | Self::Instruction(name)) = self;
        let call = IntrinsicUse { name, result, arguments };
        Ok(b.call_maths(call, wide, |b, arguments| self.call(b, wide, arguments)))
    }

    fn call(self, b: &mut Builder, ty: TypeId, arguments: &[Value]) -> Value {
        let by_type = |float, double| if ty == TypeId::FLOAT { float } else { double };
        match self {
            Self::Libdevice(name) => {
                b.call_named(&format!("__nv_{name}{}", by_type("f", "")), ty, arguments)
            }
            Self::Instruction(name) => {
                ptx::intrinsic(b, &format!("{name}.{}", by_type("f", "d")), ty, arguments)
            }
        }
    }
}
