//! Metadata: references, tuples, named metadata and attachments.

use std::borrow::Cow;

use super::Parser;
use super::lexer::{Token, unescape};
use super::symbols::{SymbolId, Symbols};
use crate::error::{Result, fail};
use crate::translate::catalog::NodeKind;
use crate::translate::dialect::Syntax;
use crate::translate::model::{
    Attachment, FastMap, InputMap, InstId, InternedLists, Location, LocationId, MdId, MdKindId,
    MdStringId, NamedMetadata, Slot, Slots, TypeId, Value, limits,
};

/// What a number stands for. Most are locations that only instructions use, and those never become
/// nodes.
#[derive(Clone, Copy, Default)]
pub(super) struct Numbered {
    node: Option<MdId>,
    location: Option<LocationId>,
}

pub(super) struct MetadataNames<'a> {
    pub numbered: Symbols<'a, Numbered>,
    locations: Vec<Location>,
    strings: InputMap<Cow<'a, [u8]>, MdId>,
    values: FastMap<Value, MdId>,
    /// The nodes that are written where they are used, as their kind and then their slots.
    inline_keys: InternedLists<MdStringId, Slot>,
    inline_nodes: Vec<MdId>,
    named: InputMap<Cow<'a, [u8]>, usize>,
    /// The slots of the nodes that are open.
    pub slots: Vec<Slot>,
}

impl MetadataNames<'_> {
    pub fn new(text: &[u8]) -> Self {
        Self {
            numbered: Symbols::new(text),
            locations: Vec::new(),
            strings: InputMap::default(),
            values: FastMap::default(),
            inline_keys: InternedLists::default(),
            inline_nodes: Vec::new(),
            named: InputMap::default(),
            slots: Vec::new(),
        }
    }
}

impl<'a> Parser<'a> {
    #[inline]
    fn numbered_metadata(&mut self) -> Result<SymbolId> {
        let at = self.here();
        let name = self.name()?;
        Ok(self.metadata.numbered.find_or_add(name, at, Numbered::default))
    }

    /// Any metadata but `null`.
    #[inline]
    pub(super) fn metadata(&mut self) -> Result<MdId> {
        if self.word() == b"metadata" {
            self.evidence.predates(Syntax::UntypedMetadata);
            self.advance();
        }
        match self.token() {
            Token::Bang if self.peek().token == Token::String => {
                self.advance();
                self.metadata_string()
            }
            Token::MetadataNumber | Token::MetadataName | Token::Bang => self.node(),
            _ => {
                let value = self.typed_constant()?;
                Ok(self.metadata_value(value))
            }
        }
    }

    #[inline]
    pub(super) fn optional_metadata(&mut self) -> Result<Slot> {
        Ok(if self.eat_word("null") { Slot(0) } else { self.metadata()?.into() })
    }

    pub(super) fn metadata_string(&mut self) -> Result<MdId> {
        let text = self.string()?;
        let table = &mut self.module.metadata;
        Ok(*self.metadata.strings.entry(text).or_insert_with_key(|text| table.string(text)))
    }

    pub(super) fn metadata_value(&mut self, constant: Value) -> MdId {
        *self
            .metadata
            .values
            .entry(constant)
            .or_insert_with(|| self.module.metadata.value(constant))
    }

    /// A number, or a node that is written in place.
    #[inline]
    pub(super) fn node(&mut self) -> Result<MdId> {
        if self.token() != Token::MetadataNumber {
            return self.inline_node();
        }
        let symbol = self.numbered_metadata()?;
        Ok(self.metadata.numbered[symbol].item.node.unwrap_or_else(|| self.make_node_for(symbol)))
    }

    fn make_node_for(&mut self, symbol: SymbolId) -> MdId {
        let (numbered, table) =
            (&mut self.metadata.numbered[symbol].item, &mut self.module.metadata);
        let node = match numbered.location {
            Some(id) => {
                let slots = self.metadata.locations[id.index()].slots();
                table.make_node(NodeKind::Location, false, &slots)
            }
            None => table.make_node(NodeKind::Tuple, false, &[]),
        };
        *numbered.node.insert(table.add(node))
    }

    #[inline(never)]
    fn inline_node(&mut self) -> Result<MdId> {
        let start = self.metadata.slots.len();
        self.descend()?;
        let kind = self.push_node()?;
        self.depth -= 1;
        Ok(self.node_of_stack(kind, start))
    }

    /// The node with the slots from `start` on, which it takes off the stack.
    pub(super) fn node_of_stack(&mut self, kind: NodeKind, start: usize) -> MdId {
        let names = &mut self.metadata;
        names.slots.push(Slot(kind as u64));
        let key = names.inline_keys.intern(&names.slots[start..]);
        names.slots.pop();
        let slots = names.slots.drain(start..);
        if key.index() == names.inline_nodes.len() {
            let node = self.module.metadata.make_node(
                kind,
                kind == NodeKind::CompileUnit,
                slots.as_slice(),
            );
            names.inline_nodes.push(self.module.metadata.add(node));
        }
        names.inline_nodes[key.index()]
    }

    /// Leaves the slots of a node on the stack.
    fn push_node(&mut self) -> Result<NodeKind> {
        if self.token() == Token::MetadataName {
            return self.push_debug_node();
        }
        if !self.eat(Token::Bang) {
            return Err(self.expected("a metadata node"));
        }
        self.push_elements().map(|()| NodeKind::Tuple)
    }

    /// From `{` to `}`.
    pub(super) fn push_elements(&mut self) -> Result<()> {
        self.expect(Token::OpenBrace)?;
        self.list(Token::CloseBrace, |parser| {
            let element = parser.optional_metadata()?;
            parser.metadata.slots.push(element);
            Ok(())
        })
    }

    /// `!0 = ...`
    pub(super) fn node_definition(&mut self) -> Result<()> {
        let at = self.here();
        let symbol = self.numbered_metadata()?;
        if std::mem::replace(&mut self.metadata.numbered[symbol].is_defined, true) {
            return Err(self.defined_twice(at));
        }
        self.expect(Token::Equals)?;
        if self.eat_word("metadata") {
            self.evidence.predates(Syntax::UntypedMetadata);
        } else {
            self.evidence.has(Syntax::UntypedMetadata);
        }
        let distinct = self.eat_word("distinct");
        let kind = self.push_node()?;
        let (names, table) = (&mut self.metadata, &mut self.module.metadata);
        let numbered = &mut names.numbered[symbol].item;
        if kind == NodeKind::Location && !distinct && numbered.node.is_none() {
            numbered.location = Some(LocationId::new(names.locations.len()));
            names.locations.extend(Location::of_slots(Slots::Wide(&names.slots)));
            names.slots.clear();
            return Ok(());
        }
        let distinct = distinct || kind == NodeKind::CompileUnit;
        let node = table.make_node(kind, distinct, &names.slots);
        names.slots.clear();
        match numbered.node {
            Some(promised) => table.set(promised, node),
            None => numbered.node = Some(table.add(node)),
        }
        limits::check_count(table.len(), "items of metadata")
    }

    fn metadata_name(&mut self) -> Cow<'a, [u8]> {
        let name = unescape(&self.lexer.spelling()[1..]);
        self.advance();
        name
    }

    /// `!name = !{...}`. A second one adds to the first, as in LLVM.
    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let name = self.metadata_name();
        let all = &mut self.module.metadata.named;
        let index = *self.metadata.named.entry(name).or_insert_with_key(|name| {
            all.push(NamedMetadata { name: name.to_vec(), nodes: Vec::new() });
            all.len() - 1
        });
        self.expect(Token::Equals)?;
        self.expect(Token::Bang)?;
        self.expect(Token::OpenBrace)?;
        self.list(Token::CloseBrace, |parser| {
            let node = parser.node()?;
            parser.module.metadata.named[index].nodes.push(node);
            Ok(())
        })
    }

    /// `!kind !node`
    #[inline]
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let name = self.metadata_name();
        Ok(Attachment { kind: self.module.metadata.kinds.intern(&name), node: self.node()? })
    }

    /// Takes the comma before an attachment, unless the instruction has.
    #[inline(always)]
    fn at_attachment(&mut self) -> Result<bool> {
        if self.eat(Token::Comma) && self.token() != Token::MetadataName {
            return Err(self.expected("metadata, such as `!dbg !0`"));
        }
        Ok(self.token() == Token::MetadataName)
    }

    pub(super) fn instruction_attachments(&mut self, inst: InstId) -> Result<()> {
        self.open.attachments.clear();
        while self.at_attachment()? {
            if self.lexer.spelling() == b"!dbg" {
                self.advance();
                self.location(inst)?;
                continue;
            }
            let at = self.here();
            let attachment = self.attachment()?;
            if attachment.kind == MdKindId::DBG {
                return Err(self.error_at(at, "expected `!dbg` without escapes"));
            }
            self.allowance.spend(self.open.attachments.len())?;
            self.open.attachments.retain(|earlier| earlier.kind != attachment.kind);
            self.open.attachments.push(attachment);
        }
        self.open.body.set_attachments(inst, &self.open.attachments);
        Ok(())
    }

    /// Those of an instruction that is dropped.
    pub(super) fn skip_attachments(&mut self) -> Result<()> {
        while self.at_attachment()? {
            self.attachment()?;
        }
        Ok(())
    }

    /// Gives an instruction a location whose line, until the text ends, is the id of its symbol.
    #[inline]
    pub(super) fn location(&mut self, inst: InstId) -> Result<()> {
        let symbol = if self.token() == Token::MetadataNumber {
            self.numbered_metadata()?
        } else {
            let (at, node) = (self.here(), Some(self.node()?));
            let symbol = self.metadata.numbered.add_unnamed(at, Numbered { node, location: None });
            self.metadata.numbered[symbol].is_defined = true;
            symbol
        };
        let (line, locations) = (symbol.index() as u32, &mut self.open.locations);
        if locations.last().is_none_or(|last| last.line != line) {
            locations.push(Location { line, ..Location::start_of(MdId::new(0)) });
        }
        self.open.body.inst_locations.set(inst, Some(LocationId::new(locations.len() - 1)));
        Ok(())
    }

    /// The real location for one that [`Self::location`] made; `None` if it is another node.
    #[inline]
    pub(super) fn real_location(&self, draft: Location) -> Option<Location> {
        let numbered = self.metadata.numbered[SymbolId::new(draft.line as usize)].item;
        if let Some(id) = numbered.location {
            return self.metadata.locations.get(id.index()).copied();
        }
        let table = &self.module.metadata;
        let node = numbered.node.filter(|&node| table.kind_of(node) == Some(NodeKind::Location))?;
        Location::of_slots(table.slots(node))
    }

    /// What follows `metadata` in a call. A value of the function stands for itself.
    pub(super) fn metadata_argument(&mut self) -> Result<Value> {
        let operand = self.debug_operand()?;
        Ok(if operand.is_constant() { self.metadata_value(operand).into() } else { operand })
    }

    /// The same where a constant stands for itself too.
    #[inline]
    pub(super) fn debug_operand(&mut self) -> Result<Value> {
        match self.token() {
            Token::MetadataName if self.lexer.spelling() == b"!DIArgList" => {
                fail!(Unsupported, "a `DIArgList` can be converted only as a variable's location")
            }
            Token::Bang => match self.local_in_tuple()? {
                Some(local) => Ok(local),
                None => Ok(self.metadata()?.into()),
            },
            Token::MetadataNumber | Token::MetadataName => Ok(self.node()?.into()),
            _ => match self.ty()? {
                TypeId::METADATA => Err(self.expected("metadata")),
                ty => self.value(ty),
            },
        }
    }

    /// `!{i32 %x}`, as a value of the function was wrapped before LLVM 3.6.
    #[inline(never)]
    fn local_in_tuple(&mut self) -> Result<Option<Value>> {
        let before = self.lexer;
        self.advance();
        let starts_type = |parser: &Self| match parser.token() {
            Token::Word => !matches!(parser.word(), b"null" | b"metadata"),
            Token::CloseBrace | Token::Bang | Token::MetadataName | Token::MetadataNumber => false,
            _ => true,
        };
        if self.eat(Token::OpenBrace) && starts_type(self) {
            let ty = self.ty()?;
            if matches!(self.token(), Token::Local | Token::LocalNumber) {
                self.evidence.predates(Syntax::UntypedMetadata);
                let local = self.value(ty)?;
                return self.expect(Token::CloseBrace).map(|()| Some(local));
            }
        }
        self.lexer = before;
        Ok(None)
    }
}
