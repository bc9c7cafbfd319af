//! The names that text gives to the numbers in debug info.
//!
//! Readers take the plain number as well, so a name is only used where a dialect is known to have
//! it, and the rare ones are left out.

use super::Writer;
use super::pieces::{Piece, put, when};
use crate::translate::dialect::{Span, span};
use crate::translate::model::{Field, Slot};

pub(super) const TAG_STRING_TYPE: u64 = 0x12;
pub(super) const TAG_BASE_TYPE: u64 = 0x24;
pub(super) const TAG_TEMPLATE_VALUE: u64 = 0x30;
pub(super) const MACRO_START_FILE: u64 = 3;

/// Numbers with their names and the releases that know those.
type Names = &'static [(u64, &'static str, Span)];

/// A row is `number "name" (first release)?`.
macro_rules! names {
    (@span) => { Span::ALWAYS };
    (@span $first:literal) => { span!($first) };
    ($prefix:literal; $($number:literal $name:literal $(($first:literal))?,)+) => {
        &[$(($number, concat!($prefix, $name), names!(@span $($first)?))),+]
    };
}

#[rustfmt::skip]
const TAGS: Names = names!("DW_TAG_";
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
const ENCODINGS: Names = names!("DW_ATE_";
    0x01 "address", 0x02 "boolean", 0x03 "complex_float", 0x04 "float", 0x05 "signed",
    0x06 "signed_char", 0x07 "unsigned", 0x08 "unsigned_char", 0x09 "imaginary_float",
    0x0d "signed_fixed", 0x0e "unsigned_fixed", 0x0f "decimal_float", 0x10 "UTF",
);

#[rustfmt::skip]
const LANGUAGES: Names = names!("DW_LANG_";
    0x01 "C89", 0x02 "C", 0x03 "Ada83", 0x04 "C_plus_plus", 0x07 "Fortran77", 0x08 "Fortran90",
    0x09 "Pascal83", 0x0c "C99", 0x0d "Ada95", 0x0e "Fortran95", 0x10 "ObjC", 0x11 "ObjC_plus_plus",
    0x13 "D", 0x14 "Python", 0x15 "OpenCL", 0x16 "Go", 0x18 "Haskell", 0x19 "C_plus_plus_03",
    0x1a "C_plus_plus_11", 0x1b "OCaml", 0x1c "Rust", 0x1d "C11", 0x1e "Swift", 0x1f "Julia",
    0x21 "C_plus_plus_14", 0x22 "Fortran03", 0x23 "Fortran08", 0x27 "Zig" (16),
    0x2a "C_plus_plus_17" (16), 0x2b "C_plus_plus_20" (16), 0x2c "C17" (16),
    0x8001 "Mips_Assembler",
);

#[rustfmt::skip]
const LANGUAGE_NAMES: Names = names!("DW_LNAME_";
    0x03 "C", 0x04 "C_plus_plus",
);

#[rustfmt::skip]
const CONVENTIONS: Names = names!("DW_CC_";
    1 "normal", 2 "program", 3 "nocall",
);

#[rustfmt::skip]
const MACRO_TYPES: Names = names!("DW_MACINFO_";
    1 "define", 2 "undef", 3 "start_file", 4 "end_file",
);

#[rustfmt::skip]
const CHECKSUM_KINDS: Names = names!("CSK_";
    1 "MD5", 2 "SHA1", 3 "SHA256",
);

#[rustfmt::skip]
const EMISSION_KINDS: Names = names!("";
    0 "NoDebug", 1 "FullDebug", 2 "LineTablesOnly", 3 "DebugDirectivesOnly",
);

#[rustfmt::skip]
const NAME_TABLE_KINDS: Names = names!("";
    1 "GNU", 2 "None", 3 "Apple",
);

#[rustfmt::skip]
const FIXED_POINT_KINDS: Names = names!("";
    0 "Binary", 1 "Decimal", 2 "Rational",
);

#[rustfmt::skip]
pub(super) const VIRTUALITIES: Names = names!("DW_VIRTUALITY_";
    1 "virtual", 2 "pure_virtual",
);

/// A name for two bits stands before theirs.
#[rustfmt::skip]
pub(super) const FLAGS: Names = names!("DIFlag";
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
pub(super) const SUBPROGRAM_FLAGS: Names = names!("DISPFlag";
    0x1 "Virtual", 0x2 "PureVirtual", 0x4 "LocalToUnit", 0x8 "Definition", 0x10 "Optimized",
    0x20 "Pure" (9), 0x40 "Elemental" (9), 0x80 "Recursive" (9), 0x100 "MainSubprogram" (9),
    0x200 "Deleted" (10), 0x800 "ObjCDirect" (10),
);

#[rustfmt::skip]
const PLAIN_OPERATIONS: Names = names!("DW_OP_";
    0x06 "deref", 0x12 "dup", 0x13 "drop", 0x14 "over", 0x16 "swap", 0x18 "xderef", 0x1a "and",
    0x1b "div", 0x1c "minus", 0x1d "mod", 0x1e "mul", 0x1f "neg", 0x20 "not", 0x21 "or",
    0x22 "plus", 0x24 "shl", 0x25 "shr", 0x26 "shra", 0x27 "xor", 0x29 "eq", 0x2a "ge", 0x2b "gt",
    0x2c "le", 0x2d "lt", 0x2e "ne", 0x30 "lit0", 0x97 "push_object_address", 0x9f "stack_value",
    0x1004 "LLVM_implicit_pointer" (13),
);

#[rustfmt::skip]
const OPERATIONS_WITH_ONE_ARGUMENT: Names = names!("DW_OP_";
    0x10 "constu", 0x11 "consts", 0x23 "plus_uconst", 0x94 "deref_size",
    0x1002 "LLVM_tag_offset" (9), 0x1003 "LLVM_entry_value" (10), 0x1005 "LLVM_arg" (13),
);

#[rustfmt::skip]
const OPERATIONS_WITH_TWO_ARGUMENTS: Names = names!("DW_OP_";
    0x1000 "LLVM_fragment", 0x1001 "LLVM_convert" (9), 0x1006 "LLVM_extract_bits_sext" (19),
    0x1007 "LLVM_extract_bits_zext" (19),
);

pub(super) fn names_for(field: Field) -> Names {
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
        _ => &[],
    }
}

fn name_of(names: Names, number: u64, writer: &Writer) -> Option<&'static str> {
    let (_, name, releases) = names.iter().find(|row| row.0 == number)?;
    releases.contains(writer.dialect.release()).then_some(name)
}

/// A number, by its name if it has one.
pub(super) struct Code(pub Names, pub u64);

impl Piece for Code {
    #[inline]
    fn put(self, writer: &mut Writer) {
        match name_of(self.0, self.1, writer) {
            Some(name) => put!(writer, name),
            None => put!(writer, self.1),
        }
    }
}

/// Flags by name, and then any others as a number.
pub(super) struct FlagSet(pub Names, pub u64);

impl Piece for FlagSet {
    fn put(self, writer: &mut Writer) {
        let Self(names, all) = self;
        let mut left = all;
        for &(mask, name, releases) in names {
            if left & mask == mask && releases.contains(writer.dialect.release()) {
                put!(writer, when(left != all, " | "), name);
                left &= !mask;
            }
        }
        put!(writer, when(left != 0 || all == 0, (when(left != all, " | "), left)));
    }
}

/// The elements of a `DIExpression`.
pub(super) struct Operations<'a>(pub &'a [Slot]);

impl Piece for Operations<'_> {
    fn put(self, writer: &mut Writer) {
        const BY_ARGUMENTS: [Names; 3] =
            [PLAIN_OPERATIONS, OPERATIONS_WITH_ONE_ARGUMENT, OPERATIONS_WITH_TWO_ARGUMENTS];
        const CONVERT: u64 = 0x1001;
        // After an operation that has no name here, there is no telling where the next one is.
        let (mut operation, mut arguments_left) = (0, 0);
        for (position, &Slot(number)) in self.0.iter().enumerate() {
            let mut names: Names = &[];
            if arguments_left == 0 {
                let count =
                    BY_ARGUMENTS.iter().position(|&names| name_of(names, number, writer).is_some());
                names = count.map_or(names, |count| BY_ARGUMENTS[count]);
                (operation, arguments_left) = (number, count.unwrap_or(usize::MAX));
            } else {
                arguments_left -= 1;
                if operation == CONVERT && arguments_left == 0 {
                    names = ENCODINGS;
                }
            }
            put!(writer, when(position > 0, ", "), Code(names, number));
        }
    }
}
