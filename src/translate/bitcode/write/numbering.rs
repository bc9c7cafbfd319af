//! Finds what the globals and named metadata lead to, and gives it the numbers of the file.

use crate::Pointers;
use crate::error::{Result, fail};
use crate::translate::catalog::{NodeKind, Sort};
use crate::translate::dialect::Dialect;
use crate::translate::model::{
    Attachment, AttrListId, Attribute, Body, ByValue, ConstId, ConstKind, DebugKind, DebugRecord,
    Global, Id, InstId, Location, MdId, Metadata, Module, Node, Op, TypeId, Value, ValueKind,
};

/// The number of what is not written.
const UNUSED: u32 = u32::MAX;

/// Each `_order` lists things as the file has them.
#[derive(Default)]
pub(super) struct Numbering {
    pub type_order: Vec<TypeId>,
    pub constant_order: Vec<ConstId>,
    /// Strings, constants, distinct nodes, and then the other nodes, each after its operands
    /// where it can be: the order that LLVM reads fastest.
    pub metadata_order: Vec<MdId>,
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
    pub fn of(module: &Module, dialect: Dialect, extra: Option<Value>) -> Result<Self> {
        let mut uses = Uses::new(module, dialect);
        uses.values(extra.into_iter());
        module.live_globals().try_for_each(|(_, global)| uses.global(global))?;
        module
            .metadata
            .named
            .iter()
            .flat_map(|named| &named.nodes)
            .for_each(|&node| uses.metadata(node));
        uses.close();

        let mut numbers = Self { used_kinds: uses.kinds, ..Self::default() };
        numbers.type_order = type_order(module, uses.types);
        numbers.constant_order =
            module.constants.ids().filter(|&id| uses.seen_values.get(id)).collect();
        numbers.constant_order.sort_by_key(|&id| match module.constants.operands(id) {
            [] => (false, Some(module.constants[id].ty)),
            _ => (true, None),
        });
        numbers.metadata_order = uses.metadata_order.concat();
        numbers.attribute_list_order = uses.list_order;

        let globals = module.global_ids();
        numbers.types = positions(&numbers.type_order, module.types.len());
        numbers.values = ByValue::new(module, UNUSED);
        let constants = numbers.constant_order.iter().map(|&id| Value::from(id));
        let values = globals.iter().map(|&id| id.into()).chain(constants);
        for (number, value) in (0..).zip(values) {
            numbers.values.set(value, number);
        }
        for (number, &id) in (0..).zip(&numbers.metadata_order) {
            numbers.values.set(id, number);
        }
        numbers.attribute_lists =
            positions(&numbers.attribute_list_order, module.attributes.list_count());
        numbers.value_count = (globals.len() + numbers.constant_order.len()) as u32;
        Ok(numbers)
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

/// The parts of [`Numbering::metadata_order`].
enum Group {
    Strings,
    Constants,
    Distinct,
    Uniqued,
}

/// What is used, by index.
struct Uses<'m> {
    module: &'m Module,
    dialect: Dialect,
    types: Vec<bool>,
    /// The operands that have been dealt with.
    seen_values: ByValue<bool>,
    kinds: Vec<bool>,
    lists: Vec<bool>,
    list_order: Vec<AttrListId>,
    seen_metadata: Vec<bool>,
    metadata_order: [Vec<MdId>; 4],
    /// The uniqued nodes that are being walked, each with its next slot.
    path: Vec<(MdId, usize)>,
    /// The constants that hold a removed global, which only metadata may still have.
    dangling: Vec<bool>,
    uses_removed: bool,
}

impl<'m> Uses<'m> {
    fn new(module: &'m Module, dialect: Dialect) -> Self {
        let mut uses = Self {
            module,
            dialect,
            types: vec![false; module.types.len()],
            seen_values: ByValue::new(module, false),
            kinds: vec![false; module.metadata.kinds.len()],
            lists: vec![false; module.attributes.list_count()],
            list_order: Vec::new(),
            seen_metadata: vec![false; module.metadata.len()],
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

    fn global(&mut self, global: &Global) -> Result<()> {
        self.ty(global.ty);
        self.ty(global.value_type);
        self.attachments(&global.attachments);
        self.values(global.operands());
        if let Some(function) = global.as_function() {
            self.attribute_list(function.attributes);
        }
        if let Some(body) = global.body() {
            body.prefetch_all();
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
    fn next_unseen(&self, node: MdId, from: usize) -> Option<(usize, MdId)> {
        let metadata = &self.module.metadata;
        let kind = metadata.kind_of(node)?;
        let is_written = |position: usize| match kind.fields().get(position) {
            // An enumerator's record holds the number itself.
            Some(spec) if spec.sort == Sort::Bound && kind == NodeKind::Enumerator => false,
            Some(spec) => {
                spec.sort.is_reference() && spec.releases.contains(self.dialect.release())
            }
            None => kind.elements() == Some(Sort::Ref),
        };
        let slots = metadata.slots(node).iter().enumerate().skip(from);
        let mut references = slots.filter_map(|(position, slot)| {
            Some((position, slot.reference().filter(|_| is_written(position))?))
        });
        references.find(|(_, id)| !self.seen_metadata[id.index()])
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

    /// Adds what the things found so far are made of.
    fn close(&mut self) {
        let module = self.module;
        let mut done = 0;
        while let Some(&node) = self.metadata_order[Group::Distinct as usize].get(done) {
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
