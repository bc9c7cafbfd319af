//! The numbers that the bitcode format gives to blocks, records and the bits within them.

pub(crate) mod block {
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTE_LISTS: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const IDENTIFICATION: u32 = 13;
    pub const VALUE_NAMES: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
    pub const THIN_SUMMARY: u32 = 20;
    pub const BUNDLE_TAGS: u32 = 21;
    pub const METADATA_KINDS: u32 = 22;
    pub const STRING_TABLE: u32 = 23;
    pub const FULL_SUMMARY: u32 = 24;
    pub const SYMBOL_TABLE: u32 = 25;
    pub const SYNC_SCOPES: u32 = 26;
}

/// The records of blocks that have only one or two.
pub(crate) mod single {
    pub const PRODUCER: u32 = 1;
    pub const EPOCH: u32 = 2;
    pub const ATTRIBUTE_LIST: u32 = 2;
    pub const ATTRIBUTE_GROUP: u32 = 3;
    pub const VALUE_NAME: u32 = 1;
    pub const BLOCK_NAME: u32 = 2;
    pub const BUNDLE_TAG: u32 = 1;
    pub const SYNC_SCOPE: u32 = 1;
    pub const STRING_TABLE: u32 = 1;
    pub const SYMBOL_TABLE: u32 = 1;
}

pub(crate) mod module {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const DATA_LAYOUT: u32 = 3;
    pub const ASM: u32 = 4;
    pub const SECTION_NAME: u32 = 5;
    pub const DEPENDENT_LIBRARY: u32 = 6;
    pub const VARIABLE: u32 = 7;
    pub const FUNCTION: u32 = 8;
    pub const GC_NAME: u32 = 11;
    pub const COMDAT: u32 = 12;
    pub const NAMES_OFFSET: u32 = 13;
    pub const ALIAS: u32 = 14;
    pub const SOURCE_FILENAME: u32 = 16;
    pub const HASH: u32 = 17;
    pub const IFUNC: u32 = 18;
    pub const ASM_PROPERTY: u32 = 19;
    pub const GUIDS: u32 = 20;
}

/// The forms of an attribute within a group, and the slot of the function itself.
pub(crate) mod attribute {
    pub const FLAG: u64 = 0;
    pub const INT: u64 = 1;
    pub const KEY: u64 = 3;
    pub const KEY_VALUE: u64 = 4;
    pub const TYPE_ABSENT: u64 = 5;
    pub const TYPE: u64 = 6;
    pub const RANGE: u64 = 7;
    pub const RANGE_LIST: u64 = 8;
    pub const FUNCTION_SLOT: u64 = 0xffff_ffff;
}

pub(crate) mod types {
    pub const COUNT: u32 = 1;
    pub const VOID: u32 = 2;
    pub const FLOAT: u32 = 3;
    pub const DOUBLE: u32 = 4;
    pub const LABEL: u32 = 5;
    pub const OPAQUE_STRUCT: u32 = 6;
    pub const INTEGER: u32 = 7;
    pub const TYPED_POINTER: u32 = 8;
    pub const HALF: u32 = 10;
    pub const ARRAY: u32 = 11;
    pub const VECTOR: u32 = 12;
    pub const X86_FP80: u32 = 13;
    pub const FP128: u32 = 14;
    pub const PPC_FP128: u32 = 15;
    pub const METADATA: u32 = 16;
    pub const X86_MMX: u32 = 17;
    pub const LITERAL_STRUCT: u32 = 18;
    pub const NAME: u32 = 19;
    pub const IDENTIFIED_STRUCT: u32 = 20;
    pub const FUNCTION: u32 = 21;
    pub const TOKEN: u32 = 22;
    pub const BFLOAT: u32 = 23;
    pub const X86_AMX: u32 = 24;
    pub const OPAQUE_POINTER: u32 = 25;
    pub const TARGET: u32 = 26;
    pub const BYTE: u32 = 27;
}

pub(crate) mod constant {
    pub const SET_TYPE: u32 = 1;
    pub const NULL: u32 = 2;
    pub const UNDEF: u32 = 3;
    pub const INTEGER: u32 = 4;
    pub const WIDE_INTEGER: u32 = 5;
    pub const FLOAT: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const STRING: u32 = 8;
    pub const C_STRING: u32 = 9;
    pub const BINARY: u32 = 10;
    pub const CAST: u32 = 11;
    pub const PLAIN_GEP: u32 = 12;
    pub const SELECT: u32 = 13;
    pub const EXTRACT_ELEMENT: u32 = 14;
    pub const INSERT_ELEMENT: u32 = 15;
    pub const SHUFFLE: u32 = 16;
    pub const CMP: u32 = 17;
    pub const RESIZING_SHUFFLE: u32 = 19;
    pub const INBOUNDS_GEP: u32 = 20;
    pub const BLOCK_ADDRESS: u32 = 21;
    pub const DATA: u32 = 22;
    pub const UNTYPED_ASM: u32 = 23;
    pub const GEP_IN_RANGE_INDEX: u32 = 24;
    pub const UNARY: u32 = 25;
    pub const POISON: u32 = 26;
    pub const DSO_LOCAL_EQUIVALENT: u32 = 27;
    pub const UNTYPED_UNWINDING_ASM: u32 = 28;
    pub const NO_CFI: u32 = 29;
    pub const ASM: u32 = 30;
    pub const GEP_IN_RANGE: u32 = 31;
    pub const GEP: u32 = 32;
    pub const PTR_AUTH: u32 = 33;
    pub const DEACTIVATABLE_PTR_AUTH: u32 = 34;
    pub const BYTE: u32 = 35;
    pub const WIDE_BYTE: u32 = 36;
}

/// Those of debug-info nodes stand with their layouts.
pub(crate) mod metadata {
    pub const STRING: u32 = 1;
    pub const VALUE: u32 = 2;
    pub const TUPLE: u32 = 3;
    pub const NAME: u32 = 4;
    pub const DISTINCT_TUPLE: u32 = 5;
    pub const KIND: u32 = 6;
    pub const LOCATION: u32 = 7;
    pub const NAMED: u32 = 10;
    pub const ATTACHMENT: u32 = 11;
    pub const STRINGS: u32 = 35;
    pub const GLOBAL_ATTACHMENT: u32 = 36;
    pub const INDEX_OFFSET: u32 = 38;
    pub const INDEX: u32 = 39;
    pub const ARG_LIST: u32 = 46;
}

pub(crate) mod function {
    pub const BLOCK_COUNT: u32 = 1;
    pub const BINARY: u32 = 2;
    pub const CAST: u32 = 3;
    pub const SCALAR_SELECT: u32 = 5;
    pub const EXTRACT_ELEMENT: u32 = 6;
    pub const INSERT_ELEMENT: u32 = 7;
    pub const SHUFFLE: u32 = 8;
    pub const SCALAR_CMP: u32 = 9;
    pub const RET: u32 = 10;
    pub const BR: u32 = 11;
    pub const SWITCH: u32 = 12;
    pub const INVOKE: u32 = 13;
    pub const UNREACHABLE: u32 = 15;
    pub const PHI: u32 = 16;
    pub const ALLOCA: u32 = 19;
    pub const LOAD: u32 = 20;
    pub const VA_ARG: u32 = 23;
    pub const EXTRACT_VALUE: u32 = 26;
    pub const INSERT_VALUE: u32 = 27;
    pub const CMP: u32 = 28;
    pub const SELECT: u32 = 29;
    pub const INDIRECT_BR: u32 = 31;
    pub const LOCATION_AGAIN: u32 = 33;
    pub const CALL: u32 = 34;
    pub const LOCATION: u32 = 35;
    pub const FENCE: u32 = 36;
    pub const UNTYPED_ATOMIC_RMW: u32 = 38;
    pub const RESUME: u32 = 39;
    pub const ATOMIC_LOAD: u32 = 41;
    pub const GEP: u32 = 43;
    pub const STORE: u32 = 44;
    pub const ATOMIC_STORE: u32 = 45;
    pub const CMP_XCHG: u32 = 46;
    pub const LANDING_PAD: u32 = 47;
    pub const CLEANUP_RET: u32 = 48;
    pub const CATCH_RET: u32 = 49;
    pub const CATCH_PAD: u32 = 50;
    pub const CLEANUP_PAD: u32 = 51;
    pub const CATCH_SWITCH: u32 = 52;
    pub const BUNDLE: u32 = 55;
    pub const UNARY: u32 = 56;
    pub const CALL_BR: u32 = 57;
    pub const FREEZE: u32 = 58;
    pub const ATOMIC_RMW: u32 = 59;
    pub const BLOCK_ADDRESS_USERS: u32 = 60;
    pub const DEBUG_VALUE: u32 = 61;
    pub const DEBUG_DECLARE: u32 = 62;
    pub const DEBUG_ASSIGN: u32 = 63;
    pub const DEBUG_SIMPLE_VALUE: u32 = 64;
    pub const DEBUG_LABEL: u32 = 65;
    pub const DEBUG_DECLARE_VALUE: u32 = 66;
}

/// The bits around the calling convention of a call, and the mark of metadata in a bundle.
pub(crate) mod call {
    pub const TAIL: u64 = 1;
    pub const CONVENTION_SHIFT: u64 = 1;
    pub const CONVENTION_MASK: u64 = 0x3ff;
    pub const INVOKE_EXPLICIT_TYPE: u64 = 1 << 13;
    pub const MUST_TAIL: u64 = 1 << 14;
    pub const EXPLICIT_TYPE: u64 = 1 << 15;
    pub const NO_TAIL: u64 = 1 << 16;
    pub const HAS_FLAGS: u64 = 1 << 17;
    pub const METADATA_IN_BUNDLE: u64 = 1 << 31;
}

/// The flags of an `alloca`, which stand between the low and high bits of its alignment.
pub(crate) mod alloca {
    pub const LOW_ALIGN_BITS: u64 = 5;
    pub const INALLOCA: u64 = 1 << 5;
    pub const EXPLICIT_TYPE: u64 = 1 << 6;
    pub const SWIFT_ERROR: u64 = 1 << 7;
    pub const HIGH_ALIGN_SHIFT: u64 = 8;
}

/// The bits below the address space of a global variable.
pub(crate) mod variable {
    pub const CONSTANT: u64 = 1;
    pub const EXPLICIT_TYPE: u64 = 1 << 1;
    pub const ADDRESS_SPACE_SHIFT: u64 = 2;
}

pub(crate) mod asm {
    pub const SIDE_EFFECTS: u64 = 1;
    pub const ALIGN_STACK: u64 = 1 << 1;
    pub const INTEL_DIALECT: u64 = 1 << 2;
    pub const CAN_UNWIND: u64 = 1 << 3;
}

/// The bit beside the operation of an `atomicrmw`.
pub(crate) mod atomic_rmw {
    pub const ELEMENTWISE: u64 = 1 << 5;
}
