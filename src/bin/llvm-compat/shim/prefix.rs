//! The folder that llvm-sys takes for an installed LLVM, and the cache of such folders.
//!
//! A prefix keeps its path when the host is upgraded, so that it may stand in an editor's settings.
//! It is then made again, and its new files make Cargo relink.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::arguments::PROGRAM;
use crate::failure::tell;
use crate::installs::compiler::Compiler;
use crate::installs::install::Install;
use crate::installs::link::{self, Plan};
use crate::installs::objects::{Cache, hash_of, hash_of_install};
use crate::installs::platform::Platform;
use crate::installs::problem::{Problem, Result, create_folder, write_file};
use crate::installs::settings::{Linkage, LoadBy, Settings};
use crate::installs::shim::guest::Pair;
use crate::installs::shim::{Role, Shim, marker, sources};
use crate::installs::{Environment, elf, places};

const SCRIPT: &str = include_str!("llvm-config.sh");
/// Describes the host and the compiler that a prefix was made with. It is written last.
const STAMP: &str = "llvm-compat-stamp";
/// The host's programs that a compiler may run. A prefix such as `/usr` has many others.
const TOOL_NAMES: &str = "llvm- llc lli opt clang lld ld.lld ld64.lld wasm-ld flang bugpoint \
                          dsymutil FileCheck sancov sanstats verify-uselistorder";

pub fn provide(
    pair: Pair,
    install: &Install,
    settings: &Settings,
    platform: &Platform,
    env: &Environment,
) -> Result<PathBuf> {
    let compiler = &Compiler::native(install, platform, env)?;
    let cache = cache_folder(env)?;
    let converter = match settings.load_by {
        Some(LoadBy::Name) => PathBuf::from(PROGRAM),
        _ => std::env::current_exe().unwrap_or(PROGRAM.into()),
    };
    let choices = format!("{:?}", (settings.linkage, settings.load_by, &platform.cxx_library));
    let variables = (env.get("CXX")?, env.get("CXXFLAGS")?);
    let identity = hash_of((&install.config, choices, variables, &converter));
    let name = format!("{}-{identity:016x}", pair.guest);
    let prefix = cache.join(&name);

    let program_written = fs::metadata(&converter).and_then(|file| file.modified()).ok();
    let ours = (env!("CARGO_PKG_VERSION"), program_written, sources::FILES);
    let stamp =
        format!("{:016x}", hash_of((hash_of_install(install), compiler.fingerprint(), ours)));
    let is_current = || fs::read_to_string(prefix.join(STAMP)).is_ok_and(|found| found == stamp);
    if is_current() {
        return Ok(prefix);
    }
    // The lock is outside the prefix, since Cargo watches every file in there.
    let _lock = lock(&cache, &name).map_err(|error| unusable(&cache, &error))?;
    if is_current() {
        return Ok(prefix);
    }
    tell(format_args!("making LLVM {} answer as LLVM {}", install.version, pair.guest));
    if prefix.exists() {
        // The stamp goes first, so that an interruption leaves nothing that looks complete.
        let _ = fs::remove_file(prefix.join(STAMP));
        fs::remove_dir_all(&prefix).map_err(|error| unusable(&cache, &error))?;
    }
    let objects = &Cache::shared(env, cache.join("objects"));
    let role = Role::Prefix { converter: converter.as_os_str() };
    let shim = Shim { pair, role, install, compiler, objects };
    write_libraries(&shim, settings, platform, &prefix)?;
    write_programs(pair, install, &prefix)?;
    write_file(&prefix.join(marker::FILE), &install.config.to_string_lossy())?;
    write_file(&prefix.join(STAMP), &stamp)?;
    Ok(prefix)
}

fn cache_folder(env: &Environment) -> Result<PathBuf> {
    let Some(cache) = places::user_cache(env) else {
        return Err(Problem::new("wanted a cache for the shim's prefix, but HOME is not set")
            .fix("set XDG_CACHE_HOME to a folder that you can write to"));
    };
    let cache = cache.join("shim");
    // Cargo runs build scripts in other folders.
    std::path::absolute(&cache).map_err(|error| unusable(&cache, &error))
}

fn lock(cache: &Path, name: &str) -> io::Result<File> {
    fs::create_dir_all(cache)?;
    let file = File::create(cache.join(format!("{name}.lock")))?;
    file.lock()?;
    Ok(file)
}

fn unusable(cache: &Path, error: &io::Error) -> Problem {
    Problem::new(format!(
        "wanted to keep the shim's prefix in {}, but cannot write there: {}",
        cache.display(),
        crate::failure::describe(error)
    ))
    .fix("set XDG_CACHE_HOME to a folder that you can write to")
}

/// Each library that the linker is given is a script that names the shim and then the host.
fn write_libraries(
    shim: &Shim,
    settings: &Settings,
    platform: &Platform,
    prefix: &Path,
) -> Result<()> {
    let lib = prefix.join("lib");
    let plan = |linkage| {
        let settings = Settings { linkage, ..settings.clone() };
        link::plan(shim.install, &settings, platform, &|name| shim.compiler.find_library(name))
    };
    let usual = plan(settings.linkage)?;
    // Static libraries that cannot be linked must not stand in the way of the shared one.
    let has_both = settings.linkage.is_none()
        && usual.mode == link::Mode::Own(Linkage::Shared)
        && shim.install.offers(Linkage::Static, platform);
    let for_static = has_both.then(|| plan(Some(Linkage::Static)).ok()).flatten();

    let usual = script(shim, usual, &lib)?;
    write_file(&lib.join("libLLVM.so"), &usual)?;
    write_file(&lib.join(format!("libLLVM-{}.so", shim.pair.guest)), &usual)?;
    let for_static = for_static.map_or(Ok(usual), |plan| script(shim, plan, &lib))?;
    write_file(&lib.join("libLLVM-static.so"), &for_static)?;
    // rustc unpacks what llvm-sys calls a static library, so that must be a real archive.
    write_file(&lib.join("libLLVM-empty.a"), "!<arch>\n")
}

fn script(shim: &Shim, mut plan: Plan, lib: &Path) -> Result<String> {
    let folder = lib.join(plan.mode.to_string());
    for warning in shim.add_to(&mut plan, &folder)?.lines() {
        tell(format_args!("warning: {warning}"));
    }
    let mut script = elf::linker_script(&elf::link_inputs(&plan, shim.compiler, &folder)?)?;
    for dir in &plan.search_dirs {
        script += &format!("SEARCH_DIR(\"{}\")\n", dir.display());
    }
    for name in &plan.names {
        script += &format!("INPUT(-l{})\n", name.rsplit('=').next().unwrap_or(name));
    }
    Ok(script)
}

fn write_programs(pair: Pair, install: &Install, prefix: &Path) -> Result<()> {
    let version = if pair.is_same_release() { install.version } else { pair.guest_version() };
    let facts = [
        ("host", install.config.to_string_lossy().into_owned()),
        ("host_version", install.version.to_string()),
        ("version", version.to_string()),
        ("libdir", prefix.join("lib").to_string_lossy().into_owned()),
    ];
    let mut script = String::from("#!/bin/sh\n");
    for (name, value) in facts {
        script += &format!("{name}='{}'\n", value.replace('\'', r"'\''"));
    }
    let (bin, include) = (prefix.join("bin"), prefix.join("include"));
    let config = bin.join("llvm-config");
    write_file(&config, &(script + SCRIPT))?;
    create_folder(&include)?;

    let mut links = vec![(config.clone(), bin.join(format!("llvm-config-{}", pair.guest)))];
    if version.minor != 0 {
        // Under strict versioning, llvm-sys 180 takes no LLVM 18.1, but it looks for this name.
        links.push((config.clone(), bin.join(format!("llvm-config-{}.0", pair.guest))));
    }
    for tool in places::entries(&install.bin_dir, "") {
        let name = tool.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let is_tool = TOOL_NAMES.split_whitespace().any(|start| name.starts_with(start));
        if is_tool && !name.starts_with("llvm-config") {
            links.push((tool, bin.join(name)));
        }
    }
    links.extend(
        ["llvm", "llvm-c"].map(|name| (install.include_dir.join(name), include.join(name))),
    );
    finish_programs(&config, &links).map_err(|error| Problem::file("fill", prefix, &error))
}

#[cfg(unix)]
fn finish_programs(config: &Path, links: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    use std::os::unix::fs::{PermissionsExt, symlink};

    fs::set_permissions(config, fs::Permissions::from_mode(0o755))?;
    links.iter().try_for_each(|(target, link)| symlink(target, link))
}

#[cfg(not(unix))]
fn finish_programs(_config: &Path, _links: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
