//! Attributes of functions, calls, parameters and results.

mod strings;

use std::fmt;

use crate::error::{Result, fail};
use crate::ir::types::Form;
use crate::ir::{Call, Function, Type, Value, check_alignment, check_name, check_text};
use crate::sys::{self, LcAttribute};

macro_rules! attributes {
    ($($(#[$doc:meta])* $plain:ident = $name:literal,)*) => {
        /// A promise or a request about a function, a call, a parameter or a result. Each says what
        /// is meant, and is spelled as the host wants it. [`Attributes`] has an example.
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
            String(&'a str, &'a str),
            $($(#[$doc])* $plain,)*
        }

        impl<'a> Attribute<'a> {
            /// Those that have no value.
            const PLAIN: &'static [Attribute<'static>] = &[
                Attribute::NoMemoryAccess,
                Attribute::ReadOnly,
                Attribute::WriteOnly,
                Attribute::ArgumentMemoryOnly,
                Attribute::InaccessibleMemoryOnly,
                $(Attribute::$plain,)*
            ];

            /// The name on the oldest host.
            fn name(self) -> &'a str {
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

/// One place can have at most one of each group.
const EXCLUSIVE: &[&[&str]] = &[
    &["readnone", "readonly", "writeonly"],
    &["signext", "zeroext"],
    &["byval", "sret", "nest"],
    &["byval", "inreg", "nest"],
    &["sret", "returned"],
    &["alwaysinline", "noinline"],
    &["alwaysinline", "optnone"],
    &["optnone", "optsize"],
    &["optnone", "minsize"],
    &["cold", "hot"],
    &["ssp", "sspstrong", "sspreq"],
];

const ANY_ACCESS: u32 = sys::LC_MEMORY_READ | sys::LC_MEMORY_WRITE;
const ANY_MEMORY: u32 =
    sys::LC_MEMORY_ARGUMENTS | sys::LC_MEMORY_INACCESSIBLE | sys::LC_MEMORY_OTHER;

impl<'a> Attribute<'a> {
    /// The effects that it leaves a function.
    fn memory_effects(self) -> Option<u32> {
        Some(match self {
            Self::NoMemoryAccess => 0,
            Self::ReadOnly => sys::LC_MEMORY_READ | ANY_MEMORY,
            Self::WriteOnly => sys::LC_MEMORY_WRITE | ANY_MEMORY,
            Self::ArgumentMemoryOnly => ANY_ACCESS | sys::LC_MEMORY_ARGUMENTS,
            Self::InaccessibleMemoryOnly => ANY_ACCESS | sys::LC_MEMORY_INACCESSIBLE,
            _ => return None,
        })
    }

    fn number(self) -> Option<u64> {
        match self {
            Self::Align(bytes) | Self::StackAlign(bytes) => Some(bytes.into()),
            Self::Dereferenceable(bytes) | Self::DereferenceableOrNull(bytes) => Some(bytes),
            _ => None,
        }
    }

    fn pointee(self) -> Option<Type<'a>> {
        match self {
            Self::ByVal(ty) | Self::StructReturn(ty) => Some(ty),
            _ => None,
        }
    }

    fn lend(self) -> LcAttribute {
        let text = if let Self::String(_, text) = self { Some(text) } else { None };
        LcAttribute {
            text: sys::lend(text.unwrap_or("")),
            is_string: text.is_some(),
            number: self.number().unwrap_or(0),
            ..by_name(self.name())
        }
    }

    #[track_caller]
    fn check_value(self) -> Result<()> {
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

fn by_name(name: &str) -> LcAttribute {
    let (name, text) = (sys::lend(name), sys::lend(""));
    LcAttribute { name, text, is_string: false, number: 0, type_: std::ptr::null_mut() }
}

/// The attributes at one place: a function or call as a whole, its result, or a parameter.
///
/// ```
/// use llvm_compat::{Attribute, Module};
///
/// let module = Module::new("attributes");
/// let strlen = module.add_function("strlen", module.fn_type(module.i64(), &[module.ptr()])?)?;
/// strlen.attributes().add(Attribute::ReadOnly)?.add(Attribute::NoUnwind)?;
/// strlen.param_attributes(0)?.add(Attribute::NoCapture)?;
/// assert!(strlen.attributes().has(Attribute::ReadOnly));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Attributes<'m> {
    holder: Value<'m>,
    place: u32,
    /// That of the result or parameter.
    ty: Type<'m>,
}

impl<'m> Attributes<'m> {
    /// Adds one, in place of another of its kind with another value.
    #[track_caller]
    #[allow(clippy::should_implement_trait)]
    pub fn add(self, attribute: Attribute<'_>) -> Result<Self> {
        attribute.check_value()?;
        if let Some(call) = self.holder.as_instruction() {
            call.live_block()?;
        }
        if let Some(allowed) = self.memory_effects(attribute) {
            self.set_memory(self.memory() & allowed);
            return Ok(self);
        }
        self.check_no_rival(attribute)?;
        self.check_meaning(attribute)?;
        let mut raw = attribute.lend();
        if let Some(pointee) = attribute.pointee() {
            raw.type_ = self.fit_pointee(attribute, pointee)?.raw();
        }
        if !self.suits_every_host(attribute)
            // SAFETY: the holder is a live function or call with that place, and the value is valid.
            || !unsafe { sys::lc_attribute_add(self.holder.raw(), self.place, self.ty.raw(), &raw) }
        {
            fail!(InvalidArgument, "{attribute:?} cannot stand on {}", Place(self));
        }
        if attribute == Attribute::OptimizeNone {
            self.add(Attribute::NoInline)?;
        }
        Ok(self)
    }

    /// Checks what LLVM's verifier lets pass on some host, and its back ends cannot take.
    #[track_caller]
    fn check_meaning(self, attribute: Attribute<'_>) -> Result<()> {
        let function = self.holder.as_function().filter(|_| self.place == sys::LC_PLACE_FUNCTION);
        match (attribute, function) {
            (Attribute::String(key, value), Some(_)) => strings::check(key, value),
            (Attribute::Naked, Some(function)) => {
                // SAFETY: the parameter is live.
                let is_used =
                    |param: Value<'_>| unsafe { !sys::LLVMGetFirstUse(param.raw()).is_null() };
                if let Some(index) = function.params().position(is_used) {
                    fail!(
                        InvalidArgument,
                        "a `Naked` function cannot use its parameters, and `{}` uses parameter {index}",
                        function.name()
                    );
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Checks those that it has, which may have come from parsed IR or before the body.
    #[track_caller]
    pub(in crate::ir) fn check_meanings(self) -> Result<()> {
        for attribute in
            self.strings().chain(self.has(Attribute::Naked).then_some(Attribute::Naked))
        {
            self.check_meaning(attribute)?;
        }
        Ok(())
    }

    /// Hosts differ in where else these may stand.
    fn suits_every_host(self, attribute: Attribute<'_>) -> bool {
        use Attribute as A;
        let is_whole = self.place == sys::LC_PLACE_FUNCTION;
        match attribute {
            A::ArgumentMemoryOnly | A::InaccessibleMemoryOnly | A::StackAlign(_) => is_whole,
            A::NoUndef | A::Returned | A::InRegister | A::String(..) => true,
            A::SignExtend | A::ZeroExtend => matches!(self.ty.form(), Form::Int(_)),
            A::Align(_) => self.ty.address_space().is_some(),
            _ => is_whole || matches!(self.ty.form(), Form::Pointer { .. }),
        }
    }

    /// Takes over the attributes that decide how a value is passed, unless it has their rivals.
    pub(super) fn pass_as(self, other: Self) {
        use Attribute::{Align, ByVal, InRegister, Nest, SignExtend, StructReturn, ZeroExtend};
        let plain = [SignExtend, ZeroExtend, InRegister, Nest].into_iter();
        let valued =
            other.valued().filter(|it| matches!(it, ByVal(_) | StructReturn(_) | Align(_)));
        for attribute in plain.filter(|&it| other.has(it)).chain(valued) {
            _ = self.add(attribute);
        }
    }

    /// All that an [`Attribute`] can stand for, in an order that is the same on every host. A
    /// function that accesses no memory lists none of the weaker promises about it.
    /// [`has`](Self::has) has an example.
    pub fn to_vec(self) -> Vec<Attribute<'m>> {
        let is_implied = |attribute| {
            self.memory_effects(attribute).is_some_and(|allowed| allowed != 0 && self.memory() == 0)
        };
        let plain = Attribute::PLAIN.iter().copied().filter(|&it| self.has(it) && !is_implied(it));
        plain.chain(self.valued()).chain(self.strings()).collect()
    }

    /// Those that have a number or a type.
    fn valued(self) -> impl Iterator<Item = Attribute<'m>> {
        let number = |name| Some(self.get(by_name(name))?.number);
        let bytes = |name| number(name)?.try_into().ok();
        let ty = |name| Some(self.holder.module().undeclared_type(self.get(by_name(name))?.type_));
        let found = [
            ty("byval").map(Attribute::ByVal),
            ty("sret").map(Attribute::StructReturn),
            bytes("align").map(Attribute::Align),
            bytes("alignstack").map(Attribute::StackAlign),
            number("dereferenceable").map(Attribute::Dereferenceable),
            number("dereferenceable_or_null").map(Attribute::DereferenceableOrNull),
        ];
        found.into_iter().flatten()
    }

    /// By key, less those that are not UTF-8.
    fn strings(self) -> impl Iterator<Item = Attribute<'m>> {
        let at = move |index| {
            let mut found = by_name("");
            // SAFETY: the holder is a live function or call, and the context keeps both texts.
            unsafe {
                sys::lc_attribute_string_at(self.holder.raw(), self.place, index, &mut found)
                    .then(|| [found.name, found.text].map(|it| sys::bytes(it.data, it.len)))
            }
        };
        (0..).map_while(at).filter_map(|[key, text]| {
            Some(Attribute::String(str::from_utf8(key).ok()?, str::from_utf8(text).ok()?))
        })
    }

    /// Whether it has this attribute, with this value. For a function's use of memory, a stronger
    /// promise counts too.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// let f = module.add_function("f", module.fn_type(module.ptr(), &[])?)?;
    /// let result = f.result_attributes().add(Attribute::NonNull)?.add(Attribute::Align(8))?;
    /// assert!(result.has(Attribute::Align(8)) && !result.has(Attribute::Align(4)));
    /// assert_eq!(result.remove(Attribute::NonNull).to_vec(), [Attribute::Align(8)]);
    ///
    /// f.attributes().add(Attribute::String("target-cpu", "znver3"))?;
    /// assert_eq!(f.attributes().string("target-cpu").unwrap(), "znver3");
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn has(self, attribute: Attribute<'_>) -> bool {
        if let Some(allowed) = self.memory_effects(attribute) {
            return self.memory() & !allowed == 0;
        }
        let Some(found) = self.get(attribute.lend()) else { return false };
        if let Attribute::String(key, text) = attribute {
            return self.string(key).as_deref() == Some(text);
        }
        let module = self.holder.module();
        attribute.number().is_none_or(|number| number == found.number)
            && attribute
                .pointee()
                .is_none_or(|pointee| module.undeclared_type(found.type_) == pointee)
    }

    /// The value of a [string attribute](Attribute::String). [`has`](Self::has) has an example.
    pub fn string(self, key: &str) -> Option<String> {
        let found = self.get(Attribute::String(key, "").lend())?;
        // SAFETY: the context keeps the text.
        Some(sys::lossy(unsafe { sys::bytes(found.text.data, found.text.len) }.to_vec()))
    }

    /// Removes the attribute of this kind, whatever its value. [`has`](Self::has) has an example.
    pub fn remove(self, attribute: Attribute<'_>) -> Self {
        match self.memory_effects(attribute) {
            Some(_) if !self.has(attribute) => {}
            Some(allowed) if self.memory() != 0 => {
                self.set_memory(self.memory() | !allowed & (ANY_ACCESS | ANY_MEMORY));
            }
            Some(_) => self.set_memory(ANY_ACCESS | ANY_MEMORY),
            None if self.get(attribute.lend()).is_none() => {}
            // SAFETY: the holder is a live function or call that has the attribute there.
            None => unsafe {
                sys::lc_attribute_remove(self.holder.raw(), self.place, &attribute.lend())
            },
        }
        self
    }

    fn get(self, mut wanted: LcAttribute) -> Option<LcAttribute> {
        // SAFETY: the holder is a live function or call, and the caller keeps the name alive.
        unsafe { sys::lc_attribute_get(self.holder.raw(), self.place, &mut wanted) }
            .then_some(wanted)
    }

    /// Whether it has the attribute of this name on the oldest host, with any value.
    pub(crate) fn has_named(self, name: &str) -> bool {
        self.get(by_name(name)).is_some()
    }

    /// Says what an argument of inline assembly points to. The argument does point to that.
    pub(super) fn set_element_type(self, ty: Type<'m>) {
        let raw = LcAttribute { type_: ty.raw(), ..by_name("elementtype") };
        // SAFETY: the holder is a live call with a pointer there.
        unsafe { sys::lc_attribute_add(self.holder.raw(), self.place, self.ty.raw(), &raw) };
    }

    fn memory_effects(self, attribute: Attribute<'_>) -> Option<u32> {
        attribute.memory_effects().filter(|_| self.place == sys::LC_PLACE_FUNCTION)
    }

    fn memory(self) -> u32 {
        // SAFETY: the holder is a live function or call.
        unsafe { sys::lc_memory_get(self.holder.raw()) }
    }

    fn set_memory(self, effects: u32) {
        let has_any = effects & ANY_ACCESS != 0 && effects & ANY_MEMORY != 0;
        // SAFETY: the holder is a live function or call.
        unsafe { sys::lc_memory_set(self.holder.raw(), if has_any { effects } else { 0 }) }
    }

    #[track_caller]
    fn check_no_rival(self, attribute: Attribute<'_>) -> Result<()> {
        let name = attribute.name();
        let is_string = matches!(attribute, Attribute::String(..));
        let groups = EXCLUSIVE.iter().filter(|group| !is_string && group.contains(&name));
        let mut rivals = groups.flat_map(|group| group.iter()).filter(|&&rival| rival != name);
        match rivals.find(|rival| self.has_named(rival)) {
            Some(rival) => {
                fail!(InvalidArgument, "{attribute:?} contradicts `{rival}` on {}", Place(self))
            }
            None => Ok(()),
        }
    }

    /// Typed mode wants the parameter to point to the very type in the attribute. Gives that type.
    #[track_caller]
    fn fit_pointee<'a>(self, attribute: Attribute<'a>, pointee: Type<'a>) -> Result<Type<'a>>
    where
        'm: 'a,
    {
        let module = self.holder.module();
        module.check_type(pointee)?;
        pointee.check_sized("an argument that is passed in memory")?;
        let (Some(slot), &Form::Pointer { space, .. }) =
            (self.place.checked_sub(sys::LC_PLACE_FIRST_PARAM), self.ty.form())
        else {
            fail!(InvalidArgument, "{attribute:?} cannot stand on {}", Place(self));
        };
        if let Some(call) = self.holder.as_call() {
            call.retype_arg(slot, pointee)?;
            return Ok(pointee);
        }
        let fits_as_it_is = self.ty.raw() == pointee.pointer_in_valid(space).raw();
        let is_parsed = module.declared_type_of(self.holder.raw()).is_none();
        match self.ty.pointee() {
            Some(declared) if declared == pointee => Ok(declared),
            _ if fits_as_it_is && is_parsed => Ok(pointee),
            _ => fail!(
                PointeeMismatch,
                "{attribute:?} needs {} to be declared as `{pointee}*`",
                Place(self)
            ),
        }
    }
}

struct Place<'m>(Attributes<'m>);

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Attributes { holder, place, ty } = self.0;
        let holder = holder
            .as_function()
            .map_or("the call".into(), |function| format!("`{}`", function.name()));
        match place {
            sys::LC_PLACE_FUNCTION => write!(f, "{holder} as a whole"),
            sys::LC_PLACE_RETURN => write!(f, "the `{ty}` result of {holder}"),
            _ => {
                write!(f, "the `{ty}` parameter {} of {holder}", place - sys::LC_PLACE_FIRST_PARAM)
            }
        }
    }
}

impl<'m> Attributes<'m> {
    fn of_whole(holder: Value<'m>) -> Self {
        Self { holder, place: sys::LC_PLACE_FUNCTION, ty: holder.module().void() }
    }

    fn of_param(holder: Value<'m>, index: usize, ty: Type<'m>) -> Self {
        Self { holder, place: sys::LC_PLACE_FIRST_PARAM + index as u32, ty }
    }
}

/// Attributes.
impl<'m> Function<'m> {
    /// Those of the function as a whole.
    pub fn attributes(self) -> Attributes<'m> {
        Attributes::of_whole(self.into())
    }

    /// Those of its result.
    pub fn result_attributes(self) -> Attributes<'m> {
        Attributes { holder: self.into(), place: sys::LC_PLACE_RETURN, ty: self.result_type() }
    }

    /// Those of a parameter.
    #[track_caller]
    pub fn param_attributes(self, index: usize) -> Result<Attributes<'m>> {
        Ok(Attributes::of_param(self.into(), index, self.param(index)?.ty()))
    }
}

/// Attributes. A direct call has its callee's without repeating them.
impl<'m> Call<'m> {
    /// Those of the call as a whole.
    pub fn attributes(self) -> Attributes<'m> {
        Attributes::of_whole(self.into())
    }

    /// Those of its result.
    pub fn result_attributes(self) -> Attributes<'m> {
        Attributes { holder: self.into(), place: sys::LC_PLACE_RETURN, ty: self.ty() }
    }

    /// Those of an argument.
    #[track_caller]
    pub fn param_attributes(self, index: usize) -> Result<Attributes<'m>> {
        self.live_block()?;
        let is_value =
            |&slot: &u32| slot < self.arg_count() && self.operand_slots().contains(&slot);
        match u32::try_from(index).ok().filter(is_value) {
            Some(slot) => {
                Ok(Attributes::of_param(self.into(), index, self.operand_at(slot).ty().shape()))
            }
            None => fail!(
                InvalidArgument,
                "the call of a `{}` has no argument {index}",
                self.signature()
            ),
        }
    }
}
