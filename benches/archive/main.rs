//! Measures `llvm-compat convert` on archives, with one thread and with two, beside `opt` reading
//! and writing the same modules.
//!
//! ```sh
//! cargo bench --no-default-features --features cli --bench archive
//! ```

#[path = "../convert/cost.rs"]
mod cost;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use llvm_compat::translate::is_object;

use self::cost::least_costs;
use self::support::{output, project_path, succeed, tool, tool_prefix};

const ROUNDS: usize = 5;

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let scratch = scratch.path();
    let lua = lua_objects(scratch);
    let inputs = [
        ("Rust with std, `-Clinker-plugin-lto`", rust_library(scratch), true),
        ("Lua", archive_of(&lua, 1, scratch), true),
        ("Lua, 30 times", archive_of(&lua, 30, scratch), false),
    ];
    println!("| Archive | One thread | Elapsed | Two threads | Elapsed | Speed-up | opt | Time |");
    println!("|---|---|---|---|---|---|---|---|");
    for (name, archive, has_peer) in inputs {
        let mut commands = vec![convert(&archive, "1"), convert(&archive, "2")];
        commands.extend(has_peer.then(|| opt_on_each_module(&archive)));
        let costs = least_costs(&mut commands, ROUNDS);
        let [one, two] = least_elapsed(&mut commands);
        let peer = costs.get(2).map_or("| ".to_owned(), |opt| {
            format!("{opt} | {:.2}", costs[0].seconds / opt.seconds)
        });
        println!(
            "| {name}, {:.1} MB | {} | {:.0} ms | {} | {:.0} ms | {:.2} | {peer} |",
            fs::metadata(&archive).unwrap().len() as f64 / 1e6,
            costs[0],
            one * 1e3,
            costs[1],
            two * 1e3,
            one / two,
        );
    }
}

fn convert(archive: &Path, threads: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_llvm-compat"));
    command.arg("convert").arg(archive).args(["--to", "14", "--quiet", "--jobs", threads]);
    // To a device, so that waiting for the disk does not count.
    command.args(["-o", "/dev/null"]);
    command
}

/// Of the first two commands, in seconds.
fn least_elapsed(commands: &mut [Command]) -> [f64; 2] {
    let mut least = [f64::MAX; 2];
    for _ in 0..ROUNDS {
        for (least, command) in least.iter_mut().zip(&mut *commands) {
            let start = Instant::now();
            succeed(command);
            *least = least.min(start.elapsed().as_secs_f64());
        }
    }
    least
}

/// The modules are taken out beforehand. A small one is left out, since starting `opt` would be
/// most of its time.
fn opt_on_each_module(archive: &Path) -> Command {
    const SMALL: u64 = 20_000;
    let folder = archive.with_extension("members");
    fs::create_dir(&folder).unwrap();
    succeed(tool("llvm-22", "llvm-ar").arg("x").arg(archive).current_dir(&folder));
    let is_large = |path: &Path| fs::metadata(path).is_ok_and(|file| file.len() > SMALL);
    let mut members: Vec<_> = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()).collect();
    members.retain(|member| is_large(member));
    let mut shell = Command::new("sh");
    let script =
        r#"for it; do "$0" -disable-verify -module-summary "$it" -o /dev/null || exit; done"#;
    shell.args(["-c", script]).arg(tool("llvm-22", "opt").get_program());
    for member in members {
        let inner = member.with_extension("bc");
        let dump = format!("--dump-section=.llvmbc={}", inner.display());
        let mut start = [0; 8];
        File::open(&member).and_then(|mut file| file.read_exact(&mut start)).unwrap();
        output(tool("llvm-22", "llvm-objcopy").arg(dump).arg(&member).arg("/dev/null"));
        shell.args(Some(if is_object(&start) { inner } else { member }).filter(|it| is_large(it)));
    }
    shell
}

fn rust_library(scratch: &Path) -> PathBuf {
    let library = scratch.join("rust.a");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "-O", "--crate-type=staticlib", "-Clinker-plugin-lto", "-o"]);
    succeed(rustc.arg(&library).arg(project_path("tests/linking/inputs/words.rs")));
    library
}

fn lua_objects(scratch: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(tool_prefix("sources").join("lua")).unwrap();
    let mut sources: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    sources.retain(|path| path.extension().is_some_and(|it| it == "c"));
    let mut clang = tool("clang-22", "clang");
    succeed(clang.args(["-c", "-O2", "-g", "-flto=thin"]).args(&sources).current_dir(scratch));
    sources.iter().map(|it| scratch.join(it.file_name().unwrap()).with_extension("o")).collect()
}

fn archive_of(objects: &[PathBuf], copies: usize, scratch: &Path) -> PathBuf {
    let archive = scratch.join(format!("lua-{copies}.a"));
    let members = objects.iter().cycle().take(objects.len() * copies);
    succeed(tool("llvm-22", "llvm-ar").arg("qc").arg(&archive).args(members));
    archive
}
