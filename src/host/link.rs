//! Planning the link: which libraries, found how. Only ELF systems are tested for real.

use std::fmt;
use std::path::{Path, PathBuf};

use super::directives::Directives;
use super::install::Install;
use super::library_names::{self, Need};
use super::platform::{Family, Platform};
use super::problem::{Problem, Result};
use super::settings::{LINK, Linkage, LoadBy, Settings};
use super::{elf, places};

/// Looks a file name up in the linker's own search path.
pub type FindLibrary<'a> = &'a dyn Fn(&str) -> Option<PathBuf>;

/// Who links LLVM, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Own(Linkage),
    /// The user's llvm-sys does, in a way that only its features know.
    LlvmSys,
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Own(linkage) => linkage.fmt(f),
            Self::LlvmSys => f.write_str("llvm-sys"),
        }
    }
}

/// A shared library that the program is to name by its absolute path.
#[derive(Debug, PartialEq, Eq)]
pub struct Anchor {
    pub path: PathBuf,
    /// Functions of the library, at least one of which every program that needs it refers to.
    pub symbols: &'static [&'static str],
}

/// `src/sys/identity.rs` refers to this function for the sake of the anchor.
const LLVM_SYMBOLS: &[&str] = &["LLVMIsMultithreaded"];
/// `operator new` and `operator delete`, with 64-bit and 32-bit sizes.
const LIBSTDCXX_SYMBOLS: &[&str] = &["_Znwm", "_Znwj", "_ZdlPv", "_ZdlPvm", "_ZdlPvj"];

/// A library that static LLVM needs, and that is often installed without its development link.
struct RuntimeLibrary {
    name: &'static str,
    soname: &'static str,
    symbols: &'static [&'static str],
}

const RUNTIME_LIBRARIES: [RuntimeLibrary; 3] = [
    RuntimeLibrary { name: "z", soname: "libz.so.1", symbols: &["compress2", "uncompress"] },
    RuntimeLibrary { name: "zstd", soname: "libzstd.so.1", symbols: &["ZSTD_isError"] },
    RuntimeLibrary { name: "tinfo", soname: "libtinfo.so.6", symbols: &["setupterm"] },
];
/// Only parts of LLVM that we never reach use these, and they are often not installed.
const UNUSED_LIBRARIES: [&str; 4] = ["xml2", "libxml2", "libxml2s", "z3"];

#[derive(Debug)]
pub struct Plan {
    pub mode: Mode,
    /// The shared LLVM that the program loads, if there is one.
    pub library: Option<PathBuf>,
    pub anchors: Vec<Anchor>,
    /// Libraries to link by their paths, on ELF. Unlike a search folder, this cannot make the
    /// linker take a conda prefix's `libgcc_s` or `libz` for the rest of the program.
    pub files: Vec<PathBuf>,
    pub search_dirs: Vec<PathBuf>,
    /// Libraries to link by name, in the syntax of `rustc-link-lib`.
    pub names: Vec<String>,
}

impl Plan {
    pub fn emit(&self, directives: &mut Directives) {
        for dir in &self.search_dirs {
            directives.add("rustc-link-search", format!("native={}", dir.display()));
        }
        self.names.iter().for_each(|name| directives.add("rustc-link-lib", name));
    }
}

pub fn plan(
    install: &Install,
    settings: &Settings,
    platform: &Platform,
    find_library: FindLibrary,
) -> Result<Plan> {
    let mode = match settings.linkage {
        _ if settings.llvm_sys_config.is_some() => Mode::LlvmSys,
        Some(linkage) => Mode::Own(linkage),
        None if install.offers(Linkage::Shared, platform) => Mode::Own(Linkage::Shared),
        None => Mode::Own(Linkage::Static),
    };
    let plan = Plan {
        mode,
        library: None,
        anchors: Vec::new(),
        files: Vec::new(),
        search_dirs: Vec::new(),
        names: Vec::new(),
    };
    let mut planner = Planner { plan, install, platform, load_by: settings.load_by, find_library };
    match mode {
        Mode::Own(Linkage::Shared) => planner.link_shared()?,
        Mode::Own(Linkage::Static) => planner.link_static()?,
        // If llvm-sys links statically, nothing refers to the anchor and the linker drops it.
        Mode::LlvmSys => drop(planner.anchor_llvm()?),
    }
    planner.link_cxx_library();
    Ok(planner.plan)
}

struct Planner<'a> {
    plan: Plan,
    install: &'a Install,
    platform: &'a Platform,
    load_by: Option<LoadBy>,
    find_library: FindLibrary<'a>,
}

impl Planner<'_> {
    fn is_elf(&self) -> bool {
        self.platform.family == Family::Elf
    }

    fn link_shared(&mut self) -> Result<()> {
        if let Some(library) = self.anchor_llvm()? {
            self.plan.files.push(library.clone());
            self.plan.library = Some(library);
            return Ok(());
        }
        let Install { shared_libraries, lib_dir, bin_dir, .. } = self.install;
        let folder = if self.platform.family == Family::MinGw { bin_dir } else { lib_dir };
        self.plan.library = shared_libraries.first().map(|name| folder.join(name));
        self.link_by_name("dylib", shared_libraries);
        Ok(())
    }

    /// Gives the library's path, on ELF and if LLVM is a single library.
    fn anchor_llvm(&mut self) -> Result<Option<PathBuf>> {
        let ([name], true) = (&self.install.shared_libraries[..], self.is_elf()) else {
            return Ok(None);
        };
        let library = elf::loadable(&self.install.lib_dir.join(name))?;
        self.anchor(&library, LLVM_SYMBOLS);
        Ok(Some(library))
    }

    fn anchor(&mut self, path: &Path, symbols: &'static [&'static str]) {
        let wanted = match self.load_by {
            Some(load_by) => load_by == LoadBy::Path,
            None => !is_in_loaders_path(path),
        };
        if wanted {
            self.plan.anchors.push(Anchor { path: path.to_owned(), symbols });
        }
    }

    fn link_static(&mut self) -> Result<()> {
        let Install { archives, lib_dir, system_libraries, .. } = self.install;
        if self.is_elf() {
            self.plan.files.extend(archives.iter().map(|name| lib_dir.join(name)));
        } else {
            // Bundled, the archives would make the rlib hundreds of megabytes large.
            self.link_by_name("static:-bundle", archives);
        }
        for need in library_names::needs(system_libraries, self.platform) {
            match need {
                Need::Library { name, path } => self.link_system_library(name, path.as_deref())?,
                Need::Folder(folder) => self.search_in(folder),
                Need::Framework(name) => self.plan.names.push(format!("framework={name}")),
            }
        }
        if !self.platform.triple.contains("-linux")
            && let Some(folder) = places::package_libraries(&self.install.prefix, self.platform)
        {
            self.search_in(&folder);
        }
        Ok(())
    }

    fn link_by_name(&mut self, kind: &str, file_names: &[String]) {
        self.plan.search_dirs.push(self.install.lib_dir.clone());
        let names = file_names.iter().map(|file| library_names::of_file(file, self.platform));
        self.plan.names.extend(names.map(|name| format!("{kind}={name}")));
    }

    fn search_in(&mut self, folder: &Path) {
        if !self.plan.search_dirs.iter().any(|known| known == folder) {
            self.plan.search_dirs.push(folder.to_owned());
        }
    }

    fn link_system_library(&mut self, name: &str, path: Option<&Path>) -> Result<()> {
        if UNUSED_LIBRARIES.contains(&name) {
            return Ok(());
        }
        let existing = path.filter(|path| self.is_elf() && path.is_absolute() && path.is_file());
        // Only on Linux do these have known sonames, and packages without a development link.
        let runtime_library = (RUNTIME_LIBRARIES.iter())
            .find(|library| library.name == name && self.platform.triple.contains("-linux"));
        match (runtime_library, existing) {
            (Some(library), _) => return self.link_runtime_library(library, existing),
            (None, Some(path)) => self.plan.files.push(path.to_owned()),
            (None, None) => {
                if let Some(folder) = path.and_then(Path::parent).filter(|_| !self.is_elf()) {
                    self.search_in(folder);
                }
                self.plan.names.push(format!("dylib={name}"));
            }
        }
        Ok(())
    }

    /// `listed` is the file that `llvm-config` names, if it exists.
    fn link_runtime_library(
        &mut self,
        library: &RuntimeLibrary,
        listed: Option<&Path>,
    ) -> Result<()> {
        let RuntimeLibrary { name, soname, symbols } = library;
        let in_system = [(*soname).to_owned(), format!("lib{name}.so"), format!("lib{name}.a")];
        let folders = [
            Some(self.install.lib_dir.clone()),
            places::package_libraries(&self.install.prefix, self.platform),
        ];
        let elsewhere = folders.into_iter().flatten().map(|folder| folder.join(soname));
        let mut elsewhere = elsewhere.chain(listed.map(Path::to_owned));
        if let Some(path) = in_system.iter().find_map(|file| (self.find_library)(file)) {
            self.plan.files.push(path);
        } else if let Some(path) = elsewhere.find(|path| path.is_file()) {
            if path.extension().is_none_or(|extension| extension != "a") {
                self.anchor(&path, symbols);
            }
            self.plan.files.push(path);
        } else {
            return Err(Problem::new(format!(
                "the static libraries of LLVM {} need {soname}, which is neither in {} nor where \
                 the linker looks",
                self.install.version,
                self.install.lib_dir.display()
            ))
            .fix(format!("install your system's package of lib{name}"))
            .fix(format!("link the shared library: {LINK}=shared")));
        }
        Ok(())
    }

    fn link_cxx_library(&mut self) {
        let name = match &self.platform.cxx_library {
            Some(name) => name,
            None if self.platform.family == Family::Msvc => return,
            None if self.install.uses_libcxx() || self.platform.prefers_libcxx() => "c++",
            None => "stdc++",
        };
        if let Some(newer) = (name == "stdc++").then(|| self.newer_libstdcxx()).flatten() {
            self.anchor(&newer, LIBSTDCXX_SYMBOLS);
            self.plan.files.push(newer);
        } else {
            self.plan.names.push(format!("dylib={name}"));
        }
    }

    /// A conda prefix has its own libstdc++. A process loads only one, and only the newer of the
    /// two is sure to serve both LLVM and the adaptor.
    fn newer_libstdcxx(&self) -> Option<PathBuf> {
        const SONAME: &str = "libstdc++.so.6";
        // The real file is libstdc++.so.6.0.N.
        let revision = |path: &Path| -> Option<u32> {
            path.canonicalize().ok()?.extension()?.to_str()?.parse().ok()
        };
        let beside_llvm = self.install.lib_dir.join(SONAME);
        let theirs = revision(&beside_llvm)?;
        (self.is_elf() && theirs > revision(&(self.find_library)(SONAME)?)?).then_some(beside_llvm)
    }
}

/// Whether the library is where every loader looks, as the packages of distributions are.
fn is_in_loaders_path(library: &Path) -> bool {
    let real = library.canonicalize().unwrap_or_else(|_| library.to_owned());
    let Some(mut folder) = real.parent() else { return false };
    if folder.file_name().is_some_and(|name| name.to_string_lossy().contains("-linux-")) {
        // One of Debian's folders for each architecture, such as x86_64-linux-gnu.
        folder = folder.parent().unwrap_or(folder);
    }
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64"].iter().any(|known| folder == Path::new(known))
}
