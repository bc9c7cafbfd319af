//! Turning the [flags](super::flags) of an instruction on and off.

use crate::error::{Result, fail};
use crate::ir::{AtomicOrdering, Instruction, Opcode};
use crate::sys;

macro_rules! setters {
    ($($name:ident $($alias:literal)? = $flag:ident, $adder:literal, $ability:literal;)*) => {$(
        #[doc = concat!("Turns [`", $adder, "`](crate::Value::", $adder, ") on or off.")]
        $(#[doc(alias = $alias)])?
        #[track_caller]
        pub fn $name(self, on: bool) -> Result<()> {
            self.set_flag(sys::$flag, on.into(), $ability).map(drop)
        }
    )*};
}

/// Changing flags. It is an error if the instruction cannot have the flag, even to turn it off.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?; // i32
/// let sum = Instruction::try_from(b.add(x, x)?.no_signed_wrap()?.no_unsigned_wrap()?)?;
/// sum.set_no_signed_wrap(false)?;
/// assert!(sum.has_no_unsigned_wrap() && !sum.has_no_signed_wrap());
/// sum.clear_flags()?;
/// assert!(!sum.has_no_unsigned_wrap());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Instruction<'_> {
    setters! {
        set_no_signed_wrap "set_no_signed_wrap_flag" =
            LC_FLAG_NO_SIGNED_WRAP, "no_signed_wrap", "have a wrap flag";
        set_no_unsigned_wrap "set_no_unsigned_wrap_flag" =
            LC_FLAG_NO_UNSIGNED_WRAP, "no_unsigned_wrap", "have a wrap flag";
        set_exact "set_exact_flag" = LC_FLAG_EXACT, "exact", "be exact";
        set_in_bounds "set_in_bounds_flag" = LC_FLAG_IN_BOUNDS, "in_bounds", "be in bounds";
        set_non_negative "set_non_negative_flag" =
            LC_FLAG_NON_NEGATIVE, "non_negative", "be non-negative";
        set_disjoint "set_disjoint_flag" = LC_FLAG_DISJOINT, "disjoint", "be disjoint";
        set_same_sign "set_same_sign_flag" =
            LC_FLAG_SAME_SIGN, "same_sign", "have the flag `samesign`";
        set_volatile = LC_FLAG_VOLATILE, "volatile", "be volatile";
        set_weak = LC_FLAG_WEAK, "weak", "be weak";
    }

    /// Takes off its fast-math flags and all under which it gives poison, even those that only this
    /// host has. That is what an instruction needs when it moves to where they may not hold. Any
    /// instruction takes this call.
    #[track_caller]
    pub fn clear_flags(self) -> Result<()> {
        self.live_block()?;
        // SAFETY: the instruction is live.
        unsafe { sys::lc_flags_clear(self.raw()) };
        Ok(())
    }

    /// Changes its [ordering](Self::ordering). With `None`, a load or store is no longer atomic.
    #[doc(alias = "set_atomic_ordering")]
    #[track_caller]
    pub fn set_ordering(self, ordering: Option<AtomicOrdering>) -> Result<()> {
        use AtomicOrdering::{Relaxed, Unordered};
        let holder = self.flag_holder()?;
        let opcode = holder.opcode();
        match (opcode, ordering) {
            (Opcode::Load | Opcode::Store, Some(ordering)) => {
                return self.atomic(ordering).map(drop);
            }
            (Opcode::Load | Opcode::Store, None) => {}
            (Opcode::AtomicRmw | Opcode::CmpXchg | Opcode::Fence, None) => {
                fail!(InvalidArgument, "a `{opcode}` is always atomic")
            }
            (Opcode::AtomicRmw | Opcode::CmpXchg | Opcode::Fence, Some(refused @ Unordered))
            | (Opcode::Fence, Some(refused @ Relaxed)) => {
                fail!(InvalidArgument, "a `{opcode}` cannot have the ordering {refused:?}")
            }
            (Opcode::AtomicRmw | Opcode::CmpXchg | Opcode::Fence, Some(_)) => {}
            _ => fail!(InvalidArgument, "the `{opcode}` instruction has no ordering"),
        }
        // SAFETY: the instruction is live, and can have that ordering.
        unsafe { sys::lc_set_ordering(holder.raw(), ordering.map_or(0, AtomicOrdering::code)) };
        Ok(())
    }
}
