//! The header that Darwin's tools want before bitcode.

pub(crate) const MAGIC: [u8; 4] = 0x0b17_c0de_u32.to_le_bytes();
/// Where it has the offset of the bitcode, which its size follows.
pub(crate) const OFFSET: usize = 8;
const PROCESSOR: usize = 16;
const LENGTH: usize = 20;
const ALIGNMENT: usize = 16;

/// `bitcode` in the wrapper that `original` has, if that has one.
pub(crate) fn like(original: &[u8], bitcode: Vec<u8>) -> Vec<u8> {
    let Some(header) = original.get(..LENGTH).filter(|header| header.starts_with(&MAGIC)) else {
        return bitcode;
    };
    let [offset, size] = [LENGTH, bitcode.len()].map(|number| (number as u32).to_le_bytes());
    let mut wrapped = [&header[..OFFSET], &offset, &size, &header[PROCESSOR..], &bitcode].concat();
    wrapped.resize(wrapped.len().next_multiple_of(ALIGNMENT), 0);
    wrapped
}
