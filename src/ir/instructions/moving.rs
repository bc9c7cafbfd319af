//! Moving instructions within a function, with what typed mode has added for them.

use std::ptr::null_mut;

use crate::Pointers;
use crate::error::{Result, fail};
use crate::ir::value::class_of;
use crate::ir::{Block, Instruction, Opcode, Value};
use crate::sys::{self, LLVMValueRef, LcCursor};

impl Instruction<'_> {
    /// It was not erased, and `to` is another place in its function at which it may stand.
    pub(in crate::ir) fn move_to(self, to: &LcCursor) {
        let module = self.module();
        let from = self.cursor_before();
        let (from, conversions) = (Block::new(from.block, module), self.conversions_in_block());
        let is_at_head = self.as_phi().is_some() || self.is_pad();
        let edge = self.release_edge();
        // SAFETY: as above.
        unsafe { sys::lc_instruction_move(self.raw(), to, is_at_head) };
        if let Some(edge) = edge {
            self.adopt_edge(edge);
        }
        if let Some(phi) = self.as_phi() {
            phi.follow_split_edges();
        }
        if !conversions.is_empty()
            && let Some(after) = self.after_definition()
        {
            move_conversions(&conversions, after);
        }
        from.drop_if_holder();

        let mut indexes = module.state().indexes.borrow_mut();
        if self.opcode() == Opcode::Alloca {
            indexes.entry_allocas.remove(&to.function);
        } else if let Some(allocas) = indexes.entry_allocas.get_mut(&to.function) {
            allocas.follower = None;
        }
    }

    /// The instructions that convert its result, in their order.
    pub(in crate::ir) fn conversions_in_block(self) -> Vec<LLVMValueRef> {
        let module = self.module();
        if module.pointers() == Pointers::Opaque {
            return Vec::new();
        }
        let is_passed = |&raw: &LLVMValueRef| {
            !module.shows(raw)
                || class_of(raw) == sys::LC_VALUE_PHI
                || Instruction::new(module.value_from(raw)).is_pad()
        };
        // SAFETY: the instruction is live and in a block, whose list is read at once.
        let later = unsafe { sys::list(self.raw(), sys::LLVMGetNextInstruction) }.skip(1);
        let converts_it = |&raw: &LLVMValueRef| module.value_from(raw) == *self;
        later.take_while(is_passed).filter(converts_it).collect()
    }
}

/// The conversions are live, and may stand at the place, which may be before one of them.
fn move_conversions(conversions: &[LLVMValueRef], mut to: LcCursor) {
    for &step in conversions {
        // SAFETY: as above.
        unsafe {
            if step == to.before {
                to.before = sys::LLVMGetNextInstruction(step);
            } else {
                sys::lc_instruction_move(step, &to, false);
            }
        }
    }
}

impl<'m> Block<'m> {
    /// Splits it in two: an instruction and all after it move to a new block, which comes next and
    /// which this one then branches to. Phis that had an entry for this block have it for the new one.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let (entry, end) = (b.block(), Instruction::try_from(b.ret_void()?)?);
    /// let rest = entry.split_before(end, "rest")?;
    /// assert_eq!((entry.successors(), end.block()), (vec![rest], Some(rest)));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn split_before(self, first: Instruction<'m>, name: &str) -> Result<Block<'m>> {
        self.module().check_value(first.into())?;
        if first.attached_block()? != self {
            fail!(InvalidArgument, "`{first}` is not in the block `{}`", self.name());
        }
        if first.as_phi().is_some() || first.is_pad() {
            fail!(
                InvalidPosition,
                "the block `{}` cannot be split before its `{}`, which depends on its predecessors",
                self.name(),
                first.opcode()
            );
        }
        let rest = self.add_after(name)?;
        let terminator = self.terminator();
        let edge = terminator.and_then(Instruction::release_edge);
        // SAFETY: the instruction is in a block, and the new one is empty and of the same function.
        unsafe { sys::lc_block_split(first.raw(), rest.raw()) };
        if let (Some(terminator), Some(edge)) = (terminator, edge) {
            terminator.adopt_edge(edge);
        }
        let mut successors = rest.successors();
        successors.dedup();
        for to in successors {
            let source = self.module().edge_block(rest.raw(), to.raw()).unwrap_or(rest.raw());
            for phi in to.phis() {
                phi.move_entries(self.raw(), source);
            }
        }
        Ok(rest)
    }

    /// For a block that was not erased.
    pub(super) fn cursor_at_end(self) -> LcCursor {
        let (function, block) = (self.raw_function(), self.raw());
        LcCursor { function, block, before: null_mut(), location: null_mut() }
    }

    /// This block has become the entry in place of `old`, and has neither phis nor a pad.
    pub(super) fn take_over_as_entry(self, old: Block<'m>) {
        let module = self.module();
        let converts_param = |&raw: &LLVMValueRef| {
            Value::unconverted(module.value_from(raw)).class() == sys::LC_VALUE_ARGUMENT
        };
        let hidden = old.raw_instructions().take_while(|&raw| !module.shows(raw));
        let conversions: Vec<_> = hidden.filter(converts_param).collect();
        let before = self.raw_instructions().next().unwrap_or(null_mut());
        move_conversions(&conversions, LcCursor { before, ..self.cursor_at_end() });
        module.state().indexes.borrow_mut().entry_allocas.remove(&self.raw_function());
    }
}
