//! Copying and linking modules. Each has its own context, so IR crosses over as bitcode.

use std::collections::HashSet;

use super::export;
use crate::error::{Result, fail};
use crate::ir::module::layout::change_layout;
use crate::ir::module::parse::read_bitcode;
use crate::ir::value::name_bytes;
use crate::ir::{FlagBehavior, Linkage, Metadata, Symbol, triples_agree};
use crate::{Module, Pointers, sys};

/// LLVM's code for the opposite of [`FlagBehavior::Max`], which only parsed IR has.
const SMALLEST_WINS: u32 = 8;
/// Nodes can form a cycle.
const MAX_FLAG_DEPTH: u32 = 8;

/// Copying and linking.
impl Module {
    /// Verifies the module and copies it, with its declared types and its settings. The ids of
    /// one do not serve for the other.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// let copy = module.try_clone()?;
    /// module.add_global("later", module.i8())?;
    /// assert!(copy.find_global("later").is_none());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn try_clone(&self) -> Result<Self> {
        let bitcode = self.to_bitcode()?;
        let copy = Self::create(self.pointers(), self.parse_report().clone(), |new| {
            read_bitcode(new, &bitcode, &self.name(), &self.data_layout())
        })?;
        copy.take_settings_of(self);
        Ok(copy)
    }

    /// Takes over what bitcode does not hold.
    pub(in crate::ir) fn take_settings_of(&self, original: &Module) {
        let state = original.state();
        self.adopt_declarations(&original.declarations());
        self.state().parsed_pointees.replace(state.parsed_pointees.borrow().clone());
        self.set_pointee_checks(state.checks_pointees.get());
        self.set_discard_names(!state.keeps_names.get());
        self.state().assembly_sources.replace(state.assembly_sources.borrow().clone());
    }

    /// Verifies both modules and copies the contents of `other`, which may have the other pointer
    /// mode, into this one. As in any linker, local and link-once symbols come along only where
    /// they are used.
    ///
    /// ```
    /// use llvm_compat::{Builder, Module};
    ///
    /// let library = Module::new("library");
    /// let one = library.add_function("one", library.fn_type(library.i32(), &[])?)?;
    /// Builder::at_end(one.add_block("entry")).ret(library.constant(1))?;
    ///
    /// let mut program = Module::new("program");
    /// let id = program.add_function("one", program.fn_type(program.i32(), &[])?)?.id();
    /// program.link(&library)?;
    /// assert!(!program.function(id)?.is_declaration());
    /// assert!(program.link(&library).is_err());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn link(&mut self, other: &Module) -> Result<()> {
        self.verify()?;
        self.check_same_target(other)?;
        self.check_same_flags(other)?;
        for theirs in other.symbols().filter(|symbol| is_shared(*symbol)) {
            if let Some(ours) = self.find_symbol_by_bytes(&name_bytes(theirs.raw())) {
                check_can_merge(ours, theirs)?;
            }
        }
        let is_readable = self.pointers() == other.pointers()
            || self.pointers() == Pointers::Opaque && sys::compat::READER_UPGRADES_TYPED_POINTERS;
        let bitcode = match is_readable {
            true => other.to_bitcode()?,
            false => other.export(export::for_host(self.pointers())?)?.into_bytes(),
        };
        let mut declarations = other.declarations();
        let taken: HashSet<_> = self
            .symbols()
            .filter(|ours| ours.linkage().is_local())
            .map(|ours| name_bytes(ours.raw()))
            .collect();
        declarations.symbols.retain(|(name, _)| !taken.contains(name));

        let source = read_bitcode(self, &bitcode, &other.name(), &other.data_layout())?;
        match self.data_layout() {
            own if own.is_empty() => self.set_data_layout(&other.data_layout())?,
            // SAFETY: the source is live, and the layout is a module's.
            own => unsafe { change_layout(source, &own) },
        }
        // SAFETY: both are valid and of one context, and the linker frees the source.
        let linked =
            self.rewrite(|module| unsafe { sys::linker::LLVMLinkModules2(module.raw(), source) });
        linked.map_err(|error| {
            error.context(format_args!("cannot link module `{}`", other.name()))
        })?;
        self.adopt_declarations(&declarations);
        let mut pointees = other.state().parsed_pointees.borrow().clone();
        for parsed in &mut pointees {
            parsed.symbols.retain(|(name, _)| !taken.contains(name));
        }
        self.state().parsed_pointees.borrow_mut().extend(pointees);
        Ok(())
    }

    #[track_caller]
    fn check_same_target(&self, other: &Module) -> Result<()> {
        let (name, layout) = (other.name(), self.data_layout());
        if !triples_agree(&self.triple(), &other.triple()) {
            fail!(
                InvalidArgument,
                "module `{name}` is for {}, not for {}",
                other.triple(),
                self.triple()
            );
        }
        let is_big_endian = |layout: &str| layout.split('-').any(|part| part == "E");
        let theirs = other.data_layout();
        if !layout.is_empty()
            && !theirs.is_empty()
            && is_big_endian(&layout) != is_big_endian(&theirs)
        {
            fail!(InvalidArgument, "module `{name}` has another byte order than `{layout}`");
        }
        if let Some(moved) = other.first_moved_type(&layout).filter(|_| !layout.is_empty()) {
            fail!(
                InvalidArgument,
                "module `{name}` lays out `{moved}` differently from `{layout}`"
            );
        }
        Ok(())
    }

    #[track_caller]
    fn check_same_flags(&self, other: &Module) -> Result<()> {
        let binding = [FlagBehavior::Error.code(), FlagBehavior::Override.code()];
        let own = self.flags();
        for theirs in other.flags() {
            let Some(ours) = own.iter().find(|ours| ours.name == theirs.name) else { continue };
            let is_one = |behavior: FlagBehavior| {
                [ours.behavior, theirs.behavior].contains(&behavior.code())
            };
            let is_extreme =
                is_one(FlagBehavior::Max) || ours.behavior.max(theirs.behavior) == SMALLEST_WINS;
            let yields =
                is_one(FlagBehavior::Override) || is_one(FlagBehavior::Warning) && is_extreme;
            if ours.behavior != theirs.behavior && !yields {
                fail!(
                    InvalidArgument,
                    "module `{}` merges the flag `{}` in another way",
                    other.name(),
                    ours.name
                );
            }
            let must_agree = ours.behavior == theirs.behavior && binding.contains(&ours.behavior);
            if must_agree && !is_alike(ours.value, theirs.value, MAX_FLAG_DEPTH) {
                fail!(
                    InvalidArgument,
                    "the flag `{}` is `{}` here and `{}` in module `{}`",
                    ours.name,
                    ours.value,
                    theirs.value,
                    other.name()
                );
            }
        }
        Ok(())
    }
}

fn is_alike(ours: Metadata<'_>, theirs: Metadata<'_>, depth: u32) -> bool {
    let (Some(ours), Some(theirs)) = (ours.elements(), theirs.elements()) else {
        return ours.to_string() == theirs.to_string();
    };
    let elements_are_alike = |pair| match pair {
        (Some(ours), Some(theirs)) => is_alike(ours, theirs, depth - 1),
        (ours, theirs) => ours.is_none() && theirs.is_none(),
    };
    depth > 0 && ours.len() == theirs.len() && ours.into_iter().zip(theirs).all(elements_are_alike)
}

fn is_shared(symbol: Symbol<'_>) -> bool {
    !symbol.linkage().is_local() && !symbol.is_reserved()
}

#[track_caller]
fn check_can_merge(ours: Symbol<'_>, theirs: Symbol<'_>) -> Result<()> {
    if !is_shared(ours) {
        return Ok(());
    }
    let (name, other) = (ours.name(), theirs.module().name());
    let is_strong = |symbol: Symbol<'_>| {
        symbol.linkage() == Linkage::External && !symbol.is_declaration() && !symbol.has_comdat()
    };
    if is_strong(ours) && is_strong(theirs) {
        fail!(DuplicateSymbol, "`{name}` is defined both here and in module `{other}`");
    }
    let is_thread_local = |symbol: Symbol<'_>| symbol.get(sys::LC_SYMBOL_THREAD_LOCAL) != 0;
    if is_thread_local(ours) != is_thread_local(theirs) {
        fail!(
            TypeMismatch,
            "`{name}` is thread-local either here or in module `{other}`, not in both"
        );
    }
    // C compilers get away with declarations that differ, so only the API's own are held to it.
    if !ours.has_declared_type() && !theirs.has_declared_type() {
        return Ok(());
    }
    let (own, their) = (ours.value_type(), theirs.value_type());
    let is_code = own.signature().is_some() || their.signature().is_some();
    if is_code && !own.is_built_like(their) {
        fail!(TypeMismatch, "`{name}` is a `{own}` here and a `{their}` in module `{other}`");
    }
    if let Some((ours, theirs)) = ours.as_function().zip(theirs.as_function())
        && ours.calling_convention() != theirs.calling_convention()
    {
        fail!(
            TypeMismatch,
            "`{name}` has another calling convention here than in module `{other}`"
        );
    }
    Ok(())
}
