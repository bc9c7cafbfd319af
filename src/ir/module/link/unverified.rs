//! Which functions may have changed since the last link, so that the next need not verify all.
//!
//! A link leaves no handle, and a body changes only through a handle to one of its blocks or
//! instructions. The few calls that lead from a symbol to those report here.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use crate::Module;
use crate::error::Result;
use crate::sys::LLVMValueRef;

#[derive(Default)]
pub(crate) struct Unverified {
    /// If not, anything may have changed.
    is_known: Cell<bool>,
    functions: RefCell<HashSet<LLVMValueRef>>,
}

impl Unverified {
    #[inline]
    pub fn add(&self, function: LLVMValueRef) {
        if self.is_known.get() {
            self.insert(function);
        }
    }

    #[cold]
    fn insert(&self, function: LLVMValueRef) {
        self.functions.borrow_mut().insert(function);
    }

    /// For a function that is about to be freed.
    pub fn remove(&self, function: LLVMValueRef) {
        self.functions.borrow_mut().remove(&function);
    }

    pub fn add_all(&self) {
        self.functions.take();
        self.is_known.set(false);
    }

    pub(super) fn clear(&self) {
        self.functions.take();
        self.is_known.set(true);
    }
}

impl Module {
    #[track_caller]
    pub(super) fn verify_for_link(&self) -> Result<()> {
        self.complete_lists();
        let unverified = &self.state().unverified;
        let is_valid = |&raw: &LLVMValueRef| {
            self.symbol_from(raw).as_function().is_some_and(|function| function.verify().is_ok())
        };
        if unverified.is_known.get() && unverified.functions.borrow().iter().all(is_valid) {
            return Ok(());
        }
        self.verify()
    }
}
