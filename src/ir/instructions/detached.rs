//! Instructions and blocks that are out of their place for a while.
//!
//! LLVM crashes on a use of an instruction that has no block. So both stay in their function, out of
//! sight: a block where it is, and an instruction in a block of its own, its *holder*. Uses, operands
//! and edits then work as ever, and the function is refused until nothing is detached.

use std::collections::HashMap;

use super::block::raw_blocks;
use crate::Module;
use crate::error::{Result, fail};
use crate::ir::{Block, Function, Instruction, Opcode};
use crate::sys::{self, LLVMBasicBlockRef, LLVMValueRef};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Block,
    Holder,
}

#[derive(Default)]
pub(crate) struct Detached(HashMap<LLVMBasicBlockRef, Role>);

impl Detached {
    pub(super) fn has(&self, block: LLVMBasicBlockRef) -> bool {
        self.0.contains_key(&block)
    }

    pub(super) fn forget(&mut self, block: LLVMBasicBlockRef) {
        self.0.remove(&block);
    }

    /// For a function whose body is about to be freed.
    pub(super) fn forget_function(&mut self, function: LLVMValueRef) {
        if !self.0.is_empty() {
            for block in raw_blocks(function) {
                self.forget(block);
            }
        }
    }
}

/// Detaching. What is detached keeps its operands and its users, and still belongs to its function,
/// which is not [valid](Function::verify) until it is put back or erased.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.i32(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?; // i32
/// let square = Instruction::try_from(b.mul(x, x)?)?;
/// square.detach()?;
/// assert!(square.is_detached() && square.block().is_none());
/// let copy = b.insert(square.duplicate()?)?;
/// b.insert(square)?;
/// b.ret(b.add(square, copy)?)?;
/// f.verify()?;
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Instruction<'m> {
    /// Takes it out of its block, until [`Builder::insert`](crate::Builder::insert) gives it a place.
    #[doc(alias = "remove_from_basic_block")]
    #[track_caller]
    pub fn detach(self) -> Result<()> {
        let block = self.live_block()?;
        if !block.is_holder() {
            self.move_to(&block.new_holder().cursor_at_end());
        }
        Ok(())
    }

    /// Whether it is [detached](Self::detach).
    pub fn is_detached(self) -> bool {
        self.holding_block().is_some_and(Block::is_holder)
    }

    /// A detached copy, with the same operands, flags, metadata and location, and no name.
    #[doc(alias = "explicit_clone")]
    #[track_caller]
    pub fn duplicate(self) -> Result<Instruction<'m>> {
        let block = self.live_block()?;
        let holder = block.new_holder();
        // SAFETY: both are live and of one function.
        let raw = unsafe { sys::lc_instruction_copy(self.raw(), holder.raw()) };
        let copy = Instruction::new(crate::ir::Value::new(raw, self.ty()));
        if self.opcode() == Opcode::Invoke {
            // A block on a split edge belongs to the original.
            // SAFETY: the copy is a live `invoke`, and the block is of its function.
            unsafe { sys::LLVMSetNormalDest(raw, block.successors()[0].raw()) };
        }
        if let Some(phi) = copy.as_phi() {
            phi.follow_split_edges();
            for slot in 0..phi.len() {
                phi.list_under(phi.incoming_block(slot));
            }
        }
        Ok(copy)
    }

    /// The block of an instruction that is neither erased nor detached.
    #[track_caller]
    pub(in crate::ir) fn attached_block(self) -> Result<Block<'m>> {
        let block = self.live_block()?;
        if block.is_holder() {
            fail!(InvalidPosition, "the `{}` instruction is detached", self.opcode());
        }
        Ok(block)
    }
}

/// Detaching, as for [instructions](Instruction::detach).
impl<'m> Block<'m> {
    /// Takes it out of its function's [list](Function::blocks), until it is
    /// [moved](Self::move_after) or [appended](Function::append_block). It can still be built in.
    #[doc(alias = "remove_from_function")]
    #[track_caller]
    pub fn detach(self) -> Result<()> {
        self.live_function()?;
        if self.is_entry() {
            fail!(InvalidArgument, "the entry block `{}` cannot be detached", self.name());
        }
        self.module().state().detached.borrow_mut().0.insert(self.raw(), Role::Block);
        Ok(())
    }

    /// Whether it is [detached](Self::detach).
    pub fn is_detached(self) -> bool {
        self.role() == Some(Role::Block)
    }

    pub(in crate::ir) fn is_holder(self) -> bool {
        self.role() == Some(Role::Holder)
    }

    fn role(self) -> Option<Role> {
        self.module().state().detached.borrow().0.get(&self.raw()).copied()
    }

    /// In the function of this block, which was not erased.
    fn new_holder(self) -> Block<'m> {
        // SAFETY: the function is live.
        let holder =
            Block::new(unsafe { sys::lc_block_create(self.raw_function()) }, self.module());
        self.module().state().detached.borrow_mut().0.insert(holder.raw(), Role::Holder);
        holder.named("detached")
    }

    /// Follows when an instruction has left the block.
    pub(super) fn drop_if_holder(self) {
        if self.is_holder() {
            self.unlink();
        }
    }
}

impl Function<'_> {
    #[track_caller]
    pub(in crate::ir) fn check_nothing_detached(self) -> Result<()> {
        let module = self.module();
        if module.state().detached.borrow().0.is_empty() {
            return Ok(());
        }
        for block in raw_blocks(self.raw()).map(|raw| Block::new(raw, module)) {
            let what = match (block.role(), block.first_instruction()) {
                (None, _) => continue,
                (Some(Role::Holder), Some(instruction)) => format!("`{instruction}`"),
                (Some(_), _) => format!("the block `{}`", block.name()),
            };
            fail!(
                Verify,
                "the function `{}` is not valid: {what} is detached; put it back or erase it",
                self.name()
            );
        }
        Ok(())
    }
}

impl Module {
    #[track_caller]
    pub(in crate::ir) fn check_nothing_detached(&self) -> Result<()> {
        if !self.state().detached.borrow().0.is_empty() {
            for function in self.functions() {
                function.check_nothing_detached()?;
            }
        }
        Ok(())
    }
}
