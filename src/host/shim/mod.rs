//! The shim: a library that makes the host answer as another release, the *guest*.
//!
//! `cpp/shim/` is compiled once for each host, with every function under a name of its own. A copy
//! of that object then gets the C names of the functions that one guest needs, and is linked ahead
//! of the host.

pub mod differences;
mod glue;
pub mod guest;
pub mod limits;
pub mod marker;
mod renaming;
pub mod sources;

use std::path::{Path, PathBuf};

use super::compiler::{self, Compiler};
use super::install::Install;
use super::link::{Mode, Plan};
use super::objects::Cache;
use super::platform::{Family, Platform};
use super::problem::{Problem, Result, write_file};
use super::settings::Linkage;
pub use glue::Role;
use guest::Pair;

/// The shim for one pair, in the making.
pub struct Shim<'a> {
    pub pair: Pair,
    pub role: Role<'a>,
    pub install: &'a Install,
    pub compiler: &'a Compiler,
    pub objects: &'a Cache,
}

pub fn check_platform(platform: &Platform) -> Result<()> {
    if platform.family == Family::Elf {
        return Ok(());
    }
    Err(Problem::new(format!(
        "the shim needs a system with ELF files, such as Linux, but the target is {}",
        platform.triple
    ))
    .fix("install the release that the crate pins, and build without the shim"))
}

impl Shim<'_> {
    /// Writes the shim's objects into `folder`, and puts them at the head of the plan's files.
    /// Returns the compiler's warnings.
    pub fn add_to(&self, plan: &mut Plan, folder: &Path) -> Result<String> {
        let functions = sources::functions(self.pair);
        let stopped = limits::stopped(self.pair, self.install);
        let (mut objects, mut warnings) = (Vec::new(), String::new());
        let mut renamed = None;
        if !self.pair.is_same_release() {
            let unit = sources::unit(self.pair.host);
            let compiled;
            (compiled, warnings) = self.objects.provide(&unit, self.install, self.compiler)?;
            let named = folder.join("shim.o");
            renaming::name_functions(&compiled, &named, &functions, self.compiler)?;
            objects.push(named);
            if plan.mode == Mode::Own(Linkage::Static) {
                let archives = &mut plan.files;
                renamed = Some(renaming::free_names(archives, &functions, folder, self.compiler)?);
            }
        }
        let glue = glue::source(self.pair, self.role, &stopped, renamed.as_deref());
        objects.push(self.compile_glue(&glue, folder)?);
        plan.files.splice(0..0, objects);
        // glibc before 2.34 keeps `dlsym` apart.
        if self.install.system_libraries.split_whitespace().any(|word| word == "-ldl") {
            plan.names.push("dylib=dl".to_owned());
        }
        Ok(warnings)
    }

    fn compile_glue(&self, text: &str, folder: &Path) -> Result<PathBuf> {
        let (source, object) = (folder.join("glue.cpp"), folder.join("glue.o"));
        write_file(&source, text)?;
        compiler::run(&mut self.compiler.compile_command(&source, &object), "compile the shim")?;
        Ok(object)
    }
}
