//! What NVIDIA's libNVVM needs beyond the IR of the LLVM release that it is built on.
//!
//! It takes a subset of that release, and much of what is outside the subset it does not refuse
//! but leaves undefined in the PTX, compiles to something weaker, or crashes on. [`prepare`] runs
//! before lowering, while the module still says what it means; [`finish`] runs after it, and sees
//! what lowering brought in.

mod atomics;
mod by_value;
mod generic;
mod integers;
mod intrinsics;
mod kernels;
mod known;
mod matrices;
mod narrow_floats;
mod ptx;
mod subset;
mod symbols;

use super::dialect::Reader;
use super::lower::{Builder, Target, sweep};
use super::model::{Module, Op, TypeId, Value};
use super::retype::Declared;
use super::{Dialect, Format, Options, Report};
use crate::Result;
use crate::error::fail;

const TRIPLE: &str = "nvptx64-nvidia-cuda";

/// The address spaces of NVPTX.
mod space {
    pub const GENERIC: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const SHARED: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const LOCAL: u32 = 5;
}

/// The only layout that a dialect's libNVVM takes. Lowering moves the module over to it.
pub(crate) fn data_layout(dialect: Dialect) -> Option<&'static str> {
    macro_rules! layout {
        ($wide:literal) => {
            concat!(
                "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-",
                $wide,
                "f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
            )
        };
    }
    match dialect.reader() {
        Reader::NvvmLegacy => Some(layout!("")),
        Reader::Nvvm1 | Reader::Nvvm2 => Some(layout!("i128:128:128-")),
        Reader::Llvm | Reader::Spir => None,
    }
}

pub(crate) fn prepare(
    module: &mut Module,
    options: &Options,
    declared: &mut Declared,
    report: &mut Report,
) -> Result<()> {
    let target = Target::new(module, options.dialect)?;
    check_target(module, &target)?;
    module.triple = TRIPLE.to_owned();

    symbols::prepare(module, &target, report)?;
    if options.dialect == Dialect::NVVM_2 && options.format == Format::Text {
        by_value::pass_as_values(module, &target)?;
    }
    kernels::annotate(module, options.dialect, report);
    intrinsics::rewrite(module, &target)?;
    generic::rewrite(module, &target, generic::Others::AreLeft, report)?;
    sweep(module, &target, atomics::rewrite)?;
    narrow_floats::lower(module, &target, declared)?;
    sweep(module, &target, ptx::freeze)
}

pub(crate) fn finish(module: &mut Module, dialect: Dialect, report: &mut Report) -> Result<()> {
    let target = Target::new(module, dialect)?;
    generic::rewrite(module, &target, generic::Others::AreRefused, report)?;
    subset::check(module, &target)?;
    subset::drop_attributes(module, report);
    symbols::legalise_names(module, &target, report)
}

fn check_target(module: &Module, target: &Target) -> Result<()> {
    let dialect = target.dialect;
    if !target.triple.mentions("nvptx64") {
        let has = match &module.triple[..] {
            "" => "has no target triple".to_owned(),
            triple => format!("is for `{}`", triple.escape_debug()),
        };
        fail!(Unsupported, "dialect {dialect} needs a module for `{TRIPLE}`, and this one {has}");
    }
    for space in [space::GENERIC, space::GLOBAL, space::SHARED, space::CONSTANT, space::LOCAL] {
        let bits = target.layout.pointer(space).bits;
        if bits != u64::BITS {
            fail!(
                Unsupported,
                "dialect {dialect} needs 64-bit pointers, and the data layout gives those of \
                 address space {space} {bits} bits"
            );
        }
    }
    Ok(())
}

/// A call of an intrinsic.
struct Use {
    result: TypeId,
    arguments: Vec<Value>,
}

/// Carries out a plan at each call of the intrinsics for which `plan`, given the name without
/// `llvm.`, has one. `apply` gives the result, if there is any. The declarations go, so that an
/// unused one does no harm.
fn replace_intrinsics<Plan>(
    module: &mut Module,
    target: &Target,
    plan: impl Fn(&str) -> Option<Plan>,
    mut apply: impl FnMut(&mut Builder, &Plan, Use) -> Result<Option<Value>>,
) -> Result<()> {
    let mut plans = Vec::new();
    plans.resize_with(module.globals.len(), || None);
    for id in module.global_ids() {
        let name = String::from_utf8_lossy(module.globals[id].name());
        if let Some(name) = name.strip_prefix("llvm.").filter(|_| module.globals[id].is_intrinsic())
            && let Some(plan) = plan(name)
        {
            plans[id.index()] = Some(plan);
            module.remove_global(id);
        }
    }
    if plans.iter().all(Option::is_none) {
        return Ok(());
    }
    sweep(module, target, |b| {
        let inst = b.current();
        let callee =
            matches!(b.body[inst].op, Op::Call(_)).then(|| b.operand(0).as_global()).flatten();
        let Some(plan) = callee.and_then(|callee| plans.get(callee.index())?.as_ref()) else {
            return Ok(());
        };
        let result = b.body[inst].ty;
        let arguments = b.body.arguments(inst).to_vec();
        match apply(b, plan, Use { result, arguments })? {
            _ if result == TypeId::VOID => b.remove(),
            Some(value) if b.type_of(value) == result => b.replace(value),
            _ => fail!(Verify, "a call of an intrinsic has the wrong signature"),
        }
        Ok(())
    })
}

impl Use {
    fn take<const N: usize>(&self) -> Result<[Value; N]> {
        match self.arguments[..].try_into() {
            Ok(arguments) => Ok(arguments),
            Err(_) => fail!(Verify, "a call of an intrinsic has the wrong number of arguments"),
        }
    }
}
