//! The process that runs a batch of programs, and says on standard error how far it got.

use std::backtrace::Backtrace;
use std::ffi::c_int;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use llvm_compat::{Module, Target};

use crate::program::{self, Settings};

pub const STARTED: &str = "\u{1}started ";
pub const ENDED: &str = "\u{1}ended ";
pub const CRASHED: &str = "contained crash";
pub const OVERRAN: &str = "it took too much ";
/// The steps to leave out, as a mask.
pub const SKIPPED: &str = "LLVM_COMPAT_TEST_SKIPPED";
/// If it is set, the program prints its module and what it does with it.
pub const SHOWN: &str = "LLVM_COMPAT_TEST_SHOWN";
/// If it is set, a crash that the library would contain is a death, and so gets its trace.
pub const STRICT: &str = "LLVM_COMPAT_TEST_STRICT";

const MAX_CPU: Duration = Duration::from_secs(2);
const MAX_WAIT: Duration = Duration::from_secs(120);
const MAX_KIB: i64 = 2 << 20;

static CURRENT: AtomicU64 = AtomicU64::new(u64::MAX);

pub fn run(seeds: Range<u64>) {
    let skipped = std::env::var(SKIPPED).ok().map(|mask| mask.parse().unwrap());
    let settings =
        Settings { skipped: skipped.unwrap_or(0), shown: std::env::var_os(SHOWN).is_some() };
    if std::env::var_os(STRICT).is_some() {
        // The library installs its handlers at their first use, and ours then replace them.
        Module::new("first").emit_assembly(&Target::new("bpfel").unwrap()).unwrap();
        // A trace takes longer than a program, and the search for a smaller one needs none.
        handle_crashes(skipped.is_none());
    }
    std::thread::spawn(watch);
    for seed in seeds {
        CURRENT.store(seed, Ordering::Relaxed);
        eprintln!("\n{STARTED}{seed}");
        let outcome = match program::run(seed, settings) {
            Ok(()) => program::COMPILED.to_owned(),
            Err(error) if settings.shown => format!("{error:?}"),
            Err(error) if program::is_crash(&error) => CRASHED.to_owned(),
            Err(error) if error.message().contains("LLVM gave up") => "fatal error".to_owned(),
            Err(error) => format!("{:?}", error.kind()),
        };
        eprintln!("\n{ENDED}{outcome}");
    }
}

fn handle_crashes(traced: bool) {
    extern "C" fn trace(signal: c_int) {
        // SAFETY: the default action can be set for any signal.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
        // This allocates, so it may hang. The watcher then ends the process.
        eprintln!("{}", Backtrace::force_capture());
        // SAFETY: it only ends the process.
        unsafe { libc::raise(signal) };
    }
    let tracer = trace as extern "C" fn(c_int) as libc::sighandler_t;
    for signal in
        [libc::SIGABRT, libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP]
    {
        // SAFETY: the handler has the right type, and the process is lost when it runs.
        unsafe { libc::signal(signal, if traced { tracer } else { libc::SIG_DFL }) };
    }
}

/// Ends the process if a program hangs or eats the memory.
fn watch() {
    let (mut seed, mut since, mut cpu_before) = (u64::MAX, Instant::now(), Duration::ZERO);
    loop {
        std::thread::sleep(Duration::from_millis(100));
        let (cpu, kib) = usage();
        if seed != CURRENT.load(Ordering::Relaxed) {
            (seed, since, cpu_before) = (CURRENT.load(Ordering::Relaxed), Instant::now(), cpu);
        }
        let is_slow = cpu - cpu_before > MAX_CPU || since.elapsed() > MAX_WAIT;
        if is_slow || kib > MAX_KIB {
            let line = format!("\n{OVERRAN}{}\n", if is_slow { "time" } else { "memory" });
            eprint!("{line}");
            // SAFETY: it only ends the process, without waiting for the thread that hangs.
            unsafe { libc::_exit(2) };
        }
    }
}

/// The CPU time of the process, and its peak memory in KiB.
fn usage() -> (Duration, i64) {
    // SAFETY: the struct is plain numbers, which the call fills in.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    (time(usage.ru_utime) + time(usage.ru_stime), usage.ru_maxrss)
}
