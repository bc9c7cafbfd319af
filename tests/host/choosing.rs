//! Which install is chosen, and what makes Cargo choose again.

use crate::host::platform::Platform;
use crate::host::settings::{Pointers, Settings};
use crate::host::version::Version;
use crate::machine::{LINUX, Machine};
use crate::mentions::assert_mentions;

fn three_releases() -> Machine {
    Machine::new()
        .with_llvm("usr/lib/llvm-14", "14.0.6")
        .with_llvm("usr/lib/llvm-19", "19.1.7")
        .with_llvm("usr/lib/llvm-16", "16.0.6")
}

#[test]
fn llvm_sys_variables_come_before_the_path_and_that_before_the_newest() {
    let machine = three_releases();
    let path = "PATH=@/nowhere:@/usr/lib/llvm-14/bin";
    assert_eq!(machine.chooses(&[]), "19.1.7");
    assert_eq!(machine.chooses(&[path]), "14.0.6");
    assert_eq!(machine.chooses(&[path, "LLVM_SYS_160_PREFIX=@/usr/lib/llvm-16"]), "16.0.6");
    assert_eq!(machine.chooses(&[path, "LLVM_SYS_191_PREFIX=@/usr/lib/llvm-19"]), "19.1.7");
}

#[test]
fn settings_narrow_the_search() {
    let machine = three_releases();
    let path = "PATH=@/usr/lib/llvm-19/bin";
    assert_eq!(machine.chooses(&[path, "LLVM_COMPAT_VERSION=16"]), "16.0.6");
    assert_eq!(machine.chooses(&[path, "CARGO_FEATURE_LLVM_14=1"]), "14.0.6");
    assert_eq!(machine.chooses(&[path, "LLVM_COMPAT_PREFIX=@/usr/lib/llvm-14/"]), "14.0.6");
    assert_eq!(machine.chooses(&[path, "LLVM_COMPAT_POINTERS=typed"]), "16.0.6");
    assert_eq!(machine.chooses(&["CARGO_FEATURE_LLVM_16=1", "LLVM_COMPAT_VERSION=16"]), "16.0.6");
    machine.remove("usr/lib/llvm-19/lib/libLLVMCore.a");
    assert_eq!(machine.chooses(&[path, "LLVM_COMPAT_LINK=static"]), "16.0.6");
}

#[test]
fn empty_variables_count_as_unset() {
    let empty = ["LLVM_COMPAT_PREFIX=", "LLVM_COMPAT_VERSION=", "LLVM_COMPAT_LINK="];
    assert_eq!(three_releases().chooses(&empty), "19.1.7");
}

#[test]
fn the_places_of_each_package_manager_are_searched() {
    let prefixes = [
        "usr",
        "usr/lib/llvm17",
        "usr/lib64/llvm17",
        "usr/lib/llvm/17",
        "opt/homebrew/opt/llvm@17",
        "usr/local/opt/llvm",
        "home/miniforge3/envs/compiler",
        "home/.cache/llvm-compat/llvm-17",
        "active conda",
    ];
    for prefix in prefixes {
        let machine = Machine::new().with_llvm(prefix, "17.0.6");
        let choice = machine.choice(&["CONDA_PREFIX=@/active conda"]);
        assert_eq!(choice.install.prefix, machine.path(prefix));
    }
}

#[test]
fn an_unusable_install_is_passed_over() {
    let machine = three_releases().with_llvm("old", "11.1.0");
    machine.remove("usr/lib/llvm-19/include/llvm-c/Core.h");
    let choice = machine.choice(&["PATH=@/old/bin", "LLVM_SYS_170_PREFIX=@/gone"]);
    assert_eq!(choice.install.version.major, 16);
    assert_mentions(&choice.directives, &["warning=ignoring LLVM_SYS_170_PREFIX: /gone does not"]);
}

#[test]
fn a_newer_release_is_the_last_resort_and_gets_a_warning() {
    let machine = Machine::new().with_llvm("usr", "24.0.0git");
    let warning = "cargo::warning=LLVM 24.0.0 is newer than";
    assert_mentions(&machine.choice(&[]).directives, &[warning]);
    let machine = machine.with_llvm("usr/lib/llvm-14", "14.0.6");
    assert!(!machine.choice(&[]).directives.contains("warning"));
    assert_eq!(machine.chooses(&[]), "14.0.6");
    assert_mentions(&machine.choice(&["LLVM_COMPAT_VERSION=24"]).directives, &[warning]);
}

#[test]
fn llvm_sys_decides_under_its_feature() {
    let machine = three_releases().with_llvm("theirs", "16.0.1");
    let feature = ["CARGO_FEATURE_LLVM_SYS_16=1", "CARGO_FEATURE_LLVM_16=1", "PATH=@/theirs/bin"];
    for reported in ["@/theirs/bin/llvm-config", "llvm-config"] {
        let reported = format!("DEP_LLVM_16_CONFIG_PATH={reported}");
        assert_eq!(machine.chooses(&[&feature[..], &[&reported]].concat()), "16.0.1");
    }
    // It reports nothing when told not to link.
    assert_eq!(machine.chooses(&feature[..2]), "16.0.6");
}

#[test]
fn only_what_had_a_say_is_watched() {
    let machine = three_releases();
    let by_prefix = machine.choice(&["LLVM_COMPAT_PREFIX=@/usr/lib/llvm-14"]);
    let read = by_prefix.env.names_read();
    assert!(read.contains("LLVM_COMPAT_VERSION") && read.contains("LLVM_COMPAT_POINTERS"));
    assert!(!read.contains("PATH") && !read.contains("LLVM_SYS_140_PREFIX"));
    assert_eq!(
        by_prefix.directives,
        "cargo::rerun-if-changed=/usr/lib/llvm-14/bin/llvm-config\n\
         cargo::rerun-if-changed=/usr/lib/llvm-14/include/llvm/Config\n"
    );
    let by_path = machine.choice(&["PATH=@/usr/lib/llvm-14/bin"]).env.names_read();
    assert!(by_path.contains("PATH") && by_path.contains("LLVM_SYS_221_PREFIX"));
    assert!(!by_path.contains("CONDA_PREFIX"));
}

#[test]
fn the_adaptor_gets_the_flags_of_the_hosts_abi() {
    let machine = Machine::new().with_llvm("with -Dspace", "14.0.6");
    let mut install = machine.choice(&["LLVM_COMPAT_PREFIX=@/with -Dspace"]).install;
    let linux = Platform::new(LINUX);
    assert_eq!(install.include_dirs(), [machine.path("with -Dspace/include")]);
    assert_eq!(
        install.abi_flags(&linux),
        ["-std=c++17", "-fno-exceptions", "-DNDEBUG", "-D_GNU_SOURCE"]
    );
    (install.has_assertions, install.has_rtti) = (true, false);
    assert_eq!(
        install.abi_flags(&linux),
        ["-std=c++17", "-fno-exceptions", "-fno-rtti", "-D_GNU_SOURCE"]
    );
    assert!(install.abi_flags(&Platform::new("x86_64-pc-windows-msvc")).contains(&"/GR-".into()));
    install.cxxflags = "-std=gnu++20".to_owned();
    assert_eq!(install.abi_flags(&linux)[0], "-std=c++20");
}

#[test]
fn pointers_default_to_typed_up_to_15() {
    let modes = [14, 15, 16, 22].map(|major| Settings::default().default_pointers(major));
    assert_eq!(modes, [Pointers::Typed, Pointers::Typed, Pointers::Opaque, Pointers::Opaque]);
    let opaque = Settings { pointers: Some(Pointers::Opaque), ..Settings::default() };
    assert_eq!(opaque.default_pointers(14), Pointers::Opaque);
}

#[test]
fn versions_of_development_builds_parse() {
    let parsed = ["17.0.6\n", "19.1.0-rc2", "23.0.0git", "3.4", "17", "LLVM", ""]
        .map(|text| Version::parse(text).map(|version| version.to_string()).unwrap_or_default());
    assert_eq!(parsed, ["17.0.6", "19.1.0", "23.0.0", "3.4.0", "", "", ""]);
}

#[test]
fn documentation_builds_with_no_llvm() {
    let directives =
        crate::build_script::configure(&Machine::new().environment(&["DOCS_RS=1"])).unwrap();
    assert_mentions(&directives, &["rustc-cfg=llvm_at_least_23", "LLVM_COMPAT_HOST_VERSION=23."]);
    assert!(!directives.contains("rustc-link"));
}

#[test]
fn nix_has_another_llvm_config_for_the_build_machine() {
    let machine = Machine::new().with_llvm_for("aarch64-unknown-linux-gnu", "nix", "19.1.7");
    let native = machine.path("nix/bin/llvm-config-native");
    std::fs::rename(machine.path("nix/bin/llvm-config"), &native).unwrap();
    machine.write("nix/bin/llvm-config", "#!/bin/sh\nexit 126");
    for place in ["LLVM_COMPAT_PREFIX=@/nix", "PATH=@/nix/bin"] {
        let choice = machine.choice(&[place, "TARGET=aarch64-unknown-linux-gnu"]);
        assert_eq!(choice.install.config, native);
    }
}
