//! Building instructions.
//!
//! Each call checks everything first and changes the IR last, so a failed call changes nothing.
//! Once [`Builder::admit`] has passed, the cursor may take an instruction and the operands are
//! live and usable there; the `unsafe` blocks in this folder call that *admitted*.

mod aggregates;
mod arithmetic;
mod assembly;
mod atomics;
mod batched;
mod calls;
mod casts;
mod control;
mod coroutines;
mod exceptions;
mod folding;
mod funclets;
mod heap;
mod inserting;
pub(super) mod intrinsic_rules;
mod intrinsics;
mod math;
mod memory;
mod shorthands;
mod statepoints;
mod transcendental;

use std::cell::Cell;
use std::fmt;
use std::ptr::null_mut;

pub use arithmetic::{FloatPredicate, IntPredicate};
pub use assembly::InlineAsm;
pub use atomics::AtomicOp;
pub use batched::Addresses;
pub use exceptions::Clause;
pub use math::Reduction;
pub use statepoints::Statepoint;

use super::value::class_of;
use super::{Block, Function, Instruction, Type, Value};
use crate::Module;
use crate::error::{Result, fail};
use crate::sys::{self, LcCursor};

/// A place in a function at which instructions are added.
///
/// Every call checks its operands and returns an error that names the cause and the caller's line,
/// leaving the IR as it was. Nothing is folded [unless you ask](Self::set_folding): `add` of two
/// constants is an instruction on every host. Calls that go through a pointer take the type, and in
/// typed mode the builder adds the conversions that LLVM needs, so one source serves both modes.
///
/// ```
/// use llvm_compat::{Builder, ErrorKind, Module};
///
/// let module = Module::new("double");
/// let int = module.i32();
/// let double = module.add_function("double", module.fn_type(int, &[int.pointer()])?)?;
/// let b = Builder::at_end(double.add_block("entry"));
/// let x = b.load(int, double.param(0)?)?;
/// assert_eq!(b.add(x, module.constant(1.0)).unwrap_err().kind(), ErrorKind::TypeMismatch);
/// b.ret(b.add(x, x)?)?;
/// module.verify()?;
/// # Ok::<(), llvm_compat::Error>(())
/// ```
///
/// Its place can be asked for and changed:
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
/// let (b, entry) = (Builder::new(&module), f.add_block("entry"));
/// b.move_to(entry)?;
/// assert_eq!((b.function()?, b.block()), (f, entry));
/// let end = Instruction::try_from(b.ret_void()?)?;
/// assert!(b.is_terminated());
/// Builder::before(end)?.alloca(b.module().i8())?;
/// b.move_before(end)?;
/// b.trap()?;
/// assert_eq!(entry.instructions().count(), 3);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone)]
pub struct Builder<'m> {
    at: Cell<LcCursor>,
    /// From [`Module::pinned`].
    module: &'m Module,
    /// The same, or null while it folds. It is only compared.
    unless_folding: Cell<*const Module>,
}

impl<'m> Builder<'m> {
    /// A builder that stands nowhere until it is [moved](Self::move_to), for a struct that holds
    /// one from the start. Its block is like an erased one.
    #[doc(alias = "create_builder")]
    pub fn new(module: &'m Module) -> Self {
        // SAFETY: the context is live, and the name ends in a NUL.
        let nowhere = Block::new(
            unsafe { sys::LLVMCreateBasicBlockInContext(module.context(), c"".as_ptr()) },
            module,
        );
        module.state().unlinked.borrow_mut().push(nowhere.as_raw_value());
        Self::at_end(nowhere)
    }

    /// A builder that adds to the end of a block.
    #[inline]
    pub fn at_end(block: Block<'m>) -> Self {
        let at = LcCursor {
            function: block.raw_function(),
            block: block.raw(),
            before: null_mut(),
            location: null_mut(),
        };
        let module = block.module();
        Self { module, unless_folding: Cell::new(module), at: Cell::new(at) }
    }

    /// A builder that adds just before an instruction, with its debug location.
    #[track_caller]
    pub fn before(instruction: Instruction<'m>) -> Result<Self> {
        let builder = Self::at_end(instruction.attached_block()?);
        builder.at.set(instruction.cursor_before());
        Ok(builder)
    }

    /// Goes on at the end of a block. The debug location stays unless the function changes.
    #[doc(alias = "position_at_end")]
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn move_to(&self, block: Block<'m>) -> Result<()> {
        if !std::ptr::eq(block.module(), self.module) {
            fail!(InvalidHandle, "the block `{}` belongs to another module", block.name());
        }
        let (function, mut at) = (block.live_function()?, self.at.get());
        if function != at.function {
            at.location = null_mut();
        }
        self.at.set(LcCursor { function, block: block.raw(), before: null_mut(), ..at });
        Ok(())
    }

    /// Goes on just before an instruction.
    #[doc(alias("position_before", "position_at"))]
    #[track_caller]
    pub fn move_before(&self, instruction: Instruction<'m>) -> Result<()> {
        self.move_to(instruction.attached_block()?)?;
        self.at.set(LcCursor { before: instruction.raw(), ..self.at.get() });
        Ok(())
    }

    /// The module that it builds in.
    #[inline]
    pub fn module(&self) -> &'m Module {
        self.module
    }

    /// The block that it builds in.
    #[doc(alias = "get_insert_block")]
    #[inline]
    pub fn block(&self) -> Block<'m> {
        Block::new(self.at.get().block, self.module)
    }

    /// The function that it builds in. It fails if the block was erased.
    #[track_caller]
    pub fn function(&self) -> Result<Function<'m>> {
        Function::try_from(self.module.value_from(self.block().live_function()?))
    }

    /// Whether it stands after a terminator, where nothing more can be added.
    pub fn is_terminated(&self) -> bool {
        self.state() == sys::LC_CURSOR_TERMINATED
    }

    #[inline]
    pub(super) fn cursor(&self) -> *const LcCursor {
        self.at.as_ptr()
    }

    pub(super) fn raw_location(&self) -> sys::LLVMMetadataRef {
        self.at.get().location
    }

    pub(super) fn set_raw_location(&self, location: sys::LLVMMetadataRef) {
        self.at.set(LcCursor { location, ..self.at.get() });
    }

    fn state(&self) -> u32 {
        // SAFETY: what the cursor points to is live.
        unsafe { sys::lc_cursor_state(self.cursor()) }
    }

    /// Checks the position and the operands.
    #[inline(always)]
    #[track_caller]
    pub(super) fn admit(&self, operands: &[Value<'m>]) -> Result<()> {
        let admitted = operands.iter().all(|operand| operand.ty().is_of(self.module))
            && self.admits_own(operands);
        if admitted { Ok(()) } else { self.explain_refusal(operands) }
    }

    /// For operands of this module.
    #[inline(always)]
    fn admits_own(&self, operands: &[Value<'m>]) -> bool {
        let at = self.cursor();
        // SAFETY: what the cursor points to is live, and so are the operands.
        unsafe {
            match operands {
                [] => sys::lc_cursor_state(at) == sys::LC_CURSOR_OK,
                [only] => sys::lc_cursor_admits(at, only.raw()),
                [first, second, rest @ ..] => {
                    sys::lc_cursor_admits_both(at, first.raw(), second.raw())
                        && rest.iter().all(|operand| self.is_usable(*operand))
                }
            }
        }
    }

    /// Checks further operands, after [`admit`](Self::admit).
    #[inline]
    #[track_caller]
    fn admit_more(&self, operands: &[Value<'m>]) -> Result<()> {
        let usable =
            |operand: &Value<'m>| operand.ty().is_of(self.module) && self.is_usable(*operand);
        if operands.iter().all(usable) { Ok(()) } else { self.explain_refusal(operands) }
    }

    #[inline]
    fn is_usable(&self, operand: Value<'m>) -> bool {
        // SAFETY: the operand is live, and the function is only compared.
        unsafe { sys::lc_value_usable(operand.raw(), self.at.get().function) }
    }

    #[inline]
    #[track_caller]
    fn admit_type(&self, ty: Type<'m>) -> Result<()> {
        if ty.is_of(self.module) { Ok(()) } else { self.module.check_type(ty) }
    }

    #[cold]
    #[track_caller]
    fn explain_refusal(&self, operands: &[Value<'m>]) -> Result<()> {
        self.check_position(self.state())?;
        for operand in operands {
            operand.check_usable(self.module, self.at.get().function)?;
        }
        Ok(())
    }

    #[track_caller]
    fn check_position(&self, state: u32) -> Result<()> {
        let block = self.block();
        match state {
            sys::LC_CURSOR_OK => Ok(()),
            sys::LC_CURSOR_TERMINATED => fail!(
                InvalidPosition,
                "the block `{}` already ends in a terminator, so nothing can follow",
                block.name()
            ),
            sys::LC_CURSOR_AMONG_PHIS => fail!(
                InvalidPosition,
                "nothing but phis can stand before a phi or landing pad of the block `{}`",
                block.name()
            ),
            _ if block.raw_function().is_null() && block.name().is_empty() => {
                fail!(
                    InvalidHandle,
                    "the builder was not moved to a block, or its block was erased"
                )
            }
            _ => {
                block.live_function()?;
                fail!(
                    InvalidHandle,
                    "the instruction that the builder stands before was erased or moved"
                )
            }
        }
    }

    /// As [`admit`](Self::admit), for an instruction that ends its block.
    #[inline(always)]
    #[track_caller]
    fn admit_terminator(&self, operands: &[Value<'m>], targets: &[Block<'m>]) -> Result<()> {
        self.admit(operands)?;
        let at = self.at.get();
        if !at.before.is_null() {
            fail!(
                InvalidPosition,
                "a terminator cannot go into the middle of the block `{}`",
                self.block().name()
            );
        }
        for target in targets {
            target.check_target(self.module, at.function)?;
        }
        Ok(())
    }

    /// The place for a phi or a landing pad, before which only phis may stand. Conversions and
    /// debug calls do not count, since other hosts and modes have none: it goes ahead of them.
    #[inline]
    #[track_caller]
    fn head_of_block(&self, what: &str) -> Result<LcCursor> {
        let state = self.state();
        if !matches!(state, sys::LC_CURSOR_OK | sys::LC_CURSOR_AMONG_PHIS) {
            self.check_position(state)?;
        }
        let mut at = self.at.get();
        loop {
            // SAFETY: what the cursor points to is live and in its function.
            let previous = unsafe {
                match sys::non_null(at.before) {
                    Some(before) => sys::LLVMGetPreviousInstruction(before),
                    None => sys::LLVMGetLastInstruction(at.block),
                }
            };
            if previous.is_null() && self.block().is_entry() {
                fail!(
                    InvalidPosition,
                    "{what} cannot stand in the entry block `{}`, to which no edge leads",
                    self.block().name()
                );
            }
            if previous.is_null() || class_of(previous) == sys::LC_VALUE_PHI {
                return Ok(at);
            }
            if self.module.shows(previous) {
                fail!(
                    InvalidPosition,
                    "{what} must come before the other instructions of the block `{}`",
                    self.block().name()
                );
            }
            at.before = previous;
        }
    }

    /// An admitted value with a type that equals its own.
    #[inline]
    fn convert(&self, value: Value<'m>, to: Type<'m>) -> Value<'m> {
        // SAFETY: nothing moves the cursor during the conversion.
        value.converted(to, unsafe { &*self.cursor() })
    }
}

impl fmt::Debug for Builder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("block", &self.block()).finish_non_exhaustive()
    }
}
