//! The properties of functions, variables and aliases.

use super::Lowering;
use super::instructions::check_alignment;
use crate::error::Result;
use crate::translate::catalog::{Architecture, LossClass, conventions, releases};
use crate::translate::dialect::{Capability, Row};
use crate::translate::model::{
    AttrSetId, ComdatSelection, Global, GlobalId, GlobalKind, Linkage, Module, ThreadLocal,
    UnnamedAddr,
};

impl Lowering<'_> {
    pub(super) fn lower_global(&mut self, module: &mut Module, id: GlobalId) -> Result<()> {
        self.forget_idle_convention(&mut module.globals[id]);
        if let Err(error) = self.check_global(module, &module.globals[id]) {
            self.target.defer(module, id, error)?;
        }
        if let Some(list) = module.globals[id].as_function().map(|function| function.attributes) {
            // A reader gives an intrinsic its own attributes, so none of these is a loss.
            let lowered = if module.globals[id].is_intrinsic() {
                self.attributes.lower_uncounted(module, self.target, &self.types, list)
            } else {
                self.attributes.lower(module, self.target, &self.types, list)
            };
            match (lowered, module.globals[id].as_function_mut()) {
                (Ok(list), Some(function)) => function.attributes = list,
                (Err(error), _) => self.target.defer(module, id, error)?,
                _ => {}
            }
        }
        self.attachments.lower_global(module, id, self.target, self.losses);
        let selection = module.globals[id].comdat.map(|comdat| module.comdats[comdat].selection);
        self.drop_hints(&mut module.globals[id], selection);
        self.settle_thread_local_model(&mut module.globals[id]);
        self.show_comdat_key(module, id);
        Ok(())
    }

    /// A declaration's convention matters only to its calls, which state it too and are refused for
    /// it. The older conventions are left alone, since some of them decorate the symbol's name.
    fn forget_idle_convention(&self, global: &mut Global) {
        if let Some(function) = global.as_function_mut().filter(|function| function.body.is_none())
            && self.target.within(releases!(5))
            && self.target.require_convention(function.convention).is_err()
        {
            function.convention = conventions::C;
        }
    }

    /// Older verifiers want the symbol that a comdat is named after in the object's symbol table.
    fn show_comdat_key(&self, module: &mut Module, id: GlobalId) {
        let global = &mut module.globals[id];
        if global.linkage == Linkage::Private
            && !self.target.within(releases!(11))
            && global.comdat.is_some_and(|comdat| module.comdats[comdat].name == global.name())
        {
            global.linkage = Linkage::Internal;
        }
    }

    /// Outside Emscripten WebAssembly has one model. Later back ends use it whatever the IR says.
    fn settle_thread_local_model(&self, global: &mut Global) {
        let triple = &self.target.triple;
        if global.thread_local != ThreadLocal::No
            && triple.architecture == Architecture::Wasm
            && !triple.mentions("emscripten")
            && !self.target.within(releases!(16))
        {
            global.thread_local = ThreadLocal::LocalExec;
        }
    }

    fn check_global(&self, module: &Module, global: &Global) -> Result<()> {
        self.types.check(global.value_type)?;
        self.types.check(global.ty)?;
        global.operands().try_for_each(|operand| self.constants.check(operand))?;
        check_alignment(self.target, global.align)?;
        if matches!(global.kind, GlobalKind::IFunc { .. }) && self.target.triple.is_mach_o() {
            // An older back end makes it an alias of its resolver.
            self.target.require(Capability::MachOIFunc)?;
        }
        let function = global.as_function();
        self.target
            .require_convention(function.map_or(conventions::C, |function| function.convention))?;
        self.target.require_each([
            (matches!(global.kind, GlobalKind::IFunc { .. }), Capability::IFunc),
            (
                matches!(global.kind, GlobalKind::Alias { .. })
                    && global.linkage == Linkage::AvailableExternally,
                Capability::AvailableExternallyAlias,
            ),
            (global.partition.is_some(), Capability::Partitions),
            (
                function.is_some_and(|function| function.prefix.or(function.prologue).is_some()),
                Capability::PrefixData,
            ),
            (
                function.is_some() && module.types.address_space(global.ty) != Some(0),
                Capability::FunctionAddressSpace,
            ),
        ])
    }

    fn drop_hints(&mut self, global: &mut Global, selection: Option<ComdatSelection>) {
        let target = self.target;
        let mut drops = |present: bool, needed: Capability| {
            let lost = present && !target.has(needed);
            if lost {
                let is_sanitizers = needed == Capability::SanitizerFlags;
                let class =
                    if is_sanitizers { LossClass::Instrumentation } else { LossClass::Hint };
                self.losses.note_as(class, needed.description(), "");
            }
            lost
        };
        if drops(global.unnamed_addr == UnnamedAddr::Local, Capability::LocalUnnamedAddr) {
            global.unnamed_addr = UnnamedAddr::No;
        }
        drops(global.dso_local && !global.linkage.is_local(), Capability::DsoLocal);
        global.dso_local &= target.has(Capability::DsoLocal);
        // Without its group a symbol is still merged or kept by its linkage.
        let only_groups =
            selection == Some(ComdatSelection::NoDeduplicate) && target.triple.is_elf();
        if drops(selection.is_some(), Capability::Comdat)
            || drops(only_groups, Capability::NoDeduplicateOnElf)
        {
            global.comdat = None;
        }
        match &mut global.kind {
            GlobalKind::Variable(variable) => {
                if drops(variable.attributes != AttrSetId::EMPTY, Capability::VariableAttributes) {
                    variable.attributes = AttrSetId::EMPTY;
                }
                if drops(variable.sanitizer != 0, Capability::SanitizerFlags) {
                    variable.sanitizer = 0;
                }
                variable.code_model.take_if(|_| drops(true, Capability::VariableCodeModel));
            }
            GlobalKind::Function(function) => {
                function.preferred_align.take_if(|_| drops(true, Capability::PreferredAlignment));
            }
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => {}
        }
    }
}
