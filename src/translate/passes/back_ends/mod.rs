//! Works around what the code generators of old releases compile wrongly.

pub(crate) mod amdgpu;
pub(crate) mod bit_vectors;
pub(crate) mod fp128;
pub(crate) mod half;
pub(crate) mod nvptx;
