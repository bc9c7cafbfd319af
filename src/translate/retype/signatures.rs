//! Takes the types of functions, globals and structs from another, typed module.

use super::Declared;
use super::facts::TypeFacts;
use super::import::{ForeignBody, Structs};
use crate::Pointers;
use crate::error::{Result, fail};
use crate::translate::model::{Module, Type, TypeId, Types};

impl Declared {
    /// Each symbol and struct that both modules have must differ in nothing but pointees.
    pub fn import_signatures(&mut self, module: &mut Module, typed: &Module) -> Result<()> {
        if typed.pointers == Pointers::Opaque {
            fail!(
                InvalidArgument,
                "the signatures have opaque pointers, so they state no pointee; \
                 make them with LLVM 14 or older"
            );
        }
        let (ids, bodies) = copy_types(&typed.types, &mut module.types);
        let mut facts = TypeFacts::default();
        facts.update(&mut module.types);
        for (_, theirs) in typed.live_globals().filter(|(_, global)| !global.is_intrinsic()) {
            let Some(id) = module.find_global(theirs.name()) else { continue };
            let ours = &module.globals[id];
            // Local names such as `.str` repeat by chance.
            let is_same_symbol = !ours.linkage.is_local()
                && !theirs.linkage.is_local()
                && !ours.name().starts_with(b"llvm.");
            let declared = ids[theirs.value_type.index()];
            if facts[declared].erased == ours.value_type {
                self.symbols.push((id, declared));
            } else if is_same_symbol {
                let (stated, actual) =
                    (module.types.display(declared), module.types.display(ours.value_type));
                fail!(
                    TypeMismatch,
                    "the signatures give {} the type `{stated}`, but the module has `{actual}`",
                    ours.display_name()
                );
            }
        }
        bodies.iter().try_for_each(|body| check_body(&mut module.types, &facts, body))?;
        self.add_bodies(&mut module.types, bodies);
        Ok(())
    }
}

/// The id in `to` of each type of `from`, and the bodies of the identified structs.
fn copy_types(from: &Types, to: &mut Types) -> (Vec<TypeId>, Vec<ForeignBody>) {
    let mut structs = Structs::of(to);
    let mut ids: Vec<TypeId> = Vec::with_capacity(from.len());
    for id in from.ids() {
        ids.push(match from.as_struct(id).and_then(|body| body.name.as_ref()) {
            Some(name) => structs.named(to, name),
            None => to.intern(from[id].map_parts(|part| ids[part.index()])),
        });
    }
    let bodies = from.ids().filter_map(|id| match &from[id] {
        Type::Struct(body) if body.name.is_some() && !body.opaque => Some((
            ids[id.index()],
            body.fields.iter().map(|field| ids[field.index()]).collect(),
            body.packed,
        )),
        _ => None,
    });
    let bodies = bodies.collect();
    (ids, bodies)
}

fn check_body(
    types: &mut Types,
    facts: &TypeFacts,
    (id, fields, packed): &ForeignBody,
) -> Result<()> {
    let Some(own) = types.as_struct(*id).filter(|own| !own.opaque).cloned() else { return Ok(()) };
    if own.packed != *packed
        || !fields.iter().map(|&field| facts[field].erased).eq(own.fields.iter().copied())
    {
        let (stated, actual) =
            (types.literal_struct(fields, *packed), types.literal_struct(&own.fields, own.packed));
        let [name, stated, actual] = [*id, stated, actual].map(|ty| types.display(ty));
        fail!(
            TypeMismatch,
            "the signatures give {name} the fields `{stated}`, but the module has `{actual}`"
        );
    }
    Ok(())
}
