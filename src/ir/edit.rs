//! Uses, and changing IR that is already built.
//!
//! What is erased is only unlinked. It is freed once the module is borrowed mutably, so handles to
//! it stay valid, and using one is an error.

use std::collections::HashSet;

use super::value::class_of;
use super::{Block, Instruction, Phi, Value};
use crate::error::{Result, fail};
use crate::sys::{self, LLVMValueRef, LcCursor};

/// One for each use of a value that keeps a list of them.
pub(super) fn raw_users(value: LLVMValueRef) -> Vec<LLVMValueRef> {
    // SAFETY: the value is live, and the list is read at once.
    let mut users: Vec<_> = unsafe {
        sys::list(sys::LLVMGetFirstUse(value), sys::LLVMGetNextUse)
            .map(|used| sys::LLVMGetUser(used))
            .collect()
    };
    users.reverse();
    users
}

/// Uses.
impl<'m> Value<'m> {
    /// The instructions that use this parameter, instruction or symbol, each once. Those that use
    /// a symbol inside a constant count. Other constants are shared and keep no list of users.
    #[track_caller]
    pub fn users(self) -> Result<Vec<Instruction<'m>>> {
        let (value, module) = (self.unconverted(), self.module());
        if matches!(value.class(), sys::LC_VALUE_CONSTANT | sys::LC_VALUE_INLINE_ASM) {
            fail!(InvalidArgument, "{} keeps no list of its users", self.describe());
        }
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let mut pending = raw_users(value.raw());
        pending.reverse();
        while let Some(user) = pending.pop() {
            match class_of(user) {
                _ if !seen.insert(user) => {}
                sys::LC_VALUE_INSTRUCTION | sys::LC_VALUE_PHI if module.shows(user) => {
                    found.push(Instruction::new(module.value_from(user)));
                }
                sys::LC_VALUE_INSTRUCTION | sys::LC_VALUE_CONSTANT => {
                    pending.extend(raw_users(user).into_iter().rev());
                }
                _ => {}
            }
        }
        Ok(found)
    }

    /// Makes every user of this parameter or instruction use another value of its type.
    /// [`Module::replace`](crate::Module::replace) does so for a symbol.
    #[track_caller]
    pub fn replace_uses_with(self, replacement: impl Into<Value<'m>>) -> Result<()> {
        let (old, new) = (self.unconverted(), replacement.into());
        let Some(function) = old.function() else {
            old.check_usable(self.module(), std::ptr::null_mut())?;
            fail!(
                InvalidArgument,
                "the uses of the constant {} cannot be replaced",
                old.describe()
            );
        };
        new.check_usable(self.module(), function.raw())?;
        new.check_type(old.ty(), format_args!("the replacement of {}", old.describe()))?;
        if old == new {
            return Ok(());
        }
        let users = old.users()?;
        if users.iter().any(|user| **user == new && user.as_phi().is_none()) {
            fail!(
                InvalidArgument,
                "{} uses {}, so it would use itself",
                new.describe(),
                old.describe()
            );
        }
        let same_type = if old.ty().raw() == new.ty().raw() {
            Some(new)
        } else {
            new.converted_constant(old.ty())
        };
        if let Some(new) = same_type {
            // SAFETY: both are live, distinct and of one LLVM type.
            unsafe { sys::LLVMReplaceAllUsesWith(old.raw(), new.raw()) };
            return Ok(());
        }
        for user in users {
            for slot in user.operand_slots() {
                if user.operand_at(slot) == old {
                    user.put_operand(slot, new);
                }
            }
        }
        Ok(())
    }
}

/// Editing.
impl<'m> Instruction<'m> {
    /// Replaces one of the [operands](Self::operands) by a value of the same type.
    #[track_caller]
    pub fn set_operand(self, index: usize, value: impl Into<Value<'m>>) -> Result<()> {
        let value = value.into();
        value.check_usable(self.module(), self.live_block()?.raw_function())?;
        let Some(&slot) = self.operand_slots().get(index) else {
            fail!(InvalidArgument, "the `{}` instruction has no operand {index}", self.opcode());
        };
        let role = format!("operand {index} of the `{}` instruction", self.opcode());
        value.check_type(self.operand_at(slot).ty(), &role)?;
        if self.operand_is_fixed(slot) {
            fail!(InvalidArgument, "{role} is part of its meaning; build a new instruction");
        }
        if *self == value && self.as_phi().is_none() {
            fail!(InvalidArgument, "{} cannot use itself", value.describe());
        }
        if let Some(call) = self.as_call().filter(|call| call.callee_slot() == slot) {
            call.check_new_callee(value)?;
        }
        self.put_operand(slot, value);
        Ok(())
    }

    pub(super) fn operand_is_fixed(self, slot: u32) -> bool {
        // SAFETY: callers have checked that the instruction was not erased, and know the slot.
        unsafe { sys::lc_operand_is_fixed(self.raw(), slot) }
    }

    /// `value` is usable here, and its type equals that of the operand.
    fn put_operand(self, slot: u32, value: Value<'m>) {
        if let Some(phi) = self.as_phi() {
            return phi.replace_incoming(slot, value);
        }
        let value = value.converted(self.operand_at(slot).ty(), &self.cursor_before());
        // SAFETY: the instruction has that operand, of this very type.
        unsafe { sys::LLVMSetOperand(self.raw(), slot, value.raw()) };
        if let Some(call) = self.as_call().filter(|call| call.callee_slot() == slot) {
            call.take_callee_convention();
        }
    }

    /// For an instruction that was not erased.
    pub(super) fn cursor_before(self) -> LcCursor {
        // SAFETY: the instruction is live and in a block.
        unsafe {
            LcCursor {
                function: sys::lc_value_function(self.raw()),
                block: sys::LLVMGetInstructionParent(self.raw()),
                before: self.raw(),
                location: sys::debuginfo::LLVMInstructionGetDebugLoc(self.raw()),
            }
        }
    }

    /// Takes an instruction whose result is unused out of its block.
    #[track_caller]
    pub fn erase(self) -> Result<()> {
        let block = self.live_block()?;
        if let Some(user) = self.users()?.into_iter().find(|&user| user != self) {
            fail!(InvalidArgument, "{} is still used by `{user}`", self.describe());
        }
        if block.raw_terminator() == Some(self.raw()) {
            block.join_split_edges();
        }
        self.unlink_conversions();
        self.unlink();
        Ok(())
    }

    /// All that still uses the instruction is unused conversions of it.
    fn unlink_conversions(self) {
        let mut pending = raw_users(self.raw());
        let mut seen = HashSet::from([self.raw()]);
        while let Some(user) = pending.pop() {
            if seen.insert(user) {
                pending.extend(raw_users(user));
                Instruction::new(self.module().value_from(user)).unlink();
            }
        }
    }

    fn unlink(self) {
        // SAFETY: the instruction is live and in a block.
        unsafe { sys::lc_value_unlink(self.raw()) };
        self.module().state().unlinked.borrow_mut().push(self.raw());
    }
}

/// Editing.
impl Block<'_> {
    /// Takes a block out of its function, with its instructions and its entries in phis. Nothing
    /// else may branch to it or use those instructions.
    #[track_caller]
    pub fn erase(self) -> Result<()> {
        self.live_function()?;
        if self.predecessors().iter().any(|&from| from != self) {
            fail!(InvalidArgument, "the block `{}` is still branched to", self.name());
        }
        if raw_users(self.as_raw_value())
            .iter()
            .any(|&user| class_of(user) == sys::LC_VALUE_CONSTANT)
        {
            fail!(InvalidArgument, "the address of the block `{}` was taken", self.name());
        }
        let blocks: Vec<_> =
            self.function().iter().flat_map(|function| function.blocks()).collect();
        if self.is_entry() && blocks.len() > 1 {
            fail!(
                InvalidArgument,
                "the entry block `{}` can be erased only as the last",
                self.name()
            );
        }
        self.check_results_stay_inside()?;

        self.join_split_edges();
        for phi in blocks.iter().flat_map(|block| block.phis()) {
            // SAFETY: both are live.
            unsafe { sys::lc_phi_remove(phi.raw(), self.raw()) };
        }
        self.unlink();
        Ok(())
    }

    #[track_caller]
    fn check_results_stay_inside(self) -> Result<()> {
        for raw in self.raw_instructions().filter(|&raw| class_of(raw) != sys::LC_VALUE_DEBUG_CALL)
        {
            let result = self.module().value_from(raw);
            for user in raw_users(raw) {
                let user = Instruction::new(self.module().value_from(user));
                let only_on_own_edges = |phi: Phi<'_>| {
                    phi.incoming().is_ok_and(|all| {
                        all.iter().all(|&(value, from)| from == self || value != result)
                    })
                };
                let inside = user
                    .block()
                    .is_some_and(|block| self.module().source_block(block.raw()) == self);
                let stays = match user.as_phi() {
                    _ if inside => true,
                    _ if self.module().is_conversion(user.raw()) => {
                        raw_users(user.raw()).is_empty()
                    }
                    Some(phi) => only_on_own_edges(phi),
                    None => false,
                };
                if !stays {
                    fail!(
                        InvalidArgument,
                        "{}, in the block `{}`, is still used outside it",
                        result.describe(),
                        self.name()
                    );
                }
            }
        }
        Ok(())
    }

    /// Undoes the split of the edge from this block's `invoke`, which is about to go. What phis
    /// still take from that edge becomes this block's again.
    fn join_split_edges(self) {
        let module = self.module();
        for to in self.successors() {
            let Some(edge) = module.edge_block(self.raw(), to.raw()) else { continue };
            let edge = Block::new(edge, module);
            for phi in to.phis() {
                phi.move_incoming(edge, self);
            }
            if let Some(invoke) = self.raw_terminator() {
                // SAFETY: only the edge from an `invoke` is ever split.
                unsafe { sys::LLVMSetNormalDest(invoke, to.raw()) };
            }
            module.forget_edge_block(edge.raw());
            edge.unlink();
        }
    }

    fn unlink(self) {
        // SAFETY: the block is live and in a function, and only it branches to itself.
        unsafe { sys::lc_value_unlink(self.as_raw_value()) };
        self.module().state().unlinked.borrow_mut().push(self.as_raw_value());
    }
}
