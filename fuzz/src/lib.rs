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
