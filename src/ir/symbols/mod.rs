//! What functions, global variables and aliases have in common.

pub(super) mod constructors;
pub(super) mod function;
pub(super) mod global;
mod internalize;
pub(super) mod intrinsics;
pub(super) mod names;
pub(super) mod table;

use crate::error::{Result, fail};
use crate::ir::symbols::constructors::is_list;
use crate::ir::value::view;
use crate::ir::{SymbolId, Type, Value, check_alignment, check_name, check_text, coded_enum};
use crate::{Module, sys};

/// A function, global variable or alias. As a [`Value`] it is its address.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let g = module.add_global("g", module.i32())?;
/// assert_eq!((g.value_type(), g.is_declaration()), (module.i32(), true));
/// g.set_initializer(module.constant(1))?;
///
/// g.rename("table")?;
/// g.set_linkage(Linkage::WeakOdr)?;
/// g.set_comdat("table", ComdatKind::Any)?;
/// assert_eq!((g.linkage(), g.comdat()), (Linkage::WeakOdr, Some(("table".into(), ComdatKind::Any))));
///
/// g.set_visibility(Visibility::Protected)?;
/// g.set_dll_storage(DllStorage::Export)?;
/// assert_eq!((g.visibility(), g.dll_storage()), (Visibility::Protected, DllStorage::Export));
///
/// g.set_section(".tables")?;
/// g.set_alignment(16)?;
/// assert_eq!((g.section(), g.alignment()), (".tables".into(), Some(16)));
///
/// g.set_dso_local(true);
/// g.set_unnamed_address(true);
/// assert!(g.is_dso_local() && g.has_unnamed_address());
/// g.set_local_unnamed_address(true);
/// assert!(g.has_local_unnamed_address() && !g.has_unnamed_address());
///
/// module.set_comdat_kind("table", ComdatKind::Largest)?;
/// assert_eq!(g.comdat().unwrap().1, ComdatKind::Largest);
/// g.remove_comdat();
/// assert_eq!(g.comdat(), None);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol<'m> {
    value: Value<'m>,
    value_type: Type<'m>,
}

view!(Symbol, value: Value, as_symbol, "a symbol");

coded_enum! {
    /// Who sees a symbol, and what happens when two modules define it. [`Symbol`] has an example.
    Linkage {
        /// Seen by all; a second definition is an error.
        External = sys::LC_LINKAGE_EXTERNAL,
        /// A copy for the optimiser of what is defined elsewhere.
        AvailableExternally = sys::LC_LINKAGE_AVAILABLE_EXTERNALLY,
        /// Merged with others of its name, and dropped if unused.
        LinkOnceAny = sys::LC_LINKAGE_LINK_ONCE_ANY,
        /// As `LinkOnceAny`, where all definitions are equivalent.
        LinkOnceOdr = sys::LC_LINKAGE_LINK_ONCE_ODR,
        /// Merged with others of its name, and kept.
        WeakAny = sys::LC_LINKAGE_WEAK_ANY,
        /// As `WeakAny`, where all definitions are equivalent.
        WeakOdr = sys::LC_LINKAGE_WEAK_ODR,
        /// An array that linking joins with others of its name.
        Appending = sys::LC_LINKAGE_APPENDING,
        /// Seen by this module only, as C's `static`.
        Internal = sys::LC_LINKAGE_INTERNAL,
        /// As `Internal`, and left out of the object's symbol table.
        Private = sys::LC_LINKAGE_PRIVATE,
        /// A declaration whose address is null if nothing defines it.
        ExternalWeak = sys::LC_LINKAGE_EXTERNAL_WEAK,
        /// A tentative definition, as of C's `int x;`.
        Common = sys::LC_LINKAGE_COMMON,
    }
}

impl Linkage {
    pub(crate) fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }
}

coded_enum! {
    /// How a symbol is seen from outside its shared library. [`Symbol`] has an example.
    #[doc(alias = "GlobalVisibility")]
    Visibility {
        /// Exported, and open to being overridden.
        Default = 0,
        /// Not exported.
        Hidden = 1,
        /// Exported, but never overridden.
        Protected = 2,
    }
}

coded_enum! {
    /// How a symbol crosses the boundary of a Windows DLL. [`Symbol`] has an example.
    #[doc(alias = "DLLStorageClass")]
    DllStorage {
        /// It does not.
        Default = 0,
        /// It comes from a DLL.
        Import = 1,
        /// This DLL provides it.
        Export = 2,
    }
}

coded_enum! {
    /// Which of several comdats of one name the linker keeps. [`Symbol`] has an example.
    #[doc(alias = "ComdatSelectionKind")]
    ComdatKind {
        /// Any one.
        Any = 0,
        /// Any one; all must have the same contents.
        ExactMatch = 1,
        /// The largest.
        Largest = 2,
        /// All of them.
        NoDeduplicate = 3,
        /// Any one; all must have the same size.
        SameSize = 4,
    }
}

/// The adaptor's code for an address that has no meaning anywhere.
const UNNAMED_EVERYWHERE: u32 = 2;
/// The same for one that has none within its module.
const UNNAMED_LOCALLY: u32 = 1;

impl<'m> Value<'m> {
    /// The view of a function, global variable or alias.
    #[doc(alias = "as_global_value")]
    pub fn as_symbol(self) -> Option<Symbol<'m>> {
        let raw = self.unconverted().raw();
        matches!(crate::ir::value::class_of(raw), sys::LC_VALUE_FUNCTION..=sys::LC_VALUE_IFUNC)
            .then(|| self.module().symbol_from(raw))
    }
}

impl<'m> Symbol<'m> {
    pub(in crate::ir) fn new(value: Value<'m>, value_type: Type<'m>) -> Self {
        Self { value, value_type }
    }

    /// An id for it that does not borrow the module.
    pub fn id(self) -> SymbolId {
        self.module().id_of(self.raw())
    }

    /// What is at its address: the type of a function, or that of a variable's contents.
    #[doc(alias = "get_value_type")]
    #[inline]
    pub fn value_type(self) -> Type<'m> {
        self.value_type
    }

    /// Whether it is defined elsewhere: a function without blocks, or a variable without an
    /// initialiser.
    pub fn is_declaration(self) -> bool {
        // SAFETY: the symbol is live.
        unsafe { sys::LLVMIsDeclaration(self.raw()) != 0 }
    }

    /// The address that an alias stands for.
    pub fn aliasee(self) -> Option<Value<'m>> {
        (self.class() == sys::LC_VALUE_ALIAS).then(|| {
            // SAFETY: it is a live alias.
            self.module().value_from(unsafe { sys::LLVMAliasGetAliasee(self.raw()) }).unconverted()
        })
    }

    /// Gives it a name that no other symbol has.
    #[doc(alias = "set_name")]
    #[track_caller]
    pub fn rename(self, name: &str) -> Result<()> {
        if self.is_reserved() {
            fail!(InvalidArgument, "`{}` is LLVM's own and keeps its name", self.name());
        }
        if name != self.name() {
            self.module().check_new_symbol(name)?;
            // SAFETY: the symbol is live, and the name is valid and free.
            unsafe { sys::LLVMSetValueName2(self.raw(), name.as_ptr().cast(), name.len()) };
        }
        Ok(())
    }

    /// The linkage, which starts as [`External`](Linkage::External).
    #[doc(alias = "get_linkage")]
    pub fn linkage(self) -> Linkage {
        Linkage::from_code(self.get(sys::LC_SYMBOL_LINKAGE)).unwrap_or(Linkage::External)
    }

    /// Sets the linkage. A local one resets the visibility and the DLL storage.
    #[track_caller]
    pub fn set_linkage(self, linkage: Linkage) -> Result<()> {
        let is_variable = self.class() == sys::LC_VALUE_VARIABLE;
        let possible = match linkage {
            Linkage::Appending => is_variable && self.value_type.kind() == crate::TypeKind::Array,
            Linkage::Common => is_variable,
            Linkage::ExternalWeak => self.is_declaration(),
            _ => true,
        };
        if !possible {
            fail!(InvalidArgument, "`{}` cannot have {linkage:?} linkage", self.name());
        }
        if linkage.is_local() {
            self.set(sys::LC_SYMBOL_DLL_STORAGE, DllStorage::Default.code());
        }
        self.set(sys::LC_SYMBOL_LINKAGE, linkage.code());
        Ok(())
    }

    /// The visibility.
    #[doc(alias = "get_visibility")]
    pub fn visibility(self) -> Visibility {
        Visibility::from_code(self.get(sys::LC_SYMBOL_VISIBILITY)).unwrap_or(Visibility::Default)
    }

    /// Sets the visibility of a symbol that is not local.
    #[track_caller]
    pub fn set_visibility(self, visibility: Visibility) -> Result<()> {
        self.set_unless_local(sys::LC_SYMBOL_VISIBILITY, visibility.code(), "a visibility")
    }

    /// The DLL storage.
    #[doc(alias = "get_dll_storage_class")]
    pub fn dll_storage(self) -> DllStorage {
        DllStorage::from_code(self.get(sys::LC_SYMBOL_DLL_STORAGE)).unwrap_or(DllStorage::Default)
    }

    /// Sets the DLL storage of a symbol that is not local.
    #[doc(alias = "set_dll_storage_class")]
    #[track_caller]
    pub fn set_dll_storage(self, storage: DllStorage) -> Result<()> {
        self.set_unless_local(sys::LC_SYMBOL_DLL_STORAGE, storage.code(), "a DLL storage")
    }

    #[track_caller]
    fn set_unless_local(self, property: u32, code: u32, what: &str) -> Result<()> {
        if code != 0 && self.linkage().is_local() {
            fail!(
                InvalidArgument,
                "`{}` is local to its module, so it cannot have {what}",
                self.name()
            );
        }
        self.set(property, code);
        Ok(())
    }

    /// Whether it has an [unnamed address](Self::set_unnamed_address).
    #[doc(alias("has_unnamed_addr", "get_unnamed_address"))]
    pub fn has_unnamed_address(self) -> bool {
        self.get(sys::LC_SYMBOL_UNNAMED_ADDRESS) == UNNAMED_EVERYWHERE
    }

    /// Says that only the contents matter and not the address, so equal constants may be merged.
    #[doc(alias = "set_unnamed_addr")]
    pub fn set_unnamed_address(self, unnamed: bool) {
        self.set(sys::LC_SYMBOL_UNNAMED_ADDRESS, if unnamed { UNNAMED_EVERYWHERE } else { 0 });
    }

    /// Whether this module does not rely on its address, which an
    /// [unnamed address](Self::set_unnamed_address) implies.
    #[doc(alias = "get_unnamed_address")]
    pub fn has_local_unnamed_address(self) -> bool {
        self.get(sys::LC_SYMBOL_UNNAMED_ADDRESS) != 0
    }

    /// Says that this module does not rely on its address, though others may: `local_unnamed_addr`.
    /// Either way it takes the place of an [unnamed address](Self::set_unnamed_address).
    pub fn set_local_unnamed_address(self, unnamed: bool) {
        self.set(sys::LC_SYMBOL_UNNAMED_ADDRESS, if unnamed { UNNAMED_LOCALLY } else { 0 });
    }

    /// Whether it is [`dso_local`](Self::set_dso_local), which a local linkage implies, and so does
    /// a visibility other than the default.
    pub fn is_dso_local(self) -> bool {
        self.get(sys::LC_SYMBOL_DSO_LOCAL) != 0
    }

    /// Says that the definition ends up in the same executable or shared library as its users.
    pub fn set_dso_local(self, local: bool) {
        self.set(sys::LC_SYMBOL_DSO_LOCAL, local.into());
    }

    /// The section, or an empty string.
    #[doc(alias = "get_section")]
    pub fn section(self) -> String {
        // SAFETY: the symbol is live.
        unsafe { sys::borrowed_string(sys::LLVMGetSection(self.raw())) }
    }

    /// Puts a function or variable into a section.
    #[track_caller]
    pub fn set_section(self, section: &str) -> Result<()> {
        self.check_is_object("a section")?;
        check_text("the name of a section", section)?;
        // SAFETY: it is a live function or variable.
        unsafe { sys::lc_symbol_set_section(self.raw(), sys::lend(section)) };
        Ok(())
    }

    /// The alignment of a function or variable, if it states one.
    #[doc(alias = "get_alignment")]
    pub fn alignment(self) -> Option<u32> {
        self.check_is_object("an alignment").ok()?;
        // SAFETY: it is a live function or variable.
        Some(unsafe { sys::LLVMGetAlignment(self.raw()) }).filter(|&bytes| bytes != 0)
    }

    /// Aligns a function or variable to a power of two.
    #[track_caller]
    pub fn set_alignment(self, bytes: u32) -> Result<()> {
        self.check_is_object("an alignment")?;
        check_alignment(bytes.into())?;
        // SAFETY: it is a live function or variable, and the alignment is valid.
        unsafe { sys::LLVMSetAlignment(self.raw(), bytes) };
        Ok(())
    }

    /// The name and kind of the comdat that a function or variable is in.
    #[doc(alias("get_comdat", "get_selection_kind"))]
    pub fn comdat(self) -> Option<(String, ComdatKind)> {
        let mut name = sys::lend("");
        // SAFETY: the symbol is live and has a comdat, whose name the module keeps.
        let (kind, name) = self.has_comdat().then(|| unsafe {
            (sys::lc_symbol_comdat(self.raw(), &mut name), sys::bytes(name.data, name.len).to_vec())
        })?;
        Some((sys::lossy(name), ComdatKind::from_code(kind)?))
    }

    /// Puts a function or variable into the comdat of this name, which is made if need be.
    #[doc(alias = "get_or_insert_comdat")]
    #[track_caller]
    pub fn set_comdat(self, name: &str, kind: ComdatKind) -> Result<()> {
        self.check_is_object("a comdat")?;
        check_name("a comdat", name)?;
        // SAFETY: it is a live function or variable.
        if !unsafe { sys::lc_symbol_set_comdat(self.raw(), sys::lend(name), kind.code()) } {
            fail!(InvalidArgument, "the comdat `{name}` exists with another kind than {kind:?}");
        }
        Ok(())
    }

    /// Takes it out of its comdat, if it is in one.
    pub fn remove_comdat(self) {
        if self.has_comdat() {
            // SAFETY: it is a live function or variable.
            unsafe { sys::comdat::LLVMSetComdat(self.raw(), std::ptr::null_mut()) }
        }
    }

    /// Whether its type comes from this API rather than from parsed IR.
    pub(crate) fn has_declared_type(self) -> bool {
        self.module().declared_type_of(self.raw()).is_some()
    }

    pub(in crate::ir) fn has_comdat(self) -> bool {
        // SAFETY: it is a live function or variable.
        matches!(self.class(), sys::LC_VALUE_FUNCTION | sys::LC_VALUE_VARIABLE)
            && !unsafe { sys::comdat::LLVMGetComdat(self.raw()) }.is_null()
    }

    #[track_caller]
    pub(in crate::ir) fn check_is_object(self, what: &str) -> Result<()> {
        if !matches!(self.class(), sys::LC_VALUE_FUNCTION | sys::LC_VALUE_VARIABLE) {
            fail!(InvalidArgument, "`{}` is an alias, which does not have {what}", self.name());
        }
        Ok(())
    }

    /// Whether it is an intrinsic, or a list such as that of the constructors.
    pub(crate) fn is_reserved(self) -> bool {
        self.name().starts_with("llvm.")
    }

    pub(in crate::ir) fn get(self, property: u32) -> u32 {
        // SAFETY: the symbol is live.
        unsafe { sys::lc_symbol_get(self.raw(), property) }
    }

    pub(in crate::ir) fn set(self, property: u32, code: u32) {
        // SAFETY: the symbol is live, and the code is one of the property's.
        unsafe { sys::lc_symbol_set(self.raw(), property, code) }
    }
}

/// Symbols.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let g = module.add_global("g", module.i32())?;
/// g.set_initializer(module.constant(1))?;
/// let alias = module.add_alias("other", g)?;
/// assert_eq!(alias.aliasee(), Some(g.into()));
/// assert_eq!(module.find_symbol("other"), Some(alias));
/// assert!(module.symbols().eq([*g, alias]) && module.aliases().eq([alias]));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl Module {
    /// Gives another name to a function or variable that this module defines, or to a constant
    /// address inside one.
    #[track_caller]
    pub fn add_alias<'m>(&'m self, name: &str, target: impl Into<Value<'m>>) -> Result<Symbol<'m>> {
        let target = target.into();
        self.check_new_symbol(name)?;
        self.check_constant(target, "the target of an alias")?;
        let (Some(space), None) = (target.ty().address_space(), target.ty().lanes()) else {
            fail!(
                TypeMismatch.found(target.ty()),
                "the target of an alias is an address, not `{}`",
                target.ty()
            );
        };
        let contents = target.ty().pointee().or_else(|| Some(target.as_symbol()?.value_type));
        let contents = contents.unwrap_or(self.i8());
        let target = target.constant_as(contents.pointer_in_valid(space))?;
        // SAFETY: the name is free, and the target is a live constant that points to the type.
        let raw =
            unsafe { sys::lc_add_alias(self.raw(), sys::lend(name), contents.raw(), target.raw()) };
        Ok(self.declare_symbol(raw, contents))
    }

    /// The function, global variable or alias of this name.
    pub fn find_symbol(&self, name: &str) -> Option<Symbol<'_>> {
        self.find_symbol_by_bytes(name.as_bytes())
    }

    pub(crate) fn find_symbol_by_bytes(&self, name: &[u8]) -> Option<Symbol<'_>> {
        // SAFETY: the module is live.
        let raw = sys::non_null(unsafe { sys::lc_symbol_find(self.raw(), sys::lend(name)) })?;
        (!is_debug_intrinsic(name) && !is_list(name)).then(|| self.symbol_from(raw))
    }

    /// Every symbol: the [global variables](Self::globals), the functions, then the aliases.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        let functions = self.functions().map(|function| *function);
        self.globals().map(|global| *global).chain(functions).chain(self.aliases())
    }

    /// Changes the kind of a comdat that a symbol is in. [`Symbol`] has an example.
    #[doc(alias = "set_selection_kind")]
    #[track_caller]
    pub fn set_comdat_kind(&self, name: &str, kind: ComdatKind) -> Result<()> {
        // SAFETY: the module is live.
        if !unsafe { sys::lc_comdat_set_selection(self.raw(), sys::lend(name), kind.code()) } {
            fail!(NotFound, "no symbol is in a comdat `{name}`");
        }
        Ok(())
    }

    /// The aliases, then the ifuncs of parsed IR.
    pub fn aliases(&self) -> impl Iterator<Item = Symbol<'_>> {
        let raw = self.raw();
        // SAFETY: the module is live, and these are freed only through `&mut`.
        let aliases = unsafe {
            sys::list(sys::LLVMGetFirstGlobalAlias(raw), sys::LLVMGetNextGlobalAlias)
                .chain(sys::list(sys::LLVMGetFirstGlobalIFunc(raw), sys::LLVMGetNextGlobalIFunc))
        };
        aliases.map(|raw| self.symbol_from(raw))
    }

    #[track_caller]
    pub(in crate::ir) fn check_new_symbol(&self, name: &str) -> Result<()> {
        check_name("a symbol", name)?;
        if name.starts_with("llvm.") {
            fail!(
                InvalidArgument,
                "names like `{name}` are LLVM's own; call intrinsics with `Builder::intrinsic`"
            );
        }
        if let Some(known) = self.find_symbol(name) {
            fail!(DuplicateSymbol, "the module already has `{name}`, a `{}`", known.value_type);
        }
        Ok(())
    }
}

/// Hosts that have debug records make and free these declarations even while printing, so no
/// handle may point to one.
pub(in crate::ir) fn is_debug_intrinsic(name: &[u8]) -> bool {
    name.starts_with(b"llvm.dbg.")
}
