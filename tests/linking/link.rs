//! `llvm-compat link`.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::mentions::assert_mentions;
use crate::scratch::{PROGRAM, Scratch, assert_fails};
use crate::support::{output, stdout, succeed, tool_prefix};

const CALLER: &str = "int printf(const char *, ...), pick(int *); int main(int n, char **v) { printf(\"%d\", pick(&n)); }";

/// `main.o` from clang 14, and `new.o` and `lib/libnew.a` from clang 22.
fn project(factor: u32) -> Scratch {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("lib")).unwrap();
    scratch.compile(14, "main.c", CALLER, "-O2 -flto=thin");
    rebuild(&scratch, factor);
    scratch
}

fn rebuild(scratch: &Scratch, factor: u32) {
    let source = format!("int pick(int *p) {{ return *p * {factor}; }}");
    scratch.compile(22, "new.c", &source, "-O2 -g -flto=thin");
    scratch.run("llvm-22", "llvm-ar rc lib/libnew.a new.o");
}

/// `line` starts with a program of LLVM 14.
fn link(scratch: &Scratch, options: &str, line: &str) -> Command {
    let programs = tool_prefix("lto-14").join("bin");
    let mut command = scratch
        .command(&format!("link --cache-dir cache,1 {options} -- {}/{line}", programs.display()));
    command.env("PATH", "/usr/bin:/bin");
    command
}

fn entries(scratch: &Scratch) -> usize {
    fs::read_dir(scratch.path("cache,1")).map_or(0, Iterator::count)
}

#[test]
fn inputs_are_found_however_they_are_named() {
    let scratch = project(7);
    let before = scratch.read("lib/libnew.a");
    fs::copy(scratch.path("lib/libnew.a"), scratch.path("#a \"b\".a")).unwrap();
    scratch.write("inner", "#a\\ \\\"b\\\".a\r\n");
    scratch.write("outer", "'-O2'\n@inner\n");
    scratch.write("for-linker", "-L lib -lnew");
    scratch.run("llvm-22", "llvm-ar rc --thin lib/thin.a new.o");
    let ways = [
        "new.o",
        "lib/libnew.a",
        "lib/thin.a",
        "-lnew -Llib",
        "-L lib -l new",
        "-Llib -l:libnew.a",
        "-Wl,-L,lib,--whole-archive,-l,new,--no-whole-archive",
        "-Xlinker --library-path=lib -Xlinker --library -Xlinker new",
        "-Wl,-x -Llib -lnew",
        "--library-directory=lib -lnew",
        "@outer",
        "-Wl,@for-linker",
        "-fuse-ld=gold -Llib -lnew",
        "-fuse-ld=bfd lib/libnew.a",
    ];
    for way in ways {
        let line = format!("clang -flto=thin -fuse-ld=lld main.o {way} -o program");
        let said = succeed(&mut link(&scratch, "--strip-debug", &line)).stderr;
        assert_eq!(String::from_utf8_lossy(&said), "", "{way}");
        assert_eq!(scratch.printed_by("program"), "7", "{way}");
        fs::remove_file(scratch.path("program")).unwrap();
    }
    let mut by_variable = link(&scratch, "", "clang -flto=thin -fuse-ld=lld main.o -lnew");
    succeed(by_variable.env("LIBRARY_PATH", "lib"));
    assert!(before == scratch.read("lib/libnew.a"));
}

#[test]
fn a_shared_library_comes_first_unless_the_link_is_static() {
    let scratch = project(7);
    scratch.write("shared.c", "int pick(int *p) { return 1; }");
    scratch.run("lto-14", "clang -shared -fPIC shared.c -o lib/libnew.so");
    let ways = [
        ("-lnew", "1"),
        ("-Wl,--push-state,-Bstatic,--pop-state -lnew", "1"),
        ("-Wl,-Bstatic -lnew -Wl,-Bdynamic", "7"),
    ];
    for (way, printed) in ways {
        let line = format!(
            "clang -flto=thin -fuse-ld=lld main.o -Llib -Wl,-rpath,$ORIGIN/lib {way} -o program"
        );
        succeed(&mut link(&scratch, "", &line));
        assert_eq!(scratch.printed_by("program"), printed, "{way}");
    }
}

#[test]
fn lld_itself_is_a_linker_and_its_output_is_no_input() {
    let scratch = project(7);
    fs::copy(scratch.path("new.o"), scratch.path("both.o")).unwrap();
    succeed(&mut link(&scratch, "", "ld.lld -r main.o --whole-archive -Llib -lnew -o both.o"));
    assert_mentions(&scratch.run("llvm-14", "llvm-nm both.o"), &["T main", "T pick"]);

    let options = "-O2 -flto=thin --target=x86_64-pc-windows-msvc";
    scratch.compile(22, "w.c", "int start(int *p) { return *p; }", options);
    scratch.run("llvm-22", "llvm-lib w.o /out:lib/w.lib");
    for way in ["/LIBPATH:lib w.lib", "/wholearchive:lib/w.lib"] {
        let line =
            format!("lld-link /entry:start /subsystem:console /machine:x64 /out:w.exe {way}");
        succeed(&mut link(&scratch, "", &line));
    }
}

#[test]
fn the_cache_serves_until_an_input_changes_and_forgets_what_is_unused() {
    let scratch = project(7);
    scratch.run("llvm-22", "llvm-ar rc --thin thin.a new.o");
    let relink = |options: &str| {
        succeed(&mut link(
            &scratch,
            options,
            "clang -flto=thin -fuse-ld=lld main.o thin.a -o program",
        ));
        (scratch.printed_by("program"), entries(&scratch))
    };
    assert_eq!(relink(""), ("7".into(), 1));
    assert_eq!(relink(""), ("7".into(), 1));
    let first = fs::read_dir(scratch.path("cache,1")).unwrap().next().unwrap().unwrap().path();
    rebuild(&scratch, 9);
    assert_eq!(relink(""), ("9".into(), 2));

    let long_ago = SystemTime::now() - Duration::from_secs(30 * 24 * 60 * 60);
    File::open(first.join("messages.json")).unwrap().set_modified(long_ago).unwrap();
    assert_eq!(relink("--strip-debug"), ("9".into(), 2));
    assert!(!first.exists());
}

#[test]
fn what_the_linker_reads_already_is_left_alone() {
    let scratch = project(7);
    scratch.compile(14, "old.c", "int pick(int *p) { return 5; }", "-flto");
    succeed(&mut link(&scratch, "", "clang -flto -fuse-ld=lld main.o old.o -o program"));
    assert_eq!((scratch.printed_by("program"), entries(&scratch)), ("5".into(), 0));
}

#[test]
fn embedded_bitcode_is_hidden_from_a_plugin_of_unknown_release() {
    let scratch = project(7);
    scratch.compile(
        22,
        "new.c",
        "int pick(int *p) { return *p; }",
        "-fPIC -Xclang -fembed-bitcode=all",
    );
    let plugin = std::fs::canonicalize(tool_prefix("lto-14").join("bin/clang")).unwrap();
    let plugin = plugin.parent().unwrap().with_file_name("lib/LLVMgold.so");
    let gcc = format!(
        "gcc -fno-use-linker-plugin -fuse-ld=gold -Wl,-plugin,{} main.c new.o -o program",
        plugin.display()
    );
    assert_fails(&mut scratch.shell(&gcc), 1, &["LLVM gold plugin"]);
    succeed(&mut scratch.shell(&format!(r#""$0" link --cache-dir cache -- {gcc}"#)));
    assert_eq!(scratch.printed_by("program"), "1");
}

#[test]
fn the_linker_decides_the_dialect_and_not_its_driver() {
    let scratch = project(7);
    let lld = tool_prefix("lto-13").join("bin/ld.lld");
    let line = format!("clang -flto=thin --ld-path={} main.o new.o -o program", lld.display());
    succeed(&mut link(&scratch, "", &line));
    assert_eq!((scratch.printed_by("program"), entries(&scratch)), ("7".into(), 2));
}

#[test]
fn status_output_and_refusals_are_passed_on() {
    let scratch = project(7);
    let line = "clang -flto=thin -fuse-ld=lld new.o -o program";
    assert_fails(&mut link(&scratch, "", line), 1, &["undefined symbol: main"]);
    assert_fails(
        &mut link(&scratch, "--deny-loss", line),
        1,
        &["error: new.o: dialect 14 would lose"],
    );
    assert_fails(&mut link(&scratch, "", "absent new.o"), 127, &["cannot run"]);
    assert_fails(&mut scratch.shell(r#""$0" link -- ld.gold new.o"#), 1, &["name that clang"]);
    scratch.write("endless", "@endless");
    assert_fails(&mut link(&scratch, "", "clang @endless"), 1, &["without end"]);

    scratch.write("linker", "#!/bin/sh\necho \"$1|$3\"; echo said >&2; exit 42");
    let script =
        r#"chmod +x linker; "$0" link -q --to 14 --cache-dir cache -- ./linker 'a b' new.o '$x'"#;
    let ran = output(&mut scratch.shell(script));
    assert_eq!(
        (ran.status.code(), &ran.stdout[..], &ran.stderr[..]),
        (Some(42), &b"a b|$x\n"[..], &b"said\n"[..])
    );
}

#[test]
fn lost_hardening_is_told_each_time() {
    let scratch = Scratch::new();
    let options = "-flto --target=aarch64-linux-gnu -mbranch-protection=gcs";
    scratch.compile(22, "new.c", "void _start(void) {}", options);
    for _ in 0..2 {
        let said = succeed(&mut link(&scratch, "", "ld.lld new.o")).stderr;
        assert_mentions(&String::from_utf8_lossy(&said), &["warning: new.o: hardening is lost"]);
    }
}

#[test]
fn it_serves_as_cargos_linker() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("src")).unwrap();
    scratch.take("words.rs");
    let manifest =
        "[package]\nname = 'words'\nedition = '2024'\n[lib]\npath = 'words.rs'\n[workspace]";
    scratch.write("Cargo.toml", manifest);
    scratch.write("build.rs", "fn main() {}");
    scratch.write(
        "src/main.rs",
        r#"fn main() { words::print_words(); println!("{}", words::survives(9)); }"#,
    );
    let flags = [
        "-Clinker-plugin-lto",
        &format!("-Clinker={PROGRAM}"),
        "-Clink-self-contained=-linker",
        "-Clink-arg=-fuse-ld=lld",
    ];
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--release", "--offline", "--quiet", "--target-dir", "target"]);
    cargo.current_dir(scratch.path("")).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    cargo.env("LLVM_COMPAT_LINKER", tool_prefix("lto-14").join("bin/clang"));
    assert_eq!(stdout(cargo.env("XDG_CACHE_HOME", scratch.path("cache"))), "APPLE+FIG+PEAR\n-1\n");
    let comment = scratch.run("llvm-22", "llvm-readelf -p .comment target/release/words");
    assert_mentions(&comment, &["LLD 14"]);
}

#[test]
fn a_drivers_own_folders_come_before_those_that_it_passes_on() {
    let scratch = project(7);
    fs::rename(scratch.path("lib"), scratch.path("first")).unwrap();
    fs::create_dir(scratch.path("lib")).unwrap();
    rebuild(&scratch, 9);
    let line = "clang -flto=thin -fuse-ld=lld main.o -Wl,-L,lib -lnew -o program";
    succeed(link(&scratch, "", line).env("LIBRARY_PATH", "first"));
    assert_eq!(scratch.printed_by("program"), "7");
}

#[test]
fn bitcode_that_is_linked_as_data_stays_as_it_is() {
    let scratch = project(7);
    succeed(&mut link(&scratch, "", "ld.lld -m elf_x86_64 -r -b binary new.o -o data.o"));
    assert_mentions(&scratch.run("llvm-22", "llvm-nm data.o"), &["_binary_new_o_start"]);
}

#[test]
fn a_response_file_of_lld_link_keeps_its_backslashes() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("lib")).unwrap();
    scratch.write("new.c", "int start(int *p) { return *p; }");
    scratch
        .run("clang-22", "clang -c -O1 -flto --target=x86_64-pc-windows-msvc new.c -o lib/new.obj");
    scratch.write("line", r#"/libpath:lib new.obj /entry:start /subsystem:console /debug "/pdbaltpath:C:\my build\a.pdb""#);
    succeed(&mut link(&scratch, "", "lld-link /out:a.exe @line"));
    assert_mentions(&String::from_utf8_lossy(&scratch.read("a.exe")), &[r"C:\my build\a.pdb"]);
}

#[test]
fn members_for_gccs_plugin_stay_in_the_index() {
    let scratch = project(7);
    scratch.write("own.c", "int own(void) { return 0; }");
    scratch.write("caller.c", "int own(void); int main(void) { return own(); }");
    for line in ["gcc -c -flto own.c", "gcc-ar rc mixed.a own.o new.o"] {
        succeed(Command::new("env").args(line.split(' ')).current_dir(scratch.path("")));
    }
    scratch.convert("mixed.a --to 14 -o old.a");
    succeed(Command::new("gcc").args(["caller.c", "old.a"]).current_dir(scratch.path("")));
}
