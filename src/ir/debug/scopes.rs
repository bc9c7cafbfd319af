//! Functions, blocks, locations and local variables of the source.

use std::ptr::null_mut;

use super::{File, SourceName, SourceType, Unit};
use crate::error::{Result, fail};
use crate::ir::Metadata;
use crate::sys::{self, debuginfo};
use crate::{Builder, Function, Instruction, TypeKind, Value};

/// A function of the source, or a block inside one.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let unit = module.add_debug_unit("main.cpp", debug::Language::CPP)?;
/// # let (file, int) = (unit.file(), unit.basic_type("int", 4, debug::Encoding::Signed)?);
/// let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// let scope = unit.describe_function(f, file.name_at("f", 1), None, &[int])?;
/// let b = Builder::at_end(f.add_block("entry"));
/// b.assign_variable(scope.param(0, "x", 1, int)?, f.param(0)?)?;
///
/// let block = scope.block(2, 5);
/// b.set_location(block.location(3, 9))?;
/// let slot = Instruction::try_from(b.alloca(module.i32())?)?;
/// b.declare_variable(block.variable("y", 3, int)?, slot)?;
/// b.clear_location();
/// let end = Instruction::try_from(b.ret_void()?)?;
/// assert_eq!((slot.source_position(), end.source_position()), (Some((3, 9)), None));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope<'m> {
    node: Metadata<'m>,
    file: File<'m>,
    function: Function<'m>,
}

/// A line and column in a [`Scope`]. [`Scope`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location<'m> {
    node: Metadata<'m>,
    function: Function<'m>,
}

/// A local variable or parameter of the source. [`Scope`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable<'m> {
    node: Metadata<'m>,
    function: Function<'m>,
}

/// Functions. [`Scope`] has an example.
impl<'m> Unit<'m> {
    /// Says which function of the source a function is, once, and gives its outermost scope.
    /// A result of `None` is C's `void`. The function must get a body.
    #[track_caller]
    pub fn describe_function(
        self,
        function: Function<'m>,
        name: SourceName<'_, 'm>,
        result: Option<SourceType<'m>>,
        params: &[SourceType<'m>],
    ) -> Result<Scope<'m>> {
        let module = self.module();
        module.check_value(function.into())?;
        if function.metadata("dbg").is_some() {
            fail!(InvalidArgument, "`{}` already has debug info", function.name());
        }
        let (file, name) = (name.file, name.lend(module)?);
        let ty = self.fn_type(result, params)?.raw_in(module)?;
        // SAFETY: all are live and of this module.
        let raw = unsafe { sys::lc_debug_function(function.raw(), self.node.raw(), &name, ty) };
        Ok(Scope { node: Metadata::new(raw, module), file, function })
    }
}

impl<'m> Scope<'m> {
    /// A block inside this scope, which starts at a line and column.
    pub fn block(self, line: u32, column: u32) -> Scope<'m> {
        let module = self.node.module();
        // SAFETY: the scope and its file are live.
        let raw = unsafe {
            sys::lc_debug_block(module.raw(), self.node.raw(), self.file.0.raw(), line, column)
        };
        Scope { node: Metadata::new(raw, module), ..self }
    }

    /// A place in this scope. Both count from 1, and 0 is unknown.
    pub fn location(self, line: u32, column: u32) -> Location<'m> {
        let module = self.node.module();
        // SAFETY: the scope is live and local.
        let raw = unsafe {
            debuginfo::LLVMDIBuilderCreateDebugLocation(
                module.context(),
                line,
                column,
                self.node.raw(),
                null_mut(),
            )
        };
        Location { node: Metadata::new(raw, module), function: self.function }
    }

    /// A local variable. [`Builder::declare_variable`] says where it is.
    #[track_caller]
    pub fn variable(self, name: &str, line: u32, ty: SourceType<'m>) -> Result<Variable<'m>> {
        self.local(name, line, ty, 0)
    }

    /// The function's parameter at an index, counting from 0.
    #[track_caller]
    pub fn param(
        self,
        index: usize,
        name: &str,
        line: u32,
        ty: SourceType<'m>,
    ) -> Result<Variable<'m>> {
        match u16::try_from(index.saturating_add(1)) {
            Ok(position) => self.local(name, line, ty, position),
            Err(_) => fail!(InvalidArgument, "debug info cannot number a parameter {index}"),
        }
    }

    #[track_caller]
    fn local(
        self,
        name: &str,
        line: u32,
        ty: SourceType<'m>,
        position: u16,
    ) -> Result<Variable<'m>> {
        let module = self.node.module();
        let (name, ty) = (self.file.name_at(name, line).lend(module)?, ty.raw_in(module)?);
        // SAFETY: all are live and of this module.
        let raw = unsafe {
            sys::lc_debug_variable(module.raw(), self.node.raw(), &name, ty, position.into())
        };
        Ok(Variable { node: Metadata::new(raw, module), function: self.function })
    }
}

impl<'m> Location<'m> {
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

/// Debug info. [`Scope`] has an example.
impl<'m> Builder<'m> {
    /// Gives this location to what is built from now on in this function.
    #[track_caller]
    pub fn set_location(&self, location: Location<'m>) -> Result<()> {
        self.check_described(location.function, "location")?;
        self.set_raw_location(location.node.raw());
        Ok(())
    }

    /// Gives no location to what is built from now on, as for a prologue.
    pub fn clear_location(&self) {
        self.set_raw_location(null_mut());
    }

    /// Says that a variable lives at an address, usually an `alloca`, all through its scope.
    #[track_caller]
    pub fn declare_variable(
        &self,
        variable: Variable<'m>,
        address: impl Into<Value<'m>>,
    ) -> Result<()> {
        let address = address.into();
        if address.ty().kind() != TypeKind::Pointer {
            fail!(TypeMismatch, "a variable is declared at a pointer, not at `{}`", address.ty());
        }
        self.place_variable(variable, address, true)
    }

    /// Says that a variable has this value from here on.
    #[track_caller]
    pub fn assign_variable(
        &self,
        variable: Variable<'m>,
        value: impl Into<Value<'m>>,
    ) -> Result<()> {
        let value = value.into();
        self.module().check_parts("a variable", &[value.ty()])?;
        self.place_variable(variable, value, false)
    }

    #[track_caller]
    fn place_variable(
        &self,
        variable: Variable<'m>,
        value: Value<'m>,
        is_address: bool,
    ) -> Result<()> {
        self.admit(&[value])?;
        self.check_described(variable.function, "variable")?;
        // SAFETY: the position and the value are admitted, and the variable is of this function.
        unsafe {
            sys::lc_build_debug_variable(
                self.cursor(),
                variable.node.raw(),
                value.unconverted().raw(),
                is_address,
            )
        };
        Ok(())
    }

    #[track_caller]
    fn check_described(&self, described: Function<'m>, what: &str) -> Result<()> {
        if described.raw() != self.block().live_function()? {
            fail!(
                InvalidHandle,
                "the {what} belongs to the function `{}`, not to `{}`",
                described.name(),
                self.function()?.name()
            );
        }
        Ok(())
    }
}

/// Debug info. [`Scope`] has an example.
impl Instruction<'_> {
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
