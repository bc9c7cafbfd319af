//! Destructors and `atexit` handlers of compiled code. The C library cannot be told to forget a
//! handler whose code was freed, so they are kept here.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use super::JitModule;

/// The symbol through which compiled IR reaches [`register`].
pub(super) const REGISTER: &str = "llvm_compat.at_exit";

/// Has the handlers that belong to no module, which run only when the process exits.
const PROCESS: JitModule = JitModule(u64::MAX);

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
    /// The end of each linked module's code, under its start.
    code: BTreeMap<usize, (usize, JitModule)>,
}

impl Handlers {
    fn owner_of(&self, address: usize) -> Option<JitModule> {
        let (_, &(end, module)) = self.code.range(..=address).next_back()?;
        (address < end).then_some(module)
    }
}

fn handlers() -> MutexGuard<'static, Handlers> {
    static HANDLERS: Mutex<Handlers> = Mutex::new(Handlers {
        all: BTreeMap::new(),
        by_module: BTreeSet::new(),
        serial: 0,
        code: BTreeMap::new(),
    });
    HANDLERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn add_code(module: JitModule, code: Range<usize>) {
    if !code.is_empty() {
        handlers().code.insert(code.start, (code.end, module));
    }
}

/// Stands in for `__cxa_atexit`. The handler belongs to the module whose code holds `place`, or else
/// `function`.
///
/// # Safety
/// As for [`add`].
pub(super) unsafe extern "C" fn register(function: usize, argument: usize, place: usize) -> c_int {
    let owner = [place, function].into_iter().find_map(|address| handlers().owner_of(address));
    // SAFETY: as the caller promises.
    unsafe { add(owner.unwrap_or(PROCESS), function, argument) };
    0
}

/// Stands in for `atexit`.
///
/// # Safety
/// As for [`add`].
pub(super) unsafe extern "C" fn register_plain(function: usize) -> c_int {
    // SAFETY: as the caller promises.
    unsafe { register(function, 0, function) }
}

/// # Safety
/// `function` is sound to call with `argument` until its module is [forgotten](forget).
pub(super) unsafe fn add(module: JitModule, function: usize, argument: usize) {
    extern "C" fn at_process_exit() {
        // SAFETY: as those who registered them promised.
        unsafe { run(|_| true) }
    }
    static HOOK: Once = Once::new();
    // SAFETY: the hook is code of this program.
    HOOK.call_once(|| _ = unsafe { libc::atexit(at_process_exit) });
    let handlers = &mut *handlers();
    handlers.serial += 1;
    handlers.all.insert(handlers.serial, Handler { module, function, argument });
    handlers.by_module.insert((module, handlers.serial));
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

/// For a linked module, before its code is freed.
pub(super) fn forget(module: JitModule, code: Range<usize>) {
    let handlers = &mut *handlers();
    if !code.is_empty() {
        handlers.code.remove(&code.start);
    }
    while let Some(&entry) = handlers.by_module.range((module, 0)..=(module, u64::MAX)).next() {
        handlers.by_module.remove(&entry);
        handlers.all.remove(&entry.1);
    }
}
