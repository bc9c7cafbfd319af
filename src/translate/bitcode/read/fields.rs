//! A cursor over the operands of one record, and the checked conversions of its numbers.

use crate::error::{Error, ErrorKind, Result};
use crate::translate::bitcode::records::decode_signed;
use crate::translate::model::{Align, limits};

/// The error for damage that a few words describe.
#[cold]
pub(super) fn damaged(what: &str) -> Error {
    Error::new(ErrorKind::Parse, what)
}

#[cold]
pub(super) fn invalid(what: &str, number: impl Into<u64>) -> Error {
    damaged(&format!("{} is not a valid {what}", number.into()))
}

/// The error for a code that a later LLVM may have given a meaning.
#[cold]
pub(super) fn unknown(what: &str, code: impl Into<u64>) -> Error {
    damaged(&format!("{what} {} is unknown", code.into()))
}

#[inline]
pub(super) fn look_up<T: Copy>(table: &[T], index: u64, what: &str) -> Result<T> {
    let item = usize::try_from(index).ok().and_then(|index| table.get(index));
    item.copied().ok_or_else(|| invalid(what, index))
}

/// Looks up a number that is 0 for none, and otherwise an index plus one.
pub(super) fn look_up_optional<T: Clone>(
    table: &[T],
    number: u64,
    what: &str,
) -> Result<Option<T>> {
    let item = |index: u64| table.get(index as usize).cloned().ok_or_else(|| invalid(what, number));
    number.checked_sub(1).map(item).transpose()
}

#[inline]
pub(super) fn decode<T>(from_code: fn(u64) -> Option<T>, code: u64, what: &str) -> Result<T> {
    from_code(code).ok_or_else(|| unknown(what, code))
}

#[inline]
pub(super) fn decode_align(encoded: u64) -> Result<Option<Align>> {
    match encoded.checked_sub(1) {
        Some(log2) if log2 > limits::ALIGN_LOG2 => Err(invalid("alignment exponent", log2)),
        log2 => Ok(log2.map(|log2| Align::from_log2(log2 as u8))),
    }
}

pub(super) fn address_space(number: u64) -> Result<u32> {
    (number <= limits::ADDRESS_SPACE)
        .then_some(number as u32)
        .ok_or_else(|| invalid("address space", number))
}

pub(super) fn bytes_of(operands: &[u64]) -> Vec<u8> {
    operands.iter().map(|&operand| operand as u8).collect()
}

pub(super) fn string_of(operands: &[u64]) -> String {
    String::from_utf8_lossy(&bytes_of(operands)).into_owned()
}

/// The words of a wide integer, the lowest first.
pub(super) fn words_of(operands: &[u64]) -> Vec<u64> {
    operands.iter().map(|&word| decode_signed(word) as u64).collect()
}

#[derive(Clone, Copy)]
pub(super) struct Fields<'r>(pub &'r [u64]);

impl<'r> Fields<'r> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    #[inline]
    pub fn next(&mut self) -> Result<u64> {
        self.optional().ok_or_else(too_short)
    }

    /// For the fields that a release added at the end.
    #[inline]
    pub fn or_zero(&mut self) -> u64 {
        self.optional().unwrap_or(0)
    }

    #[inline]
    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.next()? != 0)
    }

    #[inline]
    pub fn u32(&mut self, what: &str) -> Result<u32> {
        let number = self.next()?;
        u32::try_from(number).map_err(|_| invalid(what, number))
    }

    #[inline]
    pub fn take(&mut self, count: u64) -> Result<&'r [u64]> {
        self.0.split_off(..usize::try_from(count).unwrap_or(usize::MAX)).ok_or_else(too_short)
    }

    /// A length and then that many operands.
    pub fn counted(&mut self) -> Result<&'r [u64]> {
        let count = self.next()?;
        self.take(count)
    }

    #[inline]
    pub fn rest(&mut self) -> &'r [u64] {
        std::mem::take(&mut self.0)
    }

    pub fn until_nul(&mut self) -> Result<Vec<u8>> {
        let len = self.0.iter().position(|&operand| operand as u8 == 0).ok_or_else(too_short)?;
        let text = bytes_of(&self.0[..len]);
        self.0 = &self.0[len + 1..];
        Ok(text)
    }

    /// What is left over may come from a later LLVM and have a meaning, so it is not passed over.
    #[inline]
    pub fn finish(&self) -> Result<()> {
        if self.0.iter().any(|&operand| operand != 0) {
            return Err(damaged("a record has more operands than are known"));
        }
        Ok(())
    }
}

#[cold]
fn too_short() -> Error {
    damaged("a record has too few operands")
}
