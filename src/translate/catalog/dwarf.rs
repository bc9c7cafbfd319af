//! The numbers in debug info, and the names that text gives them.
//!
//! Readers take the plain number as well, so a name is only written where a release is known to
//! have it.

use super::{Field, Releases, releases};

/// Numbers with their names and the releases that know those.
pub(crate) type Names = &'static [(u64, &'static str, Releases)];

/// A row is `number "name" (first release, last release?)?`.
macro_rules! names {
    (@releases) => { Releases::ALWAYS };
    (@releases $($release:literal),+) => { releases!($($release),+) };
    ($prefix:literal; $($number:literal $name:literal $(($($release:literal),+))?,)+) => {
        &[$(($number, concat!($prefix, $name), names!(@releases $($($release),+)?))),+]
    };
}

#[rustfmt::skip]
pub(crate) const TAGS: Names = names!("DW_TAG_";
    0x01 "array_type", 0x02 "class_type", 0x03 "entry_point", 0x04 "enumeration_type",
    0x05 "formal_parameter", 0x08 "imported_declaration", 0x0a "label", 0x0b "lexical_block",
    0x0d "member", 0x0f "pointer_type", 0x10 "reference_type", 0x11 "compile_unit",
    0x12 "string_type", 0x13 "structure_type", 0x15 "subroutine_type", 0x16 "typedef",
    0x17 "union_type", 0x18 "unspecified_parameters", 0x19 "variant", 0x1a "common_block",
    0x1b "common_inclusion", 0x1c "inheritance", 0x1d "inlined_subroutine", 0x1e "module",
    0x1f "ptr_to_member_type", 0x20 "set_type", 0x21 "subrange_type", 0x22 "with_stmt",
    0x23 "access_declaration", 0x24 "base_type", 0x25 "catch_block", 0x26 "const_type",
    0x27 "constant", 0x28 "enumerator", 0x29 "file_type", 0x2a "friend", 0x2b "namelist",
    0x2c "namelist_item", 0x2d "packed_type", 0x2e "subprogram", 0x2f "template_type_parameter",
    0x30 "template_value_parameter", 0x31 "thrown_type", 0x32 "try_block", 0x33 "variant_part",
    0x34 "variable", 0x35 "volatile_type", 0x36 "dwarf_procedure", 0x37 "restrict_type",
    0x38 "interface_type", 0x39 "namespace", 0x3a "imported_module", 0x3b "unspecified_type",
    0x3c "partial_unit", 0x3d "imported_unit", 0x3f "condition", 0x40 "shared_type",
    0x41 "type_unit", 0x42 "rvalue_reference_type", 0x43 "template_alias", 0x44 "coarray_type",
    0x45 "generic_subrange", 0x46 "dynamic_type", 0x47 "atomic_type" (4), 0x48 "call_site" (4),
    0x49 "call_site_parameter" (4), 0x4a "skeleton_unit" (4), 0x4b "immutable_type" (4),
    0x4101 "format_label", 0x4102 "function_template", 0x4103 "class_template",
    0x4104 "GNU_BINCL" (13), 0x4105 "GNU_EINCL" (13), 0x4106 "GNU_template_template_param",
    0x4107 "GNU_template_parameter_pack", 0x4108 "GNU_formal_parameter_pack",
    0x4109 "GNU_call_site" (6), 0x410a "GNU_call_site_parameter" (6), 0x4200 "APPLE_property",
    0x4300 "LLVM_ptrauth_type" (16), 0x6000 "LLVM_annotation" (14), 0xb000 "BORLAND_property",
    0xb001 "BORLAND_Delphi_string", 0xb002 "BORLAND_Delphi_dynamic_array",
    0xb003 "BORLAND_Delphi_set", 0xb004 "BORLAND_Delphi_variant",
);

#[rustfmt::skip]
pub(crate) const ENCODINGS: Names = names!("DW_ATE_";
    0x01 "address", 0x02 "boolean", 0x03 "complex_float", 0x04 "float", 0x05 "signed",
    0x06 "signed_char", 0x07 "unsigned", 0x08 "unsigned_char", 0x09 "imaginary_float",
    0x0a "packed_decimal", 0x0b "numeric_string", 0x0c "edited", 0x0d "signed_fixed",
    0x0e "unsigned_fixed", 0x0f "decimal_float", 0x10 "UTF", 0x11 "UCS" (4), 0x12 "ASCII" (4),
    0x81 "HP_complex_float" (13), 0x82 "HP_float128" (13), 0x83 "HP_complex_float128" (13),
    0x84 "HP_floathpintel" (13), 0x85 "HP_imaginary_float90" (13),
    0x86 "HP_imaginary_float128" (13),
);

#[rustfmt::skip]
pub(crate) const LANGUAGES: Names = names!("DW_LANG_";
    0x01 "C89", 0x02 "C", 0x03 "Ada83", 0x04 "C_plus_plus", 0x05 "Cobol74", 0x06 "Cobol85",
    0x07 "Fortran77", 0x08 "Fortran90", 0x09 "Pascal83", 0x0a "Modula2", 0x0b "Java", 0x0c "C99",
    0x0d "Ada95", 0x0e "Fortran95", 0x0f "PLI", 0x10 "ObjC", 0x11 "ObjC_plus_plus", 0x12 "UPC",
    0x13 "D", 0x14 "Python", 0x15 "OpenCL", 0x16 "Go", 0x17 "Modula3", 0x18 "Haskell",
    0x19 "C_plus_plus_03", 0x1a "C_plus_plus_11", 0x1b "OCaml", 0x1c "Rust", 0x1d "C11",
    0x1e "Swift", 0x1f "Julia", 0x20 "Dylan", 0x21 "C_plus_plus_14", 0x22 "Fortran03",
    0x23 "Fortran08", 0x24 "RenderScript" (4), 0x25 "BLISS" (5), 0x26 "Kotlin" (16),
    0x27 "Zig" (16), 0x28 "Crystal" (16), 0x2a "C_plus_plus_17" (16), 0x2b "C_plus_plus_20" (16),
    0x2c "C17" (16), 0x2d "Fortran18" (16), 0x2e "Ada2005" (16), 0x2f "Ada2012" (16),
    0x30 "HIP" (19), 0x31 "Assembly" (19), 0x32 "C_sharp" (19), 0x33 "Mojo" (17), 0x34 "GLSL" (19),
    0x35 "GLSL_ES" (19), 0x36 "HLSL" (19), 0x37 "OpenCL_CPP" (19), 0x38 "CPP_for_OpenCL" (19),
    0x39 "SYCL" (19), 0x3d "Metal" (20), 0x40 "Ruby" (19), 0x41 "Move" (19), 0x42 "Hylo" (19),
    0x8001 "Mips_Assembler", 0x8e57 "GOOGLE_RenderScript" (3.9), 0xb000 "BORLAND_Delphi",
);

#[rustfmt::skip]
pub(crate) const LANGUAGE_NAMES: Names = names!("DW_LNAME_";
    0x01 "Ada" (19), 0x02 "BLISS" (19), 0x03 "C" (19), 0x04 "C_plus_plus" (19), 0x05 "Cobol" (19),
    0x06 "Crystal" (19), 0x07 "D" (19), 0x08 "Dylan" (19), 0x09 "Fortran" (19), 0x0a "Go" (19),
    0x0b "Haskell" (19), 0x0c "Java" (19), 0x0d "Julia" (19), 0x0e "Kotlin" (19),
    0x0f "Modula2" (19), 0x10 "Modula3" (19), 0x11 "ObjC" (19), 0x12 "ObjC_plus_plus" (19),
    0x13 "OCaml" (19), 0x14 "OpenCL_C" (19), 0x15 "Pascal" (19), 0x16 "PLI" (19),
    0x17 "Python" (19), 0x18 "RenderScript" (19), 0x19 "Rust" (19), 0x1a "Swift" (19),
    0x1b "UPC" (19), 0x1c "Zig" (19), 0x1d "Assembly" (19), 0x1d "HIP" (19, 22),
    0x1e "C_sharp" (19), 0x1f "Mojo" (19), 0x20 "GLSL" (19), 0x21 "GLSL_ES" (19), 0x22 "HLSL" (19),
    0x23 "OpenCL_CPP" (19), 0x24 "CPP_for_OpenCL" (19), 0x25 "SYCL" (19), 0x26 "Ruby" (19),
    0x27 "Move" (19), 0x28 "Hylo" (19), 0x29 "HIP" (23), 0x2c "Metal" (20),
);

#[rustfmt::skip]
pub(crate) const CONVENTIONS: Names = names!("DW_CC_";
    0x01 "normal", 0x02 "program", 0x03 "nocall", 0x04 "pass_by_reference" (4),
    0x05 "pass_by_value" (4), 0x40 "GNU_renesas_sh" (7), 0x41 "GNU_borland_fastcall_i386",
    0xb0 "BORLAND_safecall", 0xb1 "BORLAND_stdcall", 0xb2 "BORLAND_pascal",
    0xb3 "BORLAND_msfastcall", 0xb4 "BORLAND_msreturn", 0xb5 "BORLAND_thiscall",
    0xb6 "BORLAND_fastcall", 0xc0 "LLVM_vectorcall", 0xc1 "LLVM_Win64" (7),
    0xc2 "LLVM_X86_64SysV" (7), 0xc3 "LLVM_AAPCS" (7), 0xc4 "LLVM_AAPCS_VFP" (7),
    0xc5 "LLVM_IntelOclBicc" (7), 0xc6 "LLVM_SpirFunction" (7), 0xc7 "LLVM_DeviceKernel" (21),
    0xc7 "LLVM_OpenCLKernel" (7, 20), 0xc8 "LLVM_Swift" (7), 0xc9 "LLVM_PreserveMost" (7),
    0xca "LLVM_PreserveAll" (7), 0xcb "LLVM_X86RegCall" (7), 0xcc "LLVM_M68kRTD" (18),
    0xcd "LLVM_PreserveNone" (19), 0xce "LLVM_RISCVVectorCall" (19), 0xcf "LLVM_SwiftTail" (19),
    0xd0 "LLVM_RISCVVLSCall" (21), 0xff "GDB_IBM_OpenCL" (7),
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

/// Names of flags that are read but never written: older ones, and those for several bits.
#[rustfmt::skip]
pub(crate) const OTHER_FLAGS: Names = names!("DIFlag";
    0x10 "BlockByrefStruct", 0x10 "ReservedBit4", 0x24 "IndirectVirtualBase",
    0x8000 "ExternalTypeRef", 0x8000 "Reserved", 0x200000 "MainSubprogram", 0x1000000 "FixedEnum",
    0x4000000 "Trivial", 0x40000000 "ArgumentNotModified", 0x40000000 "NameIsSimplified",
);

#[rustfmt::skip]
pub(crate) const SUBPROGRAM_FLAGS: Names = names!("DISPFlag";
    0x1 "Virtual", 0x2 "PureVirtual", 0x4 "LocalToUnit", 0x8 "Definition", 0x10 "Optimized",
    0x20 "Pure" (9), 0x40 "Elemental" (9), 0x80 "Recursive" (9), 0x100 "MainSubprogram" (9),
    0x200 "Deleted" (10), 0x800 "ObjCDirect" (10),
);

/// Of two numbers that a name has had, the later.
pub(crate) fn number_named(names: Names, name: &[u8]) -> Option<u64> {
    names.iter().rfind(|row| row.1.as_bytes() == name).map(|row| row.0)
}

#[inline]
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
        Field::EnumKind => names!("DW_APPLE_ENUM_KIND_"; 0 "Closed", 1 "Open",),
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
    pub const UNSIGNED_CONSTANT: u64 = 0x10;
    pub const SIGNED_CONSTANT: u64 = 0x11;
    pub const PLUS_CONSTANT: u64 = 0x23;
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
    /// The code for what follows `DW_OP_`, in any release.
    pub fn code_named(name: &[u8]) -> Option<u64> {
        const FAMILIES: [(&str, u64); 3] = [("lit", 0x30), ("reg", 0x50), ("breg", 0x70)];
        let member = FAMILIES.iter().find_map(|&(family, first)| {
            let number = str::from_utf8(name.strip_prefix(family.as_bytes())?).ok()?;
            number.parse::<u64>().ok().filter(|&number| number < 32).map(|number| first + number)
        });
        match name {
            b"" => None,
            b"regx" => Some(0x90),
            b"bregx" => Some(0x92),
            b"bit_piece" => Some(operator::FRAGMENT),
            b"entry_value" => Self::code_named(b"LLVM_entry_value"),
            _ => member.or_else(|| {
                let ours = operator::FRAGMENT..operator::FRAGMENT + 0x10;
                let mut codes = ours.chain([operator::STACK_VALUE]).chain(0..operator::STACK_VALUE);
                codes.find(|&code| Self::of(code).name.as_bytes() == name)
            }),
        }
    }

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
