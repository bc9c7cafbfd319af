//! Reads a bitstream. Every count is checked against the bits that are left before it is used.

use std::ops::Range;

use super::field::{Field, PEEKED};
use super::short::{RecordEnd, ShortRecord, Window};
use super::{
    BLOCK_INFO, CHAR6_ALPHABET, Encoding, Operands, SET_BLOCK_ID, builtin, encoding_code, width,
};
use crate::error::{Result, fail};

/// The most abbreviations that one kind of block inherits.
const MAX_INHERITED: usize = 256;
/// The most kinds of block that inherit any.
const MAX_BLOCK_KINDS: u64 = 256;
/// Literals take no room in a record, so their number bounds how much a small file can say.
const MAX_LITERALS: usize = 32;

/// A record is held as 64-bit numbers, so this is 2 GiB.
const MAX_OPERANDS: u64 = 1 << 28;

/// A position in bytes that are read as bits, the lowest first. Past the end it reads zeros, so
/// that the caller can check once for a whole record.
#[derive(Clone, Copy)]
pub(crate) struct Bits<'a> {
    bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    #[inline(always)]
    fn peek(&self) -> u64 {
        let at = self.position / 8;
        let word = match self.bytes.get(at..at + 8).and_then(|word| word.try_into().ok()) {
            Some(word) => u64::from_le_bytes(word),
            None => last_word(self.bytes, at),
        };
        word >> (self.position % 8)
    }

    #[inline(always)]
    fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += width as usize;
        value
    }

    /// A number of more than 64 bits moves the position past any end.
    #[inline(always)]
    pub fn vbr(&mut self, width: u32) -> u64 {
        let chunk = self.fixed(width);
        if chunk >> (width - 1) == 0 { chunk } else { self.later_chunks(chunk, width) }
    }

    /// The operands of a record that has no abbreviation. One peek serves two of them, with no
    /// branch on the length of all but the longest numbers.
    #[inline(always)]
    fn operands(&mut self, operands: &mut [u64]) {
        let (pairs, last) = operands.as_chunks_mut();
        for pair in pairs {
            let word = self.peek();
            if let Some((first, first_len)) = Field::OPERAND.joined(word)
                && let Some((second, second_len)) = Field::OPERAND.joined(word >> first_len)
            {
                *pair = [first, second];
                self.position += (first_len + second_len) as usize;
            } else {
                *pair = [self.vbr(width::OPERAND), self.vbr(width::OPERAND)];
            }
        }
        if let [last] = last {
            *last = match Field::OPERAND.joined(self.peek()) {
                Some((value, len)) => {
                    self.position += len as usize;
                    value
                }
                None => self.vbr(width::OPERAND),
            };
        }
    }

    #[inline(always)]
    fn array(&mut self, element: &Field, mut operands: &mut [u64]) {
        // Such as the bytes of a string.
        if element.plain_below == u64::MAX && element.width <= u8::BITS {
            const AT_ONCE: usize = (PEEKED / u8::BITS) as usize;
            let (runs, rest) = operands.as_chunks_mut::<AT_ONCE>();
            for run in runs {
                let mut word = self.peek();
                self.position += AT_ONCE * element.width as usize;
                for operand in run {
                    *operand = word & element.mask;
                    word >>= element.width;
                }
            }
            operands = rest;
        }
        for operand in operands {
            *operand = self.field(element);
        }
    }

    #[inline(always)]
    fn later_chunks(&mut self, first: u64, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let (mut value, mut shift) = (first - more, width - 1);
        loop {
            let chunk = self.fixed(width);
            value |= (chunk & (more - 1)) << shift;
            if chunk < more {
                return value;
            }
            shift += width - 1;
            if shift >= u64::BITS {
                self.position = self.position.max(self.bytes.len() * 8 + 1);
                return value;
            }
        }
    }

    #[inline(always)]
    fn field(&mut self, field: &Field) -> u64 {
        let word = self.peek();
        let chunk = word & field.mask;
        if chunk < field.plain_below {
            self.position += field.width as usize;
            return chunk | field.literal;
        }
        if let Some((value, len)) = field.joined(word) {
            self.position += len as usize;
            return value;
        }
        self.position += field.width as usize;
        match field.plain_below {
            0 => CHAR6_ALPHABET[chunk as usize % CHAR6_ALPHABET.len()].into(),
            _ => self.later_chunks(chunk, field.width),
        }
    }

    #[inline(always)]
    fn align(&mut self) {
        self.position = self.position.next_multiple_of(width::WORD as usize);
    }

    /// A count of things that take at least `each` bits before `end`.
    #[inline(always)]
    fn count(&mut self, count_width: u32, each: u32, end: usize) -> Result<usize> {
        let count = self.vbr(count_width);
        if count.saturating_mul(each.into()) > end.saturating_sub(self.position) as u64 {
            fail!(Parse, "a record claims more operands than its block has room for");
        }
        if count > MAX_OPERANDS {
            fail!(LimitExceeded, "a record has more than {MAX_OPERANDS} operands or bytes");
        }
        Ok(count as usize)
    }
}

#[cold]
#[inline(never)]
fn last_word(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|index| bytes.get(at + index).copied().unwrap_or(0)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    /// A record with this code.
    Record(u32),
    /// A block with this id, which the caller must [enter](BitReader::enter) or
    /// [skip](BitReader::skip).
    Block(u32),
    End,
}

/// Its scalars are a range of [`BitReader::fields`].
#[derive(Clone)]
struct Abbrev {
    scalars: Range<usize>,
    tail: Tail,
    /// That of its records, if it is a literal and they have no blob.
    short_code: Option<u32>,
}

#[derive(Clone, Copy)]
enum Tail {
    None,
    /// Of the field after the scalars.
    Array,
    Blob,
}

#[derive(Clone, Copy)]
struct Scope {
    block: u32,
    id_width: u32,
    end: usize,
    first_abbrev: usize,
    first_field: usize,
}

#[derive(Clone)]
pub(crate) struct BitReader<'a> {
    bits: Bits<'a>,
    scope: Scope,
    outer: Vec<Scope>,
    /// The block that [`Entry::Block`] has just announced.
    announced: Scope,
    fields: Vec<Field>,
    /// Those of every open block.
    abbrevs: Vec<Abbrev>,
    /// By block id.
    inherited: Vec<Vec<Abbrev>>,
    /// How many of `fields` must stay for those.
    inherited_fields: usize,
    blob: &'a [u8],
}

impl<'a> BitReader<'a> {
    /// Starts outside any block, `offset` bytes in.
    pub fn new(bytes: &'a [u8], offset: usize) -> Self {
        let scope = Scope {
            block: u32::MAX,
            id_width: width::TOP_LEVEL_ID,
            end: bytes.len() * 8,
            first_abbrev: 0,
            first_field: 0,
        };
        Self {
            bits: Bits { bytes, position: offset * 8 },
            scope,
            outer: Vec::new(),
            announced: scope,
            fields: Vec::new(),
            abbrevs: Vec::new(),
            inherited: Vec::new(),
            inherited_fields: 0,
            blob: &[],
        }
    }

    /// In bits.
    pub fn position(&self) -> usize {
        self.bits.position.min(self.bits.bytes.len() * 8)
    }

    /// The bits left in the current block.
    pub fn remaining(&self) -> usize {
        self.scope.end.saturating_sub(self.bits.position)
    }

    /// The blob of the last record, if it had one.
    pub fn take_blob(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.blob)
    }

    /// The next record, with its operands in `operands`, or the start or end of a block.
    #[inline(never)]
    pub fn next(&mut self, operands: &mut Operands) -> Result<Entry> {
        loop {
            match self.bits.fixed(self.scope.id_width) {
                builtin::END_BLOCK => return self.leave(),
                builtin::ENTER_BLOCK => match self.announce()? {
                    // LLVM ignores one that lies deeper, and a function must not affect the next.
                    BLOCK_INFO if self.outer.len() <= 1 => self.read_block_info(operands)?,
                    block => return Ok(Entry::Block(block)),
                },
                builtin::DEFINE_ABBREV => {
                    let abbrev = self.read_abbrev()?;
                    self.abbrevs.push(abbrev);
                }
                id => return self.read_record(id, operands).map(Entry::Record),
            }
        }
    }

    /// Looks at the next record without moving on.
    #[inline(always)]
    pub fn short_record(&self) -> Option<ShortRecord<'_>> {
        let mut window = Window::at(self.bits.bytes, self.bits.position, self.scope.end)?;
        let id = window.fixed(self.scope.id_width);
        let Some(own) = id.checked_sub(builtin::COUNT) else {
            return (id == builtin::UNABBREVIATED).then(|| ShortRecord::unabbreviated(window))?;
        };
        let Abbrev { scalars, tail, short_code } =
            self.abbrevs.get(self.scope.first_abbrev + own as usize)?;
        let element = match tail {
            Tail::Array => self.fields.get(scalars.end),
            _ => None,
        };
        let scalars = self.fields.get(scalars.start + 1..scalars.end)?;
        Some(ShortRecord::abbreviated(window, (*short_code)?, scalars, element))
    }

    /// Moves on past a short record.
    #[inline(always)]
    pub fn pass(&mut self, RecordEnd(position): RecordEnd) {
        self.bits.position = position;
    }

    /// The next record of the current block, skipping blocks within it; `None` at its end.
    pub fn next_record(&mut self, operands: &mut Operands) -> Result<Option<u32>> {
        loop {
            match self.next(operands)? {
                Entry::Record(code) => return Ok(Some(code)),
                Entry::Block(_) => self.skip()?,
                Entry::End => return Ok(None),
            }
        }
    }

    pub fn enter(&mut self) -> Result<()> {
        self.check_announced()?;
        self.outer.push(std::mem::replace(&mut self.scope, self.announced));
        if let Some(inherited) = self.inherited.get(self.scope.block as usize) {
            self.abbrevs.extend_from_slice(inherited);
        }
        Ok(())
    }

    pub fn skip(&mut self) -> Result<()> {
        self.check_announced()?;
        self.bits.position = self.announced.end;
        Ok(())
    }

    /// Where the announced block claims to end, in bytes.
    pub fn announced_end(&self) -> usize {
        self.announced.end / 8
    }

    fn check_announced(&self) -> Result<()> {
        if self.announced.end > self.scope.end {
            fail!(Parse, "a block is longer than what holds it");
        }
        Ok(())
    }

    #[inline(never)]
    fn announce(&mut self) -> Result<u32> {
        let block = u32::try_from(self.bits.vbr(width::BLOCK_ID)).unwrap_or(u32::MAX);
        let id_width = self.bits.vbr(width::ID_WIDTH);
        self.bits.align();
        let words = self.bits.fixed(width::WORD) as usize;
        if !(2..=width::WORD.into()).contains(&id_width) {
            fail!(Parse, "a block has abbreviation ids of {id_width} bits");
        }
        let end = self.bits.position.saturating_add(words.saturating_mul(width::WORD as usize));
        self.announced = Scope {
            block,
            id_width: id_width as u32,
            end,
            first_abbrev: self.abbrevs.len(),
            first_field: self.fields.len(),
        };
        Ok(block)
    }

    #[inline(never)]
    fn leave(&mut self) -> Result<Entry> {
        self.bits.align();
        let Some(outer) = self.outer.pop().filter(|_| self.bits.position == self.scope.end) else {
            fail!(Parse, "a block does not end where its header says");
        };
        self.abbrevs.truncate(self.scope.first_abbrev);
        self.fields.truncate(self.scope.first_field.max(self.inherited_fields));
        self.scope = outer;
        Ok(Entry::End)
    }

    #[inline(always)]
    fn read_record(&mut self, id: u64, operands: &mut Operands) -> Result<u32> {
        // A copy stays in registers.
        let (mut bits, end) = (self.bits, self.scope.end);
        let code;
        if id == builtin::UNABBREVIATED {
            code = bits.vbr(width::OPERAND);
            let count = bits.count(width::OPERAND, width::OPERAND, end)?;
            bits.operands(operands.set_len(count));
        } else {
            let index = self.scope.first_abbrev + (id - builtin::COUNT) as usize;
            let Some(abbrev) = self.abbrevs.get(index) else {
                fail!(Parse, "a record uses abbreviation {id}, which is not defined");
            };
            let [first, scalars @ ..] = &self.fields[abbrev.scalars.clone()] else {
                fail!(Parse, "a record uses abbreviation {id}, which is malformed");
            };
            code = bits.field(first);
            for (operand, field) in operands.set_len(scalars.len()).iter_mut().zip(scalars) {
                *operand = bits.field(field);
            }
            match abbrev.tail {
                Tail::None => {}
                Tail::Array => {
                    let element = self.fields[abbrev.scalars.end];
                    let count = bits.count(width::OPERAND, element.width, end)?;
                    let all = operands.set_len(scalars.len() + count);
                    bits.array(&element, &mut all[scalars.len()..]);
                }
                Tail::Blob => {
                    let len = bits.count(width::OPERAND, u8::BITS, end)?;
                    bits.align();
                    let start = bits.position / 8;
                    self.blob = bits.bytes.get(start..start + len).unwrap_or_default();
                    bits.position += len * 8;
                    bits.align();
                }
            }
        }
        if bits.position > end {
            fail!(Parse, "a record runs past the end of its block");
        }
        self.bits.position = bits.position;
        Ok(u32::try_from(code).unwrap_or(u32::MAX))
    }

    #[inline(never)]
    fn read_abbrev(&mut self) -> Result<Abbrev> {
        let count = self.bits.count(width::ABBREV_LEN, width::ENCODING, self.scope.end)?;
        let encodings = (0..count).map(|_| self.read_encoding()).collect::<Result<Vec<_>>>()?;
        let start = self.fields.len();
        let stored = encodings.iter().filter(|&&encoding| encoding != Encoding::Array);
        self.fields.extend(stored.map(|&encoding| Field::of(encoding)));
        let is_literal = |encoding: &&Encoding| matches!(encoding, Encoding::Literal(_));
        let is_scalar = |encoding: &Encoding| !matches!(encoding, Encoding::Array | Encoding::Blob);
        let (scalars, tail) = match &encodings[..] {
            [scalars @ .., Encoding::Array, element]
                if is_scalar(element) && !is_literal(&element) =>
            {
                (scalars, Tail::Array)
            }
            [scalars @ .., Encoding::Blob] => (scalars, Tail::Blob),
            scalars => (scalars, Tail::None),
        };
        let is_sound = scalars.iter().all(is_scalar)
            && scalars.iter().filter(is_literal).count() <= MAX_LITERALS;
        // A malformed one gets no fields and fails only if it is used: Zig defines one, as a spare.
        let count = if is_sound { scalars.len() } else { 0 };
        let short_code = match (&scalars[..count], tail) {
            (&[Encoding::Literal(code), ..], Tail::None | Tail::Array) => code.try_into().ok(),
            _ => None,
        };
        Ok(Abbrev { scalars: start..start + count, tail, short_code })
    }

    fn read_encoding(&mut self) -> Result<Encoding> {
        if self.bits.fixed(1) == 1 {
            return Ok(Encoding::Literal(self.bits.vbr(width::LITERAL)));
        }
        Ok(match self.bits.fixed(width::ENCODING) {
            code @ (encoding_code::FIXED | encoding_code::VBR) => {
                match self.bits.vbr(width::ENCODING_WIDTH) {
                    0 => Encoding::Literal(0),
                    width @ 1..=32 if code == encoding_code::FIXED => Encoding::Fixed(width as u32),
                    width @ 2..=32 => Encoding::Vbr(width as u32),
                    width => fail!(Parse, "an abbreviation has a field of {width} bits"),
                }
            }
            encoding_code::ARRAY => Encoding::Array,
            encoding_code::CHAR6 => Encoding::Char6,
            encoding_code::BLOB => Encoding::Blob,
            code => fail!(Parse, "an abbreviation has the unknown encoding {code}"),
        })
    }

    #[inline(never)]
    fn read_block_info(&mut self, operands: &mut Operands) -> Result<()> {
        self.enter()?;
        self.inherited.clear();
        let mut subject: Option<usize> = None;
        loop {
            match self.bits.fixed(self.scope.id_width) {
                builtin::END_BLOCK => return self.leave().map(drop),
                builtin::ENTER_BLOCK => self.announce().and_then(|_| self.skip())?,
                builtin::DEFINE_ABBREV => {
                    let abbrev = self.read_abbrev()?;
                    let Some(block) = subject else {
                        fail!(Parse, "an abbreviation is defined for no known block")
                    };
                    self.inherited.resize(self.inherited.len().max(block + 1), Vec::new());
                    if self.inherited[block].len() == MAX_INHERITED {
                        fail!(Parse, "a block inherits more than {MAX_INHERITED} abbreviations");
                    }
                    self.inherited[block].push(abbrev);
                    self.inherited_fields = self.fields.len();
                }
                id => {
                    if self.read_record(id, operands)? == SET_BLOCK_ID {
                        subject = operands
                            .first()
                            .filter(|&&id| id < MAX_BLOCK_KINDS)
                            .map(|&id| id as usize);
                    }
                }
            }
        }
    }
}
