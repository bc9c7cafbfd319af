//! Gives opaque pointers their pointees ([`retype`]), and takes them away again ([`erase`]).
//!
//! Retyping has two halves. The first makes a plan: `evidence` ties the unknown pointees together
//! in a `graph`, `solve` spreads what is known through it by `vote`, and `plan` reads off types. The second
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
mod memory;
mod placement;
mod plan;
mod pointee_attributes;
mod required;
mod rewrite;
mod shares;
mod signatures;
mod solve;
mod spelling;
mod unoptimised;
mod vote;
mod vtables;

use std::sync::Arc;

use self::evidence::Variables;
use self::geometry::Geometry;
use self::graph::{Graph, Term};
use self::pointee_attributes::PointeeAttributes;
use self::rewrite::Shared;
use crate::error::Result;
use crate::translate::dialect::Dialect;
use crate::translate::model::{GlobalId, Module, TypeId};
pub(crate) use erase::{erase, map_types, replace_types};
pub(crate) use import::Structs;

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
    let declared = declared.limited_to(dialect, &mut module.types);
    let expected = required::expected_types(module);
    let pointee_attributes = PointeeAttributes::new(&module.attributes, &module.types)?;
    let mut geometry = Geometry::new(module)?;
    let mut graph = Graph::new(&mut module.types);
    let mut variables = Variables::new(module, &mut graph);

    declare(module, &mut graph, &variables, &declared, &expected);
    require_parameter_pointees(module, &mut graph, &variables, &pointee_attributes);
    let mut copies = Vec::new();
    let infer = || {
        evidence::gather(module, &pointee_attributes, &mut graph, &mut variables);
        solve::solve(&mut graph, &mut geometry, &module.types);
    };
    let copy = || copies.resize_with(module.threads.count() - 1, || module.without_bodies());
    module.threads.run(vec![Box::new(infer), Box::new(copy)]);
    // The evidence has been used up, and is most of the graph's memory.
    (graph.links, graph.steps) = Default::default();

    let (graph, variables, pointee_attributes) = (&graph, &variables, &pointee_attributes);
    shares::rewrite(
        module,
        copies,
        geometry,
        Shared { dialect, graph, variables, pointee_attributes },
    )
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

fn require_parameter_pointees(
    module: &Module,
    graph: &mut Graph,
    variables: &Variables,
    pointee_attributes: &PointeeAttributes,
) {
    for (id, global) in module.live_globals() {
        for stated in global
            .as_function()
            .map_or(&[][..], |function| pointee_attributes.of(function.attributes))
        {
            if let Some(param) =
                graph.part(&module.types, variables.globals[id].1, 1 + stated.param)
            {
                graph.require(&module.types, param.first, stated.pointee);
            }
        }
    }
}
