//! Noticing that the process holds another LLVM than the host.
//!
//! Nothing stops two crates from linking two releases. The linker then serves both from whichever
//! comes first, or the loader runs both, and the crash comes much later and far from its cause.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use llvm_sys::core::{
    LLVMContextDispose, LLVMDisposeMemoryBuffer, LLVMDisposeModule, LLVMGetBufferSize,
    LLVMGetBufferStart, LLVMIsMultithreaded, LLVMModuleCreateWithNameInContext,
};
use llvm_sys::prelude::LLVMBool;
// An llvm-sys that is not mentioned is not linked, and neither is its LLVM.
#[cfg(feature = "llvm-sys-14")]
use llvm_sys_14 as _;
#[cfg(feature = "llvm-sys-15")]
use llvm_sys_15 as _;
#[cfg(feature = "llvm-sys-16")]
use llvm_sys_16 as _;
#[cfg(feature = "llvm-sys-17")]
use llvm_sys_17 as _;
#[cfg(feature = "llvm-sys-18")]
use llvm_sys_18 as _;
#[cfg(feature = "llvm-sys-19")]
use llvm_sys_19 as _;
#[cfg(feature = "llvm-sys-20")]
use llvm_sys_20 as _;
#[cfg(feature = "llvm-sys-21")]
use llvm_sys_21 as _;
#[cfg(feature = "llvm-sys-22")]
use llvm_sys_22 as _;
#[cfg(feature = "llvm-sys-23")]
use llvm_sys_23 as _;

use crate::error::{Result, fail};

const VERSION: &str = env!("LLVM_COMPAT_HOST_VERSION");
const PREFIX: &str = env!("LLVM_COMPAT_HOST_PREFIX");
const LINK: &str = env!("LLVM_COMPAT_HOST_LINK");

/// Set, at build time or at run time, by those who know that the other LLVM keeps to itself, as
/// that of a graphics driver does.
const WAIVER: &str = "LLVM_COMPAT_ALLOW_SECOND_LLVM";
const WAIVER_AT_BUILD_TIME: Option<&str> = option_env!("LLVM_COMPAT_ALLOW_SECOND_LLVM");

/// The build script's stub library defines this function. Without a reference that every program
/// keeps, the linker would drop the stub, and with it the absolute path of the host.
#[used]
static ANCHOR: unsafe extern "C" fn() -> LLVMBool = LLVMIsMultithreaded;

/// Keeps `cpp/guard/rustc.cpp`, which does its work when the loader resolves this address.
#[cfg(guards_rustc)]
#[used]
static GUARD: unsafe extern "C" fn() = {
    // SAFETY: the build script links this function, which has this signature.
    unsafe extern "C" {
        fn lc_guard_rustc();
    }
    lc_guard_rustc
};

/// Fails with `HostConflict` if LLVM calls would not reach the host, or another LLVM is loaded.
/// Only the first call looks.
#[track_caller]
pub(crate) fn ensure_single_llvm() -> Result<()> {
    static CONFLICT: OnceLock<Option<String>> = OnceLock::new();
    match CONFLICT.get_or_init(find_conflict) {
        None => Ok(()),
        Some(conflict) => fail!(
            HostConflict,
            "llvm-compat was built against LLVM {VERSION} in {PREFIX}, but {conflict}. If the \
             program also uses llvm-sys or inkwell, enable llvm-compat's feature `llvm-sys-NN` for \
             their release, so that all share one LLVM"
        ),
    }
}

fn find_conflict() -> Option<String> {
    // This comes first because it calls nothing in LLVM.
    second_library().or_else(other_release)
}

fn second_library() -> Option<String> {
    let waived = WAIVER_AT_BUILD_TIME.is_some_and(|value| !value.is_empty())
        || std::env::var_os(WAIVER).is_some_and(|value| !value.is_empty());
    let mut libraries = loaded_libraries();
    // A procedural macro runs beside rustc's own LLVM, which keeps to itself.
    let in_rustc = libraries.iter().any(|path| is_named(path, "librustc_driver-"));
    // Not libLLVMCore.so and its kin, which are parts of one LLVM.
    libraries.retain(|path| is_named(path, "libLLVM-") || is_named(path, "libLLVM."));
    let expected = usize::from(LINK != "static") + usize::from(in_rustc);
    (libraries.len() > expected && !waived).then(|| {
        let names: Vec<_> = libraries.iter().map(|path| path.to_string_lossy()).collect();
        format!(
            "this process holds more than one LLVM: it has loaded {} (set {WAIVER}=1 if the other \
             is private to a driver)",
            names.join(" and ")
        )
    })
}

fn is_named(path: &Path, start: &str) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(start.as_bytes()))
}

fn other_release() -> Option<String> {
    let signed = crate::translate::inspect(&empty_bitcode()).ok()?;
    let (major, producer) = (signed.llvm_major()?, signed.producer()?);
    let running = producer.trim_start_matches("LLVM");
    (!VERSION.starts_with(&format!("{major}.")))
        .then(|| format!("in this process its calls reach LLVM {running}"))
}

/// A module from the LLVM that answers. `LLVMGetVersion` exists only from release 16 on, but every
/// release signs its bitcode.
fn empty_bitcode() -> Vec<u8> {
    // SAFETY: These functions have the same signature in every release. Each object is used while
    // it lives and is disposed of once, and the bytes are copied before their buffer goes.
    unsafe {
        let context = super::LLVMContextCreate();
        let module = LLVMModuleCreateWithNameInContext(c"".as_ptr(), context);
        let buffer = LLVMWriteBitcodeToMemoryBuffer(module);
        let start = LLVMGetBufferStart(buffer).cast::<u8>();
        let bytes = std::slice::from_raw_parts(start, LLVMGetBufferSize(buffer)).to_vec();
        LLVMDisposeMemoryBuffer(buffer);
        LLVMDisposeModule(module);
        LLVMContextDispose(context);
        bytes
    }
}

#[cfg(any(target_os = "linux", target_os = "freebsd"))]
fn loaded_libraries() -> Vec<PathBuf> {
    use std::ffi::{CStr, OsStr, c_int, c_void};
    use std::os::unix::ffi::OsStrExt;

    unsafe extern "C" fn note(
        object: *mut libc::dl_phdr_info,
        _size: usize,
        paths: *mut c_void,
    ) -> c_int {
        // SAFETY: The loader passes a valid description, whose name is null or a C string, and
        // `paths` is the vector below, to which nothing else refers during the walk.
        unsafe {
            if !(*object).dlpi_name.is_null() {
                let name = OsStr::from_bytes(CStr::from_ptr((*object).dlpi_name).to_bytes());
                (*paths.cast::<Vec<PathBuf>>()).push(name.into());
            }
        }
        0
    }

    let mut paths = Vec::<PathBuf>::new();
    // SAFETY: `note` expects exactly this vector, which outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(note), (&raw mut paths).cast()) };
    paths
}

/// Elsewhere each import names its library, so a second LLVM cannot take our calls.
#[cfg(not(any(target_os = "linux", target_os = "freebsd")))]
fn loaded_libraries() -> Vec<PathBuf> {
    Vec::new()
}
