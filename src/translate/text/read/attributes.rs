//! Attributes. Groups are defined after their uses, so a list is a draft until the text ends.

use std::sync::Arc;

use super::lexer::Token;
use super::source::{Source, UNNAMED};
use super::symbols::{SymbolId, Symbols};
use super::{Parser, PointerStyle, Style};
use crate::error::{Result, fail};
use crate::translate::bitcode::records::memory;
use crate::translate::catalog::{
    ALLOCATION_KINDS, ASYNCHRONOUS_TABLES, AttrForm, AttrKind, AttrPlaces, CAPTURED_PARTS,
    DENORMAL_MODES, FLOAT_CLASSES, MEMORY_ACCESSES, MEMORY_LOCATIONS, OTHER_MEMORY, Release,
    SYNCHRONOUS_TABLES,
};
use crate::translate::dialect::{Capability, Row, Syntax};
use crate::translate::model::{
    AttrListId, AttrSetId, AttrSlot, Attribute, InputMap, InternedLists, TypeId, limits,
};

/// A part of a draft.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Set(AttrSlot, AttrSetId),
    Group(SymbolId),
}

pub(super) struct AttributeTable<'a> {
    groups: Symbols<'a, Vec<Attribute>>,
    /// Functions, calls and variables hold an id of this table until [`Parser::attribute_lists`].
    drafts: InternedLists<AttrListId, Part>,
    parts: Vec<Part>,
    /// The set that is being read, and those that have been, in the order of the text.
    set: Vec<Attribute>,
    known: InputMap<Vec<Attribute>, AttrSetId>,
}

impl AttributeTable<'_> {
    pub fn new(text: &[u8]) -> Self {
        let mut drafts = InternedLists::default();
        drafts.intern(&[]);
        let (groups, known) = (Symbols::new(text), InputMap::default());
        Self { groups, drafts, parts: Vec::new(), set: Vec::new(), known }
    }

    /// The draft of all attributes since the last one.
    #[inline]
    pub fn end_draft(&mut self) -> AttrListId {
        let draft = self.drafts.intern(&self.parts);
        self.parts.clear();
        draft
    }
}

impl Parser<'_> {
    /// Adds the attributes of the result, or of the parameter whose type was just read.
    #[inline(always)]
    pub(super) fn value_attributes(&mut self, slot: AttrSlot) -> Result<()> {
        match self.token() {
            Token::Word | Token::String => self.some_value_attributes(slot),
            _ => Ok(()),
        }
    }

    fn some_value_attributes(&mut self, slot: AttrSlot) -> Result<()> {
        let pointee = if slot == AttrSlot::Result { None } else { self.last_pointee() };
        while let Some(attribute) = self.attribute(slot.place(), pointee)? {
            self.attributes.set.push(attribute);
        }
        self.end_set(slot)
    }

    /// Adds attributes and groups, and says whether there were any.
    #[inline]
    pub(super) fn function_attributes(&mut self) -> Result<bool> {
        let start = self.here();
        loop {
            if self.token() == Token::Group {
                self.evidence.has(Syntax::AttributeGroups);
                let group = self.group()?;
                self.attributes.parts.push(Part::Group(group));
            } else if let Some(attribute) = self.attribute(AttrPlaces::FUNCTION, None)? {
                self.attributes.set.push(attribute);
            } else {
                self.end_set(AttrSlot::Function)?;
                return Ok(self.here() != start);
            }
        }
    }

    fn group(&mut self) -> Result<SymbolId> {
        let at = self.here();
        let name = self.name()?;
        Ok(self.attributes.groups.find_or_add(name, at, Vec::new))
    }

    fn end_set(&mut self, slot: AttrSlot) -> Result<()> {
        let table = &mut self.attributes;
        if table.set.is_empty() {
            return Ok(());
        }
        let set = match table.known.get(&table.set[..]) {
            Some(&set) => set,
            None => {
                check_count(&table.set)?;
                let set = self.module.attributes.intern_set(table.set.clone());
                *table.known.entry(table.set.clone()).or_insert(set)
            }
        };
        table.set.clear();
        table.parts.push(Part::Set(slot, set));
        Ok(())
    }

    /// What follows `attributes`. A second definition adds to the first, as in LLVM.
    pub(super) fn group_definition(&mut self) -> Result<()> {
        if self.token() != Token::Group {
            return Err(self.expected(Token::Group.description()));
        }
        let group = self.group()?;
        self.expect(Token::Equals)?;
        self.expect(Token::OpenBrace)?;
        while let Some(attribute) = self.attribute(AttrPlaces::FUNCTION, None)? {
            self.attributes.groups[group].item.push(attribute);
        }
        self.attributes.groups[group].is_defined = true;
        check_count(&self.attributes.groups[group].item)?;
        if !self.eat(Token::CloseBrace) {
            return Err(self.expected("an attribute or `}`"));
        }
        Ok(())
    }

    /// The real list for each draft, by its index.
    pub(super) fn attribute_lists(&mut self, release: Release) -> Result<Vec<AttrListId>> {
        if let Some(at) = self.attributes.groups.first_undefined() {
            // LLVM takes it for empty, and excerpts of modules rely on that.
            let (position, _) = self.source.position(at);
            let group = self.quote(at);
            self.report.warn(format!("{position}: the attribute group {group} is not defined"));
        }
        let table = &self.attributes;
        let mut lists = Vec::with_capacity(table.drafts.len());
        // Many drafts differ only in their parameters.
        let mut merged: InputMap<Vec<Part>, AttrSetId> = InputMap::default();
        for draft in table.drafts.ids() {
            let (mut slots, mut of_function) = (Vec::new(), Vec::new());
            for &part in &table.drafts[draft] {
                match part {
                    Part::Set(AttrSlot::Function, _) | Part::Group(_) => of_function.push(part),
                    Part::Set(slot, set) => slots.push((slot, set)),
                }
            }
            // A group counts over what stands beside it.
            of_function.sort_by_key(|part| matches!(part, Part::Group(_)));
            if !merged.contains_key(&of_function) {
                let mut all = Vec::new();
                for part in &of_function {
                    all.extend_from_slice(match *part {
                        Part::Set(_, set) => self.module.attributes.set(set),
                        Part::Group(group) => &table.groups[group].item,
                    });
                    check_count(&all)?;
                }
                self.allowance.spend(all.iter().map(Attribute::weight).sum())?;
                all.iter_mut().for_each(|attribute| fit_to_release(attribute, release));
                merged.insert(of_function.clone(), self.module.attributes.intern_set(all));
            }
            slots.push((AttrSlot::Function, merged[&of_function]));
            lists.push(self.module.attributes.intern_list(slots));
        }
        Ok(lists)
    }

    /// `pointee` is the type for an old `byval`, `sret` or `inalloca`.
    #[inline]
    fn attribute(
        &mut self,
        place: AttrPlaces,
        pointee: Option<TypeId>,
    ) -> Result<Option<Attribute>> {
        let at = self.here();
        let kind = match self.word() {
            b"" if self.token() == Token::String => return self.string_attribute().map(Some),
            b"" | b"null" | b"store" | b"br" | b"call" | b"void" => None,
            b"noundef" => Some(AttrKind::NoUndef),
            b"address_safety" => Some(AttrKind::SanitizeAddress),
            word => AttrKind::from_name(word),
        };
        let Some(kind) = kind else { return Ok(None) };
        self.evidence.is_within(kind.releases(place), kind.name());
        self.advance();
        let has_value = self.token() == Token::OpenParen;
        Ok(Some(match kind.form() {
            AttrForm::Flag => {
                self.evidence.is_printed_by(kind.printed_by(place));
                Attribute::Flag(kind)
            }
            AttrForm::FlagOrInt if !has_value => Attribute::Flag(kind),
            AttrForm::Int | AttrForm::FlagOrInt => {
                Attribute::Int(kind, self.attribute_number(kind)?)
            }
            AttrForm::Ranges if kind == AttrKind::Range => self.in_parentheses(Self::range)?,
            AttrForm::Ranges => self.initialized_bytes()?,
            _ if place != AttrPlaces::PARAM
                && (place, kind) != (AttrPlaces::FUNCTION, AttrKind::Preallocated) =>
            {
                return Err(self.error_at(at, format_args!("`{}` is for parameters", kind.name())));
            }
            _ => self.type_attribute(kind, pointee)?,
        }))
    }

    fn string_attribute(&mut self) -> Result<Attribute> {
        let key = self.string_without_nul()?;
        let value =
            if self.eat(Token::Equals) { self.string_without_nul()? } else { Vec::new().into() };
        Ok(Attribute::string(&key, &value))
    }

    fn type_attribute(&mut self, kind: AttrKind, pointee: Option<TypeId>) -> Result<Attribute> {
        if let Some(row) = Capability::of_attribute_type(kind) {
            if let Some(pointee) = pointee.filter(|_| self.token() != Token::OpenParen) {
                self.evidence.predates(row);
                return Ok(Attribute::Type(kind, pointee));
            }
            self.evidence.has(row);
        }
        Ok(Attribute::Type(kind, self.in_parentheses(Self::ty)?))
    }

    fn attribute_number(&mut self, kind: AttrKind) -> Result<u64> {
        if matches!(kind, AttrKind::Align | AttrKind::AlignStack) {
            let at = self.here();
            let align = if self.token() == Token::OpenParen {
                self.in_parentheses(Self::alignment)?
            } else {
                self.eat(Token::Equals);
                self.alignment()?
            };
            let bytes = align.map(|align| align.bytes());
            return bytes.ok_or_else(|| self.error_at(at, "expected an alignment that is not 0"));
        }
        self.in_parentheses(|parser| match kind {
            AttrKind::UwTable => {
                parser.evidence.has(Capability::UwTableKind);
                parser.keyword("`sync` or `async`", |word| match word {
                    b"sync" => Some(SYNCHRONOUS_TABLES),
                    b"async" => Some(ASYNCHRONOUS_TABLES),
                    _ => None,
                })
            }
            AttrKind::AllocSize | AttrKind::VScaleRange => {
                let high = parser.u32()?;
                let absent = if kind == AttrKind::AllocSize { u32::MAX } else { high };
                let low = if parser.eat(Token::Comma) { parser.u32()? } else { absent };
                Ok(u64::from(high) << u32::BITS | u64::from(low))
            }
            AttrKind::AllocKind => parser.allocation_kinds(),
            AttrKind::NoFpClass => parser.float_classes(),
            AttrKind::Memory => parser.memory_effects(),
            AttrKind::Captures => parser.captures(),
            AttrKind::DenormalFpEnv => parser.denormal_modes(),
            AttrKind::DeadOnReturn => {
                parser.evidence.has(Capability::DeadOnReturnSize);
                parser.unsigned()
            }
            _ => parser.unsigned(),
        })
    }

    fn allocation_kinds(&mut self) -> Result<u64> {
        let at = self.here();
        let string = self.string()?;
        let mut names = string.split(|&byte| byte == b',').filter(|name| !name.is_empty());
        let bits = names.try_fold(0, |all, name| Some(all | bits_named(ALLOCATION_KINDS, name)?));
        bits.ok_or_else(|| {
            self.error_at(at, "expected kinds of allocation, such as \"alloc,zeroed\"")
        })
    }

    fn float_classes(&mut self) -> Result<u64> {
        if self.token() == Token::Integer {
            return self.unsigned_up_to(FLOAT_CLASSES[0].0);
        }
        let class = |word: &[u8]| bits_named(FLOAT_CLASSES, word);
        let mut bits = self.keyword("a class of numbers, such as `nan`", class)?;
        while let Some(more) = self.eat_keyword(class) {
            bits |= more;
        }
        Ok(bits)
    }

    /// Two bits for each location.
    fn memory_effects(&mut self) -> Result<u64> {
        const ACCESS: u64 = 0b11;
        let mut effects = 0;
        loop {
            // `target_mem` is for both locations whose names start so.
            let label = self.label();
            let is_meant = |&(at, name): &(usize, &&str)| {
                let name = name.as_bytes();
                label.is_empty()
                    || name == label && at != OTHER_MEMORY
                    || label == b"target_mem" && name.starts_with(label)
            };
            let meant = MEMORY_LOCATIONS.iter().enumerate().filter(is_meant);
            let ones = meant.fold(0, |ones, (at, _)| ones | 1 << (2 * at));
            match label {
                _ if ones == 0 => return Err(self.expected("a location, such as `argmem:`")),
                b"errnomem" => self.evidence.has(Capability::ErrnoMemory),
                [b't', ..] => self.evidence.has(Capability::TargetMemory),
                _ => {}
            }
            self.eat(Token::Label);
            let access = self.keyword("`none`, `read`, `write` or `readwrite`", |word| {
                MEMORY_ACCESSES.iter().position(|name| name.as_bytes() == word)
            })?;
            effects = effects & !(ones * ACCESS) | (ones * access as u64);
            if !self.eat(Token::Comma) {
                return Ok(effects);
            }
        }
    }

    /// Four bits for what the result captures, and above them four for what anything else does.
    fn captures(&mut self) -> Result<u64> {
        let (mut other, mut result) = (0, None);
        loop {
            if self.label() == b"ret" {
                self.advance();
                result = Some(0);
            }
            *result.as_mut().unwrap_or(&mut other) |=
                self.keyword("`none`, or a part such as `address`", |word| match word {
                    b"none" => Some(0),
                    _ => bits_named(CAPTURED_PARTS, word),
                })?;
            if !self.eat(Token::Comma) {
                return Ok(other << 4 | result.unwrap_or(other));
            }
        }
    }

    /// Two bits each for results and operands, and then the same for `float`.
    fn denormal_modes(&mut self) -> Result<u64> {
        let mut all = 0;
        if self.label() != b"float" {
            all = self.denormal_pair()?;
            if !self.eat(Token::Comma) {
                return Ok(all | all << 4);
            }
        }
        if self.label() != b"float" {
            return Err(self.expected("`float:`"));
        }
        self.advance();
        Ok(all | self.denormal_pair()? << 4)
    }

    fn denormal_pair(&mut self) -> Result<u64> {
        let mode = |parser: &mut Self| {
            parser.keyword("a mode, such as `ieee`", |word| {
                DENORMAL_MODES.iter().position(|name| name.replace('-', "").as_bytes() == word)
            })
        };
        let results = mode(self)?;
        let operands = if self.eat(Token::Bar) { mode(self)? } else { results };
        Ok((results | operands << 2) as u64)
    }

    fn range(&mut self) -> Result<Attribute> {
        let at = self.here();
        let ty = self.ty()?;
        let Some(bits) = self.module.types.int_bits(ty) else {
            return Err(self.error_at(at, "expected an integer type"));
        };
        let lower = self.range_bound(bits)?;
        self.expect(Token::Comma)?;
        Ok(Attribute::Range { bits, lower, upper: self.range_bound(bits)? })
    }

    fn range_bound(&mut self, bits: u32) -> Result<Arc<[u64]>> {
        let (mut words, fill) = self.integer()?.words();
        let count = bits.div_ceil(u64::BITS) as usize;
        self.allowance.spend(count)?;
        words.resize(count, fill);
        words[count - 1] &= u64::MAX >> (bits.wrapping_neg() % u64::BITS);
        let used = words.iter().rposition(|&word| word != 0).unwrap_or(0);
        Ok(words[..=used].into())
    }

    fn initialized_bytes(&mut self) -> Result<Attribute> {
        let mut runs = Vec::new();
        self.expect(Token::OpenParen)?;
        self.list(Token::CloseParen, |parser| {
            runs.push(parser.in_parentheses(Self::signed_pair)?);
            Ok(())
        })?;
        Ok(Attribute::Initializes(runs.into()))
    }
}

/// Reads text that is one attribute, as that of a release.
pub(crate) fn read_attribute(text: &[u8], release: Release) -> Result<Attribute> {
    let style = Style { pointers: PointerStyle::Opaque, has_old_calls: None };
    let mut parser = Box::new(Parser::new(Source { name: UNNAMED, text }, style));
    let Some(mut attribute) = parser.attribute(AttrPlaces::PARAM, None)? else {
        return Err(parser.error("no release of LLVM has it"));
    };
    if parser.token() != Token::End {
        return Err(parser.expected("the end"));
    }
    fit_to_release(&mut attribute, release);
    Ok(attribute)
}

fn bits_named(names: &[(u64, &str)], word: &[u8]) -> Option<u64> {
    names.iter().find(|(_, name)| name.as_bytes() == word).map(|&(bits, _)| bits)
}

fn check_count(attributes: &[Attribute]) -> Result<()> {
    if attributes.len() > limits::ATTRIBUTES {
        fail!(LimitExceeded, "something has more than {} attributes", limits::ATTRIBUTES);
    }
    Ok(())
}

/// Gives an attribute the form that the bitcode of a release has for it.
fn fit_to_release(attribute: &mut Attribute, release: Release) {
    let has = |row: Capability| row.releases().contains(release);
    match attribute {
        Attribute::Flag(AttrKind::UwTable) if has(Capability::UwTableKind) => {
            *attribute = Attribute::Int(AttrKind::UwTable, ASYNCHRONOUS_TABLES);
        }
        Attribute::Int(AttrKind::Memory, effects) if !has(Capability::TargetMemory) => {
            *effects = memory::add_target(memory::remove_target(*effects));
        }
        _ => {}
    }
}
