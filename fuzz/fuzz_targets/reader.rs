//! Any bytes are refused or read, and the header of what is read can be inspected.

#![no_main]

use llvm_compat::translate::{inspect, internals};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let info = inspect(bytes);
    if internals::read(bytes).is_ok() {
        info.unwrap();
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    llvm_compat_fuzz::mutate(data, size, max_size, seed)
});
