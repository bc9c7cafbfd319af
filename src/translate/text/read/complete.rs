//! What is left to do when the text ends: every draft becomes the real thing.

use super::debug_records::is_debug_intrinsic;
use super::symbols::SymbolId;
use super::{Parser, Places};
use crate::Pointers;
use crate::error::Result;
use crate::translate::catalog::{
    AttrKind, Intrinsic, NodeKind, RESERVED_PREFIX, Release, releases,
};
use crate::translate::model::{
    Align, Arena, AttrListId, AttrSlot, Attribute, ConstKind, Function, Global, GlobalId,
    GlobalKind, InputMap, Linkage, Module, Type, TypeId, Value, ValueKind, Visibility,
    fitting_signatures, mangle,
};
use crate::translate::verify::{check_constant_nesting, check_spelling, containment_fault};

impl Parser<'_> {
    /// Refuses the names that nothing defines, and puts the globals in the order of bitcode.
    pub(super) fn resolve_names(&mut self) -> Result<(Places, Vec<GlobalId>)> {
        let undefined =
            [self.types.named.first_undefined(), self.metadata.numbered.first_undefined()];
        if let Some(first_use) = undefined.into_iter().flatten().min() {
            return Err(self.undefined(first_use));
        }
        if let Some(first_use) = self.globals.comdats.first_undefined() {
            return Err(self.error_at(first_use, "this comdat is not defined"));
        }
        check_spelling(&self.module.types)?;
        check_constant_nesting(&self.module)?;
        if let Some((error, holder)) = containment_fault(&self.module.types) {
            let symbol = self.types.named.all().iter().find(|it| Some(it.item) == holder);
            return Err(self.place(symbol.map_or(self.here(), |it| it.mention as usize), error));
        }
        self.find_late_taken_blocks();
        let implied = self.declare_intrinsics()?;
        let mut drafts = std::mem::take(&mut self.module.globals);
        // Only the intrinsics that calls have declared are without a definition, and unused now.
        let mut new_ids = vec![GlobalId::new(0); drafts.len()];
        let mut places = Places::default();
        let definitions = &mut self.globals.definitions;
        definitions.sort_by_key(|definition| match drafts[definition.id].kind {
            GlobalKind::Variable(_) => 0,
            GlobalKind::Function(_) => 1,
            GlobalKind::Alias { .. } => 2,
            GlobalKind::IFunc { .. } => 3,
        });
        let blank =
            Global::new(b"", TypeId::VOID, TypeId::VOID, GlobalKind::Function(Function::default()));
        for definition in definitions.iter() {
            let mut global = std::mem::replace(&mut drafts[definition.id], blank.clone());
            let is_intrinsic = global.is_intrinsic() && global.is_declaration();
            if is_intrinsic && let Some(name) = mangled_name(&self.module, &global) {
                global = global.renamed(&name);
            }
            let is_same = |&other: &GlobalId| {
                let other = &self.module.globals[other];
                is_intrinsic && (other.ty, other.value_type) == (global.ty, global.value_type)
            };
            if let Some(same) = self.module.find_global(global.name()).filter(is_same) {
                new_ids[definition.id.index()] = same;
                continue;
            }
            let is_debug = global.name().strip_prefix(b"llvm.dbg.").is_some_and(is_debug_intrinsic);
            let id = self.module.add_global(global);
            new_ids[definition.id.index()] = id;
            places.globals.push((definition.offset, definition.first_instruction));
            if is_intrinsic && is_debug {
                self.module.remove_global(id);
            }
        }
        for draft in implied {
            new_ids[draft.index()] = self.module.add_global(blank.clone());
            self.module.remove_global(new_ids[draft.index()]);
        }
        self.renumber(&new_ids)?;
        places.instructions = std::mem::take(&mut self.instruction_offsets);
        Ok((places, new_ids))
    }

    /// A call of an intrinsic declares it. Gives the drafts that stood for those.
    fn declare_intrinsics(&mut self) -> Result<Vec<GlobalId>> {
        let mut implied = Vec::new();
        for (index, symbol) in self.globals.symbols.all().iter().enumerate() {
            let id = GlobalId::new(index);
            if !symbol.is_defined {
                if Intrinsic::of_symbol(self.module.globals[id].name()).is_none() {
                    return Err(self.undefined(symbol.mention as usize));
                }
                implied.push(id);
            }
        }
        if implied.is_empty() {
            return Ok(implied);
        }
        let mut declared: InputMap<(GlobalId, TypeId), GlobalId> = InputMap::default();
        for id in self.module.globals.ids() {
            let Some(mut body) = self.module.globals[id].body_mut().map(std::mem::take) else {
                continue;
            };
            for inst in body.insts.ids() {
                let Some(call) = body.call(inst) else { continue };
                let callee = body.operands(inst)[0].as_global();
                let Some(callee) = callee.filter(|id| implied.binary_search(id).is_ok()) else {
                    continue;
                };
                let key = (callee, call.function_type);
                let own = *declared.entry(key).or_insert_with(|| self.declare_like(key.0, key.1));
                body.operands_mut(inst)[0] = own.into();
            }
            if let Some(place) = self.module.globals[id].body_mut() {
                *place = body;
            }
        }
        Ok(implied)
    }

    fn declare_like(&mut self, draft: GlobalId, function_type: TypeId) -> GlobalId {
        let like = &self.module.globals[draft];
        let kind = GlobalKind::Function(Function::default());
        let id = self.module.globals.push(Global::new(like.name(), like.ty, function_type, kind));
        let offset = self.globals.symbols[SymbolId::new(draft.index())].mention;
        self.globals.add_declaration(id, offset);
        id
    }

    /// Gives each use of a global its new id, and each `blockaddress` its block.
    fn renumber(&mut self, new_ids: &[GlobalId]) -> Result<()> {
        let mut drafts = std::mem::take(&mut self.module.constants);
        self.module.constants.bytes = std::mem::take(&mut drafts.bytes);
        let mut constants: Vec<Value> = Vec::with_capacity(drafts.len());
        let new = |constants: &[Value], value: Value| match value.kind() {
            ValueKind::Const(id) => constants[id.index()],
            ValueKind::Global(id) => new_ids[id.index()].into(),
            _ => value,
        };
        let mut operands = Vec::new();
        for id in drafts.ids() {
            let mut kind = drafts[id].kind;
            if let ConstKind::BlockAddress(index) = kind {
                let (at, block) = self.taken_blocks.blocks[index.index()];
                kind = ConstKind::BlockAddress(block.ok_or_else(|| self.undefined(at))?);
            }
            operands.clear();
            operands.extend(drafts.operands(id).iter().map(|&operand| new(&constants, operand)));
            let is_gone = |value: &Value| {
                value.as_global().is_some_and(|id| self.module.globals[id].is_removed())
            };
            if operands.iter().any(is_gone) {
                return Err(
                    self.error("a constant refers to an intrinsic, which can only be called")
                );
            }
            constants.push(self.module.constants.intern(drafts[id].ty, kind, &operands));
        }
        self.module.map_constant_uses(|value| new(&constants, value));
        Ok(())
    }

    /// Gives functions, calls and variables their attributes, and instructions their locations.
    pub(super) fn resolve_drafts(&mut self, release: Release, new_ids: &[GlobalId]) -> Result<()> {
        let lists = self.attribute_lists(release)?;
        for definition in
            self.globals.definitions.iter().filter(|it| it.attributes != AttrListId::EMPTY)
        {
            let set = self
                .module
                .attributes
                .slot(lists[definition.attributes.index()], AttrSlot::Function);
            if let Some(variable) =
                self.module.globals[new_ids[definition.id.index()]].as_variable_mut()
            {
                variable.attributes = set;
            }
        }
        let mut globals: Arena<GlobalId, Global> = std::mem::take(&mut self.module.globals);
        for global in globals.items_mut() {
            let is_hidden =
                global.visibility != Visibility::Default && global.linkage != Linkage::ExternWeak;
            // Text leaves it unsaid there.
            global.dso_local |=
                releases!(7).contains(release) && (global.linkage.is_local() || is_hidden);
            let GlobalKind::Function(function) = &mut global.kind else { continue };
            function.attributes = lists[function.attributes.index()];
            let attributes = &mut self.module.attributes;
            // A function's alignment can stand among its attributes.
            if let Some(&Attribute::Int(kind, bytes)) =
                attributes.find(function.attributes, AttrSlot::Function, AttrKind::Align)
            {
                global.align = Align::from_bytes(bytes);
                function.attributes =
                    attributes.edit(function.attributes, AttrSlot::Function, |set| {
                        set.retain(|attribute| attribute.kind() != Some(kind));
                    });
            }
            let Some(body) = &mut function.body else { continue };
            for call in body.calls_mut() {
                call.attributes = lists[call.attributes.index()];
            }
            for location in body.locations.items_mut() {
                match self.real_location(*location) {
                    Some(real) => *location = real,
                    None => self.has_old_debug_info = true,
                }
            }
        }
        self.module.globals = globals;
        let metadata = &mut self.module.metadata;
        for &(expression, dereferenced) in &self.dereferenced {
            if metadata.kind_of(expression) == Some(NodeKind::Expression) {
                self.allowance.spend(metadata.slots(expression).len())?;
                let node = metadata.make_dereferenced(expression);
                metadata.set(dereferenced, node);
            }
        }
        let is_tuple = |&node: &_| metadata.kind_of(node) == Some(NodeKind::Tuple);
        self.has_old_debug_info |= metadata.named(b"llvm.dbg.cu").iter().any(is_tuple);
        Ok(())
    }
}

/// An intrinsic's name with the suffixes for its types, which text may leave out or get wrong.
/// `None` if its name is right in some release, or if the right one is not certain.
fn mangled_name(module: &Module, global: &Global) -> Option<Vec<u8>> {
    let types = &module.types;
    let intrinsic = Intrinsic::of_symbol(global.name())?;
    let is_bare = global.name().len() == RESERVED_PREFIX.len() + intrinsic.name().len();
    let forms = fitting_signatures(types, intrinsic, types.as_function(global.value_type)?);
    // Releases differ in how they spell the others.
    let is_certain = |&ty: &TypeId| match types[types.scalar(ty)] {
        Type::Int(_) | Type::Float(_) => true,
        Type::Pointer { .. } => module.pointers == Pointers::Opaque,
        _ => false,
    };
    let mut names = Vec::new();
    for form in &forms {
        if !form.is_exact || !is_bare && !form.overloads.iter().all(is_certain) {
            return None;
        }
        names.push(mangle(types, intrinsic, &form.overloads));
    }
    names.iter().all(|name| name != global.name()).then(|| names.into_iter().next())?
}
