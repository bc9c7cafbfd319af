//! What the fuzz targets share.

#[path = "../../tests/bitcode/mutation.rs"]
mod mutation;

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use llvm_compat::translate::internals::{decode, encode};

/// A mutator that mostly changes records or the padding after them, and now and then bytes.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let (1.., Ok((mut steps, padding))) = (rng.u8(..12), decode(&data[..size])) else {
        return fuzzer_mutate(data, size, max_size);
    };
    let mut padding = padding.to_vec();
    match rng.u8(..8) {
        0 => padding = vec![rng.u8(..), rng.u8(..)],
        _ => mutation::mutate(&mut steps, &mut rng),
    }
    let changed = [encode(&steps), padding].concat();
    if changed.len() > max_size {
        return fuzzer_mutate(data, size, max_size);
    }
    data[..changed.len()].copy_from_slice(&changed);
    changed.len()
}

/// A mutator that mostly moves words and lines of text about, so that much of it still parses.
pub fn mutate_text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let (3.., [text @ .., _, _]) = (rng.u8(..10), &data[..size]) else {
        return fuzzer_mutate(data, size, max_size);
    };
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"%@!#_.-".contains(byte);
    let mut parts: Vec<&[u8]> = match rng.bool() {
        true => text.split_inclusive(|&byte| byte == b'\n').collect(),
        false => text.chunk_by(|one, other| is_in_word(one) && is_in_word(other)).collect(),
    };
    if parts.is_empty() {
        return fuzzer_mutate(data, size, max_size);
    }
    let at = rng.usize(..parts.len());
    // A part that starts alike is likelier to fit in its place.
    let others = (0..8).map(|_| parts[rng.usize(..parts.len())]);
    let other = others.max_by_key(|other| other[0] == parts[at][0]).unwrap_or_default();
    match rng.u8(..6) {
        0 => _ = parts.remove(at),
        1 => parts.insert(at, other),
        2 => {}
        _ => parts[at] = other,
    }
    let changed = [parts.concat(), vec![rng.u8(..), rng.u8(..)]].concat();
    if changed.len() > max_size {
        return fuzzer_mutate(data, size, max_size);
    }
    data[..changed.len()].copy_from_slice(&changed);
    changed.len()
}
