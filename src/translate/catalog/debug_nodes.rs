//! The kinds of metadata node and their fields: one table for the reader, the lowering and both
//! writers. Fields stand in the order of text, with the releases that have them.
//!
//! The model has the newest form of each node. Where an older release holds the same fact in
//! another way (`isLocal` for `spFlags`, `gnuPubnames` for `nameTableKind`, a number for a bound),
//! the field counts as present and the writers spell it.

use super::{Releases, dwarf, releases};

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    /// Any metadata, or null.
    Ref,
    /// A string, or null for the empty one.
    Text,
    /// A reference, which text shows as a plain number if it is to an integer constant.
    Bound,
    Unsigned,
    /// Sign-extended.
    Signed,
    Bool,
    /// A number that is stored plus one, with 0 for absent.
    Optional,
}

impl Sort {
    #[inline]
    pub fn is_reference(self) -> bool {
        matches!(self, Self::Ref | Self::Text | Self::Bound)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FieldSpec {
    pub field: Field,
    pub sort: Sort,
    /// The writers leave the field out for other releases.
    pub releases: Releases,
    /// Text must show the field even when it is zero or null.
    pub required: bool,
}

macro_rules! fields {
    ($($(#[$doc:meta])* $field:ident $name:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Field {
            $($(#[$doc])* $field,)+
        }

        impl Field {
            const COUNT: usize = [$(Self::$field),+].len();

            /// The label in text.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$field => $name,)+
                }
            }
        }
    };
}

fields! {
    Align "align", Allocated "allocated", Annotations "annotations", ApiNotes "apinotes",
    Arg "arg", Associated "associated", AtomGroup "atomGroup", AtomRank "atomRank",
    Attributes "attributes", BaseType "baseType", Bias "bias", BitStride "bitStride", Cc "cc",
    Checksum "checksum", ChecksumKind "checksumkind", Column "column",
    /// The `flags` of a compile unit.
    CommandLine "flags",
    ConfigMacros "configMacros", ContainingType "containingType",
    CoroSuspendIndex "coroSuspendIdx", Count "count", DataLocation "dataLocation",
    DataSize "dataSize", DebugInfoForProfiling "debugInfoForProfiling", Declaration "declaration",
    Defaulted "defaulted", Denominator "denominator", Directory "directory",
    Discriminator "discriminator", DwarfAddressSpace "dwarfAddressSpace", DwoId "dwoId",
    Elements "elements", EmissionKind "emissionKind", Encoding "encoding", Entity "entity",
    EnumKind "enumKind", Enums "enums", ExportSymbols "exportSymbols", Expr "expr",
    ExtraData "extraData", ExtraInhabitants "num_extra_inhabitants", Factor "factor", File "file",
    Filename "filename", FixedPointKind "kind", Flags "flags", Getter "getter", Globals "globals",
    Header "header", Identifier "identifier", Imports "imports", IncludePath "includePath",
    InlinedAt "inlinedAt", IsArtificial "isArtificial", IsDecl "isDecl",
    IsDefinition "isDefinition", IsImplicitCode "isImplicitCode", IsLocal "isLocal",
    IsOptimized "isOptimized", IsUnsigned "isUnsigned", KeyInstructions "keyInstructions",
    Language "language", LanguageDialect "dialect",
    /// A `DW_LNAME` code, which stands instead of `Language`.
    LanguageName "sourceLanguageName",
    LanguageVersion "sourceLanguageVersion", Line "line", LinkageName "linkageName",
    LowerBound "lowerBound", MacroType "type", Macros "macros", Name "name",
    NameTableKind "nameTableKind", Nodes "nodes", Numerator "numerator", Offset "offset",
    /// An offset that is not a constant.
    OffsetExpression "offset",
    Producer "producer",
    /// See [`POINTER_AUTHENTICATION`].
    PtrAuth "ptrAuthKey",
    RangesBaseAddress "rangesBaseAddress", Rank "rank",
    /// Spelt `variables` up to LLVM 6.
    RetainedNodes "retainedNodes",
    RetainedTypes "retainedTypes", RuntimeLang "runtimeLang", RuntimeVersion "runtimeVersion",
    Scope "scope", ScopeLine "scopeLine", Sdk "sdk", Setter "setter", Size "size",
    /// A size that is not a constant.
    SizeExpression "size",
    Source "source",
    /// See [`subprogram_flags`].
    SpFlags "spFlags",
    Specification "specification", SplitDebugFilename "splitDebugFilename",
    /// Text takes its absence for `true`.
    SplitDebugInlining "splitDebugInlining",
    Stride "stride", StringLength "stringLength", StringLengthExpression "stringLengthExpression",
    StringLocationExpression "stringLocationExpression", Sysroot "sysroot", Tag "tag",
    TargetFuncName "targetFuncName", TemplateParams "templateParams",
    ThisAdjustment "thisAdjustment", ThrownTypes "thrownTypes", Type "type", Types "types",
    Unit "unit", UpperBound "upperBound", Value "value", Var "var", VirtualIndex "virtualIndex",
    VtableHolder "vtableHolder",
}

impl Field {
    /// The largest number that LLVM holds in it.
    #[inline]
    pub fn largest(self) -> u64 {
        match self {
            Self::DwoId => u64::MAX,
            Self::Tag | Self::Arg | Self::Language | Self::LanguageName => u16::MAX.into(),
            _ => u32::MAX.into(),
        }
    }
}

/// The parts of [`Field::PtrAuth`], from the lowest bit, with their widths.
pub(crate) const POINTER_AUTHENTICATION: [(&str, u32); 5] = [
    ("ptrAuthKey", 4),
    ("ptrAuthIsAddressDiscriminated", 1),
    ("ptrAuthExtraDiscriminator", 16),
    ("ptrAuthIsaPointer", 1),
    ("ptrAuthAuthenticatesNullValues", 1),
];

/// The bits of [`Field::SpFlags`] that were fields of their own up to LLVM 7, or among the `flags`.
pub(crate) mod subprogram_flags {
    pub const VIRTUALITY: u64 = 0b11;
    pub const LOCAL_TO_UNIT: u64 = 1 << 2;
    pub const DEFINITION: u64 = 1 << 3;
    pub const OPTIMIZED: u64 = 1 << 4;
    pub const MAIN_SUBPROGRAM: u64 = 1 << 8;
    /// Where `flags` had `MAIN_SUBPROGRAM` up to LLVM 8.
    pub const OLD_MAIN_SUBPROGRAM: u64 = 1 << 21;
}

/// A row is `Kind "name" (releases) { Field: Sort required? (releases)?, ... } ..ElementSort?;`.
macro_rules! node_kinds {
    (@releases) => { Releases::ALWAYS };
    (@releases $($release:literal),+) => { releases!($($release),+) };
    (@required) => { false };
    (@required required) => { true };
    (@elements) => { None };
    (@elements $sort:ident) => { Some(Sort::$sort) };
    ($(
        $kind:ident $name:literal $(($($kind_release:literal),+))? {
            $($field:ident: $sort:ident $($required:ident)? $(($($release:literal),+))?,)*
        } $(..$elements:ident)?;
    )+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum NodeKind {
            $($kind,)+
        }

        impl NodeKind {
            pub const ALL: &[Self] = &[$(Self::$kind),+];

            /// What follows the `!` in text.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)+
                }
            }

            pub fn releases(self) -> Releases {
                match self {
                    $(Self::$kind => node_kinds!(@releases $($($kind_release),+)?),)+
                }
            }

            #[inline]
            pub const fn fields(self) -> &'static [FieldSpec] {
                match self {
                    $(Self::$kind => const { &[$(FieldSpec {
                        field: Field::$field,
                        sort: Sort::$sort,
                        releases: node_kinds!(@releases $($($release),+)?),
                        required: node_kinds!(@required $($required)?),
                    }),*] },)+
                }
            }

            /// The sort of the list that follows the fields, if there is one.
            #[inline]
            pub fn elements(self) -> Option<Sort> {
                match self {
                    $(Self::$kind => node_kinds!(@elements $($elements)?),)+
                }
            }
        }
    };
}

node_kinds! {
    Tuple "" {} ..Ref;
    Expression "DIExpression" {} ..Unsigned;
    AssignId "DIAssignID" (16) {};
    Generic "GenericDINode" { Tag: Unsigned required, Header: Text, } ..Ref;
    Location "DILocation" {
        Line: Unsigned required, Column: Unsigned, Scope: Ref required, InlinedAt: Ref,
        IsImplicitCode: Bool (8), AtomGroup: Unsigned (21), AtomRank: Unsigned (21),
    };
    Subrange "DISubrange" {
        Count: Bound, LowerBound: Bound, UpperBound: Bound (11), Stride: Bound (11),
    };
    GenericSubrange "DIGenericSubrange" (12) {
        Count: Ref, LowerBound: Ref, UpperBound: Ref, Stride: Ref,
    };
    Enumerator "DIEnumerator" { Name: Text required, Value: Bound required, IsUnsigned: Bool (7), };
    BasicType "DIBasicType" {
        Tag: Unsigned, Name: Text, Scope: Ref (23), File: Ref (23), Line: Unsigned (23),
        Size: Unsigned, SizeExpression: Ref (21), Align: Unsigned, DataSize: Unsigned (22),
        Encoding: Unsigned, ExtraInhabitants: Unsigned (20), Flags: Unsigned (8),
    };
    FixedPointType "DIFixedPointType" (21) {
        Tag: Unsigned, Name: Text, Scope: Ref (23), File: Ref (23), Line: Unsigned (23),
        Size: Unsigned, SizeExpression: Ref, Align: Unsigned,
        Encoding: Unsigned, Flags: Unsigned, FixedPointKind: Unsigned required, Factor: Signed,
        Numerator: Bound, Denominator: Bound,
    };
    StringType "DIStringType" (12) {
        Tag: Unsigned, Name: Text, StringLength: Ref, StringLengthExpression: Ref,
        StringLocationExpression: Ref (14), Size: Unsigned, SizeExpression: Ref (21),
        Align: Unsigned, Encoding: Unsigned,
    };
    DerivedType "DIDerivedType" {
        Tag: Unsigned required, Name: Text, Scope: Ref, File: Ref, Line: Unsigned,
        BaseType: Ref required, Size: Unsigned, SizeExpression: Ref (21), Align: Unsigned,
        Offset: Unsigned, OffsetExpression: Ref (21), Flags: Unsigned, ExtraData: Ref,
        DwarfAddressSpace: Optional, Annotations: Ref (14), PtrAuth: Unsigned (19),
    };
    SubrangeType "DISubrangeType" (21) {
        Name: Text, Scope: Ref, File: Ref, Line: Unsigned, Size: Unsigned, SizeExpression: Ref,
        Align: Unsigned, Flags: Unsigned, BaseType: Ref, LowerBound: Ref, UpperBound: Ref,
        Stride: Ref, Bias: Ref,
    };
    CompositeType "DICompositeType" {
        Tag: Unsigned required, Name: Text, Scope: Ref, File: Ref, Line: Unsigned, BaseType: Ref,
        Size: Unsigned, SizeExpression: Ref (21), Align: Unsigned, Offset: Unsigned,
        OffsetExpression: Ref (21), ExtraInhabitants: Unsigned (20), Flags: Unsigned,
        Elements: Ref, RuntimeLang: Unsigned, VtableHolder: Ref, TemplateParams: Ref,
        Identifier: Text, Discriminator: Ref (7), DataLocation: Ref (11), Associated: Ref (12),
        Allocated: Ref (12), Rank: Bound (12), Annotations: Ref (14), Specification: Ref (20),
        EnumKind: Optional (21), BitStride: Bound (21),
    };
    SubroutineType "DISubroutineType" { Flags: Unsigned, Cc: Unsigned, Types: Ref required, };
    File "DIFile" {
        Filename: Text required, Directory: Text required, ChecksumKind: Unsigned, Checksum: Text,
        Source: Text (7),
    };
    CompileUnit "DICompileUnit" {
        Language: Unsigned, LanguageName: Unsigned (22), LanguageVersion: Unsigned (22),
        File: Ref required, Producer: Text, IsOptimized: Bool required, CommandLine: Text,
        RuntimeVersion: Unsigned required, SplitDebugFilename: Text,
        EmissionKind: Unsigned required, Enums: Ref, RetainedTypes: Ref, Globals: Ref,
        Imports: Ref, Macros: Ref, DwoId: Unsigned, SplitDebugInlining: Bool,
        DebugInfoForProfiling: Bool, NameTableKind: Unsigned (6), RangesBaseAddress: Bool (11),
        Sysroot: Text (11), Sdk: Text (11), LanguageDialect: Unsigned (23),
    };
    Subprogram "DISubprogram" {
        Name: Text, LinkageName: Text, Scope: Ref required, File: Ref, Line: Unsigned, Type: Ref,
        ScopeLine: Unsigned, ContainingType: Ref, VirtualIndex: Unsigned, ThisAdjustment: Signed,
        Flags: Unsigned, SpFlags: Unsigned required, Unit: Ref, TemplateParams: Ref,
        Declaration: Ref, RetainedNodes: Ref, ThrownTypes: Ref, Annotations: Ref (14),
        TargetFuncName: Text (15), KeyInstructions: Bool (21),
    };
    LexicalBlock "DILexicalBlock" {
        Scope: Ref required, File: Ref, Line: Unsigned, Column: Unsigned,
    };
    LexicalBlockFile "DILexicalBlockFile" {
        Scope: Ref required, File: Ref, Discriminator: Unsigned required,
    };
    CommonBlock "DICommonBlock" (9) {
        Scope: Ref required, Declaration: Ref required, Name: Text, File: Ref, Line: Unsigned,
    };
    Namespace "DINamespace" { Name: Text, Scope: Ref required, ExportSymbols: Bool, };
    Module "DIModule" {
        Scope: Ref required, Name: Text required, ConfigMacros: Text, IncludePath: Text,
        ApiNotes: Text (11), File: Ref (11), Line: Unsigned (11), IsDecl: Bool (12),
    };
    TemplateType "DITemplateTypeParameter" {
        Name: Text, Type: Ref required, Defaulted: Bool (11),
    };
    TemplateValue "DITemplateValueParameter" {
        Tag: Unsigned, Name: Text, Type: Ref, Defaulted: Bool (11), Value: Ref required,
    };
    GlobalVariable "DIGlobalVariable" {
        Name: Text, LinkageName: Text, Scope: Ref required, File: Ref, Line: Unsigned, Type: Ref,
        IsLocal: Bool required, IsDefinition: Bool required, Declaration: Ref,
        TemplateParams: Ref (8), Align: Unsigned, Annotations: Ref (14),
    };
    GlobalVariableExpression "DIGlobalVariableExpression" { Var: Ref required, Expr: Ref, };
    LocalVariable "DILocalVariable" {
        Name: Text, Arg: Unsigned, Scope: Ref required, File: Ref, Line: Unsigned, Type: Ref,
        Flags: Unsigned, Align: Unsigned, Annotations: Ref (14),
    };
    Label "DILabel" (7) {
        Scope: Ref required, Name: Text required, File: Ref required, Line: Unsigned required,
        Column: Unsigned (21), IsArtificial: Bool (21), CoroSuspendIndex: Optional (21),
    };
    ObjCProperty "DIObjCProperty" {
        Name: Text, File: Ref, Line: Unsigned, Setter: Text, Getter: Text, Attributes: Unsigned,
        Type: Ref,
    };
    ImportedEntity "DIImportedEntity" {
        Tag: Unsigned required, Name: Text, Scope: Ref required, Entity: Ref, File: Ref,
        Line: Unsigned, Elements: Ref (14),
    };
    Macro "DIMacro" { MacroType: Unsigned required, Line: Unsigned, Name: Text required, Value: Text, };
    MacroFile "DIMacroFile" { MacroType: Unsigned, Line: Unsigned, File: Ref required, Nodes: Ref, };
}

/// By kind and field.
static POSITIONS: [[Option<u8>; Field::COUNT]; NodeKind::ALL.len()] = {
    let mut table = [[None; Field::COUNT]; NodeKind::ALL.len()];
    let mut kind = 0;
    while kind < table.len() {
        let (fields, mut position) = (NodeKind::ALL[kind].fields(), 0);
        while position < fields.len() {
            table[kind][fields[position].field as usize] = Some(position as u8);
            position += 1;
        }
        kind += 1;
    }
    table
};

impl NodeKind {
    /// The releases in which a subprogram's `retainedNodes` can hold it.
    pub fn retained_in(self) -> Releases {
        match self {
            Self::LocalVariable => Releases::ALWAYS,
            Self::Label => self.releases(),
            Self::ImportedEntity => releases!(17),
            _ => releases!(23),
        }
    }

    /// What a field is when text leaves it out.
    #[inline]
    pub fn default(self, field: Field) -> u64 {
        match (self, field) {
            (Self::BasicType | Self::FixedPointType, Field::Tag) => dwarf::tag::BASE_TYPE,
            (Self::StringType, Field::Tag) => dwarf::tag::STRING_TYPE,
            (Self::TemplateValue, Field::Tag) => dwarf::tag::TEMPLATE_VALUE,
            (Self::MacroFile, Field::MacroType) => dwarf::MACRO_START_FILE,
            (_, Field::SplitDebugInlining | Field::IsDefinition) => true.into(),
            _ => 0,
        }
    }

    /// Where a field is among the node's slots.
    #[inline]
    pub const fn position(self, field: Field) -> Option<usize> {
        match POSITIONS[self as usize][field as usize] {
            Some(position) => Some(position as usize),
            None => None,
        }
    }

    #[inline]
    pub fn sort_at(self, position: usize) -> Sort {
        match self.fields().get(position) {
            Some(spec) => spec.sort,
            None => self.elements().unwrap_or(Sort::Unsigned),
        }
    }
}
