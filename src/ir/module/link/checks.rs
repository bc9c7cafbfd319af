//! What must agree between two modules that are linked.

use crate::error::{Result, fail};
use crate::ir::value::name_bytes;
use crate::ir::{Linkage, Symbol, Type, triples_agree};
use crate::{Module, sys};

impl Module {
    #[track_caller]
    pub(super) fn check_same_target(&self, other: &Module) -> Result<()> {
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

    /// Gives the types that each symbol of both modules has there and here.
    #[track_caller]
    pub(super) fn check_shared_symbols<'m>(
        &'m self,
        other: &'m Module,
    ) -> Result<Vec<(Type<'m>, Type<'m>)>> {
        let mut types = Vec::new();
        for theirs in other.symbols().filter(|symbol| is_shared(*symbol)) {
            let ours = self.find_symbol_by_bytes(&name_bytes(theirs.raw()));
            if let Some(ours) = ours.filter(|symbol| is_shared(*symbol)) {
                check_can_merge(ours, theirs)?;
                types.push((theirs.value_type(), ours.value_type()));
            }
        }
        Ok(types)
    }
}

fn is_shared(symbol: Symbol<'_>) -> bool {
    !symbol.linkage().is_local() && !symbol.is_reserved()
}

#[track_caller]
fn check_can_merge(ours: Symbol<'_>, theirs: Symbol<'_>) -> Result<()> {
    let (name, other) = (ours.name(), theirs.module().name());
    let is_strong = |symbol: Symbol<'_>| {
        symbol.linkage() == Linkage::External && !symbol.is_declaration() && !symbol.has_comdat()
    };
    if is_strong(ours) && is_strong(theirs) {
        fail!(
            DuplicateSymbol.of_symbol(&name),
            "`{name}` is defined both here and in module `{other}`"
        );
    }
    let is_thread_local = |symbol: Symbol<'_>| symbol.get(sys::LC_SYMBOL_THREAD_LOCAL) != 0;
    if is_thread_local(ours) != is_thread_local(theirs) {
        fail!(
            TypeMismatch.of_symbol(&name),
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
        fail!(
            TypeMismatch.of_symbol(&name).expected(own).found(their),
            "`{name}` is a `{own}` here and a `{their}` in module `{other}`"
        );
    }
    if let Some((ours, theirs)) = ours.as_function().zip(theirs.as_function())
        && ours.calling_convention() != theirs.calling_convention()
    {
        fail!(
            TypeMismatch.of_symbol(&name),
            "`{name}` has another calling convention here than in module `{other}`"
        );
    }
    Ok(())
}
