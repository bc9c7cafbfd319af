//! One safe API for LLVM 14 to 23 with typed or opaque pointers, and a translator that converts IR
//! for other releases of LLVM, libNVVM and SPIR-V.
//!
//! The build script finds an installed LLVM, called the *host*, which needs its headers and a C++17
//! compiler. The same source builds and behaves alike on every host, and with either
//! [typed or opaque pointers](Pointers).
//!
//! | To | Start at |
//! |---|---|
//! | Build, read or edit IR | `Module`, `Builder`, `Type`, `Value`, `debug` |
//! | Optimise, or write objects | `Target`, `Module::optimize`, `Module::emit_object` |
//! | Run it | `Jit` |
//! | Write it for an older LLVM, libNVVM or SPIR-V | `Module::export`, or [`translate`] with no host |
//! | Convert a static library for an older linker | [`translate`], with the feature `archives` |
//! | Run your inkwell or llvm-sys code on another LLVM | The feature `shim-NN`, for the release that it pins |
//!
//! Without the default feature `llvm`, only [`translate`] is built, and neither LLVM nor C++ is
//! needed. The manual is in the package's `docs` folder.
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
#[doc = include_str!("../docs/converting.md")]
#[doc = include_str!("../docs/debug-info.md")]
#[doc = include_str!("../docs/failures.md")]
#[doc = include_str!("../docs/modules.md")]
#[doc = include_str!("../docs/passes.md")]
#[doc = include_str!("../docs/pointers.md")]
#[doc = include_str!("../docs/running.md")]
struct Manual;
