//! A few fields of a record, joined in a register so that they are stored at once.

/// The bits that fit a word beside those of an unfinished byte.
pub(super) const WIDEST_RUN: u32 = 56;

/// With widths that are constants, each field takes a few instructions and no loop. A value that
/// does not fit its field makes the run too long to be written.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Run {
    pub(super) bits: u64,
    pub(super) len: u32,
}

impl Run {
    #[inline(always)]
    fn join(self, bits: u64, len: u32) -> Self {
        Self { bits: self.bits | bits.wrapping_shl(self.len), len: self.len + len }
    }

    #[inline(always)]
    pub fn fixed(self, value: u64, width: u32) -> Self {
        self.join(value, if value >> width == 0 { width } else { u64::BITS })
    }

    /// The start of a record with no abbreviation, whose operands are each an [`Self::operand`].
    #[inline(always)]
    pub fn unabbreviated(id_width: u32, code: u32, operands: usize) -> Self {
        let id = Self::default().fixed(super::builtin::UNABBREVIATED, id_width);
        id.operand(code.into()).count(operands)
    }

    #[inline(always)]
    pub fn operand(self, value: u64) -> Self {
        self.vbr::<{ super::width::OPERAND }>(value)
    }

    /// The length of an array.
    #[inline(always)]
    pub fn count(self, len: usize) -> Self {
        self.operand(len as u64)
    }

    /// In chunks of `WIDTH` bits.
    #[inline(always)]
    pub fn vbr<const WIDTH: u32>(self, value: u64) -> Self {
        const MOST_CHUNKS: u32 = 8;
        let payload = WIDTH - 1;
        if value >> payload == 0 {
            return self.join(value, WIDTH);
        }
        let chunks = value.ilog2() / payload + 1;
        // Opens a gap between the halves, then between the quarters and between the eighths.
        let mut spread = value;
        for (shift, upper) in const {
            [(4, upper_halves(WIDTH, 4)), (2, upper_halves(WIDTH, 2)), (1, upper_halves(WIDTH, 1))]
        } {
            spread = spread & !upper | (spread & upper) << shift;
        }
        let more = const { repeated(1 << (WIDTH - 1), WIDTH) }
            & !u64::MAX.wrapping_shl((chunks - 1) * WIDTH);
        let is_too_long = MOST_CHUNKS * WIDTH <= WIDEST_RUN && chunks > MOST_CHUNKS;
        self.join(spread | more, if is_too_long { u64::BITS } else { chunks * WIDTH })
    }
}

/// The payloads of the second `chunks` chunks of each group of twice as many.
const fn upper_halves(width: u32, chunks: u32) -> u64 {
    let half = chunks * (width - 1);
    repeated(((1_u64 << half) - 1) << half, 2 * chunks * width)
}

const fn repeated(pattern: u64, period: u32) -> u64 {
    let mut all = 0;
    let mut shift = 0;
    while shift < u64::BITS {
        all |= pattern << shift;
        shift += period;
    }
    all
}
