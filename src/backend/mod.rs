//! Optimising, generating code, and running it.

mod back_end;
mod coroutines;
mod emit;
mod jit;
mod large_values;
mod llvm_options;
mod lowering;
mod pass_names;
mod pass_options;
mod pass_parameters;
mod passes;
mod pipeline;
mod processors;
mod target;
mod target_options;
mod va_arg;
mod wide_integers;

pub use back_end::BackEnd;
pub use jit::{Jit, JitFunction, JitModule, JitSignature, JitType};
pub use llvm_options::set_llvm_options;
pub use pass_options::PassOptions;
pub use target::Target;
pub use target_options::{CodeModel, OptLevel, Relocation, TargetOptions};
