//! Reads the text of LLVM 3.2 to 23 into the model, in one pass, and trusts none of it.
//!
//! Each old spelling is told from the new one where it stands. What comes out is as well formed as
//! what the bitcode reader gives, and all else is for the verifier to check.

mod attributes;
mod body;
mod calls;
mod complete;
mod constants;
mod debug_nodes;
mod debug_records;
mod evidence;
mod expressions;
mod floats;
mod globals;
mod instructions;
mod integers;
mod lexer;
mod memory;
mod metadata;
mod pointees;
mod source;
mod summary;
mod symbols;
mod tokens;
mod types;

use std::cell::Cell;

use self::attributes::AttributeTable;
use self::body::{OpenBody, TakenBlocks};
use self::evidence::Evidence;
use self::globals::GlobalTable;
use self::lexer::{Lexer, Token};
use self::metadata::MetadataNames;
use self::source::Source;
use self::types::TypeTable;
use crate::Pointers;
use crate::error::{Error, ErrorKind, Result, fail};
use crate::translate::catalog::{Release, Releases};
use crate::translate::declared::Declarations;
use crate::translate::dialect::{Capability, Row, Syntax};
use crate::translate::model::limits::Allowance;
use crate::translate::model::{
    AsmProperties, DataLayout, Flags, GlobalId, MdId, Module, Op, Value, limits,
};
use crate::translate::report::Report;

pub(crate) use self::attributes::read_attribute;
pub(crate) use self::pointees::pointees_of;
pub(crate) use self::source::{UNNAMED, decode};

/// A module, and what else its text tells.
pub(crate) struct Parsed {
    pub module: Module,
    pub report: Report,
    /// The releases that it can be from, and the one that it is read as.
    pub releases: Releases,
    pub release: Release,
    /// No older release has all its constructs.
    pub oldest: Release,
    /// `None` if it names no pointer type.
    pub pointers: Option<Pointers>,
    /// The pointees of text that mixes typed and opaque pointers.
    pub declarations: Declarations,
    /// It is in a form from before LLVM 4, and must be stripped before the module is verified.
    pub has_old_debug_info: bool,
    pub places: Places,
}

/// The offsets of the globals and instructions, for the verifier's messages.
#[derive(Default)]
pub(crate) struct Places {
    /// By the id of a global, its offset and the index of that of its first instruction.
    globals: Vec<(u32, u32)>,
    instructions: Vec<u32>,
}

impl Places {
    /// Shows an error of the verifier at the instruction or global that it blames.
    pub fn locate(&self, name: &str, text: &[u8], error: Error) -> Error {
        let culprit = error.culprit();
        let Some(&(offset, first)) = culprit.global.and_then(|index| self.globals.get(index))
        else {
            return error.context(name);
        };
        let own =
            culprit.instruction.and_then(|index| self.instructions.get(first as usize + index));
        Source { name, text }.locate(*own.unwrap_or(&offset) as usize, &error)
    }
}

/// Reads text that [`decode`] gave, as that of `release` if the user names one. Messages call it
/// `name`.
pub(crate) fn read(name: &str, text: &[u8], release: Option<Release>) -> Result<Parsed> {
    if text.len() > limits::MAX_INPUT_BYTES {
        let limit = limits::MAX_INPUT_BYTES;
        fail!(LimitExceeded, "the text has {} bytes, and the limit is {limit}", text.len());
    }
    let mut style = Style { pointers: PointerStyle::Opaque, has_old_calls: None };
    let mut furthest: Option<(usize, Error)> = None;
    loop {
        let mut parser = Box::new(Parser::new(Source { name, text }, style));
        let error = match parser.module(release) {
            Ok(parsed) => return Ok(parsed),
            Err(error) => error,
        };
        if let Some(pointers) = parser.other_pointers {
            style.pointers = pointers;
            continue;
        }
        // Of two ways to read the text, the one that got further is likelier to be meant.
        let progress = parser.here();
        let offset = parser.error_offset.get().unwrap_or(progress);
        let failure = furthest.take().filter(|(earlier, _)| *earlier >= progress);
        let failure = failure.unwrap_or_else(|| (progress, parser.source.locate(offset, &error)));
        match (style.has_old_calls, parser.guessed_old_calls) {
            (None, Some(guess)) if error.kind() == ErrorKind::Parse => {
                (style.has_old_calls, furthest) = (Some(!guess), Some(failure));
            }
            _ => return Err(with_advice(failure.1, text)),
        }
    }
}

/// Text from a compiler that is newer than this crate may have syntax that it does not know.
#[cold]
fn with_advice(error: Error, text: &[u8]) -> Error {
    const COMPILER: &[u8] = b"!\"clang version ";
    let start = text.windows(COMPILER.len()).rposition(|bytes| bytes == COMPILER);
    let version = start.map(|start| Lexer::new(text, start + COMPILER.len()).number);
    let newest = Release::NEWEST_READ.major_number();
    match version.filter(|&major| major > newest.into() && error.kind() == ErrorKind::Parse) {
        Some(major) => {
            let message = format!(
                "{}\nThe text is from LLVM {major}, and the newest that is read is {newest}.",
                error.message()
            );
            error.with_message(message)
        }
        None => error,
    }
}

/// What must be known from the start. Text that turns out otherwise is read again.
#[derive(Clone, Copy)]
struct Style {
    pointers: PointerStyle,
    has_old_calls: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PointerStyle {
    Opaque,
    Typed,
    Mixed,
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    source: Source<'a>,
    style: Style,
    other_pointers: Option<PointerStyle>,
    guessed_old_calls: Option<bool>,
    error_offset: Cell<Option<usize>>,
    depth: u32,
    allowance: Allowance,
    evidence: Evidence,
    report: Report,
    module: Module,
    layout: DataLayout,
    types: TypeTable<'a>,
    attributes: AttributeTable<'a>,
    globals: GlobalTable<'a>,
    metadata: MetadataNames<'a>,
    open: OpenBody<'a>,
    taken_blocks: TakenBlocks<'a>,
    summary: Vec<summary::Entry>,
    /// The operands of the constants that are open.
    operands: Vec<Value>,
    /// The last flags that fitted their operation.
    last_flags: Option<(Op, Flags)>,
    instruction_offsets: Vec<u32>,
    /// The expression of each `llvm.dbg.addr`, and the node for the one that its record needs.
    dereferenced: Vec<(MdId, MdId)>,
    has_old_debug_info: bool,
}

impl<'a> Parser<'a> {
    fn new(source: Source<'a>, style: Style) -> Self {
        let text = source.text;
        let is_typed = style.pointers == PointerStyle::Typed;
        let pointers = if is_typed { Pointers::Typed } else { Pointers::Opaque };
        Self {
            lexer: Lexer::new(text, 0),
            source,
            style,
            other_pointers: None,
            guessed_old_calls: None,
            error_offset: Cell::new(None),
            depth: 0,
            allowance: Allowance::for_file(text.len()),
            evidence: Evidence::new(),
            report: Report::default(),
            module: Module::new(Release::NEWEST_READ.major_number(), pointers),
            layout: DataLayout::default(),
            types: TypeTable::new(text),
            attributes: AttributeTable::new(text),
            globals: GlobalTable::new(text),
            metadata: MetadataNames::new(text),
            open: OpenBody::new(text),
            taken_blocks: TakenBlocks::default(),
            summary: Vec::new(),
            operands: Vec::new(),
            last_flags: None,
            instruction_offsets: Vec::new(),
            dereferenced: Vec::new(),
            has_old_debug_info: false,
        }
    }

    fn module(&mut self, named: Option<Release>) -> Result<Parsed> {
        while self.token() != Token::End {
            self.definition()?;
            limits::check_count(
                self.module.constants.len().max(self.module.types.len()),
                "constants",
            )?;
        }
        let (places, new_ids) = self.resolve_names()?;
        let pointers = self.note_pointers();
        self.evidence.survey(&self.module);
        let releases = self.evidence.releases(&self.module);
        if let Some(named) = named.filter(|&named| named < self.evidence.oldest()) {
            let (oldest, construct) = (self.evidence.oldest(), self.evidence.newest_construct());
            self.report.warn(format!(
                "{}: it is read as text of LLVM {named}, but {construct} came with {oldest}",
                self.source.name
            ));
        }
        let is_usual =
            pointers == Some(Pointers::Typed) && releases.contains(LAST_TYPED_BY_DEFAULT);
        let release = named.unwrap_or(if is_usual { LAST_TYPED_BY_DEFAULT } else { releases.last });
        self.resolve_drafts(release, &new_ids)?;
        self.module.summary = self.finish_summary()?;
        self.module.set_source(release);
        self.module.work_limit = limits::work_for_file(self.source.text.len());
        Ok(Parsed {
            declarations: self.mixed_pointees(&new_ids),
            module: std::mem::replace(&mut self.module, Module::new(0, Pointers::Opaque)),
            report: std::mem::take(&mut self.report),
            releases,
            release,
            oldest: self.evidence.oldest(),
            pointers,
            has_old_debug_info: self.has_old_debug_info,
            places,
        })
    }

    fn note_pointers(&mut self) -> Option<Pointers> {
        if self.style.pointers == PointerStyle::Typed {
            self.evidence.has(Capability::TypedPointers);
            return Some(Pointers::Typed);
        }
        self.types.has_opaque_pointer.then(|| {
            self.evidence.has(Capability::OpaquePointers);
            Pointers::Opaque
        })
    }

    fn mixed_pointees(&mut self, new_ids: &[GlobalId]) -> Declarations {
        if self.style.pointers != PointerStyle::Mixed {
            return Declarations::default();
        }
        let module = &self.module;
        let spelt =
            self.globals.spelt_types.iter().map(|(draft, &ty)| (new_ids[draft.index()], ty));
        let with_pointees = spelt.filter(|&(id, ty)| {
            !module.globals[id].is_removed() && ty != module.globals[id].value_type
        });
        pointees_of(module, with_pointees, &self.types.spelt_bodies.drain(..).collect())
    }

    /// Anything that stands outside a function.
    fn definition(&mut self) -> Result<()> {
        match (self.token(), self.word()) {
            (Token::MetadataNumber, _) => self.node_definition(),
            (Token::MetadataName, _) => self.named_metadata(),
            (Token::Global | Token::GlobalNumber, _) => self.global_definition(),
            (Token::Local | Token::LocalNumber, _) => self.type_definition(),
            (Token::Comdat, _) => self.comdat_definition(),
            (Token::Summary, _) => self.summary_entry(),
            (_, b"uselistorder" | b"uselistorder_bb") => self.use_list_order(),
            _ if self.eat_word("define") => self.function(true),
            _ if self.eat_word("declare") => self.function(false),
            _ if self.eat_word("attributes") => self.group_definition(),
            _ if self.eat_word("target") => self.target(),
            _ if self.eat_word("module") => self.module_assembly(),
            _ if self.eat_word("source_filename") => {
                self.evidence.has(Syntax::SourceFilename);
                self.expect(Token::Equals)?;
                self.module.source_filename = self.string()?.into();
                Ok(())
            }
            // Libraries to link, which nothing ever heeded.
            _ if self.eat_word("deplibs") => {
                self.expect(Token::Equals)?;
                self.expect(Token::OpenBracket)?;
                self.list(Token::CloseBracket, |parser| parser.expect(Token::String))
            }
            _ => Err(self.expected("`define`, `declare`, a global, a type or metadata")),
        }
    }

    fn target(&mut self) -> Result<()> {
        let is_triple = self.keyword("`triple` or `datalayout`", |word| match word {
            b"triple" => Some(true),
            b"datalayout" => Some(false),
            _ => None,
        })?;
        self.expect(Token::Equals)?;
        let at = self.here();
        let text = String::from_utf8_lossy(&self.string()?).into_owned();
        if is_triple {
            self.module.triple = text;
            return Ok(());
        }
        if text.len() > limits::DATA_LAYOUT_BYTES {
            let message =
                format!("the data layout has more than {} bytes", limits::DATA_LAYOUT_BYTES);
            return Err(self.place(at, Error::new(ErrorKind::LimitExceeded, message)));
        }
        self.layout = DataLayout::parse(&text).map_err(|error| self.place(at, error))?;
        if u64::from(self.layout.program_address_space) > limits::ADDRESS_SPACE {
            return Err(self.error_at(at, "the address space of functions is too large"));
        }
        self.module.data_layout = text;
        Ok(())
    }

    /// What follows `module`.
    fn module_assembly(&mut self) -> Result<()> {
        self.expect_word("asm")?;
        let mut pairs = Vec::new();
        if self.eat(Token::OpenParen) {
            self.evidence.is_within(Capability::AssemblyProperties.releases(), "`module asm(...)`");
            self.list(Token::CloseParen, |parser| {
                let key @ (b"target_cpu" | b"target_features") = parser.label() else {
                    return Err(parser.expected("`target_cpu:` or `target_features:`"));
                };
                parser.advance();
                pairs.push((key.to_vec(), parser.string()?.into()));
                Ok(())
            })?;
        }
        let start = self.module.inline_asm.len();
        loop {
            let line = self.string()?;
            self.module.inline_asm.extend_from_slice(line.strip_suffix(b"\n").unwrap_or(&line));
            self.module.inline_asm.push(b'\n');
            if self.token() != Token::String {
                break;
            }
        }
        if !pairs.is_empty() {
            let text = start..self.module.inline_asm.len();
            self.module.asm_properties.push(AsmProperties { text, pairs });
        }
        Ok(())
    }
}

/// Later releases print typed pointers only when they are told to, or are given them.
const LAST_TYPED_BY_DEFAULT: Release = Release::major(14);
