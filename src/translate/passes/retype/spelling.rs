//! Keeps types that a dialect lacks out of declared pointees. Lowering never sees those, since
//! nothing in the opaque module mentions them.

use super::Declared;
use crate::translate::dialect::{Capability, Dialect};
use crate::translate::model::{Type, TypeId, Types};

impl Declared {
    /// The same declarations, with `i8*` for each pointer to what `dialect` cannot spell.
    pub(super) fn limited_to(&self, dialect: Dialect, types: &mut Types) -> Self {
        if self.symbols.is_empty() && self.bodies.is_empty() {
            return Self::default();
        }
        let lacking = lacking_types(dialect, types);
        let mut spelt: Vec<TypeId> = Vec::with_capacity(lacking.len());
        for id in types.ids() {
            spelt.push(match types[id].clone() {
                Type::Pointer { pointee: Some(pointee), address_space }
                    if lacking[pointee.index()] =>
                {
                    types.pointer_to(TypeId::I8, address_space)
                }
                ty if ty.is_identified_struct() => id,
                ty => types.intern(ty.map_parts(|part| spelt[part.index()])),
            });
        }
        let spell = |ty: &TypeId| spelt[ty.index()];
        Self {
            symbols: self.symbols.iter().map(|(id, ty)| (*id, spell(ty))).collect(),
            bodies: self
                .bodies
                .iter()
                .map(|(id, fields)| (*id, fields.iter().map(spell).collect()))
                .collect(),
        }
    }
}

/// For each type, whether it is one that the dialect lacks or holds one other than by pointer.
fn lacking_types(dialect: Dialect, types: &Types) -> Vec<bool> {
    let mut lacking = vec![false; types.len()];
    let mut waiting: Vec<_> = types
        .ids()
        .filter(|&id| Capability::of_type(&types[id]).is_some_and(|needed| !dialect.has(needed)))
        .collect();
    let mut holders: Vec<(TypeId, TypeId)> = types
        .ids()
        .filter(|&id| !types.is_pointer(id))
        .flat_map(|id| types[id].parts().map(move |part| (part, id)))
        .collect();
    holders.sort_unstable();
    while let Some(id) = waiting.pop() {
        if !std::mem::replace(&mut lacking[id.index()], true) {
            let own = &holders[holders.partition_point(|&(part, _)| part < id)..];
            waiting
                .extend(own.iter().take_while(|(part, _)| *part == id).map(|&(_, holder)| holder));
        }
    }
    lacking
}
