//! The child process in which the host reads bitcode that is older than LLVM 5.

use crate::scratch::{ANSWER, Scratch};
use crate::support::{output, succeed};

#[test]
fn running_out_of_memory_is_not_called_damage() {
    let scratch = Scratch::new();
    // Each takes a few bytes in the file, and a whole constant in memory.
    let elements: Vec<_> = (0..400_000).map(|number| format!("i65 {number}")).collect();
    let module = format!("@many = global [{} x i65] [{}]", elements.len(), elements.join(", "));
    scratch.assemble("llvm-3.8", &module, "in.bc");
    let ran = output(&mut scratch.shell(r#"ulimit -d 48000; "$0" convert in.bc --to 7 -o out"#));
    let said = String::from_utf8_lossy(&ran.stderr);
    assert_eq!(ran.status.code(), Some(1), "{said}");
    assert!(said.contains("in.bc: out of memory while LLVM") && !said.contains("damage"), "{said}");
}

#[test]
fn a_parent_may_ignore_sigchld() {
    let scratch = Scratch::new();
    scratch.assemble("llvm-3.8", ANSWER, "in.bc");
    succeed(&mut scratch.shell(r#"trap '' CHLD; exec "$0" convert in.bc --to 7 -o out"#));
    assert!(scratch.as_read_by("llvm-7", "out").contains("@main"));
}
