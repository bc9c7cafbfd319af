//! What the host can do, by name. No other Rust file tests the host's version.

use cfg_if::cfg_if;

use crate::Pointers;

cfg_if! {
    if #[cfg(llvm_at_least_17)] {
        pub(crate) const POINTER_MODES: &[Pointers] = &[Pointers::Opaque];
    } else {
        pub(crate) const POINTER_MODES: &[Pointers] = &[Pointers::Typed, Pointers::Opaque];
    }
}

/// Whether passes, those of the code generator too, are sound on opaque pointers.
pub(crate) const PASSES_TAKE_OPAQUE_POINTERS: bool = cfg!(llvm_at_least_15);

/// Whether `instcombine`, when a pipeline names it, ends the process unless one round suffices.
pub(crate) const INSTCOMBINE_DEMANDS_FIXPOINT: bool = cfg!(llvm_at_least_18);

/// Whether the lifetime markers take the size of the object.
pub(crate) const LIFETIME_TAKES_SIZE: bool = !cfg!(llvm_at_least_22);

/// Whether a coroutine is marked by `presplitcoroutine`, and its older string is ignored.
pub(crate) const COROUTINE_MARK_IS_NO_STRING: bool = cfg!(llvm_at_least_15);

/// Whether `llvm.coro.end` takes a token for the coroutine's results.
pub(crate) const COROUTINE_END_TAKES_RESULTS: bool = cfg!(llvm_at_least_18);

/// Whether `llvm.coro.end` says if the coroutine was resumed. If not, `llvm.coro.is_in_ramp` does.
pub(crate) const COROUTINE_END_HAS_RESULT: bool = !cfg!(llvm_at_least_22);

/// Whether masked accesses take their alignment as an argument rather than as an attribute.
pub(crate) const MASKED_ACCESS_TAKES_ALIGNMENT: bool = !cfg!(llvm_at_least_22);

/// Whether NVVM's barrier for a whole block takes the number of the barrier.
pub(crate) const NVVM_BARRIER_IS_NUMBERED: bool = cfg!(llvm_at_least_21);

/// Whether `atomicrmw xchg` takes a pointer as its value.
pub(crate) const ATOMIC_EXCHANGE_TAKES_POINTERS: bool = cfg!(llvm_at_least_15);

/// Whether the bitcode reader makes opaque pointers of any typed input.
pub(crate) const READER_UPGRADES_TYPED_POINTERS: bool = cfg!(llvm_at_least_15);

/// Whether the bitcode reader takes `byval` and its like on the opaque pointers of a call.
pub(crate) const READER_TAKES_OPAQUE_ARGUMENTS_IN_MEMORY: bool = cfg!(llvm_at_least_15);

/// Whether `lowerswitch` and its like are spelled `lower-switch`.
pub(crate) const PASS_NAMES_ARE_HYPHENATED: bool = cfg!(llvm_at_least_19);

/// Whether the whole of AddressSanitizer is `asan-module`, and `asan` only a part that needs it.
pub(crate) const ADDRESS_SANITIZER_IS_TWO_PASSES: bool = !cfg!(llvm_at_least_16);

/// Whether pipelines have the levels `Os` and `Oz`. If not, only attributes ask for small code.
pub(crate) const PIPELINES_HAVE_SIZE_LEVELS: bool = !cfg!(llvm_at_least_23);

/// Whether integers of any width can be divided, and converted to and from floats.
pub(crate) const DIVIDES_ANY_WIDTH: bool = cfg!(llvm_at_least_16);

/// Whether every back end calls the helpers for `half` as today's runtime libraries expect.
pub(crate) const HALF_HELPERS_ARE_STANDARD: bool = cfg!(llvm_at_least_17);

/// Whether the x86-64 back end calls `sqrtf128` and its kin for `fp128`, not those of `long double`.
pub(crate) const X86_CALLS_FP128_MATHS: bool = cfg!(llvm_at_least_19);

/// Whether every back end can load, store and pass a `bfloat`.
pub(crate) const ALL_STORE_BFLOAT: bool = cfg!(llvm_at_least_15);

/// Whether the x86 back end has all arithmetic on `bfloat`.
pub(crate) const X86_COMPUTES_BFLOAT: bool = cfg!(llvm_at_least_17);

/// Whether those of AArch64, RISC-V and the GPUs have it.
pub(crate) const MORE_COMPUTE_BFLOAT: bool = cfg!(llvm_at_least_20);
