//! Bringing types, constants and declarations over from another module, which has its own context.
//!
//! An import first gathers and checks all that it needs, and only then changes the module.

mod constants;
mod symbols;
mod types;

pub(crate) use types::ImportedTypes;

use self::constants::Constants;
use self::types::Types;
use crate::Module;
use crate::error::Result;
use crate::ir::{Function, Global, Symbol, Type, Value};

/// Importing from another module, which may have the other pointer mode.
///
/// What this module already has is returned as it is, and a failure changes nothing.
///
/// ```
/// use llvm_compat::Module;
///
/// let library = Module::new("library");
/// let point = library.add_struct("point")?;
/// point.set_fields(&[library.f64(), library.f64()])?;
/// let length = library.add_function("length", library.fn_type(library.f64(), &[point.pointer()])?)?;
/// let origin = library.add_global("origin", point)?;
///
/// let program = Module::new("program");
/// let own = program.import_type(point)?;
/// assert_eq!(program.import_function(length)?.param(0)?.ty().pointee(), Some(own));
/// assert_eq!(program.import_global(origin)?.value_type(), own);
/// assert_eq!(program.import_constant(point.zero()?)?, own.zero()?);
/// assert!(program.import_symbol(*origin)?.is_declaration());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    /// This module's form of a type, with its declared pointees.
    ///
    /// A named struct is the one of its name here. That is made, or given its fields, if need be;
    /// one with other fields is an error.
    #[track_caller]
    pub fn import_type<'m>(&'m self, ty: Type<'_>) -> Result<Type<'m>> {
        if ty.module().is(self) {
            return Ok(ty.keep());
        }
        let mut types = Types::new(ty.module(), self);
        types.add(ty)?;
        Ok(types.make()?.of(ty))
    }

    /// This module's form of a constant. The symbols in it are [imported](Self::import_symbol),
    /// except that local read-only data whose address does not matter, such as that of
    /// [`add_string`](Self::add_string), is copied.
    #[track_caller]
    pub fn import_constant<'m, 's>(&'m self, constant: impl Into<Value<'s>>) -> Result<Value<'m>> {
        let constant = constant.into();
        constant.module().check_constant(constant, "what is imported")?;
        if constant.module().is(self) {
            return Ok(Value::new(constant.raw(), constant.ty().keep()));
        }
        let mut types = Types::new(constant.module(), self);
        let constants = Constants::gather(constant, &mut types)?;
        constants.make(&types.make()?)
    }

    /// Declares a symbol of another module, so that linking or the JIT joins the two. A local one
    /// is an error.
    ///
    /// The declaration has the name, the type and what its users must know: the calling convention,
    /// attributes, visibility, alignment, and whether it is read-only or thread-local. An alias
    /// becomes a function or a variable.
    #[track_caller]
    pub fn import_symbol<'m>(&'m self, symbol: Symbol<'_>) -> Result<Symbol<'m>> {
        if symbol.module().is(self) {
            return Ok(self.symbol_from(symbol.raw()));
        }
        let mut types = Types::new(symbol.module(), self);
        symbols::gather(symbol, &mut types)?;
        symbols::declare(symbol, &types.make()?)
    }

    /// [Imports](Self::import_symbol) a function.
    #[track_caller]
    pub fn import_function<'m>(&'m self, function: Function<'_>) -> Result<Function<'m>> {
        Function::try_from(*self.import_symbol(*function)?)
    }

    /// [Imports](Self::import_symbol) a global variable.
    #[track_caller]
    pub fn import_global<'m>(&'m self, global: Global<'_>) -> Result<Global<'m>> {
        Global::try_from(*self.import_symbol(*global)?)
    }
}
