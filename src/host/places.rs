//! Where an `llvm-config` may be.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use super::Environment;
use super::platform::{Family, Platform};
use super::version::{NEWEST_SUPPORTED, OLDEST_SUPPORTED};

/// Folders whose entries named `llvm*` are prefixes: Debian, Arch and Alpine; Fedora; FreeBSD;
/// unpacked releases; MacPorts; Homebrew in its three homes.
const FOLDERS_WITH_LLVM_PREFIXES: [&str; 8] = [
    "usr/lib",
    "usr/lib64",
    "usr/local",
    "opt",
    "opt/local/libexec",
    "opt/homebrew/opt",
    "usr/local/opt",
    "home/linuxbrew/.linuxbrew/opt",
];
const GENTOO_PREFIXES: &str = "usr/lib/llvm";
const SYSTEM_PREFIXES: [&str; 2] = ["usr", "usr/local"];
const CONDA_ROOTS_IN_HOME: [&str; 6] =
    ["micromamba", ".local/share/mamba", "miniforge3", "miniconda3", "anaconda3", ".conda"];

/// The `llvm-config` of a prefix, whether or not it exists.
pub fn config_in(prefix: &Path) -> PathBuf {
    let program = format!("llvm-config{EXE_SUFFIX}");
    // Conda on Windows has one more level.
    let in_conda = prefix.join("Library").join("bin").join(&program);
    // In a cross build of Nix, only this one runs on the build machine.
    let native = prefix.join("bin").join("llvm-config-native");
    let special = [in_conda, native].into_iter().find(|path| path.is_file());
    special.unwrap_or_else(|| prefix.join("bin").join(program))
}

/// The `LLVM_SYS_NNN_PREFIX` variables that are set, newest first, each with its prefix.
pub fn llvm_sys_prefixes(env: &Environment, only: Option<u32>) -> Vec<(String, PathBuf)> {
    let majors = only.map_or(OLDEST_SUPPORTED..=NEWEST_SUPPORTED, |major| major..=major);
    // The last digit is LLVM's minor version, which is 1 from release 18 on.
    (majors.rev().flat_map(|major| [1, 0].map(|minor| format!("LLVM_SYS_{major}{minor}_PREFIX"))))
        .filter_map(|name| env.path(&name).map(|prefix| (name, prefix)))
        .collect()
}

/// The program that a shell would run for `name`.
pub fn on_path(env: &Environment, name: &str) -> Option<PathBuf> {
    let program = format!("{}{EXE_SUFFIX}", name.trim_end_matches(".exe"));
    env.search_path().into_iter().map(|folder| folder.join(&program)).find(|path| path.is_file())
}

/// Every `llvm-config` on the `PATH` or in the usual places of package managers.
pub fn usual(env: &Environment) -> Vec<PathBuf> {
    let root = env.root();
    let mut prefixes: Vec<_> = FOLDERS_WITH_LLVM_PREFIXES
        .iter()
        .flat_map(|folder| entries(&root.join(folder), "llvm"))
        .chain(entries(&root.join(GENTOO_PREFIXES), ""))
        .chain(SYSTEM_PREFIXES.map(|prefix| root.join(prefix)))
        .collect();
    prefixes
        .extend(env.path("HOMEBREW_PREFIX").iter().flat_map(|p| entries(&p.join("opt"), "llvm")));
    prefixes.extend(conda_prefixes(env));
    let on_path = env.search_path().into_iter().flat_map(|folder| entries(&folder, "llvm-config"));
    configs_in(prefixes).chain(on_path).collect()
}

/// Every `llvm-config` that `ci/with-llvm` has installed.
pub fn cached(env: &Environment) -> Vec<PathBuf> {
    let prefixes = user_cache(env).map(|cache| entries(&cache, "llvm-"));
    configs_in(prefixes.unwrap_or_default()).collect()
}

/// The project's folder in the user's cache.
pub fn user_cache(env: &Environment) -> Option<PathBuf> {
    let named = env.path("XDG_CACHE_HOME").filter(|path| path.is_absolute());
    let cache = named.or_else(|| Some(env.path("HOME")?.join(".cache")))?;
    Some(cache.join("llvm-compat"))
}

/// The library folder of the package manager that installed an LLVM, if linkers do not look there.
pub fn package_libraries(prefix: &Path, platform: &Platform) -> Option<PathBuf> {
    if platform.triple.contains("-netbsd") {
        return Some("/usr/pkg/lib".into());
    }
    if platform.is_bsd() {
        return Some("/usr/local/lib".into());
    }
    // Homebrew has ROOT/Cellar/llvm/VERSION and ROOT/opt/llvm, and MacPorts ROOT/libexec/llvm-NN.
    let is_root_of = |folder: &&Path| {
        ["Cellar", "opt", "libexec"].iter().any(|name| folder.ends_with(name))
            && (platform.family == Family::Apple || folder.with_file_name("Cellar").is_dir())
    };
    let root = prefix.ancestors().skip(1).take(2).find(is_root_of)?.parent()?;
    root.parent().map(|_| root.join("lib"))
}

fn conda_prefixes(env: &Environment) -> Vec<PathBuf> {
    let home = env.path("HOME").or_else(|| env.path("USERPROFILE"));
    let roots = (env.path("MAMBA_ROOT_PREFIX").into_iter())
        .chain(home.iter().flat_map(|home| CONDA_ROOTS_IN_HOME.map(|name| home.join(name))))
        .chain([env.root().join("opt/conda")]);
    let environments =
        roots.flat_map(|root| [entries(&root.join("envs"), ""), vec![root]].concat());
    env.path("CONDA_PREFIX").into_iter().chain(environments).collect()
}

fn configs_in(prefixes: Vec<PathBuf>) -> impl Iterator<Item = PathBuf> {
    prefixes.into_iter().map(|prefix| config_in(&prefix)).filter(|config| config.is_file())
}

/// The entries of a folder whose names begin with `start`, sorted; none if it cannot be read.
pub fn entries(folder: &Path, start: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = (folder.read_dir().into_iter().flatten().flatten())
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(start))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}
