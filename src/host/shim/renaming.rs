//! Giving the C names to the shim's functions, and taking them from a static host.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::super::compiler::{self, Compiler};
use super::super::problem::{Problem, Result, write_file};

/// What `SHIM` puts before a function's name.
const SHIM_PREFIX: &str = "lc_shim_";
/// What a static host's function is called once the shim has its name.
pub const HOST_PREFIX: &str = "lc_host_";

/// Copies the host's shim to `named`, with `functions` under their C names.
pub fn name_functions(
    compiled: &Path,
    named: &Path,
    functions: &[&str],
    compiler: &Compiler,
) -> Result<()> {
    let changes = functions.iter().map(|name| format!("{SHIM_PREFIX}{name} {name}\n"));
    copy_renamed(compiled, named, &changes.collect::<String>(), compiler)
}

/// Exchanges each archive that defines one of `functions` for a copy in which these have other
/// names, since two definitions would clash. Returns the functions that were found.
pub fn free_names<'a>(
    files: &mut [PathBuf],
    functions: &[&'a str],
    folder: &Path,
    compiler: &Compiler,
) -> Result<Vec<&'a str>> {
    let (mut found, mut defining) = (Vec::new(), Vec::new());
    for file in files.iter_mut().filter(|file| file.extension().is_some_and(|ext| ext == "a")) {
        let index = symbol_index(file).map_err(|error| Problem::file("read", file, &error))?;
        let symbols = index.split(|&byte| byte == 0).filter(|symbol| !symbol.starts_with(b"_Z"));
        let known = found.len();
        for symbol in symbols {
            // The first name follows the table of offsets with no NUL between them.
            found.extend(functions.iter().filter(|name| symbol.ends_with(name.as_bytes())));
        }
        if found.len() > known {
            defining.push(file);
        }
    }
    // Calls between the copies are renamed too, so the host's own calls never reach the shim.
    let changes: String =
        found.iter().map(|name| format!("{name} {HOST_PREFIX}{name}\n")).collect();
    for file in defining {
        let copy = folder.join(file.file_name().unwrap_or_default());
        copy_renamed(file, &copy, &changes, compiler)?;
        *file = copy;
    }
    Ok(found)
}

/// The first member of an archive, which lists the symbols that the others define.
fn symbol_index(archive: &Path) -> io::Result<Vec<u8>> {
    const SIZE_FIELD: std::ops::Range<usize> = 56..66;
    let (mut file, mut header) = (File::open(archive)?, Vec::new());
    file.by_ref().take(68).read_to_end(&mut header)?;
    let size = String::from_utf8_lossy(header.get(SIZE_FIELD).unwrap_or_default()).trim().parse();
    let mut index = Vec::new();
    file.take(size.unwrap_or(0)).read_to_end(&mut index)?;
    Ok(index)
}

fn copy_renamed(from: &Path, to: &Path, changes: &str, compiler: &Compiler) -> Result<()> {
    let list = to.with_extension("symbols");
    write_file(&list, changes)?;
    let mut objcopy = compiler.utility("objcopy");
    objcopy.arg("--redefine-syms").arg(list).arg(from).arg(to);
    match compiler::run(&mut objcopy, &format!("rename the symbols of {}", from.display())) {
        Ok(_) => Ok(()),
        Err(problem) => Err(problem.fix("install binutils")),
    }
}
