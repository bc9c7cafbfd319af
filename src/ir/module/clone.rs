//! Copying a module. Each has its own context, so IR crosses over as bitcode.

use super::parse::read_copy;
use crate::Module;
use crate::error::Result;

/// Copying.
impl Module {
    /// Verifies the module and copies it, with its declared types and its settings. The ids of
    /// one do not serve for the other.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// let copy = module.try_clone()?;
    /// module.add_global("later", module.i8())?;
    /// assert!(copy.find_global("later").is_none());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn try_clone(&self) -> Result<Self> {
        let bitcode = self.to_bitcode()?;
        let copy = Self::create(self.pointers(), self.parse_report().clone(), |new| {
            read_copy(new, &bitcode, &self.name(), &self.data_layout())
        })?;
        copy.take_settings_of(self);
        Ok(copy)
    }

    /// Takes over what bitcode does not hold.
    pub(in crate::ir) fn take_settings_of(&self, original: &Module) {
        let state = original.state();
        self.adopt_declarations(&original.declarations());
        self.state().parsed_pointees.replace(state.parsed_pointees.borrow().clone());
        if self.pointers() == original.pointers() {
            self.hide_conversions(&original.hidden_conversions());
        }
        self.take_remark_settings_of(original);
        self.set_pointee_checks(state.checks_pointees.get());
        self.set_discard_names(!state.keeps_names.get());
        self.state().assembly_sources.replace(state.assembly_sources.borrow().clone());
    }
}
