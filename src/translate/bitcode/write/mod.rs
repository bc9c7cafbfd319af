//! Writes the bitcode of LLVM 5 to 23.
//!
//! All constants and all shared metadata stand in the module's own blocks, so each is numbered
//! once. The optional indexes (function offsets, the symbol table, the metadata index) are left
//! out: every reader builds what it needs without them.

mod abbrevs;
mod attributes;
mod common;
mod constants;
mod debug;
mod function;
mod globals;
mod instructions;
mod metadata;
mod metadata_order;
mod numbering;
mod shares;
mod summary;
mod types;
mod uses;

use self::abbrevs::Abbrevs;
use self::numbering::Numbering;
pub(crate) use self::uses::Uses;
use crate::error::Result;
use crate::translate::bitcode::records::codes::{block, module as code, single};
use crate::translate::bitcode::records::{MAGIC, MODULE_VERSION, NodeLayout};
use crate::translate::bitcode::stream::BitWriter;
use crate::translate::dialect::{Capability, Dialect};
use crate::translate::model::{ConstKind, DataLayout, Id, InternedLists, Module, TypeId, Value};

/// The width of abbreviation ids, in every block.
const ID_WIDTH: u32 = 4;
const AMPLE_BYTES_PER_INSTRUCTION: usize = 24;

pub(crate) fn write(module: &Module, dialect: Dialect) -> Result<Vec<u8>> {
    write_used(Uses::of(module, dialect)?)
}

/// Writes a module, each of whose live globals `uses` has been shown.
pub(crate) fn write_used(uses: Uses) -> Result<Vec<u8>> {
    let Uses { module, dialect, .. } = uses;
    let zero = module.constants.find(TypeId::I64, ConstKind::Int(0));
    let debug_value_offset = zero.filter(|_| dialect.has(Capability::DebugValueOffset));
    let mut writer = Writer {
        module,
        dialect,
        debug_value_offset,
        alloca_address_space: DataLayout::parse(&module.data_layout)?.alloca_address_space,
        numbers: Numbering::of(uses, debug_value_offset),
        usual_layouts: metadata::usual_layouts(dialect.release()),
        stream: BitWriter::new(&MAGIC),
        abbrevs: Abbrevs::default(),
        record: Vec::new(),
        string_table: Vec::new(),
    };
    // Room that goes unused is never touched, and growing would copy.
    let ample = module.instruction_count() * AMPLE_BYTES_PER_INSTRUCTION + module.metadata.bytes();
    writer.stream.reserve(ample);
    writer.write_identification();
    writer.write_module()?;
    writer.stream.enter(block::STRING_TABLE, ID_WIDTH);
    writer.stream.blob(single::STRING_TABLE, &[], &writer.string_table);
    writer.stream.leave();
    Ok(writer.stream.finish())
}

struct Writer<'m> {
    module: &'m Module,
    dialect: Dialect,
    /// The zero that `llvm.dbg.value` takes as an offset, where it does.
    debug_value_offset: Option<Value>,
    alloca_address_space: u32,
    numbers: Numbering,
    usual_layouts: Vec<Option<&'static NodeLayout>>,
    stream: BitWriter,
    abbrevs: Abbrevs,
    /// The operands of the next record.
    record: Vec<u64>,
    string_table: Vec<u8>,
}

impl Writer<'_> {
    fn write_identification(&mut self) {
        self.stream.enter(block::IDENTIFICATION, ID_WIDTH);
        self.emit_text(
            single::PRODUCER,
            format!("LLVM{}.0.0", self.dialect.llvm_major()).as_bytes(),
        );
        self.stream.record(single::EPOCH, &[0]);
        self.stream.leave();
    }

    fn write_module(&mut self) -> Result<()> {
        self.stream.enter(block::MODULE, ID_WIDTH);
        self.stream.record(code::VERSION, &[MODULE_VERSION]);
        self.abbrevs = Abbrevs::define(&mut self.stream, self.numbers.type_order.len());
        self.write_tables_and_functions()?;
        if let Some(summary) = &self.module.summary {
            self.write_summary(summary)?;
        }
        self.stream.leave();
        Ok(())
    }

    /// All that comes before the functions. It ends with a block.
    fn write_tables(&mut self) -> Result<()> {
        let module = self.module;
        self.write_types();
        self.write_attributes();
        let texts = [
            (code::TRIPLE, module.triple.as_bytes()),
            (code::DATA_LAYOUT, module.data_layout.as_bytes()),
        ];
        for (code, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
            self.emit_text(code, text);
        }
        for (text, properties) in module.asm_fragments() {
            for (key, value) in properties {
                self.emit_text(code::ASM_PROPERTY, &[key, &b"\0"[..], value].concat());
            }
            self.emit_text(code::ASM, text);
        }
        self.emit_text(code::SOURCE_FILENAME, &module.source_filename);
        self.write_globals();
        self.write_constants()?;
        self.write_metadata()?;
        self.write_names(block::BUNDLE_TAGS, single::BUNDLE_TAG, &module.bundle_tags);
        self.write_names(block::SYNC_SCOPES, single::SYNC_SCOPE, &module.sync_scopes);
        Ok(())
    }

    fn write_names<I: Id>(&mut self, block: u32, code: u32, names: &InternedLists<I, u8>) {
        if names.len() > 0 {
            self.stream.enter(block, ID_WIDTH);
            names.ids().for_each(|id| self.emit_text(code, &names[id]));
            self.stream.leave();
        }
    }

    #[inline]
    fn push(&mut self, operand: impl Into<u64>) {
        self.record.push(operand.into());
    }

    #[inline]
    fn push_type(&mut self, ty: TypeId) {
        self.push(self.numbers.ty(ty));
    }

    fn push_bytes(&mut self, bytes: &[u8]) {
        self.record.extend(bytes.iter().map(|&byte| u64::from(byte)));
    }

    /// Writes the operands that were pushed, with no abbreviation.
    fn emit(&mut self, code: u32) {
        self.stream.record(code, &self.record);
        self.record.clear();
    }

    /// Writes the operands that were pushed, in a block that has abbreviations.
    #[inline]
    fn emit_in(&mut self, block: u32, code: u32) {
        self.stream.abbreviated(self.abbrevs.get(block, code), code, &self.record);
        self.record.clear();
    }

    fn emit_text(&mut self, code: u32, text: &[u8]) {
        self.push_bytes(text);
        self.emit(code);
    }
}
