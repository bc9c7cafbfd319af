//! Making a program on ELF load the very libraries that it was linked with.
//!
//! An rpath cannot do it, because Cargo passes no linker arguments on to dependents. Libraries do
//! reach them. So each anchor becomes a stub library whose soname is the absolute path of the real
//! one: the linker copies that name into the program, and the loader opens it as a path. The real
//! libraries follow through a linker script. The stubs themselves are never loaded.

use std::path::{Path, PathBuf};

use super::compiler::{self, Compiler};
use super::directives::Directives;
use super::link::{Anchor, Plan};
use super::problem::{Problem, Result, write_file};

/// The same for every host, which lets rustc keep its incremental cache when the host changes.
const SCRIPT: &str = "llvm_compat_host";

pub fn write_link_inputs(
    plan: &Plan,
    compiler: &Compiler,
    out_dir: &Path,
    directives: &mut Directives,
) -> Result<()> {
    let inputs = link_inputs(plan, compiler, out_dir)?;
    if !inputs.is_empty() {
        write_file(&out_dir.join(format!("lib{SCRIPT}.a")), &linker_script(&inputs)?)?;
        directives.add("rustc-link-lib", format!("dylib={SCRIPT}"));
    }
    Ok(())
}

/// Writes the stubs into `folder`, and lists them with the plan's files.
pub fn link_inputs(plan: &Plan, compiler: &Compiler, folder: &Path) -> Result<Vec<PathBuf>> {
    // Objects go first: GNU ld drops a stub that nothing before it refers to.
    let (mut inputs, libraries): (Vec<_>, Vec<_>) =
        plan.files.iter().cloned().partition(|file| file.extension().is_some_and(|ext| ext == "o"));
    for (index, anchor) in plan.anchors.iter().enumerate() {
        let stub = folder.join(format!("anchor-{index}.so"));
        write_stub(anchor, &stub, compiler)?;
        inputs.push(stub);
    }
    inputs.extend(libraries);
    Ok(inputs)
}

fn write_stub(anchor: &Anchor, stub: &Path, compiler: &Compiler) -> Result<()> {
    let source = stub.with_extension("cpp");
    let definitions =
        anchor.symbols.iter().map(|name| format!("extern \"C\" void {name}() {{}}\n"));
    write_file(&source, &definitions.collect::<String>())?;
    let mut command = compiler.command();
    command
        .args(["-w", "-fvisibility=default", "-shared", "-nostdlib", "-o"])
        .arg(stub)
        .arg(&source);
    // `-Wl,` would split a path at its commas.
    command.args(["-Xlinker", "-soname", "-Xlinker"]).arg(&anchor.path);
    compiler::run(&mut command, &format!("make a stub for {}", anchor.path.display())).map(drop)
}

pub fn linker_script(inputs: &[impl AsRef<Path>]) -> Result<String> {
    let mut script = String::from("GROUP(\n");
    for input in inputs {
        let path = input.as_ref().to_string_lossy();
        if path.contains(['"', '\n']) {
            return Err(Problem::new(format!("a linker script cannot name the file {path:?}"))
                .fix("move it to a path with no double quote or line break"));
        }
        script += &format!("  \"{path}\"\n");
    }
    Ok(script + ")\n")
}
