//! Turns the shapes that the solver found into typed types.

use super::graph::{Graph, Origin, Term, Var};
use crate::translate::model::{Type, TypeId, Types};

/// An inferred pointee with a longer chain of pointers than this is `i8` instead.
const MAX_DEPTH: u8 = 8;
/// So is one whose spelling mentions more types than this.
const MAX_WEIGHT: u32 = 256;

impl Graph {
    /// The typed form of a term.
    #[inline]
    pub fn planned_type(&mut self, types: &mut Types, term: Term) -> TypeId {
        self.materialize(types, term, MAX_WEIGHT)
    }

    /// The typed pointee that a variable stands for.
    #[inline]
    pub fn planned_pointee(&mut self, types: &mut Types, var: Var) -> TypeId {
        self.settle(types, var, MAX_WEIGHT)
    }

    /// The typed fields of an identified struct.
    pub fn planned_fields(&mut self, types: &mut Types, ty: TypeId) -> Vec<TypeId> {
        let fields: Vec<_> =
            (0..).map_while(|index| self.part(types, Term::raw(ty), index)).collect();
        fields.into_iter().map(|field| self.planned_type(types, field)).collect()
    }

    fn materialize(&mut self, types: &mut Types, term: Term, budget: u32) -> TypeId {
        if term.first == Var::RAW {
            return self.facts[term.ty].filled;
        }
        if let Type::Pointer { .. } = types[term.ty] {
            let pointee = self.settle(types, term.first, budget);
            return self.facts.repoint(types, term.ty, pointee);
        }
        if let Type::Vector { .. } = types[term.ty] {
            // In text, a constant vector that starts with a literal struct's `{` reads as `<{`.
            let pointee = self.settle(types, term.first, budget);
            let is_ambiguous =
                self.nodes[term.first].origin != Origin::Fixed && starts_with_brace(types, pointee);
            let pointee = if is_ambiguous { TypeId::I8 } else { pointee };
            return self.facts.repoint(types, term.ty, pointee);
        }
        let mut indices = 0..;
        let typed = types[term.ty].clone().map_parts(|ty| {
            let part = indices.next().and_then(|index| self.part(types, term, index));
            self.materialize(types, part.unwrap_or(Term::raw(ty)), budget)
        });
        self.facts.intern(types, typed)
    }

    fn settle(&mut self, types: &mut Types, var: Var, budget: u32) -> TypeId {
        let node = &mut self.nodes[var];
        if let Some(pointee) = node.pointee {
            return pointee;
        }
        // This is also what a cycle such as `p = *p` finds when it comes back here.
        node.pointee = Some(TypeId::I8);
        let Some(shape) = node.shape else { return TypeId::I8 };
        // The limits also bound this recursion.
        let cost = self.facts[shape.ty].weight.max(MAX_WEIGHT / u32::from(MAX_DEPTH));
        let Some(budget) = budget.checked_sub(cost) else { return TypeId::I8 };
        let pointee = self.materialize(types, shape, budget);
        if self.facts[pointee].depth >= MAX_DEPTH || self.facts[pointee].weight > MAX_WEIGHT {
            return TypeId::I8;
        }
        self.nodes[var].pointee = Some(pointee);
        pointee
    }
}

fn starts_with_brace(types: &Types, mut ty: TypeId) -> bool {
    loop {
        ty = match &types[ty] {
            Type::Pointer { pointee: Some(pointee), .. } => *pointee,
            Type::Function(function) => function.result,
            Type::Struct(body) => return body.name.is_none() && !body.packed,
            _ => return false,
        };
    }
}
