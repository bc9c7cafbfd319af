//! Writes a bitstream. A record that does not fit its abbreviation is written without one, so an
//! abbreviation can only ever change the size.

use super::run::{Run, WIDEST_RUN};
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

/// The most that one operand takes, in the narrowest chunks, with the word that is stored past it.
const OPERAND_BYTES: usize = 24;

/// For each highest bit of a small operand: the bits that say that a chunk follows, and its length.
const OPERAND_FORMS: [(u32, u32); 20] = {
    let mut forms = [(0, width::OPERAND); 20];
    let mut bit = width::OPERAND as usize - 1;
    while bit < forms.len() {
        let (more, len) = forms[bit - (width::OPERAND as usize - 1)];
        forms[bit] = (more | 1 << (len - 1), len + width::OPERAND);
        bit += 1;
    }
    forms
};

/// The operands of a long record for which room is made at once.
const BATCH: usize = 1024;

/// An abbreviation, which is good in the block that it was defined for.
#[derive(Clone, Debug)]
pub(crate) struct AbbrevId {
    id: u64,
    code: u32,
    scalars: Box<[Field]>,
    element: Option<Field>,
}

impl AbbrevId {
    /// How a record in it starts, in a block whose ids have this width.
    pub fn start(&self, id_width: u32) -> Run {
        Run::default().fixed(self.id, id_width)
    }
}

/// A scalar [`Encoding`] in a form that one piece of code writes, as long as one chunk is enough.
#[derive(Clone, Copy, Debug)]
struct Field {
    encoding: Encoding,
    plain_below: u64,
    width: u32,
}

impl Field {
    const OPERAND: Self = Self::of(Encoding::Vbr(width::OPERAND));

    const fn of(encoding: Encoding) -> Self {
        let (width, plain_below) = match encoding {
            Encoding::Fixed(width) => (width, 1 << width),
            Encoding::Vbr(width) => (width, 1 << (width - 1)),
            _ => (0, 0),
        };
        Self { encoding, plain_below, width }
    }
}

/// The end of what is written: whole bytes, and the bits that do not fill one yet. Each step
/// stores a whole word there, which spares a branch, so the bytes must have room beyond it.
#[derive(Clone, Copy)]
struct Cursor {
    at: usize,
    bits: u64,
    len: u32,
}

impl Cursor {
    #[inline(always)]
    fn fixed(&mut self, bytes: &mut [u8], value: u64, width: u32) {
        self.bits |= value << self.len;
        self.len += width;
        bytes[self.at..self.at + 8].copy_from_slice(&self.bits.to_le_bytes());
        self.at += (self.len / 8) as usize;
        self.bits >>= self.len & !7;
        self.len %= 8;
    }

    /// Says whether the run is short enough.
    #[inline(always)]
    fn run(&mut self, bytes: &mut [u8], run: Run) -> bool {
        let fits = run.len <= WIDEST_RUN;
        if fits {
            self.fixed(bytes, run.bits, run.len);
        }
        fits
    }

    #[inline(always)]
    fn operand(&mut self, bytes: &mut [u8], value: u64) {
        const PAYLOAD: u32 = width::OPERAND - 1;
        const CHUNKS: u32 = 4;
        if value >> (CHUNKS * PAYLOAD) != 0 {
            self.field(bytes, value, &Field::OPERAND);
            return;
        }
        // No branch on the length, which is hard to foresee.
        let chunk = |index: u32| (value & ((1 << PAYLOAD) - 1) << (index * PAYLOAD)) << index;
        let spread = (0..CHUNKS).fold(0, |all, index| all | chunk(index));
        let (more, len) = OPERAND_FORMS[(value | 1).ilog2() as usize];
        self.fixed(bytes, spread | u64::from(more), len);
    }

    /// Says whether the field can hold the value.
    #[inline(always)]
    fn field(&mut self, bytes: &mut [u8], mut value: u64, field: &Field) -> bool {
        let (more, mut width) = (field.plain_below, field.width);
        if value >= more {
            match field.encoding {
                Encoding::Vbr(_) => {
                    // The chunks are joined first, and stored at once.
                    let (mut joined, mut len) = (0, 0);
                    while value >= more {
                        joined |= (value & (more - 1) | more) << len;
                        value >>= width - 1;
                        len += width;
                        if len + width > WIDEST_RUN {
                            self.fixed(
                                bytes,
                                std::mem::take(&mut joined),
                                std::mem::take(&mut len),
                            );
                        }
                    }
                    (value, width) = (joined | value << len, len + width);
                }
                Encoding::Char6 => match CHAR6_CODES.get(value as usize) {
                    None | Some(&NOT_CHAR6) => return false,
                    Some(&code) => (value, width) = (code.into(), width::CHAR6),
                },
                other => return other == Encoding::Literal(value),
            }
        }
        self.fixed(bytes, value, width);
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
    /// Goes on past the cursor.
    bytes: Vec<u8>,
    cursor: Cursor,
    scope: Scope,
    outer: Vec<Scope>,
    /// The block of each abbreviation that blocks inherit.
    inherited: Vec<u32>,
}

impl BitWriter {
    /// Goes on after `start`, which is whole words.
    pub fn new(start: &[u8]) -> Self {
        let scope = Scope { id_width: width::TOP_LEVEL_ID, start: 0, next_abbrev: builtin::COUNT };
        Self {
            bytes: start.to_vec(),
            cursor: Cursor { at: start.len(), bits: 0, len: 0 },
            scope,
            outer: Vec::new(),
            inherited: Vec::new(),
        }
    }

    /// A stream for blocks that are to stand within the present one; see [`Self::append_blocks`].
    pub fn for_later_blocks(&self) -> Self {
        Self { scope: self.scope, inherited: self.inherited.clone(), ..Self::new(&[]) }
    }

    /// Adds whole blocks, where another has just ended.
    pub fn append_blocks(&mut self, blocks: &[u8]) {
        self.bytes.truncate(self.cursor.at);
        self.bytes.extend_from_slice(blocks);
        self.cursor.at = self.bytes.len();
    }

    pub fn reserve(&mut self, bytes: usize) {
        self.bytes.reserve(bytes);
    }

    /// The whole bytes so far.
    pub fn written(&self) -> &[u8] {
        &self.bytes[..self.cursor.at]
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes.truncate(self.cursor.at);
        self.bytes.shrink_to_fit();
        self.bytes
    }

    /// Makes room at byte `at` for a record of so many operands.
    #[inline(always)]
    fn room(&mut self, at: usize, operands: usize) -> &mut [u8] {
        let needed = at + (operands + 3) * OPERAND_BYTES;
        if self.bytes.len() < needed {
            self.grow(needed);
        }
        &mut self.bytes
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        self.bytes.resize(needed + BATCH, 0);
    }

    fn fixed(&mut self, value: u64, width: u32) {
        self.room(self.cursor.at, 1);
        self.cursor.fixed(&mut self.bytes, value, width);
    }

    pub fn vbr(&mut self, value: u64, width: u32) {
        self.room(self.cursor.at, 1);
        self.cursor.field(&mut self.bytes, value, &Field::of(Encoding::Vbr(width)));
    }

    fn align(&mut self) {
        let used = (self.cursor.at % WORD_BYTES) as u32 * u8::BITS + self.cursor.len;
        self.fixed(0, used.wrapping_neg() % width::WORD);
    }

    pub fn enter(&mut self, block: u32, id_width: u32) {
        self.fixed(builtin::ENTER_BLOCK, self.scope.id_width);
        self.vbr(block.into(), width::BLOCK_ID);
        self.vbr(id_width.into(), width::ID_WIDTH);
        self.align();
        self.fixed(0, width::WORD);
        let scope =
            Scope { id_width, start: self.cursor.at, next_abbrev: self.first_own_abbrev(block) };
        self.outer.push(std::mem::replace(&mut self.scope, scope));
    }

    pub fn leave(&mut self) {
        self.fixed(builtin::END_BLOCK, self.scope.id_width);
        self.align();
        let start = self.scope.start;
        let words = ((self.cursor.at - start) / WORD_BYTES) as u32;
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
        self.fixed(builtin::DEFINE_ABBREV, self.scope.id_width);
        self.vbr(operands.len() as u64 + 1, width::ABBREV_LEN);
        self.write_encoding(Encoding::Literal(code.into()));
        operands.iter().for_each(|&encoding| self.write_encoding(encoding));
        let (scalars, element) = match *operands {
            [ref scalars @ .., Encoding::Array, element] => (scalars, Some(Field::of(element))),
            _ => (operands, None),
        };
        let scalars = scalars.iter().map(|&encoding| Field::of(encoding)).collect();
        self.scope.next_abbrev += 1;
        AbbrevId { id: self.scope.next_abbrev - 1, code, scalars, element }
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
        let (mut cursor, id_width) = (self.cursor, self.scope.id_width);
        let bytes = self.room(cursor.at, 0);
        cursor.fixed(bytes, builtin::UNABBREVIATED, id_width);
        cursor.operand(bytes, code.into());
        cursor.operand(bytes, operands.len() as u64);
        for batch in operands.chunks(BATCH) {
            let bytes = self.room(cursor.at, batch.len());
            for &operand in batch {
                cursor.operand(bytes, operand);
            }
        }
        self.cursor = cursor;
    }

    /// A record that the caller has laid out as its abbreviation has it: `head`, and a run for each of
    /// `rest`. `None`, with nothing written, if one is too long or missing.
    #[inline(always)]
    pub fn runs<const N: usize>(
        &mut self,
        head: [Run; N],
        rest: impl ExactSizeIterator<Item = Option<Run>>,
    ) -> Option<()> {
        let mut cursor = self.cursor;
        let bytes = self.room(cursor.at, N + rest.len());
        for run in head {
            cursor.run(bytes, run).then_some(())?;
        }
        for run in rest {
            cursor.run(bytes, run?).then_some(())?;
        }
        self.cursor = cursor;
        Some(())
    }

    /// A record in the first of `abbrevs` that fits it.
    pub fn abbreviated(&mut self, abbrevs: &[AbbrevId], code: u32, operands: &[u64]) {
        for abbrev in abbrevs {
            if let Some(cursor) = self.attempt(abbrev, code, operands) {
                self.cursor = cursor;
                return;
            }
        }
        self.record(code, operands);
    }

    #[inline(always)]
    fn attempt(&mut self, abbrev: &AbbrevId, code: u32, operands: &[u64]) -> Option<Cursor> {
        let (head, tail) = operands.split_at_checked(abbrev.scalars.len())?;
        if abbrev.code != code || abbrev.element.is_none() && !tail.is_empty() {
            return None;
        }
        let (mut cursor, id_width) = (self.cursor, self.scope.id_width);
        let bytes = self.room(cursor.at, head.len());
        cursor.fixed(bytes, abbrev.id, id_width);
        for (&operand, field) in head.iter().zip(&abbrev.scalars) {
            cursor.field(bytes, operand, field).then_some(())?;
        }
        abbrev.element.map_or(Some(cursor), |element| self.array(cursor, tail, element))
    }

    /// The count, for which there is room, and then the operands if they fit.
    #[inline(always)]
    fn array(&mut self, mut cursor: Cursor, operands: &[u64], element: Field) -> Option<Cursor> {
        cursor.field(&mut self.bytes, operands.len() as u64, &Field::OPERAND);
        for batch in operands.chunks(BATCH) {
            let bytes = self.room(cursor.at, batch.len());
            for &operand in batch {
                cursor.field(bytes, operand, &element).then_some(())?;
            }
        }
        Some(cursor)
    }

    /// A record that ends in a blob, with an abbreviation of its own.
    pub fn blob(&mut self, code: u32, operands: &[u64], blob: &[u8]) {
        self.blob_in_parts(code, operands, blob.len(), [blob].into_iter());
    }

    /// The same for a blob whose parts have `len` bytes together.
    pub fn blob_in_parts<'b>(
        &mut self,
        code: u32,
        operands: &[u64],
        len: usize,
        parts: impl Iterator<Item = &'b [u8]>,
    ) {
        let mut encodings = vec![Encoding::Vbr(width::OPERAND); operands.len()];
        encodings.push(Encoding::Blob);
        let abbrev = self.define(code, &encodings);
        self.fixed(abbrev.id, self.scope.id_width);
        operands.iter().for_each(|&operand| self.vbr(operand, width::OPERAND));
        self.vbr(len as u64, width::OPERAND);
        self.align();
        self.bytes.truncate(self.cursor.at);
        for part in parts {
            self.bytes.extend_from_slice(part);
        }
        self.cursor.at = self.bytes.len();
        self.align();
    }
}
