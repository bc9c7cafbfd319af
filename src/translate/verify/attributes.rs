//! Attributes against their places, their types and each other.

use super::{Verifier, require};
use crate::error::{Error, ErrorKind, Result, fail};
use crate::translate::catalog::{
    AttrKind, AttrPlaces, AttrTypes, EXCLUSIVE_ATTRIBUTES, ON_ONE_PARAMETER, releases,
};
use crate::translate::model::{
    AttrListId, AttrSetId, AttrSlot, Attribute, FunctionType, TypeId, Types,
};

/// What has a list of attributes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum User {
    Function,
    Intrinsic,
    Call,
    IntrinsicCall,
    AsmCall,
}

/// Whether a parameter or result of type `ty` can have the attribute.
pub(crate) fn fits_type(types: &Types, attribute: &Attribute, ty: TypeId) -> bool {
    let scalar = types.scalar(ty);
    if let Attribute::Range { bits, .. } = attribute {
        return types.int_bits(scalar) == Some(*bits);
    }
    match attribute.kind().map_or(AttrTypes::Any, AttrKind::types) {
        AttrTypes::Any => true,
        AttrTypes::NotVoid => ty != TypeId::VOID,
        AttrTypes::Integer => types.int_bits(ty).is_some(),
        AttrTypes::Integers => types.int_bits(scalar).is_some(),
        AttrTypes::Floats => holds_floats(types, ty),
        AttrTypes::Pointer => types.is_pointer(ty),
        AttrTypes::Pointers => types.is_pointer(scalar),
    }
}

fn holds_floats(types: &Types, mut ty: TypeId) -> bool {
    while types.is_aggregate(ty)
        && let Some(first) = types.member(ty, 0)
    {
        ty = first;
    }
    types.float_kind(types.scalar(ty)).is_some()
}

impl Verifier<'_> {
    /// `params` are the types of the parameters, or of a call's arguments.
    #[inline]
    pub(super) fn attributes(
        &mut self,
        list: AttrListId,
        signature: TypeId,
        params: &[TypeId],
        user: User,
    ) -> Result<()> {
        if list == AttrListId::EMPTY {
            return Ok(());
        }
        let Some(function) = self.module.types.as_function(signature) else { return Ok(()) };
        let reaches_variadic =
            function.variadic && self.module.attributes.param_count(list) > function.params.len();
        if reaches_variadic || self.attribute_lists.insert((list, signature, user)) {
            self.new_attributes(list, function, params, user)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn new_attributes(
        &mut self,
        list: AttrListId,
        function: &FunctionType,
        params: &[TypeId],
        user: User,
    ) -> Result<()> {
        let attributes = &self.module.attributes;
        require!(
            attributes.param_count(list) <= params.len(),
            "an attribute is for a parameter that does not exist"
        );
        let mut on_parameters = Kinds::default();
        for (slot, set) in attributes.slots(list) {
            let ty = match slot {
                AttrSlot::Function => TypeId::VOID,
                AttrSlot::Result => function.result,
                AttrSlot::Param(index) => params[index],
            };
            let kinds = self.attribute_set(set, slot.place(), ty)?;
            if kinds.has(AttrKind::Builtin) {
                require!(!matches!(user, User::Function), "only a call can be `builtin`");
            }
            let AttrSlot::Param(index) = slot else {
                self.allocation_size(attributes.set(set), params)?;
                continue;
            };
            if !kinds.has_any(ABOUT_POSITION) && !kinds.has_any(ON_ONE_PARAMETER) {
                continue;
            }
            for &kind in ON_ONE_PARAMETER {
                require!(
                    !(kinds.has(kind) && on_parameters.has(kind)),
                    "two parameters are `{}`",
                    kind.name()
                );
            }
            on_parameters.0 |= kinds.0;
            let is_intrinsic = matches!(user, User::Intrinsic | User::IntrinsicCall);
            require!(
                !kinds.has(AttrKind::ImmArg) || is_intrinsic,
                "only an intrinsic can have `immarg`"
            );
            require!(
                !kinds.has(AttrKind::ElementType) || is_intrinsic || user == User::AsmCall,
                "only an intrinsic or inline assembly can have `elementtype`"
            );
            require!(
                !kinds.has(AttrKind::SRet) || index < 2,
                "`sret` must be on the first or second parameter"
            );
            require!(
                !kinds.has(AttrKind::InAlloca) || index + 1 >= function.params.len(),
                "`inalloca` must be on the last parameter"
            );
            if kinds.has(AttrKind::Returned) {
                let types = &self.module.types;
                let are_alike = types.lanes(ty).and(types.lanes(function.result)).is_some()
                    || types.is_pointer(ty)
                        && types.is_pointer(function.result)
                        && types.address_space(ty) == types.address_space(function.result);
                require!(
                    ty == function.result || are_alike,
                    "a `returned` parameter must have the result's type"
                );
            }
        }
        Ok(())
    }

    /// Checks the attributes of one place, and gives the kinds of those that fit its type.
    fn attribute_set(&mut self, set: AttrSetId, place: AttrPlaces, ty: TypeId) -> Result<Kinds> {
        if let Some(&kinds) = self.attribute_sets.get(&(set, place, ty)) {
            return Ok(kinds);
        }
        let types = &self.module.types;
        let mut kinds = Kinds::default();
        for attribute in self.module.attributes.set(set) {
            self.legal_attribute(attribute, place)?;
            let Some(kind) = attribute.kind() else { continue };
            let name = kind.name();
            if place != AttrPlaces::FUNCTION && !fits_type(types, attribute, ty) {
                let message = || format!("`{name}` does not fit the type `{}`", types.display(ty));
                self.findings
                    .misfit_attribute
                    .get_or_insert_with(|| Error::new(ErrorKind::Parse, message()));
                continue;
            }
            require!(
                kind.places().contains(place),
                "`{name}` cannot stand on {}",
                place.description()
            );
            if let Attribute::Type(_, pointee) = *attribute {
                self.ty(pointee)?;
                require!(
                    kind == AttrKind::ElementType
                        || !self.holds(releases!(13))
                        || self.is_sized(pointee),
                    "the type of `{name}` has no size"
                );
                require!(
                    types.pointee(ty).is_none_or(|own| own == pointee),
                    "the type of `{name}` is not the parameter's pointee"
                );
            }
            kinds.0 |= Kinds::of(kind).0;
        }
        for group in EXCLUSIVE_ATTRIBUTES {
            let mut present = group.iter().filter(|&&kind| kinds.has(kind));
            if let (Some(one), Some(other)) = (present.next(), present.next()) {
                fail!(Parse, "`{}` and `{}` exclude each other", one.name(), other.name());
            }
        }
        require!(
            !kinds.has(AttrKind::OptNone) || kinds.has(AttrKind::NoInline),
            "`optnone` needs `noinline`"
        );
        self.attribute_sets.insert((set, place, ty), kinds);
        Ok(kinds)
    }

    fn allocation_size(&self, set: &[Attribute], params: &[TypeId]) -> Result<()> {
        for attribute in set.iter().take_while(|attribute| attribute.kind().is_some()) {
            let Attribute::Int(AttrKind::AllocSize, both) = *attribute else { continue };
            for param in [(both >> u32::BITS) as u32, both as u32]
                .into_iter()
                .filter(|&param| param != u32::MAX)
            {
                let is_integer = params
                    .get(param as usize)
                    .is_some_and(|&ty| self.module.types.int_bits(ty).is_some());
                require!(is_integer, "`allocsize` must name parameters that are integers");
            }
        }
        Ok(())
    }
}

/// The attributes that only some parameters, or those of some functions, can have.
const ABOUT_POSITION: &[AttrKind] = &[AttrKind::ElementType, AttrKind::ImmArg, AttrKind::InAlloca];

/// A set of kinds, by their codes.
#[derive(Clone, Copy, Default)]
pub(super) struct Kinds(u128);

const _: () = assert!(AttrKind::ALL.len() < u128::BITS as usize);

impl Kinds {
    fn of(kind: AttrKind) -> Self {
        Self(1 << kind.code())
    }

    fn has(self, kind: AttrKind) -> bool {
        self.0 & Self::of(kind).0 != 0
    }

    #[inline]
    fn has_any(self, kinds: &[AttrKind]) -> bool {
        kinds.iter().any(|&kind| self.has(kind))
    }
}
