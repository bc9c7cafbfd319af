//! The files that a link reads, by their paths or by the search for libraries.

use std::cell::LazyCell;
use std::ops::Range;
use std::path::PathBuf;

use super::command_line::{Argument, CommandLine, Quoting, os_string};
use super::linker::Linker;

/// The options whose next argument is no input, though it may name an object or an archive.
const WITH_VALUE: &str = "o output MF Map map out-implib object_path_lto dependency-file \
    dependency_info exclude-libs soname h install_name rpath e u y z T include plugin just-symbols";
const STATIC: [&str; 4] = ["Bstatic", "static", "dn", "non_shared"];
const DYNAMIC: [&str; 3] = ["Bdynamic", "dy", "call_shared"];
const SHARED_EXTENSIONS: [&str; 4] = ["so", "tbd", "dylib", "dll.a"];

pub struct LinkInput {
    pub path: PathBuf,
    /// Those that name it.
    pub arguments: Range<usize>,
    /// What must stand before another path in their place.
    pub prefix: Vec<u8>,
    /// It is named by `-l`.
    pub is_library: bool,
}

enum Mention<'a> {
    File { prefix: &'a [u8], name: &'a [u8] },
    Library { name: &'a [u8], is_static: bool },
}

/// Each with the arguments that it takes up.
type Mentions<'a> = Vec<(Range<usize>, Mention<'a>)>;

pub fn find(line: &CommandLine, linker: &Linker) -> Vec<LinkInput> {
    let (mentions, [folders, later_folders]) = read(line, linker);
    let system_folders = LazyCell::new(|| linker.library_folders(line));
    let search = |names: &[Vec<u8>]| {
        let within = |folders: &[PathBuf]| {
            let each =
                folders.iter().flat_map(|it| names.iter().map(|name| it.join(os_string(name))));
            each.into_iter().find(|path| path.is_file())
        };
        within(&folders).or_else(|| within(&system_folders)).or_else(|| within(&later_folders))
    };
    let mut inputs = Vec::new();
    for (arguments, mention) in mentions {
        let (path, prefix, is_library) = match mention {
            Mention::File { prefix, name } => {
                let path = Some(PathBuf::from(os_string(name))).filter(|path| path.is_file());
                let is_searched = linker.quoting == Quoting::Windows
                    || name.to_ascii_lowercase().ends_with(b".lib");
                (path.or_else(|| is_searched.then(|| search(&[name.to_vec()]))?), prefix, false)
            }
            Mention::Library { name, is_static } => {
                (search(&file_names(name, is_static)), &b""[..], true)
            }
        };
        let is_shared = |path: &PathBuf| {
            path.extension().is_some_and(|it| SHARED_EXTENSIONS.iter().any(|known| it == *known))
        };
        if let Some(path) = path.filter(|path| !is_shared(path)) {
            inputs.push(LinkInput { path, arguments, prefix: prefix.to_vec(), is_library });
        }
    }
    inputs
}

/// What `-lname` may mean, in the order in which a linker tries them in each folder.
fn file_names(name: &[u8], is_static: bool) -> Vec<Vec<u8>> {
    if let Some(exact) = name.strip_prefix(b":") {
        return vec![exact.to_vec()];
    }
    let shared = SHARED_EXTENSIONS.into_iter().filter(|_| !is_static);
    let usual = shared.chain(["a"]).map(|it| [b"lib", name, b".", it.as_bytes()].concat());
    usual.chain([[name, b".lib"].concat()]).collect()
}

/// Gives the folders to search too, which count wherever they stand: those that a driver reads, and
/// those that it passes on.
fn read<'a>(line: &'a CommandLine, linker: &Linker) -> (Mentions<'a>, [Vec<PathBuf>; 2]) {
    let is_for_driver = |argument: &Argument| linker.is_driver && !argument.is_passed_on;
    let mut is_static = (line.arguments().filter(|argument| is_for_driver(argument))).any(|it| {
        ["-static", "--static", "-static-pie"].iter().any(|word| it.text == word.as_bytes())
    });
    let sysroot =
        line.arguments().find_map(|it| it.text.strip_prefix(b"--sysroot=")).unwrap_or_default();
    let (mut mentions, mut pushed) = (Vec::new(), Vec::new());
    // After `-b binary` a file is data, whatever it holds.
    let mut is_data = false;
    let (mut folders, mut later_folders) = (Vec::new(), Vec::new());
    let mut rest = line.arguments().enumerate();
    while let Some((index, argument)) = rest.next() {
        let text = &argument.text[..];
        let option = str::from_utf8(text).ok().and_then(|text| text.strip_prefix('-'));
        let option = option.map_or("", |option| option.strip_prefix('-').unwrap_or(option));
        let mut value_of = |short: &str, long: &str| {
            let joined = text.strip_prefix(format!("{long}=").as_bytes());
            match joined.or_else(|| text.strip_prefix(short.as_bytes())) {
                Some(value) if !value.is_empty() => Some((index..index + 1, value)),
                None if text != long.as_bytes() => None,
                _ => rest.next().map(|(last, value)| (index..last + 1, &value.text[..])),
            }
        };
        if let Some((_, folder)) = windows_option(text, "libpath:") {
            folders.push(PathBuf::from(os_string(folder)));
        } else if let Some((prefix, name)) = windows_option(text, "wholearchive:") {
            mentions.push((index..index + 1, Mention::File { prefix, name }));
        } else if let Some((_, folder)) =
            value_of("-L", "--library-path").or_else(|| value_of("-L", "--library-directory"))
        {
            let in_sysroot = folder.strip_prefix(b"=").map(|inner| [sysroot, inner].concat());
            let list = if argument.is_passed_on { &mut later_folders } else { &mut folders };
            list.push(PathBuf::from(os_string(in_sysroot.as_deref().unwrap_or(folder))));
        } else if let Some((arguments, name)) = value_of("-l", "--library") {
            mentions.push((arguments, Mention::Library { name, is_static }));
        } else if !is_for_driver(argument)
            && (text == b"-b" || text == b"-bbinary" || text.starts_with(b"--format"))
            && let Some((_, format)) = value_of("-b", "--format")
        {
            is_data = format == b"binary";
        } else if WITH_VALUE.split_whitespace().any(|known| known == option)
            || option == "x" && is_for_driver(argument)
        {
            rest.next();
        } else if STATIC.contains(&option) || DYNAMIC.contains(&option) {
            is_static = STATIC.contains(&option);
        } else if option == "push-state" {
            pushed.push(is_static);
        } else if option == "pop-state" {
            is_static = pushed.pop().unwrap_or(is_static);
        } else if !text.starts_with(b"-") && !is_data {
            mentions.push((index..index + 1, Mention::File { prefix: b"", name: text }));
        }
    }
    (mentions, [folders, later_folders])
}

/// An option such as `/LIBPATH:`, as it is spelt, and its value.
fn windows_option<'a>(text: &'a [u8], name: &str) -> Option<(&'a [u8], &'a [u8])> {
    let (option, value) = text.split_at_checked(1 + name.len())?;
    (b"/-".contains(&option[0]) && option[1..].eq_ignore_ascii_case(name.as_bytes()))
        .then_some((option, value))
}
