//! Works around what the code generators of old releases compile wrongly.

pub(crate) mod amdgpu;
pub(crate) mod argument_copies;
pub(crate) mod bit_vectors;
pub(crate) mod function_signatures;
pub(crate) mod half;
pub(crate) mod hooks;
pub(crate) mod ifuncs;
pub(crate) mod interrupts;
pub(crate) mod nvptx;
pub(crate) mod nvptx_atomics;
pub(crate) mod passing;
pub(crate) mod riscv;
pub(crate) mod stack_alignment;
pub(crate) mod strict_floats;
pub(crate) mod vector_arguments;
pub(crate) mod warnings;
pub(crate) mod wasm;
pub(crate) mod wide_floats;
