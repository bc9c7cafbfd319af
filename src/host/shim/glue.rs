//! The few lines of C++ that depend on the guest and the linkage. They need no header of LLVM's.

use std::ffi::OsStr;
use std::fmt::Write;

use super::guest::Pair;
use super::renaming::HOST_PREFIX;

/// The functions that llvm-sys compiles by itself unless a `shim-NN` feature tells it not to.
const TARGET_WRAPPERS: [(&str, &str); 10] = [
    ("void", "AllTargetInfos"),
    ("void", "AllTargets"),
    ("void", "AllTargetMCs"),
    ("void", "AllAsmPrinters"),
    ("void", "AllAsmParsers"),
    ("void", "AllDisassemblers"),
    ("int", "NativeTarget"),
    ("int", "NativeAsmParser"),
    ("int", "NativeAsmPrinter"),
    ("int", "NativeDisassembler"),
];

/// Whom the shim is made for.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// A prefix, which llvm-sys links. This `llvm-compat` program converts newer bitcode.
    Prefix { converter: &'a OsStr },
    /// A `shim-NN` feature. The crate's own translator converts newer bitcode.
    Feature,
}

/// `stopped` has each function that ends the program, with the reason. `renamed` has the functions
/// whose names were taken from a static host.
pub fn source(
    pair: Pair,
    role: Role,
    stopped: &[(String, &str)],
    renamed: Option<&[&str]>,
) -> String {
    let version = pair.guest_version();
    let converter = match role {
        Role::Prefix { converter } => converter.as_encoded_bytes(),
        Role::Feature => b"",
    };
    let mut text = format!(
        "#define GUEST {}, {}, {}\n#define HOST {}\n#define CONVERTER {}\n",
        version.major,
        version.minor,
        version.patch,
        pair.host,
        literal(converter),
    );
    text += "#define STOPPED";
    for (function, reason) in stopped {
        let _ = write!(text, " X({function}, {})", literal(reason.as_bytes()));
    }
    if let Some(renamed) = renamed {
        text += "\n#define RENAMED";
        for function in renamed {
            let _ = write!(text, " X({function}, {HOST_PREFIX}{function})");
        }
    }
    if matches!(role, Role::Feature) {
        text += "\n#define TARGET_WRAPPERS";
        for (result, name) in TARGET_WRAPPERS {
            let _ = write!(text, " X({result}, {name})");
        }
    }
    if !pair.is_same_release() {
        text += "\n#define REPLACES_FUNCTIONS";
    }
    text + "\n" + include_str!("../../../cpp/shim/glue.cpp")
}

fn literal(bytes: &[u8]) -> String {
    let escaped: String = bytes.iter().map(|byte| format!("\\{byte:03o}")).collect();
    format!("\"{escaped}\"")
}
