//! Attributes of functions, calls, parameters and results.

mod kinds;
mod memory;
mod named;
mod places;
mod rules;
mod strings;

pub use self::kinds::Attribute;
use self::kinds::by_name;
use self::memory::{ANY_ACCESS, ANY_MEMORY};
pub use self::named::NamedAttribute;
use self::places::Place;
use crate::error::{Result, fail};
use crate::ir::{Type, Value};
use crate::sys::{self, LcAttribute};
use crate::translate::named_attributes::{AttrKind, PASSING_ATTRIBUTES, Passing};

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
    #[doc(alias = "add_attribute")]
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
        if !matches!(attribute, Attribute::String(..))
            && let Some(kind) = AttrKind::from_name(attribute.name().as_bytes())
        {
            self.check_no_rival(kind, format_args!("{attribute:?}"))?;
        }
        self.check_meaning(attribute)?;
        let mut raw = attribute.lend();
        if let Some(pointee) = attribute.pointee() {
            raw.type_ = self.fit_pointee(format_args!("{attribute:?}"), pointee)?.raw();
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
    #[doc(alias = "attributes", alias = "count_attributes")]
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
    #[doc(alias = "get_string_attribute")]
    pub fn string(self, key: &str) -> Option<String> {
        let found = self.get(Attribute::String(key, "").lend())?;
        // SAFETY: the context keeps the text.
        Some(sys::lossy(unsafe { sys::bytes(found.text.data, found.text.len) }.to_vec()))
    }

    /// Removes the attribute of this kind, whatever its value. [`has`](Self::has) has an example.
    #[doc(alias = "remove_string_attribute")]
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

    /// The name of an attribute that has the value passed in one of these ways.
    pub(crate) fn passed_as(self, ways: &[Passing]) -> Option<&'static str> {
        let has = |(kind, way): &&(AttrKind, _)| ways.contains(way) && self.has_named(kind.name());
        PASSING_ATTRIBUTES.iter().find(has).map(|(kind, _)| kind.name())
    }

    /// Says what an argument of inline assembly points to. The argument does point to that.
    pub(super) fn set_element_type(self, ty: Type<'m>) {
        let raw = LcAttribute { type_: ty.raw(), ..by_name("elementtype") };
        // SAFETY: the holder is a live call with a pointer there.
        unsafe { sys::lc_attribute_add(self.holder.raw(), self.place, self.ty.raw(), &raw) };
    }
}
