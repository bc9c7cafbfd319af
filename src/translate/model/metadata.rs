//! Metadata: strings, constants and nodes in one arena. Nodes are not interned and may form
//! cycles and very long chains, so walk them with a work list, never by recursion.

use std::ops::Index;

use super::slots::{SlotPool, SlotSpan};
use super::{
    Arena, BranchPoint, InternedLists, Lists, Renumbering, Slot, Slots, Span, Value, id_type,
};
use crate::translate::catalog::dwarf::{Operator, operator};
use crate::translate::catalog::{Field, NodeKind};

id_type!(MdId);
id_type!(MdStringId);
id_type!(
    /// An index into [`MetadataTable::kinds`].
    MdKindId
);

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

impl Metadata {
    #[inline]
    fn kind(&self) -> Option<NodeKind> {
        if let Self::Node(node) = self { Some(node.kind) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub kind: NodeKind,
    pub distinct: bool,
    is_wide: bool,
    slots: Span,
}

impl Node {
    fn new(kind: NodeKind, distinct: bool, SlotSpan { span, is_wide }: SlotSpan) -> Self {
        Self { kind, distinct, is_wide, slots: span }
    }

    #[inline(always)]
    fn span(self) -> SlotSpan {
        SlotSpan { span: self.slots, is_wide: self.is_wide }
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
    /// The kind of each item again, which is quicker to search and stays in the cache.
    node_kinds: Arena<MdId, Option<NodeKind>>,
    slot_pool: SlotPool,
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
            node_kinds: Arena::default(),
            slot_pool: SlotPool::default(),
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
        self.strings.item_count() + self.slot_pool.bytes()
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
        self.node_kinds[id]
    }

    pub fn nodes_of(&self, is_wanted: impl Fn(NodeKind) -> bool) -> Vec<MdId> {
        let kinds = self.ids().zip(self.node_kinds.items());
        kinds.filter(|(_, kind)| kind.is_some_and(&is_wanted)).map(|(id, _)| id).collect()
    }

    /// The fields in the order of [`NodeKind::fields`], then any [elements](NodeKind::elements).
    #[inline]
    pub fn slots(&self, id: MdId) -> Slots<'_> {
        self.as_node(id).map_or(Slots::NONE, |node| self.slots_of(node))
    }

    #[inline(always)]
    pub fn slots_of(&self, node: Node) -> Slots<'_> {
        self.slot_pool.get(node.span())
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (MdId, &Metadata)> {
        self.items.iter()
    }

    /// The elements of a `DIExpression`; none for anything else.
    #[inline]
    pub fn expression(&self, id: MdId) -> &[Slot] {
        match self.slots(id) {
            Slots::Wide(slots) if self.kind_of(id) == Some(NodeKind::Expression) => slots,
            _ => &[],
        }
    }

    /// The members of a tuple; none for anything else.
    #[inline]
    pub fn elements(&self, id: MdId) -> impl ExactSizeIterator<Item = Option<MdId>> {
        let tuple = self.as_node(id).filter(|node| node.kind == NodeKind::Tuple);
        tuple.map_or(Slots::NONE, |node| self.slots_of(node)).iter().map(Slot::reference)
    }

    #[inline]
    pub fn element(&self, id: MdId, index: usize) -> Option<MdId> {
        let tuple = self.as_node(id).filter(|node| node.kind == NodeKind::Tuple)?;
        self.slots_of(tuple).get(index)?.reference()
    }

    /// A field of a debug-info node; zero if it has no such field.
    #[inline(always)]
    pub fn field(&self, id: MdId, field: Field) -> Slot {
        self.as_node(id).map_or(Slot(0), |node| self.slots_of(node).field(node.kind, field))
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
        self.node_kinds.push(item.kind());
        self.items.push(item)
    }

    pub fn string(&mut self, text: &[u8]) -> MdId {
        let string = self.make_string(text);
        self.add(string)
    }

    /// A string, for [`Self::add`] or [`Self::set`].
    pub fn make_string(&mut self, text: &[u8]) -> Metadata {
        Metadata::String(self.strings.push(text))
    }

    pub fn value(&mut self, constant: Value) -> MdId {
        self.add(Metadata::Value(constant))
    }

    pub fn tuple(&mut self, elements: impl IntoIterator<Item = impl Into<Slot>>) -> MdId {
        let slots: Vec<Slot> = elements.into_iter().map(Into::into).collect();
        let node = self.make_node(NodeKind::Tuple, false, &slots);
        self.add(node)
    }

    /// A debug-info node with these fields, and zero in the others.
    pub fn node(&mut self, kind: NodeKind, distinct: bool, fields: &[(Field, Slot)]) -> MdId {
        let node = self.make_node(kind, distinct, &vec![Slot(0); kind.fields().len()]);
        let id = self.add(node);
        fields.iter().for_each(|&(field, slot)| self.set_field(id, field, slot));
        id
    }

    /// A node of all its slots, for [`Self::add`] or [`Self::set`].
    #[inline]
    pub fn make_node(&mut self, kind: NodeKind, distinct: bool, slots: &[Slot]) -> Metadata {
        let span = match kind {
            NodeKind::Expression => self.slot_pool.push_wide(slots),
            _ => self.slot_pool.push(slots),
        };
        Metadata::Node(Node::new(kind, distinct, span))
    }

    /// The expression for what lies behind the pointer that another gives.
    pub fn make_dereferenced(&mut self, expression: MdId) -> Metadata {
        /// A fragment, which ends its expression, with its offset and size.
        const FRAGMENT_LEN: usize = 3;
        let mut slots = self.expression(expression).to_vec();
        let fragment =
            slots.len().checked_sub(FRAGMENT_LEN).filter(|&at| slots[at].0 == operator::FRAGMENT);
        slots.insert(fragment.unwrap_or(slots.len()), Slot(operator::DEREF));
        self.make_node(NodeKind::Expression, false, &slots)
    }

    /// Changes what an id stands for, wherever it is used.
    pub fn set(&mut self, id: MdId, item: Metadata) {
        self.node_kinds[id] = item.kind();
        self.items[id] = item;
    }

    pub fn set_slot(&mut self, id: MdId, position: usize, slot: Slot) {
        if let Metadata::Node(node) = &mut self.items[id] {
            let span = self.slot_pool.set(node.span(), position, slot);
            *node = Node::new(node.kind, node.distinct, span);
        }
    }

    /// Gives a tuple or an expression any number of new elements.
    pub fn set_slots(&mut self, id: MdId, slots: &[Slot]) {
        if let Some(node) = self.as_node(id) {
            self.items[id] = self.make_node(node.kind, node.distinct, slots);
        }
    }

    /// Does nothing if the node has no such field.
    pub fn set_field(&mut self, id: MdId, field: Field, slot: Slot) {
        if let Some(position) = self.kind_of(id).and_then(|kind| kind.position(field)) {
            self.set_slot(id, position, slot);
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

/// Merging a copy of the table.
impl MetadataTable {
    pub fn added_since(&self, start: BranchPoint) -> usize {
        self.len() - start.metadata
    }

    /// Adds what `copy` has gained.
    pub fn append(&mut self, copy: &Self, new: &Renumbering) {
        let mut slots = Vec::new();
        for &item in &copy.items.items()[new.start.metadata..] {
            let item = match item {
                Metadata::String(text) => self.make_string(&copy.strings[text]),
                Metadata::Value(value) => Metadata::Value(new.value(value)),
                Metadata::Node(node) => {
                    slots.clear();
                    slots.extend(copy.slots_of(node).iter());
                    for (position, slot) in slots.iter_mut().enumerate() {
                        if node.kind.sort_at(position).is_reference() {
                            *slot = slot.reference().map(|id| new.metadata(id)).into();
                        }
                    }
                    self.make_node(node.kind, node.distinct, &slots)
                }
            };
            self.add(item);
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

#[inline]
pub(crate) fn is_sized(kind: NodeKind) -> bool {
    use NodeKind::*;
    matches!(
        kind,
        BasicType | FixedPointType | StringType | DerivedType | SubrangeType | CompositeType
    )
}

/// Whether a type has a size or an offset that is no constant.
#[inline]
pub(crate) fn has_size_expression(metadata: &MetadataTable, id: MdId) -> bool {
    metadata.kind_of(id).is_some_and(is_sized)
        && SIZES.iter().any(|&(_, expression)| metadata.field(id, expression) != Slot(0))
}
