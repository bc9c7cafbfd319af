//! The attributes that have a variant.

use crate::error::{Result, fail};
use crate::ir::{Type, check_alignment, check_name, check_text};
use crate::sys::{self, LcAttribute};

macro_rules! attributes {
    ($($(#[$doc:meta])* $plain:ident = $name:literal,)*) => {
        /// A promise or a request about a function, a call, a parameter or a result. Each says what
        /// is meant, and is spelled as the host wants it. [`Attributes`](crate::Attributes) has
        /// an example, and takes any other [by its name](crate::Attributes::add_named).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Attribute<'a> {
            /// A function accesses no memory, or none through this pointer.
            NoMemoryAccess,
            /// A function writes no memory, or none through this pointer.
            ReadOnly,
            /// A function reads no memory, or none through this pointer.
            WriteOnly,
            /// A function accesses only what its arguments point to.
            ArgumentMemoryOnly,
            /// A function accesses only memory that the module cannot reach.
            InaccessibleMemoryOnly,
            /// The pointer is aligned to this power of two.
            #[doc(alias = "set_param_alignment", alias = "set_alignment_attribute")]
            Align(u32),
            /// A function aligns its stack to this power of two.
            StackAlign(u32),
            /// This many bytes can be read at the pointer.
            Dereferenceable(u64),
            /// The pointer is null, or this many bytes can be read at it.
            DereferenceableOrNull(u64),
            /// The callee gets a copy of what the pointer points to. A function's parameter must
            /// be declared as a pointer to this type.
            ByVal(Type<'a>),
            /// The callee writes its result where the pointer points. A function's parameter must
            /// be declared as a pointer to this type.
            StructReturn(Type<'a>),
            /// A key and a value, such as `"target-cpu"` and `"znver3"`. The value may be empty.
            #[doc(alias = "create_string_attribute", alias = "get_string_kind_id")]
            #[doc(alias("get_string_value", "is_string"))]
            String(&'a str, &'a str),
            $($(#[$doc])* $plain,)*
        }

        impl<'a> Attribute<'a> {
            /// Those that have no value.
            pub(super) const PLAIN: &'static [Attribute<'static>] = &[
                Attribute::NoMemoryAccess,
                Attribute::ReadOnly,
                Attribute::WriteOnly,
                Attribute::ArgumentMemoryOnly,
                Attribute::InaccessibleMemoryOnly,
                $(Attribute::$plain,)*
            ];

            /// The name on the oldest host.
            pub(super) fn name(self) -> &'a str {
                match self {
                    Self::NoMemoryAccess => "readnone",
                    Self::ReadOnly => "readonly",
                    Self::WriteOnly => "writeonly",
                    Self::ArgumentMemoryOnly => "argmemonly",
                    Self::InaccessibleMemoryOnly => "inaccessiblememonly",
                    Self::Align(_) => "align",
                    Self::StackAlign(_) => "alignstack",
                    Self::Dereferenceable(_) => "dereferenceable",
                    Self::DereferenceableOrNull(_) => "dereferenceable_or_null",
                    Self::ByVal(_) => "byval",
                    Self::StructReturn(_) => "sret",
                    Self::String(key, _) => key,
                    $(Self::$plain => $name,)*
                }
            }
        }
    };
}

attributes! {
    /// A function is inlined wherever it can be.
    AlwaysInline = "alwaysinline",
    /// A function is rarely called.
    Cold = "cold",
    /// A function synchronises with the other threads of a GPU, so its calls keep their conditions.
    Convergent = "convergent",
    /// A function is often called.
    Hot = "hot",
    /// A function is worth inlining.
    InlineHint = "inlinehint",
    /// A function is made as small as it can be.
    MinSize = "minsize",
    /// A function returns, unwinds or does something observable; it does not just loop.
    MustProgress = "mustprogress",
    /// A function has no prologue and no epilogue.
    Naked = "naked",
    /// A function is not the C library's, whatever its name.
    NoBuiltin = "nobuiltin",
    /// Calls of a function are never duplicated.
    NoDuplicate = "noduplicate",
    /// A function frees no memory, or not that at this pointer.
    NoFree = "nofree",
    /// A function uses floating-point registers only where it says so.
    NoImplicitFloat = "noimplicitfloat",
    /// A function is never inlined.
    NoInline = "noinline",
    /// A function never calls itself, even through others.
    NoRecurse = "norecurse",
    /// A function keeps nothing below the stack pointer.
    NoRedZone = "noredzone",
    /// A function never returns.
    NoReturn = "noreturn",
    /// A function does not synchronise with other threads.
    NoSync = "nosync",
    /// A function never unwinds.
    NoUnwind = "nounwind",
    /// A function is bound when the program starts.
    NonLazyBind = "nonlazybind",
    /// A function may access address 0.
    NullPointerIsValid = "null_pointer_is_valid",
    /// A function is optimised for size.
    OptimizeForSize = "optsize",
    /// A function is not optimised. Adding this adds `NoInline` too.
    OptimizeNone = "optnone",
    /// A function may return twice, as `setjmp` does.
    ReturnsTwice = "returns_twice",
    /// A function is instrumented by AddressSanitizer.
    SanitizeAddress = "sanitize_address",
    /// A function is instrumented by MemorySanitizer.
    SanitizeMemory = "sanitize_memory",
    /// A function is instrumented by ThreadSanitizer.
    SanitizeThread = "sanitize_thread",
    /// A function has no effects and no undefined behaviour, so it may be called early.
    Speculatable = "speculatable",
    /// A function guards its stack if it has a large array of characters.
    StackProtect = "ssp",
    /// A function guards its stack if it has an array or takes a local's address.
    StackProtectStrong = "sspstrong",
    /// A function always guards its stack.
    StackProtectAlways = "sspreq",
    /// A function depends on the floating-point environment.
    StrictFloat = "strictfp",
    /// A function has unwind information even if it never unwinds.
    UnwindTable = "uwtable",
    /// A function returns or unwinds in the end.
    WillReturn = "willreturn",
    /// The value is passed in a register, as the target defines it.
    InRegister = "inreg",
    /// The pointer is the static chain of a nested function.
    Nest = "nest",
    /// Nothing else reaches what the pointer points to.
    NoAlias = "noalias",
    /// The callee keeps no copy of the pointer.
    NoCapture = "nocapture",
    /// The value is never undefined or poison.
    NoUndef = "noundef",
    /// The pointer is not null.
    NonNull = "nonnull",
    /// The function returns this argument.
    Returned = "returned",
    /// The integer is widened for the call as a signed one.
    SignExtend = "signext",
    /// The integer is widened for the call as an unsigned one.
    ZeroExtend = "zeroext",
}

impl<'a> Attribute<'a> {
    pub(super) fn number(self) -> Option<u64> {
        match self {
            Self::Align(bytes) | Self::StackAlign(bytes) => Some(bytes.into()),
            Self::Dereferenceable(bytes) | Self::DereferenceableOrNull(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub(super) fn pointee(self) -> Option<Type<'a>> {
        match self {
            Self::ByVal(ty) | Self::StructReturn(ty) => Some(ty),
            _ => None,
        }
    }

    pub(super) fn lend(self) -> LcAttribute {
        let text = if let Self::String(_, text) = self { Some(text) } else { None };
        LcAttribute {
            text: sys::lend(text.unwrap_or("")),
            is_string: text.is_some(),
            number: self.number().unwrap_or(0),
            ..by_name(self.name())
        }
    }

    #[track_caller]
    pub(super) fn check_value(self) -> Result<()> {
        match self {
            Self::StackAlign(bytes) if bytes > 256 => {
                fail!(InvalidArgument, "a stack is aligned to at most 256 bytes, not {bytes}")
            }
            Self::Align(bytes) | Self::StackAlign(bytes) => check_alignment(bytes.into()),
            Self::Dereferenceable(0) | Self::DereferenceableOrNull(0) => {
                fail!(InvalidArgument, "{self:?} promises nothing")
            }
            Self::String(key, text) => {
                check_name("an attribute", key)?;
                check_text("the value of an attribute", text)
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn by_name(name: &str) -> LcAttribute {
    let (name, text) = (sys::lend(name), sys::lend(""));
    LcAttribute { name, text, is_string: false, number: 0, type_: std::ptr::null_mut() }
}
