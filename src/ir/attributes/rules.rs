//! Where an attribute can stand, and beside which others.

use std::fmt::Display;

use super::places::Place;
use super::{Attribute, Attributes, strings};
use crate::error::{Result, fail};
use crate::ir::types::Form;
use crate::ir::{Type, Value};
use crate::sys;
use crate::translate::named_attributes::{AttrKind, EXCLUSIVE_ATTRIBUTES};

/// Groups that contradict themselves, although the verifier of some host lets them pass.
const CONTRADICTIONS: &[&[AttrKind]] = &[
    &[AttrKind::AlwaysInline, AttrKind::OptNone],
    &[AttrKind::Cold, AttrKind::Hot],
    &[AttrKind::Ssp, AttrKind::SspStrong, AttrKind::SspReq],
];

impl<'m> Attributes<'m> {
    /// Checks what LLVM's verifier lets pass on some host, and its back ends cannot take.
    #[track_caller]
    pub(super) fn check_meaning(self, attribute: Attribute<'_>) -> Result<()> {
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
    pub(super) fn suits_every_host(self, attribute: Attribute<'_>) -> bool {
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

    /// `shown` stands for the attribute in the message.
    #[track_caller]
    pub(super) fn check_no_rival(self, kind: AttrKind, shown: impl Display) -> Result<()> {
        let groups = EXCLUSIVE_ATTRIBUTES.iter().chain(CONTRADICTIONS);
        for &rival in groups.filter(|group| group.contains(&kind)).copied().flatten() {
            if rival != kind && self.has_named(rival.name()) {
                fail!(InvalidArgument, "{shown} contradicts `{}` on {}", rival.name(), Place(self));
            }
        }
        Ok(())
    }

    /// Typed mode wants the parameter to point to the very type in the attribute. Gives that type.
    #[track_caller]
    pub(super) fn fit_pointee<'a>(self, shown: impl Display, pointee: Type<'a>) -> Result<Type<'a>>
    where
        'm: 'a,
    {
        let module = self.holder.module();
        module.check_type(pointee)?;
        pointee.check_sized("an argument that is passed in memory")?;
        let (Some(slot), &Form::Pointer { space, .. }) =
            (self.place.checked_sub(sys::LC_PLACE_FIRST_PARAM), self.ty.form())
        else {
            fail!(InvalidArgument, "{shown} cannot stand on {}", Place(self));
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
                "{shown} needs {} to be declared as `{pointee}*`",
                Place(self)
            ),
        }
    }
}
