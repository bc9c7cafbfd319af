//! A scalar [`Encoding`] in a form that one run of code reads, whichever it is.

use super::{Encoding, width};

/// The least number of bits that one look at the stream gives.
pub(super) const PEEKED: u32 = 57;

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub literal: u64,
    pub mask: u64,
    /// A first chunk from this value up is not the number itself.
    pub plain_below: u64,
    pub width: u32,
    /// For a number in narrow chunks, the highest bit of each of the first four.
    more_bits: u64,
    /// The other bits of the first and the third chunk.
    even_payloads: u64,
    /// The bits that the payloads of two chunks fill.
    pair: u64,
}

impl Field {
    /// That of everything in a record with no abbreviation.
    pub const OPERAND: Self = Self::of(Encoding::Vbr(width::OPERAND));

    pub const fn of(encoding: Encoding) -> Self {
        let (literal, width, plain_below) = match encoding {
            Encoding::Literal(value) => (value, 0, u64::MAX),
            Encoding::Fixed(width) => (0, width, u64::MAX),
            Encoding::Vbr(width) => (0, width, 1 << (width - 1)),
            _ => (0, width::CHAR6, 0),
        };
        let mask = (1 << width) - 1;
        let field =
            Self { literal, mask, plain_below, width, more_bits: 0, even_payloads: 0, pair: 0 };
        if !matches!(encoding, Encoding::Vbr(_)) || width > PEEKED / 4 {
            return field;
        }
        let even_chunks = 1 + (1 << (2 * width));
        Self {
            more_bits: plain_below * even_chunks * (1 + (1 << width)),
            even_payloads: (plain_below - 1) * even_chunks,
            pair: plain_below * plain_below - 1,
            ..field
        }
    }

    /// The number at the low end of `word` and its length, if it has at most four narrow chunks.
    #[inline(always)]
    pub fn joined(&self, word: u64) -> Option<(u64, u32)> {
        let ends = !word & self.more_bits;
        if ends == 0 {
            return None;
        }
        // Closes the gaps within each pair of chunks, and then between the pairs.
        let payloads = word & (ends ^ (ends - 1)) & !self.more_bits;
        let even = payloads & self.even_payloads;
        let pairs = even | (payloads ^ even) >> 1;
        let first_pair = pairs & self.pair;
        Some((first_pair | (pairs ^ first_pair) >> 2, ends.trailing_zeros() + 1))
    }
}
