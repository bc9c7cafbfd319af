//! Whole libraries from this machine's rustc and from clang 22, under older linkers.

use std::process::Command;

use crate::scratch::Scratch;
use crate::steps::sample_or;
use crate::support::readers::check_all;
use crate::support::{output, succeed};

const PRINTED: &str = "APPLE+FIG+PEAR\n27 2 -1\n";
/// rustc's. Linkers warn of modules whose triples differ.
const TRIPLE: &str = "x86_64-unknown-linux-gnu";
const RELEASES: [u32; 4] = [14, 13, 16, 19];

/// Converts `libnew.a`, links it with C by each linker, and runs that.
fn link_and_run(
    scratch: &Scratch,
    release: u32,
    linkers: &[&str],
    is_inlined: bool,
) -> Result<(), String> {
    scratch.convert(&format!("libnew.a --to {release} -o libold.a"));
    scratch.take("use_words.c");
    let old = format!("lto-{release}");
    scratch.run(&old, &format!("clang -c -O2 -flto=thin --target={TRIPLE} use_words.c"));
    for linker in linkers {
        let arguments = format!("-O2 -flto=thin -fuse-ld={linker} use_words.o libold.a -o program");
        let linked = output(&mut scratch.tool(&old, "clang++", &arguments));
        let said = String::from_utf8_lossy(&linked.stderr);
        if !linked.status.success() || !said.is_empty() {
            return Err(format!("{linker} says: {said:.2000}"));
        }
        assert_eq!(scratch.printed_by("program"), PRINTED, "{linker}");
        if is_inlined && scratch.code_of("program", "main").contains("cube") {
            return Err(format!("{linker} did not inline"));
        }
    }
    Ok(())
}

#[test]
fn a_rust_library_links_with_c() {
    let cases = ["-Clinker-plugin-lto", "-Cembed-bitcode=yes"].into_iter().flat_map(|flag| {
        let releases = sample_or([14], RELEASES).into_iter();
        releases.map(move |release| (format!("{flag} for {release}"), (flag, release)))
    });
    check_all(cases, |(flag, release)| {
        let scratch = Scratch::new();
        scratch.take("words.rs");
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "-O", "--crate-type=staticlib", flag]);
        succeed(rustc.arg(scratch.path("words.rs")).arg("-o").arg(scratch.path("libnew.a")));
        // gold and bfd compile all of std from its embedded bitcode, which takes long.
        let all: &[_] = if release == 14 { &["lld", "gold", "bfd"] } else { &["lld", "bfd"] };
        let linkers = sample_or(["lld"], all.iter().copied());
        link_and_run(&scratch, release, &linkers, flag == "-Clinker-plugin-lto")
    });
}

#[test]
fn a_cxx_library_links_with_c() {
    let scratch = Scratch::new();
    scratch.take("words.cpp");
    // The headers must be those of the C++ library that the program is linked with.
    let system = "--no-default-config --gcc-toolchain=/usr --sysroot=/";
    scratch.run(
        "clang-22",
        &format!("clang++ -c -O2 -flto=thin {system} --target={TRIPLE} words.cpp"),
    );
    scratch.run("llvm-22", "llvm-ar rc libnew.a words.o");
    for release in sample_or([14], RELEASES) {
        assert_eq!(
            link_and_run(&scratch, release, &["lld", "gold", "bfd"], true),
            Ok(()),
            "{release}"
        );
    }
}

const CALLEE: &str = "int triple(int x) { return 3 * x; }";
const CALLER: &str =
    "int triple(int), other(void); int start(int x) { return triple(x) + other(); }";

/// `libold.a`, from an archive of a format with a member of bitcode and one of machine code.
fn library_for(target: &str, format: &str, release: u32) -> Scratch {
    let scratch = Scratch::new();
    let options = format!("-O2 --target={target}");
    scratch.compile(22, "callee_with_a_long_name.c", CALLEE, &format!("{options} -flto=thin"));
    scratch.compile(22, "other.c", "int other(void) { return 1; }", &options);
    scratch.compile(release, "caller.c", CALLER, &format!("{options} -flto=thin"));
    scratch.run(
        "llvm-22",
        &format!("llvm-ar rc --format={format} libnew.a callee_with_a_long_name.o other.o"),
    );
    scratch.convert(&format!("libnew.a --to {release} -o libold.a"));
    scratch
}

#[test]
fn a_mach_o_archive_links() {
    for release in sample_or([14], RELEASES) {
        let scratch = library_for("arm64-apple-macos12 -mcpu=cortex-a53", "darwin", release);
        let link = "-arch arm64 -platform_version macos 12 12 -e _start caller.o -o program";
        let refused = output(&mut scratch.tool(
            &format!("lto-{release}"),
            "ld64.lld",
            &format!("{link} libnew.a"),
        ));
        assert!(!refused.status.success());
        scratch.run(&format!("lto-{release}"), &format!("ld64.lld {link} libold.a"));
        let code = scratch.code_of("program", "_start");
        assert!(code.contains("_other") && !code.contains("_triple"), "{code}");
    }
}

#[test]
fn a_coff_archive_links() {
    for release in sample_or([14], RELEASES) {
        for target in ["x86_64-pc-windows-msvc", "i686-pc-windows-msvc -march=i686"] {
            let scratch = library_for(target, "coff", release);
            let link = "/entry:start /subsystem:console /nodefaultlib /lldmap:map caller.o /out:program.exe";
            let refused = output(&mut scratch.tool(
                &format!("lto-{release}"),
                "lld-link",
                &format!("{link} libnew.a"),
            ));
            assert!(!refused.status.success());
            scratch.run(&format!("lto-{release}"), &format!("lld-link {link} libold.a"));
            let map = String::from_utf8(scratch.read("map")).unwrap();
            assert!(map.contains("other") && !map.contains("triple"), "{map}");
        }
    }
}
