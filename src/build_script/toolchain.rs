//! The C++ compiler, as the `cc` crate chooses and configures it for Cargo's target.

use crate::host::Environment;
use crate::host::compiler::{self, Compiler};
use crate::host::install::Install;
use crate::host::platform::{Family, Platform};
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
    // It compiles as fast as `-O0`, and still inlines LLVM's accessors.
    if env.cargo("OPT_LEVEL") == Some("0") && platform.family != Family::Msvc {
        build.opt_level_str("g");
    }
    let tool =
        build.try_get_compiler().map_err(|error| compiler::missing(error.to_string(), env))?;
    // `cc` would put them ahead of CXXFLAGS, and the last word on a setting counts.
    let mut command = tool.to_command();
    command.args(compiler::host_flags(install, platform));
    if tool.is_like_gnu() {
        // GCC's garbage collector finds little to free among the headers, and takes a tenth of the
        // time for it. The size is in KiB.
        command.arg("--param=ggc-min-heapsize=1500000");
    }
    if platform.family == Family::Elf {
        // Each call into LLVM saves a jump. Rust's programs bind all names at the start anyway.
        command.arg("-fno-plt");
    }
    Compiler::new(command, tool.is_like_msvc(), env)
}
