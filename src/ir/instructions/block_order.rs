//! The order of a function's blocks, which matters only in that the first is the entry.

use crate::error::{Result, fail};
use crate::ir::{Block, Function};
use crate::sys::{self, LLVMBasicBlockRef};

type Step = unsafe extern "C" fn(LLVMBasicBlockRef) -> LLVMBasicBlockRef;

/// The order of blocks.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
/// let [entry, exit] = ["entry", "exit"].map(|name| f.add_block(name));
/// let (body, test) = (exit.add_before("body")?, entry.add_after("test")?);
/// body.move_before(test)?;
/// assert!(f.blocks().eq([entry, body, test, exit]));
/// assert_eq!((body.previous(), body.next(), f.last_block()), (Some(entry), Some(test), Some(exit)));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Block<'m> {
    /// The block after it, as [`Function::blocks`] shows them.
    #[doc(alias = "get_next_basic_block")]
    pub fn next(self) -> Option<Block<'m>> {
        self.neighbour(sys::LLVMGetNextBasicBlock)
    }

    /// The block before it.
    #[doc(alias = "get_previous_basic_block")]
    pub fn previous(self) -> Option<Block<'m>> {
        self.neighbour(sys::LLVMGetPreviousBasicBlock)
    }

    fn neighbour(self, step: Step) -> Option<Block<'m>> {
        if self.raw_function().is_null() || self.is_detached() {
            return None;
        }
        let module = self.module();
        // SAFETY: the block is live and in a function, whose list is read at once.
        let mut others = unsafe { sys::list(self.raw(), step) }.skip(1);
        others.find(|&raw| module.shows_block(raw)).map(|raw| Block::new(raw, module))
    }

    /// Adds an empty block just after this one.
    #[doc(alias = "insert_basic_block_after")]
    #[track_caller]
    pub fn add_after(self, name: &str) -> Result<Block<'m>> {
        let block = self.listing_function()?.add_block(name);
        block.move_after(self).map(|()| block)
    }

    /// Adds an empty block just before this one. Before the entry, it becomes the entry.
    #[doc(alias = "prepend_basic_block")]
    #[track_caller]
    pub fn add_before(self, name: &str) -> Result<Block<'m>> {
        let block = self.listing_function()?.add_block(name);
        block.move_before(self).map(|()| block)
    }

    /// Moves it to just after another block of its function. Only the entry stays where it is.
    #[track_caller]
    pub fn move_after(self, other: Block<'m>) -> Result<()> {
        self.check_can_move_beside(other)?;
        if self != other {
            self.module().state().detached.borrow_mut().forget(self.raw());
            // SAFETY: both are live blocks of one function.
            unsafe { sys::LLVMMoveBasicBlockAfter(self.raw(), other.raw()) };
        }
        Ok(())
    }

    /// Moves it to just before another block of its function. Before the entry it becomes the entry,
    /// to which nothing may lead.
    #[track_caller]
    pub fn move_before(self, other: Block<'m>) -> Result<()> {
        self.check_can_move_beside(other)?;
        if self == other {
            return Ok(());
        }
        let becomes_entry = other.is_entry();
        if becomes_entry {
            self.check_address_not_taken()?;
            let first = self.first_instruction();
            if !self.sources().is_empty()
                || first.is_some_and(|first| first.is_pad() || first.as_phi().is_some())
            {
                fail!(
                    InvalidArgument,
                    "the block `{}` cannot become the entry: it has a predecessor, a phi or a pad",
                    self.name()
                );
            }
        }
        self.module().state().detached.borrow_mut().forget(self.raw());
        // SAFETY: both are live blocks of one function.
        unsafe { sys::LLVMMoveBasicBlockBefore(self.raw(), other.raw()) };
        if becomes_entry {
            self.take_over_as_entry(other);
        }
        Ok(())
    }

    #[track_caller]
    fn check_can_move_beside(self, other: Block<'m>) -> Result<()> {
        other.check_in(self.module(), self.live_function()?)?;
        other.listing_function()?;
        if self.is_entry() {
            fail!(InvalidArgument, "the entry block `{}` cannot be moved", self.name());
        }
        Ok(())
    }

    /// The function of a block that is neither erased nor detached.
    #[track_caller]
    fn listing_function(self) -> Result<Function<'m>> {
        let function = self.live_function()?;
        if self.is_detached() {
            fail!(InvalidPosition, "the block `{}` is detached", self.name());
        }
        Function::try_from(self.module().value_from(function))
    }
}

impl<'m> Function<'m> {
    /// The last of its [blocks](Self::blocks).
    #[doc(alias = "get_last_basic_block")]
    pub fn last_block(self) -> Option<Block<'m>> {
        let module = self.module();
        module.state().unverified.add(self.raw());
        // SAFETY: the function is live, and its list is read at once.
        let mut backwards = unsafe {
            sys::list(sys::LLVMGetLastBasicBlock(self.raw()), sys::LLVMGetPreviousBasicBlock)
        };
        backwards.find(|&raw| module.shows_block(raw)).map(|raw| Block::new(raw, module))
    }

    /// Moves one of its blocks, which may be [detached](Block::detach), to the end.
    #[doc(alias = "append_existing_basic_block")]
    #[track_caller]
    pub fn append_block(self, block: Block<'m>) -> Result<()> {
        block.check_in(self.module(), self.raw())?;
        match self.last_block() {
            Some(last) if last != block => block.move_after(last),
            _ => Ok(()),
        }
    }
}
