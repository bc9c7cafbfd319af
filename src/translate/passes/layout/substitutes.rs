//! For each type that the new layout would lay out otherwise, a substitute that is laid out as it was.
//!
//! A substitute stands for its type in memory only. Values keep their types, so that padding takes no
//! part in how arguments and results are passed.

use crate::translate::model::{Align, DataLayout, Module, Type, TypeId, Types};

pub(super) struct Substitutes<'a> {
    pub source: &'a DataLayout,
    target: &'a DataLayout,
    /// Also has those types whose alignment alone would change. By the index of the type.
    changed: Vec<Option<Substitute>>,
    /// Whether more than alignments would change.
    pub replaces_any: bool,
    /// Whether [`Self::moves_members`] holds for any type.
    pub moves_any_member: bool,
}

pub(super) struct Substitute {
    pub ty: TypeId,
    pub form: Form,
    /// What the type had.
    pub align: Align,
}

#[derive(PartialEq)]
pub(super) enum Form {
    /// The type itself.
    Same,
    /// An array of substitutes.
    Array,
    /// A packed struct with padding; where each field went.
    Fields(Vec<u32>),
    /// A packed struct of the scalar and padding.
    Padded,
    /// An array of bytes, for a scalar that would grow.
    Bytes,
}

impl<'a> Substitutes<'a> {
    pub fn new(module: &mut Module, source: &'a DataLayout, target: &'a DataLayout) -> Self {
        let mut substitutes = Self {
            source,
            target,
            changed: Vec::new(),
            replaces_any: false,
            moves_any_member: false,
        };
        let types = &mut module.types;
        let is_leaf_change =
            |ty| !types.is_aggregate(ty) && source.align(types, ty) != target.align(types, ty);
        if types.ids().any(is_leaf_change) || source.aggregate_align != target.aggregate_align {
            let mut seen = vec![false; types.len()];
            types.ids().for_each(|ty| substitutes.visit(types, ty, &mut seen));
        }
        substitutes
    }

    pub fn is_empty(&self) -> bool {
        self.changed.is_empty()
    }

    /// `None` if the type has the same size, alignment and offsets under both layouts.
    #[inline]
    pub fn get(&self, ty: TypeId) -> Option<&Substitute> {
        self.changed.get(ty.index())?.as_ref()
    }

    /// The type to use for memory that holds a `ty`.
    pub fn in_memory(&self, ty: TypeId) -> TypeId {
        self.get(ty).map_or(ty, |substitute| substitute.ty)
    }

    /// Whether this is an aggregate with a member that would move.
    pub fn moves_members(&self, ty: TypeId) -> bool {
        self.get(ty)
            .is_some_and(|substitute| matches!(substitute.form, Form::Array | Form::Fields(_)))
    }

    fn visit(&mut self, types: &mut Types, ty: TypeId, seen: &mut [bool]) {
        if std::mem::replace(&mut seen[ty.index()], true) {
            return;
        }
        let shape = types[ty].clone();
        if types.is_aggregate(ty) {
            shape.parts().for_each(|part| self.visit(types, part, seen));
        }
        let [size, new_size] = [self.source, self.target].map(|layout| layout.size(types, ty));
        let (substitute, form) = match shape {
            Type::Array { element, len } if self.in_memory(element) != element => {
                (types.array(self.in_memory(element), len), Form::Array)
            }
            Type::Struct(ref record) => {
                let [before, after] =
                    [self.source, self.target].map(|layout| layout.struct_layout(types, ty));
                let has_substitutes =
                    record.fields.iter().any(|&field| self.in_memory(field) != field);
                let same = before.offsets == after.offsets && size == new_size && !has_substitutes;
                if same { (ty, Form::Same) } else { self.padded_struct(types, ty) }
            }
            // Pointers of another width are refused wherever they are used.
            _ if size == new_size || types.address_space(ty).is_some() => (ty, Form::Same),
            _ if size > new_size => {
                let padding = types.array(TypeId::I8, size - new_size);
                (types.literal_struct(&[ty, padding], true), Form::Padded)
            }
            _ => (types.array(TypeId::I8, size), Form::Bytes),
        };
        let align = self.source.align(types, ty);
        if substitute != ty || align != self.target.align(types, ty) {
            self.replaces_any |= substitute != ty;
            self.moves_any_member |= matches!(form, Form::Array | Form::Fields(_));
            self.changed.resize_with(seen.len(), || None);
            self.changed[ty.index()] = Some(Substitute { ty: substitute, form, align });
        }
    }

    fn padded_struct(&self, types: &mut Types, ty: TypeId) -> (TypeId, Form) {
        let (offsets, size) =
            (self.source.struct_layout(types, ty).offsets.clone(), self.source.size(types, ty));
        let originals: Vec<_> = types[ty].parts().collect();
        let (mut fields, mut places, mut end) = (Vec::new(), Vec::new(), 0);
        for (offset, field) in
            offsets.into_iter().zip(originals.into_iter().map(Some)).chain([(size, None)])
        {
            if offset > end {
                fields.push(types.array(TypeId::I8, offset - end));
            }
            if let Some(field) = field {
                places.push(fields.len() as u32);
                fields.push(self.in_memory(field));
                end = offset.saturating_add(self.source.size(types, field));
            }
        }
        let name = types
            .as_struct(ty)
            .and_then(|record| record.name.clone())
            .filter(|name| !name.is_empty());
        let Some(name) = name else {
            return (types.literal_struct(&fields, true), Form::Fields(places));
        };
        let substitute = types.identified_struct(&[&name, &b".padded"[..]].concat());
        types.set_body(substitute, &fields, true);
        (substitute, Form::Fields(places))
    }
}
