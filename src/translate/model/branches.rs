//! Threads add to copies of a module's tables, which are then merged.
//!
//! Each copy serves a run of functions. Merged in the order of those, the additions get the ids that
//! one thread would have given them.

use super::{
    AttrListId, AttrSetId, Attribute, Body, ConstId, ConstKind, Constant, DebugKind, Global,
    GlobalId, MdId, Module, TypeId, Value, ValueKind,
};

/// How large the tables were when they were copied.
#[derive(Clone, Copy)]
pub(crate) struct BranchPoint {
    types: usize,
    globals: usize,
    constants: usize,
    attribute_sets: usize,
    attribute_lists: usize,
    pub(super) metadata: usize,
    work: usize,
}

/// The ids that a copy's additions have in the module that took them over.
pub(crate) struct Renumbering {
    pub(super) start: BranchPoint,
    types: Vec<TypeId>,
    globals: Vec<Value>,
    constants: Vec<Value>,
    attribute_sets: Vec<AttrSetId>,
    attribute_lists: Vec<AttrListId>,
    /// Metadata is not interned, so it only moves.
    metadata_shift: usize,
}

impl Module {
    pub fn branch_point(&self) -> BranchPoint {
        BranchPoint {
            types: self.types.len(),
            globals: self.globals.len(),
            constants: self.constants.len(),
            attribute_sets: self.attributes.set_count(),
            attribute_lists: self.attributes.list_count(),
            metadata: self.metadata.len(),
            work: self.constants.work,
        }
    }

    /// The first step of a merge. Among the types that `copy` has gained is no identified struct.
    pub fn merge_types(&mut self, copy: &Self, start: BranchPoint) -> Renumbering {
        let mut new = Renumbering {
            start,
            types: Vec::new(),
            globals: Vec::new(),
            constants: Vec::with_capacity(copy.constants.len() - start.constants),
            attribute_sets: Vec::new(),
            attribute_lists: Vec::new(),
            metadata_shift: 0,
        };
        for index in start.types..copy.types.len() {
            let ty = copy.types[TypeId::new(index)].map_parts(|part| new.ty(part));
            new.types.push(self.types.intern(ty));
        }
        new
    }

    /// The second step, for constants and attributes. Metadata is left for `MetadataTable::append`.
    pub fn merge_values(&mut self, copy: &Self, new: &mut Renumbering) {
        let work = self.constants.work + copy.constants.work - new.start.work;
        self.merge_constants(copy, new);
        self.constants.work = work;
        self.merge_attributes(copy, new);
    }

    fn merge_constants(&mut self, copy: &Self, new: &mut Renumbering) {
        let mut operands = Vec::new();
        for id in (new.start.constants..copy.constants.len()).map(ConstId::new) {
            let Constant { ty, mut kind, .. } = copy.constants[id];
            let mut intern = |bytes| self.constants.bytes.intern(&copy.constants.bytes[bytes]);
            match &mut kind {
                ConstKind::WideInt(bytes) | ConstKind::Data(bytes) => *bytes = intern(*bytes),
                ConstKind::InlineAsm(asm) => {
                    asm.function_type = new.ty(asm.function_type);
                    asm.text = intern(asm.text);
                    asm.constraints = intern(asm.constraints);
                }
                ConstKind::Expr { op, .. } => {
                    if let Some(source) = op.explicit_type_mut() {
                        *source = new.ty(*source);
                    }
                }
                _ => {}
            }
            operands.clear();
            operands.extend(copy.constants.operands(id).iter().map(|&old| new.value(old)));
            new.constants.push(self.constants.intern(new.ty(ty), kind, &operands));
        }
    }

    fn merge_attributes(&mut self, copy: &Self, new: &mut Renumbering) {
        for index in new.start.attribute_sets..copy.attributes.set_count() {
            let mut set = copy.attributes.set(AttrSetId::new(index)).to_vec();
            for attribute in &mut set {
                if let Attribute::Type(_, ty) = attribute {
                    *ty = new.ty(*ty);
                }
            }
            new.attribute_sets.push(self.attributes.intern_set(set));
        }
        for index in new.start.attribute_lists..copy.attributes.list_count() {
            let slots = copy.attributes.slots(AttrListId::new(index)).map(|(slot, set)| {
                (slot, renumbered(&new.attribute_sets, new.start.attribute_sets, set.index(), set))
            });
            let list = self.attributes.intern_list(slots);
            new.attribute_lists.push(list);
        }
    }
}

#[inline]
fn renumbered<T: Copy>(new: &[T], start: usize, index: usize, old: T) -> T {
    new.get(index.wrapping_sub(start)).copied().unwrap_or(old)
}

impl Renumbering {
    /// Says what the next of the copy's new globals stands for.
    pub fn add_global(&mut self, id: GlobalId) {
        self.globals.push(id.into());
    }

    /// Says how many items of metadata the module will have when the copy's are appended.
    pub fn put_metadata_at(&mut self, len: usize) {
        self.metadata_shift = len - self.start.metadata;
    }

    #[inline]
    pub fn ty(&self, ty: TypeId) -> TypeId {
        renumbered(&self.types, self.start.types, ty.index(), ty)
    }

    #[inline]
    pub(super) fn metadata(&self, id: MdId) -> MdId {
        let is_added = id.index() >= self.start.metadata;
        MdId::new(id.index() + if is_added { self.metadata_shift } else { 0 })
    }

    #[inline]
    pub(super) fn value(&self, value: Value) -> Value {
        match value.kind() {
            ValueKind::Const(id) => {
                renumbered(&self.constants, self.start.constants, id.index(), value)
            }
            ValueKind::Global(id) => {
                renumbered(&self.globals, self.start.globals, id.index(), value)
            }
            ValueKind::Metadata(id) => self.metadata(id).into(),
            _ => value,
        }
    }

    /// Renumbers the body and the attachments of one of the copy's functions.
    pub fn apply(&self, function: &mut Global) {
        for attachment in &mut function.attachments {
            attachment.node = self.metadata(attachment.node);
        }
        let Some(body) = function.body_mut() else { return };
        body.prefetch();
        // Most operands stay, and this tells so with no branch on their sort.
        let mut first_added = [usize::MAX; Value::SORTS];
        let BranchPoint { globals, constants, metadata, .. } = self.start;
        for first in [
            GlobalId::new(globals).into(),
            ConstId::new(constants).into(),
            MdId::new(metadata).into(),
        ] {
            let (sort, index) = Value::sort_and_index(first);
            first_added[sort] = index;
        }
        body.map_operands(|value| {
            let (sort, index) = value.sort_and_index();
            if index < first_added[sort] { value } else { self.value(value) }
        });
        if !self.types.is_empty() {
            for arg in &mut body.args {
                arg.ty = self.ty(arg.ty);
            }
            for inst in body.insts.items_mut() {
                inst.ty = self.ty(inst.ty);
                if let Some(ty) = inst.op.explicit_type_mut() {
                    *ty = self.ty(*ty);
                }
            }
        }
        if !(self.types.is_empty() && self.attribute_lists.is_empty()) {
            let (lists, start) = (&self.attribute_lists, self.start.attribute_lists);
            for call in body.calls_mut() {
                call.function_type = self.ty(call.function_type);
                call.attributes =
                    renumbered(lists, start, call.attributes.index(), call.attributes);
            }
        }
        if self.metadata_shift > 0 {
            self.move_metadata(body);
        }
    }

    fn move_metadata(&self, body: &mut Body) {
        for location in body.locations.items_mut() {
            location.scope = self.metadata(location.scope);
            location.inlined_at = location.inlined_at.map(|call| self.metadata(call));
        }
        for attachment in body.attachments.items_mut() {
            attachment.node = self.metadata(attachment.node);
        }
        for record in body.debug_records.items_mut() {
            record.variable = self.metadata(record.variable);
            record.expression = record.expression.map(|node| self.metadata(node));
            if let DebugKind::Assign { id, address_expression } = &mut record.kind {
                *id = self.metadata(*id);
                *address_expression = self.metadata(*address_expression);
            }
        }
    }
}
