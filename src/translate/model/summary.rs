//! What is kept of a module's summary for link-time optimisation. The writer computes a new one
//! from the module as it is then, and takes from here only what the code does not tell it.
//!
//! Symbols go by name, since a pass may replace a global with another.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    /// Otherwise the module is for full LTO, and its summary only tells what is live.
    pub is_thin: bool,
    pub symbols: BTreeMap<Vec<u8>, Analysed>,
    pub compatible_vtables: Vec<CompatibleVtables>,
    /// Whether it had the contexts of a memory profile, which are not kept.
    pub had_memory_profile: bool,
}

/// What the producer's analyses found out about a definition. No rewrite changes any of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Analysed {
    /// The code and the operands of each record of type tests and virtual calls. They hold hashes
    /// of type names, offsets and constant arguments, and no value of the module.
    pub type_tests: Vec<(u32, Vec<u64>)>,
    /// How hot a profile says the calls of each callee are.
    pub hotness: BTreeMap<Vec<u8>, u64>,
    /// The functions in a vtable, each with its offset.
    pub virtual_functions: Vec<(Vec<u8>, u64)>,
}

/// The vtables through which a call for one class can go.
#[derive(Clone, Debug)]
pub(crate) struct CompatibleVtables {
    pub type_name: Vec<u8>,
    /// Each with the offset of its address point.
    pub vtables: Vec<(Vec<u8>, u64)>,
}
