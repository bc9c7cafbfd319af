//! The `spir` dialect: typed LLVM 14 bitcode as the SPIR-V translator wants it.
//!
//! OpenCL's handles become pointers before lowering. The passes after it remove what LLVM 14 has but
//! SPIR-V does not, and say what the pointers of built-ins point to.

pub(crate) mod booleans;
mod built_ins;
pub(crate) mod control_flow;
pub(crate) mod handles;
pub(crate) mod legalize;
pub(crate) mod long_integers;
mod mangled;
pub(crate) mod memory;
pub(crate) mod subset;
pub(crate) mod widths;

use crate::error::{Error, ErrorKind, Result, fail};
use crate::translate::catalog::conventions::{SPIR_FUNC, SPIR_KERNEL};
use crate::translate::model::{Module, Tail, TypeId};
use crate::translate::passes::retype::Declared;

/// The address spaces of SPIR.
mod space {
    pub const PRIVATE: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const CONSTANT: u32 = 2;
    pub const GENERIC: u32 = 4;
}

/// Makes the module one for OpenCL.
pub(crate) fn set_target(module: &mut Module) -> Result<()> {
    module.triple = spir_triple(&module.triple)?;
    state_opencl_version(module);
    Ok(())
}

/// Gives symbols their conventions, and built-ins their pointees.
pub(crate) fn finish_symbols(module: &mut Module, declared: &mut Declared) -> Result<()> {
    memory::list_indirect_variables(module)?;
    use_spir_conventions(module);
    built_ins::declare(module, declared);
    built_ins::forget_block_addresses(module)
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
    let use_spir = |convention: &mut u16| {
        if *convention != SPIR_KERNEL {
            *convention = SPIR_FUNC;
        }
    };
    for global in module.globals.items_mut().iter_mut().filter(|global| !global.is_intrinsic()) {
        let Some(function) = global.as_function_mut() else { continue };
        use_spir(&mut function.convention);
        let Some(body) = &mut function.body else { continue };
        for inst in body.insts.ids() {
            let callee = body.operands(inst).first().and_then(|callee| callee.as_global());
            let is_intrinsic = callee.is_some_and(|id| intrinsics[id.index()]);
            if let Some(call) = body.call_mut(inst).filter(|_| !is_intrinsic) {
                use_spir(&mut call.convention);
                // SPIR-V has no tail calls, and `tailcc` allowed one between other signatures.
                if call.tail == Tail::Must {
                    call.tail = Tail::May;
                }
            }
        }
    }
}

fn refusal(construct: &str) -> Error {
    let message = format!("{construct} has no form in dialect spir; SPIR-V for OpenCL lacks it");
    Error::new(ErrorKind::Unsupported, message).of_construct(construct)
}
