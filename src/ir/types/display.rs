//! Types as text: LLVM's syntax, with the declared pointees whatever the mode.

use std::fmt::{self, Debug, Display, Formatter};

use super::{Form, Type};
use crate::sys;

impl Display for Type<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.form() {
            Form::Pointer { pointee: None, space: 0 } => f.write_str("ptr"),
            Form::Pointer { pointee: None, space } => write!(f, "ptr addrspace({space})"),
            Form::Pointer { pointee: Some(pointee), space: 0 } => write!(f, "{pointee}*"),
            Form::Pointer { pointee: Some(pointee), space } => {
                write!(f, "{pointee} addrspace({space})*")
            }
            Form::Array { element, len } => write!(f, "[{len} x {element}]"),
            Form::Vector { element, len, scalable: false } => write!(f, "<{len} x {element}>"),
            Form::Vector { element, len, scalable: true } => {
                write!(f, "<vscale x {len} x {element}>")
            }
            Form::Struct { fields, packed } => {
                let (open, close) = if *packed { ("<", ">") } else { ("", "") };
                let space = if fields.is_empty() { "" } else { " " };
                write!(f, "{open}{{{space}{}{space}}}{close}", Type::list(fields.iter().copied()))
            }
            Form::Function { result, params, variadic } => {
                let more = match (variadic, params.is_empty()) {
                    (false, _) => "",
                    (true, true) => "...",
                    (true, false) => ", ...",
                };
                write!(f, "{result} ({}{more})", Type::list(params.iter().copied()))
            }
            // SAFETY: the type is live.
            _ => f.write_str(&sys::text(|text| unsafe { sys::lc_type_print(self.raw(), text) })),
        }
    }
}

impl Debug for Type<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl<'m> Type<'m> {
    pub(crate) fn list(types: impl IntoIterator<Item = Type<'m>>) -> String {
        types.into_iter().map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
    }
}
