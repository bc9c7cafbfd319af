//! Compiling `cpp/guard/rustc.cpp`, if the host would clash with rustc's own LLVM.
//!
//! A build script is not told that its crate is for a procedural macro, so the check itself has to
//! wait until rustc loads one.

use std::path::Path;

use super::{adaptor, rustc};
use crate::host::Environment;
use crate::host::compiler::{self, Compiler};
use crate::host::directives::Directives;
use crate::host::install::Install;
use crate::host::link::{Mode, Plan};
use crate::host::platform::Platform;
use crate::host::problem::Result;
use crate::host::settings::Linkage;

pub fn build(
    install: &Install,
    plan: &Plan,
    platform: &Platform,
    compiler: &Compiler,
    env: &Environment,
    directives: &mut Directives,
) -> Result<()> {
    let major = install.version.major;
    let may_clash = plan.mode == Mode::Own(Linkage::Shared)
        && !platform.is_cross_build
        && platform.triple.contains("-linux-gnu")
        && rustc::llvm_version(env).is_some_and(|its_own| its_own.major == major);
    if !may_clash {
        return Ok(());
    }
    let object = env.out_dir().join("guard.o");
    let mut command = compiler.compile_command(Path::new("cpp/guard/rustc.cpp"), &object);
    // It runs before the runtime of any of these has started.
    command.args(["-fno-sanitize=all", "-fno-stack-protector", "-fno-builtin"]);
    command.arg(format!("-DHOST_RELEASE=\"{major}\""));
    compiler::run(&mut command, "compile its guard for procedural macros")?;
    directives.add("rustc-cfg", "guards_rustc");
    adaptor::link_object(&object, "llvm_compat_guard", directives)
}
