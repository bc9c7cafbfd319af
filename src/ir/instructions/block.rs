//! Basic blocks.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::Module;
use crate::error::{Result, fail};
use crate::ir::value::{class_of, name_bytes};
use crate::ir::{Function, Instruction, Value};
use crate::sys::{self, LLVMBasicBlockRef, LLVMValueRef};

/// A run of instructions that ends in a terminator. [`Function::add_block`] makes one.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
/// let [entry, unused, end] = ["entry", "unused", "end"].map(|name| f.add_block(name));
/// let jump = Builder::at_end(entry).br(end)?;
/// assert_eq!((end.name(), end.function()), ("end".into(), Some(f)));
/// assert_eq!((entry.successors(), end.predecessors()), (vec![end], vec![entry]));
/// assert_eq!(entry.terminator(), jump.as_instruction());
/// assert_eq!(entry.instructions().count(), 1);
///
/// end.move_after(entry)?;
/// unused.erase()?;
/// assert!(f.blocks().eq([entry, end]));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias = "BasicBlock")]
#[derive(Clone, Copy)]
pub struct Block<'m> {
    raw: LLVMBasicBlockRef,
    module: &'m Module,
}

impl<'m> Block<'m> {
    /// `raw` is a live block of the module.
    #[inline]
    pub(crate) fn new(raw: LLVMBasicBlockRef, module: &'m Module) -> Self {
        Self { raw, module: module.pinned() }
    }

    /// The module that the block belongs to.
    #[doc(alias = "get_context")]
    #[inline]
    pub fn module(self) -> &'m Module {
        self.module
    }

    /// The name, or an empty string.
    #[doc(alias = "get_name")]
    pub fn name(self) -> String {
        sys::lossy(name_bytes(self.as_raw_value()))
    }

    /// Suggests a name, as [`Value::named`] does, and returns the block.
    #[doc(alias = "set_name")]
    pub fn named(self, name: &str) -> Self {
        self.module.hint_name(self.as_raw_value(), name);
        self
    }

    /// Its function, unless the block was erased.
    #[doc(alias = "get_parent")]
    pub fn function(self) -> Option<Function<'m>> {
        self.module.value_from(sys::non_null(self.raw_function())?).as_function()
    }

    /// The instructions that it has now, in order. Debug info and the conversions that typed mode
    /// added are left out, so the list is the same on every host and in both modes.
    #[doc(alias = "get_instructions")]
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> {
        let module = self.module;
        let shown: Vec<_> = self.raw_instructions().filter(|&raw| module.shows(raw)).collect();
        shown.into_iter().map(|raw| Instruction::new(module.value_from(raw)))
    }

    /// The first of its [instructions](Self::instructions).
    #[doc(alias = "get_first_instruction")]
    pub fn first_instruction(self) -> Option<Instruction<'m>> {
        self.first_shown(self.raw_instructions())
    }

    /// The last of its [instructions](Self::instructions).
    #[doc(alias = "get_last_instruction")]
    pub fn last_instruction(self) -> Option<Instruction<'m>> {
        // SAFETY: the block is live, and its list is read at once.
        self.first_shown(unsafe {
            sys::list(sys::LLVMGetLastInstruction(self.raw), sys::LLVMGetPreviousInstruction)
        })
    }

    /// The instruction whose result has this name.
    #[doc(alias = "get_instruction_with_name")]
    pub fn find_instruction(self, name: &str) -> Option<Instruction<'m>> {
        let has_name = |&raw: &LLVMValueRef| !name.is_empty() && name_bytes(raw) == name.as_bytes();
        self.first_shown(self.raw_instructions().filter(has_name))
    }

    fn first_shown(self, mut raws: impl Iterator<Item = LLVMValueRef>) -> Option<Instruction<'m>> {
        let raw = raws.find(|&raw| self.module.shows(raw))?;
        Some(Instruction::new(self.module.value_from(raw)))
    }

    /// The last instruction, if that ends the block.
    #[doc(alias = "get_terminator")]
    pub fn terminator(self) -> Option<Instruction<'m>> {
        Some(Instruction::new(self.module.value_from(self.raw_terminator()?)))
    }

    /// The blocks that its terminator can lead to, one for each edge.
    pub fn successors(self) -> Vec<Block<'m>> {
        let Some(end) = self.raw_terminator().filter(|_| !self.raw_function().is_null()) else {
            return Vec::new();
        };
        // SAFETY: the terminator is live and has its operands.
        let successors = unsafe {
            (0..sys::LLVMGetNumSuccessors(end)).map(|index| sys::LLVMGetSuccessor(end, index))
        };
        let past_edge = |raw| self.module.edge_ends(raw).map_or(raw, |(_, to)| to);
        successors.map(|raw| Block::new(past_edge(raw), self.module)).collect()
    }

    /// The blocks whose terminators can lead here, one for each edge.
    #[doc(alias = "get_first_use")]
    pub fn predecessors(self) -> Vec<Block<'m>> {
        let mut sources = self.sources();
        sources.retain(|source| !source.is_holder());
        sources
    }

    /// The predecessors, and the holders of detached terminators that lead here.
    pub(super) fn sources(self) -> Vec<Block<'m>> {
        crate::ir::instructions::edit::raw_users(self.as_raw_value())
            .into_iter()
            .filter(|&user| class_of(user) == sys::LC_VALUE_INSTRUCTION)
            // SAFETY: an instruction that uses something is in a block.
            .map(|user| self.module.source_block(unsafe { sys::LLVMGetInstructionParent(user) }))
            .collect()
    }

    /// Its address, for [`Builder::indirect_br`](crate::Builder::indirect_br).
    #[doc(alias = "get_address")]
    #[track_caller]
    pub fn address(self) -> Result<Value<'m>> {
        self.check_target(self.module, self.live_function()?)?;
        // SAFETY: the block is live, in that function, and not its entry.
        Ok(self.module.value_from(unsafe { sys::LLVMBlockAddress(self.raw_function(), self.raw) }))
    }

    #[inline]
    pub(crate) fn raw(self) -> LLVMBasicBlockRef {
        self.raw
    }

    #[inline]
    pub(crate) fn as_raw_value(self) -> LLVMValueRef {
        // A block is a value at the same address; the C API converts with this very cast.
        self.raw.cast()
    }

    /// Null if the block was erased.
    #[inline]
    pub(crate) fn raw_function(self) -> LLVMValueRef {
        // SAFETY: the block is live.
        unsafe { sys::LLVMGetBasicBlockParent(self.raw) }
    }

    #[inline]
    pub(crate) fn raw_terminator(self) -> Option<LLVMValueRef> {
        // SAFETY: the block is live.
        sys::non_null(unsafe { sys::LLVMGetBasicBlockTerminator(self.raw) })
    }

    /// Read it before printing the module, which may free debug calls.
    pub(crate) fn raw_instructions(self) -> impl Iterator<Item = LLVMValueRef> {
        raw_instructions(self.raw)
    }

    #[inline]
    pub(in crate::ir) fn is_entry(self) -> bool {
        // SAFETY: callers have checked that the block is in a function.
        unsafe { sys::LLVMGetPreviousBasicBlock(self.raw).is_null() }
    }

    #[inline]
    #[track_caller]
    pub(crate) fn live_function(self) -> Result<LLVMValueRef> {
        match sys::non_null(self.raw_function()) {
            Some(function) => Ok(function),
            None => fail!(InvalidHandle, "the block `{}` was erased", self.name()),
        }
    }

    #[inline]
    #[track_caller]
    pub(crate) fn check_in(self, module: &Module, function: LLVMValueRef) -> Result<()> {
        if self.raw_function() == function {
            Ok(())
        } else {
            self.explain_absence(module, function)
        }
    }

    #[cold]
    #[track_caller]
    fn explain_absence(self, module: &Module, function: LLVMValueRef) -> Result<()> {
        if !self.module.is(module) {
            fail!(InvalidHandle, "the block `{}` belongs to another module", self.name());
        }
        fail!(
            InvalidHandle,
            "the block `{}` belongs to the function `{}`, not to `{}`",
            self.name(),
            sys::lossy(name_bytes(self.live_function()?)),
            sys::lossy(name_bytes(function))
        )
    }

    /// Checks that a terminator of `function` may lead here.
    #[inline]
    #[track_caller]
    pub(crate) fn check_target(self, module: &Module, function: LLVMValueRef) -> Result<()> {
        // SAFETY: both are live.
        if unsafe { sys::lc_block_is_target(self.raw, function) } {
            Ok(())
        } else {
            self.explain_bad_target(module, function)
        }
    }

    #[cold]
    #[track_caller]
    fn explain_bad_target(self, module: &Module, function: LLVMValueRef) -> Result<()> {
        self.check_in(module, function)?;
        fail!(InvalidArgument, "nothing can branch to the entry block `{}`", self.name())
    }
}

/// Of a live function, those on split edges too.
pub(in crate::ir) fn raw_blocks(function: LLVMValueRef) -> impl Iterator<Item = LLVMBasicBlockRef> {
    // SAFETY: the function is live.
    unsafe { sys::list(sys::LLVMGetFirstBasicBlock(function), sys::LLVMGetNextBasicBlock) }
}

/// Of a live block.
pub(super) fn raw_instructions(block: LLVMBasicBlockRef) -> impl Iterator<Item = LLVMValueRef> {
    // SAFETY: the block is live.
    unsafe { sys::list(sys::LLVMGetFirstInstruction(block), sys::LLVMGetNextInstruction) }
}

impl Module {
    /// Whether walks show this instruction.
    pub(in crate::ir) fn shows(&self, instruction: LLVMValueRef) -> bool {
        class_of(instruction) != sys::LC_VALUE_DEBUG_CALL && !self.is_conversion(instruction)
    }

    /// Whether walks show this block.
    pub(in crate::ir) fn shows_block(&self, block: LLVMBasicBlockRef) -> bool {
        self.edge_ends(block).is_none() && !self.state().detached.borrow().has(block)
    }

    /// The block that the user sees an edge come from.
    pub(in crate::ir) fn source_block(&self, raw: LLVMBasicBlockRef) -> Block<'_> {
        Block::new(self.edge_ends(raw).map_or(raw, |(from, _)| from), self)
    }
}

impl PartialEq for Block<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl Eq for Block<'_> {}

impl Hash for Block<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.raw.hash(state);
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`label %{}`", self.name())
    }
}
