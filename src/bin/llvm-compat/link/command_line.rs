//! The command line of a linker or of its driver, seen through response files and `-Wl,`.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use super::inputs::LinkInput;
use crate::failure::{Failure, Result};

/// A response file may name itself.
const MOST_RESPONSE_FILES: usize = 1 << 10;
const PASS_ON: &str = "-Xlinker";

/// The rules of a response file.
#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    Gnu,
    /// A backslash is itself unless a double quote follows, and a single quote always is.
    Windows,
}

pub struct CommandLine {
    arguments: Vec<Argument>,
    /// As they were spelt, each with the arguments that it holds.
    words: Vec<(Vec<Vec<u8>>, Range<usize>)>,
    pub has_response_file: bool,
}

pub struct Argument {
    pub text: Vec<u8>,
    /// The driver hands it to the linker unread.
    pub is_passed_on: bool,
}

impl CommandLine {
    pub fn parse(words: &[OsString], quoting: Quoting) -> Result<Self> {
        let mut files = 0;
        let words = words.iter().map(|word| word.as_encoded_bytes().to_vec()).collect();
        let mut rest = expand(words, quoting, &mut files)?.into_iter();
        let (mut arguments, mut words) = (Vec::new(), Vec::new());
        while let Some(word) = rest.next() {
            let mut spelling = vec![word];
            spelling.extend((spelling[0] == PASS_ON.as_bytes()).then(|| rest.next()).flatten());
            let passed_on = match (&spelling[1..], spelling[0].strip_prefix(b"-Wl,")) {
                ([value], _) => Some(vec![value.clone()]),
                (_, Some(list)) => Some(list.split(|&it| it == b',').map(<[u8]>::to_vec).collect()),
                _ => None,
            };
            let (start, is_passed_on) = (arguments.len(), passed_on.is_some());
            let texts =
                passed_on.map_or(Ok(spelling.clone()), |it| expand(it, quoting, &mut files))?;
            arguments.extend(texts.into_iter().map(|text| Argument { text, is_passed_on }));
            words.push((spelling, start..arguments.len()));
        }
        Ok(Self { arguments, words, has_response_file: files > 0 })
    }

    pub fn arguments(&self) -> std::slice::Iter<'_, Argument> {
        self.arguments.iter()
    }

    /// The words, with other files in the place of some inputs. All else is spelt as it was.
    pub fn with<'a>(
        &self,
        replacements: impl Iterator<Item = (&'a LinkInput, &'a PathBuf)>,
        is_driver: bool,
    ) -> Vec<OsString> {
        // `None` drops the second half of `-l name`.
        let mut changes = HashMap::new();
        for (input, path) in replacements {
            changes.extend(input.arguments.clone().map(|index| (index, None)));
            let text = [&input.prefix, path.as_os_str().as_encoded_bytes()].concat();
            // A driver would take a library's path for source after `-x c`.
            let is_passed_on =
                self.arguments[input.arguments.start].is_passed_on || input.is_library && is_driver;
            changes.insert(input.arguments.start, Some(Argument { text, is_passed_on }));
        }
        let mut words = Vec::new();
        for (spelling, range) in &self.words {
            if !range.clone().any(|index| changes.contains_key(&index)) {
                words.extend(spelling.iter().map(|word| os_string(word)));
                continue;
            }
            let current =
                |index| changes.get(&index).map_or(self.arguments.get(index), Option::as_ref);
            for argument in range.clone().filter_map(current) {
                // Unlike `-Wl,`, it lets a path have commas.
                words.extend(argument.is_passed_on.then(|| PASS_ON.into()));
                words.push(os_string(&argument.text));
            }
        }
        words
    }
}

/// A word that names no readable file stays, as it does in clang and the linkers.
fn expand(mut words: Vec<Vec<u8>>, quoting: Quoting, files: &mut usize) -> Result<Vec<Vec<u8>>> {
    let mut expanded = Vec::new();
    words.reverse();
    while let Some(word) = words.pop() {
        let path = word.strip_prefix(b"@").map(|name| PathBuf::from(os_string(name)));
        let path = path.filter(|path| path.is_file());
        let Some(inner) = path.and_then(|path| split(&fs::read(path).ok()?, quoting)) else {
            expanded.push(word);
            continue;
        };
        *files += 1;
        if *files > MOST_RESPONSE_FILES {
            let name = String::from_utf8_lossy(&word);
            return Err(Failure::about(&name, "response files name each other without end"));
        }
        words.extend(inner.into_iter().rev());
    }
    Ok(expanded)
}

/// Unlike a shell's script, a response file has no comments, and its lines may end in CRLF.
fn split(text: &[u8], quoting: Quoting) -> Option<Vec<Vec<u8>>> {
    let swap = |text: &[u8], from: u8, to: u8| -> Vec<u8> {
        text.iter().map(|&byte| if byte == from { to } else { byte }).collect()
    };
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    if quoting == Quoting::Windows {
        return (!text.contains(&0)).then(|| split_for_windows(text));
    }
    let text = (!text.contains(&0)).then(|| swap(&swap(text, b'\r', b'\n'), b'#', 0))?;
    Some(shlex::bytes::split(&text)?.iter().map(|word| swap(word, 0, b'#')).collect())
}

fn split_for_windows(text: &[u8]) -> Vec<Vec<u8>> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<Vec<u8>>, false);
    let mut backslashes = 0;
    for &byte in text {
        if byte.is_ascii_whitespace() && !is_quoted {
            words.extend(word.take());
        } else if byte == b'"' {
            // Each pair of backslashes before it is one, and an odd one makes the quote plain.
            let word = word.get_or_insert_default();
            word.truncate(word.len() - usize::div_ceil(backslashes, 2));
            word.extend((backslashes % 2 == 1).then_some(byte));
            is_quoted ^= backslashes % 2 == 0;
        } else {
            word.get_or_insert_default().push(byte);
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    words.extend(word);
    words
}

pub fn as_response_file(words: &[OsString], quoting: Quoting) -> Vec<u8> {
    let mut text = Vec::new();
    for word in words.iter().map(|word| word.as_encoded_bytes()) {
        text.push(b'"');
        for (at, &byte) in word.iter().enumerate() {
            let meets_quote =
                || word[at..].iter().find(|&&it| it != b'\\').is_none_or(|&it| it == b'"');
            let is_special = b"\"\\".contains(&byte) && (quoting == Quoting::Gnu || meets_quote());
            text.extend(is_special.then_some(b'\\'));
            text.push(byte);
        }
        text.extend(b"\"\n");
    }
    text
}

pub fn os_string(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec());
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}
