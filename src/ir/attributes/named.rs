//! Any attribute by its name in LLVM. The translator's catalog knows where each stands, and its
//! lowering what the host takes in its place.

use std::fmt;
use std::panic::Location;

use super::kinds::by_name;
use super::memory::{ANY_ACCESS, ANY_MEMORY};
use super::places::Place;
use super::{Attribute, Attributes};
use crate::error::{ErrorKind, Result, fail};
use crate::ir::types::{Form, Scalar};
use crate::ir::{Type, TypeKind, for_host};
use crate::sys::{self, LcAttribute};
use crate::translate::model::{AttrSlot, Attribute as Parsed};
use crate::translate::named_attributes::{
    self as catalog, AttrForm, AttrKind, AttrPlaces, AttrTypes, OLD_COROUTINE_MARK,
    ON_ONE_PARAMETER,
};

/// The string attributes that `denormal_fpenv` stands for.
const DENORMAL_KEYS: [&str; 2] = ["denormal-fp-math", "denormal-fp-math-f32"];

/// An attribute as [`Attributes::find_named`] finds it. It prints as the newest LLVM writes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NamedAttribute<'m> {
    name: &'static str,
    text: String,
    number: Option<u64>,
    ty: Option<Type<'m>>,
}

impl<'m> NamedAttribute<'m> {
    /// The names that some release of LLVM has, old and new.
    #[doc(alias = "get_last_enum_kind_id")]
    pub fn all_names() -> impl Iterator<Item = &'static str> {
        AttrKind::ALL.iter().map(|kind| kind.name())
    }

    /// Its name, such as `memory`.
    #[doc(alias = "get_enum_kind_id")]
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its value, if that is a number of bytes, as for `align` or `dereferenceable`.
    #[doc(alias = "get_enum_value")]
    pub fn number(&self) -> Option<u64> {
        self.number
    }

    /// Its value, if that is a type, as for `byval`.
    #[doc(alias = "get_type_value")]
    #[doc(alias = "is_type")]
    pub fn ty(&self) -> Option<Type<'m>> {
        self.ty
    }

    fn of(parsed: &Parsed) -> Option<Self> {
        use AttrKind::{Align, AlignStack, DeadOnReturn, Dereferenceable, DereferenceableOrNull};
        let number = match *parsed {
            Parsed::Int(
                Align | AlignStack | DeadOnReturn | Dereferenceable | DereferenceableOrNull,
                bytes,
            ) => Some(bytes),
            _ => None,
        };
        let (name, text) = (parsed.kind()?.name(), catalog::spell_newest(parsed));
        Some(Self { name, text, number, ty: None })
    }
}

impl fmt::Display for NamedAttribute<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// Attributes by name.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let f = module.add_function("f", module.fn_type(module.ptr(), &[module.i64()])?)?;
/// let whole = f.attributes().add_named("allocsize(0)")?.add_named("inaccessiblememonly")?;
/// assert_eq!(whole.find_named("memory")?.unwrap().to_string(), "memory(inaccessiblemem: readwrite)");
/// assert_eq!(whole.remove_named("memory")?.named()[0].name(), "allocsize");
/// assert!(whole.add_named("nounwnd").is_err());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Attributes<'m> {
    /// Adds an attribute as the text of any release writes it, such as `nounwind`, `align 8`,
    /// `memory(argmem: read)` or `"frame-pointer"="all"`, in place of another of its kind.
    ///
    /// The host gets the spelling that it knows. If it has none, a hint is left out, and anything
    /// else is an error of kind [`Unsupported`](ErrorKind::Unsupported).
    #[doc(alias = "get_named_enum_kind_id", alias = "create_enum_attribute")]
    #[track_caller]
    pub fn add_named(self, text: &str) -> Result<Self> {
        let caller = Location::caller();
        let name = text.split('(').next().unwrap_or_default().trim();
        if AttrKind::from_name(name.as_bytes()).is_some_and(takes_type) {
            fail!(InvalidArgument, "`{name}` has a type, which `add_named_type` takes");
        }
        let parsed = catalog::parse(text).map_err(|error| {
            let error = error.context(format_args!("`{text}` is not an attribute"));
            error.with_kind(ErrorKind::InvalidArgument).at(caller)
        })?;
        if let Some(call) = self.holder.as_instruction() {
            call.live_block()?;
        }
        if let Parsed::String { key, value } = &parsed {
            let (Ok(key), Ok(value)) = (str::from_utf8(key), str::from_utf8(value)) else {
                fail!(InvalidArgument, "the attribute `{text}` is not UTF-8");
            };
            // The target checks these, when it is known.
            if ["target-cpu", "tune-cpu", "target-features"].contains(&key) {
                return self.add(Attribute::String(key, value));
            }
            Attribute::String(key, value).check_value()?;
            self.check_meaning(Attribute::String(key, value))?;
        } else {
            self.check_parsed(&parsed, text)?;
            if let Some(variant) = variant_for(&parsed) {
                return self.add(variant);
            }
        }
        if parsed.kind() == Some(AttrKind::HybridPatchable) {
            fail!(Unsupported, "LLVM cannot read `hybrid_patchable` back from its own bitcode");
        }
        let module = self.holder.module();
        let dialect = for_host(module.pointers())?.dialect;
        let lowered = catalog::lower(&parsed, self.slot(), dialect, &module.triple())
            .map_err(|error| error.at(caller))?;
        if let Some(kind) = parsed.kind().filter(|&kind| kind != EITHER_MEMORY) {
            self.remove_kind(kind);
        }
        for part in &lowered {
            self.add_lowered(part, dialect)?;
        }
        Ok(self)
    }

    /// Adds an attribute whose value is a type: `byval`, `sret`, `byref`, `inalloca`,
    /// `preallocated` or `elementtype`. A function's parameter must be declared as a pointer to it.
    #[doc(alias = "create_type_attribute")]
    #[track_caller]
    pub fn add_named_type(self, name: &str, ty: Type<'m>) -> Result<Self> {
        let kind = kind_named(name)?;
        if !takes_type(kind) {
            fail!(InvalidArgument, "`{name}` has no type; `add_named` takes it");
        }
        if let Some(call) = self.holder.as_instruction() {
            call.live_block()?;
        }
        self.check_parsed(&Parsed::Flag(kind), name)?;
        let ty = self.fit_pointee(format_args!("`{name}`"), ty)?;
        let raw = LcAttribute { type_: ty.raw(), ..by_name(name) };
        // SAFETY: the holder is a live function or call, with a pointer to that type there.
        if !unsafe { sys::lc_attribute_add(self.holder.raw(), self.place, self.ty.raw(), &raw) } {
            fail!(InvalidArgument, "`{name}` cannot stand on {}", Place(self));
        }
        Ok(self)
    }

    /// The attribute with a name of any release, whatever its value. An old name, such as
    /// `nocapture` or a function's `readonly`, is found if what replaced it promises as much.
    #[doc(alias = "get_enum_attribute")]
    #[track_caller]
    pub fn find_named(self, name: &str) -> Result<Option<NamedAttribute<'m>>> {
        let kind = kind_named(name)?;
        let holds = match self.effects_of(kind) {
            Some(allowed) => self.memory() & !allowed == 0,
            None if kind == AttrKind::NoCapture => self.has(Attribute::NoCapture),
            None => return Ok(self.named().into_iter().find(|found| found.name == name)),
        };
        Ok(NamedAttribute::of(&Parsed::Flag(kind)).filter(|_| holds))
    }

    /// Removes what [`find_named`](Self::find_named) finds, if anything.
    #[doc(alias = "remove_enum_attribute")]
    #[track_caller]
    pub fn remove_named(self, name: &str) -> Result<Self> {
        let kind = kind_named(name)?;
        if self.find_named(name)?.is_some() {
            self.remove_kind(kind);
        }
        Ok(self)
    }

    /// All but the string attributes, by their newest names and in the order of those.
    pub fn named(self) -> Vec<NamedAttribute<'m>> {
        let mut texts = Vec::new();
        let mut all = Vec::new();
        for index in 0.. {
            let mut found = by_name("");
            // SAFETY: the holder is a live function or call.
            let (exists, text) = sys::collect(|text| unsafe {
                sys::lc_attribute_named_at(self.holder.raw(), self.place, index, &mut found, text)
            });
            if !exists {
                break;
            }
            // SAFETY: the name is a static string.
            let name = unsafe { sys::bytes(found.name.data, found.name.len) };
            match AttrKind::from_name(name) {
                None => {}
                Some(kind) if self.effects_of(kind).is_some() => texts.push(self.memory_text()),
                Some(AttrKind::NoCapture) => texts.push("captures(none)".into()),
                Some(kind) if !found.type_.is_null() => {
                    let ty = self.holder.module().undeclared_type(found.type_);
                    let (name, text) = (kind.name(), format!("{}({ty})", kind.name()));
                    all.push(NamedAttribute { name, text, number: None, ty: Some(ty) });
                }
                Some(_) => texts.push(sys::lossy(text)),
            }
        }
        if self.string(OLD_COROUTINE_MARK).is_some() {
            texts.push(AttrKind::PresplitCoroutine.name().into());
        }
        texts.extend(self.denormal_text());
        for text in texts {
            all.extend(catalog::parse(&text).ok().as_ref().and_then(NamedAttribute::of));
        }
        all.sort_by_key(|attribute| attribute.name);
        all.dedup();
        all
    }

    fn slot(self) -> AttrSlot {
        match self.place {
            sys::LC_PLACE_FUNCTION => AttrSlot::Function,
            sys::LC_PLACE_RETURN => AttrSlot::Result,
            param => AttrSlot::Param((param - sys::LC_PLACE_FIRST_PARAM) as usize),
        }
    }

    /// The effects that one of the attributes which `memory` replaced leaves here.
    fn effects_of(self, kind: AttrKind) -> Option<u32> {
        if kind == EITHER_MEMORY && self.place == sys::LC_PLACE_FUNCTION {
            return Some(ANY_ACCESS | sys::LC_MEMORY_ARGUMENTS | sys::LC_MEMORY_INACCESSIBLE);
        }
        self.memory_effects(variant_for(&Parsed::Flag(kind))?)
    }

    /// For a host that lacks `memory`.
    fn memory_text(self) -> String {
        let effects = self.memory();
        let access = match effects & ANY_ACCESS {
            sys::LC_MEMORY_READ => "read",
            sys::LC_MEMORY_WRITE => "write",
            ANY_ACCESS => "readwrite",
            _ => "none",
        };
        let on = |place: u32| if effects & place != 0 { access } else { "none" };
        let [other, arguments, inaccessible] =
            [sys::LC_MEMORY_OTHER, sys::LC_MEMORY_ARGUMENTS, sys::LC_MEMORY_INACCESSIBLE].map(on);
        format!("memory({other}, argmem: {arguments}, inaccessiblemem: {inaccessible})")
    }

    fn denormal_text(self) -> Option<String> {
        let respell = |modes: String| modes.replace('-', "").replace(',', "|");
        match DENORMAL_KEYS.map(|key| self.string(key).map(respell)) {
            [None, None] => None,
            [Some(all), None] => Some(format!("denormal_fpenv({all})")),
            [all, Some(float)] => Some(format!(
                "denormal_fpenv({}, float: {float})",
                all.as_deref().unwrap_or("ieee")
            )),
        }
    }

    /// In any spelling that the host has.
    fn remove_kind(self, kind: AttrKind) {
        let is_whole = self.place == sys::LC_PLACE_FUNCTION;
        let mut name = kind.name();
        match (kind, variant_for(&Parsed::Flag(kind))) {
            (AttrKind::Memory | EITHER_MEMORY, _) if is_whole => {
                let access = self.memory() & ANY_ACCESS;
                let kept = if kind == EITHER_MEMORY && access != 0 { access } else { ANY_ACCESS };
                return self.set_memory(kept | ANY_MEMORY);
            }
            (AttrKind::DenormalFpEnv, _) => {
                for key in DENORMAL_KEYS {
                    self.remove(Attribute::String(key, ""));
                }
                return;
            }
            (AttrKind::PresplitCoroutine, _) => {
                self.remove(Attribute::String(OLD_COROUTINE_MARK, ""));
            }
            (AttrKind::Captures, _) if self.has(Attribute::NoCapture) => name = "nocapture",
            (_, Some(variant)) => {
                self.remove(variant);
                return;
            }
            _ => {}
        }
        if self.has_named(name) || kind == AttrKind::Captures && self.lists(kind) {
            // SAFETY: the holder is a live function or call that has the attribute there.
            unsafe { sys::lc_attribute_remove(self.holder.raw(), self.place, &by_name(name)) };
        }
    }

    fn lists(self, kind: AttrKind) -> bool {
        self.named().iter().any(|attribute| attribute.name == kind.name())
    }

    /// `part` is valid here, and the host has it.
    #[track_caller]
    fn add_lowered(self, part: &Parsed, dialect: crate::Dialect) -> Result<()> {
        if let Parsed::String { key, value } = part {
            let [key, value] = [key, value].map(|text| String::from_utf8_lossy(text));
            return self.add(Attribute::String(&key, &value)).map(drop);
        }
        if let Some(allowed) = part.kind().and_then(|kind| self.effects_of(kind)) {
            self.set_memory(self.memory() & allowed);
            return Ok(());
        }
        let text = catalog::spell(part, dialect);
        // This says nothing, and a host without `memory` would not keep it.
        if text == "memory(readwrite)" {
            return Ok(());
        }
        let (holder, place) = (self.holder.raw(), self.place);
        // SAFETY: the holder is a live function or call with that place.
        let is_added = unsafe {
            match part.kind().map(AttrKind::form) {
                Some(AttrForm::Flag) => {
                    sys::lc_attribute_add(holder, place, self.ty.raw(), &by_name(&text))
                }
                _ => sys::lc_attribute_add_text(holder, place, sys::lend(&text)),
            }
        };
        if !is_added {
            fail!(Unsupported, "LLVM {} cannot take the attribute `{text}`", crate::version());
        }
        Ok(())
    }

    /// Applies the rules of the newest release, so that a mistake is one on every host.
    #[track_caller]
    fn check_parsed(self, parsed: &Parsed, text: &str) -> Result<()> {
        let Some(kind) = parsed.kind() else { return Ok(()) };
        let place = self.slot().place();
        if !kind.places().contains(place) || place != AttrPlaces::FUNCTION && !self.fits(parsed) {
            fail!(InvalidArgument, "`{text}` cannot stand on {}", Place(self));
        }
        if let Some(rule) = catalog::fault_of_value(parsed) {
            fail!(InvalidArgument, "`{}` {rule}, unlike `{text}`", kind.name());
        }
        if let Some(rule) = self.fault_of_holder(parsed, kind) {
            fail!(InvalidArgument, "`{text}` cannot stand on {}: it {rule}", Place(self));
        }
        if self.effects_of(kind).is_some() {
            return Ok(());
        }
        self.check_no_rival(kind, format_args!("`{text}`"))
    }

    /// Whether the result or parameter has a type for it.
    fn fits(self, parsed: &Parsed) -> bool {
        let ty = self.ty;
        if let Parsed::Range { bits, .. } = *parsed {
            return ty.lane().is_int(bits);
        }
        match parsed.kind().map_or(AttrTypes::Any, AttrKind::types) {
            _ if parsed.kind() == Some(AttrKind::NoExt) => ty.kind() == TypeKind::Int,
            AttrTypes::Any | AttrTypes::NotVoid => !ty.is_void(),
            AttrTypes::Integer => ty.kind() == TypeKind::Int,
            AttrTypes::Integers => ty.scalar() == Scalar::Int,
            AttrTypes::Floats => {
                let innermost = std::iter::successors(Some(ty), |outer| outer.element()).last();
                innermost.is_some_and(|lane| lane.kind() == TypeKind::Float)
            }
            AttrTypes::Pointer => matches!(ty.form(), Form::Pointer { .. }),
            AttrTypes::Pointers => ty.scalar() == Scalar::Pointer,
        }
    }

    /// What the attribute asks of the rest of its function or call, if that is not met.
    fn fault_of_holder(self, parsed: &Parsed, kind: AttrKind) -> Option<&'static str> {
        let (function, call) = (self.holder.as_function(), self.holder.as_call());
        let signature = function.map(|it| it.value_type()).or(call.map(|it| it.signature()))?;
        let params = signature.params().unwrap_or_default();
        let index = self.place.saturating_sub(sys::LC_PLACE_FIRST_PARAM) as usize;
        let other_has_it = |other: usize| {
            other != index
                && Self::of_param(self.holder, other, params[other]).has_named(kind.name())
        };
        let is_integer =
            |index: u32| params.get(index as usize).is_some_and(|ty| ty.kind() == TypeKind::Int);
        match (kind, parsed) {
            _ if ON_ONE_PARAMETER.contains(&kind) && (0..params.len()).any(other_has_it) => {
                Some("is on another parameter already")
            }
            (_, &Parsed::Int(AttrKind::AllocSize, both)) => {
                let (size, count) = ((both >> u32::BITS) as u32, both as u32);
                (!is_integer(size) || count != u32::MAX && !is_integer(count))
                    .then_some("must name parameters that are integers")
            }
            (AttrKind::Builtin, _) if call.is_none() => Some("is for calls"),
            (AttrKind::ImmArg, _) => Some("is for the intrinsics that have it already"),
            (AttrKind::ElementType, _)
                if !call.is_some_and(|call| call.operand_is_fixed(call.callee_slot())) =>
            {
                Some("is for calls of intrinsics and of assembly")
            }
            (AttrKind::JumpTable, _) if !function.is_some_and(|it| it.has_unnamed_address()) => {
                Some("is for a function with an unnamed address")
            }
            (AttrKind::InAlloca, _) if index + 1 != params.len() => {
                Some("is for the last parameter")
            }
            (AttrKind::SRet, _) if index > 1 || !signature.result()?.is_void() => {
                Some("is for the first or second parameter, where the result is `void`")
            }
            (AttrKind::Returned, _) if Some(self.ty) != signature.result() => {
                Some("needs the type of the result")
            }
            (AttrKind::Preallocated, _) if self.place == sys::LC_PLACE_FUNCTION => {
                Some("is for parameters")
            }
            (AttrKind::SwiftError, _)
                if self.ty.pointee().is_none_or(|it| it.kind() != TypeKind::Pointer)
                    && function.is_some() =>
            {
                Some("needs a parameter that is declared as a pointer to a pointer")
            }
            _ => None,
        }
    }
}

/// The one attribute about memory that has no variant.
const EITHER_MEMORY: AttrKind = AttrKind::InaccessibleMemOrArgMemOnly;

fn takes_type(kind: AttrKind) -> bool {
    matches!(kind.form(), AttrForm::Type | AttrForm::FlagOrType)
}

#[track_caller]
fn kind_named(name: &str) -> Result<AttrKind> {
    match AttrKind::from_name(name.as_bytes()) {
        Some(kind) => Ok(kind),
        None => fail!(InvalidArgument, "no release of LLVM has an attribute named `{name}`"),
    }
}

fn variant_for(parsed: &Parsed) -> Option<Attribute<'static>> {
    // An alignment that does not fit is refused as the largest number is.
    let narrow = |bytes: u64| u32::try_from(bytes).unwrap_or(u32::MAX);
    match *parsed {
        Parsed::Flag(kind) => Attribute::PLAIN.iter().copied().find(|it| it.name() == kind.name()),
        Parsed::Int(AttrKind::Align, bytes) => Some(Attribute::Align(narrow(bytes))),
        Parsed::Int(AttrKind::AlignStack, bytes) => Some(Attribute::StackAlign(narrow(bytes))),
        Parsed::Int(AttrKind::Dereferenceable, bytes) => Some(Attribute::Dereferenceable(bytes)),
        Parsed::Int(AttrKind::DereferenceableOrNull, bytes) => {
            Some(Attribute::DereferenceableOrNull(bytes))
        }
        _ => None,
    }
}
