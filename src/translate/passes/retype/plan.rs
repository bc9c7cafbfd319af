//! Turns the shapes that the solver found into typed types.

use super::facts::TypeFacts;
use super::graph::{Graph, Origin, Term, Var};
use crate::translate::model::{Arena, Type, TypeId, Types};

/// An inferred pointee with a longer chain of pointers than this is `i8` instead.
const MAX_DEPTH: u8 = 8;
/// So is one whose spelling mentions more types than this.
const MAX_WEIGHT: u32 = 256;

/// The graph is only read, so that threads can share it.
pub(super) struct Plan<'g> {
    pub graph: &'g Graph,
    /// Unlike the graph's, these keep up with the typed types.
    pub facts: TypeFacts,
    /// The typed pointee of each variable, once it is settled.
    pointees: Arena<Var, Option<TypeId>>,
}

impl<'g> Plan<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self { graph, facts: graph.facts.clone(), pointees: Arena::filled(graph.nodes.len(), None) }
    }

    /// Where a chain of pointers is cut depends on which of them is settled first. After this, no
    /// answer depends on what was asked before.
    pub fn settle_chains(&mut self, types: &mut Types) {
        for (var, node) in self.graph.nodes.iter() {
            if node.shape.is_some_and(|shape| shape.first != Var::RAW) {
                self.planned_pointee(types, var);
            }
        }
    }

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
            (0..).map_while(|index| self.graph.part(types, Term::raw(ty), index)).collect();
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
            let is_ambiguous = self.graph.nodes[term.first].origin != Origin::Fixed
                && starts_with_brace(types, pointee);
            let pointee = if is_ambiguous { TypeId::I8 } else { pointee };
            return self.facts.repoint(types, term.ty, pointee);
        }
        let mut indices = 0..;
        let typed = types[term.ty].clone().map_parts(|ty| {
            let part = indices.next().and_then(|index| self.graph.part(types, term, index));
            self.materialize(types, part.unwrap_or(Term::raw(ty)), budget)
        });
        self.facts.intern(types, typed)
    }

    fn settle(&mut self, types: &mut Types, var: Var, budget: u32) -> TypeId {
        if let Some(pointee) = self.pointees[var] {
            return pointee;
        }
        let node = &self.graph.nodes[var];
        // This is also what a cycle such as `p = *p` finds when it comes back here.
        let so_far = *self.pointees[var].insert(node.declared.unwrap_or(TypeId::I8));
        let Some(shape) = node.shape.filter(|_| node.declared.is_none()) else { return so_far };
        // The limits also bound this recursion.
        let cost = self.facts[shape.ty].weight.max(MAX_WEIGHT / u32::from(MAX_DEPTH));
        let Some(budget) = budget.checked_sub(cost) else { return TypeId::I8 };
        let pointee = self.materialize(types, shape, budget);
        if self.facts[pointee].depth >= MAX_DEPTH || self.facts[pointee].weight > MAX_WEIGHT {
            return TypeId::I8;
        }
        self.pointees[var] = Some(pointee);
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
