//! The system that the program is built for.

use super::Environment;

/// The families of systems that link differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Linux and the BSDs.
    Elf,
    Apple,
    Msvc,
    MinGw,
}

#[derive(Clone, Debug)]
pub struct Platform {
    pub family: Family,
    pub triple: String,
    pub is_cross_build: bool,
    /// The C++ library that `CXXSTDLIB` names, as for the `cc` crate.
    pub cxx_library: Option<String>,
}

impl Platform {
    pub fn new(triple: &str) -> Self {
        let family = match triple {
            _ if triple.contains("-apple-") => Family::Apple,
            _ if triple.ends_with("-msvc") => Family::Msvc,
            _ if triple.contains("-windows-") => Family::MinGw,
            _ => Family::Elf,
        };
        Self { family, triple: triple.to_owned(), is_cross_build: false, cxx_library: None }
    }

    pub fn native(triple: &str, env: &Environment) -> Self {
        let cxx_library = env.get("CXXSTDLIB").ok().flatten().map(str::to_owned);
        Self { cxx_library, ..Self::new(triple) }
    }

    pub fn of_target(env: &Environment) -> Self {
        Self {
            is_cross_build: env.cargo("TARGET") != env.cargo("HOST"),
            ..Self::native(env.cargo("TARGET").unwrap_or_default(), env)
        }
    }

    /// Whether the system's own C++ library is libc++ rather than libstdc++.
    pub fn prefers_libcxx(&self) -> bool {
        let systems = ["-apple-", "-freebsd", "-openbsd", "-gnullvm"];
        systems.iter().any(|system| self.triple.contains(system))
    }

    /// Whether code for LLVM's `triple` runs on this platform's processor.
    pub fn has_architecture_of(&self, triple: &str) -> bool {
        architecture(&self.triple) == architecture(triple)
    }
}

/// The processor family of a triple, under the names of Rust and of LLVM alike.
fn architecture(triple: &str) -> &str {
    match triple.split('-').next().unwrap_or_default() {
        "amd64" => "x86_64",
        "arm64" => "aarch64",
        "i386" | "i586" => "i686",
        "ppc64le" => "powerpc64le",
        name if name.starts_with("arm") || name.starts_with("thumb") => "arm",
        name if name.starts_with("riscv64") => "riscv64",
        name => name,
    }
}
