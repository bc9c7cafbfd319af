//! A library that names no version of LLVM.

use std::ffi::{CStr, c_char};

unsafe extern "C" {
    safe fn own_header_version() -> *const c_char;
    safe fn own_active_bits() -> u32;
}

pub fn describe() -> String {
    llvm_compat::Module::new("library").verify().unwrap();
    // SAFETY: The C++ side returns a string literal.
    let headers = unsafe { CStr::from_ptr(own_header_version()) };
    format!(
        "Rust {}, build script {}, C++ {}, typed {}, {} bits",
        llvm_compat::version(),
        env!("SEEN_BY_BUILD_SCRIPT"),
        headers.to_string_lossy(),
        cfg!(has_typed_pointers),
        own_active_bits(),
    )
}
