//! Brings types that were declared outside a module into its table.

use std::sync::Arc;

use super::Declared;
use super::facts::TypeFacts;
use crate::translate::declared::{Declarations, DeclaredType};
use crate::translate::model::{FastMap, FastSet, FloatKind, Module, Type, TypeId, Types};

/// A named struct of the other side with its typed fields, and whether it is packed.
pub(super) type ForeignBody = (TypeId, Vec<TypeId>, bool);

/// Finds the module's identified structs by name, and makes those that it lacks.
pub(crate) struct Structs(FastMap<Arc<[u8]>, TypeId>);

impl Structs {
    pub fn of(types: &Types) -> Self {
        let named = types.ids().filter_map(|id| Some((types.as_struct(id)?.name.clone()?, id)));
        Self(named.filter(|(name, _)| !name.is_empty()).collect())
    }

    pub fn find(&self, name: &[u8]) -> Option<TypeId> {
        self.0.get(name).copied()
    }

    pub fn named(&mut self, types: &mut Types, name: &[u8]) -> TypeId {
        if name.is_empty() {
            return types.identified_struct(name);
        }
        *self.0.entry(name.into()).or_insert_with(|| types.identified_struct(name))
    }
}

impl Declared {
    /// Adds what a front end declared. Whatever is declared already is passed over, as is what
    /// the module no longer has, or has with another type.
    pub fn import(&mut self, module: &mut Module, declarations: &Declarations) {
        if declarations.types.is_empty() {
            return;
        }
        let mut structs = Structs::of(&module.types);
        let mut ids = Vec::with_capacity(declarations.types.len());
        for declared in &declarations.types {
            ids.push(import_type(&mut module.types, &mut structs, &ids, declared));
        }
        let bodies =
            declarations.types.iter().zip(&ids).filter_map(|(declared, &id)| match declared {
                DeclaredType::NamedStruct { fields: Some(fields), packed, .. } => {
                    Some((id, fields.iter().map(|&field| ids[field]).collect(), *packed))
                }
                _ => None,
            });
        let mut facts = TypeFacts::default();
        facts.update(&mut module.types);
        let known: FastSet<_> = self.bodies.iter().map(|body| body.0).collect();
        let fits = |(id, fields, _): &ForeignBody| {
            let erased = fields.iter().map(|&field| facts[field].erased);
            let own = module.types.as_struct(*id);
            !known.contains(id)
                && own.is_some_and(|it| it.opaque || it.fields.iter().copied().eq(erased))
        };
        let bodies = bodies.filter(fits).collect();
        self.add_bodies(&mut module.types, bodies);
        let known: FastSet<_> = self.symbols.iter().map(|symbol| symbol.0).collect();
        for (name, ty) in &declarations.symbols {
            if let Some(id) = module.find_global(name).filter(|id| !known.contains(id))
                && module.globals[id].value_type == facts[ids[*ty]].erased
            {
                self.symbols.push((id, ids[*ty]));
            }
        }
    }

    /// Records typed bodies, and gives its opaque form to each struct that has no body yet.
    pub(super) fn add_bodies(&mut self, types: &mut Types, bodies: Vec<ForeignBody>) {
        let mut facts = TypeFacts::default();
        facts.update(types);
        for (id, fields, packed) in bodies {
            if types.as_struct(id).is_some_and(|body| body.opaque) {
                let erased: Vec<_> = fields.iter().map(|&field| facts[field].erased).collect();
                types.set_body(id, &erased, packed);
            }
            self.bodies.push((id, fields.into()));
        }
    }
}

/// `earlier` has the types before this one, which are all that any but a named struct refers to.
fn import_type(
    types: &mut Types,
    structs: &mut Structs,
    earlier: &[TypeId],
    declared: &DeclaredType,
) -> TypeId {
    let all = |list: &[usize]| list.iter().map(|&index| earlier[index]).collect::<Vec<_>>();
    match *declared {
        DeclaredType::Void => TypeId::VOID,
        DeclaredType::Int(bits) => types.int(bits),
        DeclaredType::Half => types.intern(Type::Float(FloatKind::Half)),
        DeclaredType::Float => TypeId::FLOAT,
        DeclaredType::Double => TypeId::DOUBLE,
        DeclaredType::BFloat => types.intern(Type::Float(FloatKind::BFloat)),
        DeclaredType::X86Fp80 => types.intern(Type::Float(FloatKind::X86Fp80)),
        DeclaredType::Fp128 => types.intern(Type::Float(FloatKind::Fp128)),
        DeclaredType::PpcFp128 => types.intern(Type::Float(FloatKind::PpcFp128)),
        DeclaredType::Pointer { pointee, address_space } => {
            let pointee = pointee.map(|index| earlier[index]).filter(|&ty| ty != TypeId::VOID);
            types.pointer_to(pointee.unwrap_or(TypeId::I8), address_space)
        }
        DeclaredType::Array { element, len } => types.array(earlier[element], len),
        DeclaredType::Vector { element, len, scalable } => {
            types.intern(Type::Vector { element: earlier[element], len, scalable })
        }
        DeclaredType::Struct { ref fields, packed } => types.literal_struct(&all(fields), packed),
        DeclaredType::NamedStruct { ref name, .. } => structs.named(types, name),
        DeclaredType::Function { result, ref params, variadic } => {
            types.function(earlier[result], &all(params), variadic)
        }
    }
}
