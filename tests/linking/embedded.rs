//! Bitcode beside machine code.

use llvm_compat::ErrorKind;
use llvm_compat::translate::embedded_bitcode;

use crate::mentions::assert_mentions;
use crate::scratch::{Scratch, assert_fails, refusals_of_damaged};

const CALLEE: &str = "static char room[9000]; int triple(int x) { return room[x]++ + 3 * x; }";
const CALLER: &str =
    "int triple(int); int main(int argc, char **argv) { return triple(argc) - 3; }";
const EMBED: &str = "-O2 -g -fPIC -Xclang -fembed-bitcode=all";

fn sections(scratch: &Scratch, object: &str) -> String {
    scratch.run("llvm-22", &format!("llvm-readelf --section-headers {object}"))
}

#[test]
fn it_is_converted_where_a_linker_reads_it() {
    let scratch = Scratch::new();
    scratch.compile(22, "new.c", CALLEE, EMBED);
    scratch.write("caller.c", CALLER);
    assert_mentions(&scratch.convert("new.o --to 14 -o old.o"), &["embedded bitcode converted"]);
    assert_eq!(scratch.json_from("info old.o --json")["llvm_major"], 14);
    for linker in ["lld", "gold", "bfd"] {
        scratch
            .run("lto-14", &format!("clang -O2 -flto -fuse-ld={linker} caller.c old.o -o program"));
        scratch.printed_by("program");
        // Only the plugin reads the section.
        assert_eq!(scratch.code_of("program", "main").contains("triple"), linker == "lld");
    }

    scratch.compile(22, "new.c", CALLEE, "-O2 -fPIC -flto=thin -ffat-lto-objects");
    scratch.convert("new.o --to 19 -o old.o");
    scratch.run(
        "lto-19",
        "clang -O2 -flto=thin -ffat-lto-objects -fuse-ld=lld caller.c old.o -o program",
    );
    scratch.printed_by("program");
    assert!(!scratch.code_of("program", "main").contains("triple"));
}

#[test]
fn it_is_removed_on_request_or_where_no_linker_reads_it() {
    let scratch = Scratch::new();
    scratch.write("caller.c", CALLER);
    let ways = [
        (EMBED, "--to 14 --embedded remove"),
        (EMBED, "--to 19"),
        ("-fPIC -Xclang -fembed-bitcode=marker", "--to 14"),
        ("-O2 -fPIC -flto -ffat-lto-objects", "--to 14"),
    ];
    for (compiling, converting) in ways {
        scratch.compile(22, "new.c", CALLEE, compiling);
        let said = scratch.convert(&format!("new.o {converting} --deny-loss -o old.o"));
        assert_mentions(&said, &["embedded bitcode removed"]);
        let left = sections(&scratch, "old.o");
        assert!([".llvmbc", ".llvmcmd", ".llvm.lto"].iter().all(|it| !left.contains(it)), "{left}");
        for linker in ["lld", "gold", "bfd"] {
            scratch
                .run("lto-14", &format!("clang -flto -fuse-ld={linker} caller.c old.o -o program"));
            scratch.printed_by("program");
        }
    }
    scratch.convert("new.o --to 14 --embedded convert -o old.o");
    assert_eq!(scratch.json_from("info old.o --json")["llvm_major"], 14);
}

#[test]
fn the_rest_of_an_object_stays_in_each_width_and_byte_order() {
    let scratch = Scratch::new();
    for target in
        ["x86_64-linux-gnu", "armv7-linux-gnueabihf", "powerpc64-linux-gnu", "mips-linux-gnu"]
    {
        scratch.compile(22, "new.c", CALLEE, &format!("{EMBED} --target={target}"));
        scratch.convert("new.o --to 14 -o old.o");
        let [new, old] = ["new.o", "old.o"].map(|object| {
            let dump = format!("llvm-objdump --disassemble --reloc --syms --line-numbers {object}");
            scratch.run("llvm-22", &dump).replace(object, "")
        });
        assert_eq!(new, old, "{target}");
        scratch.run("llvm-22", "llvm-objcopy --dump-section=.llvmbc=inner.bc old.o");
        assert_mentions(&scratch.as_read_by("llvm-14", "inner.bc"), &["@triple"]);
    }
    let object = scratch.read("new.o");
    assert!(!refusals_of_damaged(&scratch, &object, "convert damaged.bc --to 14", 150).is_empty());
}

#[test]
fn machine_code_serves_where_the_bitcode_has_no_form() {
    let scratch = Scratch::new();
    scratch.compile(22, "new.c", "__bf16 same(__bf16 x) { return x; }", EMBED);
    let said = scratch.convert("new.o --to 7 -v -o old.o");
    assert_mentions(&said, &["embedded bitcode removed", "bfloat"]);
    for strict in ["--embedded convert", "--deny-loss"] {
        assert_fails(
            &mut scratch.command(&format!("convert new.o --to 7 {strict}")),
            1,
            &["bfloat"],
        );
    }
}

#[test]
fn machine_code_calls_converted_bitcode_by_its_own_convention() {
    let scratch = Scratch::new();
    scratch.compile(22, "new.c", "_Float16 second(_Float16 a, _Float16 b) { return b; }", EMBED);
    let caller = "_Float16 second(_Float16, _Float16); int main() { return second(1, 2) != 2; }";
    scratch.compile(22, "caller.c", caller, "-O2 -fPIC");
    let told = scratch.convert("new.o --to 14 -v -o old.o");
    assert!(!told.contains("removed"), "{told}");
    scratch.run("lto-14", "clang -flto -fuse-ld=gold caller.o old.o -o program");
    scratch.printed_by("program");
}

#[test]
fn in_mach_o_and_coff_it_is_kept_and_reported() {
    let scratch = Scratch::new();
    for target in ["arm64-apple-macos12", "x86_64-pc-windows-msvc"] {
        scratch.compile(
            22,
            "new.c",
            CALLEE,
            &format!("-Xclang -fembed-bitcode=all --target={target}"),
        );
        assert_mentions(
            &scratch.convert("new.o --to 14 -o old.o"),
            &["warning", "is not converted"],
        );
        assert!(scratch.read("old.o") == scratch.read("new.o"));
    }
}

#[test]
fn it_is_taken_out_of_an_object_of_each_format() {
    let scratch = Scratch::new();
    let ways = [
        "-Xclang -fembed-bitcode=all",
        "-flto -ffat-lto-objects",
        "-Xclang -fembed-bitcode=all --target=powerpc64-linux-gnu",
        "-Xclang -fembed-bitcode=all --target=arm64-apple-macos",
        "-Xclang -fembed-bitcode=all --target=x86_64-pc-windows-msvc",
        "-emit-llvm",
    ];
    for compiling in ways {
        scratch.compile(22, "new.c", CALLEE, compiling);
        let object = scratch.read("new.o");
        scratch.write("inner.bc", embedded_bitcode(&object).unwrap().expect(compiling));
        assert_mentions(&scratch.as_read_by("llvm-22", "inner.bc"), &["@triple"]);
    }
    for compiling in ["-O0", "-Xclang -fembed-bitcode=marker"] {
        scratch.compile(22, "new.c", CALLEE, compiling);
        assert_eq!(embedded_bitcode(&scratch.read("new.o")).unwrap(), None, "{compiling}");
    }
    for other in [&scratch.read("new.o")[..100], CALLEE.as_bytes(), b""] {
        assert_eq!(embedded_bitcode(other).unwrap_err().kind(), ErrorKind::Parse);
    }
}
