//! Rewrites IR from one LLVM release for another, with no call into LLVM.
//!
//! [`convert`] takes the bitcode of LLVM 5 to 23 or the text of 3.2 to 23, with typed or opaque
//! pointers, and writes it in a [`Dialect`], which is the IR that one release or GPU toolchain
//! accepts. It is safe Rust throughout, and safe on untrusted input. With the feature `archives`,
//! `convert_archive` and `convert_object` do the same for static libraries and object files.
//!
//! ```no_run
//! use llvm_compat::translate::{Dialect, convert};
//!
//! let new = std::fs::read("kernel.bc")?;
//! let old = convert(&new, Dialect::llvm(7)?)?;
//! for loss in old.report().losses() {
//!     eprintln!("dropped {loss}");
//! }
//! std::fs::write("kernel-7.bc", old)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

#[cfg(feature = "archives")]
mod archives;
mod bitcode;
mod catalog;
mod container;
pub(crate) mod declared;
pub(crate) mod dialect;
mod files;
mod input;
#[cfg(feature = "unstable-internals")]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod internals;

pub(crate) mod model;

#[allow(dead_code, unused_imports)] // For the LLVM-backed half.
pub(crate) mod named_attributes;
mod options;
mod passes;
mod pipeline;
mod readers;
mod report;
mod rewrite;
mod text;
mod threads;
mod verify;

use std::panic::Location;

use self::model::Module;
use crate::Pointers;
use crate::error::Result;
#[cfg(feature = "archives")]
pub use archives::{
    ArchiveOptions, ArchiveOutput, Embedded, MemberAction, MemberInfo, MemberReport, ThinFolder,
    convert_archive, convert_object, embedded_bitcode, inspect_archive, inspect_object, is_archive,
    is_object,
};
pub use bitcode::read::FileInfo;
#[allow(unused_imports)] // For the LLVM-backed half.
pub(crate) use bitcode::read::{check_kind, is_bitcode};
pub use dialect::Dialect;
pub use model::limits::MAX_INPUT_BYTES;
pub use options::{Format, Options};
pub use report::{Loss, LossClass, Output, Report};
#[allow(unused_imports)] // For the LLVM-backed half.
pub(crate) use {dialect::BFloats, input::survey, text::read::decode};

/// Rewrites bitcode or text for a dialect, keeping its behaviour. The same input and options always
/// give the same bytes.
///
/// Bitcode output keeps Darwin's wrapper, each module of a file that has several, and from dialect
/// 12 on the summary for link-time optimisation.
///
/// # Errors
///
/// | [`ErrorKind`](crate::ErrorKind) | Cause |
/// |---|---|
/// | `Unsupported` | A construct has no faithful form in the dialect. The message has a line for each such construct, with its function and the oldest dialect that has it. |
/// | `Loss` | Something would be dropped that [`Options::deny`] or [`Options::deny_loss`] forbids. |
/// | `NeedsHost` | The input is bitcode older than LLVM 5. |
/// | `Parse` | The input is no module, is damaged, or breaks a rule of the IR. The message names the function and the instruction, and for text the line and column. |
/// | `LimitExceeded` | The input is too large or nested too deeply. |
/// | `Internal` | The result would be invalid, which is a fault of this crate. |
///
/// ```
/// use llvm_compat::ErrorKind;
/// use llvm_compat::translate::{Dialect, convert};
///
/// let error = convert(b"!<arch>\n", Dialect::llvm(14)?).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Parse);
/// assert!(error.message().starts_with("the input is an archive"));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[track_caller]
pub fn convert(bitcode: &[u8], options: impl Into<Options>) -> Result<Output> {
    let caller = Location::caller();
    files::convert(bitcode, &options.into(), &mut |_, _| Ok(())).map_err(|error| error.at(caller))
}

/// Reads the header of a bitcode file of any age, and none of its functions. Text is parsed whole,
/// but not verified.
///
/// ```
/// # #[cfg(feature = "llvm")] {
/// use llvm_compat::translate::{Dialect, inspect};
/// use llvm_compat::{Module, Pointers};
///
/// let module = Module::parse("target triple = \"wasm32-unknown-unknown\" @count = global i32 0")?;
/// let info = inspect(&module.export(Dialect::llvm(7)?)?)?;
/// assert_eq!((info.triple(), info.data_layout()), ("wasm32-unknown-unknown", module.data_layout().as_str()));
/// assert_eq!((info.llvm_major(), info.pointers()), (Some(7), Some(Pointers::Typed)));
/// assert!(info.producer().is_some() && info.is_convertible());
/// # }
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[track_caller]
pub fn inspect(bitcode: &[u8]) -> Result<FileInfo> {
    let caller = Location::caller();
    input::inspect(bitcode).map_err(|error| error.at(caller))
}

/// Reads and checks all of `bitcode`, as [`convert`] does first.
#[allow(dead_code)] // For the LLVM-backed half.
pub(crate) fn validate(bitcode: &[u8]) -> Result<()> {
    input::load(bitcode, input::Origin::default()).map(drop)
}

/// Whether the input declares an intrinsic that [`Options::for_back_end`] would have expanded.
#[allow(dead_code)] // For the LLVM-backed half.
pub(crate) fn expands_for_back_end(input: &[u8], options: &Options) -> bool {
    let origin = input::Origin { name: None, release: Some(options.dialect.release()) };
    let Ok(input::Input { mut module, .. }) = input::load(input, origin) else { return false };
    let Ok(mut target) = dialect::Target::new(&module, options.dialect) else { return false };
    target.back_end = Some(BFloats::Computed);
    passes::lower::expands_any(&mut module, &target)
}
