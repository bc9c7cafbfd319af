//! Finds what the globals and named metadata lead to.

use super::metadata_order::MetadataOrder;
use crate::error::{Result, fail};
use crate::translate::dialect::Dialect;
use crate::translate::model::{
    Attachment, AttrListId, Attribute, Body, ByValue, ConstId, ConstKind, DebugKind, DebugRecord,
    Global, InstId, Location, MdId, Metadata, Module, Op, TypeId, Value, ValueKind,
};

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
    /// What code and globals refer to directly.
    metadata_roots: Vec<bool>,
    pub(super) metadata_order: Vec<MdId>,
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
            metadata_roots: vec![false; module.metadata.len()],
            metadata_order: Vec::new(),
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

    /// `samples` are instructions of its body that, with those of earlier bodies, use every type,
    /// list of attributes and value of the module that the body does.
    pub fn global(&mut self, global: &Global, samples: impl Iterator<Item = InstId>) -> Result<()> {
        self.ty(global.ty);
        self.ty(global.value_type);
        self.attachments(&global.attachments);
        self.values(global.operands());
        if let Some(function) = global.as_function() {
            self.attribute_list(function.attributes);
        }
        if let Some(body) = global.body() {
            self.seen_values.enter(body, true);
            for inst in samples {
                self.instruction(body, inst);
            }
            if body.has_metadata() {
                body.inst_ids().for_each(|inst| self.instruction_metadata(body, inst));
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
                self.ty(body[call].function_type);
                self.attribute_list(body[call].attributes);
            }
            _ => {}
        }
        self.values(body.operands(id).iter().copied());
    }

    #[inline]
    fn instruction_metadata(&mut self, body: &Body, id: InstId) {
        if let Op::Debug(record) = body[id].op {
            self.debug_record(&body.debug_records[record]);
        }
        if let Some(&Location { scope, inlined_at, .. }) = body.location_of(id) {
            self.metadata(scope);
            inlined_at.into_iter().for_each(|node| self.metadata(node));
        }
        self.attachments(body.attachments_of(id));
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
        self.metadata_roots[id.index()] = true;
    }

    /// Adds `extra`, named metadata, and what the things found so far are made of.
    pub(super) fn close(&mut self, extra: Option<Value>) {
        let module = self.module;
        self.values(extra.into_iter());
        for &node in module.metadata.named.iter().flat_map(|named| &named.nodes) {
            self.metadata(node);
        }
        let roots = std::mem::take(&mut self.metadata_roots);
        let is_written = |value| !self.dangles(value);
        let order = MetadataOrder::of(&module.metadata, self.dialect, roots, is_written);
        self.values(order.constants.iter().filter_map(|&id| module.metadata.as_value(id)));
        self.metadata_order = order.concat();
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
