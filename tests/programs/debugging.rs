//! Debug info survives: an old `llc` makes valid DWARF of it, and gdb finds the variables.

use std::fs;

use crate::corpus::{Producer, Source};
use crate::readers::{ALL_RELEASES, Subject, check_all, full_run};
use crate::support::{output, project_path, tool};

const WITH_DEBUG_INFO: Producer = Producer { compiler: "clang-22", options: &["-O0", "-g"] };

#[test]
fn gdb_prints_a_struct_at_a_line() {
    let program = Source::Records.by(WITH_DEBUG_INFO);
    let source = fs::read_to_string(project_path("tests/programs/sources/records.c")).unwrap();
    let line = 1 + source.lines().position(|line| line.contains("box = moved(")).unwrap();
    let releases: Vec<u32> = if full_run() { ALL_RELEASES.collect() } else { vec![7, 14] };
    check_all(releases.into_iter().map(|release| (release.to_string(), release)), |release| {
        let subject = Subject::converted(release, &program.bitcode())?;
        let executable = subject.link("-O0", program.linker())?;

        // One for DWARF 4 and one for 5. Those of 9 and 10 reject their own llc's output, and those
        // from 19 on the strings that the linker merges.
        let mut dwarfdump = tool(if release < 9 { "llvm-7" } else { "llvm-14" }, "llvm-dwarfdump");
        let verified = output(dwarfdump.arg("--verify").arg(&executable));
        if !verified.status.success() {
            return Err(String::from_utf8_lossy(&verified.stdout).into_owned());
        }

        let mut gdb = tool("gdb", "gdb");
        gdb.args(["-batch", "-nx", "-ex", &format!("break records.c:{line}")]);
        let session = output(gdb.args(["-ex", "run", "-ex", "print box"]).arg(&executable));
        let printed = String::from_utf8_lossy(&session.stdout);
        let corners = "{corners = {{x = 1, y = 1.5}, {x = 2, y = 2.5}, {x = 3, y = 3.5}}";
        let shown = printed.contains(corners) && printed.contains("flag = 5}");
        shown.then_some(()).ok_or_else(|| format!("gdb printed:\n{printed}"))
    });
}
