//! The exception pads of Windows and WebAssembly. Each `catchpad` and `cleanuppad` starts a
//! *funclet*, which the unwinder calls like a function.

use std::ptr::null_mut;

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::value::lend_values;
use crate::sys::{self, LcCursor};
use crate::{Block, Function, Instruction, Opcode, TypeKind, Value};

type Fits = fn(&[Value<'_>]) -> bool;

/// The personalities that work with funclets, each with what its `catchpad` takes.
const PERSONALITIES: &[(&str, Fits, &str)] = &[
    (
        "__CxxFrameHandler3",
        |args| {
            matches!(args, &[ty, flags, slot] if is_symbol_or_null(ty)
                && is_plain_i32(flags) && (is_null(slot) || is_fixed_slot(slot)))
        },
        "a type's descriptor or null, constant `i32` flags, and an `alloca` of the entry or null",
    ),
    ("__C_specific_handler", is_filter, FILTER),
    ("_except_handler3", is_filter, FILTER),
    ("_except_handler4", is_filter, FILTER),
    ("ProcessCLRException", |args| matches!(args, &[ty] if is_plain_i32(ty)), "a constant `i32`"),
    (
        "__gxx_wasm_personality_v0",
        |args| !args.is_empty() && args.iter().all(|&ty| is_symbol_or_null(ty)),
        "the symbol of each type, or null",
    ),
];

const FILTER: &str = "a filter function or null";

fn is_filter(args: &[Value<'_>]) -> bool {
    matches!(args, &[filter] if is_null(filter) || filter.as_function().is_some())
}

fn is_null(value: Value<'_>) -> bool {
    value.ty().kind() == TypeKind::Pointer && value.is_zero()
}

fn is_symbol_or_null(value: Value<'_>) -> bool {
    is_null(value) || value.as_symbol().is_some()
}

fn is_plain_i32(value: Value<'_>) -> bool {
    value.ty().is_int(32) && value.to_bits().is_some()
}

/// Whether it has a place in the frame that is known before the function runs.
fn is_fixed_slot(value: Value<'_>) -> bool {
    value.as_instruction().is_some_and(|slot| {
        slot.opcode() == Opcode::Alloca
            && slot.block().is_some_and(Block::is_entry)
            && slot.operand(0).is_ok_and(|count| count.to_bits().is_some())
    })
}

/// Exceptions on Windows and WebAssembly. The function needs a
/// [personality](Function::set_personality) such as `__CxxFrameHandler3` or `__C_specific_handler`.
///
/// An [`invoke`](Self::invoke) unwinds to a block that starts with a
/// [`catch_switch`](Self::catch_switch) or a [`cleanup_pad`](Self::cleanup_pad). Each call within a
/// pad says so with [`in_funclet`](Value::in_funclet). Code generation refuses one that does not,
/// since LLVM would drop it.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let procedure = module.fn_type(module.void(), &[])?;
/// let [f, work, log] = ["f", "work", "log"].map(|name| module.add_function(name, procedure).unwrap());
/// let routine = module.variadic_fn_type(module.i32(), &[])?;
/// f.set_personality(module.add_function("__CxxFrameHandler3", routine)?)?;
/// let [entry, dispatch, handler, done] = [""; 4].map(|name| f.add_block(name));
/// Builder::at_end(entry).invoke(work, &[], done, dispatch)?;
/// let switch = Builder::at_end(dispatch).catch_switch(None, &[handler], None)?;
///
/// let (b, null) = (Builder::at_end(handler), module.ptr().zero()?);
/// let pad = b.catch_pad(switch, &[null, module.constant(64), null])?; // catch (...)
/// b.call(log, &[])?.in_funclet(pad)?;
/// b.catch_ret(pad, done)?;
/// Builder::at_end(done).ret_void()?;
/// assert!(module.emit_assembly(&Target::new("x86_64-pc-windows-msvc")?)?.contains("$tryMap$f"));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Builder<'m> {
    /// Offers an exception to each handler in turn, and only phis may share its block.
    /// Each handler starts with a [`catch_pad`](Self::catch_pad). If none takes the exception, it goes
    /// on to `unwind`, or else to the caller. `parent` is the pad that all this lies within.
    #[track_caller]
    pub fn catch_switch(
        &self,
        parent: Option<Value<'m>>,
        handlers: &[Block<'m>],
        unwind: Option<Block<'m>>,
    ) -> Result<Value<'m>> {
        self.admit_terminator(parent.as_slice(), &[handlers, unwind.as_slice()].concat())?;
        let at = self.place_for_catch_switch()?;
        self.funclet_personality("a `catchswitch`")?;
        let parent = self.parent_pad(parent)?;
        if handlers.is_empty() {
            fail!(InvalidArgument, "a `catchswitch` needs a handler");
        }
        if let Some(both) = unwind.filter(|unwind| handlers.contains(unwind)) {
            fail!(
                InvalidArgument,
                "a `catchswitch` cannot unwind to its handler `{}`",
                both.name()
            );
        }
        let handlers: Vec<_> = handlers.iter().map(|handler| handler.raw()).collect();
        let unwind = unwind.map_or(null_mut(), Block::raw);
        // SAFETY: all are admitted, only phis stand before the place, and the parent is a token.
        let raw = unsafe {
            sys::lc_build_catch_switch(&at, parent.raw(), handlers.as_ptr(), handlers.len(), unwind)
        };
        Ok(Value::new(raw, self.module.token()))
    }

    /// Starts a handler of a [`catch_switch`](Self::catch_switch), right after any phis. The
    /// arguments say what it catches:
    ///
    /// | Personality | Arguments |
    /// |---|---|
    /// | `__CxxFrameHandler3` | The type's descriptor, or null for any; `i32` flags, such as 64 for any type; the `alloca` that gets the exception, or null |
    /// | `__C_specific_handler`, `_except_handler3`, `_except_handler4` | The filter function, or null for any |
    /// | `ProcessCLRException` | The type's `i32` token |
    /// | `__gxx_wasm_personality_v0` | The symbol of each type, or null for any |
    #[track_caller]
    pub fn catch_pad(&self, switch: Value<'m>, args: &[Value<'m>]) -> Result<Value<'m>> {
        self.admit(&[switch])?;
        self.admit_more(args)?;
        let at = self.head_of_block("a `catchpad`")?;
        let (name, fits, wanted) = self.funclet_personality("a `catchpad`")?;
        let dispatch = check_pad(switch, &[Opcode::CatchSwitch], "a `catchpad` belongs to")?;
        if !dispatch.live_block()?.successors().contains(&self.block()) {
            fail!(
                InvalidPosition,
                "the block `{}` is no handler of that `catchswitch`",
                self.block().name()
            );
        }
        if !fits(args) {
            fail!(InvalidArgument, "under `{name}` a `catchpad` takes {wanted}");
        }
        Ok(self.build_pad(&at, switch, args))
    }

    /// Starts code that runs while an exception passes through, right after any phis. `parent` is
    /// the pad that it lies within.
    #[track_caller]
    pub fn cleanup_pad(&self, parent: Option<Value<'m>>) -> Result<Value<'m>> {
        self.admit(parent.as_slice())?;
        let at = self.head_of_block("a `cleanuppad`")?;
        self.funclet_personality("a `cleanuppad`")?;
        Ok(self.build_pad(&at, self.parent_pad(parent)?, &[]))
    }

    /// Ends a [`catch_pad`](Self::catch_pad) and its exception, and goes on at a block.
    #[track_caller]
    pub fn catch_ret(&self, pad: Value<'m>, to: Block<'m>) -> Result<Value<'m>> {
        self.admit_terminator(&[pad], &[to])?;
        check_pad(pad, &[Opcode::CatchPad], "a `catchret` leaves")?;
        // SAFETY: all are admitted, and the pad is a `catchpad`.
        Ok(self.effect(unsafe { sys::lc_build_funclet_ret(self.cursor(), pad.raw(), to.raw()) }))
    }

    /// Ends a [`cleanup_pad`](Self::cleanup_pad). The exception goes on to `unwind`, or else to the
    /// caller.
    #[track_caller]
    pub fn cleanup_ret(&self, pad: Value<'m>, unwind: Option<Block<'m>>) -> Result<Value<'m>> {
        self.admit_terminator(&[pad], unwind.as_slice())?;
        check_pad(pad, &[Opcode::CleanupPad], "a `cleanupret` leaves")?;
        let unwind = unwind.map_or(null_mut(), Block::raw);
        // SAFETY: all are admitted, and the pad is a `cleanuppad`.
        Ok(self.effect(unsafe { sys::lc_build_funclet_ret(self.cursor(), pad.raw(), unwind) }))
    }

    /// All are admitted and checked.
    fn build_pad(&self, at: &LcCursor, parent: Value<'m>, args: &[Value<'m>]) -> Value<'m> {
        // A conversion of an argument could stand after the pad.
        let args: Vec<_> = args.iter().map(|arg| arg.unconverted()).collect();
        // SAFETY: only phis stand before the place, and the parent is a token.
        let raw = unsafe { sys::lc_build_funclet_pad(at, parent.raw(), lend_values(&args)) };
        Value::new(raw, self.module.token())
    }

    /// The builder is at the end of an open block.
    #[track_caller]
    pub(super) fn place_for_catch_switch(&self) -> Result<LcCursor> {
        let at = self.head_of_block("a `catchswitch`")?;
        if !at.before.is_null() {
            fail!(
                Unsupported,
                "nothing but phis can stand before a `catchswitch`, so build it before the phis of \
                 `{}` are used or given debug info",
                self.block().name()
            );
        }
        Ok(at)
    }

    #[track_caller]
    fn parent_pad(&self, parent: Option<Value<'m>>) -> Result<Value<'m>> {
        let none = self.module.token_none();
        let Some(parent) = parent.filter(|&parent| parent != none) else { return Ok(none) };
        check_pad(parent, &[Opcode::CatchPad, Opcode::CleanupPad], "a pad lies within")?;
        Ok(parent)
    }

    #[track_caller]
    fn funclet_personality(&self, what: &str) -> Result<(&'static str, Fits, &'static str)> {
        self.check_personality(what)?;
        let name = self.function()?.personality().map(|it| it.name()).unwrap_or_default();
        match PERSONALITIES.iter().find(|known| known.0 == name) {
            Some(&known) => Ok(known),
            None => fail!(
                InvalidArgument,
                "{what} needs a personality such as `__CxxFrameHandler3`; `{name}` takes landing pads"
            ),
        }
    }
}

#[track_caller]
fn check_pad<'m>(value: Value<'m>, wanted: &[Opcode], role: &str) -> Result<Instruction<'m>> {
    match value.as_instruction().filter(|pad| wanted.contains(&pad.opcode())) {
        Some(pad) => Ok(pad),
        None => {
            let wanted: Vec<_> = wanted.iter().map(|opcode| format!("a `{opcode}`")).collect();
            fail!(
                InvalidArgument,
                "{role} {}, and {} is none",
                wanted.join(" or "),
                value.describe()
            )
        }
    }
}

impl Function<'_> {
    /// Checks a valid definition for what code generation would drop from a funclet, or misread.
    #[track_caller]
    pub(crate) fn check_funclets(self) -> Result<()> {
        let Some(personality) = self.personality().map(|it| it.name()) else { return Ok(()) };
        let Some(&(name, fits, wanted)) = PERSONALITIES.iter().find(|it| it.0 == personality)
        else {
            return Ok(());
        };
        let module = self.module();
        // SAFETY: the function is live and valid.
        let stray = unsafe { sys::lc_function_stray_from_funclet(self.raw()) };
        if !stray.is_null() {
            fail!(
                Verify,
                "in `{}`, `{}` does not belong to the funclet that it stands in; a call names its pad \
                 with `in_funclet`, and a pad ends with its own `catchret` or `cleanupret`",
                self.name(),
                module.value_from(stray)
            );
        }
        for block in self.blocks() {
            let first = block.phis().last().map_or(block.first_instruction(), |phi| phi.next());
            let Some(pad) = first.filter(|it| it.opcode() == Opcode::CatchPad) else { continue };
            let mut args = pad.operands()?;
            args.pop();
            // Parsed or optimised IR may have a cast of the slot, or no slot that matters.
            let is_cast = |slot: Value<'_>| {
                let opcode = slot.as_instruction().map(Instruction::opcode);
                matches!(opcode, Some(Opcode::Bitcast | Opcode::Gep | Opcode::AddressSpaceCast))
            };
            if let [_, _, slot] = &mut args[..]
                && (slot.is_undefined() || is_cast(*slot))
            {
                *slot = module.ptr().zero()?;
            }
            if !fits(&args) && name != "__gxx_wasm_personality_v0" {
                fail!(Verify, "in `{}`, under `{name}` a `catchpad` takes {wanted}", self.name());
            }
        }
        Ok(())
    }
}
