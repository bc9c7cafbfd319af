//! Finds what the globals and named metadata lead to.

use super::metadata_order::MetadataOrder;
use crate::error::{Result, fail};
use crate::translate::dialect::Dialect;
use crate::translate::model::{
    Attachment, AttrListId, Attribute, Body, ByValue, ConstId, ConstKind, DebugKind, DebugRecord,
    Global, InstId, Location, MdId, Metadata, Module, Op, TypeId, Value, ValueKind,
};
use crate::translate::verify::Visitor;

/// What is used, by index.
pub(crate) struct Uses<'m> {
    pub(super) module: &'m Module,
    pub(super) dialect: Dialect,
    pub(super) types: Vec<bool>,
    /// The operands that have been dealt with.
    pub(super) seen_values: ByValue<bool>,
    pub(super) kinds: Vec<bool>,
    lists: Vec<bool>,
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
            metadata_roots: vec![false; module.metadata.len()],
            metadata_order: Vec::new(),
            dangling: Vec::with_capacity(module.constants.len()),
            uses_removed: false,
        };
        for id in module.constants.ids() {
            uses.dangling
                .push(module.constants.operands(id).iter().any(|&value| uses.dangles(value)));
        }
        uses
    }

    /// Looks at every instruction, where no verifier has.
    pub(super) fn of(module: &'m Module, dialect: Dialect) -> Result<Self> {
        let mut uses = Self::new(module, dialect);
        for (_, global) in module.live_globals() {
            let mut insts = Vec::new();
            if let Some(body) = global.body() {
                insts.extend(body.inst_ids());
                for &inst in &insts {
                    uses.instruction_metadata(body, inst);
                }
            }
            uses.global(global, &insts)?;
        }
        Ok(uses)
    }

    /// Adds what another has found in other globals.
    pub fn merge(&mut self, other: &Self) {
        for (own, others) in [
            (&mut self.types, &other.types),
            (&mut self.kinds, &other.kinds),
            (&mut self.lists, &other.lists),
            (&mut self.metadata_roots, &other.metadata_roots),
        ] {
            add_all(own, others);
        }
        for id in self.module.constants.ids() {
            *self.seen_values.get_mut(id) |= other.seen_values.get(id);
        }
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
            self.root(scope);
            inlined_at.into_iter().for_each(|node| self.root(node));
        }
        self.attachments(body.attachments_of(id));
    }

    fn debug_record(&mut self, record: &DebugRecord) {
        self.root(record.variable);
        record.expression.into_iter().for_each(|node| self.root(node));
        if let DebugKind::Assign { id, address_expression } = record.kind {
            self.root(id);
            self.root(address_expression);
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
        value.as_metadata().into_iter().for_each(|id| self.root(id));
    }

    #[inline]
    fn ty(&mut self, ty: TypeId) {
        self.types[ty.index()] = true;
    }

    #[inline]
    fn attachments(&mut self, attachments: &[Attachment]) {
        for attachment in attachments {
            self.kinds[attachment.kind.index()] = true;
            self.root(attachment.node);
        }
    }

    #[inline]
    fn attribute_list(&mut self, list: AttrListId) {
        self.lists[list.index()] = true;
    }

    #[inline]
    fn root(&mut self, id: MdId) {
        self.metadata_roots[id.index()] = true;
    }

    /// Adds `extra`, named metadata, and what the things found so far are made of.
    pub(super) fn close(&mut self, extra: Option<Value>) {
        let module = self.module;
        self.values(extra.into_iter());
        for &node in module.metadata.named.iter().flat_map(|named| &named.nodes) {
            self.root(node);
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
        let lists = self.attribute_lists();
        let sets = lists.iter().flat_map(|&list| module.attributes.slots(list));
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

    /// Apart from the empty one.
    pub(super) fn attribute_lists(&self) -> Vec<AttrListId> {
        let all = (0..self.lists.len()).map(AttrListId::new);
        all.filter(|&list| self.lists[list.index()] && list != AttrListId::EMPTY).collect()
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

impl Visitor for Uses<'_> {
    fn global(&mut self, global: &Global, samples: &[InstId]) -> Result<()> {
        self.ty(global.ty);
        self.ty(global.value_type);
        self.attachments(&global.attachments);
        self.values(global.operands());
        if let Some(function) = global.as_function() {
            self.attribute_list(function.attributes);
        }
        if let Some(body) = global.body() {
            self.seen_values.enter(body, true);
            for &inst in samples {
                self.instruction(body, inst);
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

    fn metadata(&mut self, items: &dyn Fn() -> Vec<bool>, kinds: &[bool]) {
        add_all(&mut self.metadata_roots, &items());
        add_all(&mut self.kinds, kinds);
    }
}

fn add_all(set: &mut [bool], others: &[bool]) {
    for (own, other) in set.iter_mut().zip(others) {
        *own |= other;
    }
}
