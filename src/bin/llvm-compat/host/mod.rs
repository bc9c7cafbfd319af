//! All that needs the host LLVM. `no_host.rs` offers the same to a program built without one.

mod child;
mod run;

use llvm_compat::Pointers;
use serde_json::Value;

pub use child::{read, serve_if_child};
pub use run::run;

/// What `info` says about the host.
pub fn facts() -> Vec<(&'static str, Value)> {
    let host = llvm_compat::host();
    vec![
        ("llvm", host.version().to_string().into()),
        ("prefix", host.prefix().to_string_lossy().into()),
        ("link", host.link_mode().to_string().into()),
        ("library", host.library().map(|path| path.to_string_lossy()).into()),
        ("default_pointers", Pointers::default().to_string().into()),
        ("available_pointers", Pointers::available().iter().map(Pointers::to_string).collect()),
    ]
}

pub fn has_typed_pointers() -> bool {
    Pointers::available().contains(&Pointers::Typed)
}

/// Whether reading can bring bitcode of the given release any further forward.
pub fn check_can_upgrade(release: Option<u32>) -> Result<(), String> {
    let version = llvm_compat::version();
    match release {
        Some(major) if major >= version.major() => {
            Err(format!("this llvm-compat has LLVM {version}, so build it against a newer one"))
        }
        _ => Ok(()),
    }
}
