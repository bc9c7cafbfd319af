//! The intrinsics that belong to no target. libNVVM gets its maths from libdevice and from its own
//! intrinsics. Lowering deals with the others that it lacks.

use super::integers::Operation;
use super::ptx;
use crate::error::Result;
use crate::translate::catalog::library::IN_LIBDEVICE;
use crate::translate::catalog::{Intrinsic, ids};
use crate::translate::dialect::Target;
use crate::translate::model::{BinaryOp, FloatKind, Global, Module, Op, TypeId, Types, Value};
use crate::translate::rewrite::{Builder, Losses, Use, replace_intrinsics, sweep};

/// Those that are one PTX instruction, with libNVVM's intrinsic for it. Its `round` is to even.
const INSTRUCTIONS: &[(Intrinsic, &str)] = &[
    (ids::CEIL, "ceil"),
    (ids::FABS, "fabs"),
    (ids::FLOOR, "floor"),
    (ids::NEARBYINT, "round"),
    (ids::RINT, "round"),
    (ids::ROUNDEVEN, "round"),
    (ids::TRUNC, "trunc"),
];

/// The same, for a libNVVM that lacks the intrinsic.
const FALLBACKS: &[(Intrinsic, &str)] = &[(ids::MAXNUM, "fmax"), (ids::MINNUM, "fmin")];

enum Plan {
    Maths(Maths),

    Integer(Operation),
    Inline(&'static str),
    UnknownSize,
    Prefetch,
}

#[derive(Clone, Copy)]
enum Maths {
    Libdevice(&'static str),
    Instruction(&'static str),
}

pub(crate) fn rewrite(module: &mut Module, target: &Target, losses: &mut Losses) -> Result<()> {
    make_way_for_libdevice(module, target)?;
    let plan = |_: &Types, global: &Global| plan(global.intrinsic()?, target);
    replace_intrinsics(module, target, plan, |b, plan, call| apply(b, plan, call, losses))?;
    sweep(module, target, remainder)
}

/// As [`rewrite`], for the calls that lowering made, and for integers of the widths that it left.
pub(crate) fn rewrite_after_lowering(
    module: &mut Module,
    target: &Target,
    losses: &mut Losses,
) -> Result<()> {
    make_way_for_libdevice(module, target)?;
    let plan = |types: &Types, global: &Global| {
        let intrinsic = global.intrinsic()?;
        let operand =
            *types.as_function(global.value_type)?.params.first().unwrap_or(&TypeId::VOID);
        match Operation::of(intrinsic) {
            Some(_) if matches!(operand, TypeId::I16 | TypeId::I32 | TypeId::I64) => None,
            Some(operation) => Some(Plan::Integer(operation)),
            None => plan(intrinsic, target),
        }
    };
    replace_intrinsics(module, target, plan, |b, plan, call| apply(b, plan, call, losses))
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
            Op::Call(_) => module.intrinsic(body.operands(inst)[0]).is_some_and(|callee| {
                IN_LIBDEVICE.contains(&callee) && is_own(callee.name().as_bytes())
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

fn plan(intrinsic: Intrinsic, target: &Target) -> Option<Plan> {
    if IN_LIBDEVICE.contains(&intrinsic) {
        return Some(Plan::Maths(Maths::Libdevice(intrinsic.name())));
    }
    let fallbacks = if target.profile().compiles(intrinsic) { &[] } else { FALLBACKS };
    if let Some(&(_, instruction)) =
        INSTRUCTIONS.iter().chain(fallbacks).find(|row| row.0 == intrinsic)
    {
        return Some(Plan::Maths(Maths::Instruction(instruction)));
    }
    Some(match intrinsic {
        ids::OBJECTSIZE => Plan::UnknownSize,
        ids::PREFETCH => Plan::Prefetch,
        ids::READCYCLECOUNTER => Plan::Inline("mov.u64 $0, %clock64;"),
        ids::READSTEADYCOUNTER => Plan::Inline("mov.u64 $0, %globaltimer;"),
        ids::DEBUGTRAP => Plan::Inline("brkpt;"),
        _ => return None,
    })
}

fn apply(b: &mut Builder, plan: &Plan, call: Use, losses: &mut Losses) -> Result<Option<Value>> {
    let Use { result, ref arguments } = call;
    Ok(Some(match *plan {
        Plan::Maths(maths) => maths.on_lanes(b, result, arguments)?,

        Plan::Integer(operation) => operation.expand(b, &call)?,
        Plan::Inline(text) => ptx::inline(b, text, result, &[])?,
        Plan::UnknownSize => {
            let wants_least =
                arguments.get(1).and_then(|&flag| b.module.constants.as_u64(flag)) == Some(1);
            b.module.int(result, if wants_least { 0 } else { -1 })
        }
        Plan::Prefetch => {
            losses.add_named("intrinsic `llvm.prefetch`", 1);
            return Ok(None);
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

        Ok(b.call_maths(result, arguments, wide, |b, arguments| self.call(b, wide, arguments)))
    }

    fn call(self, b: &mut Builder, ty: TypeId, arguments: &[Value]) -> Value {
        let by_type = |float, double| if ty == TypeId::FLOAT { float } else { double };
        match self {
            Self::Libdevice(name) => {
                b.call_named(format!("__nv_{name}{}", by_type("f", "")), ty, arguments)
            }
            Self::Instruction(name) => {
                ptx::intrinsic(b, &format!("{name}.{}", by_type("f", "d")), ty, arguments)
            }
        }
    }
}
