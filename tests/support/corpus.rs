//! Real programs as compilers write them, each with what its native build prints. They are
//! compiled once and kept in the user's cache, under a hash of all that went into them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt, fs};

use super::{project_path, stdout, succeed, tool, tool_prefix};

/// The first 30 seeds whose programs end at once.
pub const CSMITH_SEEDS: [u32; 30] = [
    1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 21, 23, 24, 25, 26, 27, 28,
    29, 30, 31, 32,
];

/// A program under `tests/programs/sources`, or one that csmith makes from a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Sqlite,
    Lua,
    /// C++ with exceptions, RTTI and the standard containers.
    Containers,
    /// A small C program that uses much of the language.
    Records,
    /// What clang adds to C, and loops for the vectoriser, without headers.
    Extensions,
    /// Classes, templates and exceptions, without headers.
    Classes,
    /// Much of the C++ library, instantiated for several types.
    Templates,
    Csmith(u32),
    /// Rust with threads, formatting and a caught panic. Its producer is [`RUSTC_LTO`].
    Threads,
}

/// A compiler with its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Producer {
    /// `rustc`, or a tool set such as `clang-22`.
    pub compiler: &'static str,
    pub options: &'static [&'static str],
}

pub const CLANG_22_O0: Producer = Producer { compiler: "clang-22", options: &["-O0"] };
pub const CLANG_22_O2: Producer = Producer { compiler: "clang-22", options: &["-O2"] };
pub const CLANG_22_O2_G: Producer = Producer { compiler: "clang-22", options: &["-O2", "-g"] };
pub const CLANG_23_O2: Producer = Producer { compiler: "clang-23", options: &["-O2"] };
pub const RUSTC_LTO: Producer = Producer { compiler: "rustc", options: &["-O", "-Clto=fat"] };

/// The producers that every C and C++ program goes through.
pub const CLANGS: [Producer; 4] = [CLANG_22_O0, CLANG_22_O2, CLANG_22_O2_G, CLANG_23_O2];

/// A source as one producer compiles it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub source: Source,
    pub producer: Producer,
}

/// SQLite, Lua and the Rust program, from each of their producers.
pub fn large_programs() -> Vec<Program> {
    let mut programs = from_every_clang([Source::Sqlite, Source::Lua]);
    programs.push(Source::Threads.by(RUSTC_LTO));
    programs
}

/// The small C and C++ programs and the csmith programs, from each of their producers.
pub fn small_programs() -> Vec<Program> {
    let written = [Source::Containers, Source::Classes, Source::Records, Source::Extensions];
    from_every_clang(written.into_iter().chain(CSMITH_SEEDS.map(Source::Csmith)))
}

pub fn from_every_clang(sources: impl IntoIterator<Item = Source>) -> Vec<Program> {
    sources.into_iter().flat_map(|source| CLANGS.map(|producer| source.by(producer))).collect()
}

impl Source {
    pub fn by(self, producer: Producer) -> Program {
        Program { source: self, producer }
    }

    pub fn path(self) -> PathBuf {
        let name = match self {
            Self::Sqlite => "sqlite.c",
            Self::Lua => "lua.c",
            Self::Containers => "containers.cpp",
            Self::Records => "records.c",
            Self::Extensions => "extensions.c",
            Self::Classes => "classes.cpp",
            Self::Templates => "templates.cpp",
            Self::Threads => "threads.rs",
            Self::Csmith(seed) => return csmith_source(seed),
        };
        project_path("tests/programs/sources").join(name)
    }

    fn include_directory(self) -> Option<PathBuf> {
        match self {
            Self::Sqlite => Some(tool_prefix("sources").join("sqlite")),
            Self::Lua => Some(tool_prefix("sources").join("lua")),
            Self::Csmith(_) => Some(tool_prefix("csmith").join("include")),
            _ => None,
        }
    }
}

impl Program {
    /// The file of the program's bitcode.
    pub fn path(self) -> PathBuf {
        cached(&format!("{self}.bc"), self.inputs(), |output| {
            let mut command = self.compile();
            if self.is_rust() {
                // It optimises across crates only if it also links.
                command.arg(format!("--emit=link,llvm-bc={}", output.display()));
                succeed(command.arg("-o").arg(output.with_file_name("native")));
            } else {
                succeed(command.args(["-c", "-emit-llvm", "-o"]).arg(output));
            }
        })
    }

    /// The file of the text that the producer prints.
    pub fn text_path(self) -> PathBuf {
        cached(&format!("{self}.ll"), self.inputs(), |output| {
            let mut command = self.compile();
            if self.is_rust() {
                command.arg(format!("--emit=link,llvm-ir={}", output.display()));
                succeed(command.arg("-o").arg(output.with_file_name("native")));
            } else {
                succeed(command.args(["-S", "-emit-llvm", "-o"]).arg(output));
            }
        })
    }

    pub fn text(self) -> String {
        fs::read_to_string(self.text_path()).unwrap()
    }

    pub fn bitcode(self) -> Vec<u8> {
        fs::read(self.path()).unwrap()
    }

    /// What the native build prints. Its exit status is 0.
    pub fn native_output(self) -> String {
        // The programs are deterministic, so the build that is quickest to make speaks for all.
        let native = if self.is_rust() { self } else { self.source.by(CLANG_22_O0) };
        let printed = cached(&format!("{native}.out"), native.inputs(), |output| {
            let executable = output.with_file_name("native");
            succeed(native.compile().arg("-o").arg(&executable).args(LIBRARIES));
            fs::write(output, stdout(&mut Command::new(executable))).unwrap();
        });
        fs::read_to_string(printed).unwrap()
    }

    /// The compiler driver that links with the libraries this program was compiled against.
    pub fn linker(self) -> Command {
        let mut linker = match self.source {
            Source::Containers | Source::Classes | Source::Templates => self.driver(),
            _ => Command::new("cc"),
        };
        linker.arg("-Wl,--no-as-needed").args(LIBRARIES);
        linker
    }

    fn is_rust(self) -> bool {
        self.source == Source::Threads
    }

    fn driver(self) -> Command {
        match self.source {
            Source::Threads => Command::new("rustc"),
            Source::Containers | Source::Classes | Source::Templates => {
                tool(self.producer.compiler, "clang++")
            }
            _ => tool(self.producer.compiler, "clang"),
        }
    }

    fn compile(self) -> Command {
        let mut command = self.driver();
        command.arg(if self.is_rust() { "--edition=2024" } else { "-w" });
        if let Some(directory) = self.source.include_directory() {
            command.arg("-I").arg(directory);
        }
        if self.producer.compiler == "clang-14" && self.source == Source::Containers {
            // It defaults to C++14, and does not find the C++ headers that are packaged with it.
            command.args(["-std=c++17", "--gcc-toolchain=/usr"]);
        }
        command.args(self.producer.options).arg(self.source.path());
        command
    }

    fn inputs(self) -> impl Hash {
        let rustc = self.is_rust().then(|| stdout(self.driver().arg("--version")));
        (fs::read(self.source.path()).unwrap(), rustc)
    }
}

const LIBRARIES: [&str; 3] = ["-lm", "-lpthread", "-ldl"];

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = format!("{:?}", self.source).to_lowercase().replace(['(', ')'], "");
        write!(f, "{source}-{}{}", self.producer.compiler, self.producer.options.concat())
    }
}

fn csmith_source(seed: u32) -> PathBuf {
    cached(&format!("csmith{seed}.c"), seed, |output| {
        let mut csmith = tool("csmith", "csmith");
        // It leaves a `platform.info` where it runs.
        csmith.current_dir(output.parent().unwrap()).args(["--seed", &seed.to_string()]);
        fs::write(output, stdout(&mut csmith)).unwrap();
    })
}

/// The file `name` that `make` writes from `inputs`. It appears whole or not at all, so test
/// programs can share the cache.
pub fn cached(name: &str, inputs: impl Hash, make: impl FnOnce(&Path)) -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache = cache.unwrap_or_else(|| env::home_dir().unwrap().join(".cache"));
    let directory = cache.join("llvm-compat/corpus");
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    let path = directory.join(format!("{:08x}-{name}", hasher.finish() as u32));
    if !path.exists() {
        fs::create_dir_all(&directory).unwrap();
        let scratch = tempfile::tempdir_in(&directory).unwrap();
        let made = scratch.path().join(name);
        make(&made);
        fs::rename(made, &path).unwrap();
    }
    path
}
