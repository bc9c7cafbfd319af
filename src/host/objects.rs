//! Compiling C++ against the host's headers, once for each host.
//!
//! Those headers take far longer to compile than our code does, so all files form one translation
//! unit, and its object is kept: going back to an earlier LLVM, or changing a setting that C++ does
//! not see, compiles nothing.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use super::compiler::{self, Compiler};
use super::install::Install;
use super::problem::{Problem, Result, write_file};
use super::version::NEWEST_SUPPORTED;
use super::{Environment, places};

/// Names a folder in which compiled objects outlive the build directory.
const CACHE: &str = "LLVM_COMPAT_ADAPTOR_CACHE";

/// C++ that is compiled as a whole.
#[derive(Hash)]
pub struct Unit {
    /// `adaptor` or `shim`.
    pub name: &'static str,
    /// Each file's relative path and text. Those that end in `.cpp` are included in this order.
    pub files: Vec<(String, String)>,
}

/// A folder of compiled units.
pub struct Cache {
    folder: PathBuf,
    /// Whether other versions of this crate may use it too.
    is_shared: bool,
}

impl Cache {
    /// The folder that the user names, or else a folder of the build.
    pub fn of_build(env: &Environment) -> Result<Self> {
        let named = env.absolute_path(CACHE)?;
        Ok(Self {
            is_shared: named.is_some(),
            folder: named.unwrap_or_else(|| env.out_dir().join("objects")),
        })
    }

    /// The folder that the user names, or else `default`.
    pub fn shared(env: &Environment, default: PathBuf) -> Self {
        Self { folder: env.path(CACHE).unwrap_or(default), is_shared: true }
    }

    /// The unit's object, and the compiler's warnings if it had to be compiled.
    pub fn provide(
        &self,
        unit: &Unit,
        install: &Install,
        compiler: &Compiler,
    ) -> Result<(PathBuf, String)> {
        let host = hash_of((compiler.fingerprint(), hash_of_install(install)));
        let stem = format!("{}-{}-{host:016x}-", unit.name, install.version);
        let object = self.folder.join(format!("{stem}{:016x}.o", hash_of(unit)));
        if object.is_file() {
            return Ok((object, String::new()));
        }
        if !self.is_shared {
            for stale in places::entries(&self.folder, &stem) {
                // Objects of earlier sources are only clutter, so a failure here is harmless.
                let _ = fs::remove_file(stale);
            }
        }
        // The object appears whole or not at all, even to another build that shares the cache.
        let scratch = object.with_extension(format!("{}.partial", std::process::id()));
        let result = compile(unit, &scratch, install, compiler).and_then(|(fresh, warnings)| {
            fs::rename(fresh, &object).map_err(|error| Problem::file("write", &object, &error))?;
            Ok((object, warnings))
        });
        let _ = fs::remove_dir_all(&scratch);
        result
    }
}

fn compile(
    unit: &Unit,
    scratch: &Path,
    install: &Install,
    compiler: &Compiler,
) -> Result<(PathBuf, String)> {
    let Install { version, prefix, .. } = install;
    let major = version.major;
    let mut text = format!(
        "#include <llvm/Config/llvm-config.h>\n\
         static_assert(LLVM_VERSION_MAJOR == {major},\n    \
         \"these are not LLVM {major}'s headers; look for another LLVM in CXXFLAGS and CPATH\");\n"
    );
    for (name, contents) in &unit.files {
        write_file(&scratch.join("cpp").join(name), contents)?;
        if name.ends_with(".cpp") {
            text += &format!("#include \"cpp/{name}\"\n");
        }
    }
    let (source, object) = (scratch.join("unit.cpp"), scratch.join("unit.o"));
    write_file(&source, &text)?;

    let purpose =
        format!("compile its {} against LLVM {version} in {}", unit.name, prefix.display());
    let mut command = compiler.compile_command(&source, &object);
    let warnings = compiler::run(&mut command, &purpose).map_err(|problem| {
        problem.fix(if major > NEWEST_SUPPORTED {
            format!("update llvm-compat, or use LLVM {NEWEST_SUPPORTED} or older")
        } else {
            "set CXX to a compiler that has all of C++17 and its standard library".to_owned()
        })
    })?;
    Ok((object, warnings))
}

/// Changes when the install is upgraded, or replaced by another build of the same release.
pub fn hash_of_install(install: &Install) -> u64 {
    let mut headers = Vec::new();
    for dir in install.include_dirs() {
        for header in ["llvm-config.h", "abi-breaking.h", "Targets.def"] {
            headers.push(fs::read(dir.join("llvm/Config").join(header)).ok());
        }
    }
    let written = fs::metadata(&install.config).and_then(|file| file.modified()).ok();
    hash_of((install.version, headers, written))
}

pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
