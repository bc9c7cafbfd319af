//! Coroutines that are resumed through a handle, as those of C++ are.

use std::collections::HashSet;

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::check_alignment;
use crate::sys::compat;
use crate::translate::named_attributes::OLD_COROUTINE_MARK;
use crate::{Call, Function, Instruction, Type, Value};

const MARK: &str = "presplitcoroutine";
const BEGINNINGS: [&str; 2] = ["llvm.coro.begin", "llvm.coro.begin.custom.abi"];

impl Function<'_> {
    /// Whether it is a [coroutine](Builder::coro_id) that is not split yet.
    pub fn is_coroutine(self) -> bool {
        self.attributes().has_named(MARK) || self.attributes().string(OLD_COROUTINE_MARK).is_some()
    }

    /// Checks a valid definition for what splitting it would crash on. One that was parsed from an
    /// older release gets the host's mark, which LLVM's readers do not give it.
    #[track_caller]
    pub(in crate::ir) fn prepare_coroutine(self) -> Result<()> {
        if !self.is_coroutine() {
            return Ok(());
        }
        let calls = |name: &str| self.calls(name);
        if calls("llvm.gcroot") {
            fail!(Unsupported, "the coroutine `{}` cannot have a `gc_root`", self.name());
        }
        let needs_frame = calls("llvm.coro.end") || calls("llvm.coro.free");
        if needs_frame && !BEGINNINGS.into_iter().any(calls) || self.suspends_before_beginning() {
            fail!(
                Verify,
                "the coroutine `{}` needs its `coro_begin` before it suspends or ends",
                self.name()
            );
        }
        if compat::COROUTINE_MARK_IS_NO_STRING {
            self.attributes().add_named(MARK)?;
        }
        Ok(())
    }

    fn suspends_before_beginning(self) -> bool {
        let (mut pending, mut seen) = (Vec::from_iter(self.entry()), HashSet::new());
        'blocks: while let Some(block) = pending.pop() {
            for instruction in block.instructions() {
                if BEGINNINGS.iter().any(|name| instruction.calls_intrinsic(name)) {
                    continue 'blocks;
                }
                if instruction.calls_intrinsic("llvm.coro.suspend") {
                    return true;
                }
            }
            pending.extend(block.successors().into_iter().filter(|next| seen.insert(next.raw())));
        }
        false
    }

    fn calls(self, intrinsic: &str) -> bool {
        let mut all = self.blocks().flat_map(|block| block.instructions());
        all.any(|instruction| instruction.calls_intrinsic(intrinsic))
    }
}

/// Coroutines. One is written as an ordinary function, and optimising or generating code splits it
/// at its suspensions. What lives across one moves to its *frame*, to which its *handle* points.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # module.set_target(&Target::host()?)?;
/// let f = module.add_function("f", module.fn_type(module.ptr(), &[])?)?;
/// let [entry, cleanup, leave] = ["entry", "cleanup", "leave"].map(|name| f.add_block(name));
/// let b = Builder::at_end(entry);
/// let id = b.coro_id(None)?;
/// let handle = b.coro_begin(id, b.array_malloc(module.i8(), b.coro_size()?)?)?;
/// let [resumed, destroyed] = [0_u8, 1].map(|code| module.constant(code));
/// b.switch(b.coro_suspend(None)?, leave, &[(resumed, cleanup), (destroyed, cleanup)])?;
/// b.move_to(cleanup)?;
/// b.free(b.coro_free(id, handle)?)?;
/// b.br(leave)?;
/// b.move_to(leave)?;
/// b.coro_end(handle)?;
/// b.ret(handle)?;
/// assert!(module.emit_assembly(&Target::host()?)?.contains("f.resume"));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    /// Makes the function a coroutine, and gives the token that stands for it. The *promise* is an
    /// `alloca` that its callers [can reach](Self::coro_promise) through the handle. It comes into
    /// use only after [`coro_begin`](Self::coro_begin).
    #[track_caller]
    pub fn coro_id(&self, promise: Option<Value<'m>>) -> Result<Value<'m>> {
        self.admit(promise.as_slice())?;
        let (module, function) = (self.module, self.function()?);
        if function.is_coroutine() && function.calls("llvm.coro.id") {
            fail!(InvalidArgument, "`{}` already calls `llvm.coro.id`", function.name());
        }
        let null = module.ptr().zero()?;
        let promise = match promise {
            // Older hosts crash on a coroutine with C++ debug info and no promise.
            None => Some(self.entry_alloca(module.i8())?)
                .filter(|slot| slot.ty() == null.ty())
                .unwrap_or(null),
            Some(slot) if slot.is_alloca() && slot.ty() == module.ptr() => slot,
            Some(other) => fail!(
                InvalidArgument,
                "a promise is an `alloca` in address space 0, and {} is not",
                other.describe()
            ),
        };
        function.attributes().add_named(MARK)?;
        self.intrinsic("llvm.coro.id", module.token(), &[module.constant(0), promise, null, null])
    }

    /// Whether the frame must be allocated: an `i1` that is false where the optimiser has put it on
    /// the caller's stack.
    #[track_caller]
    pub fn coro_alloc(&self, id: Value<'m>) -> Result<Value<'m>> {
        self.check_token(id, "llvm.coro.id")?;
        self.intrinsic("llvm.coro.alloc", self.module.i1(), &[id])
    }

    /// The size of the frame, as an [`isize`](crate::Module::isize).
    #[track_caller]
    pub fn coro_size(&self) -> Result<Value<'m>> {
        self.in_coroutine("llvm.coro.size", self.module.isize()?, &[])
    }

    /// The alignment of the frame, as an [`isize`](crate::Module::isize).
    #[track_caller]
    pub fn coro_align(&self) -> Result<Value<'m>> {
        self.in_coroutine("llvm.coro.align", self.module.isize()?, &[])
    }

    /// Sets up the frame in some memory, and gives the handle.
    #[track_caller]
    pub fn coro_begin(&self, id: Value<'m>, memory: impl Into<Value<'m>>) -> Result<Value<'m>> {
        self.check_token(id, "llvm.coro.id")?;
        if id.users()?.iter().any(|user| user.calls_intrinsic("llvm.coro.begin")) {
            fail!(InvalidArgument, "`{}` already calls `llvm.coro.begin`", self.function()?.name());
        }
        // With typed pointers, splitting would move the promise's conversion to after such a use.
        let start = Call::try_from(id)?;
        let promise = start.operand(1)?;
        let is_early = |user: &Instruction<'m>| {
            *user != *start && [start.block(), Some(self.block())].contains(&user.block())
        };
        if promise.is_alloca()
            && let Some(user) = promise.users()?.into_iter().find(is_early)
        {
            fail!(
                InvalidArgument,
                "`{user}` uses the promise before `coro_begin` gives it a place"
            );
        }
        self.intrinsic("llvm.coro.begin", self.module.ptr(), &[id, memory.into()])
    }

    /// The memory to free when the coroutine is destroyed, or null if the frame was not allocated.
    #[track_caller]
    pub fn coro_free(&self, id: Value<'m>, handle: impl Into<Value<'m>>) -> Result<Value<'m>> {
        self.check_token(id, "llvm.coro.id")?;
        self.intrinsic("llvm.coro.free", self.module.ptr(), &[id, handle.into()])
    }

    /// From here on the coroutine may be resumed, even before it reaches the
    /// [suspension](Self::coro_suspend) that takes this token.
    #[track_caller]
    pub fn coro_save(&self, handle: impl Into<Value<'m>>) -> Result<Value<'m>> {
        self.in_coroutine("llvm.coro.save", self.module.token(), &[handle.into()])
    }

    /// Suspends, and gives an `i8` to [`switch`](Self::switch) on: 0 once the coroutine is resumed, 1
    /// once it is destroyed, and otherwise it is to [end](Self::coro_end) for now.
    #[track_caller]
    pub fn coro_suspend(&self, saved: Option<Value<'m>>) -> Result<Value<'m>> {
        self.suspend(saved, false)
    }

    /// The last [suspension](Self::coro_suspend), at which the coroutine is
    /// [done](Self::coro_done) and can only be destroyed. It has at most one.
    #[track_caller]
    pub fn coro_final_suspend(&self, saved: Option<Value<'m>>) -> Result<Value<'m>> {
        self.suspend(saved, true)
    }

    #[track_caller]
    fn suspend(&self, saved: Option<Value<'m>>, is_final: bool) -> Result<Value<'m>> {
        let module = self.module;
        if let Some(saved) = saved {
            self.check_token(saved, "llvm.coro.save")?;
            if !saved.users()?.is_empty() {
                fail!(InvalidArgument, "{} already has its suspension", saved.describe());
            }
        }
        let args = [saved.unwrap_or(module.token_none()), module.constant(is_final)];
        self.in_coroutine("llvm.coro.suspend", module.i8(), &args)
    }

    /// Returns to whoever resumed or destroyed the coroutine. Only its first call goes on from here,
    /// to a `ret` that usually gives the handle.
    #[track_caller]
    pub fn coro_end(&self, handle: impl Into<Value<'m>>) -> Result<()> {
        self.end(handle.into(), false).map(drop)
    }

    /// Says that an exception leaves the coroutine, and gives an `i1`: whether it was resumed, and so
    /// is to [`resume`](Self::resume) unwinding at once. Within a [`cleanup_pad`](Self::cleanup_pad),
    /// which is then `pad`, a resumed coroutine goes on unwinding by itself.
    #[track_caller]
    pub fn coro_end_unwinding(
        &self,
        handle: impl Into<Value<'m>>,
        pad: Option<Value<'m>>,
    ) -> Result<Value<'m>> {
        self.admit(pad.as_slice())?;
        let is_cleanup = |pad: Value<'m>| {
            pad.as_instruction().is_some_and(|pad| pad.opcode() == crate::Opcode::CleanupPad)
        };
        if let Some(other) = pad.filter(|&pad| !is_cleanup(pad)) {
            fail!(InvalidArgument, "{} is not a `cleanuppad`", other.describe());
        }
        let mut end = self.end(handle.into(), true)?;
        if let Some(pad) = pad {
            end = end.in_funclet(pad)?;
        }
        if compat::COROUTINE_END_HAS_RESULT {
            return Ok(end);
        }
        self.not(self.intrinsic("llvm.coro.is_in_ramp", self.module.i1(), &[])?)
    }

    #[track_caller]
    fn end(&self, handle: Value<'m>, is_unwinding: bool) -> Result<Value<'m>> {
        let module = self.module;
        let args = [handle, module.constant(is_unwinding), module.token_none()];
        let count = if compat::COROUTINE_END_TAKES_RESULTS { 3 } else { 2 };
        let result = if compat::COROUTINE_END_HAS_RESULT { module.i1() } else { module.void() };
        self.in_coroutine("llvm.coro.end", result, &args[..count])
    }

    /// Runs a suspended coroutine up to its next suspension.
    #[track_caller]
    pub fn coro_resume(&self, handle: impl Into<Value<'m>>) -> Result<Value<'m>> {
        self.intrinsic("llvm.coro.resume", self.module.void(), &[handle.into()])
    }

    /// Runs the cleanup of a suspended coroutine, after which its handle is of no use.
    #[track_caller]
    pub fn coro_destroy(&self, handle: impl Into<Value<'m>>) -> Result<Value<'m>> {
        self.intrinsic("llvm.coro.destroy", self.module.void(), &[handle.into()])
    }

    /// Whether a suspended coroutine is at its [final suspension](Self::coro_final_suspend).
    #[track_caller]
    pub fn coro_done(&self, handle: impl Into<Value<'m>>) -> Result<Value<'m>> {
        self.intrinsic("llvm.coro.done", self.module.i1(), &[handle.into()])
    }

    /// The address of a coroutine's [promise](Self::coro_id), given the type and the alignment of its
    /// `alloca`.
    #[track_caller]
    pub fn coro_promise(
        &self,
        ty: Type<'m>,
        handle: impl Into<Value<'m>>,
        align: u32,
    ) -> Result<Value<'m>> {
        self.admit_type(ty)?;
        ty.check_sized("a promise")?;
        self.cast_pointer(self.cross_frame(handle.into(), align, false)?, ty.pointer())
    }

    /// The handle of the coroutine that has this promise, given the alignment of its `alloca`.
    #[track_caller]
    pub fn coro_from_promise(
        &self,
        promise: impl Into<Value<'m>>,
        align: u32,
    ) -> Result<Value<'m>> {
        self.cross_frame(promise.into(), align, true)
    }

    #[track_caller]
    fn cross_frame(&self, pointer: Value<'m>, align: u32, is_promise: bool) -> Result<Value<'m>> {
        check_alignment(align.into())?;
        let args = [pointer, self.module.constant(align), self.module.constant(is_promise)];
        self.intrinsic("llvm.coro.promise", self.module.ptr(), &args)
    }

    /// The handle of a coroutine that does nothing when it is resumed or destroyed.
    #[track_caller]
    pub fn coro_noop(&self) -> Result<Value<'m>> {
        self.intrinsic("llvm.coro.noop", self.module.ptr(), &[])
    }

    #[track_caller]
    fn in_coroutine(&self, name: &str, result: Type<'m>, args: &[Value<'m>]) -> Result<Value<'m>> {
        self.admit(args)?;
        let function = self.function()?;
        if !function.is_coroutine() {
            fail!(InvalidArgument, "`{name}` needs `{}` to call `coro_id` first", function.name());
        }
        self.intrinsic(name, result, args)
    }

    /// Admits a token that must come from a call of this intrinsic.
    #[track_caller]
    pub(super) fn check_token(&self, token: Value<'m>, source: &str) -> Result<()> {
        self.admit(&[token])?;
        if !token.calls_intrinsic(source) {
            fail!(InvalidArgument, "{} is not the token of `{source}`", token.describe());
        }
        Ok(())
    }
}
