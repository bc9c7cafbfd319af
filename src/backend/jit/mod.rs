//! Compiling modules into this process.
//!
//! A module becomes an object when it is added, and is linked at the first lookup that needs it.
//! `symbols` resolves the names and `memory` provides the pages, so LLVM's linker sees one object at
//! a time and keeps nothing.

mod arguments;
mod exit;
mod loader;
mod memory;
mod objects;
mod prepare;
mod routines;
mod runtime;
mod signature;
mod symbols;
mod tools;
mod trailer;
mod unwinding;

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use signature::{JitSignature, JitType};

use self::arguments::{Arguments, Stored};
use self::prepare::{Description, WeakDeclarations};
use self::signature::{Scalar, Signature};
use self::symbols::Symbols;
use super::{Target, TargetOptions};
use crate::error::{Result, fail};
use crate::ir::{Diagnostics, check_name};
use crate::{Diagnostic, Module, sys};

/// Whether code reaches its own module by 32-bit offsets, and all else through a table. Elsewhere it
/// holds whole addresses, since LLVM's linker gets AArch64's table wrong, and has none on Windows.
pub(super) const USES_OFFSETS: bool = cfg!(all(
    any(target_arch = "x86_64", target_arch = "riscv64", target_arch = "loongarch64"),
    not(any(windows, target_vendor = "apple"))
));

/// Compiles modules into this process, where they can call each other, Rust functions, and the
/// libraries that are loaded. Threads can share one.
///
/// Nothing of a module runs but through an `unsafe` call. Dropping the JIT frees the code without
/// running destructors.
///
/// ```
/// use llvm_compat::{Builder, Jit, Module};
///
/// extern "C" fn triple(x: i64) -> i64 {
///     3 * x
/// }
///
/// let module = Module::new("nine");
/// let ty = module.fn_type(module.i64(), &[module.i64()])?;
/// let (callee, nine) = (module.add_function("triple", ty)?, module.add_function("nine", ty)?);
/// let b = Builder::at_end(nine.add_block("entry"));
/// b.ret(b.call(callee, &[b.call(callee, &[nine.param(0)?])?])?)?;
///
/// let jit = Jit::new()?;
/// jit.define_function("triple", triple as extern "C" fn(i64) -> i64)?;
/// jit.add(module)?;
/// assert!(jit.function::<extern "C" fn(f64) -> i64>("nine").is_err());
/// let nine = jit.function::<extern "C" fn(i64) -> i64>("nine")?;
/// // SAFETY: it only multiplies.
/// assert_eq!(unsafe { nine.call(2) }, 18);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias = "ExecutionEngine")]
pub struct Jit {
    target: Target,
    symbols: Mutex<Symbols>,
    /// Programs keep pointers to their arguments.
    arguments: Mutex<Vec<Stored>>,
    diagnostics: Mutex<Diagnostics>,
}

/// Names a module that was [added](Jit::add) to a JIT.
///
/// ```
/// # use llvm_compat::*;
/// let mut jit = Jit::new()?;
/// let first = jit.add(Module::parse("@x = global i32 1")?)?;
/// jit.remove(first)?;
/// let second = jit.add(Module::parse("@x = global i32 2")?)?;
/// let third = jit.add(Module::parse("@y = global i32 3")?)?;
/// jit.remove_together(&[second, third])?;
/// assert!(jit.address("x").is_err());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JitModule(u64);

/// A compiled function of type `F`. It borrows the [`Jit`] that holds its code, and has an
/// `unsafe fn call` with the parameters of `F`.
///
/// ```
/// # use llvm_compat::*;
/// let jit = Jit::new()?;
/// jit.add(Module::parse("define double @same(double %x) { ret double %x }")?)?;
/// let same = jit.function::<extern "C" fn(f64) -> f64>("same")?;
/// // SAFETY: it only returns, and the JIT outlives the pointer.
/// unsafe { assert_eq!([same.call(1.0), same.as_fn()(2.0)], [1.0, 2.0]) };
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct JitFunction<'j, F> {
    function: F,
    jit: PhantomData<&'j Jit>,
}

impl<F: JitSignature> JitFunction<'_, F> {
    /// The bare function pointer.
    ///
    /// # Safety
    /// Each call of it must be sound, as for `call`, and come before its module is removed or
    /// the JIT is dropped.
    #[doc(alias("into_raw", "as_raw"))]
    pub unsafe fn as_fn(self) -> F {
        self.function
    }
}

impl Jit {
    /// A JIT that uses all that this machine's CPU has.
    #[doc(alias("create_execution_engine", "create_jit_execution_engine", "create"))]
    #[track_caller]
    pub fn new() -> Result<Self> {
        Self::with_options(&TargetOptions::native())
    }

    /// A JIT with this CPU, features and level of code generation. It chooses the relocation and
    /// the code model itself.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// let jit = Jit::with_options(&TargetOptions::native().opt_level(OptLevel::O0))?;
    /// module.set_target(jit.target())?;
    /// assert_eq!(module.isize()?.size()?, size_of::<usize>() as u64);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn with_options(options: &TargetOptions) -> Result<Self> {
        let target = Target::for_jit(&Target::host_triple(), options)?;
        let symbols = Mutex::new(Symbols::new()?);
        Ok(Self { target, symbols, arguments: Mutex::default(), diagnostics: Mutex::default() })
    }

    /// The target that it compiles for, to [set](Module::set_target) on modules and
    /// [optimise](Module::optimize) them for.
    #[doc(alias = "get_target_data")]
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Verifies and compiles a module. It is not optimised, and none of it runs. Compiling uses
    /// the module up even if it fails; to keep one, add a [copy](Module::try_clone).
    ///
    /// What it only declares is looked for at the first lookup that needs it: in the other modules
    /// and among the defined symbols, then in the process. A weak declaration is null unless it
    /// can be found now. Of several weak definitions the first counts, and a strong one must
    /// come before them.
    #[doc(alias("add_module", "add_compiled_ir"))]
    #[track_caller]
    pub fn add(&self, module: Module) -> Result<JitModule> {
        let (description, object) = self.generate(module, WeakDeclarations::Settled)?;
        self.insert(description, object)
    }

    #[track_caller]
    fn generate(
        &self,
        mut module: Module,
        weak: WeakDeclarations,
    ) -> Result<(Description, Vec<u8>)> {
        module.prepare_for(&self.target)?;
        let description = prepare::prepare(&mut module, weak, &self.lock())?;
        // SAFETY: the module is live and has its layout.
        let is_far = USES_OFFSETS && unsafe { sys::lc_module_has_much_data(module.raw()) };
        let target = if is_far { &self.target.for_much_data()? } else { &self.target };
        let (object, diagnostics) = module.compile(target, false);
        self.diagnostics.lock().unwrap_or_else(PoisonError::into_inner).extend(diagnostics);
        Ok((description, object?))
    }

    #[track_caller]
    fn insert(&self, description: Description, object: Vec<u8>) -> Result<JitModule> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let id = JitModule(SERIAL.fetch_add(1, Ordering::Relaxed));
        self.lock().add(id, description, object)?;
        Ok(id)
    }

    /// The warnings and [remarks](Module::set_remarks) about the modules that were compiled since the
    /// last call, oldest first. They include those that a module [still held](Module::take_diagnostics).
    /// Of the warnings only the latest 1,024 are kept.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let jit = Jit::new()?;
    /// jit.add(Module::parse(r#"module asm ".warning \22look here\22""#)?)?;
    /// assert!(jit.take_diagnostics()[0].message().contains("look here"));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        self.diagnostics.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// Frees the code and data of a module, without running its destructors. Its names can then
    /// be defined again. It is refused while a module that was linked to it remains.
    /// [`JitModule`] has an example.
    #[doc(alias("remove_module", "free_fn_machine_code"))]
    #[track_caller]
    pub fn remove(&mut self, module: JitModule) -> Result<()> {
        self.remove_together(&[module])
    }

    /// [Removes](Self::remove) modules that may refer to each other.
    #[track_caller]
    pub fn remove_together(&mut self, modules: &[JitModule]) -> Result<()> {
        self.lock().remove(modules)
    }

    /// Lets modules call a Rust function. Their declarations of it are checked against its type.
    #[doc(alias = "add_global_mapping")]
    #[track_caller]
    pub fn define_function<F: JitSignature>(&self, name: &str, function: F) -> Result<()> {
        check_name("a symbol", name)?;
        self.lock().define(name, function.address(), Some(Signature::of_rust::<F>()))
    }

    /// Lets modules refer to any address, such as that of a variable, by name.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// static LIMIT: i32 = 7;
    ///
    /// let jit = Jit::new()?;
    /// jit.define_address("limit", &raw const LIMIT)?;
    /// jit.add(Module::parse("@limit = external constant i32 @place = constant i32* @limit")?)?;
    /// // SAFETY: `place` holds the address of `LIMIT`.
    /// assert_eq!(unsafe { **jit.address("place")?.cast::<*const i32>() }, 7);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "add_global_mapping")]
    #[track_caller]
    pub fn define_address<T>(&self, name: &str, address: *const T) -> Result<()> {
        check_name("a symbol", name)?;
        if address.is_null() {
            fail!(InvalidArgument, "the address of `{name}` cannot be null");
        }
        self.lock().define(name, address.expose_provenance(), None)
    }

    /// Links what a function needs, and gives it if `F`, such as `extern "C" fn(i32) -> f64`,
    /// agrees with its type in IR.
    #[doc(alias("get_function", "run_function"))]
    #[track_caller]
    pub fn function<F: JitSignature>(&self, name: &str) -> Result<JitFunction<'_, F>> {
        let mut symbols = self.lock();
        symbols.signature(name)?.check_against(name, &Signature::of_rust::<F>())?;
        // SAFETY: the address is that of a function, and calling it takes `unsafe`.
        let function = unsafe { F::from_address(symbols.address(name)?) };
        Ok(JitFunction { function, jit: PhantomData })
    }

    /// Links what a function or variable needs, and gives its address. That is valid until its
    /// module is removed or the JIT is dropped.
    #[doc(alias = "get_function_address")]
    #[track_caller]
    pub fn address(&self, name: &str) -> Result<*mut c_void> {
        Ok(std::ptr::with_exposed_provenance_mut(self.lock().address(name)?))
    }

    /// Runs the constructors that have not run yet, of all modules, by priority.
    /// [`Module::add_constructor`] has an example.
    ///
    /// # Safety
    /// They must be sound to run. So must the destructors, which run if the process exits while
    /// the JIT holds their module.
    #[doc(alias = "run_static_constructors")]
    #[track_caller]
    pub unsafe fn run_constructors(&self) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.start(&Arguments::none()) }
    }

    /// Runs what the modules gave to `atexit`, latest first, and the destructors of those whose
    /// constructors ran. Each runs once.
    ///
    /// # Safety
    /// They must be sound to run.
    #[doc(alias = "run_static_destructors")]
    pub unsafe fn run_destructors(&self) {
        let modules = self.lock().modules();
        // SAFETY: as the caller promises, and `&self` keeps the modules.
        unsafe { exit::run(|module| modules.contains(&module)) }
    }

    /// Runs the modules as a C program: constructors, `main`, then destructors. `arguments` start
    /// with the program's name. Gives the result of `main`.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let jit = Jit::new()?;
    /// jit.add(Module::parse("define i32 @main(i32 %count) { ret i32 %count }")?)?;
    /// // SAFETY: it only returns.
    /// assert_eq!(unsafe { jit.run_main(&["program", "argument"]) }?, 2);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    ///
    /// # Safety
    /// The program must be sound to run.
    #[doc(alias = "run_function_as_main")]
    #[track_caller]
    pub unsafe fn run_main<A: AsRef<[u8]>>(&self, arguments: &[A]) -> Result<i32> {
        let mut stored = Stored::new(arguments)?;
        let signature = self.lock().signature("main")?;
        let returns = signature.check_as_main()? != Scalar::Void;
        let main = self.lock().address("main")?;
        let arguments = stored.arguments();
        self.arguments.lock().unwrap_or_else(PoisonError::into_inner).push(stored);
        // SAFETY: as the caller promises; `main` takes some of these arguments.
        unsafe {
            self.start(&arguments)?;
            let status = arguments.pass_to(main);
            self.run_destructors();
            Ok(if returns { status } else { 0 })
        }
    }

    /// # Safety
    /// As for [`run_constructors`](Self::run_constructors).
    #[track_caller]
    unsafe fn start(&self, arguments: &Arguments) -> Result<()> {
        // The lock is free again before they run, since they may use the JIT.
        let constructors = self.lock().take_constructors()?;
        for constructor in constructors {
            // SAFETY: as the caller promises; a C library passes constructors these arguments.
            unsafe { arguments.pass_to(constructor) };
        }
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, Symbols> {
        self.symbols.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Jit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Jit").field("target", &self.target).finish_non_exhaustive()
    }
}
