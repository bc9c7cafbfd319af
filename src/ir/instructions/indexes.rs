//! What a module remembers of large functions, so that an edit need not search them.
//!
//! All of it can be found again, and it is dropped whenever a body may be freed.

use std::collections::{HashMap, HashSet};

use super::phi_entries::Slots;
use crate::Module;
use crate::sys::{self, LLVMBasicBlockRef, LLVMValueRef};

#[derive(Default)]
pub(crate) struct Indexes {
    /// Under their function.
    pub entry_allocas: HashMap<LLVMValueRef, EntryAllocas>,
    /// The cases of each switch that has many.
    pub cases: HashMap<LLVMValueRef, HashSet<LLVMValueRef>>,
    /// The entries of each phi that has many.
    pub slots: HashMap<LLVMValueRef, Slots>,
    /// The phis that have or had an entry for a block, which LLVM does not count as a use of it.
    pub phis_of: HashMap<LLVMBasicBlockRef, Vec<LLVMValueRef>>,
    /// The functions for whose blocks `phis_of` is whole.
    pub with_listed_phis: HashSet<LLVMValueRef>,
}

/// Where the next `entry_alloca` of a function need not search.
#[derive(Default)]
pub(crate) struct EntryAllocas {
    /// Oldest first. Any may have been erased.
    pub made: Vec<LLVMValueRef>,
    /// An instruction that is known to come after the latest and after any to come.
    pub follower: Option<LLVMValueRef>,
}

impl Module {
    /// Comes before the body of a live symbol is freed.
    pub(in crate::ir) fn forget_body(&self, symbol: LLVMValueRef) {
        // SAFETY: the symbol is live.
        if unsafe { sys::LLVMIsAFunction(symbol).is_null() || sys::LLVMIsDeclaration(symbol) != 0 }
        {
            return;
        }
        self.state().conversions.borrow_mut().forget_function(symbol);
        self.state().detached.borrow_mut().forget_function(symbol);
        self.forget_indexes();
    }

    pub(in crate::ir) fn forget_indexes(&self) {
        self.state().indexes.take();
        self.state().lists_phis.set(false);
    }
}
