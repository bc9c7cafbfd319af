//! Published crates, as the registry has them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::corpus::cached;
use crate::project::manifest;
use crate::support::{stdout, succeed};

/// A folder with the crate's sources.
pub fn sources(name: &str, version: &str) -> PathBuf {
    cached(&format!("{name}-{version}"), (), |copy| {
        let user = tempfile::tempdir().unwrap();
        let dependency = format!("{name} = {{ version = '={version}', default-features = false }}");
        let rest = "[lib]\npath = 'lib.rs'\n[workspace]\n";
        fs::write(user.path().join("Cargo.toml"), manifest("user", &dependency) + rest).unwrap();
        let mut metadata = Command::new(env!("CARGO"));
        metadata.args(["metadata", "--format-version=1"]).current_dir(user.path());
        let metadata: Value = serde_json::from_str(&stdout(&mut metadata)).unwrap();
        let mut packages = metadata["packages"].as_array().unwrap().iter();
        let package = packages.find(|package| package["name"] == name).unwrap();
        let folder = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
        succeed(Command::new("cp").arg("-r").arg(folder).arg(copy));
    })
}

/// The programs that a Cargo command builds.
pub fn executables(cargo: &mut Command) -> Vec<PathBuf> {
    let messages = stdout(cargo.arg("--message-format=json-render-diagnostics"));
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    messages.filter_map(|message| Some(message["executable"].as_str()?.into())).collect()
}
