//! Uses, and changing IR that is already built.
//!
//! What is erased is only unlinked. It is freed once the module is borrowed mutably, so handles to
//! it stay valid, and using one is an error.

use std::collections::HashSet;

use super::block::raw_blocks;
use super::call::{STATEPOINT, STATEPOINT_TARGET};
use crate::Pointers;
use crate::error::{Result, fail};
use crate::ir::instructions::addressing::check_pointee;
use crate::ir::value::class_of;
use crate::ir::{Block, Call, Instruction, Opcode, Value};
use crate::sys::{self, LLVMValueRef, LcCursor};

/// One for each use of a value that keeps a list of them.
pub(in crate::ir) fn raw_users(value: LLVMValueRef) -> Vec<LLVMValueRef> {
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
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.i32(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?.named("x"); // i32
/// let same = b.add(x, module.constant(0))?;
/// let end = Instruction::try_from(b.ret(same)?)?;
/// assert_eq!(same.users()?, [end]);
/// same.replace_uses_with(x)?;
/// Instruction::try_from(same)?.erase()?;
/// assert_eq!(end.to_string(), "ret i32 %x");
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Value<'m> {
    /// The instructions that use this parameter, instruction or symbol, each once and in no
    /// particular order. Those that use a symbol inside a constant count. Other constants are
    /// shared and keep no list of users.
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
                    // SAFETY: the user is live.
                    module.state().unverified.add(unsafe { sys::lc_value_function(user) });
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
    /// [`replace_symbol`](crate::Module::replace_symbol) does so for a symbol. Where anything but
    /// an `alloca` replaces one, its lifetime markers are erased.
    #[doc(alias = "replace_all_uses_with")]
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
        old.check_token_heir(new)?;
        let mut users = old.users()?;
        if users.iter().any(|user| **user == new && user.as_phi().is_none()) {
            fail!(
                InvalidArgument,
                "{} uses {}, so it would use itself",
                new.describe(),
                old.describe()
            );
        }
        if old.is_alloca() && !new.is_alloca() {
            for marker in users.extract_if(.., |user| user.is_lifetime_marker()) {
                marker.unlink();
            }
        }
        // What LLVM's own replacement would miss: uses through conversions, and calls that become
        // direct.
        if self.module().pointers() == Pointers::Typed || new.function_behind().is_some() {
            for user in users {
                user.replace_operands(old, new);
            }
        }
        if let Some(new) = new.shared_conversion(old.ty()) {
            old.hand_over_uses(new);
        }
        Ok(())
    }

    /// LLVM takes on trust what sort of instruction a token comes from, and that the indices of a
    /// relocation fit its statepoint.
    #[track_caller]
    fn check_token_heir(self, new: Value<'m>) -> Result<()> {
        if !self.ty().is_token() || self == new {
            return Ok(());
        }
        let sort = |token: Value<'m>| {
            let source = token.as_instruction()?;
            let callee = source.as_call().and_then(Call::called_function);
            let is_of_statepoint =
                source.opcode() == Opcode::LandingPad || token.calls_intrinsic(STATEPOINT);
            (!is_of_statepoint).then_some((source.opcode(), callee))
        };
        if sort(self).is_none() || sort(self) != sort(new) {
            fail!(
                InvalidArgument,
                "{} cannot be replaced by {}: a token gives way only to one from the same sort of \
                 pad or the same intrinsic, and never if it is a statepoint's",
                self.describe(),
                new.describe()
            );
        }
        Ok(())
    }

    pub(in crate::ir) fn is_alloca(self) -> bool {
        self.as_instruction().map(Instruction::opcode) == Some(Opcode::Alloca)
    }

    /// Moves all uses, those in debug info too, to another value of this very type. Conversions
    /// stay, since a handle to one stands for this value.
    fn hand_over_uses(self, new: Value<'m>) {
        let mut conversions = raw_users(self.raw());
        conversions.retain(|&user| self.module().is_conversion(user));
        // SAFETY: both are live, distinct and of one LLVM type, and a conversion uses the value as
        // its first operand.
        unsafe {
            sys::LLVMReplaceAllUsesWith(self.raw(), new.raw());
            conversions.into_iter().for_each(|step| sys::LLVMSetOperand(step, 0, self.raw()));
        }
    }
}

/// Editing.
impl<'m> Instruction<'m> {
    /// Replaces one of the [operands](Self::operands) by a value of the same type.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.i32(), &[module.i32()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let x = f.param(0)?; // i32
    /// let end = Instruction::try_from(b.ret(x)?)?;
    /// end.set_operand(0, module.constant(1))?;
    /// assert_eq!(end.to_string(), "ret i32 1");
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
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
        self.operand_at(slot).check_token_heir(value)?;
        if self.is_lifetime_marker() && !value.is_alloca() {
            fail!(InvalidArgument, "{role} must be an `alloca`, and {} is not", value.describe());
        }
        if *self == value && self.as_phi().is_none() {
            fail!(InvalidArgument, "{} cannot use itself", value.describe());
        }
        if let Some(call) = self.as_call().filter(|call| call.callee_slot() == slot) {
            call.check_new_callee(value)?;
        }
        let is_address =
            matches!((self.opcode(), slot), (Opcode::Load | Opcode::Gep, 0) | (Opcode::Store, 1));
        if let Some(accessed) = self.stated_type().filter(|_| is_address) {
            check_pointee(&format!("`{}`", self.opcode()), accessed, value.ty())?;
        }
        self.put_operand(slot, value);
        Ok(())
    }

    fn is_lifetime_marker(self) -> bool {
        let callee = self.as_call().and_then(|call| call.callee().ok()?.as_function());
        callee.is_some_and(|callee| callee.name().starts_with("llvm.lifetime."))
    }

    fn replace_operands(self, old: Value<'m>, new: Value<'m>) {
        for slot in self.operand_slots() {
            if self.operand_at(slot) == old {
                self.put_operand(slot, new);
            }
        }
    }

    pub(in crate::ir) fn operand_is_fixed(self, slot: u32) -> bool {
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
        let is_callee = |call: &Call<'m>| {
            call.callee_slot() == slot
                || slot as usize == STATEPOINT_TARGET && call.calls_intrinsic(STATEPOINT)
        };
        if let Some(call) = self.as_call().filter(is_callee) {
            call.follow_callee();
        }
    }

    /// For an instruction that was not erased.
    pub(in crate::ir) fn cursor_before(self) -> LcCursor {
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
    #[doc(alias = "erase_from_basic_block")]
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
        block.drop_if_holder();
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

    pub(super) fn unlink(self) {
        // SAFETY: the instruction is live and in a block.
        unsafe { sys::lc_value_unlink(self.raw()) };
        self.module().state().unlinked.borrow_mut().push(self.raw());
    }
}

/// Editing.
impl Block<'_> {
    /// Takes a block out of its function, with its instructions and its entries in phis. Nothing
    /// else may branch to it or use those instructions.
    #[doc(alias = "delete")]
    #[track_caller]
    pub fn erase(self) -> Result<()> {
        self.live_function()?;
        if self.sources().iter().any(|&from| from != self) {
            fail!(InvalidArgument, "the block `{}` is still branched to", self.name());
        }
        self.check_address_not_taken()?;
        let is_other = |block| block != self.raw() && self.module().edge_ends(block).is_none();
        if self.is_entry() && raw_blocks(self.raw_function()).any(is_other) {
            fail!(
                InvalidArgument,
                "the entry block `{}` can be erased only as the last",
                self.name()
            );
        }
        self.check_results_stay_inside()?;

        self.join_split_edges();
        self.leave_phis();
        self.unlink();
        Ok(())
    }

    #[track_caller]
    pub(super) fn check_address_not_taken(self) -> Result<()> {
        // SAFETY: the block is live.
        if unsafe { sys::lc_block_has_address(self.raw()) } {
            fail!(InvalidArgument, "the address of the block `{}` was taken", self.name());
        }
        Ok(())
    }

    #[track_caller]
    fn check_results_stay_inside(self) -> Result<()> {
        for result in self.instructions() {
            if !self.has_all_uses_of(result.raw()) {
                fail!(
                    InvalidArgument,
                    "{}, in the block `{}`, is still used outside it",
                    result.describe(),
                    self.name()
                );
            }
        }
        Ok(())
    }

    /// A phi's use is on the edge that it belongs to, and that of a conversion where its own are.
    fn has_all_uses_of(self, value: LLVMValueRef) -> bool {
        let (module, mut pending, mut seen) = (self.module(), vec![value], HashSet::new());
        while let Some(value) = pending.pop() {
            // SAFETY: the value is a live instruction, so its users are instructions in blocks.
            unsafe {
                for used in sys::list(sys::LLVMGetFirstUse(value), sys::LLVMGetNextUse) {
                    let user = sys::LLVMGetUser(used);
                    if !module.shows(user) {
                        pending.extend(seen.insert(user).then_some(user));
                    } else if sys::LLVMGetInstructionParent(user) != self.raw()
                        && (class_of(user) != sys::LC_VALUE_PHI
                            || module.source_block(sys::lc_phi_block_of(used)) != self)
                    {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// Undoes the split of the edge from this block's `invoke`, which is about to go. What phis
    /// still take from that edge becomes this block's again.
    fn join_split_edges(self) {
        let module = self.module();
        for to in self.successors() {
            let Some(edge) = module.edge_block(self.raw(), to.raw()) else { continue };
            let edge = Block::new(edge, module);
            for phi in to.phis() {
                phi.move_entries(edge.raw(), self.raw());
            }
            if let Some(invoke) = self.raw_terminator() {
                // SAFETY: only the edge from an `invoke` is ever split.
                unsafe { sys::LLVMSetNormalDest(invoke, to.raw()) };
            }
            module.state().conversions.borrow_mut().forget_edge(edge.raw());
            edge.unlink();
        }
    }

    pub(super) fn unlink(self) {
        self.module().state().detached.borrow_mut().forget(self.raw());
        // SAFETY: the block is live and in a function, and only it branches to itself.
        unsafe { sys::lc_value_unlink(self.as_raw_value()) };
        self.module().state().unlinked.borrow_mut().push(self.as_raw_value());
    }
}
