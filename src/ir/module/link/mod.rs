//! Linking a module into another, in a time that follows the size of the first.
//!
//! All that can fail is decided before the destination changes.

mod checks;
mod flags;
mod source;
mod structs;
pub(super) mod unverified;

use std::collections::HashMap;
use std::panic::Location;

use self::flags::MergedFlags;
use self::source::Source;
use self::structs::Structs;
use crate::Module;
use crate::error::Result;
use crate::ir::value::name_bytes;
use crate::ir::{Function, Opcode};
use crate::sys::LLVMValueRef;
use crate::translate::declared::DeclaredType;

/// The destination's symbols under the names of the other module's.
type SymbolsByName = HashMap<Vec<u8>, LLVMValueRef>;

/// Linking.
impl Module {
    /// Copies the contents of `other`, which may have the other pointer mode, into this module. As
    /// in any linker, local and link-once symbols come along only where they are used. If it fails,
    /// this module is as it was.
    ///
    /// It verifies both modules, though of this one only the functions that may have changed since
    /// the last link.
    ///
    /// Named structs become one if they have the same name and fields, or if a symbol of both
    /// modules has them in the same place. Any other stays its own type, and gets a suffix if its
    /// name is taken.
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
    #[doc(alias = "link_in_module")]
    #[track_caller]
    pub fn link(&mut self, other: &Module) -> Result<()> {
        self.verify_for_link()?;
        self.check_same_target(other)?;
        self.take_in(other)?;
        self.state().unverified.clear();
        Ok(())
    }

    /// The caller has `&mut`, so that this may free symbols.
    #[track_caller]
    fn take_in(&self, other: &Module) -> Result<()> {
        let caller = Location::caller();
        let shared = self.check_shared_symbols(other)?;
        let bitcode = Source::bitcode_of(other, self)?;
        let declarations = other.declarations();
        let mut structs = Structs::of(other, &declarations, self);
        let source = structs
            .find_copies(|| Source::read(&bitcode, other, self))
            .map_err(|error| error.at(caller))?;
        structs.choose_targets(shared);
        let flags = MergedFlags::plan(self, source.raw(), other)?;
        let heirs = source.move_contents(&structs.pairs()).map_err(|error| {
            error.context(format_args!("cannot link module `{}`", other.name()))
        })?;

        structs.keep();
        flags.apply();
        let mut symbols = SymbolsByName::new();
        for (theirs, heir) in heirs.of_source {
            symbols.insert(name_bytes(theirs), heir);
        }
        if !heirs.of_destination.is_empty() {
            // SAFETY: no handle to a symbol is left, and the flags are done with.
            self.walk(|| unsafe { self.replace_by_heirs(&heirs.of_destination) });
        }
        drop(source);
        if self.data_layout().is_empty() {
            self.set_data_layout(&other.data_layout())?;
        }
        self.adopt_declarations_as(
            &declarations,
            |name| structs.target_of(name),
            |name| symbols.get(name).map(|&raw| self.symbol_from(raw)),
        );
        self.adopt_parsed_pointees(other, &structs, &symbols);
        if self.pointers() != other.pointers() {
            let arrivals = heirs.bodies.into_iter().map(|raw| self.symbol_from(raw));
            arrivals.filter_map(|symbol| symbol.as_function()).for_each(dissolve_pointer_casts);
        }
        Ok(())
    }

    fn adopt_parsed_pointees(
        &self,
        other: &Module,
        structs: &Structs<'_>,
        symbols: &SymbolsByName,
    ) {
        for mut parsed in other.state().parsed_pointees.borrow().iter().cloned() {
            for declared in &mut parsed.types {
                if let DeclaredType::NamedStruct { name, .. } = declared
                    && let Some(target) = structs.target_of(&String::from_utf8_lossy(name))
                {
                    *name = target.name().unwrap_or_default().into_bytes();
                }
            }
            parsed.symbols.retain(|(name, _)| symbols.contains_key(name));
            for (name, _) in &mut parsed.symbols {
                *name = name_bytes(symbols[name]);
            }
            self.state().parsed_pointees.borrow_mut().push(parsed);
        }
    }
}

/// A change of mode leaves casts between pointers. Opaque mode needs none, and typed mode makes
/// those that it needs anew, out of sight.
fn dissolve_pointer_casts(function: Function<'_>) {
    let instructions: Vec<_> = function.blocks().flat_map(|block| block.instructions()).collect();
    for cast in instructions.into_iter().filter(|it| it.opcode() == Opcode::Bitcast) {
        let source = cast.operand_at(0);
        if source.ty() == cast.ty() && source.ty().address_space().is_some() {
            // Only casts of each other, in code that nothing reaches, have to stay.
            _ = cast.replace_uses_with(source).and_then(|()| cast.erase());
        }
    }
}
