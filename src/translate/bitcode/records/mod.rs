//! The records of bitcode, as the reader and the writer both need them: their codes, and how
//! numbers, flags and debug-info nodes are laid out in them.

pub(crate) mod codes;
mod flags;
mod nodes;
pub(crate) mod summary;

pub(crate) use flags::*;
pub(crate) use nodes::*;

use crate::translate::model::Align;

pub(crate) const MAGIC: [u8; 4] = *b"BC\xc0\xde";
/// The module version with relative value numbers and a string table, which LLVM 5 brought.
pub(crate) const MODULE_VERSION: u64 = 2;
/// The width of the lengths in a `STRINGS` record.
pub(crate) const STRING_LENGTH_WIDTH: u32 = 6;

/// A signed number with its sign in the lowest bit.
#[inline]
pub(crate) fn encode_signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

#[inline]
pub(crate) fn decode_signed(encoded: u64) -> i64 {
    match encoded {
        1 => i64::MIN,
        _ if encoded & 1 == 1 => -((encoded >> 1) as i64),
        _ => (encoded >> 1) as i64,
    }
}

/// The signed numbers of old debug-info nodes: a negative one has its other bits inverted.
pub(crate) fn encode_zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> (i64::BITS - 1)) as u64
}

pub(crate) fn decode_zigzag(encoded: u64) -> u64 {
    encoded >> 1 ^ (encoded & 1).wrapping_neg()
}

#[inline]
pub(crate) fn encode_align(align: Option<Align>) -> u64 {
    align.map_or(0, |align| u64::from(align.log2()) + 1)
}

/// Bitcode has the top 64 bits of an `x86_fp80` first, and then the lowest 16.
pub(crate) const FP80_LOW_BITS: u32 = 16;

/// The locations of `memory(...)`, two bits each, grew in the middle and at the end.
pub(crate) mod memory {
    pub const VERSION_SHIFT: u32 = 56;
    const ACCESS: u64 = 0b11;
    const INACCESSIBLE: u32 = 2;
    const ERRNO: u32 = 4;
    const OTHER: u32 = 6;
    const TARGET: [u32; 2] = [8, 10];

    /// `errno` was part of the other memory, which stood in its place.
    pub fn add_errno(effects: u64) -> u64 {
        effects | (effects >> ERRNO & ACCESS) << OTHER
    }

    pub fn remove_errno(effects: u64) -> u64 {
        effects & ((1 << ERRNO) - 1) | (effects >> OTHER & ACCESS) << ERRNO
    }

    /// Target memory was part of the inaccessible memory.
    pub fn add_target(effects: u64) -> u64 {
        TARGET.iter().fold(effects, |all, shift| all | (effects >> INACCESSIBLE & ACCESS) << shift)
    }

    pub fn remove_target(effects: u64) -> u64 {
        effects & ((1 << TARGET[0]) - 1)
    }
}
