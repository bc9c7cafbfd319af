//! A module's twin, in either pointer mode, which can take its place.
//!
//! LLVM 14's passes crash on opaque pointers, or take two GEPs for the same whatever their types.
//! So its opaque modules are optimised and compiled as typed twins.

use std::collections::HashMap;

use crate::error::Result;
use crate::ir::module::export::for_host;
use crate::ir::module::parse::read_copy;
use crate::ir::value::name_bytes;
use crate::translate::{self, Options};
use crate::{Module, Pointers, sys};

impl Module {
    /// Whether the host's passes and code generator need a typed [twin](Self::twin).
    pub(crate) fn needs_typed_twin(&self) -> bool {
        self.pointers() == Pointers::Opaque && !sys::compat::PASSES_TAKE_OPAQUE_POINTERS
    }

    /// A copy for which this module's ids serve too.
    #[track_caller]
    pub(crate) fn twin(&self, pointers: Pointers) -> Result<Self> {
        if pointers != self.pointers() {
            return self.twin_through(for_host(pointers)?);
        }
        self.twin_from(&self.to_bitcode()?, &self.data_layout(), pointers)
    }

    /// A twin that has been through the translator, with options for the host.
    #[track_caller]
    pub(crate) fn twin_through(&self, options: Options) -> Result<Self> {
        let pointers = options.pointers;
        let bitcode = self.export(options)?.into_bytes();
        self.twin_from(&bitcode, translate::inspect(&bitcode)?.data_layout(), pointers)
    }

    #[track_caller]
    fn twin_from(&self, bitcode: &[u8], layout: &str, pointers: Pointers) -> Result<Self> {
        let mut twin = Self::create(pointers, self.parse_report().clone(), |new| {
            read_copy(new, bitcode, &self.name(), layout)
        })?;
        let by_key: HashMap<_, _> = twin.keyed_symbols().collect();
        let heirs = self.keyed_symbols().filter_map(|(key, own)| Some((own, *by_key.get(&key)?)));
        twin.inherit_ids(self, &heirs.collect());
        twin.take_settings_of(self);
        twin.inherit_type_ids(self);
        Ok(twin)
    }

    /// Each symbol under its name or, if it has none, its place among those like it.
    fn keyed_symbols(&self) -> impl Iterator<Item = ((Vec<u8>, usize), sys::LLVMValueRef)> {
        let mut unnamed = 0..;
        self.symbols().map(move |symbol| {
            let name = name_bytes(symbol.raw());
            let place = if name.is_empty() { unnamed.next().unwrap_or(0) } else { 0 };
            ((name, place), symbol.raw())
        })
    }
}
