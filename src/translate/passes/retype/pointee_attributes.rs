//! The attributes that state a parameter's pointee, such as `byval(T)`.

use crate::error::{Result, fail};
use crate::translate::catalog::AttrKind;
use crate::translate::model::{AttrListId, AttrSlot, Attribute, Attributes, Lists, TypeId, Types};
use crate::translate::verify::can_be_pointee;

#[derive(Clone, Copy)]
pub(super) struct PointeeAttribute {
    pub param: usize,
    pub kind: AttrKind,
    /// The opaque form of what the parameter must point to.
    pub pointee: TypeId,
}

/// The pointee attributes of each list of attributes that the opaque module has.
pub(super) struct PointeeAttributes {
    lists: Lists<AttrListId, PointeeAttribute>,
    /// The parameter that is `returned`, by the index of the list.
    returned: Vec<Option<usize>>,
}

impl PointeeAttributes {
    pub fn new(attributes: &Attributes, types: &Types) -> Result<Self> {
        let (mut lists, mut pointee_attributes) = (Lists::default(), Vec::new());
        let mut returned = vec![None; attributes.list_count()];
        for list in (0..attributes.list_count()).map(AttrListId::new) {
            pointee_attributes.clear();
            for (slot, set) in attributes.slots(list) {
                let AttrSlot::Param(param) = slot else { continue };
                if attributes.set(set).contains(&Attribute::Flag(AttrKind::Returned)) {
                    returned[list.index()] = Some(param);
                }
                pointee_attributes.extend(attributes.set(set).iter().filter_map(|attribute| {
                    match *attribute {
                        Attribute::Type(kind, pointee) => {
                            Some(PointeeAttribute { param, kind, pointee })
                        }
                        Attribute::Flag(kind @ AttrKind::SwiftError) => {
                            Some(PointeeAttribute { param, kind, pointee: TypeId::PTR })
                        }
                        _ => None,
                    }
                }));
            }
            if let Some(odd) =
                pointee_attributes.iter().find(|it| !can_be_pointee(&types[it.pointee]))
            {
                let (name, pointee) = (odd.kind.name(), types.display(odd.pointee));
                fail!(
                    Unsupported,
                    "`{name}` states the pointee `{pointee}`, which no typed pointer has"
                );
            }
            for pair in pointee_attributes.windows(2) {
                if pair[0].param == pair[1].param && pair[0].pointee != pair[1].pointee {
                    let [one, other] = [0, 1].map(|index| pair[index].kind.name());
                    fail!(
                        Unsupported,
                        "`{one}` and `{other}` state two pointees for one typed pointer"
                    );
                }
            }
            lists.push(&pointee_attributes);
        }
        Ok(Self { lists, returned })
    }

    #[inline]
    pub fn returned(&self, list: AttrListId) -> Option<usize> {
        self.returned[list.index()]
    }

    /// A list that is newer than the table was made by typing such attributes.
    #[inline]
    pub fn may_have_any(&self, list: AttrListId) -> bool {
        list.index() >= self.lists.len() || !self.lists[list].is_empty()
    }

    #[inline]
    pub fn of(&self, list: AttrListId) -> &[PointeeAttribute] {
        &self.lists[list]
    }
}
