//! Each bad set-up gives one message: what was wanted, what was turned down and why, and the fix.

use std::path::Path;

use crate::machine::Machine;
use crate::mentions::assert_mentions;

#[test]
fn no_llvm_at_all() {
    assert_eq!(
        Machine::new().refusal(&[]),
        "\
llvm-compat: wanted LLVM 14 to 23, but found none that will do
  there is no llvm-config on the PATH or in the usual places
To fix it, install it with one of:
    sudo apt install llvm-dev
    micromamba create -n llvm-22 -c conda-forge llvmdev=22 zlib
Or set LLVM_COMPAT_PREFIX to the prefix of an install somewhere else
Or build only the translator, which needs no LLVM: `default-features = false`"
    );
}

#[test]
fn every_install_is_listed_once_with_its_reason() {
    let machine = Machine::new()
        .with_llvm("usr", "13.0.1")
        .with_llvm("usr/lib/llvm-15", "15.0.7")
        .with_llvm("usr/lib/llvm-17", "17.0.6")
        .with_llvm("opt/llvm", "17.0.2");
    machine.remove("usr/lib/llvm-17/include/llvm/IR/IRBuilder.h");
    machine.remove("opt/llvm/lib/libLLVM.so");
    machine.remove("opt/llvm/lib/libLLVMCore.a");
    machine.write("usr/local/bin/llvm-config", "#!/bin/sh\necho 'no libz.so.1' >&2; exit 127");
    machine.write("usr/bin/llvm-config-9", "#!/bin/sh\necho hello");
    let message = machine.refusal(&["CARGO_FEATURE_LLVM_17=1"]);
    assert_eq!(
        message.lines().take(9).collect::<Vec<_>>(),
        [
            "llvm-compat: wanted LLVM 17 (for the feature `llvm-17`), but found none that will do",
            "  LLVM 13.0.1 (/usr/bin/llvm-config) is too old",
            "  /usr/local/bin/llvm-config failed (exit status: 127): no libz.so.1",
            "  /usr/bin/llvm-config-9 gives `hello` as its version",
            "  LLVM 17.0.6 (/usr/lib/llvm-17/bin/llvm-config) has no headers in /usr/lib/llvm-17/include",
            "  LLVM 17.0.2 (/opt/llvm/bin/llvm-config) has no libraries in /opt/llvm/lib",
            "  LLVM 15.0.7 (/usr/lib/llvm-15/bin/llvm-config) is not release 17",
            "To fix it, install it with one of:",
            "    sudo apt install llvm-17-dev",
        ]
    );
}

#[test]
fn the_fix_completes_the_release_that_is_there_on_the_system_at_hand() {
    let machine = Machine::new().with_llvm("usr", "18.1.8");
    machine.remove("usr/include/llvm-c/Core.h");
    assert_mentions(&machine.refusal(&[]), &["sudo apt install llvm-18-dev"]);
    machine.remove("etc/debian_version");
    let systems = [
        ("System/Library/CoreServices", "brew install llvm@18"),
        ("etc/arch-release", "sudo pacman -S llvm18"),
        ("etc/redhat-release", "sudo dnf install llvm18-devel"),
    ];
    for (mark, command) in systems {
        machine.write(mark, "");
        assert_mentions(&machine.refusal(&[]), &[command]);
    }
}

#[test]
fn a_prefix_never_falls_back() {
    let machine = Machine::new().with_llvm("usr", "17.0.6").with_llvm("old", "7.1.0");
    let cases: [(&[&str], &[&str]); 6] = [
        (&["LLVM_COMPAT_PREFIX=@/gone"], &["/gone does not exist", "`llvm-config --prefix`"]),
        (&["LLVM_COMPAT_PREFIX=@/etc"], &["/etc has no bin/llvm-config"]),
        (&["LLVM_COMPAT_PREFIX=@/usr/bin"], &["set LLVM_COMPAT_PREFIX=/usr\n"]),
        (&["LLVM_COMPAT_PREFIX=@/usr/bin/llvm-config"], &["set LLVM_COMPAT_PREFIX=/usr\n"]),
        (&["LLVM_COMPAT_PREFIX=@/old"], &["LLVM 7.1.0 (/old/bin/llvm-config) is too old"]),
        (&["LLVM_COMPAT_PREFIX=../llvm"], &["`../llvm`", "absolute path"]),
    ];
    for (variables, parts) in cases {
        assert_mentions(&machine.refusal(variables), parts);
    }
}

#[test]
fn contradictions_name_both_sides() {
    let machine = Machine::new().with_llvm("usr", "17.0.6").with_llvm("other", "17.0.1");
    machine.remove("usr/lib/libLLVM.so");
    let prefix = "LLVM_COMPAT_PREFIX=@/usr";
    let llvm_sys =
        ["CARGO_FEATURE_LLVM_SYS_17=1", "DEP_LLVM_17_CONFIG_PATH=@/other/bin/llvm-config"];
    let cases: [(&[&str], &[&str]); 11] = [
        (
            &["CARGO_FEATURE_LLVM_14=1", "CARGO_FEATURE_LLVM_17=1"],
            &["`llvm-14`", "`llvm-17`", "cargo tree"],
        ),
        (&["CARGO_FEATURE_LLVM_14=1", llvm_sys[0]], &["`llvm-14`", "`llvm-sys-17`"]),
        (
            &["CARGO_FEATURE_LLVM_14=1", "LLVM_COMPAT_VERSION=17"],
            &["`llvm-14`", "LLVM_COMPAT_VERSION=17"],
        ),
        (&[prefix, "LLVM_COMPAT_VERSION=15"], &["LLVM_COMPAT_VERSION=15", "PREFIX", "17.0.6"]),
        (&[prefix, "CARGO_FEATURE_LLVM_22=1"], &["`llvm-22`", "PREFIX", "17.0.6"]),
        (&[prefix, "LLVM_COMPAT_POINTERS=typed"], &["17.0.6", "no typed pointers", "export"]),
        (
            &["LLVM_COMPAT_VERSION=17", "LLVM_COMPAT_POINTERS=typed"],
            &["POINTERS=typed needs LLVM 14 to 16", "VERSION=17", "export"],
        ),
        (&[prefix, "LLVM_COMPAT_LINK=shared"], &["no shared libraries", "unset LLVM_COMPAT_LINK"]),
        (&[prefix, llvm_sys[0], llvm_sys[1]], &["17.0.1 in /other", "LLVM_SYS_170_PREFIX=/usr"]),
        (&["LLVM_COMPAT_LINK=static", llvm_sys[0], llvm_sys[1]], &["force-static"]),
        (
            &["CARGO_FEATURE_LLVM_SYS_16=1", "DEP_LLVM_16_CONFIG_PATH=@/usr/bin/llvm-config"],
            &["`llvm-sys-16`", "17.0.6", "LLVM_SYS_160_PREFIX"],
        ),
    ];
    for (variables, parts) in cases {
        assert_mentions(&machine.refusal(variables), parts);
    }
}

#[test]
fn misspelt_values_are_shown_with_the_right_ones() {
    let machine = Machine::new().with_llvm("usr", "17.0.6");
    let cases: [(&str, &[&str]); 6] = [
        ("LLVM_COMPAT_LINK=dynamic", &["`dynamic`", "`shared` or `static`"]),
        ("LLVM_COMPAT_POINTERS=opque", &["`opque`", "`typed` or `opaque`"]),
        ("LLVM_COMPAT_LOAD_BY=rpath", &["`rpath`", "`path` or `name`"]),
        ("LLVM_COMPAT_VERSION=17.0.6", &["`17.0.6`", "LLVM_COMPAT_VERSION=17"]),
        ("LLVM_COMPAT_VERSION=latest", &["`latest`", "from 14 to 23"]),
        ("LLVM_COMPAT_VERSION=7", &["oldest LLVM to build against is 14", "export"]),
    ];
    for (variable, parts) in cases {
        assert_mentions(&machine.refusal(&[variable]), parts);
    }
}

#[test]
fn a_cross_build_needs_an_llvm_for_its_target() {
    let machine = Machine::new().with_llvm("usr", "17.0.6");
    assert_mentions(
        &machine.refusal(&["TARGET=aarch64-unknown-linux-gnu"]),
        &["is built for x86_64-pc-linux-gnu, not for aarch64-unknown-linux-gnu"],
    );
}

#[test]
fn an_llvm_must_be_for_the_targets_system_and_c_library() {
    let pairs = [
        ("x86_64-unknown-linux-musl", "x86_64-alpine-linux-musl"),
        ("x86_64-unknown-linux-gnu", "x86_64-redhat-linux"),
        ("x86_64-linux-android", "x86_64-unknown-linux-android24"),
        ("x86_64-pc-windows-gnu", "x86_64-w64-mingw32"),
        ("x86_64-pc-windows-msvc", "x86_64-pc-windows-msvc"),
        ("x86_64-apple-darwin", "x86_64-apple-darwin23.1.0"),
        ("x86_64-unknown-freebsd", "amd64-portbld-freebsd14.1"),
    ];
    for (target, fitting) in pairs {
        for (_, triple) in pairs {
            let machine = Machine::new().with_llvm_for(triple, "usr", "17.0.6");
            let variables = ["HOST=aarch64-apple-darwin", &format!("TARGET={target}")];
            if triple == fitting {
                assert_eq!(machine.chooses(&variables), "17.0.6");
            } else {
                let parts = [&format!("is built for {triple}, not for {target}"), "Cross-compil"];
                assert_mentions(&machine.refusal(&variables), &parts);
            }
        }
    }
    let machine = Machine::new().with_llvm_for("x86_64-pc-windows-msvc", "usr", "17.0.6");
    let native_mingw = ["HOST=x86_64-pc-windows-gnu", "TARGET=x86_64-pc-windows-gnu"];
    assert_mentions(&machine.refusal(&native_mingw), &["not for x86_64-pc-windows-gnu"]);
}

#[test]
fn musl_is_static_unless_the_flags_say_otherwise() {
    let machine = Machine::new().with_llvm_for("x86_64-alpine-linux-musl", "usr", "17.0.6");
    let rustc = Path::new(env!("CARGO")).with_file_name("rustc");
    let musl = [
        "TARGET=x86_64-unknown-linux-musl",
        "CARGO_CFG_TARGET_ENV=musl",
        &format!("RUSTC={}", rustc.display()),
    ];
    assert_mentions(&machine.failure_of_build(&musl), &["`crt-static` is on", "=-crt-static"]);
    let dynamic = [&musl[..], &["CARGO_ENCODED_RUSTFLAGS=-C\x1ftarget-feature=-crt-static"]];
    assert!(!machine.failure_of_build(&dynamic.concat()).contains("crt-static"));
}

#[test]
fn visual_studios_runtime_must_be_that_of_llvm() {
    let machine = Machine::new().with_llvm_for("x86_64-pc-windows-msvc", "usr", "17.0.6");
    for (runtime, features, mention) in [
        ("MT_StaticRelease", "sse2", Some("=+crt-static")),
        ("MT_StaticRelease", "crt-static,sse2", None),
        ("MD_DynamicRelease", "crt-static,sse2", Some("=-crt-static")),
        ("MD_DynamicRelease", "sse2", None),
        ("MDd_DynamicDebug", "sse2", Some("debug C runtime")),
    ] {
        let directive = format!("/FAILIFMISMATCH:\"RuntimeLibrary={runtime}\" /DEFAULTLIB:x");
        machine.write("usr/lib/LLVMSupport.lib", &directive);
        let features = format!("CARGO_CFG_TARGET_FEATURE={features}");
        let failure = machine.failure_of_build(&["TARGET=x86_64-pc-windows-msvc", &features]);
        assert_mentions(&failure, &[mention.unwrap_or("C++17 compiler")]);
    }
}

#[test]
fn a_release_that_few_have_packaged_gets_no_command_that_fails() {
    let refusal = Machine::new().refusal(&["LLVM_COMPAT_VERSION=23"]);
    assert_mentions(&refusal, &["ci/with-llvm 23"]);
    assert!(!refusal.contains("llvmdev=23"), "{refusal}");
}
