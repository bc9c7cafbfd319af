//! Checking that the program and the host can share one C runtime.

use std::fs;

use super::rustc;
use crate::host::Environment;
use crate::host::install::Install;
use crate::host::platform::{Family, Platform};
use crate::host::problem::{Problem, Result};

pub fn check(install: &Install, platform: &Platform, env: &Environment) -> Result<()> {
    let is_static = rustc::has_static_c_runtime(env);
    match platform.family {
        Family::Elf if is_static => Err(Problem::new(format!(
            "the target feature `crt-static` is on for {}, but a program with LLVM needs the \
             dynamic loader: for LLVM's own libraries, and for the symbols that the JIT looks up",
            platform.triple
        ))
        .fix(set_feature(false))
        .fix("build only the translator, which needs no LLVM: `default-features = false`")),
        Family::Msvc => check_visual_studio(install, is_static),
        _ => Ok(()),
    }
}

/// The linker refuses objects that were compiled for different runtimes, and the adaptor gets
/// that of the Rust code.
fn check_visual_studio(install: &Install, is_static: bool) -> Result<()> {
    let llvm = format!("LLVM {} in {}", install.version, install.prefix.display());
    let (flag, wants_static) = match runtime_of(install).as_deref() {
        Some("MT_StaticRelease") => ("/MT", true),
        Some("MD_DynamicRelease") => ("/MD", false),
        Some(other) if other.ends_with("Debug") => {
            return Err(Problem::new(format!(
                "{llvm} was built for a debug C runtime, and Rust links the release one"
            ))
            .fix("use a release build of LLVM"));
        }
        _ => return Ok(()),
    };
    if wants_static == is_static {
        return Ok(());
    }
    Err(Problem::new(format!(
        "{llvm} was built with {flag}, but the target feature `crt-static` is {}",
        if is_static { "on" } else { "off" }
    ))
    .fix(set_feature(wants_static)))
}

/// `llvm-config` does not say, but each object has it in a directive for the linker.
fn runtime_of(install: &Install) -> Option<String> {
    const KEY: &[u8] = b"RuntimeLibrary=";
    let archive = fs::read(install.lib_dir.join("LLVMSupport.lib")).ok()?;
    let start = archive.windows(KEY.len()).position(|bytes| bytes == KEY)? + KEY.len();
    let word = archive[start..].iter().take_while(|&&c| c.is_ascii_alphabetic() || c == b'_');
    Some(word.map(|&c| char::from(c)).collect())
}

fn set_feature(on: bool) -> String {
    let sign = if on { '+' } else { '-' };
    format!("make `-Ctarget-feature={sign}crt-static` the last of your RUSTFLAGS")
}
