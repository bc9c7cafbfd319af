//! Reads the bitcode of LLVM 5 to 23 into the model, and trusts none of it.
//!
//! In what comes out every id is in range, and types and constants are well formed and within the
//! limits. All else is for the verifier to check.

mod attributes;
mod calls;
mod common;
mod constants;
mod debug;
mod fields;
mod file;
mod function;
mod globals;
mod info;
mod instructions;
mod metadata;
mod nodes;
mod shares;
mod summary;
#[cfg(feature = "archives")]
mod symbols;
mod types;

use std::sync::Arc;

use self::fields::{Fields, bytes_of, damaged, string_of, unknown};
use self::file::Container;
use crate::Pointers;
use crate::error::{Result, fail};
use crate::translate::bitcode::records::MODULE_VERSION;
use crate::translate::bitcode::records::codes::{block, module as code};
use crate::translate::bitcode::stream::{BitReader, Entry, Operands};
use crate::translate::model::limits::{Allowance, Extent};
use crate::translate::model::{
    AsmProperties, AttrListId, AttrSetId, AttrSlot, BundleTag, ComdatId, DataLayout, FastMap,
    GlobalId, InputMap, MdKindId, Module, SyncScope, TypeId, Value, limits,
};
use crate::translate::report::Report;
use crate::translate::threads::Threads;
pub(crate) use file::{Modules, check_kind, is_bitcode};
pub use info::FileInfo;
#[cfg(feature = "archives")]
pub(crate) use symbols::defined_symbols;

/// The releases that a file from an unknown producer is taken to be from.
const LAST_TYPED_BY_DEFAULT: u32 = 14;
const FIRST_ONLY_OPAQUE: u32 = 17;

/// Also reports the few hints that the model has no place for.
pub(crate) fn read(bytes: &[u8], threads: Threads) -> Result<(Module, Report)> {
    let file = Container::open(bytes)?;
    let shared = (threads.count() > 1).then(|| shares::read(&file, threads)).flatten();
    let Reader { mut module, report, .. } = match shared {
        Some(reader) => reader,
        None => {
            let mut reader = Reader::new(&file);
            reader.read_module().map_err(|error| file.origin.locate(error, &reader.stream))?;
            reader
        }
    };
    module.threads = threads;
    module.work_limit = limits::work_for_file(bytes.len());
    if file.origin.release().is_none() && module.pointers == Pointers::Typed {
        module.source_release = LAST_TYPED_BY_DEFAULT;
    }
    Ok((module, report))
}

/// Whether several threads can read the file, and need not leave it to one.
#[cfg(feature = "unstable-internals")]
pub(crate) fn can_be_shared(bytes: &[u8], threads: Threads) -> bool {
    Container::open(bytes).is_ok_and(|file| shares::read(&file, threads).is_some())
}

struct Reader<'a> {
    stream: BitReader<'a>,
    string_table: Option<&'a [u8]>,
    report: Report,
    allowance: Allowance,
    module: Module,
    layout: DataLayout,
    tables: Tables,
    /// Lent to one block after another.
    operands: Operands,
    /// Whether other readers have some of the functions.
    is_shared: bool,
}

/// A value that has been read.
#[derive(Clone, Copy)]
struct Known {
    value: Value,
    ty: TypeId,
}

/// What the numbers in records stand for.
#[derive(Default)]
struct Tables {
    types: Vec<TypeId>,
    /// Those of the module, and then those of the function that is being read.
    values: Vec<Known>,
    metadata: metadata::MetadataIds,
    metadata_kinds: InputMap<u64, MdKindId>,
    attribute_groups: InputMap<u64, (AttrSlot, AttrSetId)>,
    attribute_lists: Vec<AttrListId>,
    sections: Vec<Arc<[u8]>>,
    gc_names: Vec<Arc<[u8]>>,
    /// Those of the module assembly that comes next.
    asm_properties: Vec<(Vec<u8>, Vec<u8>)>,
    comdats: Vec<ComdatId>,
    bundle_tags: Vec<BundleTag>,
    sync_scopes: Vec<SyncScope>,
    /// The value numbers of the operands of globals, which come before their values do.
    global_operands: Vec<(GlobalId, u64)>,
    /// The functions whose bodies are still to come, in order.
    bodies: std::collections::VecDeque<GlobalId>,
    debug_intrinsics: FastMap<GlobalId, debug::Intrinsic>,
    /// By the index of the constant; those that are missing have no parts.
    constant_extents: Vec<Extent>,
}

impl<'a> Reader<'a> {
    fn new(file: &Container<'a>) -> Self {
        let release = file.origin.release().unwrap_or(FIRST_ONLY_OPAQUE);
        Self {
            stream: file.module.clone(),
            string_table: file.string_table,
            report: Report::default(),
            allowance: Allowance::for_file(file.len),
            module: Module::new(release, Pointers::Opaque),
            layout: DataLayout::default(),
            tables: Tables::default(),
            operands: Operands::default(),
            is_shared: false,
        }
    }

    fn read_module(&mut self) -> Result<()> {
        let mut record = Operands::default();
        let next = self.read_up_to_functions(&mut record)?;
        self.read_from(next, &mut record)
    }

    /// Gives the block of the first function, or the end of a module that has none.
    fn read_up_to_functions(&mut self, record: &mut Operands) -> Result<Entry> {
        self.stream.enter()?;
        let first = self.stream.next(record)?;
        self.check_version(first, record)?;
        loop {
            match self.stream.next(record)? {
                next @ (Entry::Block(block::FUNCTION) | Entry::End) => return Ok(next),
                Entry::Record(code) => self.read_module_record(code, record)?,
                Entry::Block(id) => self.read_module_block(id)?,
            }
        }
    }

    /// Reads the rest of the module, of which the stream has just given `next`.
    fn read_from(&mut self, mut next: Entry, record: &mut Operands) -> Result<()> {
        let mut scratch = function::Scratch::default();
        loop {
            match next {
                Entry::Record(code) => self.read_module_record(code, record)?,
                Entry::Block(block::FUNCTION) => self.read_function(&mut scratch)?,
                Entry::Block(id) => self.read_module_block(id)?,
                Entry::End => break,
            }
            next = self.stream.next(record)?;
        }
        self.complete_globals()?;
        self.complete_metadata()
    }

    fn check_version(&self, first: Entry, operands: &[u64]) -> Result<()> {
        // LLVM 3.2 and older have no version, or have it after some blocks.
        let version =
            if first == Entry::Record(code::VERSION) { Fields(operands).next()? } else { 0 };
        match (version, self.string_table) {
            (MODULE_VERSION, Some(_)) => Ok(()),
            (MODULE_VERSION, None) => {
                Err(damaged("the file is truncated: the string table after the module is missing"))
            }
            (0..MODULE_VERSION, _) => fail!(
                NeedsHost,
                "the bitcode is older than LLVM 5; have a newer LLVM rewrite it first, with `opt` or `Module::parse`"
            ),
            _ => Err(unknown("module version", version)),
        }
    }

    fn read_module_block(&mut self, id: u32) -> Result<()> {
        match id {
            block::TYPES => self.read_types(),
            block::CONSTANTS => self.read_constants(),
            block::METADATA | block::METADATA_KINDS => self.read_metadata(false),
            block::ATTRIBUTE_GROUPS => self.each_record(Self::read_attribute_group),
            block::ATTRIBUTE_LISTS => self.each_record(Self::read_attribute_list),
            block::BUNDLE_TAGS => self.each_record(|reader, _, name| {
                reader.tables.bundle_tags.push(reader.module.bundle_tags.intern(&bytes_of(name.0)));
                Ok(())
            }),
            block::SYNC_SCOPES => self.each_record(|reader, _, name| {
                reader.tables.sync_scopes.push(reader.module.sync_scope(&bytes_of(name.0))?);
                Ok(())
            }),
            block::THIN_SUMMARY | block::FULL_SUMMARY => {
                self.read_summary(id == block::THIN_SUMMARY)
            }
            // Offsets and use-list orders say nothing that the module does not.
            _ => self.stream.skip(),
        }
    }

    /// Enters the announced block and reads it to its end.
    fn each_record(
        &mut self,
        mut read: impl FnMut(&mut Self, u32, Fields) -> Result<()>,
    ) -> Result<()> {
        self.stream.enter()?;
        let mut operands = std::mem::take(&mut self.operands);
        while let Some(code) = self.stream.next_record(&mut operands)? {
            read(self, code, Fields(&operands))?;
        }
        self.operands = operands;
        Ok(())
    }

    fn read_module_record(&mut self, code: u32, operands: &[u64]) -> Result<()> {
        match code {
            code::TRIPLE => self.module.triple = string_of(operands),
            code::DATA_LAYOUT if operands.len() > limits::DATA_LAYOUT_BYTES => fail!(
                LimitExceeded,
                "the data layout has {} bytes, and the limit is {}",
                operands.len(),
                limits::DATA_LAYOUT_BYTES
            ),
            code::DATA_LAYOUT => {
                self.module.data_layout = string_of(operands);
                self.layout = DataLayout::parse(&self.module.data_layout)?;
            }
            code::SOURCE_FILENAME => self.module.source_filename = bytes_of(operands),
            code::ASM => self.read_assembly(operands),
            code::ASM_PROPERTY => self.read_assembly_property(operands)?,
            code::SECTION_NAME => self.tables.sections.push(bytes_of(operands).into()),
            code::GC_NAME => self.tables.gc_names.push(bytes_of(operands).into()),
            code::COMDAT => self.read_comdat(Fields(operands))?,
            code::VARIABLE | code::FUNCTION | code::ALIAS | code::IFUNC => {
                self.read_global(code, Fields(operands))?
            }
            code::DEPENDENT_LIBRARY | code::NAMES_OFFSET | code::HASH | code::GUIDS => {}
            _ => return Err(unknown("module record", code)),
        }
        Ok(())
    }

    /// It takes the properties that came before it.
    fn read_assembly(&mut self, operands: &[u64]) {
        let start = self.module.inline_asm.len();
        self.module.inline_asm.extend(bytes_of(operands));
        let pairs = std::mem::take(&mut self.tables.asm_properties);
        if !pairs.is_empty() {
            let text = start..self.module.inline_asm.len();
            self.module.asm_properties.push(AsmProperties { text, pairs });
        }
    }

    fn read_assembly_property(&mut self, operands: &[u64]) -> Result<()> {
        let end = operands.iter().position(|&byte| byte == 0).unwrap_or(operands.len());
        let key = bytes_of(&operands[..end]);
        if end == operands.len() || !matches!(&key[..], b"target_cpu" | b"target_features") {
            return Err(damaged("module assembly has an unknown property"));
        }
        self.tables.asm_properties.push((key, bytes_of(&operands[end + 1..])));
        Ok(())
    }

    #[inline]
    fn ty(&self, fields: &mut Fields) -> Result<TypeId> {
        fields::look_up(&self.tables.types, fields.next()?, "type number")
    }

    /// A value of the module, or a constant of the function, that has been read already.
    fn constant(&self, number: u64) -> Result<Value> {
        let Known { value, .. } = fields::look_up(&self.tables.values, number, "constant number")?;
        value
            .is_constant()
            .then_some(value)
            .ok_or_else(|| fields::invalid("constant number", number))
    }
}
