//! CPU time, in the program and in the kernel, which other load disturbs least.

use std::process::Command;
use std::time::Duration;

use llvm_compat::Result;

/// The time that all threads of this process spend on `work`.
pub fn time(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let start = of_process();
    work()?;
    Ok(of_process() - start)
}

pub fn time_command(command: &mut Command) -> Duration {
    let start = of_children();
    crate::support::succeed(command);
    of_children() - start
}

fn of_process() -> Duration {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live local.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut now) };
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}

fn of_children() -> Duration {
    // SAFETY: `rusage` is plain numbers, and the pointer is to a live local.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    duration(usage.ru_utime) + duration(usage.ru_stime)
}
