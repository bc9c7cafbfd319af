//! Which release has which attribute. Those that were replaced, such as `readnone` on a function,
//! have no last release, since every later reader upgrades them.

use crate::translate::dialect::{Span, span};
use crate::translate::model::AttrKind::{self, *};
use crate::translate::model::AttrSlot;

pub(super) fn span(kind: AttrKind, slot: AttrSlot) -> Span {
    match (kind, slot) {
        (ReadNone | ReadOnly, AttrSlot::Param(_)) => span!(3.4),
        (Align, AttrSlot::Result) => span!(3.8),
        (NoFree, AttrSlot::Param(_) | AttrSlot::Result) => span!(10),
        (AlignStack, AttrSlot::Param(_) | AttrSlot::Result) => span!(13),
        _ => since(kind),
    }
}

fn since(kind: AttrKind) -> Span {
    match kind {
        Align | AlignStack | AlwaysInline | ByVal | InReg | InlineHint | MinSize | Naked | Nest
        | NoAlias | NoCapture | NoImplicitFloat | NoInline | NoRedZone | NoReturn | NoUnwind
        | NonLazyBind | OptSize | ReadNone | ReadOnly | ReturnsTwice | SRet | SignExt | Ssp
        | SspReq | UwTable | ZeroExt => span!(3.2),
        NoBuiltin | NoDuplicate | SanitizeAddress | SanitizeMemory | SanitizeThread | SspStrong => {
            span!(3.3)
        }
        Builtin | Cold | OptNone | Returned => span!(3.4),
        Dereferenceable | InAlloca | JumpTable | NonNull => span!(3.5),
        ArgMemOnly | Convergent | DereferenceableOrNull | SafeStack => span!(3.7),
        InaccessibleMemOnly | InaccessibleMemOrArgMemOnly | NoRecurse => span!(3.8),
        AllocSize | SwiftError | SwiftSelf | WriteOnly => span!(3.9),
        Speculatable => span!(5),
        SanitizeHwAddress | StrictFp => span!(6),
        NoCfCheck | OptForFuzzing | ShadowCallStack => span!(7),
        SpeculativeLoadHardening => span!(8),
        ImmArg | NoFree | NoSync | SanitizeMemTag | WillReturn => span!(9),
        NoMerge | NoUndef | NullPointerIsValid | Preallocated => span!(11),
        ByRef | Hot | MustProgress | NoCallback | NoProfile => span!(12),
        ElementType | NoSanitizeCoverage | SwiftAsync | VScaleRange => span!(13),
        DisableSanitizerInstrumentation => span!(14),
        AllocAlign | AllocKind | AllocPtr | FnRetThunkExtern | NoSanitizeBounds
        | PresplitCoroutine => span!(15),
        Memory | SkipProfile => span!(16),
        NoFpClass => span!(17),
        CoroOnlyDestroyWhenComplete | DeadOnUnwind | OptDebug | Writable => span!(18),
        HybridPatchable | Initializes | Range | SanitizeNumericalStability => span!(19),
        CoroElideSafe
        | NoDivergenceSource
        | NoExt
        | SanitizeRealtime
        | SanitizeRealtimeBlocking
        | SanitizeType => span!(20),
        Captures | DeadOnReturn => span!(21),
        NoCreateUndefOrPoison | SanitizeAllocToken => span!(22),
        DenormalFpEnv | Flatten | NoIpa | NoOutline => span!(23),
    }
}

/// Whether the program would behave otherwise without it.
pub(super) fn has_meaning(kind: AttrKind, slot: AttrSlot) -> bool {
    match kind {
        AlignStack => slot != AttrSlot::Function,
        HybridPatchable | InAlloca | NullPointerIsValid | Preallocated | PresplitCoroutine
        | StrictFp | SwiftAsync | SwiftError | SwiftSelf => true,
        _ => false,
    }
}
