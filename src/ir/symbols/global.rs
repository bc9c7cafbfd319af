//! Global variables.

use crate::error::{Result, fail};
use crate::ir::symbols::constructors::is_list;
use crate::ir::types::check_address_space;
use crate::ir::value::{name_bytes, view};
use crate::ir::{Linkage, Symbol, Type, Value, coded_enum};
use crate::{Module, sys};

/// A global variable. It is a declaration until it has an initialiser.
///
/// ```
/// use llvm_compat::{Linkage, Module};
///
/// let module = Module::new("globals");
/// let limit = module.add_global("limit", module.i32())?;
/// limit.set_initializer(module.constant(10))?;
/// limit.set_read_only(true);
/// limit.set_linkage(Linkage::Internal)?;
/// assert_eq!(limit.to_string(), "@limit = internal constant i32 10");
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias("GlobalValue", "as_pointer_value"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Global<'m> {
    symbol: Symbol<'m>,
}

view!(Global, symbol: Symbol, as_global, "a global variable");

coded_enum! {
    /// How a thread finds its own copy of a variable, from the most general way to the fastest.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// let errno = module.add_global("errno", module.i32())?;
    /// errno.set_thread_local(Some(ThreadLocal::InitialExec));
    /// assert_eq!(errno.thread_local(), Some(ThreadLocal::InitialExec));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "ThreadLocalMode")]
    ThreadLocal {
        /// Works wherever the variable and its users end up.
        GeneralDynamic = 1,
        /// For a variable that is used only in its own shared library.
        LocalDynamic = 2,
        /// For a variable that is not in a library loaded at run time.
        InitialExec = 3,
        /// For a variable that is defined and used in the executable.
        LocalExec = 4,
    }
}

impl<'m> Value<'m> {
    /// The view of a global variable.
    pub fn as_global(self) -> Option<Global<'m>> {
        let symbol = self.as_symbol()?;
        (symbol.class() == sys::LC_VALUE_VARIABLE).then_some(Global { symbol })
    }
}

/// Global variables.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let shared = module.add_global_in("shared", module.f32(), 3)?;
/// assert_eq!((shared.ty().address_space(), shared.initializer()), (Some(3), None));
/// let text = module.add_string("hi").as_global().unwrap();
/// assert!(text.is_read_only());
/// assert_eq!(text.initializer().unwrap().to_bytes().unwrap(), b"hi\0");
/// assert!(module.globals().eq([shared, text]));
/// assert_eq!(module.find_global("shared"), Some(shared));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    /// Declares a variable, under a name that no other symbol has.
    #[track_caller]
    pub fn add_global<'m>(&'m self, name: &str, ty: Type<'m>) -> Result<Global<'m>> {
        self.add_global_in(name, ty, 0)
    }

    /// Declares a variable in an address space.
    #[track_caller]
    pub fn add_global_in<'m>(
        &'m self,
        name: &str,
        ty: Type<'m>,
        address_space: u32,
    ) -> Result<Global<'m>> {
        self.check_parts("a global variable", &[ty])?;
        if ty.is_scalable() {
            fail!(
                TypeMismatch.found(ty),
                "the global variable `{name}` needs a fixed size, unlike `{ty}`"
            );
        }
        check_address_space(address_space)?;
        self.check_new_symbol(name)?;
        Ok(self.add_variable(name, ty, address_space))
    }

    /// With a suffix if the name is taken.
    pub(in crate::ir) fn add_variable<'m>(
        &'m self,
        name: &str,
        ty: Type<'m>,
        space: u32,
    ) -> Global<'m> {
        // SAFETY: the module is live, and the type is one of its own that a variable can have.
        let raw = unsafe { sys::lc_add_variable(self.raw(), sys::lend(name), ty.raw(), space) };
        Global { symbol: self.declare_symbol(raw, ty) }
    }

    /// Stores the bytes and a NUL in a private constant, and gives their address as an `i8*`.
    #[doc(alias("build_global_string", "build_global_string_ptr"))]
    pub fn add_string(&self, text: impl AsRef<[u8]>) -> Value<'_> {
        let bytes = self.const_bytes([text.as_ref(), b"\0"].concat());
        let global = self.add_variable(".str", bytes.ty(), 0);
        global.set(sys::LC_SYMBOL_LINKAGE, Linkage::Private.code());
        global.set_unnamed_address(true);
        global.set_read_only(true);
        let start = self.i8().pointer();
        // SAFETY: the variable is live and has the type of the bytes, and it is a pointer.
        unsafe {
            sys::LLVMSetInitializer(global.raw(), bytes.raw());
            sys::LLVMSetAlignment(global.raw(), 1);
            Value::new(
                sys::lc_constant_cast(sys::LC_CAST_BITCAST, global.raw(), start.raw()),
                start,
            )
        }
    }

    /// The global variable of this name.
    #[doc(alias = "get_global")]
    pub fn find_global(&self, name: &str) -> Option<Global<'_>> {
        self.find_symbol(name)?.as_global()
    }

    /// The global variables, declarations included. LLVM's lists of
    /// [constructors](Self::add_constructor), destructors and [kept](Symbol::keep) symbols are not
    /// among them.
    #[doc(alias("get_globals", "get_first_global", "get_last_global"))]
    #[doc(alias("get_next_global", "get_previous_global"))]
    pub fn globals(&self) -> impl Iterator<Item = Global<'_>> {
        // SAFETY: the module is live. The list is read at once, since printing may free the
        // variables that are left out.
        let all = unsafe { sys::list(sys::LLVMGetFirstGlobal(self.raw()), sys::LLVMGetNextGlobal) };
        let shown: Vec<_> = all.filter(|&raw| !is_list(&name_bytes(raw))).collect();
        shown.into_iter().map(|raw| Global { symbol: self.symbol_from(raw) })
    }
}

impl<'m> Global<'m> {
    /// The value that it starts with.
    #[doc(alias = "get_initializer")]
    pub fn initializer(self) -> Option<Value<'m>> {
        // SAFETY: the variable is live.
        let raw = sys::non_null(unsafe { sys::LLVMGetInitializer(self.raw()) })?;
        Some(Value::new(raw, self.value_type()))
    }

    /// Defines the variable, with a constant of its type.
    #[track_caller]
    pub fn set_initializer(self, value: impl Into<Value<'m>>) -> Result<()> {
        let value = value.into();
        self.module().check_constant(value, "an initialiser")?;
        value
            .check_type(self.value_type(), format_args!("the initialiser of `{}`", self.name()))?;
        self.value_type().check_sized("an initialiser")?;
        let value = value.constant_as(self.value_type())?;
        // SAFETY: the constant has the very type of the variable's contents.
        unsafe { sys::LLVMSetInitializer(self.raw(), value.raw()) };
        Ok(())
    }

    /// Whether the program never writes to it.
    #[doc(alias = "is_constant")]
    pub fn is_read_only(self) -> bool {
        // SAFETY: the variable is live.
        unsafe { sys::LLVMIsGlobalConstant(self.raw()) != 0 }
    }

    /// Promises that the program never writes to it: `constant` in IR.
    #[doc(alias = "set_constant")]
    pub fn set_read_only(self, read_only: bool) {
        // SAFETY: the variable is live.
        unsafe { sys::LLVMSetGlobalConstant(self.raw(), read_only.into()) }
    }

    /// Whether it is [externally initialised](Self::set_externally_initialized).
    pub fn is_externally_initialized(self) -> bool {
        // SAFETY: the variable is live.
        unsafe { sys::LLVMIsExternallyInitialized(self.raw()) != 0 }
    }

    /// Says that something outside the program may change it before the program starts.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// let table = module.add_global("table", module.i32())?;
    /// table.set_externally_initialized(true);
    /// assert!(table.is_externally_initialized());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn set_externally_initialized(self, external: bool) {
        // SAFETY: the variable is live.
        unsafe { sys::LLVMSetExternallyInitialized(self.raw(), external.into()) }
    }

    /// Whether, and how, each thread has its own copy.
    #[doc(alias("is_thread_local", "get_thread_local_mode"))]
    pub fn thread_local(self) -> Option<ThreadLocal> {
        ThreadLocal::from_code(self.get(sys::LC_SYMBOL_THREAD_LOCAL))
    }

    /// Gives each thread its own copy, or with `None` all the same one.
    #[doc(alias = "set_thread_local_mode")]
    pub fn set_thread_local(self, model: Option<ThreadLocal>) {
        self.set(sys::LC_SYMBOL_THREAD_LOCAL, model.map_or(0, ThreadLocal::code));
    }
}
