//! Turns a typed module into an opaque one.

use super::Declared;
use super::facts::TypeFacts;
use crate::Pointers;
use crate::error::Result;
use crate::translate::catalog::{AttrKind, ELEMENT_TYPED};
use crate::translate::model::{
    AttrListId, AttrSlot, Attribute, Body, CastOp, ConstKind, Constant, FastMap, InstId, Module,
    Op, TypeId, Types, Value, remangle,
};
use crate::translate::rewrite::Editor;

/// Makes every pointer opaque, and returns the types that symbols and structs had.
pub(crate) fn erase(module: &mut Module) -> Result<Declared> {
    module.for_each_body(|module, _, body| {
        body.insts.ids().for_each(|inst| add_element_types(module, body, inst));
        Ok(())
    })?;
    let mut facts = TypeFacts::default();
    facts.update(&mut module.types);
    let erased: Vec<_> = module.types.ids().map(|ty| facts[ty].erased).collect();
    let mut declared = Declared::default();
    declared.remember(module, |ty| ty);
    module.pointers = Pointers::Opaque;
    replace_types(module, &erased)?;
    Ok(declared)
}

impl Declared {
    /// Adds the types of the module's symbols and struct fields, each as `typed` maps it.
    pub fn remember(&mut self, module: &Module, typed: impl Fn(TypeId) -> TypeId) {
        let types = &module.types;
        self.symbols.extend(module.live_globals().map(|(id, it)| (id, typed(it.value_type))));
        let structs = types.ids().filter(|&id| types[id].is_identified_struct());
        self.bodies.extend(structs.map(|id| (id, types[id].parts().map(&typed).collect())));
    }
}

/// States with `elementtype` the pointees that give a call its meaning.
fn add_element_types(module: &mut Module, body: &mut Body, inst: InstId) {
    let Some(mut list) = body.call(inst).map(|call| call.attributes) else { return };
    for param in element_typed_params(module, body.operands(inst)[0]) {
        let argument = body.arguments(inst).get(param);
        let pointee =
            argument.and_then(|&pointer| module.types.pointee(module.type_of(body, pointer)));
        if let Some(pointee) = pointee {
            list = module.attributes.edit(list, AttrSlot::Param(param), |attributes| {
                attributes.push(Attribute::Type(AttrKind::ElementType, pointee));
            });
        }
    }
    body.call_mut(inst).into_iter().for_each(|call| call.attributes = list);
}

fn element_typed_params(module: &Module, callee: Value) -> Vec<usize> {
    if let Some(ConstKind::InlineAsm(asm)) = module.constants.kind_of(callee) {
        let constraints = module.constants.bytes[asm.constraints].split(|&byte| byte == b',');
        let is_indirect = |constraint: &[u8]| match constraint {
            [b'*', ..] | [b'=' | b'+', b'*', ..] => Some(true),
            // A direct output, a clobber and a label take no argument.
            [b'=' | b'~' | b'!', ..] => None,
            _ => Some(false),
        };
        return constraints
            .filter_map(is_indirect)
            .enumerate()
            .filter_map(|(param, is)| is.then_some(param))
            .collect();
    }
    let intrinsic = module.intrinsic(callee);
    ELEMENT_TYPED.iter().filter(|row| Some(row.0) == intrinsic).map(|row| row.1).collect()
}

/// What stands for each type, by its index, once `replace` has had its say on each of its parts.
pub(crate) fn map_types(
    module: &mut Module,
    replace: impl Fn(&Types, TypeId) -> Option<TypeId>,
) -> Vec<TypeId> {
    let mut mapped: Vec<TypeId> = Vec::new();
    for id in module.types.ids() {
        let ty = &module.types[id];
        mapped.push(match replace(&module.types, id) {
            Some(new) => new,
            None if ty.is_identified_struct() => id,
            None => {
                let new = ty.map_parts(|part| mapped.get(part.index()).copied().unwrap_or(part));
                module.types.intern(new)
            }
        });
    }
    mapped
}

/// Replaces each type by its entry in `new_types`, everywhere. Casts that then do nothing are
/// dropped, and intrinsics are renamed for their new types.
pub(crate) fn replace_types(module: &mut Module, new_types: &[TypeId]) -> Result<()> {
    let new = |ty: TypeId| new_types.get(ty.index()).copied().unwrap_or(ty);
    let merged = rename_intrinsics(module, new);
    for id in module.types.ids() {
        if let Some(body) =
            module.types.as_struct(id).filter(|body| body.name.is_some() && !body.opaque)
        {
            let (fields, packed): (Vec<_>, _) =
                (body.fields.iter().map(|&ty| new(ty)).collect(), body.packed);
            module.types.set_body(id, &fields, packed);
        }
    }
    let lists = replace_in_attributes(module, new);
    for global in module.globals.items_mut() {
        (global.ty, global.value_type) = (new(global.ty), new(global.value_type));
        if let Some(function) = global.as_function_mut() {
            function.attributes = lists[function.attributes.index()];
        }
    }
    module.replace_constants(|module, value| {
        Ok(merged.get(&value).copied().unwrap_or_else(|| replace_in_constant(module, value, new)))
    })?;
    module.for_each_body(|module, _, body| {
        body.args.iter_mut().for_each(|arg| arg.ty = new(arg.ty));
        for inst in body.insts.items_mut() {
            inst.ty = new(inst.ty);
            inst.op.explicit_type_mut().into_iter().for_each(|ty| *ty = new(*ty));
        }
        for call in body.calls_mut() {
            call.function_type = new(call.function_type);
            call.attributes = lists[call.attributes.index()];
        }
        drop_idle_casts(module, body);
        Ok(())
    })
}

/// Returns each declaration that has become a repeat, with the one that stands for it.
fn rename_intrinsics(module: &mut Module, new: impl Fn(TypeId) -> TypeId) -> FastMap<Value, Value> {
    let mut merged = FastMap::default();
    for id in module.global_ids() {
        let global = &module.globals[id];
        let (old_type, new_type) = (global.value_type, new(global.value_type));
        if !global.is_intrinsic() || old_type == new_type {
            continue;
        }
        let name = remangle(&module.types, global.name(), old_type, new_type);
        match module.find_global(&name) {
            Some(same) if same != id && new(module.globals[same].value_type) == new_type => {
                module.remove_global(id);
                merged.insert(id.into(), same.into());
            }
            _ => module.rename_global(id, &name),
        }
    }
    merged
}

fn replace_in_attributes(module: &mut Module, new: impl Fn(TypeId) -> TypeId) -> Vec<AttrListId> {
    let attributes = &mut module.attributes;
    let changes =
        |attribute: &Attribute| matches!(*attribute, Attribute::Type(_, ty) if new(ty) != ty);
    let lists = (0..attributes.list_count()).map(AttrListId::new);
    lists
        .map(|list| {
            if !attributes.slots(list).any(|(_, set)| attributes.set(set).iter().any(changes)) {
                return list;
            }
            attributes.edit_all(list, |_, set| {
                for attribute in set {
                    if let Attribute::Type(_, ty) = attribute {
                        *ty = new(*ty);
                    }
                }
            })
        })
        .collect()
}

fn replace_in_constant(module: &mut Module, value: Value, new: impl Fn(TypeId) -> TypeId) -> Value {
    let Some(id) = value.as_const() else { return value };
    let Constant { ty, kind: old_kind, .. } = module.constants[id];
    let (operands, mut kind) = (module.constants.operands(id), old_kind);
    match &mut kind {
        ConstKind::Expr { op: Op::Cast(CastOp::BitCast), .. }
            if module.type_of_constant(operands[0]) == new(ty) =>
        {
            return operands[0];
        }
        ConstKind::Expr { op: Op::Gep { source: named }, .. } => *named = new(*named),
        ConstKind::InlineAsm(asm) => asm.function_type = new(asm.function_type),
        _ => {}
    }
    if new(ty) == ty && kind == old_kind {
        return value;
    }
    let operands = operands.to_vec();
    module.constants.intern(new(ty), kind, &operands)
}

fn drop_idle_casts(module: &mut Module, body: &mut Body) {
    let mut editor = Editor::new(module, body);
    while let Some(inst) = editor.advance() {
        let inst = editor.body[inst];
        if inst.op == Op::Cast(CastOp::BitCast) && editor.type_of(editor.operand(0)) == inst.ty {
            editor.replace(editor.operand(0));
        }
    }
}
