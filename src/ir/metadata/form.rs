//! A notation for what metadata must look like.

use super::Metadata;
use crate::{TypeKind, Value};

#[derive(Clone, Copy)]
pub(in crate::ir) enum Form {
    /// Anything but null.
    Any,
    Null,
    /// An integer of up to 64 bits.
    Int,
    /// The same, within these bounds.
    Within(u64, u64),
    /// A power of two that code can be padded to.
    Alignment,
    /// An integer of any width.
    AnyInt,
    Float,
    Text,
    Constant,
    /// A symbol, or what is left when passes replace or delete one.
    Symbol,
    /// A node of any sort, such as a place in the source.
    AnyNode,
    /// A node of debug info.
    DebugNode,
    /// The node that this is an element of.
    Parent,
    /// A plain node: these elements, and then the second group any number of times.
    Node(&'static [Form], &'static [Form]),
    /// A plain node that starts with a name, which picks its form. Any other has the last form.
    Named(&'static [(&'static str, Form)], &'static Form),
    Either(&'static [Form]),
}

/// Whether `name` is among `names`, which have `|` between them and may end with `*`.
pub(in crate::ir) fn is_among(names: &str, name: &str) -> bool {
    let fits =
        |own: &str| own.strip_suffix('*').map_or(own == name, |start| name.starts_with(start));
    names.split('|').any(fits)
}

impl Form {
    pub(in crate::ir) fn admits(self, item: Metadata<'_>) -> bool {
        self.fits(Some(item), item)
    }

    fn fits(self, item: Option<Metadata<'_>>, parent: Metadata<'_>) -> bool {
        if let Self::Either(forms) = self {
            return forms.iter().any(|form| form.fits(item, parent));
        }
        let Some(item) = item else { return matches!(self, Self::Null | Self::Symbol) };
        let number = || item.as_constant().and_then(Value::to_u64);
        let kind = || item.as_constant().map(|constant| constant.ty().kind());
        match self {
            Self::Any => true,
            Self::Null | Self::Either(_) => false,
            Self::Int => number().is_some(),
            Self::Within(least, most) => number().is_some_and(|it| (least..=most).contains(&it)),
            Self::Alignment => number().is_some_and(|it| it.is_power_of_two() && it <= 1 << 16),
            Self::AnyInt => kind() == Some(TypeKind::Int),
            Self::Float => item.as_constant().and_then(Value::to_f64).is_some(),
            Self::Text => item.is_string(),
            Self::Constant => kind().is_some(),
            Self::Symbol => kind() == Some(TypeKind::Pointer),
            Self::AnyNode => !item.is_string() && kind().is_none(),
            Self::DebugNode => Self::AnyNode.admits(item) && item.elements().is_none(),
            Self::Parent => item == parent,
            Self::Node(first, repeated) => item.elements().is_some_and(|elements| {
                let Some(more) = elements.len().checked_sub(first.len()) else { return false };
                let mut pairs = first.iter().chain(repeated.iter().cycle()).zip(elements);
                more.is_multiple_of(repeated.len())
                    && pairs.all(|(form, element)| form.fits(element, item))
            }),
            Self::Named(forms, other) => {
                let name = item.elements().and_then(|elements| (*elements.first()?)?.as_string());
                let row = name.and_then(|name| forms.iter().find(|row| is_among(row.0, &name)));
                row.map_or(other, |row| &row.1).fits(Some(item), parent)
            }
        }
    }
}
