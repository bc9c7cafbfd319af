//! The numbers in debug info, and the names that text gives them.
//!
//! Readers take the plain number as well, so a name is only used where a release is known to have
//! it, and the rare ones are left out.

use super::{Field, Releases, releases};

/// Numbers with their names and the releases that know those.
pub(crate) type Names = &'static [(u64, &'static str, Releases)];

/// A row is `number "name" (first release)?`.
macro_rules! names {
    (@releases) => { Releases::ALWAYS };
    (@releases $first:literal) => { releases!($first) };
    ($prefix:literal; $($number:literal $name:literal $(($first:literal))?,)+) => {
        &[$(($number, concat!($prefix, $name), names!(@releases $($first)?))),+]
    };
}

#[rustfmt::skip]
pub(crate) const TAGS: Names = names!("DW_TAG_";
    0x01 "array_type", 0x02 "class_type", 0x04 "enumeration_type", 0x05 "formal_parameter",
    0x08 "imported_declaration", 0x0d "member", 0x0f "pointer_type", 0x10 "reference_type",
    0x12 "string_type", 0x13 "structure_type", 0x15 "subroutine_type", 0x16 "typedef",
    0x17 "union_type", 0x19 "variant", 0x1c "inheritance", 0x1f "ptr_to_member_type",
    0x20 "set_type", 0x24 "base_type", 0x26 "const_type", 0x2a "friend", 0x2b "namelist",
    0x2f "template_type_parameter", 0x30 "template_value_parameter", 0x33 "variant_part",
    0x34 "variable", 0x35 "volatile_type", 0x37 "restrict_type", 0x3a "imported_module",
    0x3b "unspecified_type", 0x42 "rvalue_reference_type", 0x43 "template_alias",
    0x47 "atomic_type", 0x4b "immutable_type", 0x4106 "GNU_template_template_param",
    0x4107 "GNU_template_parameter_pack", 0x4300 "LLVM_ptrauth_type" (19),
);

#[rustfmt::skip]
pub(crate) const ENCODINGS: Names = names!("DW_ATE_";
    0x01 "address", 0x02 "boolean", 0x03 "complex_float", 0x04 "float", 0x05 "signed",
    0x06 "signed_char", 0x07 "unsigned", 0x08 "unsigned_char", 0x09 "imaginary_float",
    0x0d "signed_fixed", 0x0e "unsigned_fixed", 0x0f "decimal_float", 0x10 "UTF",
);

#[rustfmt::skip]
pub(crate) const LANGUAGES: Names = names!("DW_LANG_";
    0x01 "C89", 0x02 "C", 0x03 "Ada83", 0x04 "C_plus_plus", 0x07 "Fortran77", 0x08 "Fortran90",
    0x09 "Pascal83", 0x0c "C99", 0x0d "Ada95", 0x0e "Fortran95", 0x10 "ObjC", 0x11 "ObjC_plus_plus",
    0x13 "D", 0x14 "Python", 0x15 "OpenCL", 0x16 "Go", 0x18 "Haskell", 0x19 "C_plus_plus_03",
    0x1a "C_plus_plus_11", 0x1b "OCaml", 0x1c "Rust", 0x1d "C11", 0x1e "Swift", 0x1f "Julia",
    0x21 "C_plus_plus_14", 0x22 "Fortran03", 0x23 "Fortran08", 0x27 "Zig" (16),
    0x2a "C_plus_plus_17" (16), 0x2b "C_plus_plus_20" (16), 0x2c "C17" (16),
    0x8001 "Mips_Assembler",
);

#[rustfmt::skip]
pub(crate) const LANGUAGE_NAMES: Names = names!("DW_LNAME_";
    0x03 "C", 0x04 "C_plus_plus",
);

#[rustfmt::skip]
pub(crate) const CONVENTIONS: Names = names!("DW_CC_";
    1 "normal", 2 "program", 3 "nocall",
);

#[rustfmt::skip]
pub(crate) const MACRO_TYPES: Names = names!("DW_MACINFO_";
    1 "define", 2 "undef", 3 "start_file", 4 "end_file",
);

#[rustfmt::skip]
pub(crate) const CHECKSUM_KINDS: Names = names!("CSK_";
    1 "MD5", 2 "SHA1", 3 "SHA256",
);

#[rustfmt::skip]
pub(crate) const EMISSION_KINDS: Names = names!("";
    0 "NoDebug", 1 "FullDebug", 2 "LineTablesOnly", 3 "DebugDirectivesOnly",
);

#[rustfmt::skip]
pub(crate) const NAME_TABLE_KINDS: Names = names!("";
    1 "GNU", 2 "None", 3 "Apple",
);

#[rustfmt::skip]
pub(crate) const FIXED_POINT_KINDS: Names = names!("";
    0 "Binary", 1 "Decimal", 2 "Rational",
);

#[rustfmt::skip]
pub(crate) const VIRTUALITIES: Names = names!("DW_VIRTUALITY_";
    1 "virtual", 2 "pure_virtual",
);

/// A name for two bits stands before theirs.
#[rustfmt::skip]
pub(crate) const FLAGS: Names = names!("DIFlag";
    0x3 "Public", 0x1 "Private", 0x2 "Protected", 0x30000 "VirtualInheritance",
    0x10000 "SingleInheritance", 0x20000 "MultipleInheritance", 0x4 "FwdDecl", 0x8 "AppleBlock",
    0x20 "Virtual", 0x40 "Artificial", 0x80 "Explicit", 0x100 "Prototyped",
    0x200 "ObjcClassComplete", 0x400 "ObjectPointer", 0x800 "Vector", 0x1000 "StaticMember",
    0x2000 "LValueReference", 0x4000 "RValueReference", 0x8000 "ExportSymbols" (10),
    0x40000 "IntroducedVirtual", 0x80000 "BitField", 0x100000 "NoReturn",
    0x400000 "TypePassByValue" (7), 0x800000 "TypePassByReference" (7), 0x1000000 "EnumClass" (9),
    0x2000000 "Thunk" (7), 0x4000000 "NonTrivial" (9), 0x8000000 "BigEndian" (8),
    0x10000000 "LittleEndian" (8), 0x20000000 "AllCallsDescribed" (8),
);

#[rustfmt::skip]
pub(crate) const SUBPROGRAM_FLAGS: Names = names!("DISPFlag";
    0x1 "Virtual", 0x2 "PureVirtual", 0x4 "LocalToUnit", 0x8 "Definition", 0x10 "Optimized",
    0x20 "Pure" (9), 0x40 "Elemental" (9), 0x80 "Recursive" (9), 0x100 "MainSubprogram" (9),
    0x200 "Deleted" (10), 0x800 "ObjCDirect" (10),
);

pub(crate) fn names_for(field: Field) -> Names {
    match field {
        Field::Tag => TAGS,
        Field::Encoding => ENCODINGS,
        Field::Language | Field::RuntimeLang => LANGUAGES,
        Field::LanguageName => LANGUAGE_NAMES,
        Field::Cc => CONVENTIONS,
        Field::MacroType => MACRO_TYPES,
        Field::ChecksumKind => CHECKSUM_KINDS,
        Field::EmissionKind => EMISSION_KINDS,
        Field::NameTableKind => NAME_TABLE_KINDS,
        Field::FixedPointKind => FIXED_POINT_KINDS,
        Field::LanguageDialect => names!("DW_LLVM_LANG_DIALECT_"; 1 "simt", 2 "tile",),
        _ => &[],
    }
}

/// A bit of `flags`.
pub(crate) const ARTIFICIAL: u64 = 0x40;
pub(crate) const MACRO_START_FILE: u64 = 3;

pub(crate) mod tag {
    pub const ARRAY: u64 = 0x01;
    pub const STRING_TYPE: u64 = 0x12;
    pub const TEMPLATE_VALUE: u64 = 0x30;
    pub const CLASS: u64 = 0x02;
    pub const MEMBER: u64 = 0x0d;
    pub const TYPEDEF: u64 = 0x16;
    pub const UNION: u64 = 0x17;
    pub const SET: u64 = 0x20;
    pub const BASE_TYPE: u64 = 0x24;
    pub const CONST: u64 = 0x26;
    pub const NAMELIST: u64 = 0x2b;
    pub const STRUCTURE: u64 = 0x13;
    pub const VARIANT: u64 = 0x19;
    pub const VARIANT_PART: u64 = 0x33;
    pub const VARIABLE: u64 = 0x34;
    pub const TEMPLATE_ALIAS: u64 = 0x43;
    pub const IMMUTABLE: u64 = 0x4b;
    pub const POINTER_AUTHENTICATION: u64 = 0x4300;

    /// The tags that each kind of node can have in some release.
    pub const OF_BASIC_TYPES: &[u64] = &[BASE_TYPE, STRING_TYPE, 0x3b];
    pub const OF_DERIVED_TYPES: &[u64] = &[
        MEMBER,
        0x0f,
        0x10,
        TYPEDEF,
        0x1c,
        0x1f,
        SET,
        CONST,
        0x2a,
        VARIABLE,
        0x35,
        0x37,
        0x42,
        TEMPLATE_ALIAS,
        0x47,
        IMMUTABLE,
        POINTER_AUTHENTICATION,
    ];
    pub const OF_COMPOSITE_TYPES: &[u64] =
        &[ARRAY, CLASS, 0x04, STRUCTURE, UNION, VARIANT, NAMELIST, VARIANT_PART];
    pub const OF_TEMPLATE_VALUES: &[u64] = &[TEMPLATE_VALUE, 0x4106, 0x4107];
    pub const OF_IMPORTS: &[u64] = &[0x08, 0x3a];
    pub const OF_POINTERS: &[u64] = &[0x0f, 0x10, 0x42];
}

/// The operators of a `DIExpression` that the translator acts on.
pub(crate) mod operator {
    pub const DEREF: u64 = 0x06;
    pub const STACK_VALUE: u64 = 0x9f;
    pub const FRAGMENT: u64 = 0x1000;
    pub const CONVERT: u64 = 0x1001;
    pub const ARGUMENT: u64 = 0x1005;
}

/// An operator of a `DIExpression`.
#[derive(Clone, Copy)]
pub(crate) struct Operator {
    /// What follows `DW_OP_`; empty for those that are written as numbers.
    pub name: &'static str,
    pub operands: usize,
    /// The releases whose verifiers accept it.
    pub releases: Releases,
}

impl Operator {
    /// One that is not listed is taken to be of the next release.
    pub fn of(code: u64) -> Self {
        let (name, operands, releases) = match code {
            0x06 => ("deref", 0, releases!(5)),
            0x10 => ("constu", 1, releases!(5)),
            0x11 => ("consts", 1, releases!(12)),
            0x12 => ("dup", 0, releases!(7)),
            0x13 => ("drop", 0, releases!(23)),
            0x14 => ("over", 0, releases!(12)),
            0x16 => ("swap", 0, releases!(5)),
            0x17 => ("rot", 0, releases!(22)),
            0x18 => ("xderef", 0, releases!(5)),
            0x19 => ("abs", 0, releases!(22)),
            0x1a => ("and", 0, releases!(7)),
            0x1b => ("div", 0, releases!(7)),
            0x1c => ("minus", 0, releases!(5)),
            0x1d => ("mod", 0, releases!(7)),
            0x1e => ("mul", 0, releases!(6)),
            0x1f => ("neg", 0, releases!(22)),
            0x20 => ("not", 0, releases!(7)),
            0x21 => ("or", 0, releases!(7)),
            0x22 => ("plus", 0, releases!(5)),
            0x23 => ("plus_uconst", 1, releases!(5)),
            0x24 => ("shl", 0, releases!(7)),
            0x25 => ("shr", 0, releases!(7)),
            0x26 => ("shra", 0, releases!(7)),
            0x27 => ("xor", 0, releases!(7)),
            0x29 => ("eq", 0, releases!(17)),
            0x2a => ("ge", 0, releases!(17)),
            0x2b => ("gt", 0, releases!(17)),
            0x2c => ("le", 0, releases!(17)),
            0x2d => ("lt", 0, releases!(17)),
            0x2e => ("ne", 0, releases!(17)),
            0x30 => ("lit0", 0, releases!(7)),
            0x50..=0x6f => ("", 0, releases!(10)),
            0x70..=0x90 => ("", 1, releases!(10)),
            0x92 => ("", 2, releases!(10)),
            0x94 => ("deref_size", 1, releases!(9)),
            0x97 => ("push_object_address", 0, releases!(11)),
            0x9f => ("stack_value", 0, releases!(5)),
            0x1000 => ("LLVM_fragment", 2, releases!(5)),
            0x1001 => ("LLVM_convert", 2, releases!(9)),
            0x1002 => ("LLVM_tag_offset", 1, releases!(9)),
            0x1003 => ("LLVM_entry_value", 1, releases!(10)),
            0x1004 => ("LLVM_implicit_pointer", 0, releases!(12)),
            0x1005 => ("LLVM_arg", 1, releases!(13)),
            0x1006 => ("LLVM_extract_bits_sext", 2, releases!(19)),
            0x1007 => ("LLVM_extract_bits_zext", 2, releases!(19)),
            _ => ("", 0, releases!(23)),
        };
        Self { name, operands, releases }
    }
}
