//! One safe API for LLVM 14 to 23 with typed or opaque pointers, and an IR translator for
//! readers that stay on older releases.
//!
//! The build script finds the installed LLVM, the *host*. The same source then builds and behaves
//! alike on every host and in both [pointer modes](Pointers).
//!
//! | To | Start at |
//! |---|---|
//! | Build, read or edit IR | `Module`, `Builder`, `Type`, `Value`, `debug` |
//! | Optimise, or write objects | `Target`, `Module::optimize`, `Module::emit_object` |
//! | Run it | `Jit` |
//! | Write it for an older LLVM, libNVVM or SPIR-V | `Module::export`, or [`translate`] with no host |
//!
//! Without the default feature `llvm`, only [`translate`] is built.
//!
//! ```
//! # #[cfg(feature = "llvm")] {
//! use llvm_compat::{Builder, Jit, Module};
//!
//! let module = Module::new("example");
//! let int = module.i32();
//! let next = module.add_function("next", module.fn_type(int, &[int.pointer()])?)?;
//! let b = Builder::at_end(next.add_block("entry"));
//! b.ret(b.add(b.load(int, next.param(0)?)?, module.constant(1))?)?;
//!
//! let for_llvm_7 = module.export(llvm_compat::Dialect::llvm(7)?)?;
//! assert!(for_llvm_7.starts_with(b"BC"));
//!
//! let jit = Jit::new()?;
//! jit.add(module)?;
//! let next = jit.function::<extern "C" fn(*const i32) -> i32>("next")?;
//! // SAFETY: it reads one `i32`.
//! assert_eq!(unsafe { next.call(&41) }, 42);
//! # }
//! # Ok::<(), llvm_compat::Error>(())
//! ```

#[cfg(feature = "llvm")]
mod backend;
mod error;
#[cfg(feature = "llvm")]
mod installation;
#[cfg(feature = "llvm")]
mod ir;
mod pointers;
#[cfg(feature = "llvm")]
mod sys;
pub mod translate;

pub use error::{Error, ErrorKind, Position, Result};
pub use pointers::Pointers;
pub use translate::Dialect;
#[cfg(feature = "llvm")]
pub use {
    backend::*,
    installation::{Host, LinkMode, Version, host, version},
    ir::*,
};

/// Runs the examples in the manual.
#[cfg(all(doctest, feature = "llvm"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/building.md")]
#[doc = include_str!("../docs/attributes.md")]
#[doc = include_str!("../docs/editing.md")]
#[doc = include_str!("../docs/runtimes.md")]
#[doc = include_str!("../docs/constants.md")]
#[doc = include_str!("../docs/debug-info.md")]
#[doc = include_str!("../docs/failures.md")]
#[doc = include_str!("../docs/modules.md")]
#[doc = include_str!("../docs/passes.md")]
#[doc = include_str!("../docs/pointers.md")]
#[doc = include_str!("../docs/running.md")]
struct Manual;
