//! Finds the host LLVM, compiles the adaptor against it and tells Cargo how to link both.
//! The work is in `src/build_script/` and `src/host/`.

use std::process::ExitCode;

#[cfg(feature = "bindgen")]
#[path = "src/build_script/bindings.rs"]
mod bindings;
#[cfg(feature = "llvm")]
#[path = "src/build_script/mod.rs"]
mod build_script;
#[cfg(feature = "llvm")]
#[allow(dead_code)] // A part is for the command line.
#[path = "src/host/mod.rs"]
mod host;

fn main() -> ExitCode {
    // On failure Cargo shows all that was printed, so the directives wait until nothing can fail.
    match directives() {
        Ok(directives) => {
            print!("{directives}");
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn directives() -> Result<String, String> {
    let parts = [
        "cargo::rerun-if-changed=build.rs\n".to_owned(),
        // For `llvm-compat shim`, which looks for a host at run time.
        #[cfg(feature = "cli")]
        format!(
            "cargo::rustc-env=LLVM_COMPAT_TARGET={}\n",
            std::env::var("TARGET").unwrap_or_default()
        ),
        #[cfg(feature = "bindgen")]
        bindings::generate()?,
        #[cfg(feature = "llvm")]
        build_script::configure(&host::Environment::of_process())
            .map_err(|problem| format!("llvm-compat: {problem}"))?,
    ];
    Ok(parts.concat())
}
