//! LLVM's bitstream container: nested blocks of records, which abbreviations make short. It knows
//! nothing of IR.

mod field;
mod operands;
mod reader;
mod run;
mod short;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use operands::Operands;
pub(crate) use reader::{BitReader, Bits, Entry};
pub(crate) use run::Run;
pub(crate) use writer::{AbbrevId, BitWriter};

/// How an abbreviation stores one operand. Its first operand is the record's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Literal(u64),
    Fixed(u32),
    /// In chunks of this many bits, of which the highest says that another follows.
    Vbr(u32),
    Char6,
    /// All remaining operands, each in the encoding that follows this one.
    Array,
    Blob,
}

/// The ids that every block has before its own abbreviations.
mod builtin {
    pub const END_BLOCK: u64 = 0;
    pub const ENTER_BLOCK: u64 = 1;
    pub const DEFINE_ABBREV: u64 = 2;
    pub const UNABBREVIATED: u64 = 3;
    pub const COUNT: u64 = 4;
}

/// The numbers of the encodings in the definition of an abbreviation.
mod encoding_code {
    pub const FIXED: u64 = 1;
    pub const VBR: u64 = 2;
    pub const ARRAY: u64 = 3;
    pub const CHAR6: u64 = 4;
    pub const BLOB: u64 = 5;
}

/// The widths of the container's own fields.
mod width {
    pub const TOP_LEVEL_ID: u32 = 2;
    pub const BLOCK_ID: u32 = 8;
    pub const ID_WIDTH: u32 = 4;
    pub const WORD: u32 = 32;
    pub const ABBREV_LEN: u32 = 5;
    pub const LITERAL: u32 = 8;
    pub const ENCODING: u32 = 3;
    pub const ENCODING_WIDTH: u32 = 5;
    /// Of lengths, and of everything in an unabbreviated record.
    pub const OPERAND: u32 = 6;
    pub const CHAR6: u32 = 6;
}

/// The block that defines abbreviations for other blocks, and its record that says for which.
const BLOCK_INFO: u32 = 0;
const SET_BLOCK_ID: u32 = 1;

const CHAR6_ALPHABET: &[u8; 64] =
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
