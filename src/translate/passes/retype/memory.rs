//! What loads and stores say about their addresses and values.

use super::evidence::Gatherer;
use super::graph::{Origin, Term, Var};
use super::vtables::{is_vtable_address, vtable_loads};
use crate::translate::model::{InstId, Op, TypeId, Value};

impl Gatherer<'_> {
    #[inline(always)]
    pub fn load(&mut self, load: InstId, pointer: Value) {
        let (var, ty) = (self.term(pointer).first, self.body[load].ty);
        let node = &self.graph.nodes[var];
        let (is_open, shape) = (node.is_open(), node.shape);
        if self.is_unoptimised
            && !is_open
            && let Some(place) = shape.filter(|it| it.ty == ty)
        {
            self.share(load, place);
        } else if ty == TypeId::PTR && self.loads_vtable(load) {
            self.result(load);
        } else if self.is_unoptimised && is_open {
            let place = self.graph.suggest(var, ty);
            self.share(load, place);
        } else {
            let value = self.result(load);
            self.graph.access(&self.module.types, var, value);
        }
    }

    #[inline]
    fn loads_vtable(&mut self, load: InstId) -> bool {
        self.vtable_loads.get_or_insert_with(|| vtable_loads(self.body)).contains(&load)
    }

    #[inline(always)]
    pub fn store(&mut self, pointer: Value, value: Value) {
        let (var, stored) = (self.term(pointer).first, self.term(value));
        if stored.first != Var::RAW && is_vtable_address(self.module, value) {
            return;
        }
        if self.is_unoptimised && self.graph.nodes[var].is_open() {
            let place = self.graph.suggest(var, stored.ty);
            self.graph.flow(stored, place);
        } else if self.is_unoptimised
            && value.as_arg().is_some()
            && self.is_new_slot(pointer, var, stored.ty)
        {
            // A parameter and its stack slot are one variable in the source.
            self.graph.nodes[var].shape = Some(stored);
        } else {
            self.graph.access(&self.module.types, var, stored);
        }
    }

    /// Whether this is a stack slot for one pointer of type `ty`, about which nothing is known.
    fn is_new_slot(&self, slot: Value, var: Var, ty: TypeId) -> bool {
        let is_new = |content: Term| {
            let node = &self.graph.nodes[content.first];
            node.origin == Origin::Unknown && node.links.is_none() && !node.in_signature
        };
        self.module.types.is_pointer(ty)
            && slot.as_inst().is_some_and(|slot| matches!(self.body[slot].op, Op::Alloca { .. }))
            && self.graph.nodes[var]
                .shape
                .is_some_and(|content| content.ty == ty && is_new(content))
    }
}
