//! How each debug-info node is laid out in a record, in each of the forms that it has had.
//!
//! A record is a header, whose lowest bit says `distinct`, and then the columns. The writer stops
//! at the first column whose field the dialect lacks; the reader takes missing ones for zero.

use crate::translate::catalog::subprogram_flags as sp;
use crate::translate::catalog::{Field, NodeKind, Releases, Sort, releases};

/// A field's place among the slots of its node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub position: usize,
    pub sort: Sort,
    pub releases: Releases,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Column {
    /// A number, or a metadata id plus one.
    Plain(Place),
    /// As `Plain`, but left out when it is zero.
    Trailing(Place),
    /// A metadata id.
    NonNull(Place),
    /// The bits of a field under a mask.
    Bits(Place, u64),
    /// Takes no column: it is the header's second bit.
    HeaderBit(Place),
    /// A [`Sort::Optional`] that has this number for absent.
    Absent(Place, u64),
    /// A [`Sort::Bound`] as a number in two's complement, -1 if absent.
    Count(Place),
    /// A [`Sort::Bound`] as a number in [zigzag](super::encode_zigzag) form.
    Signed(Place),
    /// The width of a [`Sort::Bound`], whose words end the record.
    Width(Place),
    Words(Place),
    /// A [`Sort::Bound`] as its word count and width in one number, and then its words.
    Wide(Place),
    /// A reference to a constant for the first field, or to anything else for the second.
    Size(Place, Place),
    /// The first field, or the second with the highest bit set.
    Language(Place, Place),
    Unused,
}

/// The bit of [`Column::Language`].
pub(crate) const LANGUAGE_NAME: u64 = 1 << 63;

#[derive(Debug)]
pub(crate) struct NodeLayout {
    pub kind: NodeKind,
    pub code: u32,
    /// The releases that it is written for.
    pub releases: Releases,
    /// What the header holds, and the bits of it that tell this layout from the others.
    pub header: u64,
    pub header_mask: u64,
    /// A shorter record, without its header, has one of the later layouts.
    pub least_columns: usize,
    pub columns: &'static [Column],
}

impl NodeLayout {
    /// Whether sizes are references, which the writer uses only for those that are not constant.
    pub fn has_size_references(&self) -> bool {
        self.columns.iter().any(|column| matches!(column, Column::Size(..)))
    }
}

const fn place(kind: NodeKind, field: Field) -> Place {
    let position = kind.position(field).expect("the node has this field");
    let spec = &kind.fields()[position];
    Place { position, sort: spec.sort, releases: spec.releases }
}

/// A row is `Kind = code (releases) header & mask, least columns: [columns];`.
macro_rules! layouts {
    (@column $kind:ident Unused) => { Column::Unused };
    (@column $kind:ident $field:ident) => { layouts!(@column $kind Plain($field)) };
    (@column $kind:ident $form:ident($($field:ident)|+ $(, $number:expr)?)) => {
        Column::$form($(place(NodeKind::$kind, Field::$field)),+ $(, $number)?)
    };
    ($(
        $kind:ident = $code:literal ($($release:literal),+) $header:literal & $mask:literal,
        $least:literal: [$($column:ident $(($($argument:tt)+))?),* $(,)?];
    )+) => {
        /// The reader takes the first that fits a record, the writer the first that the dialect has.
        pub(crate) static NODE_LAYOUTS: &[NodeLayout] = &[$(NodeLayout {
            kind: NodeKind::$kind,
            code: $code,
            releases: releases!($($release),+),
            header: $header,
            header_mask: $mask,
            least_columns: $least,
            columns: &[$(layouts!(@column $kind $column $(($($argument)+))?)),*],
        }),+];
    };
}

layouts! {
    Location = 7 (5) 0 & 0, 4: [
        Line, Column, NonNull(Scope), InlinedAt, IsImplicitCode, AtomGroup, AtomRank,
    ];
    LocalVariable = 28 (5) 2 & 2, 8: [Scope, Name, File, Line, Type, Arg, Flags, Align, Annotations];
    LexicalBlock = 22 (5) 0 & 0, 4: [Scope, File, Line, Column];
    Expression = 29 (5) 6 & 6, 0: [];
    AssignId = 47 (16) 0 & 0, 0: [];
    DerivedType = 17 (5) 0 & 2, 11: [
        Tag, Name, File, Line, Scope, BaseType, Size, Align, Offset, Flags, ExtraData,
        DwarfAddressSpace, Annotations, PtrAuth,
    ];
    DerivedType = 17 (21) 2 & 2, 11: [
        Tag, Name, File, Line, Scope, BaseType, Size(Size | SizeExpression), Align,
        Size(Offset | OffsetExpression), Flags, ExtraData, DwarfAddressSpace, Annotations, PtrAuth,
    ];
    Subprogram = 21 (8) 6 & 6, 17: [
        Scope, Name, LinkageName, File, Line, Type, ScopeLine, ContainingType, SpFlags,
        VirtualIndex, Flags, Unit, TemplateParams, Declaration, RetainedNodes, ThisAdjustment,
        ThrownTypes, Annotations, TargetFuncName, KeyInstructions,
    ];
    Subprogram = 21 (5, 7) 2 & 6, 18: [
        Scope, Name, LinkageName, File, Line, Type, Bits(SpFlags, sp::LOCAL_TO_UNIT),
        Bits(SpFlags, sp::DEFINITION), ScopeLine, ContainingType, Bits(SpFlags, sp::VIRTUALITY),
        VirtualIndex, Flags, Bits(SpFlags, sp::OPTIMIZED), Unit, TemplateParams, Declaration,
        RetainedNodes, ThisAdjustment, ThrownTypes,
    ];
    CompositeType = 18 (5) 2 & 4, 15: [
        Tag, Name, File, Line, Scope, BaseType, Size, Align, Offset, Flags, Elements, RuntimeLang,
        VtableHolder, TemplateParams, Identifier, Discriminator, DataLocation, Associated,
        Allocated, Rank, Annotations, ExtraInhabitants, Specification,
        Absent(EnumKind, u32::MAX as u64), BitStride,
    ];
    CompositeType = 18 (21) 6 & 4, 15: [
        Tag, Name, File, Line, Scope, BaseType, Size(Size | SizeExpression), Align,
        Size(Offset | OffsetExpression), Flags, Elements, RuntimeLang, VtableHolder, TemplateParams,
        Identifier, Discriminator, DataLocation, Associated, Allocated, Rank, Annotations,
        ExtraInhabitants, Specification, Absent(EnumKind, u32::MAX as u64), BitStride,
    ];
    SubroutineType = 19 (5) 2 & 0, 2: [Flags, Types, Cc];
    TemplateType = 25 (5) 0 & 0, 2: [Name, Type, Defaulted];
    TemplateValue = 26 (11) 0 & 0, 5: [Tag, Name, Type, Defaulted, Value];
    TemplateValue = 26 (5, 10) 0 & 0, 4: [Tag, Name, Type, Value];
    Generic = 12 (5) 0 & 0, 3: [Tag, Unused, Header];
    Subrange = 13 (11) 4 & 6, 4: [Count, LowerBound, UpperBound, Stride];
    Subrange = 13 (7, 10) 2 & 6, 2: [Count, Signed(LowerBound)];
    Subrange = 13 (5, 6) 0 & 6, 2: [Count(Count), Signed(LowerBound)];
    Enumerator = 14 (11) 4 & 4, 2: [HeaderBit(IsUnsigned), Width(Value), Name, Words(Value)];
    Enumerator = 14 (5, 10) 0 & 4, 2: [HeaderBit(IsUnsigned), Signed(Value), Name];
    BasicType = 15 (5) 0 & 2, 5: [
        Tag, Name, Size, Align, Encoding, Flags, ExtraInhabitants, DataSize, File, Line, Scope,
    ];
    BasicType = 15 (21) 2 & 2, 5: [
        Tag, Name, Size(Size | SizeExpression), Align, Encoding, Flags, ExtraInhabitants, DataSize,
        File, Line, Scope,
    ];
    File = 16 (5) 0 & 0, 2: [Filename, Directory, ChecksumKind, Checksum, Trailing(Source)];
    CompileUnit = 20 (8) 0 & 0, 13: [
        Language(Language | LanguageName), File, Producer, IsOptimized, CommandLine, RuntimeVersion,
        SplitDebugFilename, EmissionKind, Enums, RetainedTypes, Unused, Globals, Imports, DwoId,
        Macros, SplitDebugInlining, DebugInfoForProfiling, NameTableKind, RangesBaseAddress,
        Sysroot, Sdk, LanguageVersion, LanguageDialect,
    ];
    CompileUnit = 20 (5, 7) 0 & 0, 13: [
        Language, File, Producer, IsOptimized, CommandLine, RuntimeVersion, SplitDebugFilename,
        EmissionKind, Enums, RetainedTypes, Unused, Globals, Imports, DwoId, Macros,
        SplitDebugInlining, DebugInfoForProfiling, Bits(NameTableKind, 1),
    ];
    LexicalBlockFile = 23 (5) 0 & 0, 3: [Scope, File, Discriminator];
    Namespace = 24 (4, 4) 0 & 0, 4: [HeaderBit(ExportSymbols), Scope, Unused, Name, Unused];
    Namespace = 24 (5) 0 & 0, 2: [HeaderBit(ExportSymbols), Scope, Name];
    GlobalVariable = 27 (8) 4 & 6, 11: [
        Scope, Name, LinkageName, File, Line, Type, IsLocal, IsDefinition, Declaration,
        TemplateParams, Align, Annotations,
    ];
    GlobalVariable = 27 (5, 7) 2 & 6, 11: [
        Scope, Name, LinkageName, File, Line, Type, IsLocal, IsDefinition, Unused, Declaration, Align,
    ];
    ObjCProperty = 30 (5) 0 & 0, 7: [Name, File, Line, Setter, Getter, Attributes, Type];
    ImportedEntity = 31 (5) 0 & 0, 6: [Tag, Scope, Entity, Line, Name, File, Elements];
    ImportedEntity = 31 (4, 4) 0 & 0, 5: [Tag, Scope, Entity, Unused, Name];
    Module = 32 (11) 0 & 0, 7: [File, Scope, Name, ConfigMacros, IncludePath, ApiNotes, Line, IsDecl];
    Module = 32 (5, 10) 0 & 0, 4: [Scope, Name, ConfigMacros, IncludePath, Unused];
    Macro = 33 (5) 0 & 0, 4: [MacroType, Line, Name, Value];
    MacroFile = 34 (5) 0 & 0, 4: [MacroType, Line, File, Nodes];
    GlobalVariableExpression = 37 (5) 0 & 0, 2: [Var, Expr];
    Label = 40 (7) 0 & 0, 4: [
        HeaderBit(IsArtificial), Scope, Name, File, Line, Column, Absent(CoroSuspendIndex, u64::MAX),
    ];
    StringType = 41 (14) 0 & 2, 8: [
        Tag, Name, StringLength, StringLengthExpression, StringLocationExpression, Size, Align,
        Encoding,
    ];
    StringType = 41 (21) 2 & 2, 8: [
        Tag, Name, StringLength, StringLengthExpression, StringLocationExpression,
        Size(Size | SizeExpression), Align, Encoding,
    ];
    StringType = 41 (12, 13) 0 & 2, 7: [
        Tag, Name, StringLength, StringLengthExpression, Size, Align, Encoding,
    ];
    CommonBlock = 44 (9) 0 & 0, 5: [Scope, Declaration, Name, File, Line];
    GenericSubrange = 45 (12) 0 & 0, 4: [Count, LowerBound, UpperBound, Stride];
    SubrangeType = 48 (21) 0 & 2, 12: [
        Name, File, Line, Scope, Size, Align, Flags, BaseType, LowerBound, UpperBound, Stride, Bias,
    ];
    SubrangeType = 48 (21) 2 & 2, 12: [
        Name, File, Line, Scope, Size(Size | SizeExpression), Align, Flags, BaseType, LowerBound,
        UpperBound, Stride, Bias,
    ];
    FixedPointType = 49 (21) 0 & 2, 10: [
        Tag, Name, Size, Align, Encoding, Flags, FixedPointKind, Factor, Wide(Numerator),
        Wide(Denominator), File, Line, Scope,
    ];
    FixedPointType = 49 (21) 2 & 2, 10: [
        Tag, Name, Size(Size | SizeExpression), Align, Encoding, Flags, FixedPointKind, Factor,
        Wide(Numerator), Wide(Denominator), File, Line, Scope,
    ];
}
