//! What a module asks of code generation by a string. A release that does not know the string
//! parses it and then ignores it, so each row says which releases heed it and what follows elsewhere.

use super::Architecture::{self, *};
use super::patterns::is_among;
use super::{LossClass, Releases, releases};

/// What follows if a release ignores a request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ignoring {
    Loses(LossClass),
    /// The code would break its ABI, or behave otherwise.
    Breaks,
}

pub(crate) const BREAKS: Ignoring = Ignoring::Breaks;
pub(crate) const DEBUG_INFO: Ignoring = Ignoring::Loses(LossClass::DebugInfo);
pub(crate) const HARDENING: Ignoring = Ignoring::Loses(LossClass::Hardening);
pub(crate) const HINT: Ignoring = Ignoring::Loses(LossClass::Hint);
pub(crate) const INSTRUMENTATION: Ignoring = Ignoring::Loses(LossClass::Instrumentation);

pub(crate) struct Request {
    /// A [pattern](super::patterns).
    pub key: &'static str,
    /// Empty for all.
    pub(super) architectures: &'static [Architecture],
    pub releases: Releases,
    pub ignoring: Ignoring,
}

impl Request {
    /// The first of `rows` that fits.
    pub fn among(
        rows: &'static [Self],
        key: &[u8],
        architecture: Architecture,
    ) -> Option<&'static Self> {
        let key = str::from_utf8(key).ok()?;
        rows.iter().find(|row| {
            (row.architectures.is_empty() || row.architectures.contains(&architecture))
                && is_among(row.key, key)
        })
    }
}

/// A row is `key [architectures] first-release consequence;`.
macro_rules! requests {
    ($($key:tt [$($architecture:ident)*] $first:literal $ignoring:ident;)+) => {
        &[$(Request {
            key: $key,
            architectures: &[$($architecture),*],
            releases: releases!($first),
            ignoring: $ignoring,
        }),+]
    };
}
pub(super) use requests;

/// The keys of string attributes.
pub(crate) const ATTRIBUTE_REQUESTS: &[Request] = requests! {
    "no-builtin*" [] 10 HINT;

    "zero-call-used-regs" [RiscV] 23 HARDENING;
    "zero-call-used-regs" [] 15 HARDENING;
    "ptrauth-returns" [] 20 HARDENING;
    "ptrauth-auth-traps" [] 19 HARDENING;
    "ptrauth-indirect-gotos" [] 19 HARDENING;
    "aarch64-jump-table-hardening" [] 19 HARDENING;
    "hw-shadow-stack" [] 20 HARDENING;

    "patchable-function-*" [RiscV] 13 INSTRUMENTATION;
    "patchable-function-*" [LoongArch] 17 INSTRUMENTATION;
    "patchable-function-*" [PowerPc32 PowerPc64] 19 INSTRUMENTATION;
    "patchable-function-*" [] 10 INSTRUMENTATION;
    "patchable-function" [] 3.9 INSTRUMENTATION;
    "fentry-call" [SystemZ] 10 INSTRUMENTATION;
    "fentry-call" [] 5 INSTRUMENTATION;
    "mnop-mcount" [] 10 INSTRUMENTATION;
    "mrecord-mcount" [] 10 INSTRUMENTATION;
    "function-instrument" [RiscV SystemZ] 20 INSTRUMENTATION;
    "function-instrument" [] 5 INSTRUMENTATION;
    "xray-instruction-threshold" [RiscV SystemZ] 20 INSTRUMENTATION;
    "xray-instruction-threshold" [] 5 INSTRUMENTATION;
    "xray-skip-*" [] 11 INSTRUMENTATION;

    "aarch64_pstate_sm_*" [] 16 BREAKS;
    "aarch64_pstate_za_*" [] 16 BREAKS;
    "aarch64_{new,in,out,inout,preserves}_{za,zt0}" [] 18 BREAKS;
    "aarch64_za_state_agnostic" [] 20 BREAKS;
    "cmse_nonsecure_*" [] 11 BREAKS;
    "save-fp" [Arm] 21 BREAKS;
    "indirect-tls-seg-refs" [] 8 BREAKS;
    "no_caller_saved_registers" [] 5 BREAKS;
    "no_callee_saved_registers" [] 12 BREAKS;
    "no-stack-arg-probe" [] 7 BREAKS;
    "packed-stack" [] 10 BREAKS;
    "save-reg-params" [] 20 BREAKS;
    "split-stack" [] 3.5 BREAKS;
    "wasm-import-module" [] 7 BREAKS;
    "wasm-import-name" [] 8 BREAKS;
    "wasm-export-name" [] 10 BREAKS;
};

/// The features whose loss is more than that of an instruction. Which releases know each is in the
/// table of processors.
pub(crate) fn ignoring_feature(name: &str) -> Ignoring {
    const BREAKING: &str = "reserve-* call-saved-* soft-float strict-align long-calls tpidr* \
        read-tp-tpidr{urw,prw} e efpu2 forced-atomics atomics-32 single-float nan2008";
    const HARDENED: &str =
        "harden-* lvi-* seses retpoline* rop-protect execute-only fix-* forced-sw-shadow-stack";
    match name {
        _ if is_among(BREAKING, name) => BREAKS,
        _ if is_among(HARDENED, name) => HARDENING,
        "tagged-globals" => INSTRUMENTATION,
        _ => HINT,
    }
}
