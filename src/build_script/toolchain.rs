//! The C++ compiler, as the `cc` crate chooses and configures it for Cargo's target.

use crate::host::Environment;
use crate::host::compiler::{self, Compiler};
use crate::host::install::Install;
use crate::host::platform::Platform;
use crate::host::problem::Result;

/// A `cc::Build` that prints nothing.
pub fn quiet_build() -> cc::Build {
    let mut build = cc::Build::new();
    build.cpp(true).cargo_metadata(false).cargo_warnings(false).cargo_output(false);
    build.emit_rerun_if_env_changed(false);
    build
}

/// The compiler, set up for code that includes the headers of `install`.
pub fn find_compiler(
    install: &Install,
    platform: &Platform,
    env: &Environment,
) -> Result<Compiler> {
    for name in ["CXX", "CXXFLAGS", "AR"] {
        let target = platform.triple.replace(['-', '.'], "_");
        env.note(name);
        env.note(&format!("{name}_{target}"));
    }
    let mut build = quiet_build();
    build.opt_level(compiler::OPT_LEVEL).debug(false).force_frame_pointer(false);
    let tool =
        build.try_get_compiler().map_err(|error| compiler::missing(error.to_string(), env))?;
    // `cc` would put them ahead of CXXFLAGS, and the last word on a setting counts.
    let mut command = tool.to_command();
    command.args(compiler::host_flags(install, platform));
    Compiler::new(command, tool.is_like_msvc(), env)
}
