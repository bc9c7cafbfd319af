//! The module: its tables and its symbols.

use std::ops::Range;
use std::sync::Arc;

use super::{
    Arena, AttrSlot, Attribute, Attributes, Body, BundleTag, Comdat, ComdatId, Constants, Function,
    Global, GlobalId, GlobalKind, InputMap, InternedLists, MdId, MetadataTable, Summary, SyncScope,
    TypeId, Types, Value, ValueKind,
};
use crate::Pointers;
use crate::error::{Error, Result, fail};
use crate::translate::catalog::module_flags::{KEY, MODULE_FLAGS, VALUE};
use crate::translate::catalog::{Intrinsic, Release};
use crate::translate::threads::Threads;

#[derive(Clone, Debug)]
pub(crate) struct Module {
    /// The major release whose rules the input follows, or a guess if the producer does not say.
    pub source_release: u32,
    /// How pointers are spelt now; the stage that changes them updates it.
    pub pointers: Pointers,
    pub source_filename: Vec<u8>,
    pub triple: String,
    pub data_layout: String,
    pub inline_asm: Vec<u8>,
    /// In the order of the text. Assembly that none of them covers has no properties.
    pub asm_properties: Vec<AsmProperties>,
    pub types: Types,
    pub constants: Constants,
    pub attributes: Attributes,
    pub metadata: MetadataTable,
    /// Includes removed ones: walk [`Module::global_ids`].
    pub globals: Arena<GlobalId, Global>,
    pub comdats: Arena<ComdatId, Comdat>,
    pub sync_scopes: InternedLists<SyncScope, u8>,
    pub bundle_tags: InternedLists<BundleTag, u8>,
    /// If it was compiled for link-time optimisation.
    pub summary: Option<Box<Summary>>,
    /// How many instructions, and operands and words of constants, may be made in all. A few bytes
    /// of input can ask for millions.
    pub work_limit: usize,
    pub instructions_made: usize,
    /// Those that may work on it.
    pub threads: Threads,
    symbols: InputMap<Arc<[u8]>, GlobalId>,
}

/// What a part of a module's assembly is assembled for, which LLVM 23 brought.
#[derive(Clone, Debug)]
pub(crate) struct AsmProperties {
    /// Within [`Module::inline_asm`].
    pub text: Range<usize>,
    pub pairs: Vec<AsmProperty>,
}

/// A key, such as `target_cpu`, with its value.
pub(crate) type AsmProperty = (Vec<u8>, Vec<u8>);

impl Module {
    /// The module's assembly in parts, each with its properties.
    pub fn asm_fragments(&self) -> Vec<(&[u8], &[AsmProperty])> {
        let (mut fragments, mut end) = (Vec::new(), 0);
        for AsmProperties { text, pairs } in &self.asm_properties {
            fragments.push((&self.inline_asm[end..text.start], &[][..]));
            fragments.push((&self.inline_asm[text.clone()], pairs));
            end = text.end;
        }
        fragments.push((&self.inline_asm[end..], &[]));
        fragments.retain(|(text, _)| !text.is_empty());
        fragments
    }

    pub fn new(source_release: u32, pointers: Pointers) -> Self {
        let mut sync_scopes = InternedLists::default();
        sync_scopes.intern(b"singlethread");
        sync_scopes.intern(b"");
        Self {
            source_release,
            pointers,
            source_filename: Vec::new(),
            triple: String::new(),
            data_layout: String::new(),
            inline_asm: Vec::new(),
            asm_properties: Vec::new(),
            types: Types::default(),
            constants: Constants::default(),
            attributes: Attributes::default(),
            metadata: MetadataTable::default(),
            globals: Arena::default(),
            comdats: Arena::default(),
            sync_scopes,
            bundle_tags: InternedLists::default(),
            summary: None,
            work_limit: usize::MAX,
            instructions_made: 0,
            threads: Threads::default(),
            symbols: InputMap::default(),
        }
    }

    /// A copy of the tables and the globals, but with no body, no metadata and no index of the names.
    pub fn without_bodies(&self) -> Self {
        let mut globals = Arena::default();
        *globals.items_mut() = self.globals.items().iter().map(Global::without_body).collect();
        Self {
            triple: self.triple.clone(),
            data_layout: self.data_layout.clone(),
            types: self.types.clone(),
            constants: self.constants.clone(),
            attributes: self.attributes.clone(),
            globals,
            threads: self.threads,
            ..Self::new(self.source_release, self.pointers)
        }
    }

    /// The release whose rules the input follows.
    pub fn source(&self) -> Release {
        Release::major(self.source_release.try_into().unwrap_or(u16::MAX))
    }

    pub fn find_flag(&self, key: &str) -> Option<MdId> {
        let key_of = |flag| self.metadata.as_string(self.metadata.element(flag, KEY)?);
        let mut flags = self.metadata.named(MODULE_FLAGS).iter().copied();
        flags.find(|&flag| key_of(flag) == Some(key.as_bytes()))
    }

    /// Whether it has this module flag, as a number other than zero.
    pub fn flag_is_on(&self, key: &str) -> bool {
        let value = self.find_flag(key).and_then(|flag| self.metadata.element(flag, VALUE));
        let number = value.and_then(|value| self.constants.as_u64(self.metadata.as_value(value)?));
        number.is_some_and(|number| number != 0)
    }

    /// The model has no forms from before LLVM 4, so an older release counts as that.
    pub fn set_source(&mut self, release: Release) {
        self.source_release = release.major_number().max(4);
    }

    pub fn sync_scope(&mut self, name: &[u8]) -> Result<SyncScope> {
        if self.sync_scopes.len() == SyncScope::LIMIT && self.sync_scopes.find(name).is_none() {
            fail!(LimitExceeded, "it has more than {} synchronisation scopes", SyncScope::LIMIT);
        }
        Ok(self.sync_scopes.intern(name))
    }

    pub fn check_work(&self) -> Result<()> {
        if self.instructions_made + self.constants.work > self.work_limit {
            fail!(
                LimitExceeded,
                "rewriting the module takes more than {} instructions and parts of constants, the limit for its size",
                self.work_limit
            );
        }
        Ok(())
    }

    /// A pointer to `pointee` as the module spells it now.
    pub fn pointer_type(&mut self, pointee: TypeId, address_space: u32) -> TypeId {
        match self.pointers {
            Pointers::Typed => self.types.pointer_to(pointee, address_space),
            Pointers::Opaque if address_space == 0 => TypeId::PTR,
            Pointers::Opaque => self.types.opaque_pointer(address_space),
        }
    }

    #[inline(always)]
    pub fn type_of(&self, body: &Body, value: Value) -> TypeId {
        if let Some(inst) = value.as_inst() {
            return body[inst].ty;
        }
        match value.kind() {
            ValueKind::Arg(index) => body.args[index as usize].ty,
            _ => self.type_of_constant(value),
        }
    }

    /// The type of a value that needs no body; `void` for one that does.
    #[inline]
    pub fn type_of_constant(&self, value: Value) -> TypeId {
        match value.kind() {
            ValueKind::Const(constant) => self.constants[constant].ty,
            ValueKind::Global(global) => self.globals[global].ty,
            ValueKind::Block(_) => TypeId::LABEL,
            ValueKind::Metadata(_) => TypeId::METADATA,
            ValueKind::Inst(_) | ValueKind::Arg(_) => TypeId::VOID,
        }
    }
}

/// Symbols.
impl Module {
    /// The globals that have not been removed, in order.
    pub fn global_ids(&self) -> Vec<GlobalId> {
        self.live_globals().map(|(id, _)| id).collect()
    }

    pub fn live_globals(&self) -> impl Iterator<Item = (GlobalId, &Global)> {
        self.globals.iter().filter(|(_, global)| !global.removed)
    }

    /// Includes those that passes have removed.
    pub fn instruction_count(&self) -> usize {
        self.live_globals()
            .filter_map(|(_, global)| global.body())
            .map(|body| body.insts.len())
            .sum()
    }

    /// The intrinsic that a callee is, if it is one that some release has.
    #[inline]
    pub fn intrinsic(&self, callee: Value) -> Option<Intrinsic> {
        self.globals[callee.as_global()?].intrinsic
    }

    /// The value of a function's string attribute.
    pub fn function_string(&self, function: GlobalId, key: &str) -> Option<&str> {
        let list = self.globals[function].as_function()?.attributes;
        Attribute::find_string(self.attributes.get(list, AttrSlot::Function), key)
    }

    /// Whether a function's `"target-features"` turn one on or off, if they name it.
    pub fn stated_feature(&self, function: GlobalId, name: &str) -> Option<bool> {
        let mut entries = self.function_string(function, "target-features")?.rsplit(',');
        entries.find(|entry| entry.get(1..) == Some(name)).map(|entry| entry.starts_with('+'))
    }

    /// Says in which function or variable an error arose.
    #[cold]
    pub fn blame(&self, error: Error, id: GlobalId) -> Error {
        let global = &self.globals[id];
        let (sort, error) = match global.as_function() {
            Some(_) => ("function ", error.in_function(global.name())),
            None => ("", error.of_symbol(global.name())),
        };
        error.in_global(id.index()).context(format_args!("in {sort}{}", global.display_name()))
    }

    pub fn find_global(&self, name: &[u8]) -> Option<GlobalId> {
        self.symbols.get(name).copied()
    }

    /// A name that is taken gets a numeric suffix.
    pub fn add_global(&mut self, mut global: Global) -> GlobalId {
        let name = std::mem::take(&mut global.name);
        let id = self.globals.push(global);
        self.claim_name(id, name);
        id
    }

    /// A name that is taken gets a numeric suffix.
    pub fn rename_global(&mut self, id: GlobalId, name: &[u8]) {
        self.symbols.remove(&self.globals[id].name);
        self.claim_name(id, name.into());
    }

    fn claim_name(&mut self, id: GlobalId, wanted: Arc<[u8]>) {
        let mut name = wanted.clone();
        let mut suffix = id.index();
        while !name.is_empty() && *self.symbols.entry(name.clone()).or_insert(id) != id {
            name = [&wanted, format!(".{suffix}").as_bytes()].concat().into();
            suffix += 1;
        }
        let global = &mut self.globals[id];
        global.intrinsic = Intrinsic::of_symbol(&name).filter(|_| global.as_function().is_some());
        global.has_reserved_name = super::globals::is_reserved(&name);
        global.name = name;
    }

    /// Frees the name and keeps the global out of the output. Nothing may still use it, except
    /// metadata, where it becomes `null`.
    pub fn remove_global(&mut self, id: GlobalId) {
        if !std::mem::replace(&mut self.globals[id].removed, true) {
            self.symbols.remove(&self.globals[id].name);
        }
    }

    /// The global of this name, whatever its type, or else a new external function.
    pub fn declare_function(&mut self, name: &[u8], function_type: TypeId) -> GlobalId {
        self.find_global(name).unwrap_or_else(|| {
            let ty =
                self.pointer_type(function_type, super::program_address_space(&self.data_layout));
            self.add_global(Global::new(
                name,
                ty,
                function_type,
                GlobalKind::Function(Function::default()),
            ))
        })
    }
}
