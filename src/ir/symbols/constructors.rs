//! The lists that LLVM keeps in variables of its own: constructors, destructors, and symbols that
//! must stay.
//!
//! A longer list is a new variable, so the old one is freed through `&Module`. No handle may
//! therefore point to one: walks and lookups leave them out, and parsed IR must not refer to them.

use crate::error::{Result, fail};
use crate::ir::value::{class_of, lend_values};
use crate::ir::{Form, Function, Symbol, Type, Value};
use crate::sys::LLVMValueRef;
use crate::{Module, sys};

pub(crate) const CONSTRUCTORS: &str = "llvm.global_ctors";
pub(crate) const DESTRUCTORS: &str = "llvm.global_dtors";
const KEPT: &str = "llvm.used";
const LISTS: [&str; 3] = [CONSTRUCTORS, DESTRUCTORS, KEPT];

pub(in crate::ir) fn is_list(name: &[u8]) -> bool {
    LISTS.iter().any(|list| list.as_bytes() == name)
}

/// Constructors and destructors.
impl Module {
    /// Has a `void ()` function run before `main`. Lower priorities run first, and 65535 is the
    /// usual one. The [`Jit`](crate::Jit) runs constructors only when asked.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// let count = module.add_global("count", module.i32())?;
    /// count.set_initializer(module.constant(0))?;
    /// let step = module.add_function("step", module.fn_type(module.void(), &[])?)?;
    /// let b = Builder::at_end(step.add_block("entry"));
    /// b.store(b.add(b.load(module.i32(), count)?, module.constant(1))?, count)?;
    /// b.ret_void()?;
    /// module.add_constructor(step, 65535)?;
    /// module.add_destructor(step, 65535)?;
    ///
    /// let jit = Jit::new()?;
    /// jit.add(module)?;
    /// // SAFETY: they only change `count`, which is an `i32`.
    /// unsafe {
    ///     jit.run_constructors()?;
    ///     jit.run_destructors();
    ///     assert_eq!(*jit.address("count")?.cast::<i32>(), 2);
    /// }
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn add_constructor<'m>(&'m self, function: Function<'m>, priority: u16) -> Result<()> {
        self.add_routine(CONSTRUCTORS, function, priority)
    }

    /// Has a `void ()` function run when the program ends. Lower priorities run last.
    #[track_caller]
    pub fn add_destructor<'m>(&'m self, function: Function<'m>, priority: u16) -> Result<()> {
        self.add_routine(DESTRUCTORS, function, priority)
    }

    #[track_caller]
    fn add_routine(&self, list: &'static str, function: Function<'_>, priority: u16) -> Result<()> {
        self.check_value(function.into())?;
        if function.value_type() != self.fn_type(self.void(), &[])? {
            fail!(
                TypeMismatch,
                "a constructor or destructor is a `void ()`, and `{}` is a `{}`",
                function.name(),
                function.value_type()
            );
        }
        let fields = [self.constant(u32::from(priority)), function.into(), self.ptr().zero()?];
        let entry = match self.entry_type(list)? {
            Some(ty) => ty.const_aggregate(&fields)?,
            None => self.const_struct(&fields)?,
        };
        self.add_entry(list, entry);
        Ok(())
    }

    /// The type of a list's entries, unless the next is its first.
    #[track_caller]
    fn entry_type(&self, list: &str) -> Result<Option<Type<'_>>> {
        let Some(raw) = self.raw_list(list) else {
            let unlisted = self.state().unlisted_entries.borrow();
            let latest = unlisted.iter().rfind(|(name, _)| *name == list);
            return Ok(latest.map(|&(_, entry)| self.value_from(entry).ty()));
        };
        match *self.symbol_from(raw).value_type().form() {
            Form::Array { element, .. } if class_of(raw) == sys::LC_VALUE_VARIABLE => {
                Ok(Some(element))
            }
            _ => fail!(TypeMismatch, "the module's `{list}` is not an array"),
        }
    }

    /// `entry` is a constant of the very type of the list's other entries.
    fn add_entry(&self, list: &'static str, entry: Value<'_>) {
        self.state().unlisted_entries.borrow_mut().push((list, entry.raw()));
    }

    /// Brings the lists up to date. Doing so for each entry would take quadratic time and memory.
    pub(in crate::ir) fn list_entries(&self) {
        let unlisted = self.state().unlisted_entries.take();
        for list in LISTS {
            let added = unlisted.iter().filter(|(name, _)| *name == list);
            let added: Vec<_> = added.map(|&(_, entry)| self.value_from(entry)).collect();
            if !added.is_empty() {
                self.add_list(list, &[self.take_list(list), added].concat());
            }
        }
    }

    /// The module lacks the list, and the entries are one or more constants of one LLVM type.
    fn add_list(&self, list: &str, entries: &[Value<'_>]) {
        let ty =
            self.make_type(Form::Array { element: entries[0].ty(), len: entries.len() as u64 });
        // SAFETY: as above, so the array fits the new variable, which gets this very name.
        unsafe {
            let raw = sys::lc_add_variable(self.raw(), sys::lend(list), ty.raw(), 0);
            sys::LLVMSetInitializer(
                raw,
                sys::lc_constant_aggregate(ty.raw(), lend_values(entries)),
            );
            sys::lc_symbol_set(raw, sys::LC_SYMBOL_LINKAGE, sys::LC_LINKAGE_APPENDING);
            if list == KEPT {
                sys::lc_symbol_set_section(raw, sys::lend("llvm.metadata"));
            }
        }
    }

    /// Frees a list, and gives the entries that it had.
    pub(crate) fn take_list(&self, list: &str) -> Vec<Value<'_>> {
        let Some(variable) = self.raw_list(list).and_then(|raw| self.value_from(raw).as_global())
        else {
            return Vec::new();
        };
        let entries = variable.initializer().and_then(Value::elements).unwrap_or_default();
        // SAFETY: nothing uses a list, and this was the only handle to it. Its entries stay.
        unsafe { sys::LLVMDeleteGlobal(variable.raw()) };
        entries
    }

    fn raw_list(&self, list: &str) -> Option<LLVMValueRef> {
        // SAFETY: the module is live.
        sys::non_null(unsafe { sys::lc_symbol_find(self.raw(), sys::lend(list)) })
    }

    /// For parsed IR, whose uses of a list only the verifiers of later hosts refuse.
    #[track_caller]
    pub(in crate::ir) fn check_lists_are_unused(&self) -> Result<()> {
        // SAFETY: the symbol is live.
        let is_used = |raw| unsafe { sys::lc_symbol_is_mentioned(raw) };
        match LISTS.into_iter().find(|list| self.raw_list(list).is_some_and(is_used)) {
            Some(list) => fail!(Parse, "`{list}` is LLVM's own, and nothing may refer to it"),
            None => Ok(()),
        }
    }
}

/// Symbols that must stay.
impl Symbol<'_> {
    /// Keeps it through passes and linking even if nothing uses it, by listing it in `llvm.used`.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let mut module = Module::parse("@version = internal constant i32 7")?;
    /// module.find_global("version").unwrap().keep()?;
    /// module.optimize(&Target::host()?, OptLevel::O2)?;
    /// assert!(module.find_global("version").is_some());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn keep(self) -> Result<()> {
        let module = self.module();
        let ty = module.entry_type(KEPT)?.unwrap_or(module.ptr());
        module.add_entry(KEPT, self.const_coerce(ty)?);
        Ok(())
    }
}
