//! The attributes that pin a parameter's pointee, such as `byval(T)`.

use crate::translate::model::{
    AttrKind, AttrListId, AttrSlot, Attribute, Attributes, Lists, TypeId,
};

#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub param: usize,
    pub kind: AttrKind,
    /// The opaque form of what the parameter must point to.
    pub pointee: TypeId,
}

/// The pins of each list of attributes that the opaque module has.
pub(super) struct Pins(Lists<AttrListId, Pin>);

impl Pins {
    pub fn new(attributes: &Attributes) -> Self {
        let (mut lists, mut pins) = (Lists::default(), Vec::new());
        for list in (0..attributes.list_count()).map(AttrListId::new) {
            pins.clear();
            for (slot, set) in attributes.slots(list) {
                let AttrSlot::Param(param) = slot else { continue };
                pins.extend(attributes.set(set).iter().filter_map(|attribute| match *attribute {
                    Attribute::Type(kind, pointee) => Some(Pin { param, kind, pointee }),
                    Attribute::Flag(kind @ AttrKind::SwiftError) => {
                        Some(Pin { param, kind, pointee: TypeId::PTR })
                    }
                    _ => None,
                }));
            }
            lists.push(&pins);
        }
        Self(lists)
    }

    #[inline]
    pub fn of(&self, list: AttrListId) -> &[Pin] {
        &self.0[list]
    }
}
