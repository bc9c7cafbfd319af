//! The `spir` dialect: typed LLVM 14 bitcode as the SPIR-V translator wants it.
//!
//! [`prepare`] runs before lowering and turns OpenCL's handles into pointers. [`finish`] runs
//! after it, removes what LLVM 14 has but SPIR-V does not, and says what the pointers of built-ins
//! point to.

mod booleans;
mod built_ins;
mod control_flow;
mod handles;
mod legalize;
mod mangled;
mod memory;
mod subset;
mod widths;

use super::lower::{Target, blame, sweep};
use super::model::{Module, TypeId};
use super::retype::Declared;
use super::{Dialect, Report};
use crate::error::{Error, ErrorKind, Result, fail};

const SPIR_FUNC: u16 = 75;
const SPIR_KERNEL: u16 = 76;

/// The address spaces of SPIR.
mod space {
    pub const PRIVATE: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const CONSTANT: u32 = 2;
    pub const GENERIC: u32 = 4;
}

/// Makes an opaque module one for OpenCL, and declares the types of its handles.
pub(crate) fn prepare(module: &mut Module, declared: &mut Declared) -> Result<()> {
    module.triple = spir_triple(&module.triple)?;
    state_opencl_version(module);
    handles::replace_target_types(module, declared)
}

pub(crate) fn finish(
    module: &mut Module,
    declared: &mut Declared,
    report: &mut Report,
) -> Result<()> {
    let target = &Target::new(module, Dialect::SPIR)?;
    // Each of these may use what a later one removes.
    sweep(module, target, memory::rewrite)?;
    widths::expand_intrinsics(module, target)?;
    sweep(module, target, |b| legalize::rewrite(b, report))?;
    sweep(module, target, booleans::rewrite)?;
    module.for_each_body(|module, id, body| {
        widths::widen(module, body)
            .and_then(|()| control_flow::arrange(body))
            .map_err(|error| blame(error, module, id))
    })?;
    subset::check(module)?;
    memory::list_indirect_variables(module)?;
    use_spir_conventions(module);
    built_ins::declare(module, declared);
    Ok(())
}

fn spir_triple(triple: &str) -> Result<String> {
    let (architecture, rest) = triple.split_at(triple.find('-').unwrap_or(triple.len()));
    match architecture {
        "spir" | "spir64" => Ok(triple.to_owned()),
        _ if architecture.starts_with("spirv32") => Ok(format!("spir{rest}")),
        _ if architecture.starts_with("spirv64") => Ok(format!("spir64{rest}")),
        _ => fail!(
            Unsupported,
            "dialect spir takes a module for `spir64-unknown-unknown` or `spir-unknown-unknown`, \
             but this one's triple is `{triple}`"
        ),
    }
}

/// Without a version the translator takes built-ins for ordinary functions, which no driver has.
fn state_opencl_version(module: &mut Module) {
    const NAME: &[u8] = b"opencl.ocl.version";
    const VERSION: [i128; 2] = [1, 2];
    if module.metadata.named(NAME).is_empty() && module.metadata.named(b"spirv.Source").is_empty() {
        let numbers = VERSION.map(|number| module.int(TypeId::I32, number));
        let numbers = numbers.map(|number| module.metadata.value(number));
        let version = module.metadata.tuple(numbers);
        module.metadata.named_mut(NAME).push(version);
    }
}

/// SPIR has one convention for kernels and one for all other functions.
fn use_spir_conventions(module: &mut Module) {
    let intrinsics: Vec<_> = module.globals.items().iter().map(|it| it.is_intrinsic()).collect();
    let respell = |convention: &mut u16| {
        if *convention != SPIR_KERNEL {
            *convention = SPIR_FUNC;
        }
    };
    for global in module.globals.items_mut().iter_mut().filter(|global| !global.is_intrinsic()) {
        let Some(function) = global.as_function_mut() else { continue };
        respell(&mut function.convention);
        let Some(body) = &mut function.body else { continue };
        for inst in body.insts.ids() {
            let callee = body.operands(inst).first().and_then(|callee| callee.as_global());
            let is_intrinsic = callee.is_some_and(|id| intrinsics[id.index()]);
            if let Some(call) = body[inst].op.as_call_mut().filter(|_| !is_intrinsic) {
                respell(&mut call.convention);
            }
        }
    }
}

fn refusal(construct: &str) -> Error {
    let message = format!("{construct} has no form in dialect spir; SPIR-V for OpenCL lacks it");
    Error::new(ErrorKind::Unsupported, message)
}
