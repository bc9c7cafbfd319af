//! Module flags: their form, how they merge, and the keys that the translator acts on.

pub(crate) const MODULE_FLAGS: &[u8] = b"llvm.module.flags";

/// The elements of a flag.
pub(crate) const BEHAVIOUR: usize = 0;
pub(crate) const KEY: usize = 1;
pub(crate) const VALUE: usize = 2;

/// How two modules' values merge.
pub(crate) const ERROR: u64 = 1;
pub(crate) const WARNING: u64 = 2;
pub(crate) const REQUIRE: u64 = 3;
pub(crate) const APPEND: u64 = 5;
pub(crate) const APPEND_UNIQUE: u64 = 6;
pub(crate) const MAX: u64 = 7;
pub(crate) const MIN: u64 = 8;

pub(crate) const DEBUG_INFO_VERSION: &[u8] = b"Debug Info Version";
pub(crate) const DWARF_VERSION: &[u8] = b"Dwarf Version";
pub(crate) const ASSIGNMENT_TRACKING_FLAG: &[u8] = b"debug-info-assignment-tracking";
