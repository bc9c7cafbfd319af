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

    pub fn is_bsd(&self) -> bool {
        ["-freebsd", "-openbsd", "-netbsd", "-dragonfly"].iter().any(|os| self.triple.contains(os))
    }

    /// Whether a program for this platform can hold an LLVM that was built for `triple`.
    pub fn can_link(&self, triple: &str) -> bool {
        let (ours, theirs) = (system(&self.triple), system(triple));
        if !self.is_cross_build {
            // An LLVM that runs here may misname its processor or its C library. But Windows has
            // two toolchains, whose C++ cannot be mixed.
            let is_other = |theirs: &str| theirs.starts_with("windows") && Some(theirs) != ours;
            return !(self.triple.contains("-windows-") && theirs.is_some_and(is_other));
        }
        architecture(&self.triple) == architecture(triple)
            && ours.zip(theirs).is_none_or(|(ours, theirs)| ours == theirs)
    }
}

/// The operating system of a triple with its C library, under the names of Rust and of LLVM alike.
fn system(triple: &str) -> Option<&'static str> {
    // The first sign counts.
    const SIGNS: [(&str, &str); 17] = [
        ("-android", "android"),
        ("-musl", "musl"),
        ("-ohos", "ohos"),
        ("-uclibc", "uclibc"),
        ("-linux", "glibc"),
        ("-windows-gnu", "windows with MinGW"),
        ("-mingw", "windows with MinGW"),
        ("-windows", "windows"),
        ("-win32", "windows"),
        ("-darwin", "macOS"),
        ("-macos", "macOS"),
        ("-ios", "iOS"),
        ("-freebsd", "FreeBSD"),
        ("-netbsd", "NetBSD"),
        ("-openbsd", "OpenBSD"),
        ("-dragonfly", "DragonFly"),
        ("-solaris", "Solaris"),
    ];
    SIGNS.into_iter().find(|(sign, _)| triple.contains(sign)).map(|(_, system)| system)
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
