//! Finds what the globals and named metadata lead to.

use crate::error::{Result, fail};
use crate::translate::catalog::{FieldSpec, NodeKind, Sort};
use crate::translate::dialect::Dialect;
use crate::translate::model::{
    Attachment, AttrListId, Attribute, Body, ByValue, ConstId, ConstKind, DebugKind, DebugRecord,
    Global, InstId, Location, MdId, Metadata, Module, Node, Op, PREFETCHED_ITEMS, TypeId, Value,
    ValueKind,
};

/// The parts of the metadata's order.
enum Group {
    Strings,
    Constants,
    Distinct,
    Uniqued,
}

/// What is used, by index.
pub(crate) struct Uses<'m> {
    pub(super) module: &'m Module,
    pub(super) dialect: Dialect,
    pub(super) types: Vec<bool>,
    /// The operands that have been dealt with.
    pub(super) seen_values: ByValue<bool>,
    pub(super) kinds: Vec<bool>,
    lists: Vec<bool>,
    pub(super) list_order: Vec<AttrListId>,
    seen_metadata: Vec<bool>,
    /// For each kind of node, a bit for each field that is written as a reference.
    references: Vec<u32>,
    pub(super) metadata_order: [Vec<MdId>; 4],
    /// The uniqued nodes that are being walked, each with its next slot.
    path: Vec<(MdId, usize)>,
    /// The constants that hold a removed global, which only metadata may still have.
    dangling: Vec<bool>,
    uses_removed: bool,
}

impl<'m> Uses<'m> {
    pub fn new(module: &'m Module, dialect: Dialect) -> Self {
        let mut uses = Self {
            module,
            dialect,
            types: vec![false; module.types.len()],
            seen_values: ByValue::new(module, false),
            kinds: vec![false; module.metadata.kinds.len()],
            lists: vec![false; module.attributes.list_count()],
            list_order: Vec::new(),
            seen_metadata: vec![false; module.metadata.len()],
            references: NodeKind::ALL.iter().map(|&kind| references(kind, dialect)).collect(),
            metadata_order: Default::default(),
            path: Vec::new(),
            dangling: Vec::with_capacity(module.constants.len()),
            uses_removed: false,
        };
        uses.lists[AttrListId::EMPTY.index()] = true;
        for id in module.constants.ids() {
            uses.dangling
                .push(module.constants.operands(id).iter().any(|&value| uses.dangles(value)));
        }
        uses
    }

    #[inline]
    fn dangles(&self, value: Value) -> bool {
        match value.kind() {
            ValueKind::Global(id) => self.module.globals[id].is_removed(),
            ValueKind::Const(id) => self.dangling[id.index()],
            ValueKind::Metadata(id) => {
                matches!(self.module.metadata[id], Metadata::Value(inner) if self.dangles(inner))
            }
            _ => false,
        }
    }

    pub fn global(&mut self, global: &Global) -> Result<()> {
        self.ty(global.ty);
        self.ty(global.value_type);
        self.attachments(&global.attachments);
        self.values(global.operands());
        if let Some(function) = global.as_function() {
            self.attribute_list(function.attributes);
        }
        if let Some(body) = global.body() {
            self.seen_values.enter(body, true);
            for &block in &body.layout {
                for &inst in body.insts_of(block) {
                    self.instruction(body, inst);
                }
            }
        }
        if self.uses_removed {
            fail!(
                Unsupported,
                "{} uses a global that dialect {} cannot have",
                global.display_name(),
                self.dialect
            );
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self, body: &Body, id: InstId) {
        let inst = &body[id];
        self.ty(inst.ty);
        match inst.op {
            Op::Gep { source: ty } | Op::Alloca { allocated: ty, .. } => self.ty(ty),
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                self.ty(call.function_type);
                self.attribute_list(call.attributes);
            }
            Op::Debug(record) => self.debug_record(&body.debug_records[record]),
            _ => {}
        }
        if let Some(&Location { scope, inlined_at, .. }) = body.location_of(id) {
            self.metadata(scope);
            inlined_at.into_iter().for_each(|node| self.metadata(node));
        }
        self.attachments(body.attachments_of(id));
        self.values(body.operands(id).iter().copied());
    }

    fn debug_record(&mut self, record: &DebugRecord) {
        self.metadata(record.variable);
        record.expression.into_iter().for_each(|node| self.metadata(node));
        if let DebugKind::Assign { id, address_expression } = record.kind {
            self.metadata(id);
            self.metadata(address_expression);
        }
    }

    #[inline]
    fn values(&mut self, values: impl Iterator<Item = Value>) {
        for value in values {
            if !self.seen_values.get(value) {
                self.first_use(value);
            }
        }
    }

    #[inline(never)]
    fn first_use(&mut self, value: Value) {
        self.seen_values.set(value, true);
        self.uses_removed |= self.dangles(value);
        value.as_metadata().into_iter().for_each(|id| self.metadata(id));
    }

    #[inline]
    fn ty(&mut self, ty: TypeId) {
        self.types[ty.index()] = true;
    }

    #[inline]
    fn attachments(&mut self, attachments: &[Attachment]) {
        for attachment in attachments {
            self.kinds[attachment.kind.index()] = true;
            self.metadata(attachment.node);
        }
    }

    #[inline]
    fn attribute_list(&mut self, list: AttrListId) {
        if !std::mem::replace(&mut self.lists[list.index()], true) {
            self.list_order.push(list);
        }
    }

    #[inline]
    fn metadata(&mut self, id: MdId) {
        if !self.seen_metadata[id.index()] {
            self.discover(id);
            self.walk();
        }
    }

    fn discover(&mut self, id: MdId) {
        self.seen_metadata[id.index()] = true;
        let group = match self.module.metadata[id] {
            Metadata::String(_) => Group::Strings,
            Metadata::Value(value) if self.dangles(value) => return,
            Metadata::Value(value) => {
                self.values([value].into_iter());
                Group::Constants
            }
            Metadata::Node(Node { distinct: true, .. }) => Group::Distinct,
            Metadata::Node(_) => return self.path.push((id, 0)),
        };
        self.metadata_order[group as usize].push(id);
    }

    /// The first reference from slot `from` on that is written and has not been seen.
    #[inline(always)]
    fn next_unseen(&self, node: MdId, from: usize) -> Option<(usize, MdId)> {
        let metadata = &self.module.metadata;
        let kind = metadata.kind_of(node)?;
        let slots = metadata.slots(node);
        let unseen = |position: usize| {
            let id = slots[position].reference().filter(|id| !self.seen_metadata[id.index()])?;
            Some((position, id))
        };
        let mut fields = self.references[kind as usize] & u32::MAX.unbounded_shl(from as u32);
        while fields != 0 {
            if let found @ Some(_) = unseen(fields.trailing_zeros() as usize) {
                return found;
            }
            fields &= fields - 1;
        }
        kind.elements().filter(|&sort| sort == Sort::Ref)?;
        (from.max(kind.fields().len())..slots.len()).find_map(unseen)
    }

    fn walk(&mut self) {
        while let Some((node, from)) = self.path.pop() {
            match self.next_unseen(node, from) {
                Some((position, operand)) => {
                    self.path.push((node, position + 1));
                    self.discover(operand);
                }
                None => self.metadata_order[Group::Uniqued as usize].push(node),
            }
        }
    }

    /// Adds `extra`, named metadata, and what the things found so far are made of.
    pub(super) fn close(&mut self, extra: Option<Value>) {
        let module = self.module;
        self.values(extra.into_iter());
        for &node in module.metadata.named.iter().flat_map(|named| &named.nodes) {
            self.metadata(node);
        }
        let mut done = 0;
        while let Some(&node) = self.metadata_order[Group::Distinct as usize].get(done) {
            if done % PREFETCHED_ITEMS == 0 {
                let ahead = &self.metadata_order[Group::Distinct as usize][done..];
                module.metadata.prefetch(&ahead[..ahead.len().min(PREFETCHED_ITEMS)]);
            }
            let mut from = 0;
            while let Some((position, operand)) = self.next_unseen(node, from) {
                self.metadata(operand);
                from = position + 1;
            }
            done += 1;
        }
        for id in module.constants.ids().rev() {
            if self.seen_values.get(id) {
                self.constant_parts(id);
            }
        }
        let sets = self.list_order.iter().flat_map(|&list| module.attributes.slots(list));
        for attribute in sets.flat_map(|(_, set)| module.attributes.set(set)) {
            if let Attribute::Type(_, ty) = attribute {
                self.types[ty.index()] = true;
            }
        }
        let mut work: Vec<_> = module.types.ids().filter(|id| self.types[id.index()]).collect();
        while let Some(ty) = work.pop() {
            work.extend(
                module.types[ty]
                    .parts()
                    .filter(|part| !std::mem::replace(&mut self.types[part.index()], true)),
            );
        }
    }

    fn constant_parts(&mut self, id: ConstId) {
        let constants = &self.module.constants;
        self.ty(constants[id].ty);
        self.values(constants.operands(id).iter().copied());
        match constants[id].kind {
            ConstKind::Expr { op: Op::Gep { source }, .. } => self.ty(source),
            ConstKind::InlineAsm(asm) => self.ty(asm.function_type),
            _ => {}
        }
    }
}

fn references(kind: NodeKind, dialect: Dialect) -> u32 {
    let is_written = |spec: &FieldSpec| match spec.sort {
        // An enumerator's record holds the number itself.
        Sort::Bound if kind == NodeKind::Enumerator => false,
        sort => sort.is_reference() && spec.releases.contains(dialect.release()),
    };
    kind.fields().iter().rev().fold(0, |bits, spec| bits << 1 | u32::from(is_written(spec)))
}
