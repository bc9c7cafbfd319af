//! The text of a file as people save it, and places in it as a compiler shows them.

use std::borrow::Cow;

use crate::error::{Error, Position, Result, fail};

/// What messages call text that has no name.
pub(crate) const UNNAMED: &str = "<input>";

/// Undoes UTF-16 and byte-order marks. Other bytes stay as they are, since strings may hold any.
pub(crate) fn decode(input: &[u8]) -> Result<Cow<'_, [u8]>> {
    const MARK: &str = "\u{feff}";
    let unit: fn([u8; 2]) -> u16 = match input {
        [0xff, 0xfe, 0, 0, ..]
        | [0, 0, 0xfe, 0xff, ..]
        | [1..=255, 0, 0, 0, 1..=255, 0, 0, 0, ..] => {
            fail!(Parse, "the input is UTF-32 text; save it as UTF-8")
        }
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => u16::from_be_bytes,
        _ => return Ok(input.strip_prefix(MARK.as_bytes()).unwrap_or(input).into()),
    };
    let (pairs, rest) = input.as_chunks();
    match char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>() {
        Ok(text) if rest.is_empty() => Ok(text.trim_start_matches(MARK).as_bytes().to_vec().into()),
        _ => fail!(Parse, "the input starts as UTF-16 text, but is damaged or cut short"),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a [u8],
}

impl Source<'_> {
    /// `file:line:column`, and the offset of the line.
    pub fn position(self, offset: usize) -> (Position, usize) {
        let (mut line, mut start) = (1, 0);
        for (at, &byte) in self.text[..offset].iter().enumerate() {
            if byte == b'\n' || byte == b'\r' && self.text.get(at + 1) != Some(&b'\n') {
                (line, start) = (line + 1, at + 1);
            }
        }
        (Position::new(self.name, line, (offset - start + 1) as u32), start)
    }

    /// The error after its position, and then the line with a caret under the place.
    #[cold]
    pub fn locate(self, offset: usize, error: &Error) -> Error {
        /// On each side of the caret.
        const SHOWN_BYTES: usize = 160;
        // The end of the file is shown after its last token, not on an empty line.
        let offset =
            if offset < self.text.len() { offset } else { self.text.trim_ascii_end().len() };
        let (position, start) = self.position(offset);
        let before = &self.text[start..offset];
        let after = self.text[offset..].split(|&byte| byte == b'\n' || byte == b'\r').next();
        let after = after.unwrap_or_default();
        let cut = |side: &[u8]| if side.len() > SHOWN_BYTES { "…" } else { "" };
        let shown_before = &before[before.len().saturating_sub(SHOWN_BYTES)..];
        let left = format!("{}{}", cut(before), String::from_utf8_lossy(shown_before));
        let right = String::from_utf8_lossy(&after[..after.len().min(SHOWN_BYTES)]);
        let indent: String = left.chars().map(|it| if it == '\t' { it } else { ' ' }).collect();
        let message = error.message();
        let shown = format!("{position}: {message}\n{left}{right}{}\n{indent}^", cut(after));
        error.clone().with_message(shown).at_position(position)
    }
}
