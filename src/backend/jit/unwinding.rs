//! The tables through which exceptions unwind compiled code.
//!
//! Before GCC 13, libgcc keeps them in a list with the latest first, and walks it to remove one.
//! Removing many old modules would take quadratic time. So a table that is deep in the list stays
//! registered, with its page of code, until it is near the front or too many have piled up.

use std::collections::{BTreeMap, BTreeSet};

use super::memory::{Allocation, Memory};
use crate::sys;

/// How far down the list a table is removed at once.
const SHORT_WALK: usize = 64;
/// More code than this is worth any walk.
const MUCH_CODE: usize = 64 << 10;

/// The tables of one object, which lie in its code.
#[derive(Clone, Copy)]
pub(super) struct Frames {
    start: usize,
    len: usize,
}

impl Frames {
    pub fn new(bytes: sys::LcStr) -> Option<Self> {
        (bytes.len != 0).then(|| Self { start: bytes.data.expose_provenance(), len: bytes.len })
    }

    /// # Safety
    /// They are linked and in memory, and registered unless `add` is set.
    unsafe fn register(self, add: bool) {
        let data = std::ptr::with_exposed_provenance(self.start);
        // SAFETY: as the caller promises.
        unsafe { sys::lc_frames_register(sys::LcStr { data, len: self.len }, add) }
    }
}

/// Names what [`Unwinding::register`] was given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Registration(u64);

/// It must be dropped before the memory that its tables are in.
#[derive(Default)]
pub(super) struct Unwinding {
    /// With the code of a module that was removed.
    registered: BTreeMap<Registration, (Frames, Allocation)>,
    removed: BTreeSet<Registration>,
    most_in_use: usize,
    serial: u64,
}

impl Unwinding {
    /// # Safety
    /// The tables are linked, and their memory is freed only by [`remove`](Self::remove).
    pub unsafe fn register(&mut self, frames: Frames) -> Registration {
        // SAFETY: as the caller promises.
        unsafe { frames.register(true) };
        self.serial += 1;
        self.registered.insert(Registration(self.serial), (frames, Allocation::default()));
        self.most_in_use = self.most_in_use.max(self.registered.len() - self.removed.len());
        Registration(self.serial)
    }

    /// Frees the code that holds the tables, now or later.
    pub fn remove(&mut self, which: Registration, code: Allocation, memory: &mut Memory) {
        let is_much = code.code().len() > MUCH_CODE;
        self.registered.entry(which).and_modify(|(_, held)| *held = code);
        self.removed.insert(which);
        if is_much {
            self.free(which, memory);
        }
        let are_too_many = self.removed.len() > self.most_in_use;
        while let Some(&latest) = self.removed.last()
            && (are_too_many || self.registered.range(latest..).nth(SHORT_WALK).is_none())
        {
            self.free(latest, memory);
        }
    }

    fn free(&mut self, which: Registration, memory: &mut Memory) {
        self.removed.remove(&which);
        if let Some((frames, code)) = self.registered.remove(&which) {
            // SAFETY: they are registered, and their memory goes after them.
            unsafe { frames.register(false) };
            memory.free(code);
        }
    }
}

impl Drop for Unwinding {
    fn drop(&mut self) {
        for (frames, _) in self.registered.values().rev() {
            // SAFETY: they are registered, and their memory is dropped later.
            unsafe { frames.register(false) };
        }
    }
}
