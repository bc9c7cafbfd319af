//! A module, the context that it owns, and the rules for freeing what is in it.
//!
//! Every handle borrows the module, and nothing that a handle can point to is freed through
//! `&Module`. That is what makes the raw pointers inside handles valid, and the `unsafe` blocks
//! of this half of the crate call such pointers *live*.

mod clone;
pub(super) mod diagnostic;
pub(super) mod diagnostics;
pub(super) mod export;
pub(super) mod layout;
mod link;
pub(super) mod parse;
mod properties;
#[cfg(shim_adapts)]
mod shim;
mod twin;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fmt;
use std::mem::ManuallyDrop;
use std::panic::Location;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering};

use self::diagnostics::Diagnostics;
use self::link::unverified::Unverified;
use crate::error::{Error, ErrorKind, Result, fail};
use crate::ir::Function;
use crate::ir::import::ImportedTypes;
use crate::ir::instructions::conversions::Conversions;
use crate::ir::instructions::detached::Detached;
use crate::ir::instructions::indexes::Indexes;
use crate::ir::symbols::names::Suffixes;
use crate::ir::symbols::table::SymbolTable;
use crate::ir::types::TypeTable;
use crate::sys::{self, LLVMContextRef, LLVMMetadataRef, LLVMModuleRef, LLVMValueRef};
use crate::translate::Report;
use crate::translate::declared::Declarations;
use crate::{Pointers, version};

/// A unit of IR, with an LLVM context of its own.
///
/// Types, values and blocks are `Copy` handles that borrow the module. Whatever can free IR takes
/// `&mut Module`, so a stale handle does not compile. A module can move to another thread.
///
/// ```
/// use llvm_compat::{Builder, Module};
///
/// let module = Module::new("answer");
/// let answer = module.add_function("answer", module.fn_type(module.i32(), &[])?)?;
/// Builder::at_end(answer.add_block("entry")).ret(module.constant(42))?;
/// module.verify()?;
/// assert!(module.to_string().contains("ret i32 42"));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias("Context", "print_to_string", "print_to_stderr"))]
#[doc(alias("ContextRef", "get_context", "to_string"))]
pub struct Module {
    state: NonNull<State>,
}

/// Stays at one address, which is the module's identity, while the [`Module`] moves.
pub(crate) struct State {
    /// Lets a handle lend out the module that it borrows.
    this: ManuallyDrop<Module>,
    context: LLVMContextRef,
    raw: Cell<LLVMModuleRef>,
    pointers: Pointers,
    pub(in crate::ir) serial: u64,
    /// Its first serial, which unlike that is never a twin's too.
    pub(in crate::ir) identity: u64,
    pub(in crate::ir) types: TypeTable,
    /// Under the identity of the module that they came from.
    pub(in crate::ir) imported_types: RefCell<HashMap<u64, ImportedTypes>>,
    pub(in crate::ir) suffixes: RefCell<Suffixes>,
    pub(in crate::ir) has_folding_builder: Cell<bool>,
    /// The first `i32` constants, each null until it is asked for.
    pub(in crate::ir) field_indices: [Cell<LLVMValueRef>; 32],
    pub(in crate::ir) symbols: RefCell<SymbolTable>,
    pub(in crate::ir) conversions: RefCell<Conversions>,
    pub(in crate::ir) detached: RefCell<Detached>,
    pub(in crate::ir) indexes: RefCell<Indexes>,
    /// Whether the indexes list the phis of any function.
    pub(in crate::ir) lists_phis: Cell<bool>,
    pub(in crate::ir) unverified: Unverified,
    /// Erased instructions and blocks, to which handles may still point.
    pub(in crate::ir) unlinked: RefCell<Vec<LLVMValueRef>>,
    /// Debug descriptions of variables, each after the unit that does not list it yet.
    pub(in crate::ir) unlisted_debug_globals: RefCell<Vec<(LLVMMetadataRef, LLVMMetadataRef)>>,
    /// Constants that are yet to join the list of constructors, destructors or kept symbols.
    pub(in crate::ir) unlisted_entries: RefCell<Vec<(&'static str, LLVMValueRef)>>,
    /// The calls that built inline assembly.
    pub(in crate::ir) assembly_sources: RefCell<Vec<&'static Location<'static>>>,
    pub(in crate::ir) checks_pointees: Cell<bool>,
    pub(in crate::ir) keeps_names: Cell<bool>,
    pub(in crate::ir) parse_report: Report,
    /// Those of the typed text that the module was read from. Only `export` heeds them.
    pub(in crate::ir) parsed_pointees: RefCell<Vec<Declarations>>,
    /// A bound on the stack that LLVM needs to walk the module.
    stack_need: Cell<usize>,
    diagnostics: RefCell<Diagnostics>,
    is_abandoned: Cell<bool>,
}

// SAFETY: the context belongs to this module alone, LLVM does not tie a context to a thread, and
// the handles, which are not `Send`, borrow the module.
unsafe impl Send for Module {}

impl Module {
    /// An empty module in the [default](Pointers::default) pointer mode.
    ///
    /// # Panics
    /// If the process holds another LLVM than the one this crate was built against.
    /// [`with_pointers`](Self::with_pointers) returns that as an error.
    #[doc(alias("create", "create_module"))]
    #[track_caller]
    pub fn new(name: &str) -> Self {
        match Self::with_pointers(name, Pointers::default()) {
            Ok(module) => module,
            Err(error) => panic!("{}", error.message()),
        }
    }

    /// An empty module in one of the [available](Pointers::available) pointer modes.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let module = Module::with_pointers("opaque", Pointers::Opaque)?;
    /// assert_eq!((module.name(), module.pointers()), ("opaque".into(), Pointers::Opaque));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn with_pointers(name: &str, pointers: Pointers) -> Result<Self> {
        Self::create(pointers, Report::default(), |module| {
            let context = module.context();
            // SAFETY: the context is live, and each string comes with its length.
            Ok(unsafe {
                let raw = sys::LLVMModuleCreateWithNameInContext(c"".as_ptr(), context);
                let name = name.replace(['\0', '\n', '\r'], "_");
                sys::LLVMSetModuleIdentifier(raw, name.as_ptr().cast(), name.len());
                sys::LLVMSetSourceFileName(raw, name.as_ptr().cast(), name.len());
                raw
            })
        })
    }

    /// Checks that the host is sound and has the mode.
    #[track_caller]
    pub(in crate::ir) fn check_mode(pointers: Pointers) -> Result<()> {
        let caller = Location::caller();
        sys::identity::ensure_single_llvm().map_err(|error| error.at(caller))?;
        if !Pointers::available().contains(&pointers) {
            fail!(
                Unsupported,
                "LLVM {} has no typed pointers in memory; build the module with opaque pointers, \
                 and `Module::export` writes it with typed ones",
                version()
            );
        }
        Ok(())
    }

    /// Makes a context, and in it the module that `make` gives, which may use only the context.
    #[track_caller]
    pub(in crate::ir) fn create(
        pointers: Pointers,
        parse_report: Report,
        make: impl FnOnce(&Self) -> Result<LLVMModuleRef>,
    ) -> Result<Self> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let caller = Location::caller();
        Self::check_mode(pointers)?;
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        let state = Box::leak(Box::new(State {
            this: ManuallyDrop::new(Self { state: NonNull::dangling() }),
            // SAFETY: the host has this mode.
            context: unsafe { sys::lc_context_create(pointers == Pointers::Opaque) },
            raw: Cell::new(std::ptr::null_mut()),
            pointers,
            serial,
            identity: serial,
            types: TypeTable::default(),
            imported_types: RefCell::default(),
            suffixes: RefCell::default(),
            has_folding_builder: Cell::new(false),
            field_indices: Default::default(),
            symbols: RefCell::default(),
            conversions: RefCell::default(),
            detached: RefCell::default(),
            indexes: RefCell::default(),
            lists_phis: Cell::new(false),
            unverified: Unverified::default(),
            unlinked: RefCell::default(),
            unlisted_debug_globals: RefCell::default(),
            unlisted_entries: RefCell::default(),
            assembly_sources: RefCell::default(),
            checks_pointees: Cell::new(true),
            keeps_names: Cell::new(true),
            parse_report,
            parsed_pointees: RefCell::default(),
            stack_need: Cell::new(0),
            diagnostics: RefCell::default(),
            is_abandoned: Cell::new(false),
        }));
        let state = NonNull::from(state);
        // SAFETY: nothing else refers to the new state yet.
        unsafe { (&mut (*state.as_ptr()).this).state = state };
        let module = Self { state };
        module.state().raw.set(make(&module).map_err(|error| error.at(caller))?);
        Ok(module)
    }

    /// The module's name, which is only a label.
    #[doc(alias = "get_name")]
    pub fn name(&self) -> String {
        // SAFETY: the module is live.
        sys::lossy(unsafe {
            sys::counted_bytes(|len| sys::LLVMGetModuleIdentifier(self.raw(), len))
        })
    }

    /// The pointer mode, which is fixed when the module is made.
    #[doc(alias = "is_opaque")]
    #[inline]
    pub fn pointers(&self) -> Pointers {
        self.state().pointers
    }

    /// Turns the check of memory accesses against declared pointees on or off. It starts on.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let slot = b.alloca(module.f32())?;
    /// module.set_pointee_checks(false);
    /// assert!(b.load(module.i32(), slot).is_ok());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn set_pointee_checks(&self, enabled: bool) {
        self.state().checks_pointees.set(enabled);
    }

    /// Whether to ignore the names given to blocks and values from now on, which makes building
    /// and optimising faster. Parameters lose the names that they have, and symbols keep theirs.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// module.set_discard_names(true);
    /// assert_eq!(b.alloca(module.i8())?.named("slot").name(), "");
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn set_discard_names(&self, discard: bool) {
        if discard {
            // Older hosts could not remove these any more, and would free them twice.
            self.functions().flat_map(Function::params).for_each(|param| _ = param.named(""));
        }
        self.state().keeps_names.set(!discard);
        // SAFETY: the context is live.
        unsafe { sys::LLVMContextSetDiscardValueNames(self.context(), discard.into()) }
    }

    /// Adds assembly to the top level of the module. Code generation reports faults in it.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// module.add_assembly(".globl marker")?;
    /// assert!(module.to_string().contains(r#"".globl marker""#));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn add_assembly(&self, text: &str) -> Result<()> {
        crate::ir::check_text("assembly", text)?;
        // SAFETY: the module is live, and the string comes with its length.
        unsafe { sys::LLVMAppendModuleInlineAsm(self.raw(), text.as_ptr().cast(), text.len()) };
        Ok(())
    }

    /// Checks the rules that no single call can, such as that every block ends in a terminator
    /// and that definitions dominate their uses.
    ///
    /// Everything that hands the module to LLVM verifies it first.
    #[track_caller]
    pub fn verify(&self) -> Result<()> {
        self.check_nothing_detached()?;
        self.complete_lists();
        // SAFETY: the module is live.
        sys::attempt(ErrorKind::Verify, |error| unsafe {
            self.walk(|| sys::lc_module_verify(self.raw(), error)).then_some(())
        })
        .map_err(|error| self.blame_for_invalid(error))
    }

    /// Names the module in an error of the verifier, and the first function that is at fault.
    #[cold]
    fn blame_for_invalid(&self, error: Error) -> Error {
        let error = error.context(format_args!("module `{}` is not valid", self.name()));
        match self.functions().find(|it| !it.is_declaration() && it.verify().is_err()) {
            Some(function) => error.in_function(function.name()),
            None => error,
        }
    }

    /// Checks a valid module for what passes and code generators rely on without a check.
    #[track_caller]
    pub(crate) fn check_interpreted(&self) -> Result<()> {
        self.check_metadata()?;
        self.check_intrinsics()?;
        for function in self.functions().filter(|function| !function.is_declaration()) {
            function.attributes().check_meanings()?;
            function.prepare_coroutine()?;
        }
        Ok(())
    }

    /// Verifies the module and writes it as the host's own bitcode. For any other reader, see
    /// [`export`](Self::export).
    #[doc(alias = "write_bitcode_to_memory")]
    #[track_caller]
    pub fn to_bitcode(&self) -> Result<Vec<u8>> {
        self.verify()?;
        // SAFETY: the module is live and valid.
        Ok(sys::collect(|bytes| unsafe {
            self.walk(|| sys::lc_module_write_bitcode(self.raw(), bytes))
        })
        .1)
    }

    #[inline]
    pub(in crate::ir) fn state(&self) -> &State {
        // SAFETY: the state lives until the module is dropped, and is only ever shared.
        unsafe { self.state.as_ref() }
    }

    pub(in crate::ir) fn set_serial(&mut self, serial: u64) {
        // SAFETY: `&mut` proves that nothing else refers to the state.
        unsafe { self.state.as_mut() }.serial = serial;
    }

    /// The one `Module` value that every handle of this module points to.
    #[inline]
    pub(in crate::ir) fn pinned(&self) -> &Module {
        &self.state().this
    }

    #[inline]
    pub(in crate::ir) fn is(&self, other: &Module) -> bool {
        self.state == other.state
    }

    #[inline]
    pub(crate) fn raw(&self) -> LLVMModuleRef {
        self.state().raw.get()
    }

    #[inline]
    pub(in crate::ir) fn context(&self) -> LLVMContextRef {
        self.state().context
    }

    /// Comes before LLVM sees the module as a whole, and before anything is freed.
    pub(in crate::ir) fn complete_lists(&self) {
        self.list_debug_globals();
        self.list_entries();
    }

    pub(in crate::ir) fn add_stack_need(&self, bytes: usize) {
        let need = &self.state().stack_need;
        need.set(need.get().saturating_add(bytes));
    }

    /// The bytes of stack for a thread that walks the module.
    pub(crate) fn stack_for_thread(&self) -> usize {
        sys::stack::for_thread(self.state().stack_need.get())
    }

    /// Runs calls into LLVM that walk the module, with the stack that they need.
    pub(crate) fn walk<R>(&self, calls: impl FnOnce() -> R) -> R {
        // SAFETY: neither LLVM nor this crate ties a module to a thread, and no user's code runs.
        unsafe { sys::stack::with_stack(self.state().stack_need.get(), calls) }
    }

    /// Runs something that may free or replace any IR, then finds the symbols again. Fails if
    /// LLVM reported an error meanwhile. No handle that `change` makes may leave it.
    #[track_caller]
    pub(crate) fn rewrite<R>(&mut self, change: impl FnOnce(&Self) -> R) -> Result<R> {
        self.complete_lists();
        self.free_unlinked();
        self.state().conversions.take();
        self.forget_indexes();
        self.state().unverified.add_all();
        let names = self.linkable_names();
        let result = self.walk(|| change(self));
        if !self.is_abandoned() {
            self.find_symbols_again(names);
        }
        self.take_reported_errors().map(|()| result)
    }

    fn free_unlinked(&mut self) {
        for value in self.state().unlinked.take() {
            // SAFETY: it was unlinked once, nothing uses it, and `&mut` proves that no handle is left.
            unsafe { sys::lc_value_free_unlinked(value) }
        }
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        if self.is_abandoned() {
            return sys::abandon(self.state.as_ptr());
        }
        self.free_unlinked();
        self.state().symbols.take();
        // SAFETY: no handle is left, and the module goes before its context.
        self.walk(|| unsafe {
            if !self.raw().is_null() {
                sys::lc_module_dispose(self.raw());
            }
            sys::lc_context_dispose(self.context());
        });
        // SAFETY: the state came from a box, and nothing refers to it any more.
        drop(unsafe { Box::from_raw(self.state.as_ptr()) });
    }
}

/// The module as the host's textual IR, whether or not it is valid.
impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.complete_lists();
        // SAFETY: the module is live.
        f.write_str(&sys::text(|text| unsafe {
            self.walk(|| sys::lc_module_print(self.raw(), text))
        }))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Module");
        fields.field("name", &self.name()).field("pointers", &self.pointers()).finish()
    }
}
