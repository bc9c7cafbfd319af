//! Functions, blocks and local variables of the source.

use std::ptr::null_mut;

use super::{File, Location, Node, SourceName, SourceType, Unit};
use crate::error::{Result, fail};
use crate::ir::Metadata;
use crate::sys::{self, debuginfo};
use crate::{Block, Builder, Function, TypeKind, Value};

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
/// assert_eq!((f.debug_scope(), block.parent(), block.unit()), (Some(scope), Some(scope), Some(unit)));
/// let included = block.in_file(unit.add_file("body.inc")?)?;
/// assert_eq!(included.variable("z", 1, int)?.keep().node().file(), Some(included.file()));
/// b.clear_location();
/// let end = Instruction::try_from(b.ret_void()?)?;
/// assert_eq!((slot.source_position(), end.source_position()), (Some((3, 9)), None));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias("DIScope", "DISubprogram", "DILexicalBlock"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope<'m> {
    pub(super) node: Metadata<'m>,
    file: File<'m>,
    function: Function<'m>,
    /// The location in `function` that it is inlined at, if it is another function's.
    call: Option<Metadata<'m>>,
}

/// A local variable or parameter of the source. [`Scope`] has an example.
#[doc(alias = "DILocalVariable")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable<'m> {
    pub(super) node: Metadata<'m>,
    function: Function<'m>,
    /// That of its scope.
    call: Option<Metadata<'m>>,
}

/// A step from an address to that of a variable, for [`Builder::declare_variable_via`], which has
/// an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// Adds bytes to the address.
    Offset(i64),
    /// Reads the next address from there.
    Deref,
}

impl Step {
    /// As DWARF operations.
    fn operations(self) -> Vec<u64> {
        let [deref, constant, minus, plus_constant] = [0x06, 0x10, 0x1c, 0x23];
        match self {
            Self::Offset(bytes @ 0..) => vec![plus_constant, bytes.unsigned_abs()],
            Self::Offset(bytes) => vec![constant, bytes.unsigned_abs(), minus],
            Self::Deref => vec![deref],
        }
    }
}

fn raw_or_null(metadata: Option<Metadata<'_>>) -> sys::LLVMMetadataRef {
    metadata.map_or(null_mut(), Metadata::raw)
}

/// Debug info. [`Scope`] has an example.
impl<'m> Function<'m> {
    /// Its outermost scope, if it was [described](Unit::describe_function) or parsed with one.
    #[doc(alias = "get_subprogram")]
    pub fn debug_scope(self) -> Option<Scope<'m>> {
        let node = self
            .debug_node()
            .filter(|node| node.tag() == super::Tag::FUNCTION && !node.is_declaration())?;
        Some(Scope::of(node.0, self, None))
    }
}

/// Functions. [`Scope`] has an example.
impl<'m> Unit<'m> {
    /// Says which function of the source a function is, once, and gives its outermost scope.
    /// A result of `None` is C's `void`. The function must get a body.
    #[doc(alias("create_function", "set_subprogram"))]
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
        Ok(Scope { node: Metadata::new(raw, module), file, function, call: None })
    }
}

impl<'m> Scope<'m> {
    /// `node` is a function or a block of the source.
    pub(super) fn of(
        node: Metadata<'m>,
        function: Function<'m>,
        call: Option<Metadata<'m>>,
    ) -> Self {
        let file = Node(node).file().unwrap_or_else(|| {
            let (module, unknown) = (node.module(), sys::lend(""));
            // SAFETY: the module is live.
            File(Metadata::new(
                unsafe { sys::lc_debug_file(module.raw(), unknown, unknown) },
                module,
            ))
        });
        Self { node, file, function, call }
    }

    /// The scope that a block is in.
    pub fn parent(self) -> Option<Scope<'m>> {
        let parent = self.node().parent().filter(|_| self.node().tag() == super::Tag::BLOCK)?;
        Some(Self::of(parent.0, self.function, self.call))
    }

    /// The file of its locations and variables.
    pub fn file(self) -> File<'m> {
        self.file
    }

    /// The unit of its function.
    pub fn unit(self) -> Option<Unit<'m>> {
        let function = std::iter::successors(Some(self), |scope| scope.parent()).last()?.node();
        let unit = function.beside(function.read().unit)?;
        Some(Unit { node: unit.0, file: unit.file()? })
    }

    /// Its entry, to read or change.
    pub fn node(self) -> Node<'m> {
        Node(self.node)
    }

    /// The same scope where its code comes from another file, as with an `#include` in a function.
    #[track_caller]
    pub fn in_file(self, file: File<'m>) -> Result<Scope<'m>> {
        let module = self.node.module();
        file.0.check_of(module)?;
        // SAFETY: both are live and of this module.
        let raw =
            unsafe { sys::lc_debug_scope_in_file(module.raw(), self.node.raw(), file.0.raw()) };
        Ok(Scope { node: Metadata::new(raw, module), file, ..self })
    }

    /// A block inside this scope, which starts at a line and column.
    #[doc(alias = "create_lexical_block")]
    pub fn block(self, line: u32, column: u32) -> Scope<'m> {
        let module = self.node.module();
        // SAFETY: the scope and its file are live.
        let raw = unsafe {
            sys::lc_debug_block(module.raw(), self.node.raw(), self.file.0.raw(), line, column)
        };
        Scope { node: Metadata::new(raw, module), ..self }
    }

    /// A place in this scope. Both count from 1, and 0 is unknown.
    #[doc(alias = "create_debug_location")]
    pub fn location(self, line: u32, column: u32) -> Location<'m> {
        let module = self.node.module();
        // SAFETY: the scope is live and local.
        let raw = unsafe {
            debuginfo::LLVMDIBuilderCreateDebugLocation(
                module.context(),
                line,
                column,
                self.node.raw(),
                raw_or_null(self.call),
            )
        };
        Location { node: Metadata::new(raw, module), function: self.function }
    }

    /// A local variable. [`Builder::declare_variable`] says where it is.
    #[doc(alias = "create_auto_variable")]
    #[track_caller]
    pub fn variable(self, name: &str, line: u32, ty: SourceType<'m>) -> Result<Variable<'m>> {
        self.local(name, line, ty, 0)
    }

    /// The function's parameter at an index, counting from 0.
    #[doc(alias = "create_parameter_variable")]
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
        Ok(Variable { node: Metadata::new(raw, module), function: self.function, call: self.call })
    }
}

impl<'m> Variable<'m> {
    /// Keeps it known to a debugger, as optimised out, even if passes remove all that says where it
    /// is. Returns the variable.
    pub fn keep(self) -> Self {
        // SAFETY: it is a live local variable, whose function is distinct.
        unsafe { sys::lc_debug_keep_variable(self.node.raw()) };
        self
    }

    /// Its entry, to read or change.
    pub fn node(self) -> Node<'m> {
        Node(self.node)
    }
}

/// Debug info. [`Scope`] has an example.
impl<'m> Builder<'m> {
    /// Says that a variable lives at an address, usually an `alloca`, all through its scope.
    #[doc(alias("insert_declare_at_end", "insert_declare_before_instruction"))]
    #[track_caller]
    pub fn declare_variable(
        &self,
        variable: Variable<'m>,
        address: impl Into<Value<'m>>,
    ) -> Result<()> {
        self.declare_variable_via(variable, address, &[])
    }

    /// Says that a variable lives at the address that some steps lead to from this one, as one that
    /// a closure has captured does.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let unit = module.add_debug_unit("main.c", debug::Language::C)?;
    /// # let int = unit.basic_type("int", 4, debug::Encoding::Signed)?;
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.ptr()])?)?;
    /// # let scope = unit.describe_function(f, unit.file().name_at("f", 1), None, &[])?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// use llvm_compat::debug::Step;
    ///
    /// let slot = b.alloca(module.ptr())?;
    /// b.store(f.param(0)?, slot)?; // the closure's environment
    /// let captured = scope.variable("captured", 2, int)?;
    /// b.declare_variable_via(captured, slot, &[Step::Deref, Step::Offset(8)])?;
    /// b.ret_void()?;
    /// assert!(module.to_string().contains("DW_OP_deref, DW_OP_plus_uconst, 8"));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "create_expression")]
    #[track_caller]
    pub fn declare_variable_via(
        &self,
        variable: Variable<'m>,
        address: impl Into<Value<'m>>,
        steps: &[Step],
    ) -> Result<()> {
        let address = address.into();
        if address.ty().kind() != TypeKind::Pointer {
            fail!(
                TypeMismatch.found(address.ty()),
                "a variable is declared at a pointer, not at `{}`",
                address.ty()
            );
        }
        let operations: Vec<_> = steps.iter().flat_map(|step| step.operations()).collect();
        self.place_variable(variable, address, true, &operations)
    }

    /// Says that a variable has this value from here on.
    #[doc(alias = "insert_dbg_value_before")]
    #[track_caller]
    pub fn assign_variable(
        &self,
        variable: Variable<'m>,
        value: impl Into<Value<'m>>,
    ) -> Result<()> {
        let value = value.into();
        self.module().check_parts("a variable", &[value.ty()])?;
        self.place_variable(variable, value, false, &[])
    }

    #[track_caller]
    fn place_variable(
        &self,
        variable: Variable<'m>,
        value: Value<'m>,
        is_address: bool,
        operations: &[u64],
    ) -> Result<()> {
        self.admit(&[value])?;
        self.block().check_described(variable.function, "variable")?;
        // SAFETY: the position and the value are admitted, and the variable is of this function.
        unsafe {
            sys::lc_build_debug_variable(
                self.cursor(),
                variable.node.raw(),
                raw_or_null(variable.call),
                value.unconverted().raw(),
                is_address,
                operations.as_ptr(),
                operations.len(),
            )
        };
        Ok(())
    }
}

impl Block<'_> {
    #[track_caller]
    pub(super) fn check_described(self, described: Function<'_>, what: &str) -> Result<()> {
        let own = self.live_function()?;
        if described.raw() != own {
            fail!(
                InvalidHandle,
                "the {what} belongs to the function `{}`, not to `{}`",
                described.name(),
                self.module().value_from(own).name()
            );
        }
        Ok(())
    }
}
