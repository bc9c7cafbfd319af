//! All that needs the host LLVM. `no_host.rs` offers the same to a program built without one.

mod child;
mod run;

use llvm_compat::{Module, ParseOptions, Pointers, translate};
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

/// With the input's own pointers if they are typed and the host has those, and else the host's usual ones.
fn parse(name: &str, input: &[u8]) -> llvm_compat::Result<Module> {
    let parse_as =
        |pointers| Module::parse_with(input, &ParseOptions::new().name(name).pointers(pointers));
    let is_typed =
        || translate::inspect(input).is_ok_and(|file| file.pointers() == Some(Pointers::Typed));
    let typed = has_typed_pointers() && (Pointers::default() == Pointers::Typed || is_typed());
    // An opaque module takes input of either kind, so its error is the one that matters.
    let module = typed.then(|| parse_as(Pointers::Typed).ok()).flatten();
    module.map_or_else(|| parse_as(Pointers::Opaque), Ok)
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
