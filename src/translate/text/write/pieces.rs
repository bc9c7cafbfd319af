//! The pieces that lines are put together from, and the escaping that keeps names and strings data.

use super::Writer;
use super::numbers::{push_decimal, push_hex};

/// Something that knows how to append itself to the text.
pub(super) trait Piece {
    fn put(self, writer: &mut Writer);
}

/// Appends each [`Piece`] in turn.
macro_rules! put {
    ($writer:expr, $($piece:expr),+ $(,)?) => {{
        $($crate::translate::text::write::pieces::Piece::put($piece, $writer);)+
    }};
}
pub(super) use put;

impl Piece for &str {
    #[inline]
    fn put(self, writer: &mut Writer) {
        writer.out.extend_from_slice(self.as_bytes());
    }
}

macro_rules! unsigned_pieces {
    ($($number:ty),+) => {$(
        impl Piece for $number {
            #[inline]
            fn put(self, writer: &mut Writer) {
                push_decimal(&mut writer.out, self as u64);
            }
        }
    )+};
}
unsigned_pieces!(u8, u16, u32, u64, usize);

impl Piece for i64 {
    #[inline]
    fn put(self, writer: &mut Writer) {
        put!(writer, when(self < 0, "-"), self.unsigned_abs());
    }
}

impl<P: Piece> Piece for Option<P> {
    #[inline]
    fn put(self, writer: &mut Writer) {
        if let Some(piece) = self {
            piece.put(writer);
        }
    }
}

macro_rules! tuple_pieces {
    ($(($($part:ident $index:tt),+))+) => {$(
        impl<$($part: Piece),+> Piece for ($($part,)+) {
            #[inline]
            fn put(self, writer: &mut Writer) {
                put!(writer, $(self.$index),+);
            }
        }
    )+};
}
tuple_pieces!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

#[inline]
pub(super) fn when<P: Piece>(condition: bool, piece: P) -> Option<P> {
    condition.then_some(piece)
}

/// A keyword and a space, or nothing if the keyword is empty.
pub(super) fn word(keyword: &str) -> impl Piece {
    when(!keyword.is_empty(), (keyword, " "))
}

/// Pieces with a separator between them.
pub(super) struct Joined<I>(pub &'static str, pub I);

impl<I: IntoIterator<Item: Piece>> Piece for Joined<I> {
    #[inline]
    fn put(self, writer: &mut Writer) {
        for (position, piece) in self.1.into_iter().enumerate() {
            put!(writer, when(position > 0, self.0), piece);
        }
    }
}

/// Pieces with commas between them.
#[inline]
pub(super) fn list<I: IntoIterator<Item: Piece>>(pieces: I) -> Joined<I> {
    Joined(", ", pieces)
}

/// The names of the bits that are set. A name for several bits must stand before theirs.
pub(super) fn bit_names(
    mut bits: u64,
    names: &'static [(u64, &'static str)],
) -> impl Iterator<Item = &'static str> {
    names.iter().filter_map(move |&(mask, name)| {
        let is_set = bits & mask == mask;
        if is_set {
            bits &= !mask;
        }
        is_set.then_some(name)
    })
}

/// Any bytes, as a string literal.
pub(super) struct Quoted<'a>(pub &'a [u8]);

impl Piece for Quoted<'_> {
    fn put(self, writer: &mut Writer) {
        push_quoted(&mut writer.out, self.0);
    }
}

/// The name of a value, type or comdat, without its sigil.
pub(super) struct Name<'a>(pub &'a [u8]);

impl Piece for Name<'_> {
    #[inline]
    fn put(self, writer: &mut Writer) {
        push_name(&mut writer.out, self.0);
    }
}

/// `!name`, which has escapes but no quotes.
pub(super) struct MetadataName<'a>(pub &'a [u8]);

impl Piece for MetadataName<'_> {
    fn put(self, writer: &mut Writer) {
        writer.out.push(b'!');
        for (position, &byte) in self.0.iter().enumerate() {
            if (is_plain(byte) || byte == b'$') && !(position == 0 && byte.is_ascii_digit()) {
                writer.out.push(byte);
            } else {
                push_escape(&mut writer.out, byte);
            }
        }
    }
}

#[inline]
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_')
}

pub(super) fn push_name(out: &mut Vec<u8>, name: &[u8]) {
    // Unquoted, `%-1` would be a name but the label `-1:` a number.
    let starts_well = name.first().is_some_and(|&first| !first.is_ascii_digit() && first != b'-');
    if starts_well && name.iter().all(|&byte| is_plain(byte)) {
        out.extend_from_slice(name);
    } else {
        push_quoted(out, name);
    }
}

fn push_quoted(out: &mut Vec<u8>, bytes: &[u8]) {
    out.reserve(bytes.len() + 2);
    out.push(b'"');
    for &byte in bytes {
        match byte {
            b'\\' => out.extend_from_slice(br"\\"),
            b' '..=b'~' if byte != b'"' => out.push(byte),
            _ => push_escape(out, byte),
        }
    }
    out.push(b'"');
}

fn push_escape(out: &mut Vec<u8>, byte: u8) {
    out.push(b'\\');
    push_hex(out, byte.into(), u8::BITS);
}
