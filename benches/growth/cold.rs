//! The same start for a small and a large measurement. Otherwise only the small one finds its
//! data in the processor's caches, and its pages left over from the round before.

use std::env;
use std::hint::black_box;
use std::time::Duration;

use llvm_compat::Result;

use crate::clock;

const MORE_THAN_THE_CACHES: usize = 128 << 20;

/// The CPU time of `work`, from a cold start unless the command says `--warm`.
pub fn time(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    if !env::args().any(|word| word == "--warm") {
        // SAFETY: it only gives free pages back to the system.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        unsafe {
            libc::malloc_trim(0);
        }
        let bytes = black_box(vec![1_u8; MORE_THAN_THE_CACHES]);
        black_box(bytes.iter().step_by(64).fold(0, |sum, byte| sum ^ byte));
    }
    clock::time(work)
}
