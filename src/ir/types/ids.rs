//! Ids of types, which outlast handles.

use std::collections::HashMap;

use super::{Kept, Type};
use crate::Module;
use crate::error::{Result, fail};

/// Names a type, with its declared pointees, without borrowing its module.
///
/// A struct that owns a module can keep these beside it, as it keeps a
/// [`SymbolId`](crate::SymbolId) for a symbol. They last through passes and linking.
///
/// ```
/// use llvm_compat::{Module, OptLevel, Target};
///
/// let mut module = Module::new("ids");
/// let id = module.f32().pointer().array(4)?.id();
/// module.optimize(&Target::host()?, OptLevel::O2)?;
/// assert_eq!(module.ty(id)?.to_string(), "[4 x float*]");
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId {
    module: u64,
    index: usize,
}

#[derive(Default)]
pub(super) struct TypeIds {
    /// `None` for one that did not come along when a twin took the module's place.
    types: Vec<Option<Kept>>,
    index_of: HashMap<usize, usize>,
}

/// Ids. [`TypeId`] has an example.
impl Type<'_> {
    /// An id for it that does not borrow the module. Types that differ in pointees have different ids.
    pub fn id(self) -> TypeId {
        let state = self.module().state();
        let TypeIds { types, index_of } = &mut *state.types.ids.borrow_mut();
        let index = *index_of.entry(self.identity()).or_insert_with(|| {
            types.push(Some(self.keep()));
            types.len() - 1
        });
        TypeId { module: state.serial, index }
    }
}

/// Finding types by id. [`TypeId`] has an example.
impl Module {
    /// The type of an id.
    #[track_caller]
    pub fn ty(&self, id: TypeId) -> Result<Type<'_>> {
        if id.module != self.state().serial {
            fail!(InvalidHandle, "the id belongs to another module than `{}`", self.name());
        }
        match self.state().types.ids.borrow().types.get(id.index) {
            Some(&Some(ty)) => Ok(ty),
            _ => fail!(NotFound, "the type is gone: only parsed IR had it, and passes have run"),
        }
    }

    /// Makes the type ids of `old` those of this module, which has given out none.
    pub(in crate::ir) fn inherit_type_ids(&self, old: &Module) {
        let mut ids = TypeIds::default();
        for (index, ty) in old.state().types.ids.borrow().types.iter().enumerate() {
            let heir = ty.and_then(|ty| self.import_type(ty).ok());
            ids.types.push(heir.map(Type::keep));
            ids.index_of.extend(heir.map(|heir| (heir.identity(), index)));
        }
        self.state().types.ids.replace(ids);
    }
}
