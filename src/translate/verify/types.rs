//! Which types can be parts of which, and how deep and large types and constants may be.

use super::{Verifier, violation};
use crate::error::{Error, Result, fail};
use crate::translate::model::limits::Extent;
use crate::translate::model::{Module, StructType, Type, TypeId, Types, limits};

/// Whether memory can hold values of the type, if it is complete.
pub(crate) fn is_storable(ty: &Type) -> bool {
    !matches!(ty, Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Function(_))
}

pub(crate) fn can_be_pointee(ty: &Type) -> bool {
    is_storable(ty) || matches!(ty, Type::Function(_))
}

pub(crate) fn check_parts(types: &Types, id: TypeId) -> Result<()> {
    let fits = |position: usize, part: &Type| match &types[id] {
        Type::Pointer { .. } => can_be_pointee(part),
        Type::Vector { .. } => matches!(
            part,
            Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Pointer { .. } | Type::Target(_)
        ),
        Type::Function(_) if position == 0 => {
            !matches!(part, Type::Function(_) | Type::Label | Type::Metadata)
        }
        Type::Function(_) => !matches!(part, Type::Function(_) | Type::Void),
        Type::Target(_) => true,
        _ => is_storable(part),
    };
    if let Some((_, part)) =
        types[id].parts().enumerate().find(|&(position, part)| !fits(position, &types[part]))
    {
        fail!(Parse, "`{}` cannot be part of `{}`", types.display(part), types.display(id));
    }
    if types.as_function(id).is_some_and(|ty| ty.params.len() as u64 > limits::PARAMETERS) {
        fail!(LimitExceeded, "a function has more than {} parameters", limits::PARAMETERS);
    }
    Ok(())
}

/// Bounds types as text has them, where an identified struct is only its name.
pub(crate) fn check_spelling(types: &Types) -> Result<()> {
    let mut extents = vec![Extent::default(); types.len()];
    for id in types.ids().filter(|&id| !types[id].is_identified_struct()) {
        let parts = types[id].parts().map(|part| extents[part.index()]);
        extents[id.index()] = Extent::around(parts, limits::TYPE_PARTS, "type")?;
    }
    Ok(())
}

/// Bounds types as memory has them, where a pointer is only an address, and refuses a struct that
/// holds itself.
pub(crate) fn check_containment(types: &Types) -> Result<()> {
    containment_fault(types).map_or(Ok(()), |(error, _)| Err(error))
}

/// The fault, with the innermost identified struct that it lies in.
pub(crate) fn containment_fault(types: &Types) -> Option<(Error, Option<TypeId>)> {
    let innermost = |work: &[(TypeId, bool)]| {
        let mut open = work.iter().rev().filter(|it| it.1).map(|it| it.0);
        open.find(|&id| types[id].is_identified_struct())
    };
    let members = |id| types[id].parts().filter(move |_| !types.is_pointer(id));
    let mut extents: Vec<Option<Extent>> = vec![None; types.len()];
    let mut opened = vec![false; types.len()];
    let mut work: Vec<_> = types.ids().rev().map(|id| (id, false)).collect();
    while let Some((id, members_done)) = work.pop() {
        if members_done {
            let parts = members(id).filter_map(|member| extents[member.index()]);
            match Extent::around(parts, limits::TYPE_PARTS_IN_MEMORY, "type") {
                Ok(extent) => extents[id.index()] = Some(extent),
                Err(error) => {
                    work.push((id, true));
                    return Some((error, innermost(&work)));
                }
            }
        } else if extents[id.index()].is_none() {
            if std::mem::replace(&mut opened[id.index()], true) {
                let holder = innermost(&work);
                let shown = types.display(holder.unwrap_or(id));
                return Some((violation(format_args!("the type `{shown}` holds itself")), holder));
            }
            work.push((id, true));
            work.extend(members(id).map(|member| (member, false)));
        }
    }
    None
}

/// Checks the nesting of types and constants again, after structs have gained bodies or constants
/// have been put within others.
pub(crate) fn check_nesting(module: &Module) -> Result<()> {
    check_constant_nesting(module)?;
    check_containment(&module.types)
}

pub(crate) fn check_constant_nesting(module: &Module) -> Result<()> {
    let mut extents: Vec<Extent> = Vec::with_capacity(module.constants.len());
    for id in module.constants.ids() {
        let parts = module.constants.operands(id).iter();
        let parts =
            parts.map(|part| part.as_const().map(|id| extents[id.index()]).unwrap_or_default());
        extents.push(Extent::around(parts, limits::CONSTANT_PARTS, "constant")?);
    }
    Ok(())
}

/// What is known of each type, by its index.
#[derive(Clone)]
pub(super) struct TypeFacts {
    seen: Vec<bool>,
    sized: Vec<Option<bool>>,
}

impl TypeFacts {
    pub fn new(types: &Types) -> Self {
        Self { seen: vec![false; types.len()], sized: vec![None; types.len()] }
    }
}

impl Verifier<'_> {
    /// Checks a type that the module uses, and all that it is made of.
    #[inline]
    pub(super) fn ty(&mut self, ty: TypeId) -> Result<()> {
        if self.types.seen[ty.index()] { Ok(()) } else { self.new_type(ty) }
    }

    #[inline(never)]
    fn new_type(&mut self, ty: TypeId) -> Result<()> {
        let types = &self.module.types;
        let mut waiting = vec![ty];
        while let Some(ty) = waiting.pop() {
            if !std::mem::replace(&mut self.types.seen[ty.index()], true) {
                check_parts(types, ty)?;
                self.legal_type(ty)?;
                waiting.extend(types[ty].parts());
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn is_sized(&mut self, ty: TypeId) -> bool {
        self.types.sized[ty.index()].unwrap_or_else(|| self.find_sized(ty))
    }

    /// The limit on nesting bounds the recursion.
    #[inline(never)]
    fn find_sized(&mut self, id: TypeId) -> bool {
        let ty = &self.module.types[id];
        let sized = match ty {
            Type::Struct(StructType { opaque: true, .. }) => false,
            Type::Struct(_) | Type::Array { .. } => ty.parts().all(|part| self.is_sized(part)),
            _ => is_storable(ty),
        };
        *self.types.sized[id.index()].insert(sized)
    }
}
