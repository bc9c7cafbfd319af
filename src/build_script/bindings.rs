//! Generating the Rust declarations of `cpp/adaptor.h`, under the feature `bindgen`.
//! `ci/bindings` copies the result to `src/sys/bindings.rs`, which all other builds use.

use std::path::PathBuf;

const HEADER: &str = "cpp/adaptor.h";

/// Writes `bindings.rs` into `OUT_DIR` and returns the lines to print for Cargo.
pub fn generate() -> Result<String, String> {
    let failure = |error: &dyn std::fmt::Display| {
        format!("llvm-compat: cannot generate the bindings of {HEADER}: {error}")
    };
    let bindings = bindgen::builder()
        .header(HEADER)
        .allowlist_function("lc_.*")
        .allowlist_type("Lc.*")
        .allowlist_var("LC_.*")
        // llvm-sys declares the handles.
        .blocklist_type("LLVM.*")
        .blocklist_type("llvm.*")
        // A value from C++ that a Rust enum lacks would be undefined behaviour.
        .default_enum_style(bindgen::EnumVariation::Consts)
        .prepend_enum_name(false)
        .translate_enum_integer_types(true)
        .parse_callbacks(Box::new(HandlesAreCopy))
        .derive_debug(false)
        .layout_tests(false)
        .generate_comments(false)
        .merge_extern_blocks(true)
        .use_core()
        .disable_header_comment()
        .formatter(bindgen::Formatter::None)
        .generate()
        .map_err(|error| failure(&error))?;
    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    bindings.write_to_file(out_dir.join("bindings.rs")).map_err(|error| failure(&error))?;
    Ok("cargo::rerun-if-changed=cpp\n".to_owned())
}

/// Lets a struct that holds one of llvm-sys's handles derive `Copy`.
#[derive(Debug)]
struct HandlesAreCopy;

impl bindgen::callbacks::ParseCallbacks for HandlesAreCopy {
    fn blocklisted_type_implements_trait(
        &self,
        _name: &str,
        _derive: bindgen::callbacks::DeriveTrait,
    ) -> Option<bindgen::callbacks::ImplementsTrait> {
        Some(bindgen::callbacks::ImplementsTrait::Yes)
    }
}
