//! Module flags and data layouts: converted modules link with the release's own, and keep what
//! their flags ask for.

use crate::mentions::assert_mentions;
use crate::scratch::{Scratch, assert_fails};
use crate::steps::{clang_of, sample_or};
use crate::support::readers::{check_all, quietly};

const CALLEE: &str = "int from_new(int x) { return x + 1; }";
const CALLER: &str = "int from_new(int); int from_old(int x) { return from_new(x) * 2; }";

/// Each with the first clang that takes it.
const BUILDS: &[(u32, &str)] = &[
    (13, "x86_64-linux-gnu -fPIC -g -gdwarf-4 -fcf-protection=full -fno-omit-frame-pointer"),
    (13, "aarch64-linux-gnu -mbranch-protection=standard"),
    (13, "aarch64-linux-gnu -mbranch-protection=pac-ret+leaf+b-key"),
    (14, "thumbv8.1m.main-none-eabi -mbranch-protection=standard"),
    (13, "riscv32-unknown-elf"),
    (13, "riscv32-unknown-elf -msmall-data-limit=4"),
    (13, "riscv64-unknown-elf"),
    (13, "riscv64-linux-gnu -fPIC"),
    (13, "powerpc64le-linux-gnu"),
    (13, "powerpc64-linux-gnu"),
    (13, "amdgcn-amd-amdhsa -nogpulib -mcpu=gfx900"),
    (13, "aarch64-pc-windows-msvc"),
    (13, "arm64-apple-macos12"),
    (13, "i686-linux-gnu"),
    (13, "s390x-linux-gnu"),
    (13, "wasm32-wasi"),
];

#[test]
fn converted_modules_link_with_the_releases_own_in_silence() {
    let down = sample_or([14], 13..=21).into_iter().map(|old| (22, old));
    let pairs = down.chain(sample_or([], [(23, 14), (23, 22), (14, 19), (14, 22)]));
    let cases = pairs.flat_map(|(from, to)| {
        let builds = BUILDS.iter().filter(move |build| build.0 <= from.min(to));
        builds.map(move |build| (format!("{from} to {to}, {}", build.1), (from, to, build.1)))
    });
    check_all(cases, |(from, to, build)| {
        let scratch = Scratch::new();
        let options = format!("-O1 -flto --target={build}");
        scratch.compile(from, "new.c", CALLEE, &options);
        scratch.compile(to, "old.c", CALLER, &options);
        // The first file decides the pointers of llvm-link 15, and clang 15's are opaque.
        let mode = if to == 15 { "--pointers opaque" } else { "" };
        scratch.convert(&format!("new.o --to {to} {mode} -o new.o"));
        for inputs in ["old.o new.o", "new.o old.o"] {
            let arguments = format!("{inputs} -o both.bc");
            quietly(&mut scratch.tool(&format!("llvm-{to}"), "llvm-link", &arguments))?;
        }
        Ok(())
    });
}

#[test]
fn layouts_are_those_of_each_back_end() {
    const TRIPLES: &str = "amdgcn-amd-amdhsa riscv64-linux-gnu powerpc64le-linux-gnu \
        powerpc64-linux-gnu powerpc64-linux-musl powerpc64-unknown-freebsd13 powerpc64-ibm-aix \
        powerpc-ibm-aix powerpc-linux-gnu aarch64-pc-windows-msvc wasm32-wasi s390x-linux-gnu avr";
    let releases = sample_or([12, 23], 11..=23);
    let cases = TRIPLES.split_whitespace().map(|triple| (triple.to_owned(), triple));
    check_all(cases, |triple| {
        let scratch = Scratch::new();
        scratch.write("empty.ll", "define void @f() { ret void }");
        let layout_in = |text: String| {
            let line = text.lines().find(|line| line.contains("target datalayout"));
            line.unwrap().trim().to_owned()
        };
        let own_layout = |release| {
            let llc = format!("llc -mtriple={triple} -O0 -stop-after=finalize-isel empty.ll -o -");
            layout_in(scratch.run(&format!("llvm-{release}"), &llc))
        };
        let layouts: Vec<_> = releases.iter().map(|&to| (to, own_layout(to))).collect();
        for from in [14, 22] {
            let module = format!("{}\ntarget triple = \"{triple}\"", own_layout(from));
            scratch.assemble(&format!("llvm-{from}"), &module, "in.bc");
            for (to, wanted) in &layouts {
                let text = scratch.bytes_from(&format!("convert in.bc --to {to} --emit ll"));
                let found = layout_in(String::from_utf8(text).unwrap());
                if found != *wanted {
                    return Err(format!("{from} to {to} gives {found}, not {wanted}"));
                }
            }
        }
        Ok(())
    });
}

/// The assembly that `to` makes of what `from` compiled, and what the conversion said.
fn assembly(from: u32, to: u32, source: &str, options: &str) -> (String, String) {
    let scratch = Scratch::new();
    scratch.compile(from, "f.c", source, &format!("-O2 -emit-llvm --target={options}"));
    let said = scratch.convert(&format!("f.bc --to {to} -o f.bc"));
    (scratch.run(&format!("llvm-{to}"), "llc -O2 f.bc -o -"), said)
}

/// From the label of a function to its end.
fn function<'a>(assembly: &'a str, name: &str) -> &'a str {
    let start = assembly.split_once(&format!("\n{name}:")).unwrap().1;
    start.split_once(".Lfunc_end").unwrap().0
}

const PROTECTED: &str = r#"
    int g(int);
    int leaf(int x) { return x + 1; }
    int calls(int x) { return g(x) + 1; }
    __attribute__((target("branch-protection=none"))) int exempt(int x) { return g(x) + 2; }
"#;

#[test]
fn branch_protection_follows_each_function_in_both_directions() {
    let every_pair = [14, 22].into_iter().flat_map(|from| (11..=23).map(move |to| (from, to)));
    for (from, to) in sample_or([(14, 19), (14, 21), (14, 11), (22, 14)], every_pair) {
        let has = |code: &str, spellings: [&str; 2]| spellings.iter().any(|it| code.contains(it));
        let (bti, a_key, b_key) =
            (["bti\tc", "hint\t#34"], ["paciasp", "hint\t#25"], ["pacibsp", "hint\t#27"]);

        let (code, _) =
            assembly(from, to, PROTECTED, "aarch64-linux-gnu -mbranch-protection=standard");
        let context = format!("{from} to {to}:\n{code}");
        assert!(has(function(&code, "leaf"), bti), "{context}");
        assert!(has(function(&code, "calls"), a_key), "{context}");
        assert!(!function(&code, "exempt").contains("hint"), "{context}");
        assert!(!has(function(&code, "exempt"), [bti[0], a_key[0]]), "{context}");

        let options = "aarch64-linux-gnu -mbranch-protection=pac-ret+leaf+b-key";
        let (code, said) = assembly(from, to, PROTECTED, options);
        assert!(has(function(&code, "leaf"), b_key), "{from} to {to}:\n{code}");
        assert!(!said.contains("hardening"), "{said}");
    }
}

#[test]
fn thumb_keeps_its_branch_protection_or_says_so() {
    let options = "thumbv8.1m.main-none-eabi -mbranch-protection=standard";
    for (from, to) in [(14, 19), (22, 14)] {
        let (code, _) = assembly(from, to, CALLER, options);
        assert!(code.contains("\tpacbti"), "{from} to {to}:\n{code}");
    }
    let (code, said) = assembly(14, 13, CALLER, options);
    assert!(!code.contains("bti"), "{code}");
    assert_mentions(&said, &["hardening is lost", "branch-target-enforcement", "sign-return"]);
}

#[test]
fn hardening_that_the_dialect_ignores_is_reported_and_not_claimed() {
    let builds = [
        (7, "aarch64-linux-gnu -mbranch-protection=bti", "branch-target-enforcement"),
        (17, "aarch64-linux-gnu -mbranch-protection=gcs", "guarded-control-stack"),
        (5, "x86_64-linux-gnu -fcf-protection=full", "cf-protection-branch"),
        (15, "x86_64-linux-gnu -mindirect-branch-cs-prefix", "indirect_branch_cs_prefix"),
        (7, "x86_64-pc-windows-msvc -Xclang -cfguard", "cfguard"),
    ];
    for (to, options, key) in builds {
        let (code, said) = assembly(22, to, CALLEE, options);
        assert_mentions(&said, &["hardening is lost", &format!("module flag `{key}`")]);
        assert!(!code.contains(".note.gnu.property"), "{options}:\n{code}");
    }
}

#[test]
fn a_stack_guard_stays_in_its_place_or_is_refused() {
    let options =
        "x86_64-linux-gnu -mstack-protector-guard-reg=gs -mstack-protector-guard-offset=8";
    let guarded = format!("{options} -fstack-protector-all");
    assert_mentions(&assembly(22, 13, CALLER, &guarded).0, &["%gs:8"]);
    // With no guarded function the flags ask nothing.
    let (_, said) = assembly(22, 12, CALLER, &format!("{options} -fno-stack-protector"));
    assert!(!said.contains("warning"), "{said}");

    let scratch = Scratch::new();
    scratch.compile(22, "f.c", CALLER, &format!("-emit-llvm --target={guarded}"));
    let refusal = ["`stack-protector-guard-reg`", "`stack-protector-guard-offset`", "is 13"];
    assert_fails(&mut scratch.command("convert f.bc --to 12 -o out.bc"), 1, &refusal);
}

#[test]
fn a_function_aligns_a_stack_that_its_caller_may_not() {
    let source = "void g(void *); void f(void) { _Alignas(16) char b[16] = {0}; g(b); }";
    let (code, _) = assembly(22, 11, source, "x86_64-linux-gnu -mstack-alignment=8");
    assert_mentions(&code, &["andq\t$-16, %rsp"]);

    let scratch = Scratch::new();
    scratch.write("f.c", source);
    scratch.run(&clang_of(22), "clang -c -emit-llvm -mstack-alignment=64 f.c");
    let mut convert = scratch.command("convert f.bc --to 11 -o out.bc");
    assert_fails(&mut convert, 1, &["`override-stack-alignment`"]);
}
