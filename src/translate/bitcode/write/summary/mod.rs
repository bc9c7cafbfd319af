//! The summary that ThinLTO plans with, and the hash that its cache goes by.
//!
//! The linker strips what no summary leads to, and copies a variable that all summaries only read,
//! so each entry must be true of the module as it is written.

mod entries;
mod walk;

use std::hash::Hasher;

use self::entries::{Details, Entry};
use super::{ID_WIDTH, Writer};
use crate::error::{Result, fail};
use crate::translate::bitcode::records::codes::{block, module};
use crate::translate::bitcode::records::summary::{WRITTEN_VERSION, call_flag, code, module_flag};
use crate::translate::catalog::module_flags::{SPLIT_LTO_UNIT, UNIFIED_LTO};
use crate::translate::dialect::Record;
use crate::translate::model::{Analysed, GlobalId, Summary};

const HASH_WORDS: usize = 5;

impl Writer<'_> {
    pub(super) fn write_summary(&mut self, summary: &Summary) -> Result<()> {
        let module = self.module;
        let block = if summary.is_thin { block::THIN_SUMMARY } else { block::FULL_SUMMARY };
        self.stream.enter(block, ID_WIDTH);
        self.stream.record(code::VERSION, &[WRITTEN_VERSION]);
        let is_unified = module.flag_is_on(UNIFIED_LTO) && self.dialect.has(Record::UnifiedLto);
        let flags = bit(module.flag_is_on(SPLIT_LTO_UNIT), module_flag::SPLIT_LTO_UNIT)
            | bit(is_unified, module_flag::UNIFIED_LTO);
        self.stream.record(code::FLAGS, &[flags]);

        for (name, analysed) in &summary.symbols {
            if !analysed.type_tests.is_empty() || !analysed.virtual_functions.is_empty() {
                self.symbol_named(name)?;
            }
        }
        let nothing = Analysed::default();
        for entry in entries::of(module, self.dialect, summary.is_thin)? {
            let analysed = summary.symbols.get(module.globals[entry.symbol].name());
            self.write_entry(&entry, analysed.unwrap_or(&nothing))?;
        }
        for class in &summary.compatible_vtables {
            self.push_name(&class.type_name);
            for (vtable, offset) in &class.vtables {
                self.push(*offset);
                self.push_symbol(self.symbol_named(vtable)?);
            }
            self.emit(code::COMPATIBLE_VTABLES);
        }
        let bodies = module.live_globals().filter_map(|(_, global)| global.body());
        self.stream.record(code::BLOCK_COUNT, &[bodies.map(|it| it.layout.len() as u64).sum()]);
        self.stream.leave();
        if summary.is_thin {
            self.write_hash();
        }
        Ok(())
    }

    fn write_entry(&mut self, entry: &Entry, analysed: &Analysed) -> Result<()> {
        for (code, operands) in &analysed.type_tests {
            self.stream.record(*code, operands);
        }
        self.push_symbol(entry.symbol);
        self.push(entry.flags);
        match &entry.details {
            Details::Function { flags, walked } => {
                let counts = [entry.references.len(), walked.only_read, walked.only_written];
                self.record.extend([walked.instructions, *flags]);
                self.record.extend(counts.map(|count| count as u64));
                self.push_symbols(&entry.references);
                for &(callee, is_tail_call) in &walked.calls {
                    let hotness = analysed.hotness.get(self.module.globals[callee].name());
                    let is_tail_call = is_tail_call && self.dialect.has(Record::SummaryTailCalls);
                    self.push_symbol(callee);
                    self.push(hotness.unwrap_or(&0) | bit(is_tail_call, call_flag::TAIL_CALL));
                }
                self.emit(code::PROFILED_FUNCTION);
            }
            Details::Variable { flags } if analysed.virtual_functions.is_empty() => {
                self.push(*flags);
                self.push_symbols(&entry.references);
                self.emit(code::VARIABLE);
            }
            Details::Variable { flags } => {
                self.record.extend([*flags, entry.references.len() as u64]);
                self.push_symbols(&entry.references);
                for (function, offset) in &analysed.virtual_functions {
                    self.push_symbol(self.symbol_named(function)?);
                    self.push(*offset);
                }
                self.emit(code::VTABLE);
            }
            Details::Alias { object } => {
                self.push_symbol(*object);
                self.emit(code::ALIAS);
            }
        }
        Ok(())
    }

    fn symbol_named(&self, name: &[u8]) -> Result<GlobalId> {
        let Some(id) = self.module.find_global(name) else {
            fail!(
                Unsupported,
                "the summary of type tests and vtables has no form in dialect {}, since @{} does not \
                 stay in the module; compile without `-fwhole-program-vtables` and `-fsanitize=cfi`",
                self.dialect,
                name.escape_ascii()
            );
        };
        Ok(id)
    }

    fn push_symbol(&mut self, id: GlobalId) {
        self.push(self.numbers.constant(id.into()));
    }

    fn push_symbols(&mut self, ids: &[GlobalId]) {
        for &id in ids {
            self.push_symbol(id);
        }
    }

    /// Linkers compare the hash and never recompute it, so it need not be LLVM's SHA-1.
    fn write_hash(&mut self) {
        for key in 0..HASH_WORDS.div_ceil(2) {
            // Unlike its successor, it gives the same result in every release of Rust.
            #[allow(deprecated)]
            let mut hasher = std::hash::SipHasher::new_with_keys(key as u64, 0);
            hasher.write(self.stream.written());
            hasher.write(&self.string_table);
            let hash = hasher.finish();
            self.record.extend([hash >> u32::BITS, hash & u64::from(u32::MAX)]);
        }
        self.record.truncate(HASH_WORDS);
        self.emit(module::HASH);
    }
}

fn bit(is_set: bool, flag: u64) -> u64 {
    if is_set { flag } else { 0 }
}
