//! Comdats, variables, aliases, ifuncs and the heads of functions.

use super::Writer;
use super::constants::Typed;
use super::conventions::Convention;
use super::pieces::{Name, Piece, Quoted, bit_names, put, when, word};
use super::types::{AddressSpace, Ellipsis};
use crate::translate::catalog::SANITIZER_MARKS;
use crate::translate::dialect::Syntax;
use crate::translate::model::{
    Align, AttrSetId, AttrSlot, CastOp, ComdatSelection, ConstKind, DllStorage, FastMap, FastSet,
    Function, Global, GlobalId, GlobalKind, Linkage, Module, Op, Value, Variable, Visibility,
};

/// Which part of the text a global stands in.
fn part_of(global: &Global) -> u8 {
    match global.kind {
        GlobalKind::Variable(_) => 0,
        GlobalKind::Alias { .. } => 1,
        GlobalKind::IFunc { .. } => 2,
        GlobalKind::Function(_) => 3,
    }
}

fn in_order(module: &Module) -> Vec<(GlobalId, &Global)> {
    let mut globals: Vec<_> = module.live_globals().collect();
    globals.sort_by_key(|(_, global)| part_of(global));
    globals
}

pub(super) fn number_unnamed(module: &Module) -> FastMap<GlobalId, usize> {
    let unnamed = in_order(module).into_iter().filter(|(_, global)| global.name().is_empty());
    unnamed.enumerate().map(|(number, (id, _))| (id, number)).collect()
}

/// `, align N`
impl Piece for Align {
    #[inline]
    fn put(self, writer: &mut Writer) {
        put!(writer, ", align ", self.bytes());
    }
}

impl<'m> Writer<'m> {
    pub(super) fn globals(&mut self) {
        let globals = in_order(self.module);
        self.number_what_globals_use(&globals);
        self.comdats(&globals);
        let mut part = None;
        for (id, global) in globals {
            let starts_part = part.replace(part_of(global)) != part;
            put!(self, when(starts_part || global.as_function().is_some(), "\n"));
            match &global.kind {
                GlobalKind::Variable(variable) => self.variable(id, global, variable),
                GlobalKind::Alias { aliasee } => self.indirect_symbol(id, "alias ", *aliasee),
                GlobalKind::IFunc { resolver } => self.indirect_symbol(id, "ifunc ", *resolver),
                GlobalKind::Function(function) => self.function(id, global, function),
            }
            put!(self, "\n");
        }
    }

    /// These get the low numbers, before anything that a function body uses.
    fn number_what_globals_use(&mut self, globals: &[(GlobalId, &Global)]) {
        let module = self.module;
        for (_, global) in globals {
            let set = match &global.kind {
                GlobalKind::Function(function) => {
                    module.attributes.slot(function.attributes, AttrSlot::Function)
                }
                GlobalKind::Variable(variable) => {
                    for attachment in &global.attachments {
                        self.number_node(attachment.node);
                    }
                    variable.attributes
                }
                _ => AttrSetId::EMPTY,
            };
            if set != AttrSetId::EMPTY && self.has(Syntax::AttributeGroups) {
                self.attributes.group(set);
            }
        }
        for &node in module.metadata.named.iter().flat_map(|named| &named.nodes) {
            self.number_node(node);
        }
    }

    fn comdats(&mut self, globals: &[(GlobalId, &Global)]) {
        let mut written = FastSet::default();
        // As in LLVM, those of functions come first.
        let (functions, others): (Vec<&Global>, Vec<_>) = globals
            .iter()
            .map(|&(_, global)| global)
            .partition(|global| global.as_function().is_some());
        for id in functions.into_iter().chain(others).filter_map(|global| global.comdat) {
            if written.insert(id) {
                let comdat = &self.module.comdats[id];
                let selection = match comdat.selection {
                    ComdatSelection::NoDeduplicate if !self.has(Syntax::NoDeduplicate) => {
                        "noduplicates"
                    }
                    selection => selection.name(),
                };
                put!(self, "\n$", Name(&comdat.name), " = comdat ", selection, "\n");
            }
        }
    }

    fn linkage(&mut self, global: &Global) {
        let is_dll_linkage =
            global.dll_storage != DllStorage::Default && !self.has(Syntax::DllStorageClass);
        let needs_external =
            global.as_variable().is_some() && global.is_declaration() && !is_dll_linkage;
        put!(
            self,
            when(
                global.linkage != Linkage::External || needs_external,
                word(global.linkage.name())
            )
        );
    }

    /// The keywords that follow the linkage.
    fn binding(&mut self, global: &Global) {
        let is_implied = global.linkage.is_local()
            || (global.visibility != Visibility::Default && global.linkage != Linkage::ExternWeak);
        put!(self, when(global.dso_local && !is_implied, "dso_local "));
        put!(self, word(global.visibility.name()), word(global.dll_storage.name()));
        put!(self, word(global.thread_local.name()));
    }

    /// The section and the partition, each after `separator`.
    fn placement(&mut self, global: &Global, separator: &str) {
        for (what, name) in [("section ", &global.section), ("partition ", &global.partition)] {
            put!(self, name.as_deref().map(|name| (separator, what, Quoted(name))));
        }
    }

    fn comdat(&mut self, global: &Global, separator: &str) {
        let Some(comdat) = global.comdat else { return };
        let name = &self.module.comdats[comdat].name[..];
        put!(self, separator, "comdat");
        if !self.has(Syntax::ComdatInParentheses) {
            put!(self, " $", Name(name));
        } else if name != global.name() {
            put!(self, "($", Name(name), ")");
        }
    }

    fn address_space_of(&self, global: &Global) -> u32 {
        self.module.types.address_space(global.ty).unwrap_or(0)
    }

    fn variable(&mut self, id: GlobalId, global: &Global, variable: &Variable) {
        put!(self, Value::from(id), " = ");
        self.linkage(global);
        self.binding(global);
        let space = self.address_space_of(global);
        let space = when(space != 0, ("addrspace(", space, ") "));
        if self.has(Syntax::EarlyUnnamedAddr) {
            put!(self, word(global.unnamed_addr.name()), space);
        } else {
            put!(self, space, word(global.unnamed_addr.name()));
        }
        put!(self, when(variable.externally_initialized, "externally_initialized "));
        put!(self, if variable.constant { "constant " } else { "global " }, global.value_type);
        put!(self, variable.initializer.map(|value| (" ", value)));
        self.placement(global, ", ");
        put!(self, variable.code_model.map(|model| (", code_model \"", model.name(), "\"")));
        bit_names(variable.sanitizer.into(), SANITIZER_MARKS)
            .for_each(|mark| put!(self, ", ", mark));
        self.comdat(global, ", ");
        put!(self, global.align);
        self.attachments(&global.attachments, ", ");
        if variable.attributes != AttrSetId::EMPTY {
            put!(self, " #", self.attributes.group(variable.attributes));
        }
    }

    /// An alias or an ifunc.
    fn indirect_symbol(&mut self, id: GlobalId, keyword: &str, target: Value) {
        let global = &self.module.globals[id];
        put!(self, Value::from(id), " = ");
        let linkage = when(global.linkage != Linkage::External, word(global.linkage.name()));
        let (early, late) =
            if self.has(Syntax::LinkageBeforeAlias) { (linkage, None) } else { (None, linkage) };
        put!(self, early);
        self.binding(global);
        put!(self, word(global.unnamed_addr.name()), keyword, late);
        put!(self, when(self.has(Syntax::AliasValueType), (global.value_type, ", ")));
        match self.module.constants.kind_of(target) {
            Some(ConstKind::Expr { op: Op::Cast(CastOp::BitCast) | Op::Gep { .. }, .. }) => {
                put!(self, target)
            }
            _ => put!(self, Typed(target)),
        }
        self.placement(global, ", ");
        self.attachments(&global.attachments, ", ");
    }

    fn function(&mut self, id: GlobalId, global: &Global, function: &'m Function) {
        self.attribute_comment(function.attributes);
        let Some(body) = &function.body else {
            put!(self, "declare");
            self.attachments(&global.attachments, " ");
            return self.function_head(id, global, function);
        };
        (self.function, self.body) = (id, body);
        self.locals.assign(id, body, &self.taken_labels);
        put!(self, "define");
        self.function_head(id, global, function);
        self.attachments(&global.attachments, " ");
        put!(self, " {");
        self.blocks();
        put!(self, "}");
    }

    fn function_head(&mut self, id: GlobalId, global: &Global, function: &Function) {
        put!(self, " ");
        self.linkage(global);
        self.binding(global);
        put!(self, Convention(function.convention));
        self.signature(id, global, function);
        let unnamed_addr = global.unnamed_addr.name();
        put!(self, when(!unnamed_addr.is_empty(), (" ", unnamed_addr)));
        put!(self, self.code_address_space(self.address_space_of(global)));
        self.function_attributes(function.attributes);
        self.placement(global, " ");
        self.comdat(global, " ");
        put!(self, global.align.map(|align| (" align ", align.bytes())));
        put!(self, function.preferred_align.map(|align| (" prefalign(", align.bytes(), ")")));
        put!(self, function.gc.as_deref().map(|name| (" gc ", Quoted(name))));
        let personality = function.personality.filter(|_| self.has(Syntax::PersonalityOnFunction));
        for (what, value) in [
            (" prefix ", function.prefix),
            (" prologue ", function.prologue),
            (" personality ", personality),
        ] {
            put!(self, value.map(|value| (what, Typed(value))));
        }
    }

    /// The address space of a function or callee, unless a reader would assume it.
    pub(super) fn code_address_space(&self, space: u32) -> Option<AddressSpace> {
        when(space != 0 || self.program_address_space != 0, AddressSpace(space))
    }

    fn signature(&mut self, id: GlobalId, global: &Global, function: &Function) {
        let Some(ty) = self.module.types.as_function(global.value_type) else { return };
        put!(self, self.attributes_at(function.attributes, AttrSlot::Result).map(|set| (set, " ")));
        put!(self, ty.result, " ", Value::from(id), "(");
        for (index, &param) in ty.params.iter().enumerate() {
            put!(self, when(index > 0, ", "), param);
            put!(
                self,
                self.attributes_at(function.attributes, AttrSlot::Param(index))
                    .map(|set| (" ", set))
            );
            let arg = Value::arg(index);
            let is_shown = self.has(Syntax::NumberedArguments) || !self.locals.is_numbered(arg);
            put!(self, when(function.body.is_some() && is_shown, (" ", arg)));
        }
        put!(self, Ellipsis { variadic: ty.variadic, after: ty.params.len() }, ")");
    }
}
