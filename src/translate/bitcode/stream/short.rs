//! A quicker way to read a short record, for a caller that expects a few kinds. It looks at the code
//! first, and then takes a number of operands that is known as it is compiled. Whatever gives `None`
//! here is read by [`BitReader::next`](super::BitReader::next), to the same effect.

use super::field::Field;

const WINDOW_BYTES: usize = 64;
const WINDOW_BITS: usize = WINDOW_BYTES * 8;
const WORD_BYTES: usize = size_of::<u64>();
/// The most operands that a record with no abbreviation can have.
const MOST_OPERANDS: usize = 8;
static OPERANDS: [Field; MOST_OPERANDS] = [Field::OPERAND; MOST_OPERANDS];

/// The bytes from where a record starts. Reading them needs no check of its own, since a position
/// past them only has to be found at the end.
pub(super) struct Window<'r> {
    bytes: &'r [u8; WINDOW_BYTES + WORD_BYTES],
    /// The position in the stream of the first of the bytes.
    start: usize,
    at: usize,
    /// The position in the stream where the block ends.
    end: usize,
}

impl<'r> Window<'r> {
    #[inline(always)]
    pub fn at(stream: &'r [u8], position: usize, end: usize) -> Option<Self> {
        let bytes = stream.get(position / 8..)?.first_chunk()?;
        Some(Self { bytes, start: position & !7, at: position % 8, end })
    }

    #[inline(always)]
    fn peek(&self) -> u64 {
        let word = self.bytes[self.at / 8 % WINDOW_BYTES..].first_chunk();
        word.map_or(0, |&word| u64::from_le_bytes(word)) >> (self.at % 8)
    }

    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.at += width as usize;
        value
    }

    #[inline(always)]
    fn field(&mut self, field: &Field) -> Option<u64> {
        let word = self.peek();
        let chunk = word & field.mask;
        if chunk < field.plain_below {
            self.at += field.width as usize;
            return Some(chunk | field.literal);
        }
        let (value, len) = field.joined(word)?;
        self.at += len as usize;
        Some(value)
    }

    #[inline(always)]
    fn finish(self) -> Option<RecordEnd> {
        let position = self.start + self.at;
        (self.at <= WINDOW_BITS && position <= self.end).then_some(RecordEnd(position))
    }
}

/// For [`BitReader::pass`](super::BitReader::pass).
pub(crate) struct RecordEnd(pub(super) usize);

/// A record whose operands are still to be read.
pub(crate) struct ShortRecord<'r> {
    pub code: u32,
    window: Window<'r>,
    scalars: &'r [Field],
    /// That of the array after the scalars.
    element: Option<&'r Field>,
}

impl<'r> ShortRecord<'r> {
    #[inline(always)]
    pub(super) fn abbreviated(
        window: Window<'r>,
        code: u32,
        scalars: &'r [Field],
        element: Option<&'r Field>,
    ) -> Self {
        Self { code, window, scalars, element }
    }

    #[inline(always)]
    pub(super) fn unabbreviated(mut window: Window<'r>) -> Option<Self> {
        let code = window.field(&Field::OPERAND)? as u32;
        let count = window.field(&Field::OPERAND)? as usize;
        Some(Self { code, window, scalars: OPERANDS.get(..count)?, element: None })
    }

    /// How many operands come before any array.
    #[inline(always)]
    pub fn scalar_count(&self) -> usize {
        self.scalars.len()
    }

    /// The operands, if there are so many and no array.
    #[inline(always)]
    pub fn exactly<const N: usize>(mut self) -> Option<([u64; N], RecordEnd)> {
        let fields: &[Field; N] =
            self.scalars.try_into().ok().filter(|_| self.element.is_none())?;
        let mut operands = [0; N];
        for position in 0..N {
            operands[position] = self.window.field(&fields[position])?;
        }
        Some((operands, self.window.finish()?))
    }

    /// The operands, if they fit into `room`.
    #[inline(always)]
    pub fn into_slice(mut self, room: &mut [u64]) -> Option<(&[u64], RecordEnd)> {
        let mut len = self.scalars.len();
        for (operand, field) in room.get_mut(..len)?.iter_mut().zip(self.scalars) {
            *operand = self.window.field(field)?;
        }
        if let Some(element) = self.element {
            let count = self.window.field(&Field::OPERAND)? as usize;
            for operand in room.get_mut(len..len + count)? {
                *operand = self.window.field(element)?;
            }
            len += count;
        }
        Some((&room[..len], self.window.finish()?))
    }
}
