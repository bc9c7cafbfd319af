//! Making symbols local to their module.

use std::collections::HashSet;

use crate::ir::{DllStorage, Linkage, Symbol};
use crate::{Module, sys};

/// Internalising.
impl Module {
    /// Gives internal linkage to each definition that `is_exported` does not ask for, so that
    /// passes may change or drop it.
    ///
    /// A comdat stays as it is if any symbol in it is exported, and is otherwise dissolved. LLVM's
    /// own symbols, appending arrays and `available_externally` copies stay too.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let module = Module::parse("@shown = global i32 1  @helper = global i32 2")?;
    /// module.internalize(|symbol| symbol.name() == "shown");
    /// let linkages: Vec<_> = module.symbols().map(|symbol| symbol.linkage()).collect();
    /// assert_eq!(linkages, [Linkage::External, Linkage::Internal]);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn internalize<'m>(&'m self, mut is_exported: impl FnMut(Symbol<'m>) -> bool) {
        let (mut others, mut kept_comdats) = (Vec::new(), HashSet::new());
        for symbol in self.symbols().filter(|symbol| !symbol.is_declaration()).collect::<Vec<_>>() {
            let stays = symbol.is_reserved()
                || matches!(symbol.linkage(), Linkage::Appending | Linkage::AvailableExternally)
                || !symbol.linkage().is_local() && is_exported(symbol);
            match stays {
                true => kept_comdats.extend(comdat_behind(symbol)),
                false => others.push((symbol, comdat_behind(symbol))),
            }
        }
        for (symbol, comdat) in others {
            if comdat.is_some_and(|comdat| kept_comdats.contains(&comdat)) {
                continue;
            }
            // The linker could otherwise drop it for a namesake that this module cannot use.
            symbol.remove_comdat();
            if !symbol.linkage().is_local() {
                symbol.set(sys::LC_SYMBOL_DLL_STORAGE, DllStorage::Default.code());
                symbol.set(sys::LC_SYMBOL_LINKAGE, Linkage::Internal.code());
            }
        }
    }
}

/// The name of its comdat, or for an alias that of the symbol that it leads to.
fn comdat_behind(symbol: Symbol<'_>) -> Option<String> {
    let target = |alias: &Symbol<'_>| alias.aliasee()?.to_address().map(|(target, _)| target.raw());
    let (module, mut seen) = (symbol.module(), HashSet::new());
    let chain = std::iter::successors(Some(symbol), |it| Some(module.symbol_from(target(it)?)));
    Some(chain.take_while(|link| seen.insert(link.raw())).last()?.comdat()?.0)
}
