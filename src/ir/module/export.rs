//! Writing a module for another reader.

use crate::error::Result;
use crate::translate::{self, Dialect, Options, Output};
use crate::{Module, Pointers, version};

/// Export.
impl Module {
    /// Verifies the module and writes it for a [`Dialect`], or as some [`Options`] say. Typed
    /// output has the pointees that functions, variables and structs were declared with, whatever
    /// the module's own mode. See [`translate::convert`] for the errors.
    ///
    /// ```
    /// use llvm_compat::translate::{Format, Options};
    /// use llvm_compat::{Dialect, Module};
    ///
    /// let module = Module::new("quantum");
    /// let qubit = module.add_struct("Qubit")?;
    /// module.add_function("h", module.fn_type(module.void(), &[qubit.pointer()])?)?;
    /// let text = module.export(Options::new(Dialect::llvm(14)?).format(Format::Text))?;
    /// assert!(String::from_utf8_lossy(&text).contains("declare void @h(%Qubit*)"));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn export(&self, options: impl Into<Options>) -> Result<Output> {
        let mut options = options.into();
        // Typed bitcode holds the pointees itself.
        if self.pointers() == Pointers::Opaque && options.pointers == Pointers::Typed {
            options = options.declarations(self.declarations());
            let parsed = self.state().parsed_pointees.borrow();
            options = parsed.iter().cloned().fold(options, Options::declarations);
        }
        translate::convert(&self.to_bitcode()?, options)
    }
}

/// The options for bitcode that the host loads into a module of this mode.
pub(crate) fn for_host(pointers: Pointers) -> Result<Options> {
    let newest = Dialect::all().map(Dialect::llvm_major).max().unwrap_or_default();
    Ok(Options::new(Dialect::llvm(version().major().min(newest))?).pointers(pointers))
}
