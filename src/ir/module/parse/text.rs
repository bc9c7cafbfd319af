//! IR text for the host's parser, checked for what would end the process inside it.

use super::guarded::{self, Input};
use super::{ParseOptions, check_stated_layout};
use crate::error::{Position, Result, fail};
use crate::translate::Report;
use crate::{Module, sys};

/// LLVM's parser recurses for each bracket.
const MAX_NESTING: usize = 256;

/// It also recurses for each of these, before it finds that they cannot be repeated.
const PREFIXES: [&[u8]; 2] = [b"no_cfi", b"dso_local_equivalent"];

pub(super) fn load(decoded: &[u8], options: &ParseOptions) -> Result<Module> {
    let text = for_parser(decoded);
    let text = &text[..text.len() - 1];
    let layout = survey(text, &options.name)?;
    Module::create(options.pointers, Report::default(), |new| {
        guarded::read(new, Input::Text(text), &options.name, &layout)
    })
}

/// With LF for CRLF, and a NUL after it.
fn for_parser(text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(text.len() + 1);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(line) => plain.extend([line, b"\n"].into_iter().flatten()),
            None => plain.extend_from_slice(line),
        }
    }
    plain.push(0);
    plain
}

/// Checks the nesting and the data layouts, and gives the last layout.
fn survey(text: &[u8], name: &str) -> Result<String> {
    let place = |at: usize| {
        let lines = text[..at].split(|&byte| byte == b'\n');
        let (line, before) = lines.enumerate().last().unwrap_or_default();
        Position::new(name, line as u32 + 1, before.len() as u32 + 1)
    };
    let (mut layout, mut depth, mut previous) = (String::new(), 0_usize, [&b""[..]; 2]);
    for (at, token) in tokens(text) {
        match token {
            b"(" | b"[" | b"{" | b"<" if depth == MAX_NESTING => {
                fail!(
                    LimitExceeded.at_position(place(at)),
                    "{}: brackets are nested more than {MAX_NESTING} deep",
                    place(at)
                )
            }
            b"(" | b"[" | b"{" | b"<" => depth += 1,
            b")" | b"]" | b"}" | b">" => depth = depth.saturating_sub(1),
            b"no_cfi" | b"dso_local_equivalent" if PREFIXES.contains(&previous[1]) => {
                fail!(
                    Parse.at_position(place(at)),
                    "{}: expected the name of a function",
                    place(at)
                )
            }
            [b'"', quoted @ .., b'"'] if previous == [b"datalayout", &b"="[..]] => {
                layout = unescape(quoted);
                check_stated_layout(&layout)
                    .map_err(|error| error.context(place(at)).at_position(place(at)))?;
            }
            _ => {}
        }
        previous = [previous[1], token];
    }
    Ok(layout)
}

/// Words, strings and single marks, each with its offset. Comments are left out.
pub(super) fn tokens(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$-%@#".contains(byte);
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (end, &text[end..]);
            let through = |last: &[u8]| {
                rest[1..]
                    .iter()
                    .position(|byte| last.contains(byte))
                    .map_or(rest.len(), |at| at + 2)
            };
            end += match rest {
                [] => return None,
                [b';', ..] => through(b"\r\n"),
                [b'"', ..] => through(b"\""),
                [b'/', b'*', body @ ..] => {
                    body.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |at| at + 4)
                }
                _ => rest.iter().take_while(|byte| is_word(byte)).count().max(1),
            };
            if !matches!(rest, [b';' | 0 | b' ' | b'\t' | b'\r' | b'\n', ..] | [b'/', b'*', ..]) {
                return Some((start, &text[start..end]));
            }
        }
    })
}

fn unescape(mut quoted: &[u8]) -> String {
    let mut bytes = Vec::new();
    while let [first, rest @ ..] = quoted {
        let digits = rest
            .get(..2)
            .filter(|_| *first == b'\\')
            .and_then(|digits| str::from_utf8(digits).ok());
        let escaped = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(escaped.unwrap_or(*first));
        quoted = &rest[if escaped.is_some() { 2 } else { 0 }..];
    }
    sys::lossy(bytes)
}
