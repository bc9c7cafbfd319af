//! Reading text, beside `llvm-as`.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::corpus::{CLANG_22_O0, CLANG_22_O2, CLANG_22_O2_G, Source, cached};
use crate::cost::least_costs;
use crate::support::{succeed, tool};
use crate::{ROUNDS, file_size, shapes};

fn convert(input: &Path, output: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_llvm-compat"));
    command
        .arg("convert")
        .arg(input)
        .args(["--to", "22", "--quiet", "--jobs", "1", "-o"])
        .arg(output);
    command
}

pub fn compare(scratch: &Path) {
    let output = scratch.join("ours.bc");
    println!("\n| Text | convert | llvm-as | Time | Memory |\n|---|---|---|---|---|");
    for program in [CLANG_22_O0, CLANG_22_O2, CLANG_22_O2_G].map(|by| Source::Sqlite.by(by)) {
        let input = program.text_path();
        let mut assemble = tool("llvm-22", "llvm-as");
        assemble.arg(&input).arg("-o").arg(scratch.join("theirs.bc"));
        let costs = least_costs(&mut [convert(&input, &output), assemble], ROUNDS);
        let (ours, theirs) = (costs[0], costs[1]);
        println!(
            "| {program}, {:.1} MB | {ours} | {theirs} | {:.2} | {:.2} |",
            file_size(&input) / 1e6,
            ours.seconds / theirs.seconds,
            ours.bytes / theirs.bytes,
        );
    }

    println!(
        "\n| Text | A tenth of it | All of it | Bytes | Time | Memory |\n|---|---|---|---|---|---|"
    );
    for (name, pair) in shapes::pairs() {
        let [small, large] = pair.map(printed);
        let costs = least_costs(&mut [&small, &large].map(|input| convert(input, &output)), ROUNDS);
        let (tenth, all) = (costs[0], costs[1]);
        println!(
            "| {name} | {tenth} | {all} | {:.1} | {:.1} | {:.1} |",
            file_size(&large) / file_size(&small),
            all.seconds / tenth.seconds,
            all.bytes / tenth.bytes,
        );
    }
}

fn printed(bitcode: PathBuf) -> PathBuf {
    cached("printed.ll", &bitcode, |output| {
        succeed(tool("llvm-22", "llvm-dis").arg(&bitcode).arg("-o").arg(output));
    })
}
