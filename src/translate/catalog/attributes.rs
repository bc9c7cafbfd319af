//! Attributes. One that was replaced, such as `readnone` on a function, has no last release, since
//! every later reader upgrades it.

use super::{LossClass, Releases, coded_enum, releases};

/// What follows an attribute's keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AttrForm {
    Flag,
    Int,
    Type,
    /// It gained its number in a later release.
    FlagOrInt,
    /// It gained its type in a later release.
    FlagOrType,
    Ranges,
}

/// A set of the places where an attribute can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AttrPlaces(u8);

impl AttrPlaces {
    pub const FUNCTION: Self = Self(0b001);
    pub const RESULT: Self = Self(0b010);
    pub const PARAM: Self = Self(0b100);
    const VALUES: Self = Self(0b110);
    const FUNCTION_OR_PARAM: Self = Self(0b101);
    const ANYWHERE: Self = Self(0b111);

    /// Of one place, in a message.
    pub fn description(self) -> &'static str {
        match self {
            Self::FUNCTION => "a function",
            Self::RESULT => "a result",
            _ => "a parameter",
        }
    }

    pub fn contains(self, place: Self) -> bool {
        self.0 & place.0 != 0
    }
}

/// The types of the parameters and results that can have an attribute. A plural includes vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AttrTypes {
    Any,
    NotVoid,
    Integer,
    Integers,
    Floats,
    Pointer,
    Pointers,
}

/// What leaving something out does to a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Effect {
    Hint,
    Hardening,
    Instrumentation,
    Meaning,
}

struct AttrRow {
    releases: Releases,
    form: AttrForm,
    places: AttrPlaces,
    types: AttrTypes,
    effect: Effect,
}

/// A row is `Kind = code "keyword" (first release) form places types effect,`.
macro_rules! attributes {
    ($($kind:ident = $code:literal $keyword:literal ($first:literal)
        $form:ident $places:ident $types:ident $effect:ident,)+) => {
        coded_enum! {
            /// Every attribute that is not a string.
            AttrKind { $($kind = $code $keyword,)+ }
        }

        impl AttrKind {
            fn row(self) -> &'static AttrRow {
                match self {
                    $(Self::$kind => &const { AttrRow {
                        releases: releases!($first),
                        form: AttrForm::$form,
                        places: AttrPlaces::$places,
                        types: AttrTypes::$types,
                        effect: Effect::$effect,
                    } },)+
                }
            }
        }
    };
}

attributes! {
    Align = 1 "align" (3.2) Int ANYWHERE Pointers Hint,
    AlwaysInline = 2 "alwaysinline" (3.2) Flag FUNCTION Any Hint,
    ByVal = 3 "byval" (3.2) FlagOrType PARAM Pointer Hint,
    InlineHint = 4 "inlinehint" (3.2) Flag FUNCTION Any Hint,
    InReg = 5 "inreg" (3.2) Flag VALUES Any Hint,
    MinSize = 6 "minsize" (3.2) Flag FUNCTION Any Hint,
    Naked = 7 "naked" (3.2) Flag FUNCTION Any Hint,
    Nest = 8 "nest" (3.2) Flag PARAM Pointer Hint,
    NoAlias = 9 "noalias" (3.2) Flag VALUES Pointer Hint,
    NoBuiltin = 10 "nobuiltin" (3.3) Flag FUNCTION Any Hint,
    NoCapture = 11 "nocapture" (3.2) Flag PARAM Pointer Hint,
    NoDuplicate = 12 "noduplicate" (3.3) Flag FUNCTION Any Hint,
    NoImplicitFloat = 13 "noimplicitfloat" (3.2) Flag FUNCTION Any Hint,
    NoInline = 14 "noinline" (3.2) Flag FUNCTION Any Hint,
    NonLazyBind = 15 "nonlazybind" (3.2) Flag FUNCTION Any Hint,
    NoRedZone = 16 "noredzone" (3.2) Flag FUNCTION Any Hint,
    NoReturn = 17 "noreturn" (3.2) Flag FUNCTION Any Hint,
    NoUnwind = 18 "nounwind" (3.2) Flag FUNCTION Any Hint,
    OptSize = 19 "optsize" (3.2) Flag FUNCTION Any Hint,
    ReadNone = 20 "readnone" (3.2) Flag FUNCTION_OR_PARAM Pointer Hint,
    ReadOnly = 21 "readonly" (3.2) Flag FUNCTION_OR_PARAM Pointer Hint,
    Returned = 22 "returned" (3.4) Flag PARAM Any Hint,
    ReturnsTwice = 23 "returns_twice" (3.2) Flag FUNCTION Any Hint,
    SignExt = 24 "signext" (3.2) Flag VALUES Integer Hint,
    AlignStack = 25 "alignstack" (3.2) Int ANYWHERE Any Hint,
    Ssp = 26 "ssp" (3.2) Flag FUNCTION Any Hardening,
    SspReq = 27 "sspreq" (3.2) Flag FUNCTION Any Hardening,
    SspStrong = 28 "sspstrong" (3.3) Flag FUNCTION Any Hardening,
    SRet = 29 "sret" (3.2) FlagOrType PARAM Pointer Hint,
    SanitizeAddress = 30 "sanitize_address" (3.3) Flag FUNCTION Any Instrumentation,
    SanitizeThread = 31 "sanitize_thread" (3.3) Flag FUNCTION Any Instrumentation,
    SanitizeMemory = 32 "sanitize_memory" (3.3) Flag FUNCTION Any Instrumentation,
    UwTable = 33 "uwtable" (3.2) FlagOrInt FUNCTION Any Hint,
    ZeroExt = 34 "zeroext" (3.2) Flag VALUES Integer Hint,
    Builtin = 35 "builtin" (3.4) Flag FUNCTION Any Hint,
    Cold = 36 "cold" (3.4) Flag FUNCTION Any Hint,
    OptNone = 37 "optnone" (3.4) Flag FUNCTION Any Hint,
    InAlloca = 38 "inalloca" (3.5) FlagOrType PARAM Pointer Meaning,
    NonNull = 39 "nonnull" (3.5) Flag VALUES Pointer Hint,
    JumpTable = 40 "jumptable" (3.5) Flag FUNCTION Any Hint,
    Dereferenceable = 41 "dereferenceable" (3.5) Int VALUES Pointer Hint,
    DereferenceableOrNull = 42 "dereferenceable_or_null" (3.7) Int VALUES Pointer Hint,
    Convergent = 43 "convergent" (3.7) Flag FUNCTION Any Hint,
    SafeStack = 44 "safestack" (3.7) Flag FUNCTION Any Hardening,
    ArgMemOnly = 45 "argmemonly" (3.7) Flag FUNCTION Any Hint,
    SwiftSelf = 46 "swiftself" (3.9) Flag PARAM Any Meaning,
    SwiftError = 47 "swifterror" (3.9) Flag PARAM Pointer Meaning,
    NoRecurse = 48 "norecurse" (3.8) Flag FUNCTION Any Hint,
    InaccessibleMemOnly = 49 "inaccessiblememonly" (3.8) Flag FUNCTION Any Hint,
    InaccessibleMemOrArgMemOnly = 50 "inaccessiblemem_or_argmemonly" (3.8) Flag FUNCTION Any Hint,
    AllocSize = 51 "allocsize" (3.9) Int FUNCTION Any Hint,
    WriteOnly = 52 "writeonly" (3.9) Flag FUNCTION_OR_PARAM Any Hint,
    Speculatable = 53 "speculatable" (5) Flag FUNCTION Any Hint,
    StrictFp = 54 "strictfp" (6) Flag FUNCTION Any Meaning,
    SanitizeHwAddress = 55 "sanitize_hwaddress" (6) Flag FUNCTION Any Instrumentation,
    NoCfCheck = 56 "nocf_check" (7) Flag FUNCTION Any Hint,
    OptForFuzzing = 57 "optforfuzzing" (7) Flag FUNCTION Any Hint,
    ShadowCallStack = 58 "shadowcallstack" (7) Flag FUNCTION Any Hardening,
    SpeculativeLoadHardening = 59 "speculative_load_hardening" (8) Flag FUNCTION Any Hardening,
    ImmArg = 60 "immarg" (9) Flag PARAM Any Hint,
    WillReturn = 61 "willreturn" (9) Flag FUNCTION Any Hint,
    NoFree = 62 "nofree" (9) Flag FUNCTION_OR_PARAM Any Hint,
    NoSync = 63 "nosync" (9) Flag FUNCTION Any Hint,
    SanitizeMemTag = 64 "sanitize_memtag" (9) Flag FUNCTION Any Hardening,
    Preallocated = 65 "preallocated" (11) Type FUNCTION_OR_PARAM Pointer Meaning,
    NoMerge = 66 "nomerge" (11) Flag FUNCTION Any Hint,
    NullPointerIsValid = 67 "null_pointer_is_valid" (11) Flag FUNCTION Any Meaning,
    NoUndef = 68 "noundef" (11) Flag VALUES NotVoid Hint,
    ByRef = 69 "byref" (12) Type PARAM Pointer Hint,
    MustProgress = 70 "mustprogress" (12) Flag FUNCTION Any Hint,
    NoCallback = 71 "nocallback" (12) Flag FUNCTION Any Hint,
    Hot = 72 "hot" (12) Flag FUNCTION Any Hint,
    NoProfile = 73 "noprofile" (12) Flag FUNCTION Any Instrumentation,
    VScaleRange = 74 "vscale_range" (13) Int FUNCTION Any Hint,
    SwiftAsync = 75 "swiftasync" (13) Flag PARAM Any Meaning,
    NoSanitizeCoverage = 76 "nosanitize_coverage" (13) Flag FUNCTION Any Instrumentation,
    ElementType = 77 "elementtype" (13) Type PARAM Pointer Hint,
    DisableSanitizerInstrumentation = 78 "disable_sanitizer_instrumentation" (14) Flag FUNCTION Any Instrumentation,
    NoSanitizeBounds = 79 "nosanitize_bounds" (15) Flag FUNCTION Any Instrumentation,
    AllocAlign = 80 "allocalign" (15) Flag PARAM Integer Hint,
    AllocPtr = 81 "allocptr" (15) Flag PARAM Pointer Hint,
    AllocKind = 82 "allockind" (15) Int FUNCTION Any Hint,
    PresplitCoroutine = 83 "presplitcoroutine" (15) Flag FUNCTION Any Meaning,
    FnRetThunkExtern = 84 "fn_ret_thunk_extern" (15) Flag FUNCTION Any Hardening,
    SkipProfile = 85 "skipprofile" (16) Flag FUNCTION Any Instrumentation,
    Memory = 86 "memory" (16) Int FUNCTION Any Hint,
    NoFpClass = 87 "nofpclass" (17) Int VALUES Floats Hint,
    OptDebug = 88 "optdebug" (18) Flag FUNCTION Any Hint,
    Writable = 89 "writable" (18) Flag PARAM Pointer Hint,
    CoroOnlyDestroyWhenComplete = 90 "coro_only_destroy_when_complete" (18) Flag FUNCTION Any Hint,
    DeadOnUnwind = 91 "dead_on_unwind" (18) Flag PARAM Pointer Hint,
    Range = 92 "range" (19) Ranges VALUES Integers Hint,
    SanitizeNumericalStability = 93 "sanitize_numerical_stability" (19) Flag FUNCTION Any Instrumentation,
    Initializes = 94 "initializes" (19) Ranges PARAM Pointer Hint,
    HybridPatchable = 95 "hybrid_patchable" (19) Flag FUNCTION Any Meaning,
    SanitizeRealtime = 96 "sanitize_realtime" (20) Flag FUNCTION Any Instrumentation,
    SanitizeRealtimeBlocking = 97 "sanitize_realtime_blocking" (20) Flag FUNCTION Any Instrumentation,
    CoroElideSafe = 98 "coro_elide_safe" (20) Flag FUNCTION Any Hint,
    NoExt = 99 "noext" (20) Flag VALUES Any Hint,
    NoDivergenceSource = 100 "nodivergencesource" (20) Flag FUNCTION Any Hint,
    SanitizeType = 101 "sanitize_type" (20) Flag FUNCTION Any Instrumentation,
    Captures = 102 "captures" (21) Int PARAM Pointer Hint,
    DeadOnReturn = 103 "dead_on_return" (21) FlagOrInt PARAM Pointer Hint,
    SanitizeAllocToken = 104 "sanitize_alloc_token" (22) Flag FUNCTION Any Instrumentation,
    NoCreateUndefOrPoison = 105 "nocreateundeforpoison" (22) Flag FUNCTION Any Hint,
    DenormalFpEnv = 106 "denormal_fpenv" (23) Int FUNCTION Any Hint,
    NoOutline = 107 "nooutline" (23) Flag FUNCTION Any Hint,
    Flatten = 108 "flatten" (23) Flag FUNCTION Any Hint,
    NoIpa = 109 "noipa" (23) Flag FUNCTION Any Hint,
}

impl AttrKind {
    pub fn form(self) -> AttrForm {
        self.row().form
    }

    pub fn places(self) -> AttrPlaces {
        self.row().places
    }

    pub fn types(self) -> AttrTypes {
        self.row().types
    }

    /// The releases that have it in one place. A few reached other places after their first.
    pub fn releases(self, place: AttrPlaces) -> Releases {
        match (self, place) {
            (Self::ReadNone | Self::ReadOnly, AttrPlaces::PARAM) => releases!(3.4),
            (Self::Align, AttrPlaces::RESULT) => releases!(3.8),
            (Self::NoFree, AttrPlaces::PARAM | AttrPlaces::RESULT) => releases!(10),
            (Self::AlignStack, AttrPlaces::PARAM | AttrPlaces::RESULT) => releases!(13),
            _ => self.row().releases,
        }
    }

    /// The releases that print it in one place, where later ones print what replaced it.
    #[inline]
    pub fn printed_by(self, place: AttrPlaces) -> Releases {
        match (self, place) {
            (Self::NoCapture, _) => releases!(3.2, 20),
            (Self::ReadNone | Self::ReadOnly | Self::WriteOnly, AttrPlaces::FUNCTION)
            | (
                Self::ArgMemOnly | Self::InaccessibleMemOnly | Self::InaccessibleMemOrArgMemOnly,
                _,
            ) => releases!(3.2, 15),
            _ => Releases::ALWAYS,
        }
    }

    /// What it costs to drop it, where it has no meaning.
    pub fn class(self) -> LossClass {
        match self.row().effect {
            Effect::Hardening => LossClass::Hardening,
            Effect::Instrumentation => LossClass::Instrumentation,
            Effect::Hint | Effect::Meaning => LossClass::Hint,
        }
    }

    /// Whether the program would behave otherwise without it.
    pub fn has_meaning(self, place: AttrPlaces) -> bool {
        self.row().effect == Effect::Meaning
            || self == Self::AlignStack && place != AttrPlaces::FUNCTION
    }
}

/// How an attribute changes the way in which a parameter or a result is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    /// A narrow integer fills its register.
    Extended,
    /// It takes another register than its place would give it.
    InRegister,
    /// It takes a register that Swift reserves.
    Swift,
    /// The pointer stands for memory that belongs to the call.
    InMemory,
    /// As a plain pointer, except to a kernel.
    ByReference,
}

/// The attributes on which a caller and its callee must agree.
pub(crate) const PASSING_ATTRIBUTES: &[(AttrKind, Passing)] = &[
    (AttrKind::ByRef, Passing::ByReference),
    (AttrKind::ByVal, Passing::InMemory),
    (AttrKind::InAlloca, Passing::InMemory),
    (AttrKind::InReg, Passing::InRegister),
    (AttrKind::Nest, Passing::InRegister),
    (AttrKind::Preallocated, Passing::InMemory),
    (AttrKind::SignExt, Passing::Extended),
    (AttrKind::SRet, Passing::InMemory),
    (AttrKind::SwiftAsync, Passing::Swift),
    (AttrKind::SwiftError, Passing::Swift),
    (AttrKind::SwiftSelf, Passing::Swift),
    (AttrKind::ZeroExt, Passing::Extended),
];

/// Groups of attributes of which one place can have only one.
pub(crate) const EXCLUSIVE_ATTRIBUTES: &[&[AttrKind]] = {
    use AttrKind::*;
    &[
        &[ByVal, InAlloca, Preallocated, SRet, Nest, ByRef],
        &[ByVal, InAlloca, Preallocated, InReg, Nest, ByRef],
        &[ReadNone, ReadOnly, WriteOnly],
        &[SignExt, ZeroExt, NoExt],
        &[InAlloca, ReadOnly],
        &[SRet, Returned],
        &[NoInline, AlwaysInline],
        &[OptNone, OptSize],
        &[OptNone, MinSize],
        &[OptNone, OptDebug],
        &[OptSize, OptDebug],
        &[MinSize, OptDebug],
        &[Writable, ReadNone],
        &[Writable, ReadOnly],
    ]
};

/// The attributes that only one parameter of a function can have.
pub(crate) const ON_ONE_PARAMETER: &[AttrKind] = {
    use AttrKind::*;
    &[Nest, Returned, SRet, SwiftAsync, SwiftError, SwiftSelf]
};

/// By their code in `denormal_fpenv`.
pub(crate) const DENORMAL_MODES: [&str; 4] = ["ieee", "preserve-sign", "positive-zero", "dynamic"];

/// The bits of `allockind`, with their keywords.
pub(crate) const ALLOCATION_KINDS: &[(u64, &str)] = &[
    (1, "alloc"),
    (2, "realloc"),
    (4, "free"),
    (8, "uninitialized"),
    (16, "zeroed"),
    (32, "aligned"),
];

/// The bits of `nofpclass`, with their keywords.
#[rustfmt::skip]
pub(crate) const FLOAT_CLASSES: &[(u64, &str)] = &[
    (0x3ff, "all"),
    (0x003, "nan"), (0x001, "snan"), (0x002, "qnan"),
    (0x204, "inf"), (0x004, "ninf"), (0x200, "pinf"),
    (0x060, "zero"), (0x020, "nzero"), (0x040, "pzero"),
    (0x090, "sub"), (0x010, "nsub"), (0x080, "psub"),
    (0x108, "norm"), (0x008, "nnorm"), (0x100, "pnorm"),
];

/// The bits of `captures`, with their keywords.
pub(crate) const CAPTURED_PARTS: &[(u64, &str)] =
    &[(3, "address"), (1, "address_is_null"), (12, "provenance"), (4, "read_provenance")];

/// The locations of `memory`, two bits each from the lowest, and the keywords for those bits.
pub(crate) const MEMORY_LOCATIONS: [&str; 6] =
    ["argmem", "inaccessiblemem", "errnomem", "other", "target_mem0", "target_mem1"];
pub(crate) const MEMORY_ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];
/// The location that text leaves unnamed.
pub(crate) const OTHER_MEMORY: usize = 3;

/// The numbers of `uwtable(sync)` and of a plain `uwtable`.
pub(crate) const SYNCHRONOUS_TABLES: u64 = 1;
pub(crate) const ASYNCHRONOUS_TABLES: u64 = 2;

/// The bits of a variable's sanitizer flags, with their keywords.
pub(crate) const SANITIZER_MARKS: &[(u64, &str)] = &[
    (1, "no_sanitize_address"),
    (2, "no_sanitize_hwaddress"),
    (4, "sanitize_memtag"),
    (8, "sanitize_address_dyninit"),
];
