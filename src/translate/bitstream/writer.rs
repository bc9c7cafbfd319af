//! Writes a bitstream. A record that does not fit its abbreviation is written without one, so an
//! abbreviation can only ever change the size.

use std::ops::Range;

use super::{BLOCK_INFO, CHAR6_ALPHABET, Encoding, SET_BLOCK_ID, builtin, encoding_code, width};

const WORD_BYTES: usize = size_of::<u32>();
const NOT_CHAR6: u8 = u8::MAX;
const CHAR6_CODES: [u8; 256] = {
    let mut codes = [NOT_CHAR6; 256];
    let mut code = 0;
    while code < CHAR6_ALPHABET.len() {
        codes[CHAR6_ALPHABET[code] as usize] = code as u8;
        code += 1;
    }
    codes
};

/// An abbreviation, which is good in the block that it was defined for.
#[derive(Clone, Debug)]
pub(crate) struct AbbrevId {
    id: u64,
    encodings: Range<usize>,
}

/// The bits that do not fill a word yet.
#[derive(Clone, Copy, Default)]
struct Pending {
    bits: u64,
    len: u32,
}

impl Pending {
    #[inline(always)]
    fn fixed(&mut self, bytes: &mut Vec<u8>, value: u64, width: u32) {
        self.bits |= value << self.len;
        self.len += width;
        if self.len >= width::WORD {
            bytes.extend_from_slice(&(self.bits as u32).to_le_bytes());
            self.bits >>= width::WORD;
            self.len -= width::WORD;
        }
    }

    #[inline(always)]
    fn vbr(&mut self, bytes: &mut Vec<u8>, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(bytes, value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(bytes, value, width);
    }

    /// Says whether the encoding can hold the value.
    #[inline(always)]
    fn scalar(&mut self, bytes: &mut Vec<u8>, value: u64, encoding: Encoding) -> bool {
        match encoding {
            Encoding::Vbr(width) => self.vbr(bytes, value, width),
            Encoding::Fixed(width) if value >> width == 0 => self.fixed(bytes, value, width),
            Encoding::Char6 => match CHAR6_CODES.get(value as usize) {
                None | Some(&NOT_CHAR6) => return false,
                Some(&code) => self.fixed(bytes, code.into(), width::CHAR6),
            },
            _ => return encoding == Encoding::Literal(value),
        }
        true
    }
}

#[derive(Clone, Copy)]
struct Scope {
    id_width: u32,
    /// Where the contents start, in bytes.
    start: usize,
    next_abbrev: u64,
}

pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    pending: Pending,
    scope: Scope,
    outer: Vec<Scope>,
    encodings: Vec<Encoding>,
    /// The block of each abbreviation that blocks inherit.
    inherited: Vec<u32>,
}

impl BitWriter {
    /// Goes on after `start`, which is whole words.
    pub fn new(start: &[u8]) -> Self {
        let scope = Scope { id_width: width::TOP_LEVEL_ID, start: 0, next_abbrev: builtin::COUNT };
        Self {
            bytes: start.to_vec(),
            pending: Pending::default(),
            scope,
            outer: Vec::new(),
            encodings: Vec::new(),
            inherited: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }

    fn fixed(&mut self, value: u64, width: u32) {
        self.pending.fixed(&mut self.bytes, value, width);
    }

    pub fn vbr(&mut self, value: u64, width: u32) {
        self.pending.vbr(&mut self.bytes, value, width);
    }

    fn align(&mut self) {
        self.fixed(0, self.pending.len.wrapping_neg() % width::WORD);
    }

    pub fn enter(&mut self, block: u32, id_width: u32) {
        self.fixed(builtin::ENTER_BLOCK, self.scope.id_width);
        self.vbr(block.into(), width::BLOCK_ID);
        self.vbr(id_width.into(), width::ID_WIDTH);
        self.align();
        self.fixed(0, width::WORD);
        let scope =
            Scope { id_width, start: self.bytes.len(), next_abbrev: self.first_own_abbrev(block) };
        self.outer.push(std::mem::replace(&mut self.scope, scope));
    }

    pub fn leave(&mut self) {
        self.fixed(builtin::END_BLOCK, self.scope.id_width);
        self.align();
        let start = self.scope.start;
        let words = ((self.bytes.len() - start) / WORD_BYTES) as u32;
        self.bytes[start - WORD_BYTES..start].copy_from_slice(&words.to_le_bytes());
        self.scope = self.outer.pop().unwrap_or(self.scope);
    }

    fn first_own_abbrev(&self, block: u32) -> u64 {
        builtin::COUNT + self.inherited.iter().filter(|&&heir| heir == block).count() as u64
    }

    /// Opens the block in which [`Self::define_for`] may be called.
    pub fn enter_block_info(&mut self) {
        self.enter(BLOCK_INFO, width::TOP_LEVEL_ID);
    }

    /// Defines an abbreviation for every later block of one kind.
    pub fn define_for(&mut self, block: u32, code: u32, operands: &[Encoding]) -> AbbrevId {
        if self.inherited.last() != Some(&block) {
            self.record(SET_BLOCK_ID, &[block.into()]);
        }
        let id = self.first_own_abbrev(block);
        self.inherited.push(block);
        AbbrevId { id, ..self.define(code, operands) }
    }

    /// Defines an abbreviation for the rest of the current block.
    pub fn define(&mut self, code: u32, operands: &[Encoding]) -> AbbrevId {
        let start = self.encodings.len();
        self.encodings.push(Encoding::Literal(code.into()));
        self.encodings.extend_from_slice(operands);
        let encodings = start..self.encodings.len();
        self.fixed(builtin::DEFINE_ABBREV, self.scope.id_width);
        self.vbr(encodings.len() as u64, width::ABBREV_LEN);
        encodings.clone().for_each(|index| self.write_encoding(self.encodings[index]));
        self.scope.next_abbrev += 1;
        AbbrevId { id: self.scope.next_abbrev - 1, encodings }
    }

    fn write_encoding(&mut self, encoding: Encoding) {
        self.fixed(matches!(encoding, Encoding::Literal(_)).into(), 1);
        let (code, field_width) = match encoding {
            Encoding::Literal(value) => return self.vbr(value, width::LITERAL),
            Encoding::Fixed(width) => (encoding_code::FIXED, Some(width)),
            Encoding::Vbr(width) => (encoding_code::VBR, Some(width)),
            Encoding::Array => (encoding_code::ARRAY, None),
            Encoding::Char6 => (encoding_code::CHAR6, None),
            Encoding::Blob => (encoding_code::BLOB, None),
        };
        self.fixed(code, width::ENCODING);
        if let Some(field_width) = field_width {
            self.vbr(field_width.into(), width::ENCODING_WIDTH);
        }
    }

    /// A record with no abbreviation.
    pub fn record(&mut self, code: u32, operands: &[u64]) {
        let (mut pending, bytes) = (self.pending, &mut self.bytes);
        pending.fixed(bytes, builtin::UNABBREVIATED, self.scope.id_width);
        pending.vbr(bytes, code.into(), width::OPERAND);
        pending.vbr(bytes, operands.len() as u64, width::OPERAND);
        operands.iter().for_each(|&operand| pending.vbr(bytes, operand, width::OPERAND));
        self.pending = pending;
    }

    /// A record in the first of `abbrevs` that fits it.
    #[inline]
    pub fn abbreviated(&mut self, abbrevs: &[AbbrevId], code: u32, operands: &[u64]) {
        let len = self.bytes.len();
        for abbrev in abbrevs {
            if let Some(pending) = self.attempt(abbrev, code, operands) {
                self.pending = pending;
                return;
            }
            self.bytes.truncate(len);
        }
        self.record(code, operands);
    }

    #[inline]
    fn attempt(&mut self, abbrev: &AbbrevId, code: u32, operands: &[u64]) -> Option<Pending> {
        let (scalars, element) = match &self.encodings[abbrev.encodings.clone()] {
            [first, ..] if *first != Encoding::Literal(code.into()) => return None,
            [_, scalars @ .., Encoding::Array, element] => (scalars, Some(*element)),
            [_, scalars @ ..] if scalars.len() == operands.len() => (scalars, None),
            _ => return None,
        };
        let (head, tail) = operands.split_at_checked(scalars.len())?;
        let (mut pending, bytes) = (self.pending, &mut self.bytes);
        pending.fixed(bytes, abbrev.id, self.scope.id_width);
        for (&operand, &encoding) in head.iter().zip(scalars) {
            pending.scalar(bytes, operand, encoding).then_some(())?;
        }
        if let Some(element) = element {
            pending.vbr(bytes, tail.len() as u64, width::OPERAND);
            for &operand in tail {
                pending.scalar(bytes, operand, element).then_some(())?;
            }
        }
        Some(pending)
    }

    /// A record that ends in a blob, with an abbreviation of its own.
    pub fn blob(&mut self, code: u32, operands: &[u64], blob: &[u8]) {
        let mut encodings = vec![Encoding::Vbr(width::OPERAND); operands.len()];
        encodings.push(Encoding::Blob);
        let abbrev = self.define(code, &encodings);
        self.fixed(abbrev.id, self.scope.id_width);
        operands.iter().for_each(|&operand| self.vbr(operand, width::OPERAND));
        self.vbr(blob.len() as u64, width::OPERAND);
        self.align();
        self.bytes.extend_from_slice(blob);
        self.bytes.resize(self.bytes.len().next_multiple_of(WORD_BYTES), 0);
    }
}
