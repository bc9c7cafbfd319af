//! Facts about LLVM, each once: codes, keywords, forms, and the releases that have them. The
//! verifier, both formats and the passes all use these rows. Nothing here knows of a module.

pub(crate) mod apple;
mod attributes;
mod coded;
pub(crate) mod conventions;
pub(crate) mod data_layouts;
mod debug_nodes;
pub(crate) mod dwarf;
pub(crate) mod features;
pub(crate) mod gpus;
mod intrinsics;
pub(crate) mod library;
mod loss_class;
pub(crate) mod module_flags;
pub(crate) mod names;
pub(crate) mod patterns;
pub(crate) mod processors;
mod release;
pub(crate) mod requests;
mod table;
mod triple;

pub(crate) use attributes::*;
pub(crate) use coded::*;
pub(crate) use debug_nodes::*;
pub(crate) use intrinsics::*;
pub use loss_class::LossClass;
pub(crate) use release::*;
pub(crate) use triple::*;
