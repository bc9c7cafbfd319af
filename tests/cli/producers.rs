//! Bitcode as other tools than a plain clang write it.

use std::process::Command;

use crate::scratch::Scratch;
use crate::support::readers::Subject;
use crate::support::{output, project_path, succeed};

const SHAPES_IN_C: &str = r#"
    int printf(const char *format, ...);
    struct box { unsigned width, height; };
    __attribute__((noinline)) unsigned area(struct box *box) { return box->width * box->height; }
    int main(int argc, char **argv) {
        struct box box = {6, 6 + argc};
        printf("largest %u\n", area(&box));
        return area(&box);
    }"#;

const RELEASES: &[u32] = &[5, 7, 11, 14, 22];

/// Checks that `in.bc` converts to what old and new LLVMs verify and run rightly.
#[track_caller]
fn assert_prints_the_largest_area(scratch: &Scratch, releases: &[u32]) {
    for release in releases {
        let llvm = format!("llvm-{release}");
        scratch.bytes_from(&format!("convert in.bc --to {release} -o out.bc"));
        let verified = succeed(&mut scratch.tool(&llvm, "opt", "-disable-output out.bc"));
        assert_eq!(String::from_utf8_lossy(&verified.stderr), "", "{llvm}");
        let ran = output(&mut scratch.tool(&llvm, "lli", "out.bc"));
        let printed = String::from_utf8_lossy(&ran.stdout);
        assert_eq!((ran.status.code(), &*printed), (Some(42), "largest 42\n"), "{llvm}: {ran:?}");
    }
}

#[test]
fn summaries_for_link_time_optimisation_are_no_obstacle() {
    let scratch = Scratch::new();
    scratch.write("in.c", SHAPES_IN_C);
    for lto in ["-flto=thin", "-flto=full"] {
        succeed(&mut scratch.tool("clang-22", "clang", &format!("{lto} -O2 -c in.c -o in.bc")));
        assert_prints_the_largest_area(&scratch, RELEASES);
    }
}

#[test]
fn apples_wrapper_is_written_back() {
    let scratch = Scratch::new();
    scratch.write("in.c", SHAPES_IN_C);
    let for_macos = "-target x86_64-apple-macos11 -O2 -c -emit-llvm in.c -o wrapped.bc";
    succeed(&mut scratch.tool("clang-22", "clang", for_macos));
    let wrapped = scratch.read("wrapped.bc");
    let word = |at: usize| u32::from_le_bytes(wrapped[4 * at..][..4].try_into().unwrap()) as usize;
    assert_eq!(word(0), 0x0b17_c0de);
    scratch.write("bare.bc", &wrapped[word(2)..][..word(3)]);

    scratch.bytes_from("convert wrapped.bc --to 14 -o out.bc");
    let (out, bare) = (scratch.read("out.bc"), scratch.bytes_from("convert bare.bc --to 14"));
    assert!(out[word(2)..].starts_with(&bare) && out.len() % 16 == 0);
    assert_eq!((&out[..12], &out[16..20]), (&wrapped[..12], &wrapped[16..20]));
    assert!(scratch.as_read_by("llvm-14", "out.bc").contains("@area(%struct.box*"));
}

#[test]
fn rustc_is_a_producer() {
    let scratch = Scratch::new();
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=lib", "-O", "-g", "-Cpanic=abort"]);
    rustc.args(["--emit=llvm-bc", "-o"]).arg(scratch.path("in.bc"));
    succeed(rustc.arg(project_path("tests/cli/inputs/shapes.rs")));
    assert_prints_the_largest_area(&scratch, RELEASES);
}

#[test]
fn zig_switches_on_a_pointer_with_casts_for_cases() {
    let scratch = Scratch::new();
    scratch.write("pointers.zig", include_str!("inputs/pointers.zig"));
    let arguments = "build-obj pointers.zig -ODebug -mcpu baseline -fllvm -fno-emit-bin \
                     -femit-llvm-bc=in.bc --cache-dir cache --global-cache-dir cache";
    succeed(&mut scratch.tool("zig", "zig", arguments));
    let bitcode = std::fs::read(scratch.path("in.bc")).unwrap();
    for release in [14, 22] {
        let subject = Subject::converted(release, &bitcode).unwrap();
        assert_eq!(subject.run("-O0", Command::new("cc")).unwrap().status, 23);
    }
}

#[test]
fn zig_is_a_producer_with_a_writer_of_its_own() {
    let scratch = Scratch::new();
    scratch.write("shapes.zig", include_str!("inputs/shapes.zig"));
    for debug_info in ["-fstrip", "-fno-strip"] {
        // With no object to make, Zig does not hand its bitcode to LLVM.
        let arguments = format!(
            "build-obj shapes.zig -lc -OReleaseFast {debug_info} -mcpu baseline -fllvm \
             -fno-emit-bin -femit-llvm-bc=in.bc --cache-dir cache --global-cache-dir cache"
        );
        succeed(&mut scratch.tool("zig", "zig", &arguments));
        let facts = scratch.json_from("info in.bc --json");
        assert!(facts["producer"].as_str().unwrap().starts_with("zig 0.15"), "{facts}");
        assert_eq!(facts["llvm_major"], 20);
        assert_prints_the_largest_area(&scratch, RELEASES);
    }
}
