//! Puts each substitute in its type's place wherever the type describes memory, and states the
//! alignments that were left to the layout.

use super::substitutes::{Form, Substitutes};
use crate::error::{Error, Result};
use crate::translate::catalog::{Architecture, AttrKind};
use crate::translate::dialect::Target;
use crate::translate::model::{
    Access, Align, Arena, AttrListId, Attribute, Body, ConstKind, Constant, FastMap, GlobalId,
    Inst, InstId, Module, Op, Type, TypeId, Value, touch_by,
};
use crate::translate::rewrite::{Builder, Editor};

/// An aggregate whose members would move is loaded and stored member by member, up to this size.
const LARGEST_SPLIT_ACCESS: u64 = 1 << 20;

pub(super) struct Repair<'a> {
    target: &'a Target,
    substitutes: &'a Substitutes<'a>,
    attribute_lists: FastMap<AttrListId, AttrListId>,
    initializers: FastMap<Value, Value>,
    /// Whether any attribute names a type that has a substitute.
    changes_attributes: bool,
}

impl<'a> Repair<'a> {
    /// Repairs the constants and the globals, and is then ready for the bodies.
    pub fn start(
        module: &mut Module,
        target: &'a Target,
        substitutes: &'a Substitutes<'a>,
    ) -> Result<Self> {
        let has_substitute = |attribute: &Attribute| matches!(*attribute, Attribute::Type(_, ty) if substitutes.get(ty).is_some());
        let mut repair = Self {
            changes_attributes: module.attributes.any(has_substitute),
            target,
            substitutes,
            attribute_lists: FastMap::default(),
            initializers: FastMap::default(),
        };
        if substitutes.replaces_any {
            module.replace_constants(|module, value| repair.constant_address(module, value))?;
        }
        for id in module.global_ids() {
            if let Err(error) = repair.global(module, id) {
                target.defer(module, id, error)?;
            }
        }
        Ok(repair)
    }

    fn refusal(&self, module: &Module, what: &str, ty: TypeId) -> Error {
        let construct = format!("{what} `{}`", module.types.display(ty));
        self.target.refusal_because(&construct, "the type has another layout there")
    }

    fn global(&mut self, module: &mut Module, id: GlobalId) -> Result<()> {
        if let Some(list) = module.globals[id].as_function().map(|function| function.attributes) {
            let list = self.attributes(module, list);
            module.globals[id]
                .as_function_mut()
                .into_iter()
                .for_each(|function| function.attributes = list);
        }
        let Some(substitute) = self.substitutes.get(module.globals[id].value_type) else {
            return Ok(());
        };
        module.globals[id].value_type = substitute.ty;
        let Some(initializer) =
            module.globals[id].as_variable().map(|variable| variable.initializer)
        else {
            return Ok(());
        };
        let initializer = initializer.map(|value| self.initializer(module, value)).transpose()?;
        let global = &mut module.globals[id];
        global.align.get_or_insert(substitute.align);
        global
            .as_variable_mut()
            .into_iter()
            .for_each(|variable| variable.initializer = initializer);
        Ok(())
    }

    /// The constant as one of its type's substitute.
    fn initializer(&mut self, module: &mut Module, value: Value) -> Result<Value> {
        let ty = module.type_of_constant(value);
        let Some((substitute, id)) =
            self.substitutes.get(ty).filter(|substitute| substitute.ty != ty).zip(value.as_const())
        else {
            return Ok(value);
        };
        if let Some(&known) = self.initializers.get(&value) {
            return Ok(known);
        }
        let zeroed = |module: &mut Module| {
            let fields: Vec<_> = module.types[substitute.ty].parts().collect();
            fields.into_iter().map(|field| module.null(field)).collect::<Vec<_>>()
        };
        let (kind, members) = (module.constants[id].kind, module.constants.operands(id).to_vec());
        let members = match (&substitute.form, kind) {
            (_, ConstKind::Null | ConstKind::Undef | ConstKind::Poison) => {
                return Ok(module.constants.intern(substitute.ty, kind, &[]));
            }
            (Form::Padded, _) => vec![value, zeroed(module)[1]],
            (Form::Bytes, _) => {
                return self
                    .bytes(module, value, substitute.ty)
                    .ok_or_else(|| self.refusal(module, "a constant of type", ty));
            }
            (Form::Array, ConstKind::Aggregate) => members
                .into_iter()
                .map(|member| self.initializer(module, member))
                .collect::<Result<_>>()?,
            (Form::Fields(places), ConstKind::Aggregate) => {
                let mut fields = zeroed(module);
                for (&place, member) in places.iter().zip(members) {
                    fields[place as usize] = self.initializer(module, member)?;
                }
                fields
            }
            _ => return Err(self.refusal(module, "a constant of type", ty)),
        };
        let padded = module.aggregate(substitute.ty, &members);
        self.initializers.insert(value, padded);
        Ok(padded)
    }

    /// A number as the array `bytes_type`.
    fn bytes(&self, module: &mut Module, number: Value, bytes_type: TypeId) -> Option<Value> {
        let Constant { ty, kind, .. } = module.constants[number.as_const()?];
        let mut bytes = match kind {
            ConstKind::WideInt(words) => module.constants.bytes[words].to_vec(),
            ConstKind::Int(word) => word.to_le_bytes().to_vec(),
            ConstKind::Float(words) => words.map(u64::to_le_bytes).concat(),
            _ => return None,
        };
        bytes.resize(self.substitutes.source.store_size(&module.types, ty) as usize, 0);
        if self.substitutes.source.big_endian {
            bytes.reverse();
        }
        bytes.resize(module.types.member_count(bytes_type)? as usize, 0);
        let data = module.constants.bytes.intern(&bytes);
        Some(module.constants.intern(bytes_type, ConstKind::Data(data), &[]))
    }

    fn constant_address(&self, module: &mut Module, value: Value) -> Result<Value> {
        let Some(id) = value.as_const() else { return Ok(value) };
        let Constant {
            ty, kind: ConstKind::Expr { op: Op::Gep { source }, flags, in_range }, ..
        } = module.constants[id]
        else {
            return Ok(value);
        };
        let mut operands = module.constants.operands(id).to_vec();
        let op = self.address(module, source, &mut operands)?;
        Ok(module.constants.intern(ty, ConstKind::Expr { op, flags, in_range }, &operands))
    }

    /// Turns the operands of a `getelementptr` over `source` into those of one over its substitute.
    fn address(&self, module: &mut Module, source: TypeId, operands: &mut [Value]) -> Result<Op> {
        let mut ty = source;
        for index in operands.iter_mut().skip(2) {
            let Some(substitute) = self.substitutes.get(ty) else { break };
            let member = if module.types.as_struct(ty).is_some() {
                module.field_index(*index).unwrap_or(0)
            } else {
                0
            };
            match &substitute.form {
                Form::Same => break,
                Form::Array => {}
                Form::Fields(places) => {
                    let place = places.get(member as usize).copied().unwrap_or(0);
                    *index = module.int(module.type_of_constant(*index), place.into());
                }
                Form::Padded | Form::Bytes => {
                    return Err(self.refusal(module, "a `getelementptr` into", ty));
                }
            }
            ty = module.types.member(ty, member).unwrap_or(TypeId::VOID);
        }
        Ok(Op::Gep { source: self.substitutes.in_memory(source) })
    }

    /// `byval(T)` and its kin.
    fn attributes(&mut self, module: &mut Module, list: AttrListId) -> AttrListId {
        let (substitutes, architecture) = (self.substitutes, self.target.triple.architecture);
        let least_slot =
            if architecture == Architecture::X86_64 { size_of::<u64>() as u64 } else { 1 };
        *self.attribute_lists.entry(list).or_insert_with(|| {
            let sets = module.attributes.slots(list).map(|(_, set)| module.attributes.set(set));
            if !sets.flatten().any(|attribute| matches!(attribute, Attribute::Type(..))) {
                return list;
            }
            module.attributes.edit_all(list, |_, set| {
                let mut align = None;
                for attribute in set.iter_mut() {
                    if let Attribute::Type(kind, ty) = attribute
                        && let Some(substitute) = substitutes.get(*ty)
                    {
                        *ty = substitute.ty;
                        // On 32-bit x86 the type's alignment has no say.
                        align = (*kind == AttrKind::ByVal && architecture != Architecture::X86)
                            .then_some(substitute.align);
                    }
                }
                if set.iter().all(|attribute| attribute.kind() != Some(AttrKind::Align)) {
                    set.extend(align.map(|align| {
                        Attribute::Int(AttrKind::Align, align.bytes().max(least_slot))
                    }));
                }
            })
        })
    }

    /// Whether [`Self::body`] would change anything, for each function.
    pub fn find_changing(&self, module: &Module) -> Arena<GlobalId, bool> {
        if self.changes_attributes || self.substitutes.moves_any_member {
            return Arena::filled(module.globals.len(), true);
        }
        let has_substitute: Vec<_> =
            module.types.ids().map(|ty| self.substitutes.get(ty).is_some()).collect();
        module.find_bodies(&|body| {
            touch_by(body.insts.items(), |inst| inst.ty);
            body.insts
                .items()
                .iter()
                .fold(false, |any, inst| any | may_change(inst, &has_substitute))
        })
    }

    pub fn body(&mut self, module: &mut Module, body: &mut Body) -> Result<()> {
        let (mut splits, changes_attributes) = (false, self.changes_attributes);
        for call in body.calls.ids().take_while(|_| changes_attributes) {
            body[call].attributes = self.attributes(module, body[call].attributes);
        }
        for inst in body.insts.ids() {
            let mut op = body[inst].op;
            match &mut op {
                Op::Alloca { allocated, align, .. } => {
                    *align = align
                        .or(self.substitutes.get(*allocated).map(|substitute| substitute.align));
                    *allocated = self.substitutes.in_memory(*allocated);
                }
                Op::Gep { source } if self.substitutes.in_memory(*source) != *source => {
                    op = self.address(module, *source, body.operands_mut(inst))?;
                }
                Op::Load(access) | Op::Store(access) => {
                    let ty = accessed_type(module, body, inst);
                    access.align = access
                        .align
                        .or_else(|| self.substitutes.get(ty).map(|substitute| substitute.align));
                    splits |= module.types.is_aggregate(ty) && self.substitutes.moves_members(ty);
                }
                Op::VaArg if self.substitutes.get(body[inst].ty).is_some() => {
                    return Err(self.refusal(module, "a `va_arg` of", body[inst].ty));
                }
                _ => continue,
            }
            body[inst].op = op;
        }
        if splits {
            self.split_accesses(&mut Builder::new(&mut Editor::new(module, body), self.target))
        } else {
            Ok(())
        }
    }

    fn split_accesses(&self, b: &mut Builder) -> Result<()> {
        while let Some(inst) = b.advance() {
            let (Op::Load(access) | Op::Store(access)) = b.body[inst].op else { continue };
            let ty = accessed_type(b.module, b.body, inst);
            if !self.substitutes.moves_members(ty) {
                continue;
            }
            if self.substitutes.source.size(&b.module.types, ty) > LARGEST_SPLIT_ACCESS {
                return Err(self.refusal(b.module, "a load or store of the whole of", ty));
            }
            let (pointer, stored) = (b.operand(0), b.body.operands(inst).get(1).copied());
            let loaded = self.access_members(b, ty, pointer, access, stored);
            b.module.check_work()?;
            if stored.is_some() { b.remove() } else { b.replace(loaded) }
        }
        Ok(())
    }

    /// Stores `stored`, or else loads a `ty` and gives it.
    fn access_members(
        &self,
        b: &mut Builder,
        ty: TypeId,
        pointer: Value,
        access: Access,
        stored: Option<Value>,
    ) -> Value {
        if !self.substitutes.moves_members(ty) {
            return match stored {
                Some(value) => b.emit(Op::Store(access), TypeId::VOID, &[pointer, value]),
                None => b.emit(Op::Load(access), ty, &[pointer]),
            };
        }
        let (source, types) = (self.substitutes.source, &b.module.types);
        let members: Vec<_> = match types[ty] {
            Type::Array { element, len } => {
                let stride = source.size(types, element);
                (0..len).take_while(|_| stride > 0).map(|index| (element, index * stride)).collect()
            }
            _ => types[ty]
                .parts()
                .zip(source.struct_layout(types, ty).offsets.iter().copied())
                .collect(),
        };
        let mut whole = b.module.undef(ty);
        for (index, (member, offset)) in (0..).zip(members) {
            if b.module.check_work().is_err() {
                break;
            }
            let bytes = b.module.int(TypeId::I64, offset.into());
            let place = b.offset(TypeId::I8, pointer, bytes);
            let align = access
                .align
                .map(|align| Align::from_log2((align.bytes() | offset).trailing_zeros() as u8));
            let part = stored.map(|value| b.extract_value(value, &[index]));
            let loaded = self.access_members(b, member, place, Access { align, ..access }, part);
            if stored.is_none() {
                whole = b.insert_value(whole, loaded, &[index]);
            }
        }
        whole
    }
}

#[inline]
fn may_change(inst: &Inst, has_substitute: &[bool]) -> bool {
    let source = if let Op::Gep { source } = inst.op { source } else { TypeId::VOID };
    let allocated =
        if let Op::Alloca { allocated, .. } = inst.op { allocated } else { TypeId::VOID };
    let is_unaligned = matches!(inst.op, Op::Load(Access { align: None, .. }))
        | matches!(inst.op, Op::Store(Access { align: None, .. }));
    let is_va_arg = matches!(inst.op, Op::VaArg);
    is_unaligned | is_va_arg | has_substitute[source.index()] | has_substitute[allocated.index()]
}

fn accessed_type(module: &Module, body: &Body, inst: InstId) -> TypeId {
    body.operands(inst).get(1).map_or(body[inst].ty, |&stored| module.type_of(body, stored))
}
