//! Metadata: strings, constants and nodes in one arena. Nodes are not interned and may form
//! cycles and very long chains, so walk them with a work list, never by recursion.

use std::ops::Index;

use super::{Arena, InternedLists, Lists, Span, Value, id_type, touch};
use crate::translate::catalog::dwarf::{Operator, operator};
use crate::translate::catalog::{Field, NodeKind};

id_type!(MdId);
id_type!(MdStringId);
id_type!(
    /// An index into [`MetadataTable::kinds`].
    MdKindId
);

/// How many items [`MetadataTable::prefetch`] is best given at once.
pub(crate) const PREFETCHED_ITEMS: usize = 128;

impl MdKindId {
    pub const DBG: Self = Self::new(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Attachment {
    pub kind: MdKindId,
    pub node: MdId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Metadata {
    String(MdStringId),
    /// A constant or a global.
    Value(Value),
    Node(Node),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub kind: NodeKind,
    pub distinct: bool,
    slots: Span,
}

/// One field or element of a node: a number or a reference, as its `Sort` says. All bits zero,
/// which is 0, `false` or `null`, is what a field holds that the producer did not have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Slot(pub u64);

impl Slot {
    #[inline]
    pub fn reference(self) -> Option<MdId> {
        self.0.checked_sub(1).map(|index| MdId::new(index as usize))
    }
}

impl From<Option<MdId>> for Slot {
    #[inline]
    fn from(reference: Option<MdId>) -> Self {
        Self(reference.map_or(0, |id| id.index() as u64 + 1))
    }
}

impl From<MdId> for Slot {
    fn from(reference: MdId) -> Self {
        Some(reference).into()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct NamedMetadata {
    pub name: Vec<u8>,
    pub nodes: Vec<MdId>,
}

#[derive(Clone, Debug)]
pub(crate) struct MetadataTable {
    items: Arena<MdId, Metadata>,
    slot_pool: Vec<Slot>,
    strings: Lists<MdStringId, u8>,
    pub named: Vec<NamedMetadata>,
    /// The names of attachments, such as `tbaa`.
    pub kinds: InternedLists<MdKindId, u8>,
}

impl Default for MetadataTable {
    fn default() -> Self {
        let mut kinds = InternedLists::default();
        kinds.intern(b"dbg");
        Self {
            items: Arena::default(),
            slot_pool: Vec::new(),
            strings: Lists::default(),
            named: Vec::new(),
            kinds,
        }
    }
}

impl Index<MdId> for MetadataTable {
    type Output = Metadata;

    #[inline]
    fn index(&self, id: MdId) -> &Metadata {
        &self.items[id]
    }
}

/// Reading.
impl MetadataTable {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// The memory that the strings and slots take.
    pub fn bytes(&self) -> usize {
        self.strings.item_count() + size_of_val(&self.slot_pool[..])
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = MdId> + use<> {
        self.items.ids()
    }

    #[inline]
    pub fn as_string(&self, id: MdId) -> Option<&[u8]> {
        match self[id] {
            Metadata::String(string) => Some(&self.strings[string]),
            _ => None,
        }
    }

    #[inline]
    pub fn as_value(&self, id: MdId) -> Option<Value> {
        match self[id] {
            Metadata::Value(value) => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub fn as_node(&self, id: MdId) -> Option<Node> {
        match self[id] {
            Metadata::Node(node) => Some(node),
            _ => None,
        }
    }

    #[inline]
    pub fn kind_of(&self, id: MdId) -> Option<NodeKind> {
        self.as_node(id).map(|node| node.kind)
    }

    /// The fields in the order of [`NodeKind::fields`], then any [elements](NodeKind::elements).
    #[inline]
    pub fn slots(&self, id: MdId) -> &[Slot] {
        self.as_node(id).map_or(&[], |node| &self.slot_pool[node.slots.range()])
    }

    /// Loads some items into the cache. No read waits for another, as it would in a walk.
    #[inline]
    pub fn prefetch(&self, ids: &[MdId]) {
        for &id in ids {
            match self[id] {
                Metadata::String(string) => touch(&self.strings[string]),
                _ => touch(self.slots(id)),
            }
        }
    }

    /// The members of a tuple; none for anything else.
    #[inline]
    pub fn elements(&self, id: MdId) -> impl ExactSizeIterator<Item = Option<MdId>> {
        let slots = if self.kind_of(id) == Some(NodeKind::Tuple) { self.slots(id) } else { &[] };
        slots.iter().map(|slot| slot.reference())
    }

    #[inline]
    pub fn element(&self, id: MdId, index: usize) -> Option<MdId> {
        self.slots(id).get(index).filter(|_| self.kind_of(id) == Some(NodeKind::Tuple))?.reference()
    }

    /// A field of a debug-info node; zero if it has no such field.
    #[inline]
    pub fn field(&self, id: MdId, field: Field) -> Slot {
        let position = self.kind_of(id).and_then(|kind| kind.position(field));
        position.map_or(Slot(0), |position| self.slots(id)[position])
    }

    /// Everything that a node refers to.
    #[inline]
    pub fn references(&self, id: MdId) -> impl Iterator<Item = MdId> {
        let kind = self.kind_of(id).unwrap_or(NodeKind::Tuple);
        let slots = self.slots(id).iter().enumerate();
        slots.filter_map(move |(at, slot)| {
            slot.reference().filter(|_| kind.sort_at(at).is_reference())
        })
    }

    /// The nodes of named metadata; none if there is no such name.
    pub fn named(&self, name: &[u8]) -> &[MdId] {
        self.named.iter().find(|named| named.name == name).map_or(&[], |named| &named.nodes)
    }
}

/// Making and changing.
impl MetadataTable {
    pub fn add(&mut self, item: Metadata) -> MdId {
        self.items.push(item)
    }

    pub fn string(&mut self, text: &[u8]) -> MdId {
        let string = self.make_string(text);
        self.items.push(string)
    }

    /// A string, for [`Self::add`] or [`Self::set`].
    pub fn make_string(&mut self, text: &[u8]) -> Metadata {
        Metadata::String(self.strings.push(text))
    }

    pub fn value(&mut self, constant: Value) -> MdId {
        self.items.push(Metadata::Value(constant))
    }

    pub fn tuple(&mut self, elements: impl IntoIterator<Item = impl Into<Slot>>) -> MdId {
        let node = self.make_node(NodeKind::Tuple, false, elements.into_iter().map(Into::into));
        self.items.push(node)
    }

    /// A debug-info node with these fields, and zero in the others.
    pub fn node(&mut self, kind: NodeKind, distinct: bool, fields: &[(Field, Slot)]) -> MdId {
        let node = self.make_node(kind, distinct, kind.fields().iter().map(|_| Slot(0)));
        let id = self.items.push(node);
        fields.iter().for_each(|&(field, slot)| self.set_field(id, field, slot));
        id
    }

    /// A node of all its slots, for [`Self::add`] or [`Self::set`].
    #[inline]
    pub fn make_node(
        &mut self,
        kind: NodeKind,
        distinct: bool,
        slots: impl IntoIterator<Item = Slot>,
    ) -> Metadata {
        let start = self.slot_pool.len();
        self.slot_pool.extend(slots);
        Metadata::Node(Node { kind, distinct, slots: Span::since(start, &self.slot_pool) })
    }

    /// The expression for what lies behind the pointer that another gives.
    pub fn make_dereferenced(&mut self, expression: MdId) -> Metadata {
        /// A fragment, which ends its expression, with its offset and size.
        const FRAGMENT_LEN: usize = 3;
        let mut slots = self.slots(expression).to_vec();
        let fragment =
            slots.len().checked_sub(FRAGMENT_LEN).filter(|&at| slots[at].0 == operator::FRAGMENT);
        slots.insert(fragment.unwrap_or(slots.len()), Slot(operator::DEREF));
        self.make_node(NodeKind::Expression, false, slots)
    }

    /// Changes what an id stands for, wherever it is used.
    pub fn set(&mut self, id: MdId, item: Metadata) {
        self.items[id] = item;
    }

    pub fn slots_mut(&mut self, id: MdId) -> &mut [Slot] {
        self.as_node(id).map_or(&mut [], |node| &mut self.slot_pool[node.slots.range()])
    }

    /// Gives a tuple or an expression any number of new elements.
    pub fn set_slots(&mut self, id: MdId, slots: &[Slot]) {
        if let Metadata::Node(node) = &mut self.items[id] {
            node.slots = Span::append(&mut self.slot_pool, slots);
        }
    }

    /// Does nothing if the node has no such field.
    pub fn set_field(&mut self, id: MdId, field: Field, slot: Slot) {
        if let Some(position) = self.kind_of(id).and_then(|kind| kind.position(field)) {
            self.slots_mut(id)[position] = slot;
        }
    }

    /// The nodes of named metadata, which is made if need be.
    pub fn named_mut(&mut self, name: &[u8]) -> &mut Vec<MdId> {
        let position =
            self.named.iter().position(|named| named.name == name).unwrap_or_else(|| {
                self.named.push(NamedMetadata { name: name.to_vec(), nodes: Vec::new() });
                self.named.len() - 1
            });
        &mut self.named[position].nodes
    }

    /// Changes every constant in metadata.
    pub fn map_values(&mut self, mut map: impl FnMut(Value) -> Value) {
        for item in self.items.items_mut() {
            if let Metadata::Value(value) = item {
                *value = map(*value);
            }
        }
    }
}

/// Each operator of a `DIExpression` with its operands.
pub(crate) fn expression_operations(mut slots: &[Slot]) -> impl Iterator<Item = &[Slot]> {
    std::iter::from_fn(move || {
        let length = 1 + Operator::of(slots.first()?.0).operands;
        slots.split_off(..length.min(slots.len()))
    })
}

/// The fields that hold a size or an offset, as a number and as anything else.
pub(crate) const SIZES: [(Field, Field); 2] =
    [(Field::Size, Field::SizeExpression), (Field::Offset, Field::OffsetExpression)];

/// Whether a type has a size or an offset that is no constant.
#[inline]
pub(crate) fn has_size_expression(metadata: &MetadataTable, id: MdId) -> bool {
    use NodeKind::*;
    matches!(
        metadata.kind_of(id),
        Some(BasicType | FixedPointType | StringType | DerivedType | SubrangeType | CompositeType)
    ) && SIZES.iter().any(|&(_, expression)| metadata.field(id, expression) != Slot(0))
}
