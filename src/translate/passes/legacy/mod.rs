//! The passes for the dialects before LLVM 5, which exist as text only.
//!
//! The tables of attributes, flags and intrinsics reach down to 3.2 by themselves. This is what
//! has another shape in those releases. What is merely spelt differently is the text writer's.

pub(crate) mod address_spaces;
pub(crate) mod instructions;
pub(crate) mod metadata;
pub(crate) mod symbols;
