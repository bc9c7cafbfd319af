//! Building, reading and editing IR in the host's memory.

mod attributes;
mod builder;
mod constants;
pub mod debug;
mod import;
mod instructions;
mod metadata;
mod module;
mod raw;
#[cfg(doctest)]
mod stale_handles;
mod symbols;
mod types;
mod value;

pub use attributes::{Attribute, Attributes, NamedAttribute};
pub use builder::{
    Addresses, AtomicOp, Builder, Clause, FloatPredicate, InlineAsm, IntPredicate, Reduction,
    Statepoint,
};
pub use constants::{IntoConstant, IntoInteger};
pub use instructions::block::Block;
pub use instructions::bundles::OperandBundle;
pub use instructions::call::{Call, CallingConvention, TailCall};
pub use instructions::flags::{AtomicOrdering, FastMath};
pub use instructions::phi::Phi;
pub use instructions::switch::Switch;
pub use instructions::uses::Use;
pub use instructions::{Instruction, Opcode};
pub use metadata::tbaa::TbaaType;
pub use metadata::{FlagBehavior, Metadata};
pub use module::Module;
pub use module::diagnostic::{Diagnostic, RemarkKind, Severity};
pub(crate) use module::diagnostics::Diagnostics;
pub(crate) use module::export::for_host;
pub(crate) use module::layout::triples_agree;
pub use module::parse::ParseOptions;
pub(crate) use symbols::constructors::{CONSTRUCTORS, DESTRUCTORS};
pub use symbols::function::Function;
pub use symbols::global::{Global, ThreadLocal};
pub use symbols::table::SymbolId;
pub use symbols::{ComdatKind, DllStorage, Linkage, Symbol, Visibility};
pub(crate) use types::Form;
pub use types::{Type, TypeId, TypeKind};
pub use value::Value;
pub(crate) use value::name_bytes;

use crate::error::{Result, fail};

/// LLVM would cut the text short at a NUL, here or in a tool that reads the module.
#[track_caller]
pub(crate) fn check_text(what: &str, text: &str) -> Result<()> {
    if text.contains('\0') {
        fail!(InvalidArgument, "{what} cannot contain a NUL, and {text:?} does");
    }
    Ok(())
}

#[track_caller]
pub(crate) fn check_name(owner: &str, name: &str) -> Result<()> {
    if name.is_empty() {
        fail!(InvalidArgument, "the name of {owner} cannot be empty");
    }
    check_text(&format!("the name of {owner}"), name)
}

#[track_caller]
fn check_alignment(bytes: u64) -> Result<()> {
    if !bytes.is_power_of_two() || bytes > 1 << 31 {
        fail!(InvalidArgument, "an alignment is a power of two up to 2³¹, not {bytes}");
    }
    Ok(())
}

/// Declares an enum whose variants stand for codes of the adaptor.
macro_rules! coded_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $code:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        #[allow(dead_code)] // Some are only written.
        impl $name {
            #[inline]
            pub(crate) fn code(self) -> u32 {
                match self {
                    $(Self::$variant => $code,)*
                }
            }

            pub(crate) fn from_code(code: u32) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|variant| variant.code() == code)
            }
        }
    };
}
pub(crate) use coded_enum;
