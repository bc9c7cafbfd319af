//! What a module remembers of its symbols: their declared types, and ids that outlast handles.

use std::collections::HashMap;

use crate::Module;
use crate::error::{Result, fail};
use crate::ir::types::Kept;
use crate::ir::value::name_bytes;
use crate::ir::{Function, Global, Symbol, Type, Value};
use crate::sys::{self, LLVMValueRef, LcWeak};

/// Names a function, global or alias without borrowing its module.
///
/// A front end can store ids, and the operations that take `&mut Module` take them. After passes
/// or linking, an id finds its symbol again or says that it is gone.
///
/// ```
/// use llvm_compat::Module;
///
/// let mut module = Module::new("ids");
/// let id = module.add_global("counter", module.i32())?.id();
/// assert_eq!(module.global(id)?.name(), "counter");
/// module.remove_symbol(id)?;
/// assert!(module.global(id).is_err());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolId {
    module: u64,
    index: usize,
}

#[derive(Default)]
pub(crate) struct SymbolTable {
    entries: Vec<Entry>,
    index_of: HashMap<LLVMValueRef, usize>,
}

struct Entry {
    symbol: Weak,
    /// The function type or value type, if it was declared through the API.
    declared: Option<Kept>,
}

/// Becomes empty when LLVM frees the value. It must be dropped before the context.
struct Weak(*mut LcWeak);

impl Weak {
    fn new(value: LLVMValueRef) -> Self {
        // SAFETY: the value is live or null.
        Self(unsafe { sys::lc_weak_create(value) })
    }

    fn get(&self) -> Option<LLVMValueRef> {
        // SAFETY: the reference exists until it is dropped.
        sys::non_null(unsafe { sys::lc_weak_get(self.0) })
    }
}

impl Drop for Weak {
    fn drop(&mut self) {
        // SAFETY: this is its only owner.
        unsafe { sys::lc_weak_dispose(self.0) }
    }
}

impl SymbolTable {
    fn index(&mut self, raw: LLVMValueRef) -> usize {
        *self.index_of.entry(raw).or_insert_with(|| {
            self.entries.push(Entry { symbol: Weak::new(raw), declared: None });
            self.entries.len() - 1
        })
    }
}

/// Entries with the name and type of their symbol.
pub(in crate::ir) type LinkableNames = Vec<(usize, Vec<u8>, u32, sys::LLVMTypeRef)>;

/// Finding symbols by id, and freeing them.
///
/// ```
/// # use llvm_compat::*;
/// let text = "declare void @old() define void @new() { call void @old() ret void }";
/// let mut module = Module::parse(text)?;
/// let [old, new] = ["old", "new"].map(|name| module.find_symbol(name).unwrap().id());
/// module.replace_symbol(old, new)?;
/// assert!(module.symbol(old).is_err());
/// module.remove_definition(new)?;
/// assert!(module.function(new)?.is_declaration());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    /// The symbol of an id.
    #[track_caller]
    pub fn symbol(&self, id: SymbolId) -> Result<Symbol<'_>> {
        Ok(self.symbol_from(self.raw_symbol(id)?))
    }

    #[track_caller]
    fn raw_symbol(&self, id: SymbolId) -> Result<LLVMValueRef> {
        if id.module != self.state().serial {
            fail!(InvalidHandle, "the id belongs to another module than `{}`", self.name());
        }
        match self.state().symbols.borrow().entries[id.index].symbol.get() {
            Some(raw) => Ok(raw),
            None => {
                fail!(NotFound, "the symbol is gone: it was removed, or a pass did away with it")
            }
        }
    }

    /// The function of an id.
    #[track_caller]
    pub fn function(&self, id: SymbolId) -> Result<Function<'_>> {
        Function::try_from(Value::from(self.symbol(id)?))
    }

    /// The global variable of an id.
    #[track_caller]
    pub fn global(&self, id: SymbolId) -> Result<Global<'_>> {
        Global::try_from(Value::from(self.symbol(id)?))
    }

    /// Frees a symbol that nothing else refers to.
    #[doc(alias = "delete")]
    #[track_caller]
    pub fn remove_symbol(&mut self, id: SymbolId) -> Result<()> {
        self.complete_lists();
        let raw = self.raw_symbol(id)?;
        // SAFETY: the symbol is live.
        if unsafe { sys::lc_symbol_is_used(raw) } {
            let name = self.symbol_from(raw).name();
            fail!(InvalidArgument, "`{name}` cannot be removed while it is used");
        }
        self.erase_symbol(raw);
        Ok(())
    }

    /// Makes everything that uses `old` use `new`, and frees `old`. Both must be functions of one
    /// type or variables, in one address space.
    #[track_caller]
    pub fn replace_symbol(&mut self, old: SymbolId, new: SymbolId) -> Result<()> {
        self.complete_lists();
        let (old, new) = (self.symbol(old)?, self.symbol(new)?);
        if old == new || new.as_function().is_none() && new.as_global().is_none() {
            fail!(
                InvalidArgument,
                "`{}` needs another function or variable in its place",
                old.name()
            );
        }
        let is_code = |symbol: Symbol<'_>| symbol.value_type().signature().is_some();
        if old.ty() != new.ty()
            || (is_code(old) || is_code(new)) && old.value_type() != new.value_type()
        {
            fail!(
                TypeMismatch,
                "`{}`, a `{}`, cannot take the place of `{}`, a `{}`",
                new.name(),
                new.value_type(),
                old.name(),
                old.value_type()
            );
        }
        // SAFETY: the symbol is live.
        if unsafe { sys::lc_function_has_outside_labels(old.raw()) } {
            fail!(InvalidArgument, "the address of a block of `{}` is still used", old.name());
        }
        let (old, heir, new) = (old.raw(), new.raw(), new.constant_as(old.ty())?.raw());
        self.forget_body(old);
        // SAFETY: both have one type, and `&mut` proves that no handle is left to the body and the
        // constants that this frees. The body goes first, or its labels would move to the heir.
        unsafe {
            if crate::ir::value::class_of(old) == sys::LC_VALUE_FUNCTION {
                sys::lc_symbol_drop_definition(old);
            }
            self.walk(|| sys::LLVMReplaceAllUsesWith(old, new));
        }
        self.erase_symbol(old);
        let Some(heir) = self.value_from(heir).as_function() else { return Ok(()) };
        for name in
            self.aliases().filter(|alias| alias.function_behind() == Some(heir)).chain([*heir])
        {
            name.users()?
                .iter()
                .filter_map(|user| user.as_call())
                .for_each(|call| call.follow_callee());
        }
        Ok(())
    }

    /// Frees the body of a function or the initialiser of a variable, which leaves an external
    /// declaration.
    #[track_caller]
    pub fn remove_definition(&mut self, id: SymbolId) -> Result<()> {
        let symbol = self.symbol(id)?;
        symbol.check_is_object("a definition to remove")?;
        // SAFETY: the symbol is live.
        if unsafe { sys::lc_function_has_outside_labels(symbol.raw()) } {
            fail!(InvalidArgument, "the address of a block of `{}` is still used", symbol.name());
        }
        self.forget_body(symbol.raw());
        // SAFETY: it is a function or variable, and `&mut` proves that no handle is left.
        unsafe { sys::lc_symbol_drop_definition(symbol.raw()) };
        Ok(())
    }

    /// `raw` is a live symbol that only its own definition uses.
    fn erase_symbol(&mut self, raw: LLVMValueRef) {
        self.forget_body(raw);
        self.state().symbols.borrow_mut().index_of.remove(&raw);
        self.state().unverified.remove(raw);
        // SAFETY: `&mut` proves that no handle is left.
        let erase = || unsafe { sys::lc_symbol_erase(raw) };
        // SAFETY: the symbol is live. The unused constants that go with it may nest deeply.
        if unsafe { sys::lc_symbol_is_mentioned(raw) } { self.walk(erase) } else { erase() }
    }

    /// Frees the first symbol of each pair, unless an alias stands for its definition. The second,
    /// which has no id, gets its uses, and its id too if it is the same sort of symbol.
    ///
    /// # Safety
    /// All are live symbols of this module, and no handle is left to one that goes or to a constant
    /// or metadata that refers to one.
    pub(in crate::ir) unsafe fn replace_by_heirs(&self, pairs: &[(LLVMValueRef, LLVMValueRef)]) {
        for &(old, heir) in pairs {
            let (before, after) = (self.symbol_from(old), self.symbol_from(heir));
            let is_alike = before.class() == after.class()
                && (before.class() != sys::LC_VALUE_FUNCTION
                    || before.value_type().is_built_like(after.value_type()));
            // SAFETY: as the caller promises.
            let stays = unsafe { sys::lc_symbol_leave_to_aliases(old, heir) };
            if !stays {
                self.forget_body(old);
            }
            self.state().unverified.remove(old);
            let table = &mut *self.state().symbols.borrow_mut();
            if let Some(index) = table.index_of.remove(&old).filter(|_| is_alike) {
                let fits = |declared: &Kept| declared.raw() == after.value_type().raw();
                let declared = table.entries[index].declared.filter(fits);
                table.entries[index] = Entry { symbol: Weak::new(heir), declared };
                table.index_of.insert(heir, index);
            }
            if !stays {
                // SAFETY: as the caller promises.
                unsafe { sys::lc_symbol_replace(old, heir) };
            }
        }
    }

    /// Makes the ids of `old` those of this module, which has given out none. `heirs` has live
    /// symbols of this module under their counterparts.
    pub(in crate::ir) fn inherit_ids(
        &mut self,
        old: &Module,
        heirs: &HashMap<LLVMValueRef, LLVMValueRef>,
    ) {
        self.set_serial(old.state().serial);
        let table = &mut *self.state().symbols.borrow_mut();
        for (index, entry) in old.state().symbols.borrow().entries.iter().enumerate() {
            let heir = entry.symbol.get().and_then(|raw| heirs.get(&raw)).copied();
            table
                .entries
                .push(Entry { symbol: Weak::new(heir.unwrap_or_default()), declared: None });
            table.index_of.extend(heir.map(|heir| (heir, index)));
        }
    }

    pub(in crate::ir) fn id_of(&self, raw: LLVMValueRef) -> SymbolId {
        let index = self.state().symbols.borrow_mut().index(raw);
        SymbolId { module: self.state().serial, index }
    }

    /// Records the declared type of a live symbol, whose LLVM type is that of `declared`.
    pub(in crate::ir) fn declare_symbol<'m>(
        &'m self,
        raw: LLVMValueRef,
        declared: Type<'m>,
    ) -> Symbol<'m> {
        let index = self.id_of(raw).index;
        self.state().symbols.borrow_mut().entries[index].declared = Some(declared.keep());
        self.symbol_from(raw)
    }

    pub(in crate::ir) fn declared_type_of(&self, raw: LLVMValueRef) -> Option<Type<'_>> {
        let table = self.state().symbols.borrow();
        table.entries[*table.index_of.get(&raw)?].declared
    }

    /// The handle of a live symbol.
    pub(in crate::ir) fn symbol_from(&self, raw: LLVMValueRef) -> Symbol<'_> {
        // SAFETY: the symbol is live.
        let (pointer, contents) =
            unsafe { (sys::LLVMTypeOf(raw), sys::LLVMGlobalGetValueType(raw)) };
        let pointer = self.undeclared_type(pointer);
        match self.declared_type_of(raw) {
            Some(declared) => {
                let space = pointer.address_space().unwrap_or(0);
                Symbol::new(Value::new(raw, declared.pointer_in_valid(space)), declared)
            }
            None => Symbol::new(Value::new(raw, pointer), self.undeclared_type(contents)),
        }
    }

    /// A pass may replace a symbol by another of the same name.
    pub(in crate::ir) fn linkable_names(&self) -> LinkableNames {
        let table = self.state().symbols.borrow();
        let symbols = table.index_of.iter().map(|(&raw, &index)| (index, self.symbol_from(raw)));
        symbols
            .filter(|(_, symbol)| !symbol.linkage().is_local())
            .map(|(index, symbol)| {
                (index, name_bytes(symbol.raw()), symbol.class(), symbol.value_type().shape().raw())
            })
            .collect()
    }

    pub(in crate::ir) fn find_symbols_again(&self, names: LinkableNames) {
        let table = &mut *self.state().symbols.borrow_mut();
        // SAFETY: callers pass only live symbols.
        let contents = |raw| unsafe { sys::LLVMGlobalGetValueType(raw) };
        for (index, name, class, shape) in names {
            if table.entries[index].symbol.get().is_some() {
                continue;
            }
            // SAFETY: the module is live.
            let heir = sys::non_null(unsafe { sys::lc_symbol_find(self.raw(), sys::lend(&name)) });
            let is_alike = |&heir: &LLVMValueRef| {
                crate::ir::value::class_of(heir) == class
                    && (class != sys::LC_VALUE_FUNCTION
                        || self.undeclared_type(contents(heir)).shape().raw() == shape)
            };
            if let Some(heir) = heir.filter(is_alike) {
                table.entries[index].symbol = Weak::new(heir);
            }
        }
        table.index_of.clear();
        for (index, entry) in table.entries.iter_mut().enumerate() {
            if let Some(raw) = entry.symbol.get() {
                entry.declared = entry.declared.filter(|declared| declared.raw() == contents(raw));
                table.index_of.entry(raw).or_insert(index);
            }
        }
    }
}
