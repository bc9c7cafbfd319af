//! The records and the bits of a module's summary for link-time optimisation.

use crate::translate::model::Linkage;

/// What LLVM 12 to 18 write, and every later release reads.
pub const WRITTEN_VERSION: u64 = 9;
/// The versions in which the records of functions and vtables are laid out as in that one.
pub const VERSIONS_LAID_OUT_ALIKE: std::ops::RangeInclusive<u64> = 7..=14;

pub mod code {
    pub const FUNCTION: u32 = 1;
    /// Each callee is followed by its hotness.
    pub const PROFILED_FUNCTION: u32 = 2;
    pub const VARIABLE: u32 = 3;
    pub const ALIAS: u32 = 7;
    pub const VERSION: u32 = 10;
    /// These and those between them come before the record of the function that has them.
    pub const FIRST_TYPE_TEST: u32 = 11;
    pub const LAST_TYPE_TEST: u32 = 15;
    /// Each callee is followed by the frequency of its block.
    pub const WEIGHED_FUNCTION: u32 = 19;
    pub const FLAGS: u32 = 20;
    pub const COMPATIBLE_VTABLES: u32 = 22;
    pub const VTABLE: u32 = 23;
    pub const BLOCK_COUNT: u32 = 24;
    pub const ALLOCATION: u32 = 27;
}

pub mod module_flag {
    pub const SPLIT_LTO_UNIT: u64 = 1 << 3;
    pub const UNIFIED_LTO: u64 = 1 << 9;
}

/// Above the linkage.
pub mod symbol_flag {
    pub const NOT_IMPORTABLE: u64 = 1 << 4;
    pub const LIVE: u64 = 1 << 5;
    pub const DSO_LOCAL: u64 = 1 << 6;
    pub const CAN_HIDE: u64 = 1 << 7;
    pub const VISIBILITY_SHIFT: u32 = 8;
}

pub mod function_flag {
    pub const READ_NONE: u64 = 1;
    pub const READ_ONLY: u64 = 1 << 1;
    pub const NO_RECURSE: u64 = 1 << 2;
    pub const RESULT_NO_ALIAS: u64 = 1 << 3;
    pub const NO_INLINE: u64 = 1 << 4;
    pub const ALWAYS_INLINE: u64 = 1 << 5;
    pub const NO_UNWIND: u64 = 1 << 6;
    pub const MAY_THROW: u64 = 1 << 7;
    pub const UNKNOWN_CALL: u64 = 1 << 8;
    pub const UNREACHABLE: u64 = 1 << 9;
}

pub mod variable_flag {
    pub const MAYBE_READ_ONLY: u64 = 1;
    pub const MAYBE_WRITE_ONLY: u64 = 1 << 1;
    pub const CONSTANT: u64 = 1 << 2;
    pub const VCALL_VISIBILITY_SHIFT: u32 = 3;
}

pub mod call_flag {
    pub const HOTNESS: u64 = 0b111;
    pub const TAIL_CALL: u64 = 1 << 3;
}

/// A summary numbers linkages otherwise than a symbol's record does.
pub fn linkage_code(linkage: Linkage) -> u64 {
    match linkage {
        Linkage::External => 0,
        Linkage::AvailableExternally => 1,
        Linkage::LinkOnce => 2,
        Linkage::LinkOnceOdr => 3,
        Linkage::Weak => 4,
        Linkage::WeakOdr => 5,
        Linkage::Appending => 6,
        Linkage::Internal => 7,
        Linkage::Private => 8,
        Linkage::ExternWeak => 9,
        Linkage::Common => 10,
    }
}
