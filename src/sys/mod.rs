//! The raw interface to the host: llvm-sys for what is the same in every release, and the
//! adaptor for the rest.
//!
//! llvm-sys declares LLVM 13. Use only functions that every host has with the same signature,
//! and none that returns an enum: a value that llvm-sys does not know is undefined behaviour.

pub(crate) mod compat;
pub(crate) mod identity;
mod originals;
pub(crate) mod stack;
pub(crate) mod targets;

#[allow(non_camel_case_types, dead_code)]
mod bindings {
    use llvm_sys::prelude::*;
    use llvm_sys::target_machine::LLVMTargetMachineRef;

    #[cfg(feature = "bindgen")]
    include!(concat!(env!("OUT_DIR"), "/bindings.rs"));
    #[cfg(not(feature = "bindgen"))]
    include!("bindings.rs");
}

use std::ffi::{CStr, c_char, c_void};
use std::sync::{Mutex, PoisonError};

pub(crate) use bindings::*;
pub(crate) use llvm_sys::core::*;
pub(crate) use llvm_sys::prelude::*;
pub(crate) use llvm_sys::{comdat, debuginfo, support, target, target_machine};
pub(crate) use originals::{
    LLVMConstInt, LLVMContextCreate, LLVMGetElementType, LLVMGetFirstInstruction,
    LLVMGetIntrinsicID, LLVMGetLastInstruction, LLVMGetNextInstruction, LLVMGetNumOperands,
    LLVMGetOperand, LLVMGetPreviousInstruction, LLVMGetValueName2, LLVMIsAConstantInt,
    LLVMSetInitializer, LLVMSetOperand,
};

use crate::error::{Error, ErrorKind, Result};

/// Lends bytes to the adaptor for the length of one call.
#[inline]
pub(crate) fn lend<T: AsRef<[u8]> + ?Sized>(bytes: &T) -> LcStr {
    let bytes = bytes.as_ref();
    LcStr { data: bytes.as_ptr().cast(), len: bytes.len() }
}

/// # Safety
/// Unless `len` is 0, `data` points to that many bytes, which stay unchanged for `'a`.
pub(crate) unsafe fn bytes<'a>(data: *const c_char, len: usize) -> &'a [u8] {
    // SAFETY: as the caller promises; an empty string may have a null pointer.
    if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(data.cast(), len) } }
}

/// Copies the string of a C API call that returns a pointer and writes a length.
///
/// # Safety
/// `call` gives a string of the length that it writes.
pub(crate) unsafe fn counted_bytes(call: impl FnOnce(&mut usize) -> *const c_char) -> Vec<u8> {
    let mut len = 0;
    let data = call(&mut len);
    // SAFETY: as the caller promises.
    unsafe { bytes(data, len) }.to_vec()
}

/// Copies a string that LLVM keeps. Null is the empty string.
///
/// # Safety
/// `text` is null or ends in a NUL.
pub(crate) unsafe fn borrowed_string(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// Takes over a string that LLVM allocated for its caller.
///
/// # Safety
/// `text` is such a string, and is not used again.
pub(crate) unsafe fn owned_string(text: *mut c_char) -> String {
    // SAFETY: as the caller promises.
    unsafe {
        let copy = borrowed_string(text);
        LLVMDisposeMessage(text);
        copy
    }
}

/// Runs an adaptor call that writes to a sink, and gives its result with what it wrote.
pub(crate) fn collect<R>(call: impl FnOnce(LcSink) -> R) -> (R, Vec<u8>) {
    unsafe extern "C" fn append(state: *mut c_void, more: LcStr) {
        // SAFETY: `state` is the buffer below, which outlives the call, and the adaptor passes
        // a valid string.
        unsafe { (*state.cast::<Vec<u8>>()).extend_from_slice(bytes(more.data, more.len)) }
    }
    let mut buffer = Vec::new();
    let result = call(LcSink { state: (&raw mut buffer).cast(), append: Some(append) });
    (result, buffer)
}

/// The pointers that an adaptor call wrote to its sink.
pub(crate) fn pointers<T>(written: &[u8]) -> Vec<*mut T> {
    let (words, _) = written.as_chunks();
    words
        .iter()
        .map(|&word| std::ptr::with_exposed_provenance_mut(usize::from_ne_bytes(word)))
        .collect()
}

/// The records that an adaptor call wrote to its sink.
///
/// # Safety
/// They are of this type.
pub(crate) unsafe fn records<T>(written: &[u8]) -> impl Iterator<Item = T> {
    // SAFETY: as the caller promises, and each chunk has the size of one.
    let read = |bytes: &[u8]| unsafe { bytes.as_ptr().cast::<T>().read_unaligned() };
    written.chunks_exact(size_of::<T>()).map(read)
}

/// What an adaptor call writes to its sink, as text.
pub(crate) fn text(call: impl FnOnce(LcSink)) -> String {
    lossy(collect(call).1)
}

pub(crate) fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into())
}

/// Runs an adaptor call that on failure gives `None` and writes the cause.
#[track_caller]
pub(crate) fn attempt<R>(kind: ErrorKind, call: impl FnOnce(LcSink) -> Option<R>) -> Result<R> {
    match collect(call) {
        (Some(result), _) => Ok(result),
        (None, cause) => Err(Error::new(kind, lossy(cause).trim_end())),
    }
}

/// Runs a contained call of the adaptor, which gives one of `LC_ENDED_*`.
#[track_caller]
pub(crate) fn contained(call: impl FnOnce(LcSink) -> u32) -> Result<()> {
    let (ending, cause) = collect(call);
    check_ending(ending, &lossy(cause))
}

#[track_caller]
pub(crate) fn check_ending(ending: u32, cause: &str) -> Result<()> {
    let what = match ending {
        LC_ENDED_WELL => return Ok(()),
        LC_ENDED_FATALLY => "LLVM gave up",
        _ => "LLVM crashed",
    };
    Err(Error::new(ErrorKind::Backend, cause.trim_end()).context(what))
}

/// Records what LLVM was changing when it gave up, which is never freed. A leak checker then takes
/// it for memory in use.
pub(crate) fn abandon<T>(owner: *mut T) {
    static ABANDONED: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    ABANDONED.lock().unwrap_or_else(PoisonError::into_inner).push(owner.addr());
}

#[inline]
pub(crate) fn non_null<T>(pointer: *mut T) -> Option<*mut T> {
    (!pointer.is_null()).then_some(pointer)
}

/// Walks one of LLVM's linked lists. Each element's successor is read before the element is
/// handed out, so the caller may unlink it.
///
/// # Safety
/// `first` is null or an element that `next` takes, and no element is freed during the walk.
pub(crate) unsafe fn list<T>(
    first: *mut T,
    next: unsafe extern "C" fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> {
    // SAFETY: as the caller promises.
    std::iter::successors(non_null(first), move |&item| non_null(unsafe { next(item) }))
}
