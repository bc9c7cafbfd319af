//! Reading the many ways in which `llvm-config` names a library.

use std::path::{Path, PathBuf};

use super::platform::{Family, Platform};

/// What a part of `--system-libs` asks of the linker.
pub enum Need<'a> {
    Library { name: &'a str, path: Option<PathBuf> },
    Folder(&'a Path),
    Framework(&'a str),
}

/// Flags that name nothing, such as `-delayload:shell32.dll`, are left out.
pub fn needs<'a>(system_libraries: &'a str, platform: &Platform) -> Vec<Need<'a>> {
    let mut needs = Vec::new();
    let mut words = system_libraries.split_whitespace();
    while let Some(word) = words.next() {
        let is_msvc_flag =
            platform.family == Family::Msvc && word.starts_with('/') && word.contains(':');
        if let Some(folder) = word.strip_prefix("-LIBPATH:").or(word.strip_prefix("-L")) {
            needs.push(Need::Folder(Path::new(folder)));
        } else if word == "-framework" {
            needs.extend(words.next().map(Need::Framework));
        } else if let Some(library) = word.strip_prefix("-l") {
            needs.push(library_need(library.trim_start_matches(':'), platform));
        } else if !word.starts_with('-') && !is_msvc_flag {
            needs.push(library_need(word, platform));
        }
    }
    needs
}

fn library_need<'a>(word: &'a str, platform: &Platform) -> Need<'a> {
    match word.rsplit_once(['/', '\\']) {
        Some((folder, file)) => Need::Library {
            name: of_file(file, platform),
            path: Some(Path::new(folder).join(file)),
        },
        None => Need::Library { name: of_file(word, platform), path: None },
    }
}

/// The name by which a linker knows a library: `LLVM-17` for `libLLVM-17.so.1`. A word without an
/// extension is such a name already.
pub fn of_file<'a>(file: &'a str, platform: &Platform) -> &'a str {
    if platform.family == Family::Msvc {
        // conda's LLVM asks for `zstd.dll.lib`, and the import library is `zstd.lib`.
        let stem = file.strip_suffix(".lib").unwrap_or(file);
        return stem.strip_suffix(".dll").unwrap_or(stem);
    }
    let stem = [".dll.a", ".a", ".dll", ".dylib", ".tbd", ".so"]
        .iter()
        .find_map(|extension| file.strip_suffix(extension))
        .or_else(|| Some(file.split_once(".so.")?.0));
    stem.map_or(file, |stem| stem.strip_prefix("lib").unwrap_or(stem))
}
