//! Optimising, generating code, and running it.

mod coroutines;
mod emit;
mod jit;
mod large_values;
mod lowering;
mod pass_names;
mod passes;
mod pipeline;
mod processors;
mod target;
mod va_arg;
mod wide_integers;

pub use jit::{Jit, JitFunction, JitModule, JitSignature, JitType};
pub use target::{CodeModel, OptLevel, Relocation, Target, TargetOptions};
