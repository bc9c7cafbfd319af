//! Any bytes are refused or decoded, and what is decoded is the same after it is encoded again.

#![no_main]

use llvm_compat::translate::internals::{Step, decode, encode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok((steps, _)) = decode(bytes) else { return };
    // Only a block says where the stream ends.
    if steps.last() == Some(&Step::Leave) {
        assert_eq!(decode(&encode(&steps)).unwrap().0, steps);
    }
});
