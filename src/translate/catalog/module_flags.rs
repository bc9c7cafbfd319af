//! Module flags: their form, how they merge, and the keys that the translator acts on.

use super::requests::{BREAKS, DEBUG_INFO, HARDENING, HINT, INSTRUMENTATION, Request, requests};
use super::triple::Architecture::{self, *};
use super::{Releases, releases};

pub(crate) const MODULE_FLAGS: &[u8] = b"llvm.module.flags";

/// The elements of a flag.
pub(crate) const BEHAVIOUR: usize = 0;
pub(crate) const KEY: usize = 1;
pub(crate) const VALUE: usize = 2;

/// How two modules' values merge.
pub(crate) const ERROR: u64 = 1;
pub(crate) const WARNING: u64 = 2;
pub(crate) const REQUIRE: u64 = 3;
pub(crate) const OVERRIDE: u64 = 4;
pub(crate) const APPEND: u64 = 5;
pub(crate) const APPEND_UNIQUE: u64 = 6;
pub(crate) const MAX: u64 = 7;
pub(crate) const MIN: u64 = 8;

pub(crate) const DEBUG_INFO_VERSION: &[u8] = b"Debug Info Version";
pub(crate) const DWARF_VERSION: &[u8] = b"Dwarf Version";
pub(crate) const ASSIGNMENT_TRACKING_FLAG: &[u8] = b"debug-info-assignment-tracking";
pub(crate) const SMALL_DATA_LIMIT: &[u8] = b"SmallDataLimit";
pub(crate) const STACK_ALIGNMENT: &str = "override-stack-alignment";
pub(crate) const STACK_GUARD: &str = "stack-protector-guard";
pub(crate) const SEMANTIC_INTERPOSITION: &str = "SemanticInterposition";
pub(crate) const SPLIT_LTO_UNIT: &str = "EnableSplitLTOUnit";
pub(crate) const UNIFIED_LTO: &str = "UnifiedLTO";
pub(crate) const POINTER_AUTHENTICATION_PLATFORM: &str = "aarch64-elf-pauthabi-platform";
pub(crate) const POINTER_AUTHENTICATION_VERSION: &str = "aarch64-elf-pauthabi-version";

/// Arm's branch protection. Each but the last two is the key of a function attribute as well.
pub(crate) const BRANCH_TARGETS: &str = "branch-target-enforcement";
pub(crate) const GUARDED_CONTROL_STACK: &str = "guarded-control-stack";
pub(crate) const SIGN_WITH_PC: &str = "branch-protection-pauth-lr";
pub(crate) const SIGN_RETURNS: &str = "sign-return-address";
pub(crate) const SIGN_LEAVES: &str = "sign-return-address-all";
pub(crate) const SIGN_WITH_B_KEY: &str = "sign-return-address-with-bkey";
pub(crate) const BRANCH_PROTECTION: [&str; 6] = [
    BRANCH_TARGETS,
    GUARDED_CONTROL_STACK,
    SIGN_WITH_PC,
    SIGN_RETURNS,
    SIGN_LEAVES,
    SIGN_WITH_B_KEY,
];
/// The attribute that stands for [`SIGN_WITH_B_KEY`].
pub(crate) const SIGNING_KEY: &str = "sign-return-address-key";
/// Here a function without such an attribute follows the flag. Elsewhere it is unprotected.
pub(crate) const BRANCH_FLAGS_ARE_DEFAULTS: Releases = releases!(12, 18);
/// Here these flags are 2 for "on", and 1 asks the reader to copy them to each function.
pub(crate) const BRANCH_FLAGS_ARE_TWO: Releases = releases!(22);

/// Flags that clang has written with two behaviours, which a linker refuses to merge.
pub(crate) struct Merging {
    pub keys: &'static [&'static str],
    pub before: u64,
    pub since: Releases,
    pub after: u64,
}

#[rustfmt::skip]
pub(crate) const MERGINGS: &[Merging] = &[
    Merging { keys: &BRANCH_PROTECTION, before: ERROR, since: releases!(15), after: MIN },
    Merging { keys: &["cf-protection-branch", "cf-protection-return"], before: OVERRIDE, since: releases!(15), after: MIN },
    Merging { keys: &["Dwarf Version"], before: WARNING, since: releases!(10), after: MAX },
    Merging { keys: &["PIC Level"], before: MAX, since: releases!(16), after: MIN },
    Merging { keys: &["SmallDataLimit"], before: ERROR, since: releases!(17), after: MIN },
];

/// A value that came later: its key, the value, its releases, and what stands for it before them.
pub(crate) const LATER_VALUES: &[(&str, u64, Releases, u64)] = &[
    ("uwtable", 2, releases!(15), 1),
    ("frame-pointer", 3, releases!(19), 1),
    ("frame-pointer", 4, releases!(22), 1),
];

/// The flag with this key, if it asks something of code generation when it is not zero.
pub(crate) fn request(key: &[u8], architecture: Architecture) -> Option<&'static Request> {
    Request::among(REQUESTS, key, architecture)
}

const REQUESTS: &[Request] = requests! {
    BRANCH_TARGETS [Arm] 14 HARDENING;
    BRANCH_TARGETS [] 8 HARDENING;
    SIGN_RETURNS [Arm] 14 HARDENING;
    SIGN_RETURNS [] 8 HARDENING;
    GUARDED_CONTROL_STACK [] 18 HARDENING;
    SIGN_WITH_PC [] 18 HARDENING;
    "cf-protection-branch" [RiscV] 23 HARDENING;
    "cf-protection-return" [RiscV] 21 HARDENING;
    "cf-protection-branch" [] 7 HARDENING;
    "cf-protection-return" [] 7 HARDENING;
    "cfguard" [] 10 HARDENING;
    "ehcontguard" [] 13 HARDENING;
    "function_return_thunk_extern" [] 15 HARDENING;
    "indirect_branch_cs_prefix" [] 16 HARDENING;
    "kcfi" [] 16 HARDENING;
    "kcfi-offset" [] 16 HARDENING;
    "kcfi-arity" [] 21 HARDENING;
    "ms-kernel" [] 16 HARDENING;

    // Where the default guard is, a kernel or firmware may have no memory at all.
    STACK_GUARD [Arm] 14 BREAKS;
    STACK_GUARD [RiscV PowerPc32 PowerPc64] 20 BREAKS;
    STACK_GUARD [SystemZ] 23 BREAKS;
    STACK_GUARD [] 13 BREAKS;
    "stack-protector-guard-reg" [] 13 BREAKS;
    "stack-protector-guard-offset" [] 13 BREAKS;
    "stack-protector-guard-symbol" [] 15 BREAKS;
    "stack-protector-guard-value-width" [] 23 BREAKS;
    "stack-protector-guard-record" [] 23 INSTRUMENTATION;

    STACK_ALIGNMENT [] 13 BREAKS;
    SEMANTIC_INTERPOSITION [] 11 BREAKS;
    POINTER_AUTHENTICATION_VERSION [] 19 BREAKS;
    "ptrauth-elf-got" [] 20 BREAKS;
    "ptrauth-sign-personality" [] 20 BREAKS;
    "ptrauth-init-fini" [] 23 BREAKS;
    "ptrauth-init-fini-address-discrimination" [] 23 BREAKS;
    "NumRegisterParameters" [] 5 BREAKS;
    "RegCallv4" [] 18 BREAKS;
    "eh-asynch" [] 17 BREAKS;

    "ms-hotpatch" [] 21 INSTRUMENTATION;
    "DWARF64" [] 12 DEBUG_INFO;
    "RtLibUseGOT" [] 7 HINT;
    "SkipRaxSetup" [] 14 HINT;
    "import-call-optimization" [] 20 HINT;
    "winx64-eh-unwindv2" [] 21 HINT;
    "winx64-eh-unwind" [] 23 HINT;
};
