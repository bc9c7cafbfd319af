//! Compiling `cpp/` against the host's headers.
//!
//! Those headers take far longer to compile than the adaptor does, so all files form one
//! translation unit, and its object is kept for each host: going back to an earlier LLVM, or
//! changing a setting that C++ does not see, compiles nothing.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use super::compiler::{self, Compiler};
use super::directives::Directives;
use super::install::Install;
use super::problem::{Problem, Result, write_file};
use super::version::NEWEST_SUPPORTED;
use super::{Environment, places};

/// Names a folder in which compiled adaptors outlive the build directory.
const CACHE: &str = "LLVM_COMPAT_ADAPTOR_CACHE";
const LIBRARY: &str = "llvm_compat_adaptor";

pub fn build(
    install: &Install,
    compiler: &Compiler,
    env: &Environment,
    directives: &mut Directives,
) -> Result<()> {
    // Cargo runs build scripts in the package's folder.
    let source_dir = Path::new("cpp");
    let sources = places::entries(source_dir, "");
    let unit = translation_unit(&sources, install);
    let out_dir = env.out_dir();
    let shared_cache = env.path(CACHE);
    let cache = shared_cache.clone().unwrap_or_else(|| out_dir.join("objects"));

    let stem = format!("adaptor-{}-{:016x}-", install.version, hash_of_host(install, compiler));
    let object = cache.join(format!("{stem}{:016x}.o", hash_of_sources(&sources, &unit)?));
    if !object.is_file() {
        fs::create_dir_all(&cache).map_err(|error| Problem::file("create", &cache, &error))?;
        if shared_cache.is_none() {
            // Objects of earlier sources are only clutter, so a failure to remove one is harmless.
            places::entries(&cache, &stem).iter().for_each(|stale| drop(fs::remove_file(stale)));
        }
        let unit_file = out_dir.join("adaptor.cpp");
        write_file(&unit_file, &unit)?;
        directives.warn(&compile(&unit_file, source_dir, &object, install, compiler)?);
    }
    (compiler::quiet_build().object(&object).try_compile(LIBRARY))
        .map_err(|error| Problem::new(format!("cannot archive {}: {error}", object.display())))?;
    directives.add("rustc-link-lib", format!("static={LIBRARY}"));
    directives.watch(source_dir);
    Ok(())
}

/// Returns the compiler's warnings.
fn compile(
    unit: &Path,
    source_dir: &Path,
    object: &Path,
    install: &Install,
    compiler: &Compiler,
) -> Result<String> {
    // The object appears whole or not at all, even to another build that shares the cache.
    let partial = object.with_extension(format!("{}.partial", std::process::id()));
    let mut command = compiler.compile_command(unit, &partial);
    command.arg("-I").arg(source_dir);
    let Install { version, prefix, .. } = install;
    let purpose = format!("compile its adaptor against LLVM {version} in {}", prefix.display());
    let warnings = compiler::run(&mut command, &purpose).map_err(|problem| {
        problem.fix(if version.major > NEWEST_SUPPORTED {
            format!("update llvm-compat, or use LLVM {NEWEST_SUPPORTED} or older")
        } else {
            "set CXX to a compiler that has all of C++17 and its standard library".to_owned()
        })
    })?;
    fs::rename(&partial, object).map_err(|error| Problem::file("write", object, &error))?;
    Ok(warnings)
}

fn translation_unit(sources: &[PathBuf], install: &Install) -> String {
    let major = install.version.major;
    let mut unit = format!(
        "#include <llvm/Config/llvm-config.h>\n\
         static_assert(LLVM_VERSION_MAJOR == {major},\n    \
         \"these are not LLVM {major}'s headers; look for another LLVM in CXXFLAGS and CPATH\");\n"
    );
    for source in sources.iter().filter(|path| path.extension().is_some_and(|ext| ext == "cpp")) {
        unit += &format!("#include \"{}\"\n", source.file_name().unwrap_or_default().display());
    }
    unit
}

fn hash_of_host(install: &Install, compiler: &Compiler) -> u64 {
    let mut hasher = DefaultHasher::new();
    compiler.fingerprint().hash(&mut hasher);
    // Another build of the same release may have replaced the headers.
    for dir in install.include_dirs() {
        for header in ["llvm-config.h", "abi-breaking.h", "Targets.def"] {
            fs::read(dir.join("llvm/Config").join(header)).ok().hash(&mut hasher);
        }
    }
    fs::metadata(&install.config).and_then(|file| file.modified()).ok().hash(&mut hasher);
    hasher.finish()
}

fn hash_of_sources(sources: &[PathBuf], unit: &str) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    unit.hash(&mut hasher);
    for source in sources {
        if source.is_dir() {
            hash_of_sources(&places::entries(source, ""), "")?.hash(&mut hasher);
        } else {
            let contents =
                fs::read(source).map_err(|error| Problem::file("read", source, &error))?;
            (source, contents).hash(&mut hasher);
        }
    }
    Ok(hasher.finish())
}
