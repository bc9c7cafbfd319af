//! Telling the library, and the build scripts of dependents, what was chosen.

use crate::host::directives::Directives;
use crate::host::install::Install;
use crate::host::link::Plan;
use crate::host::platform::Platform;
use crate::host::settings::{Linkage, Settings};
use crate::host::shim::guest::Pair;
use crate::host::version::{NEWEST_SUPPORTED, OLDEST_SUPPORTED};

/// The releases that `src/sys/compat.rs` can ask about, the first untested one included.
const GATED_RELEASES: std::ops::RangeInclusive<u32> = OLDEST_SUPPORTED + 1..=NEWEST_SUPPORTED + 1;

pub fn declare_cfgs(directives: &mut Directives) {
    directives.add("rustc-check-cfg", "cfg(shim_adapts)");
    directives.add("rustc-check-cfg", "cfg(guards_rustc)");
    for major in GATED_RELEASES {
        directives.add("rustc-check-cfg", format!("cfg(llvm_at_least_{major})"));
    }
}

pub fn host(
    install: &Install,
    settings: &Settings,
    plan: &Plan,
    platform: &Platform,
    directives: &mut Directives,
) {
    let major = install.version.major;
    let facts = [
        ("version", install.version.to_string()),
        ("prefix", install.prefix.display().to_string()),
        ("link", plan.mode.to_string()),
        (
            "library",
            plan.library.as_ref().map(|path| path.display().to_string()).unwrap_or_default(),
        ),
        ("pointers", settings.default_pointers(major).to_string()),
    ];
    tell_library(major, &facts, directives);

    let include = std::env::join_paths(install.include_dirs()).unwrap_or_default();
    let only_for_dependents = [
        ("major", major.to_string()),
        ("include", include.to_string_lossy().into_owned()),
        ("cxxflags", install.abi_flags(platform).join(" ")),
        ("bindir", install.bin_dir.display().to_string()),
        ("libdir", install.lib_dir.display().to_string()),
        ("config_path", install.config.display().to_string()),
    ];
    for (key, value) in facts.iter().chain(&only_for_dependents) {
        directives.add("metadata", format!("{key}={value}"));
    }
}

pub fn shim(pair: Pair, directives: &mut Directives) {
    if !pair.is_same_release() {
        directives.add("rustc-cfg", "shim_adapts");
    }
}

/// Stands in for a host where only documentation is built.
pub fn placeholder(directives: &mut Directives) {
    let facts = [
        ("version", format!("{NEWEST_SUPPORTED}.0.0")),
        ("prefix", String::new()),
        ("link", Linkage::Static.to_string()),
        ("library", String::new()),
        ("pointers", Settings::default().default_pointers(NEWEST_SUPPORTED).to_string()),
    ];
    tell_library(NEWEST_SUPPORTED, &facts, directives);
}

fn tell_library(major: u32, facts: &[(&str, String)], directives: &mut Directives) {
    for release in GATED_RELEASES.filter(|&release| release <= major) {
        directives.add("rustc-cfg", format!("llvm_at_least_{release}"));
    }
    for (key, value) in facts {
        directives.add("rustc-env", format!("LLVM_COMPAT_HOST_{}={value}", key.to_uppercase()));
    }
}
