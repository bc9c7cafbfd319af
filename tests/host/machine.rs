//! A temporary folder that stands for the root of a machine.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use crate::host::directives::Directives;
use crate::host::install::Install;
use crate::host::platform::Platform;
use crate::host::problem::Result;
use crate::host::settings::Settings;
use crate::host::{Environment, search};

pub const LINUX: &str = "x86_64-unknown-linux-gnu";

/// Variables as `NAME=value`, in which `@` stands for the machine's root.
pub type Variables<'a> = &'a [&'a str];

pub struct Machine {
    root: TempDir,
    /// A script cannot start while another thread's child has inherited it open for writing.
    _alone: MutexGuard<'static, ()>,
}

impl Machine {
    /// A Debian system with no LLVM.
    pub fn new() -> Self {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let alone = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let machine = Self { root: TempDir::new().unwrap(), _alone: alone };
        machine.write("etc/debian_version", "12");
        machine
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join(relative)
    }

    pub fn write(&self, relative: &str, contents: &str) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn remove(&self, relative: &str) {
        fs::remove_file(self.path(relative)).unwrap();
    }

    /// Installs an LLVM with headers and both kinds of library.
    pub fn with_llvm(self, prefix: &str, version: &str) -> Self {
        self.with_llvm_for("x86_64-pc-linux-gnu", prefix, version)
    }

    pub fn with_llvm_for(self, triple: &str, prefix: &str, version: &str) -> Self {
        let headers = ["llvm-c/Core.h", "llvm/IR/IRBuilder.h", "llvm/Config/llvm-config.h"];
        headers.iter().for_each(|name| self.write(&format!("{prefix}/include/{name}"), ""));
        let libraries = ["libLLVM.so", "libLLVMCore.a", "libLLVMSupport.a"];
        libraries.iter().for_each(|name| self.write(&format!("{prefix}/lib/{name}"), ""));
        let script = format!(
            "#!/bin/sh\nprefix='{}' version='{version}' triple='{triple}'\n{}",
            self.path(prefix).display(),
            include_str!("llvm-config.sh")
        );
        self.write(&format!("{prefix}/bin/llvm-config"), &script);
        self
    }

    pub fn environment(&self, variables: Variables) -> Environment {
        let (target, host) = (format!("TARGET={LINUX}"), format!("HOST={LINUX}"));
        let defaults = [target.as_str(), host.as_str(), "HOME=@/home", "PATH=@/usr/bin"];
        let root = self.root.path();
        let variables = defaults.iter().chain(variables).map(|variable| {
            let (name, value) = variable.split_once('=').unwrap();
            (name.to_owned(), value.replace('@', root.to_str().unwrap()).into())
        });
        Environment::new(variables, root)
    }

    fn search(&self, env: &Environment, directives: &mut Directives) -> Result<Install> {
        search::choose(&Settings::read(env)?, &Platform::of_target(env), env, directives)
    }

    #[track_caller]
    pub fn choice(&self, variables: Variables) -> Choice {
        let (env, mut directives) = (self.environment(variables), Directives::default());
        match self.search(&env, &mut directives) {
            Ok(install) => {
                Choice { install, directives: self.shorten(&directives.to_string()), env }
            }
            Err(problem) => panic!("{problem}"),
        }
    }

    /// The version that is chosen.
    #[track_caller]
    pub fn chooses(&self, variables: Variables) -> String {
        self.choice(variables).install.version.to_string()
    }

    /// The message that stops the build.
    #[track_caller]
    pub fn refusal(&self, variables: Variables) -> String {
        match self.search(&self.environment(variables), &mut Directives::default()) {
            Ok(install) => panic!("LLVM {} was accepted", install.version),
            Err(problem) => self.shorten(&format!("llvm-compat: {problem}")),
        }
    }

    /// The message with which the whole build script stops, given that no C++ compiler works.
    #[track_caller]
    pub fn failure_of_build(&self, variables: Variables) -> String {
        let problem = crate::build_script::configure(&self.environment(variables)).unwrap_err();
        self.shorten(&problem.to_string())
    }

    pub fn shorten(&self, text: &str) -> String {
        text.replace(self.root.path().to_str().unwrap(), "")
    }
}

pub struct Choice {
    pub install: Install,
    pub directives: String,
    pub env: Environment,
}
