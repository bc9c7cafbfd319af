//! Compiling `cpp/` into a library for Cargo to link.

use std::fs;
use std::path::Path;

use super::toolchain;
use crate::host::compiler::Compiler;
use crate::host::directives::Directives;
use crate::host::install::Install;
use crate::host::objects::{Cache, Unit};
use crate::host::problem::{Problem, Result};
use crate::host::{Environment, places};

const LIBRARY: &str = "llvm_compat_adaptor";

pub fn build(
    install: &Install,
    compiler: &Compiler,
    env: &Environment,
    directives: &mut Directives,
) -> Result<()> {
    // Cargo runs build scripts in the package's folder.
    let source_dir = Path::new("cpp");
    let mut files = Vec::new();
    for folder in ["", "interface/"] {
        for path in places::entries(&source_dir.join(folder), "") {
            if path.is_file() {
                let text = fs::read_to_string(&path)
                    .map_err(|error| Problem::file("read", &path, &error))?;
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                files.push((format!("{folder}{name}"), text));
            }
        }
    }
    let unit = Unit { name: "adaptor", files };
    let (object, warnings) = Cache::of_build(env)?.provide(&unit, install, compiler)?;
    directives.warn(&warnings);
    directives.watch(source_dir);
    link_object(&object, LIBRARY, directives)
}

/// Makes an object a part of the crate, as the static library `name`.
pub fn link_object(object: &Path, name: &str, directives: &mut Directives) -> Result<()> {
    // The error of `cc` quotes the archiver's command with its variables.
    toolchain::quiet_build().object(object).try_compile(name).map_err(|_| {
        Problem::new(format!("cannot put {} into an archive", object.display()))
            .fix("set AR to an archiver that works, and check that the disk has room")
    })?;
    directives.add("rustc-link-lib", format!("static={name}"));
    Ok(())
}
