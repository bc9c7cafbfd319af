//! Changing where a terminator leads. In typed mode the edge from an `invoke` may have a block of
//! [conversions](super::conversions) on it, which goes with the `invoke`.

use std::collections::HashSet;

use crate::error::{Result, fail};
use crate::ir::{Block, Instruction, Opcode, Phi};
use crate::sys::{self, LLVMBasicBlockRef};

/// The block on a split edge, and the block that it leads to.
pub(super) struct SplitEdge {
    block: LLVMBasicBlockRef,
    to: LLVMBasicBlockRef,
}

impl<'m> Instruction<'m> {
    /// Makes a terminator lead to another block, in place of one of the
    /// [successors](Block::successors). Phis stay as they are.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let [old, new] = ["old", "new"].map(|name| f.add_block(name));
    /// Instruction::try_from(b.br(old)?)?.set_successor(0, new)?;
    /// assert_eq!(b.block().successors(), [new]);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn set_successor(self, index: usize, to: Block<'m>) -> Result<()> {
        let block = self.live_block()?;
        // SAFETY: the instruction is a live terminator.
        let count = self.is_terminator().then(|| unsafe { sys::LLVMGetNumSuccessors(self.raw()) });
        if index >= count.unwrap_or(0) as usize {
            fail!(InvalidArgument, "the `{}` instruction has no successor {index}", self.opcode());
        }
        to.check_target(self.module(), block.raw_function())?;
        self.check_can_lead_to(index, to)?;
        self.put_successor(index, to);
        Ok(())
    }

    #[track_caller]
    fn check_can_lead_to(self, index: usize, to: Block<'m>) -> Result<()> {
        match self.opcode() {
            Opcode::CallBr => fail!(Unsupported, "the labels of a `callbr` cannot be changed"),
            Opcode::Invoke if self.live_block()?.successors()[1 - index] == to => fail!(
                InvalidArgument,
                "`invoke` cannot both return and unwind to the block `{}`",
                to.name()
            ),
            _ => Ok(()),
        }
    }

    /// The terminator has that successor, and may lead to the block.
    fn put_successor(self, index: usize, to: Block<'m>) {
        let edge = if index == 0 { self.release_edge() } else { None };
        // SAFETY: as above. The block on a split edge ends in a branch.
        unsafe {
            let Some(SplitEdge { block, .. }) = edge else {
                return sys::LLVMSetSuccessor(self.raw(), index as u32, to.raw());
            };
            sys::LLVMSetSuccessor(sys::LLVMGetBasicBlockTerminator(block), 0, to.raw());
            self.adopt_edge(SplitEdge { block, to: to.raw() });
        }
    }

    /// If it is an `invoke` whose edge is split, gives the entries of phis for that edge back to
    /// its block and forgets the edge, until [`adopt_edge`](Self::adopt_edge).
    pub(super) fn release_edge(self) -> Option<SplitEdge> {
        let module = self.module();
        if !module.has_split_edges() || self.opcode() != Opcode::Invoke {
            return None;
        }
        // SAFETY: the `invoke` is live, and was not erased.
        let block = unsafe { sys::LLVMGetNormalDest(self.raw()) };
        let (from, to) = module.edge_ends(block)?;
        for phi in Block::new(to, module).phis() {
            phi.move_entries(block, from);
        }
        module.state().conversions.borrow_mut().forget_edge(block);
        Some(SplitEdge { block, to })
    }

    pub(super) fn adopt_edge(self, SplitEdge { block, to }: SplitEdge) {
        let (module, from) = (self.module(), self.cursor_before().block);
        for phi in Block::new(to, module).phis() {
            phi.move_entries(from, block);
        }
        module.state().conversions.borrow_mut().add_edge(block, from, to);
    }
}

impl Phi<'_> {
    /// Makes the entries of a phi that has come to another block name the edges into that one.
    pub(super) fn follow_split_edges(self) {
        let (module, own) = (self.module(), self.cursor_before().block);
        if !module.has_split_edges() {
            return;
        }
        for slot in 0..self.len() {
            let named = self.incoming_block(slot);
            let source = module.source_block(named).raw();
            let wanted = module.edge_block(source, own).unwrap_or(source);
            if wanted != named {
                self.move_entries(named, wanted);
            }
        }
    }
}

impl<'m> Block<'m> {
    /// Makes every terminator that leads here lead to another block. Phis stay as they are.
    #[doc(alias = "replace_all_uses_with")]
    #[track_caller]
    pub fn replace_uses_with(self, other: Block<'m>) -> Result<()> {
        other.check_target(self.module(), self.live_function()?)?;
        if self == other {
            return Ok(());
        }
        self.check_address_not_taken()?;
        let (mut edges, mut seen) = (Vec::new(), HashSet::new());
        for source in self.sources().into_iter().filter(|source| seen.insert(source.raw())) {
            let Some(terminator) = source.terminator() else { continue };
            for (index, to) in source.successors().into_iter().enumerate() {
                if to == self {
                    terminator.check_can_lead_to(index, other)?;
                    edges.push((terminator, index));
                }
            }
        }
        for (terminator, index) in edges {
            terminator.put_successor(index, other);
        }
        Ok(())
    }
}
