//! Gives opaque pointers their pointees ([`retype`]), and takes them away again ([`erase`]).
//!
//! Retyping has two halves. The first makes a plan: `evidence` ties the unknown pointees together
//! in a `graph`, `solve` spreads what is known through it, and `plan` reads off types. The second
//! rewrites the module, and casts wherever a value's type is not the one that a use needs. So the
//! output is right whatever the plan says, and inference only saves casts.

mod calls;
mod casts;
mod constants;
mod erase;
mod evidence;
mod facts;
mod geometry;
mod graph;
mod import;
mod instructions;
mod intrinsics;
mod pins;
mod placement;
mod plan;
mod required;
mod rewrite;
mod signatures;
mod solve;
mod spelling;

use std::sync::Arc;

pub(crate) use erase::{erase, replace_types};
pub(crate) use import::Structs;

use self::evidence::Variables;
use self::geometry::Geometry;
use self::graph::{Graph, Term};
use self::pins::Pins;
use self::rewrite::Rewriter;
use super::Dialect;
use super::model::{GlobalId, Module, TypeId};
use crate::{Pointers, Result};

/// The typed types that an opaque module's symbols and structs are to have. They are in the
/// module's own table; an opaque pointer in one is left to inference, and a later entry overrides
/// an earlier one pointer by pointer.
#[derive(Default)]
pub(crate) struct Declared {
    /// Each symbol with its function type or value type.
    pub symbols: Vec<(GlobalId, TypeId)>,
    /// Each identified struct with its fields.
    pub bodies: Vec<(TypeId, Arc<[TypeId]>)>,
}

/// Turns an opaque module into a typed one that behaves the same.
pub(crate) fn retype(module: &mut Module, dialect: Dialect, declared: &Declared) -> Result<()> {
    let declared = declared.spelt_for(dialect, &mut module.types);
    let expected = required::expected_types(module);
    let pins = Pins::new(&module.attributes);
    let mut geometry = Geometry::new(module)?;
    let mut graph = Graph::new(&mut module.types);
    let mut variables = Variables::new(module, &mut graph);

    declare(module, &mut graph, &variables, &declared, &expected);
    pin_parameters(module, &mut graph, &variables, &pins);
    evidence::gather(module, &pins, &mut graph, &mut variables);
    solve::solve(&mut graph, &mut geometry, &module.types);
    // The evidence has been used up, and is most of the graph's memory.
    graph.links = Default::default();

    module.pointers = Pointers::Typed;
    Rewriter::new(module, dialect, graph, geometry, &variables, &pins).run()
}

fn declare(
    module: &Module,
    graph: &mut Graph,
    variables: &Variables,
    declared: &Declared,
    expected: &required::Expected,
) {
    let types = &module.types;
    let filled = |list: &[(GlobalId, TypeId)]| -> Vec<_> {
        list.iter().map(|&(id, ty)| (id, graph.facts[ty].filled)).collect()
    };
    let (customary, required) = (filled(&expected.customary), filled(&expected.required));
    for &(id, ty) in customary.iter().chain(&declared.symbols).chain(&required) {
        graph.declare(types, variables.globals[id].1, ty);
    }
    for (ty, fields) in &declared.bodies {
        let has_slots = |ty: TypeId| graph.facts[ty].slots > 0;
        let own = (0..).map_while(|index| graph.part(types, Term::raw(*ty), index));
        let own = own.filter(|field| has_slots(field.ty));
        let pairs: Vec<_> = own.zip(fields.iter().filter(|&&field| has_slots(field))).collect();
        pairs.into_iter().for_each(|(field, &declared)| graph.declare(types, field, declared));
    }
}

fn pin_parameters(module: &Module, graph: &mut Graph, variables: &Variables, pins: &Pins) {
    for (id, global) in module.live_globals() {
        for pin in global.as_function().map_or(&[][..], |function| pins.of(function.attributes)) {
            if let Some(param) = graph.part(&module.types, variables.globals[id].1, 1 + pin.param) {
                graph.require(&module.types, param.first, pin.pointee);
            }
        }
    }
}
