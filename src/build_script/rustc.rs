//! Questions to the rustc that builds the crate.

use std::process::Command;

use crate::host::Environment;
use crate::host::version::Version;

fn ask<'a>(env: &Environment, arguments: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let output = Command::new(env.cargo("RUSTC")?).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The release of rustc's own LLVM.
pub fn llvm_version(env: &Environment) -> Option<Version> {
    Version::parse(ask(env, ["--version", "--verbose"])?.split_once("LLVM version:")?.1)
}

/// Whether programs get the C runtime linked in.
pub fn has_static_c_runtime(env: &Environment) -> bool {
    let features = env.cargo("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
    if features.split(',').any(|feature| feature == "crt-static") {
        return true;
    }
    // Cargo leaves the feature out where it is a target's default.
    let question = ["--print", "cfg", "--target", env.cargo("TARGET").unwrap_or_default()];
    env.cargo("CARGO_CFG_TARGET_ENV") == Some("musl")
        && ask(env, question.into_iter().chain(env.rust_flags()))
            .is_some_and(|answer| answer.contains("\"crt-static\""))
}
