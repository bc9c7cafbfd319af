//! The buffer into which one record after another is read.

use std::ops::Deref;

/// It never shrinks and is never cleared, so a new length costs nothing.
#[derive(Default)]
pub(crate) struct Operands {
    room: Vec<u64>,
    len: usize,
}

impl Operands {
    /// The operands beyond the present length hold anything, and are to be overwritten.
    #[inline(always)]
    pub(super) fn set_len(&mut self, len: usize) -> &mut [u64] {
        if self.room.len() < len {
            self.grow(len);
        }
        self.len = len;
        &mut self.room[..len]
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        const USUAL_RECORD: usize = 32;
        self.room.resize(len.max(USUAL_RECORD), 0);
    }
}

impl Deref for Operands {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.room[..self.len]
    }
}
