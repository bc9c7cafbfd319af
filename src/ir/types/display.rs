//! Types as text: LLVM's syntax, with the declared pointees whatever the mode.

use std::fmt::{self, Debug, Display, Formatter};

use super::{Form, Type};
use crate::sys;

/// Types can nest too deeply to be written by recursion.
enum Piece<'m> {
    Text(String),
    Part(Type<'m>),
}

impl Display for Type<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut pending = vec![Piece::Part(*self)];
        while let Some(piece) = pending.pop() {
            match piece {
                Piece::Text(text) => f.write_str(&text)?,
                Piece::Part(ty) => pending.extend(ty.pieces().into_iter().rev()),
            }
        }
        Ok(())
    }
}

impl Debug for Type<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl<'m> Type<'m> {
    fn pieces(self) -> Vec<Piece<'m>> {
        match *self.form() {
            Form::Pointer { pointee, space } => {
                let space = if space == 0 { String::new() } else { format!(" addrspace({space})") };
                match pointee {
                    Some(pointee) => enclose("", &[pointee], &format!("{space}*")),
                    None => enclose("ptr", &[], &space),
                }
            }
            Form::Array { element, len } => enclose(&format!("[{len} x "), &[element], "]"),
            Form::Vector { element, len, scalable } => {
                let scale = if scalable { "vscale x " } else { "" };
                enclose(&format!("<{scale}{len} x "), &[element], ">")
            }
            Form::Struct { ref fields, packed } => {
                let (open, close) = if packed { ("<", ">") } else { ("", "") };
                let space = if fields.is_empty() { "" } else { " " };
                enclose(&format!("{open}{{{space}"), fields, &format!("{space}}}{close}"))
            }
            Form::Function { result, ref params, variadic } => {
                let close = match (variadic, params.is_empty()) {
                    (false, _) => ")",
                    (true, true) => "...)",
                    (true, false) => ", ...)",
                };
                let mut pieces = enclose(" (", params, close);
                pieces.insert(0, Piece::Part(result));
                pieces
            }
            _ => {
                // SAFETY: the type is live.
                vec![Piece::Text(sys::text(|text| unsafe { sys::lc_type_print(self.raw(), text) }))]
            }
        }
    }

    pub(crate) fn list(types: impl IntoIterator<Item = Type<'m>>) -> String {
        types.into_iter().map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
    }
}

fn enclose<'m>(open: &str, parts: &[Type<'m>], close: &str) -> Vec<Piece<'m>> {
    let mut pieces = vec![Piece::Text(open.into())];
    for (index, &part) in parts.iter().enumerate() {
        if index > 0 {
            pieces.push(Piece::Text(", ".into()));
        }
        pieces.push(Piece::Part(part));
    }
    pieces.push(Piece::Text(close.into()));
    pieces
}
