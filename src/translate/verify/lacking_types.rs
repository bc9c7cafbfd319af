//! Finds the types that the dialect lacks, and those that contain one. Only a use is refused.

use crate::error::{Error, Result};
use crate::translate::dialect::{Capability, Row, Target};
use crate::translate::model::{DataLayout, Module, Type, TypeId, Types};
use crate::translate::options::Format;

pub(crate) struct LackingTypes {
    /// The refusal of each type, by its index. Empty if all are fine, as nearly always.
    refusals: Vec<Option<Error>>,
}

impl LackingTypes {
    pub fn new(
        module: &Module,
        target: &Target,
        format: Format,
        source_layout: &DataLayout,
    ) -> Self {
        let types = &module.types;
        let own = |ty| {
            lacking(&types[ty], target, format)
                .or_else(|| resized(types, ty, target, source_layout))
        };
        let mut refusals: Vec<_> = types.ids().map(own).collect();
        let mut pending: Vec<_> = types.ids().filter(|ty| refusals[ty.index()].is_some()).collect();
        if pending.is_empty() {
            return Self { refusals: Vec::new() };
        }
        let mut containers = vec![Vec::new(); types.len()];
        for ty in types.ids() {
            types[ty].parts().for_each(|part| containers[part.index()].push(ty));
        }
        while let Some(part) = pending.pop() {
            for &container in &containers[part.index()] {
                if refusals[container.index()].is_none() {
                    refusals[container.index()] = refusals[part.index()].clone();
                    pending.push(container);
                }
            }
        }
        Self { refusals }
    }

    #[inline]
    pub fn all_fine(&self) -> bool {
        self.refusals.is_empty()
    }

    #[inline]
    pub fn check(&self, ty: TypeId) -> Result<()> {
        match self.refusals.get(ty.index()) {
            Some(Some(refusal)) => Err(refusal.clone()),
            _ => Ok(()),
        }
    }
}

fn lacking(ty: &Type, target: &Target, format: Format) -> Option<Error> {
    let needed = match ty {
        Type::X86Mmx if format == Format::Text => Capability::MmxType,

        Type::Target(ty) if !target.has(Capability::TargetTypes) => {
            let construct = format!("the type `target(\"{}\")`", String::from_utf8_lossy(&ty.name));
            return Some(target.refusal(&construct, Capability::TargetTypes.releases()));
        }
        _ => Capability::of_type(ty)?,
    };
    target.require(needed).err()
}

/// Padding can make up for another alignment, but not for another width.
fn resized(
    types: &Types,
    ty: TypeId,
    target: &Target,
    source_layout: &DataLayout,
) -> Option<Error> {
    let Type::Pointer { address_space, .. } = types[ty] else { return None };
    let [before, after] =
        [source_layout, &target.layout].map(|layout| layout.pointer(address_space).bits);
    (before != after).then(|| {
        let construct = format!("a {before}-bit pointer in address space {address_space}");
        target.refusal_because(&construct, &format!("such pointers have {after} bits there"))
    })
}
