//! Takes the types of functions, globals and structs from another, typed module.
//!
//! That module may be the same source from an older compiler, which numbers anonymous structs
//! differently and pads some types in other ways. So structs are paired by where they are used
//! before they are by name, and only a function that differs is an error.

use super::Declared;
use super::import::{ForeignBody, Structs};
use crate::Pointers;
use crate::error::{Result, fail};
use crate::translate::model::{FastMap, GlobalId, Module, StructType, Type, TypeId, Types};
use crate::translate::rewrite::Losses;

impl Declared {
    pub fn import_signatures(
        &mut self,
        module: &mut Module,
        typed: &Module,
        losses: &mut Losses,
    ) -> Result<()> {
        if typed.pointers == Pointers::Opaque {
            fail!(
                InvalidArgument,
                "the signatures have opaque pointers, so they state no pointee; \
                 make them with LLVM 14 or older"
            );
        }
        let mut structs = Structs::of(&module.types);
        let mut pairing = Pairing {
            theirs: &typed.types,
            ours: &module.types,
            verdicts: FastMap::default(),
            partners: FastMap::default(),
        };
        let symbols = pairing.symbols(typed, module, losses)?;
        pairing.namesakes(&structs);
        let partners = pairing.partners;

        let types = &mut module.types;
        let mut ids: Vec<TypeId> = Vec::with_capacity(typed.types.len());
        for id in typed.types.ids() {
            ids.push(match (partners.get(&id), name_of(&typed.types, id)) {
                (Some(&partner), _) => partner,
                (None, Some(name)) if structs.find(name).is_some() => {
                    losses.add_named(misfit(typed.types.display(id)), 1);
                    structs.named(types, &[name, b".stated"].concat())
                }
                (None, Some(name)) => structs.named(types, name),
                (None, None) => types.intern(typed.types[id].map_parts(|part| ids[part.index()])),
            });
        }
        self.symbols.extend(symbols.into_iter().map(|(id, ty)| (id, ids[ty.index()])));
        self.add_bodies(types, bodies(&typed.types, &ids));
        Ok(())
    }
}

fn misfit(name: impl std::fmt::Display) -> String {
    format!("the type that the signatures give {name}, which differs in more than pointees")
}

fn name_of(types: &Types, ty: TypeId) -> Option<&[u8]> {
    types.as_struct(ty)?.name.as_deref()
}

/// The bodies of the identified structs in `from`, with `ids` in place of its types.
fn bodies(from: &Types, ids: &[TypeId]) -> Vec<ForeignBody> {
    let bodies = from.ids().filter_map(|id| {
        let body = from.as_struct(id).filter(|body| body.name.is_some() && !body.opaque)?;
        let fields = body.fields.iter().map(|field| ids[field.index()]);
        Some((ids[id.index()], fields.collect(), body.packed))
    });
    bodies.collect()
}

/// Finds the module's struct for each of the signatures' structs.
struct Pairing<'a> {
    theirs: &'a Types,
    ours: &'a Types,
    verdicts: FastMap<(TypeId, TypeId), bool>,
    /// For each of their identified structs, the first of ours that it was found to fit.
    partners: FastMap<TypeId, TypeId>,
}

impl Pairing<'_> {
    /// Each of our symbols that has a namesake which fits, with that one's type.
    fn symbols(
        &mut self,
        typed: &Module,
        module: &Module,
        losses: &mut Losses,
    ) -> Result<Vec<(GlobalId, TypeId)>> {
        let mut symbols = Vec::new();
        for (_, theirs) in typed.live_globals() {
            let Some(id) = module.find_global(theirs.name()) else { continue };
            let ours = &module.globals[id];
            if ours.name().starts_with(b"llvm.") && !ours.is_only_vendors() {
                continue;
            }
            if self.fits(theirs.value_type, ours.value_type) {
                symbols.push((id, theirs.value_type));
            } else if ours.linkage.is_local() || theirs.linkage.is_local() {
                // Names such as `.str` repeat by chance, and the optimiser changes parameters.
            } else if ours.as_variable().is_some() && theirs.as_variable().is_some() {
                losses.add_named(misfit(ours.display_name()), 1);
            } else {
                fail!(
                    TypeMismatch,
                    "the signatures give {} the type `{}`, but the module has `{}`",
                    ours.display_name(),
                    self.theirs.display(theirs.value_type),
                    self.ours.display(ours.value_type)
                );
            }
        }
        Ok(symbols)
    }

    /// Pairs structs by name, and last those whose names are a compiler's own.
    fn namesakes(&mut self, structs: &Structs) {
        let theirs = self.theirs;
        let mut named: Vec<_> =
            theirs.ids().filter_map(|id| Some((id, name_of(theirs, id)?))).collect();
        named.sort_by_key(|(_, name)| {
            let last_word = name.rsplit(|&byte| byte == b'.').next().unwrap_or(name);
            last_word == b"anon" || last_word.iter().all(u8::is_ascii_digit)
        });
        for (id, name) in named {
            if let Some(namesake) = structs.find(name).filter(|_| !self.partners.contains_key(&id))
            {
                self.fits(id, namesake);
            }
        }
    }

    /// Whether two types differ in nothing but pointees and the names of structs.
    fn fits(&mut self, theirs: TypeId, ours: TypeId) -> bool {
        if let Some(&verdict) = self.verdicts.get(&(theirs, ours)) {
            return verdict;
        }
        let (stated, actual) = (&self.theirs[theirs], &self.ours[ours]);
        let is_opaque = |ty: &Type| matches!(ty, Type::Struct(StructType { opaque: true, .. }));
        let verdict = match (stated, actual) {
            (Type::Pointer { .. }, Type::Pointer { .. }) => {
                self.theirs.address_space(theirs) == self.ours.address_space(ours)
            }
            _ if is_opaque(stated) || is_opaque(actual) => {
                name_of(self.theirs, theirs) == name_of(self.ours, ours)
            }
            _ => {
                outline(stated) == outline(actual)
                    && stated.parts().zip(actual.parts()).all(|(a, b)| self.fits(a, b))
            }
        };
        if verdict && stated.is_identified_struct() && actual.is_identified_struct() {
            self.partners.entry(theirs).or_insert(ours);
        }
        self.verdicts.insert((theirs, ours), verdict);
        verdict
    }
}

/// A type without its name and without what its parts are.
fn outline(ty: &Type) -> Type {
    match ty.map_parts(|_| TypeId::VOID) {
        Type::Struct(body) => Type::Struct(StructType { name: None, ..body }),
        other => other,
    }
}
