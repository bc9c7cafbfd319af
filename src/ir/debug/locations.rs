//! Locations, and giving them to instructions.

use std::ptr::null_mut;

use super::Scope;
use crate::error::Result;
use crate::ir::Metadata;
use crate::sys::{self, LLVMMetadataRef, debuginfo};
use crate::{Builder, Function, Instruction};

/// A line and column in a [`Scope`].
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let unit = module.add_debug_unit("main.c", debug::Language::C)?;
/// let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
/// let scope = unit.describe_function(f, unit.file().name_at("f", 1), None, &[])?;
/// let b = Builder::at_end(f.add_block("entry"));
/// b.set_location(scope.block(2, 1).location(3, 9))?;
/// let here = b.location().unwrap();
/// assert_eq!((here.line(), here.column(), here.call_site()), (3, 9, None));
/// assert_eq!((b.scope(), here.scope().parent()), (Some(here.scope()), Some(scope)));
///
/// let end = Instruction::try_from(b.ret_void()?)?;
/// assert_eq!(end.location(), Some(here));
/// end.set_location(scope.location(4, 1))?;
/// assert_eq!(end.source_position(), Some((4, 1)));
/// end.clear_location()?;
/// assert_eq!(end.location(), None);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias = "DILocation")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location<'m> {
    pub(super) node: Metadata<'m>,
    pub(super) function: Function<'m>,
}

impl<'m> Location<'m> {
    /// `raw` is null or a live location in the function.
    fn of(raw: LLVMMetadataRef, function: Function<'m>) -> Option<Self> {
        Some(Self { node: function.module().metadata_from(raw)?, function })
    }

    /// The line, or 0 if it is unknown.
    #[doc(alias = "get_line")]
    pub fn line(self) -> u32 {
        // SAFETY: the location is live.
        unsafe { debuginfo::LLVMDILocationGetLine(self.node.raw()) }
    }

    /// The column, or 0 if it is unknown. LLVM keeps none past 65,535.
    #[doc(alias = "get_column")]
    pub fn column(self) -> u32 {
        // SAFETY: the location is live.
        unsafe { debuginfo::LLVMDILocationGetColumn(self.node.raw()) }
    }

    /// Its scope. That of an [inlined](Self::inlined_at) location stays in the inlined copy, so the
    /// locations and variables that come from it serve in the caller.
    #[doc(alias = "get_scope")]
    pub fn scope(self) -> Scope<'m> {
        // SAFETY: the location is live, and so is its scope.
        let raw = unsafe { debuginfo::LLVMDILocationGetScope(self.node.raw()) };
        let call = self.call_site().map(|call| call.node);
        Scope::of(Metadata::known(raw, self.node.module()), self.function, call)
    }

    /// The call that it was [inlined at](Self::inlined_at).
    pub fn call_site(self) -> Option<Location<'m>> {
        // SAFETY: the location is live.
        Self::of(unsafe { debuginfo::LLVMDILocationGetInlinedAt(self.node.raw()) }, self.function)
    }

    /// This place, in code that the front end has inlined at a call. It is a location of the
    /// caller, so a debugger shows both frames. Variables stay with the function that has them.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let unit = module.add_debug_unit("main.cpp", debug::Language::CPP)?;
    /// # let (file, int) = (unit.file(), unit.basic_type("int", 4, debug::Encoding::Signed)?);
    /// # let ty = module.fn_type(module.void(), &[])?;
    /// # let (callee, caller) = (module.add_function("callee", ty)?, module.add_function("caller", ty)?);
    /// let inner = unit.describe_function(callee, file.name_at("callee", 1), None, &[])?;
    /// let outer = unit.describe_function(caller, file.name_at("caller", 5), None, &[])?;
    /// let b = Builder::at_end(caller.add_block("entry"));
    /// b.set_location(inner.location(2, 3).inlined_at(outer.location(6, 3))?)?;
    /// assert_eq!(Instruction::try_from(b.trap()?)?.source_position(), Some((2, 3)));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn inlined_at(self, call: Location<'m>) -> Result<Location<'m>> {
        let module = self.node.module();
        call.node.check_of(module)?;
        // SAFETY: the location is live, and so are the calls that it is already inlined at.
        let chain: Vec<_> =
            unsafe { sys::list(self.node.raw(), debuginfo::LLVMDILocationGetInlinedAt) }.collect();
        let node = chain.into_iter().rfold(call.node, |outer, place| {
            // SAFETY: both are live locations of this module.
            let raw = unsafe {
                debuginfo::LLVMDIBuilderCreateDebugLocation(
                    module.context(),
                    debuginfo::LLVMDILocationGetLine(place),
                    debuginfo::LLVMDILocationGetColumn(place),
                    debuginfo::LLVMDILocationGetScope(place),
                    outer.raw(),
                )
            };
            Metadata::new(raw, module)
        });
        Ok(Location { node, function: call.function })
    }
}

/// Debug locations. [`Location`] has an example.
impl<'m> Builder<'m> {
    /// Gives this location to what is built from now on in this function.
    #[doc(alias = "set_current_debug_location")]
    #[track_caller]
    pub fn set_location(&self, location: Location<'m>) -> Result<()> {
        self.block().check_described(location.function, "location")?;
        self.set_raw_location(location.node.raw());
        Ok(())
    }

    /// Gives no location to what is built from now on, as for a prologue.
    #[doc(alias = "unset_current_debug_location")]
    pub fn clear_location(&self) {
        self.set_raw_location(null_mut());
    }

    /// The location that it gives to what it builds.
    #[doc(alias = "get_current_debug_location")]
    pub fn location(&self) -> Option<Location<'m>> {
        Location::of(sys::non_null(self.raw_location())?, self.function().ok()?)
    }

    /// The scope of its location, or with none the [outermost](Function::debug_scope) of its
    /// function.
    pub fn scope(&self) -> Option<Scope<'m>> {
        self.location().map(Location::scope).or_else(|| self.function().ok()?.debug_scope())
    }
}

/// Debug locations. [`Location`] has an example.
impl<'m> Instruction<'m> {
    /// Its debug location.
    #[doc(alias = "get_debug_location")]
    pub fn location(self) -> Option<Location<'m>> {
        // SAFETY: the instruction is live.
        Location::of(unsafe { debuginfo::LLVMInstructionGetDebugLoc(self.raw()) }, self.function()?)
    }

    /// Gives it a location in its function.
    #[doc(alias = "set_debug_location")]
    #[track_caller]
    pub fn set_location(self, location: Location<'m>) -> Result<()> {
        self.live_block()?.check_described(location.function, "location")?;
        // SAFETY: the instruction is live and in the function of the location.
        unsafe { sys::lc_debug_set_location(self.raw(), location.node.raw()) };
        Ok(())
    }

    /// Takes its location away. A call in a function with debug info needs one, and gets line 0.
    #[track_caller]
    pub fn clear_location(self) -> Result<()> {
        self.live_block()?;
        // SAFETY: the instruction is live and in a function.
        unsafe { sys::lc_debug_set_location(self.raw(), null_mut()) };
        Ok(())
    }

    /// The line and column of its debug location.
    pub fn source_position(self) -> Option<(u32, u32)> {
        // SAFETY: the instruction is live, and so is its location.
        unsafe {
            let location = sys::non_null(debuginfo::LLVMInstructionGetDebugLoc(self.raw()))?;
            Some((
                debuginfo::LLVMDILocationGetLine(location),
                debuginfo::LLVMDILocationGetColumn(location),
            ))
        }
    }
}
