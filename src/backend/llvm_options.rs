//! LLVM's own command-line options.

use crate::error::{Result, fail};
use crate::{sys, version};

/// Sets options of the LLVM in this process, as clang's `-mllvm` does. Each is written as `-name` or
/// `-name=value`, with one dash or two, and can be set again later.
///
/// Unlike the rest of this crate they are specific to the host: each release adds and removes some,
/// and `opt --help-hidden` lists them. If one is unknown, none is set. A bad value is found only when
/// its turn comes, and LLVM also complains of it on standard error.
///
/// ```
/// // SAFETY: no other thread uses LLVM, and the option only tunes a pass.
/// unsafe { llvm_compat::set_llvm_options(&["-unroll-threshold=500"]) }?;
/// # Ok::<(), llvm_compat::Error>(())
/// ```
///
/// # Safety
/// No other thread uses LLVM during the call. The options stay for the life of the process, for every
/// user of its LLVM, and must not break what this crate relies on: some make LLVM read or write files,
/// skip passes that it needs, or end the process. A [`Target`](crate::Target) or a
/// [`Jit`](crate::Jit) that exists already may not heed them.
#[doc(alias("mllvm", "LLVMParseCommandLineOptions", "set_inliner_with_threshold"))]
#[track_caller]
pub unsafe fn set_llvm_options(options: &[&str]) -> Result<()> {
    sys::identity::ensure_single_llvm()?;
    sys::targets::initialize();
    for only_checks in [true, false] {
        for option in options {
            let Some(setting) = option.strip_prefix("--").or(option.strip_prefix('-')) else {
                fail!(
                    InvalidArgument.of_construct(option),
                    "the option `{option}` needs a leading dash"
                );
            };
            let (name, value) = match setting.split_once('=') {
                Some((name, value)) => (name, Some(sys::lend(value))),
                None => (setting, None),
            };
            let value = value.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
            // SAFETY: as the caller promises, and LLVM copies the value.
            let set =
                |error| unsafe { sys::lc_option_set(sys::lend(name), value, only_checks, error) };
            if let (false, fault) = sys::collect(set) {
                let (fault, version) = (sys::lossy(fault), version());
                fail!(
                    InvalidArgument.of_construct(option),
                    "on LLVM {version}, the option `{option}` {fault}"
                );
            }
        }
    }
    Ok(())
}
