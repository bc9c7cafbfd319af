//! Gives what is used the numbers of the file.

use std::sync::Arc;

use super::Uses;
use crate::Pointers;
use crate::translate::model::{AttrListId, ByValue, ConstId, Id, MdId, Module, TypeId, Value};

/// The number of what is not written.
pub(super) const UNUSED: u32 = u32::MAX;

/// Each `_order` lists things as the file has them.
#[derive(Clone, Default)]
pub(super) struct Numbering {
    pub type_order: Vec<TypeId>,
    pub constant_order: Vec<ConstId>,
    /// Strings, constants, distinct nodes, and then the other nodes, each after its operands
    /// where it can be: the order that LLVM reads fastest.
    pub metadata_order: Arc<Vec<MdId>>,
    pub attribute_list_order: Vec<AttrListId>,
    pub used_kinds: Vec<bool>,
    /// How many globals and constants there are.
    pub value_count: u32,
    types: Vec<u32>,
    pub values: ByValue<u32>,
    attribute_lists: Vec<u32>,
}

impl Numbering {
    /// `extra` is a constant that the writer itself needs.
    pub fn of(mut uses: Uses, extra: Option<Value>) -> Self {
        let module = uses.module;
        uses.close(extra);

        let attribute_list_order = uses.attribute_lists();
        let mut numbers = Self { attribute_list_order, used_kinds: uses.kinds, ..Self::default() };
        numbers.type_order = type_order(module, uses.types);
        numbers.constant_order =
            module.constants.ids().filter(|&id| uses.seen_values.get(id)).collect();
        numbers.constant_order.sort_by_key(|&id| match module.constants.operands(id) {
            [] => (false, Some(module.constants[id].ty)),
            _ => (true, None),
        });
        numbers.metadata_order = Arc::new(uses.metadata_order);

        let globals = module.global_ids();
        numbers.types = positions(&numbers.type_order, module.types.len());
        numbers.values = ByValue::new(module, UNUSED);
        let constants = numbers.constant_order.iter().map(|&id| Value::from(id));
        let values = globals.iter().map(|&id| id.into()).chain(constants);
        for (number, value) in (0..).zip(values) {
            numbers.values.set(value, number);
        }
        for (number, &id) in (0..).zip(&*numbers.metadata_order) {
            numbers.values.set(id, number);
        }
        numbers.attribute_lists =
            positions(&numbers.attribute_list_order, module.attributes.list_count());
        numbers.value_count = (globals.len() + numbers.constant_order.len()) as u32;
        numbers
    }

    #[inline]
    pub fn ty(&self, ty: TypeId) -> u32 {
        self.types[ty.index()]
    }

    /// Of a global or a constant.
    #[inline]
    pub fn constant(&self, value: Value) -> u32 {
        self.values.get(value)
    }

    #[inline]
    pub fn metadata(&self, id: MdId) -> u32 {
        self.values.get(id)
    }

    /// The number plus one, or 0 for none and for what has been removed.
    #[inline]
    pub fn optional_metadata(&self, id: Option<MdId>) -> u32 {
        id.map_or(0, |id| self.metadata(id).wrapping_add(1))
    }

    /// The number plus one, or 0 for the empty list.
    #[inline]
    pub fn attribute_list(&self, list: AttrListId) -> u32 {
        self.attribute_lists[list.index()].wrapping_add(1)
    }
}

fn type_order(module: &Module, mut waiting: Vec<bool>) -> Vec<TypeId> {
    let types = &module.types;
    let mut order: Vec<_> = types.ids().filter(|id| waiting[id.index()]).collect();
    if module.pointers == Pointers::Typed {
        // Only identified structs may be used before their record, and every cycle has one.
        order.sort_by_key(|&id| types[id].is_identified_struct());
        return order;
    }
    // LLVM 22 refuses a parameter whose struct has no body yet, so parts come first.
    let mut work: Vec<_> = order.drain(..).rev().map(|id| (id, false)).collect();
    while let Some((id, parts_done)) = work.pop() {
        if parts_done {
            order.push(id);
        } else if std::mem::take(&mut waiting[id.index()]) {
            work.push((id, true));
            work.extend(types[id].parts().rev().map(|part| (part, false)));
        }
    }
    order
}

fn positions<I: Id>(order: &[I], len: usize) -> Vec<u32> {
    let mut numbers = vec![UNUSED; len];
    (0..).zip(order).for_each(|(number, id)| numbers[id.index()] = number);
    numbers
}
