//! Carries the record of [conversions](super::conversions) to a copy of a module, since bitcode
//! does not tell them from the user's own instructions.

use std::collections::{HashMap, HashSet};

use super::block::{raw_blocks, raw_instructions};
use super::conversions::Conversions;
use crate::Module;
use crate::ir::value::class_of;
use crate::sys::{self, LLVMBasicBlockRef, LLVMModuleRef, LLVMValueRef};

/// A module's conversions by their places, with no pointer into it.
#[derive(Default)]
pub(crate) struct HiddenConversions {
    /// Under the function's place among those that have a body.
    functions: HashMap<usize, Places>,
}

impl HiddenConversions {
    /// Forgets those of some functions of the module, whose bodies have changed.
    pub(crate) fn leave_out(&mut self, module: &Module, changed: &[LLVMValueRef]) {
        let changed: HashSet<_> = changed.iter().collect();
        for (place, function) in raw_definitions(module.raw()).enumerate() {
            if changed.contains(&function) {
                self.functions.remove(&place);
            }
        }
    }
}

/// Indices into a [`Body`].
#[derive(Default)]
struct Places {
    size: (usize, usize),
    steps: Vec<Step>,
    exchanged_pointers: Vec<usize>,
    /// Each block on a split edge, then the ends of the edge.
    edges: Vec<[usize; 3]>,
}

struct Step {
    place: usize,
    first: usize,
    is_shared: bool,
}

struct Body {
    blocks: Vec<LLVMBasicBlockRef>,
    /// Without debug calls, which a reader may drop.
    instructions: Vec<LLVMValueRef>,
}

impl Body {
    fn of(function: LLVMValueRef) -> Self {
        let blocks: Vec<_> = raw_blocks(function).collect();
        let all = blocks.iter().flat_map(|&block| raw_instructions(block));
        let instructions = all.filter(|&raw| class_of(raw) != sys::LC_VALUE_DEBUG_CALL).collect();
        Self { blocks, instructions }
    }

    fn size(&self) -> (usize, usize) {
        (self.blocks.len(), self.instructions.len())
    }

    fn places_of(&self, conversions: &Conversions) -> Option<Places> {
        let mut places = Places { size: self.size(), ..Places::default() };
        let mut firsts = HashMap::new();
        for (place, raw) in self.instructions.iter().enumerate() {
            if let Some(first) = conversions.first_of.get(raw) {
                let first = *firsts.entry(first).or_insert(place);
                let is_shared = conversions.keys.contains_key(raw);
                places.steps.push(Step { place, first, is_shared });
            }
            if conversions.exchanged_pointers.contains(raw) {
                places.exchanged_pointers.push(place);
            }
        }
        if !conversions.edge_ends.is_empty() {
            let place_of: HashMap<_, _> = self.blocks.iter().zip(0..).collect();
            for (place, block) in self.blocks.iter().enumerate() {
                if let Some((from, to)) = conversions.edge_ends.get(block) {
                    places.edges.push([place, *place_of.get(from)?, *place_of.get(to)?]);
                }
            }
        }
        let is_empty = places.steps.is_empty()
            && places.exchanged_pointers.is_empty()
            && places.edges.is_empty();
        (!is_empty).then_some(places)
    }

    fn record(&self, places: &Places, conversions: &mut Conversions) {
        for step in &places.steps {
            let (raw, first) = (self.instructions[step.place], self.instructions[step.first]);
            conversions.first_of.insert(raw, first);
            if step.is_shared {
                // SAFETY: both are live, and the first step has the value as its first operand.
                let key = unsafe { (sys::LLVMGetOperand(first, 0), sys::LLVMTypeOf(raw)) };
                conversions.share(key, raw);
            }
        }
        for &place in &places.exchanged_pointers {
            conversions.exchanged_pointers.insert(self.instructions[place]);
        }
        for edge in &places.edges {
            let [edge, from, to] = edge.map(|place| self.blocks[place]);
            conversions.add_edge(edge, from, to);
        }
    }
}

/// Of a live module.
pub(in crate::ir) fn raw_definitions(module: LLVMModuleRef) -> impl Iterator<Item = LLVMValueRef> {
    // SAFETY: the module and its functions are live.
    unsafe {
        sys::list(sys::LLVMGetFirstFunction(module), sys::LLVMGetNextFunction)
            .filter(|&function| sys::LLVMIsDeclaration(function) == 0)
    }
}

impl Module {
    pub(crate) fn hidden_conversions(&self) -> HiddenConversions {
        let (conversions, mut hidden) =
            (self.state().conversions.borrow(), HiddenConversions::default());
        if conversions.first_of.is_empty() && conversions.exchanged_pointers.is_empty() {
            return hidden;
        }
        for (place, function) in raw_definitions(self.raw()).enumerate() {
            if let Some(places) = Body::of(function).places_of(&conversions) {
                hidden.functions.insert(place, places);
            }
        }
        hidden
    }

    /// For a module that has the same bodies, in the same pointer mode, as the one they came from.
    pub(crate) fn hide_conversions(&self, hidden: &HiddenConversions) {
        self.hide_conversions_in(self.raw(), hidden);
    }

    /// The same for a live LLVM module of this context, whose bodies are to join this one.
    pub(in crate::ir) fn hide_conversions_in(
        &self,
        module: LLVMModuleRef,
        hidden: &HiddenConversions,
    ) {
        if hidden.functions.is_empty() {
            return;
        }
        let conversions = &mut *self.state().conversions.borrow_mut();
        for (place, function) in raw_definitions(module).enumerate() {
            let Some(places) = hidden.functions.get(&place) else { continue };
            let body = Body::of(function);
            if body.size() == places.size {
                body.record(places, conversions);
            }
        }
    }
}
