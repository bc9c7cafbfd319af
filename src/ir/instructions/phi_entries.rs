//! Finding and changing a phi's entries by their block, in a time that does not grow with them.
//!
//! The phis here were not erased, and the blocks are LLVM's: that on a split edge counts.

use std::collections::HashMap;

use crate::ir::value::class_of;
use crate::ir::{Block, Phi};
use crate::sys::{self, LLVMBasicBlockRef, LLVMValueRef};

/// Where a phi has its entries for each block.
#[derive(Default)]
pub(crate) struct Slots {
    len: u32,
    of: HashMap<LLVMBasicBlockRef, Vec<u32>>,
}

impl Slots {
    fn push(&mut self, block: LLVMBasicBlockRef) {
        self.of.entry(block).or_default().push(self.len);
        self.len += 1;
    }

    /// The last entry, which is for `block`, takes the place of one that goes.
    fn move_last(&mut self, block: LLVMBasicBlockRef, to: u32) {
        self.len -= 1;
        let mut slots = self.of.get_mut(&block).into_iter().flatten();
        if let Some(last) = slots.rfind(|slot| **slot == self.len) {
            *last = to;
        }
    }
}

impl Phi<'_> {
    pub(super) fn len(self) -> u32 {
        // SAFETY: the phi is live.
        unsafe { sys::LLVMCountIncoming(self.raw()) }
    }

    pub(super) fn incoming_block(self, slot: u32) -> LLVMBasicBlockRef {
        // SAFETY: callers know that the phi has that entry.
        unsafe { sys::LLVMGetIncomingBlock(self.raw(), slot) }
    }

    /// `None` for a phi with few entries.
    fn with_slots<R>(self, work: impl FnOnce(&mut Slots) -> R) -> Option<R> {
        let len = self.len();
        if len < sys::LC_MANY_ENTRIES {
            return None;
        }
        let mut indexes = self.module().state().indexes.borrow_mut();
        let slots = indexes.slots.entry(self.raw()).or_default();
        if slots.len != len {
            *slots = Slots::default();
            for slot in 0..len {
                slots.push(self.incoming_block(slot));
            }
        }
        Some(work(slots))
    }

    fn search(self, block: LLVMBasicBlockRef) -> impl Iterator<Item = u32> {
        (0..self.len()).filter(move |&slot| self.incoming_block(slot) == block)
    }

    pub(super) fn slots_for(self, block: LLVMBasicBlockRef) -> Vec<u32> {
        self.with_slots(|slots| slots.of.get(&block).cloned().unwrap_or_default())
            .unwrap_or_else(|| self.search(block).collect())
    }

    pub(super) fn value_for(self, block: LLVMBasicBlockRef) -> Option<LLVMValueRef> {
        let indexed = self.with_slots(|slots| slots.of.get(&block).map(|slots| slots[0]));
        Some(self.raw_operand(indexed.unwrap_or_else(|| self.search(block).next())?))
    }

    /// The value has the phi's very type, and all are of one function.
    pub(super) fn add_entry(self, value: LLVMValueRef, block: LLVMBasicBlockRef) {
        self.with_slots(|slots| slots.push(block));
        // SAFETY: as above.
        unsafe { sys::lc_phi_add(self.raw(), value, block) };
        self.list_under(block);
    }

    pub(super) fn remove_entries(self, block: LLVMBasicBlockRef) {
        let mut doomed = self.slots_for(block);
        doomed.sort_unstable();
        let was_indexed = self.with_slots(|slots| slots.of.remove(&block)).is_some();
        for slot in doomed.into_iter().rev() {
            let last = self.incoming_block(self.len() - 1);
            let keeps_order = self.with_slots(|slots| slots.move_last(last, slot)).is_none();
            // SAFETY: the phi has that entry, since only later ones have gone.
            unsafe { sys::lc_phi_remove(self.raw(), slot, keeps_order) };
        }
        if was_indexed && self.len() < sys::LC_MANY_ENTRIES {
            self.module().state().indexes.borrow_mut().slots.remove(&self.raw());
        }
    }

    /// Gives the entries for one block to another of the same function.
    pub(super) fn move_entries(self, from: LLVMBasicBlockRef, to: LLVMBasicBlockRef) {
        let moved = self.slots_for(from);
        if moved.is_empty() {
            return;
        }
        self.with_slots(|slots| {
            slots.of.remove(&from);
            slots.of.entry(to).or_default().extend(&moved);
        });
        for slot in moved {
            // SAFETY: the phi has that entry, and the block is live.
            unsafe { sys::lc_phi_set_block(self.raw(), slot, to) };
        }
        self.list_under(to);
    }

    /// Follows each new entry.
    #[inline]
    pub(super) fn list_under(self, block: LLVMBasicBlockRef) {
        #[cold]
        fn list(phi: Phi<'_>, block: Block<'_>) {
            let mut indexes = phi.module().state().indexes.borrow_mut();
            if indexes.with_listed_phis.contains(&block.raw_function()) {
                indexes.phis_of.entry(block.raw()).or_default().push(phi.raw());
            }
        }
        if self.module().state().lists_phis.get() {
            list(self, Block::new(block, self.module()));
        }
    }
}

impl Block<'_> {
    /// Takes a block that was not erased out of all phis, even those that it does not lead to.
    pub(super) fn leave_phis(self) {
        let module = self.module();
        self.list_phis_of_function();
        let listed = module.state().indexes.borrow_mut().phis_of.remove(&self.raw());
        let listed = listed.into_iter().flatten().map(|raw| Phi::new(module.value_from(raw)));
        // The lists lack what was added through raw handles.
        let mut successors = self.successors();
        successors.dedup();
        for phi in listed.chain(successors.into_iter().flat_map(Block::phis)) {
            if !phi.is_erased() {
                phi.remove_entries(self.raw());
            }
        }
    }

    fn list_phis_of_function(self) {
        let module = self.module();
        let mut indexes = module.state().indexes.borrow_mut();
        if !indexes.with_listed_phis.insert(self.raw_function()) {
            return;
        }
        module.state().lists_phis.set(true);
        for block in super::block::raw_blocks(self.raw_function()) {
            let instructions = Block::new(block, module).raw_instructions();
            for raw in instructions.take_while(|&raw| class_of(raw) == sys::LC_VALUE_PHI) {
                let phi = Phi::new(module.value_from(raw));
                for slot in 0..phi.len() {
                    indexes.phis_of.entry(phi.incoming_block(slot)).or_default().push(raw);
                }
            }
        }
    }
}
