//! Destructors and `atexit` handlers of compiled code. The C library cannot be told to forget a
//! handler whose code was freed, so they are kept here.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{c_int, c_void};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use super::JitModule;

/// The symbol through which compiled code reaches [`register`].
pub(super) const REGISTER: &str = "llvm_compat.at_exit";

struct Handler {
    module: JitModule,
    function: usize,
    argument: usize,
}

struct Handlers {
    /// Under their serial numbers.
    all: BTreeMap<u64, Handler>,
    by_module: BTreeSet<(JitModule, u64)>,
    serial: u64,
}

fn handlers() -> MutexGuard<'static, Handlers> {
    static HANDLERS: Mutex<Handlers> =
        Mutex::new(Handlers { all: BTreeMap::new(), by_module: BTreeSet::new(), serial: 0 });
    HANDLERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// # Safety
/// `function` is sound to call with `argument` until its module is [forgotten](forget).
pub(super) unsafe extern "C" fn register(module: u64, function: usize, argument: usize) -> c_int {
    extern "C" fn at_process_exit() {
        // SAFETY: as those who registered them promised.
        unsafe { run(|_| true) }
    }
    static HOOK: Once = Once::new();
    // SAFETY: the hook is code of this program.
    HOOK.call_once(|| _ = unsafe { libc::atexit(at_process_exit) });
    let (handlers, module) = (&mut *handlers(), JitModule(module));
    handlers.serial += 1;
    handlers.all.insert(handlers.serial, Handler { module, function, argument });
    handlers.by_module.insert((module, handlers.serial));
    0
}

/// Runs the handlers of some modules, latest first, and those that they register in turn.
///
/// # Safety
/// The modules stay loaded meanwhile.
pub(super) unsafe fn run(chosen: impl Fn(JitModule) -> bool) {
    let take_latest = || {
        let handlers = &mut *handlers();
        let (&serial, latest) = handlers.all.iter().rfind(|(_, handler)| chosen(handler.module))?;
        handlers.by_module.remove(&(latest.module, serial));
        handlers.all.remove(&serial)
    };
    while let Some(Handler { function, argument, .. }) = take_latest() {
        // SAFETY: as `register` was promised. A C function may ignore an argument.
        let function =
            unsafe { std::mem::transmute::<usize, extern "C" fn(*mut c_void)>(function) };
        function(std::ptr::with_exposed_provenance_mut(argument));
    }
}

pub(super) fn forget(module: JitModule) {
    let handlers = &mut *handlers();
    while let Some(&entry) = handlers.by_module.range((module, 0)..=(module, u64::MAX)).next() {
        handlers.by_module.remove(&entry);
        handlers.all.remove(&entry.1);
    }
}
