//! Telling Cargo of the files that a plan links by their paths.
//!
//! Only library names reach dependents, and `--print native-static-libs` shows them without their
//! search folders. So each name is a path that leads up from any search folder to the root, and
//! from there to the file: it serves the link of a C program too.

use std::path::{Component, Path};

use crate::host::compiler::{self, Compiler};
use crate::host::directives::Directives;
use crate::host::link::Plan;
use crate::host::problem::{Result, write_file};
use crate::host::{Environment, elf};

/// The same for every host, which lets rustc keep its incremental cache when the host changes.
const SCRIPT: &str = "llvm_compat_host";
/// The depth of the deepest search folder that must lead to the root, unless ours is deeper.
const STEPS_UP: usize = 8;

pub fn emit(
    plan: &Plan,
    compiler: &Compiler,
    env: &Environment,
    directives: &mut Directives,
) -> Result<()> {
    let out_dir = env.out_dir();
    let inputs = elf::link_inputs(plan, compiler, &out_dir)?;
    if inputs.is_empty() {
        return Ok(());
    }
    let script = out_dir.join(format!("lib{SCRIPT}.a"));
    write_file(&script, &elf::linker_script(&inputs)?)?;
    // The script is needed only for the files that the build itself has made.
    let is_needed = inputs.iter().any(|input| input.starts_with(&out_dir));
    let files = if is_needed { vec![script] } else { inputs };
    let names: Option<Vec<_>> = files.iter().map(|file| name_of(file, &out_dir)).collect();
    match names {
        Some(names) if linker_takes_paths(compiler, env)? => {
            for name in names {
                directives.add("rustc-link-lib", format!("dylib:+verbatim={name}"));
            }
        }
        _ => directives.add("rustc-link-lib", format!("dylib={SCRIPT}")),
    }
    Ok(())
}

fn name_of(file: &Path, out_dir: &Path) -> Option<String> {
    let folders = out_dir.canonicalize().ok()?;
    let depth = folders.components().filter(|part| matches!(part, Component::Normal(_))).count();
    // To rustc, a colon starts another name for the library.
    let from_root = file.to_str()?.strip_prefix('/').filter(|path| !path.contains(':'))?;
    Some("../".repeat(depth.max(STEPS_UP)) + from_root)
}

/// gold does not: it looks only among the entries of each search folder.
fn linker_takes_paths(compiler: &Compiler, env: &Environment) -> Result<bool> {
    if env.cargo("RUSTC_LINKER").is_some_and(|linker| linker.contains("gold")) {
        return Ok(false);
    }
    let out_dir = env.out_dir();
    let empty_archive = out_dir.join("trial.a");
    write_file(&empty_archive, "!<arch>\n")?;
    let Some(name) = name_of(&empty_archive, &out_dir) else { return Ok(false) };
    let words = env.rust_flags().flat_map(str::split_whitespace);
    let choices = words.filter_map(|word| word.find("-fuse-ld=").map(|start| &word[start..]));
    let mut trial = compiler.command();
    trial.args(choices).args(["-shared", "-o"]).arg(out_dir.join("trial.so"));
    trial.arg("-L").arg(&out_dir).arg(format!("-l:{name}"));
    Ok(compiler::run(&mut trial, "link").is_ok())
}
