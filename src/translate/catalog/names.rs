//! The names that LLVM gives a meaning: kinds of metadata and tags of operand bundles.

use super::{LossClass, Releases, releases};

/// The releases that give each kind its present meaning and form.
pub(crate) const METADATA_KINDS: &[(Releases, &[&str])] = &[
    (releases!(3.6), &["alias.scope", "noalias", "nonnull"]),
    (releases!(3.8), &["align", "dereferenceable", "dereferenceable_or_null", "unpredictable"]),
    (releases!(6), &["callees", "irr_loop"]),
    (releases!(7), &["invariant.group"]),
    (releases!(8), &["llvm.access.group"]),
    (releases!(9), &["callback", "heapallocsite"]),
    // LLVM 10 removes virtual functions on this alone, without the module flag that asks for it.
    (releases!(11), &["vcall_visibility"]),
    (releases!(12), &["noundef"]),
    (releases!(15), &["exclude", "func_sanitize"]),
    (releases!(16), &["DIAssignID", "kcfi_type", "pcsections"]),
    (releases!(17), &["annotation"]),
    (releases!(18), &["coro.outside.frame"]),
    (releases!(19), &["mmra"]),
    (releases!(20), &["callsite", "memprof", "noalias.addrspace"]),
    (releases!(22), &["alloc_token", "callee_type", "captures", "nofree"]),
    (releases!(23), &["call_target", "inline_history", "nofpclass"]),
];

/// What it costs to drop a kind of metadata.
pub(crate) fn metadata_class(kind: &str) -> LossClass {
    match kind {
        "DIAssignID" | "call_target" | "heapallocsite" => LossClass::DebugInfo,
        "kcfi_type" => LossClass::Hardening,
        "alloc_token" | "callee_type" | "func_sanitize" | "pcsections" => {
            LossClass::Instrumentation
        }
        _ => LossClass::Hint,
    }
}

/// The releases that have an operand bundle on a call.
pub(crate) fn bundle_releases(tag: &[u8]) -> Releases {
    match tag {
        b"gc-transition" => releases!(3.9),
        b"cfguardtarget" => releases!(10),
        b"gc-live" | b"preallocated" => releases!(11),
        b"clang.arc.attachedcall" => releases!(14),
        b"ptrauth" => releases!(15),
        b"kcfi" => releases!(16),
        b"convergencectrl" => releases!(17),
        b"deactivation-symbol" => releases!(22),
        _ => releases!(3.8),
    }
}

/// The releases that have an operand bundle on `llvm.assume`.
pub(crate) fn assumption_releases(tag: &[u8]) -> Releases {
    match tag {
        b"align" | b"nonnull" => releases!(12),
        b"separate_storage" => releases!(16),
        _ => releases!(22),
    }
}

/// The tags that a call can have only once.
pub(crate) const SINGLE_BUNDLES: &[&str] = &[
    "cfguardtarget",
    "clang.arc.attachedcall",
    "deopt",
    "funclet",
    "gc-live",
    "gc-transition",
    "kcfi",
    "preallocated",
    "ptrauth",
];
