//! The pointees that text declares, for where its module cannot hold them.

use crate::translate::declared::{Declarations, DeclaredType};
use crate::translate::model::{FastMap, FloatKind, GlobalId, Module, Type, TypeId};

/// The types of `symbols`, and of the structs, whose fields are those in `bodies` or else their
/// own. Whatever has a part that cannot be declared is left out.
pub(crate) fn pointees_of(
    module: &Module,
    symbols: impl Iterator<Item = (GlobalId, TypeId)>,
    bodies: &FastMap<TypeId, Vec<TypeId>>,
) -> Declarations {
    let types = &module.types;
    let mut declared: Vec<Option<DeclaredType>> = Vec::with_capacity(types.len());
    let indices = |parts: &[TypeId]| parts.iter().map(|part| part.index()).collect::<Vec<_>>();
    for id in types.ids() {
        let ty = &types[id];
        let has_parts =
            ty.is_identified_struct() || ty.parts().all(|it| declared[it.index()].is_some());
        let own = match *ty {
            _ if !has_parts => None,
            Type::Void => Some(DeclaredType::Void),
            Type::Int(bits) => Some(DeclaredType::Int(bits)),
            Type::Float(kind) => Some(float(kind)),
            Type::Pointer { pointee, address_space } => {
                Some(DeclaredType::Pointer { pointee: pointee.map(TypeId::index), address_space })
            }
            Type::Array { element, len } => {
                Some(DeclaredType::Array { element: element.index(), len })
            }
            Type::Vector { element, len, scalable } => {
                Some(DeclaredType::Vector { element: element.index(), len, scalable })
            }
            Type::Struct(ref it) => match &it.name {
                None => {
                    Some(DeclaredType::Struct { fields: indices(&it.fields), packed: it.packed })
                }
                // Structs are found again by name.
                Some(name) if name.is_empty() => None,
                Some(name) => Some(DeclaredType::NamedStruct {
                    name: name.to_vec(),
                    fields: None,
                    packed: it.packed,
                }),
            },
            Type::Function(ref it) => Some(DeclaredType::Function {
                result: it.result.index(),
                params: indices(&it.params),
                variadic: it.variadic,
            }),
            _ => None,
        };
        declared.push(own);
    }
    for id in types.ids() {
        let Some(own) = types.as_struct(id).filter(|it| !it.opaque) else { continue };
        let spelt = bodies.get(&id).map_or(&*own.fields, Vec::as_slice);
        if spelt.iter().all(|field| declared[field.index()].is_some())
            && let Some(DeclaredType::NamedStruct { fields, .. }) = &mut declared[id.index()]
        {
            *fields = Some(indices(spelt));
        }
    }
    let symbols = symbols.filter(|&(_, ty)| declared[ty.index()].is_some());
    let symbols = symbols.map(|(id, ty)| (&module.globals[id], ty.index()));
    let symbols = symbols.filter(|(global, _)| !global.is_intrinsic() && !global.name().is_empty());
    Declarations {
        symbols: symbols.map(|(global, ty)| (global.name().to_vec(), ty)).collect(),
        types: declared.into_iter().map(|ty| ty.unwrap_or(DeclaredType::Void)).collect(),
    }
}

fn float(kind: FloatKind) -> DeclaredType {
    match kind {
        FloatKind::Half => DeclaredType::Half,
        FloatKind::BFloat => DeclaredType::BFloat,
        FloatKind::Float => DeclaredType::Float,
        FloatKind::Double => DeclaredType::Double,
        FloatKind::X86Fp80 => DeclaredType::X86Fp80,
        FloatKind::Fp128 => DeclaredType::Fp128,
        FloatKind::PpcFp128 => DeclaredType::PpcFp128,
    }
}
