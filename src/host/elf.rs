//! Making a program on ELF load the very libraries that it was linked with.
//!
//! An rpath cannot do it, because Cargo passes no linker arguments on to dependents. Libraries do
//! reach them. So each anchor becomes a stub library whose soname is the absolute path of the real
//! one: the linker copies that name into the program, and the loader opens it as a path. The real
//! libraries follow through a linker script. The stubs themselves are never loaded.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::compiler::{self, Compiler};
use super::link::{Anchor, Plan};
use super::problem::{Problem, Result, write_file};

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

/// The file that a loader can open for `library`, which may be a linker script that names it.
pub fn loadable(library: &Path) -> Result<PathBuf> {
    const MOST_SCRIPTS: usize = 8;
    let mut path = library.to_owned();
    for _ in 0..MOST_SCRIPTS {
        let Some(inputs) = script_inputs(&path) else { return Ok(path) };
        // A link to a script, as Debian makes them, leaves two folders to look in.
        let places = [path.clone(), path.canonicalize().unwrap_or_default()];
        let named = inputs.iter().filter(|input| input.contains("LLVM"));
        let mut files =
            named.flat_map(|input| places.iter().map(move |place| place.with_file_name(input)));
        match files.find(|file| file.is_file()) {
            Some(file) => path = file,
            None => break,
        }
    }
    Err(Problem::new(format!(
        "{} is a linker script, but no shared LLVM that it names exists",
        library.display()
    ))
    .fix("install this LLVM again"))
}

/// The files that a linker script names, among its other words. `None` if it is no script.
fn script_inputs(path: &Path) -> Option<Vec<String>> {
    const MOST_BYTES: u64 = 1 << 16;
    let mut text = String::new();
    File::open(path).ok()?.take(MOST_BYTES).read_to_string(&mut text).ok()?;
    let mut pieces = text.split("/*");
    let first = pieces.next().into_iter();
    let code: Vec<_> =
        first.chain(pieces.filter_map(|rest| Some(rest.split_once("*/")?.1))).collect();
    let mut words = Vec::new();
    for (index, part) in code.join(" ").split('"').enumerate() {
        if index % 2 == 1 {
            words.push(part.to_owned());
            continue;
        }
        for word in part.split(|c: char| c.is_whitespace() || "(),".contains(c)) {
            words.push(match word.strip_prefix("-l") {
                Some(name) => name.strip_prefix(':').map_or(format!("lib{name}.so"), String::from),
                None => word.to_owned(),
            });
        }
    }
    words.iter().any(|word| word == "INPUT" || word == "GROUP").then_some(words)
}
