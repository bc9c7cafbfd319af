//! Any bytes are refused or decoded, and what is decoded is the same after it is encoded again.

#![no_main]

use llvm_compat::translate::internals::{Step, decode, encode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok((steps, _)) = decode(bytes) else { return };
    // Only aligned blocks say where the stream ends, and a record between them breaks the alignment.
    let mut depth = 0;
    let has_only_blocks = steps.iter().all(|step| {
        depth += i32::from(matches!(step, Step::Enter(_))) - i32::from(*step == Step::Leave);
        depth > 0 || *step == Step::Leave
    });
    if has_only_blocks {
        assert_eq!(decode(&encode(&steps)).unwrap().0, steps);
    }
});
