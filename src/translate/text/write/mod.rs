//! Writes a lowered module as text, laid out as `llvm-dis` does it.
//!
//! Like the bitcode writer it makes no decisions: it spells what the model holds, in the way that
//! the dialect's [`Syntax`] rows say. Struct types, attribute groups and metadata are numbered as
//! they are first used, so nothing is written that the module does not lead to.

mod attributes;
mod constants;
mod conventions;
mod debug_info;
mod dwarf;
mod globals;
mod instructions;
mod limits;
mod locals;
mod metadata;
mod numbers;
mod pieces;
mod types;

use self::attributes::AttributeTexts;
use self::locals::{LocalNames, TakenLabels};
use self::metadata::MetadataNumbers;
use self::pieces::{Quoted, list, put, when};
use self::types::TypeTexts;
use crate::Result;
use crate::translate::dialect::{Capability, Dialect, Row, Syntax};
use crate::translate::model::{Attribute, Body, FastMap, GlobalId, Module, program_address_space};

pub(crate) fn write(module: &Module, dialect: Dialect) -> Result<Vec<u8>> {
    limits::check(module)?;
    let no_body = Body::default();
    let mut writer = Writer::new(module, dialect, &no_body);
    writer.globals();
    writer.attribute_groups();
    writer.all_metadata();

    // The head comes last, when it is known which struct types are used.
    let mut text = std::mem::take(&mut writer.out);
    writer.header();
    writer.struct_definitions();
    limits::check_length(&writer)?;
    text.splice(0..0, writer.out);
    if text.is_empty() {
        // An empty file is taken for a mistake.
        text.extend_from_slice(b"; An empty module.\n");
    }
    Ok(text)
}

pub(crate) fn write_attribute(module: &Module, dialect: Dialect, attribute: &Attribute) -> Vec<u8> {
    let no_body = Body::default();
    let mut writer = Writer::new(module, dialect, &no_body);
    put!(&mut writer, attribute);
    writer.out
}

struct Writer<'m> {
    module: &'m Module,
    dialect: Dialect,
    out: Vec<u8>,
    /// See [`Writer::is_too_long`].
    was_too_long: bool,
    program_address_space: u32,
    types: TypeTexts,
    attributes: AttributeTexts,
    metadata: MetadataNumbers,
    unnamed_globals: FastMap<GlobalId, usize>,
    taken_labels: TakenLabels,
    /// The function that is being written.
    function: GlobalId,
    body: &'m Body,
    locals: LocalNames,
}

impl<'m> Writer<'m> {
    fn new(module: &'m Module, dialect: Dialect, body: &'m Body) -> Self {
        Self {
            module,
            dialect,
            out: Vec::new(),
            was_too_long: false,
            program_address_space: program_address_space(&module.data_layout),
            types: TypeTexts::new(module),
            attributes: AttributeTexts::new(module),
            metadata: MetadataNumbers::new(module),
            unnamed_globals: globals::number_unnamed(module),
            taken_labels: TakenLabels::new(module),
            function: GlobalId::new(0),
            body,
            locals: LocalNames::default(),
        }
    }

    #[inline]
    fn has(&self, row: impl Row) -> bool {
        self.dialect.has(row)
    }

    fn header(&mut self) {
        let module = self.module;
        if !module.source_filename.is_empty() && self.has(Syntax::SourceFilename) {
            put!(self, "source_filename = ", Quoted(&module.source_filename), "\n");
        }
        for (what, text) in [("datalayout", &module.data_layout), ("triple", &module.triple)] {
            if !text.is_empty() {
                put!(self, "target ", what, " = ", Quoted(text.as_bytes()), "\n");
            }
        }
        for (text, properties) in module.asm_fragments() {
            put!(self, "\n");
            let mut start = "module asm ";
            if self.has(Capability::AssemblyProperties) {
                let pairs: Vec<_> = properties
                    .iter()
                    .map(|(key, value)| (String::from_utf8_lossy(key), value))
                    .collect();
                let spelt = pairs.iter().map(|(key, value)| (&key[..], ": ", Quoted(value)));
                put!(self, "module asm", when(!pairs.is_empty(), ("(", list(spelt), ")")), "\n");
                start = "    ";
            }
            for line in text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n') {
                put!(self, start, Quoted(line), "\n");
            }
        }
    }
}
