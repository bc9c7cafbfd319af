//! Small programs that a careless converter gets wrong. Each states its exit status, and the
//! release that assembles it if that is not the newest.

use std::fs;
use std::process::Command;

use crate::readers::{Subject, assemble, check_all, releases};
use crate::support::project_path;

/// The number that follows `label` in the sample's header.
fn stated(text: &str, label: &str) -> Option<u32> {
    let (_, after) = text.split_once(label)?;
    after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[test]
fn each_sample_exits_with_its_stated_status() {
    let mut cases = Vec::new();
    for entry in fs::read_dir(project_path("tests/lowering/samples")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let bitcode = assemble(stated(&text, "ritten for LLVM ").unwrap_or(22), &text);
        let status = stated(&text, "Exit status: ").unwrap() as i32;
        for release in releases().into_iter().chain([22]) {
            let name = format!("{} on {release}", path.file_name().unwrap().display());
            cases.push((name, (bitcode.clone(), release, status)));
        }
    }
    check_all(cases, |(bitcode, release, wanted)| {
        let subject = Subject::converted(release, &bitcode)?;
        for level in ["-O0", "-O2"] {
            let status = subject.run(level, Command::new("cc"))?.status;
            if status != wanted {
                return Err(format!("at {level} it exits with {status}, not {wanted}"));
            }
        }
        Ok(())
    });
}
