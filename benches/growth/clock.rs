//! CPU time, in the program and in the kernel, which other load disturbs least.

use std::time::Duration;

use llvm_compat::Result;

/// The time that all threads of this process spend on `work`.
pub fn time(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = of_process();
    work()?;
    Ok(of_process() - start)
}

fn of_process() -> Duration {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live local.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut now) };
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}
