//! What retyping asks about each type, worked out once and without recursion.

use std::ops::Index;

use crate::translate::model::{Type, TypeId, Types};

/// A literal struct with more pointers than this has `i8*` for all of them, so that a value's
/// share of the graph is bounded.
const MAX_SLOTS: u32 = 1024;

#[derive(Clone, Copy)]
pub(super) struct Facts {
    /// How many pointers in the type can each have a pointee of their own. The elements of an
    /// array share one, and those of an identified struct belong to the struct, not to its uses.
    pub slots: u32,
    /// The type with every pointer opaque.
    pub erased: TypeId,
    /// The type with `i8*` for every opaque pointer.
    pub filled: TypeId,
    /// How many types its spelling mentions.
    pub weight: u32,
    /// The longest chain of pointers in its spelling.
    pub depth: u8,
    /// Whether it is an aggregate or has a pointer in its spelling.
    pub may_hold_pointers: bool,
    /// The typed pointer to it in address space 0, once it has been asked for.
    pointer: Option<TypeId>,
}

#[derive(Clone, Default)]
pub(super) struct TypeFacts(Vec<Facts>);

impl Index<TypeId> for TypeFacts {
    type Output = Facts;

    /// For a type that was there at the last [`TypeFacts::update`].
    #[inline]
    fn index(&self, ty: TypeId) -> &Facts {
        &self.0[ty.index()]
    }
}

impl TypeFacts {
    /// Catches up with the types that have been made since the last call.
    #[inline]
    pub fn update(&mut self, types: &mut Types) {
        while self.0.len() < types.len() {
            let facts = self.derive(types, TypeId::new(self.0.len()));
            self.0.push(facts);
        }
    }

    /// Interns a type and learns its facts.
    pub fn intern(&mut self, types: &mut Types, ty: Type) -> TypeId {
        let id = types.intern(ty);
        self.update(types);
        id
    }

    /// The pointer, or vector of pointers, that is `like` but for its pointee.
    #[inline(always)]
    pub fn repoint(&mut self, types: &mut Types, like: TypeId, pointee: TypeId) -> TypeId {
        match self[pointee].pointer {
            Some(known) if self[like].erased == TypeId::PTR => known,
            _ => self.make_pointer(types, like, pointee),
        }
    }

    #[inline(never)]
    fn make_pointer(&mut self, types: &mut Types, like: TypeId, pointee: TypeId) -> TypeId {
        let is_plain = self[like].erased == TypeId::PTR;
        let pointer = types.pointer_to(pointee, types.address_space(like).unwrap_or(0));
        let ty = types.with_scalar(like, pointer);
        self.update(types);
        if is_plain {
            self.0[pointee.index()].pointer = Some(ty);
        }
        ty
    }

    #[cold]
    fn derive(&self, types: &mut Types, id: TypeId) -> Facts {
        let mut facts = Facts {
            slots: 0,
            erased: id,
            filled: id,
            weight: 1,
            depth: 0,
            may_hold_pointers: types.is_aggregate(id),
            pointer: None,
        };
        let ty = types[id].clone();
        if ty.is_identified_struct() {
            return facts;
        }
        for part in ty.parts().map(|part| &self[part]) {
            facts.slots = facts.slots.saturating_add(part.slots);
            facts.weight = facts.weight.saturating_add(part.weight);
            facts.depth = facts.depth.max(part.depth);
        }
        match ty {
            Type::Pointer { pointee, address_space } => {
                let pointee = pointee.map_or(TypeId::I8, |pointee| self[pointee].filled);
                facts.erased = types.opaque_pointer(address_space);
                facts.filled = types.pointer_to(pointee, address_space);
                facts.slots = 1;
                facts.depth = facts.depth.saturating_add(1);
            }
            _ if facts.depth > 0 => {
                facts.erased = types.intern(ty.map_parts(|part| self[part].erased));
                facts.filled = types.intern(ty.map_parts(|part| self[part].filled));
            }
            _ => {}
        }
        facts.may_hold_pointers |= facts.depth > 0;
        // No cast changes a parameter of a target's type, so each is always `i8*`.
        let is_too_large = matches!(ty, Type::Struct(_)) && facts.slots > MAX_SLOTS;
        if is_too_large || matches!(ty, Type::Target(_)) {
            facts.slots = 0;
        }
        facts
    }
}

/// What a typed pointer, or each of a vector of them, points to; `i8` for anything else.
#[inline]
pub(super) fn pointee_of(types: &Types, pointer: TypeId) -> TypeId {
    types.pointee(pointer).or_else(|| types.pointee(types.scalar(pointer))).unwrap_or(TypeId::I8)
}
