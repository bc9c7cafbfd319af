//! The crate as it is published, and as it comes from a git repository.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::project::{Project, target_dir};
use crate::support::{project_path, succeed};

const PACKAGE: &str = concat!("llvm-compat-", env!("CARGO_PKG_VERSION"));

pub fn cargo_package(project: &Project) -> Command {
    let mut package = project.cargo("package");
    package.args(["--allow-dirty", "--no-verify", "--manifest-path"]);
    package.arg(project_path("Cargo.toml"));
    package
}

/// A place that Cargo can take the crate from.
#[derive(Clone, Copy)]
pub enum Origin {
    Package,
    Git,
}

/// The crate at such a place: `path = "..."` in a manifest is `--path ...` for `cargo install`.
pub struct Copy {
    key: &'static str,
    pub location: String,
    _folder: TempDir,
}

impl Origin {
    pub fn provide(self, project: &Project) -> Copy {
        let folder = TempDir::new().unwrap();
        let shown = folder.path().display();
        let (key, location) = match self {
            Self::Package => {
                succeed(&mut cargo_package(project));
                let archive = target_dir().join(format!("package/{PACKAGE}.crate"));
                succeed(Command::new("tar").arg("-xf").arg(archive).current_dir(&folder));
                ("path", format!("{shown}/{PACKAGE}"))
            }
            Self::Git => {
                commit_working_tree(folder.path());
                ("git", format!("file://{shown}"))
            }
        };
        Copy { key, location, _folder: folder }
    }
}

impl Copy {
    /// The line of a manifest that takes the crate from here, with these further keys.
    pub fn dependency(&self, keys: &str) -> String {
        format!("llvm-compat = {{ {} = '{}', {keys} }}\n", self.key, self.location)
    }

    /// Installs the program into the project's folder `installed`.
    pub fn install(&self, project: &Project) -> Command {
        let mut install = project.cargo("install");
        install.args("llvm-compat --locked --force --features cli --root installed".split(' '));
        install.arg(format!("--{}", self.key)).arg(&self.location);
        install
    }
}

/// Makes a repository of the checkout as it is now, committed or not.
fn commit_working_tree(repository: &Path) {
    let git = || {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@localhost", "--git-dir"]);
        git.arg(repository);
        git
    };
    succeed(git().args(["init", "--bare"]));
    for step in [&["add", "--all"][..], &["commit", "--no-gpg-sign", "--message", "Snapshot"]] {
        succeed(git().args(["--work-tree", "."]).args(step).current_dir(project_path("")));
    }
}
