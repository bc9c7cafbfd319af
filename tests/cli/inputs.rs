//! Whatever people give as FILE.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use crate::scratch::{Scratch, assert_fails, refusals_of_damaged};
use crate::support::succeed;

#[test]
fn the_name_and_the_way_in_make_no_difference() {
    let scratch = Scratch::with_answer();
    let expected = scratch.bytes_from("convert in.bc --to 7");
    let names: [&[u8]; 5] =
        [b"none", b"wrong.ll", "größe $HOME.bc".as_bytes(), b"\xff.bc", b"-dash"];
    for name in names.map(OsStr::from_bytes) {
        fs::copy(scratch.path("in.bc"), scratch.path("").join(name)).unwrap();
        assert_eq!(succeed(scratch.command("convert --to 7 --").arg(name)).stdout, expected);
    }
    for script in
        [r#"cat in.bc | "$0" convert - --to 7"#, r#""$0" convert <(cat in.bc) --to 7 -o -"#]
    {
        assert_eq!(succeed(&mut scratch.shell(script)).stdout, expected);
    }
}

#[test]
fn padding_after_the_module_makes_no_difference() {
    let scratch = Scratch::with_answer();
    let expected = scratch.bytes_from("convert in.bc --to 7");
    for padding in [&b"\0"[..], b"\n", b"\r\n", &[0; 512], &[b'\n'; 64], &[0xff; 64]] {
        scratch.write("padded.bc", [&scratch.read("in.bc"), padding].concat());
        assert!(scratch.bytes_from("convert padded.bc --to 7") == expected, "{padding:?}");
    }
}

#[test]
fn what_is_not_one_module_is_named() {
    let scratch = Scratch::with_answer();
    scratch.write("empty", "");
    scratch.write("source", "#include <stdio.h>\nint main(void) { return 0; }\n");
    scratch.write("shader", [0x0723_0203_u32, 0x1_0000, 0, 1, 0].map(u32::to_le_bytes).concat());
    scratch.write("cut", &scratch.read("in.bc")[..600]);
    fs::create_dir(scratch.path("folder")).unwrap();
    fs::copy("/bin/sh", scratch.path("program")).unwrap();
    scratch.write("mangled", String::from_utf8_lossy(&scratch.read("in.bc")).as_bytes());
    let cases = [
        ("gone", "No such file"),
        ("empty", "is empty"),
        ("folder", "directory"),
        ("source", "C source"),
        ("shader", "SPIR-V"),
        ("cut", "truncated"),
        ("program", "not an object file"),
        ("mangled", "re-encoded as text"),
    ];
    for (name, what) in cases {
        for command in ["convert --to 7", "info"] {
            let heading = format!("llvm-compat: error: {name}: ");
            assert_fails(scratch.command(command).arg(name), 1, &[&heading, what]);
        }
    }
}

#[test]
fn damaged_bitcode_never_ends_in_a_signal() {
    let scratch = Scratch::with_answer();
    let refusals =
        refusals_of_damaged(&scratch, &scratch.read("in.bc"), "convert damaged.bc --to 7", 200);
    assert!(refusals.len() > 25, "{}", refusals.len());
}
