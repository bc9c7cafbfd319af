//! The places of a function or call that have attributes.

use std::fmt;

use super::Attributes;
use crate::error::{Result, fail};
use crate::ir::{Call, Function, Type, Value};
use crate::sys;

/// Names a place in a message.
pub(super) struct Place<'m>(pub Attributes<'m>);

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
    pub(super) fn of_whole(holder: Value<'m>) -> Self {
        Self { holder, place: sys::LC_PLACE_FUNCTION, ty: holder.module().void() }
    }

    pub(super) fn of_param(holder: Value<'m>, index: usize, ty: Type<'m>) -> Self {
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
