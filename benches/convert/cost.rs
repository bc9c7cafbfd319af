//! The CPU time and peak memory of a process.

use std::fmt;
use std::process::Command;

#[derive(Clone, Copy)]
pub struct Cost {
    /// In the program and in the kernel.
    pub seconds: f64,
    pub bytes: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} ms, {:.1} MB", self.seconds * 1e3, self.bytes / 1e6)
    }
}

/// Runs the commands in turn, so that they meet the same load, and keeps the least cost of each.
pub fn least_costs(commands: &mut [Command], rounds: usize) -> Vec<Cost> {
    let mut least = vec![Cost { seconds: f64::MAX, bytes: f64::MAX }; commands.len()];
    for _ in 0..rounds {
        for (command, least) in commands.iter_mut().zip(&mut least) {
            let Cost { seconds, bytes } = cost_of(command);
            *least = Cost { seconds: seconds.min(least.seconds), bytes: bytes.min(least.bytes) };
        }
    }
    least
}

/// A child's peak starts at its parent's, so this program never holds a large file.
#[expect(clippy::zombie_processes, reason = "`wait4` reaps it")]
fn cost_of(command: &mut Command) -> Cost {
    let child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let mut status = -1;
    // SAFETY: `rusage` is plain numbers, both pointers are to live locals, and the child is ours.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        usage
    };
    assert_eq!(status, 0, "{command:?} failed");
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Cost {
        seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        bytes: usage.ru_maxrss as f64 * unit,
    }
}
