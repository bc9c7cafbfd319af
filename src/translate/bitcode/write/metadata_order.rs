//! Which metadata is written, and in what order.
//!
//! Both steps follow the ids, which is the order of the nodes in memory. A producer writes most
//! nodes after their operands, so few need a walk.

use crate::translate::catalog::{FieldSpec, NodeKind, Sort};
use crate::translate::dialect::Dialect;
use crate::translate::model::{MdId, Metadata, MetadataTable, Node, Slot, Value};

/// In the order that LLVM reads fastest.
#[derive(Default)]
pub(super) struct MetadataOrder {
    strings: Vec<MdId>,
    pub constants: Vec<MdId>,
    distinct: Vec<MdId>,
    /// Each after its operands, unless they form a cycle.
    uniqued: Vec<MdId>,
}

impl MetadataOrder {
    /// All that `roots` lead to, apart from the constants that are not to be written.
    pub fn of(
        metadata: &MetadataTable,
        dialect: Dialect,
        roots: Vec<bool>,
        is_written: impl Fn(Value) -> bool,
    ) -> Self {
        let fields = NodeKind::ALL.iter().map(|&kind| written_references(kind, dialect)).collect();
        let mut graph = Graph { metadata, fields, unplaced: roots, looks_ahead: Vec::new() };
        graph.spread();
        let mut order = Self::default();
        for id in metadata.ids() {
            if !std::mem::take(&mut graph.unplaced[id.index()]) {
                continue;
            }
            match metadata[id] {
                Metadata::String(_) => order.strings.push(id),
                Metadata::Value(value) => order.constants.extend(is_written(value).then_some(id)),
                Metadata::Node(Node { distinct: true, .. }) => order.distinct.push(id),
                _ if graph.looks_ahead[id.index()] => graph.place_operands_first(id, &mut order),
                _ => order.uniqued.push(id),
            }
        }
        order
    }

    pub fn concat(self) -> Vec<MdId> {
        [self.strings, self.constants, self.distinct, self.uniqued].concat()
    }
}

struct Graph<'m> {
    metadata: &'m MetadataTable,
    /// For each kind of node, the positions of the fields that are written as references.
    fields: Vec<Vec<usize>>,
    /// By index: whether it is used and has no place in the order yet.
    unplaced: Vec<bool>,
    /// By index: whether it refers to something with a higher id.
    looks_ahead: Vec<bool>,
}

impl Graph<'_> {
    #[inline(always)]
    fn for_each_operand(
        metadata: &MetadataTable,
        fields: &[Vec<usize>],
        node: MdId,
        mut visit: impl FnMut(Slot),
    ) {
        let Some(kind) = metadata.kind_of(node) else { return };
        let slots = metadata.slots(node);
        for &position in &fields[kind as usize] {
            visit(slots.at(position));
        }
        if kind.elements() == Some(Sort::Ref) {
            slots.starting_at(kind.fields().len()).for_each(visit);
        }
    }

    /// Marks what the marked nodes lead to.
    fn spread(&mut self) {
        self.looks_ahead = vec![false; self.unplaced.len()];
        let mut passed_over = Vec::new();
        for turn in self.metadata.ids().rev() {
            let mut next = self.unplaced[turn.index()].then_some(turn);
            while let Some(node) = next {
                let mut highest = 0;
                Self::for_each_operand(self.metadata, &self.fields, node, |operand| {
                    // With no branch for `null`, which marks the node itself again.
                    let index = (operand.0 as usize).checked_sub(1).unwrap_or(node.index());
                    highest = highest.max(index);
                    let was_marked = std::mem::replace(&mut self.unplaced[index], true);
                    if (index > turn.index()) & !was_marked {
                        passed_over.push(MdId::new(index));
                    }
                });
                self.looks_ahead[node.index()] = highest > node.index();
                next = passed_over.pop();
            }
        }
    }

    fn place_operands_first(&mut self, root: MdId, order: &mut MetadataOrder) {
        enum Visit {
            Enter(MdId),
            Leave(MdId),
        }
        let is_uniqued = |id| self.metadata.as_node(id).is_some_and(|node| !node.distinct);
        let mut waiting = vec![Visit::Enter(root)];
        self.unplaced[root.index()] = true;
        while let Some(visit) = waiting.pop() {
            match visit {
                Visit::Leave(node) => order.uniqued.push(node),
                Visit::Enter(node) if std::mem::take(&mut self.unplaced[node.index()]) => {
                    waiting.push(Visit::Leave(node));
                    Self::for_each_operand(self.metadata, &self.fields, node, |operand| {
                        if let Some(operand) = operand.reference()
                            && self.unplaced[operand.index()]
                            && is_uniqued(operand)
                        {
                            waiting.push(Visit::Enter(operand));
                        }
                    });
                }
                Visit::Enter(_) => {}
            }
        }
    }
}

fn written_references(kind: NodeKind, dialect: Dialect) -> Vec<usize> {
    let is_written = |spec: &FieldSpec| match spec.sort {
        // An enumerator's record holds the number itself.
        Sort::Bound if kind == NodeKind::Enumerator => false,
        sort => sort.is_reference() && spec.releases.contains(dialect.release()),
    };
    (0..kind.fields().len()).filter(|&position| is_written(&kind.fields()[position])).collect()
}
