//! Variables, aliases, ifuncs, comdats and the heads of functions.

use std::sync::Arc;

use super::Parser;
use super::lexer::Token;
use super::symbols::{Name, SymbolId, Symbols};
use super::types::number_after;
use crate::error::Result;
use crate::translate::catalog::{SANITIZER_MARKS, conventions, releases};
use crate::translate::dialect::{Capability, Syntax};
use crate::translate::model::{
    Arena, AttrListId, AttrSlot, CodeModel, Comdat, ComdatId, ComdatSelection, DllStorage,
    Function, Global, GlobalId, GlobalKind, Linkage, ThreadLocal, TypeId, UnnamedAddr, Value,
    Variable, Visibility, limits,
};
use crate::translate::verify::is_storable;

/// Until the text ends, a global's id is that of its symbol, in the order of first mention.
pub(super) struct GlobalTable<'a> {
    pub symbols: Symbols<'a, ()>,
    pub definitions: Vec<Definition>,
    pub comdats: Symbols<'a, ComdatId>,
    next_number: u32,
    /// By the id of a global, the type with its pointees, in text that mixes the kinds of pointer.
    pub spelt_types: Arena<GlobalId, TypeId>,
}

pub(super) struct Definition {
    pub id: GlobalId,
    pub offset: u32,
    /// The draft of a variable's attributes.
    pub attributes: AttrListId,
    /// Where its instructions start among those of the text.
    pub first_instruction: u32,
}

impl GlobalTable<'_> {
    pub fn new(text: &[u8]) -> Self {
        Self {
            symbols: Symbols::new(text),
            definitions: Vec::new(),
            comdats: Symbols::new(text),
            next_number: 0,
            spelt_types: Arena::default(),
        }
    }

    /// One that the text only implies.
    pub fn add_declaration(&mut self, id: GlobalId, offset: u32) {
        let attributes = AttrListId::EMPTY;
        self.definitions.push(Definition { id, offset, attributes, first_instruction: 0 });
    }
}

fn blank(name: &[u8], ty: TypeId) -> Global {
    Global::new(name, ty, TypeId::VOID, GlobalKind::Variable(Variable::default()))
}

impl<'a> Parser<'a> {
    /// The global of this name, which gets the type `ty` if it is new.
    #[inline]
    pub(super) fn global_named(&mut self, name: Name<'a>, at: usize, ty: TypeId) -> GlobalId {
        let symbol = self.globals.symbols.find(&name).unwrap_or_else(|| {
            self.module.globals.push(blank(name.text(), ty));
            self.globals.spelt_types.push(TypeId::VOID);
            self.globals.symbols.add(name, at, ())
        });
        GlobalId::new(symbol.index())
    }

    #[inline]
    pub(super) fn global_reference(&mut self, ty: TypeId) -> Result<Value> {
        let at = self.here();
        if !self.module.types.is_pointer(ty) {
            let ty = self.module.types.display(ty);
            return Err(self.expected(format_args!("a value of the type `{ty}`")));
        }
        let name = self.name()?;
        let id = self.global_named(name, at, ty);
        match self.module.globals[id].ty {
            // Only `blockaddress` has named it so far.
            TypeId::VOID => self.module.globals[id].ty = ty,
            own if own != ty => return Err(self.mismatch(at, &self.quote(at), own, ty)),
            _ => {}
        }
        Ok(id.into())
    }

    /// The name of a global that is being defined.
    fn new_global_name(&mut self) -> Result<Name<'a>> {
        if !matches!(self.token(), Token::Global | Token::GlobalNumber) {
            return Err(self.expected("a name that starts with `@`"));
        }
        let name = match self.name()? {
            Name::Text(text) if text.is_empty() => Name::Number(self.globals.next_number),
            name => name,
        };
        if let Name::Number(number) = name {
            self.globals.next_number = number.saturating_add(1);
        }
        Ok(name)
    }

    /// Gives the symbol its type, which its own initialiser or body may need.
    fn declare(
        &mut self,
        name: Name<'a>,
        at: usize,
        ty: TypeId,
        spelt: TypeId,
    ) -> Result<GlobalId> {
        let id = self.global_named(name, at, ty);
        let symbol = &mut self.globals.symbols[SymbolId::new(id.index())];
        let (first_use, used_as) = (symbol.mention as usize, self.module.globals[id].ty);
        if std::mem::replace(&mut symbol.is_defined, true) {
            return Err(self.defined_twice(at));
        }
        if used_as != ty && used_as != TypeId::VOID {
            return Err(self.mismatch(first_use, &self.quote(first_use), ty, used_as));
        }
        self.module.globals[id].ty = ty;
        self.globals.spelt_types[id] = spelt;
        self.globals.definitions.push(Definition {
            id,
            offset: at as u32,
            attributes: AttrListId::EMPTY,
            first_instruction: self.instruction_offsets.len() as u32,
        });
        limits::check_count(self.module.globals.len(), "globals")?;
        Ok(id)
    }

    fn define(&mut self, id: GlobalId, mut global: Global) {
        if global.linkage.is_local() {
            (global.visibility, global.dll_storage) = (Visibility::Default, DllStorage::Default);
        }
        self.module.globals[id] = global;
    }

    /// The words before a global's kind or type. Says whether a linkage was among them.
    fn binding(&mut self, global: &mut Global) -> Result<bool> {
        let mut has_linkage = false;
        while self.token() == Token::Word {
            let word = self.word();
            if let Some(linkage) = Linkage::from_name(word).or_else(|| old_linkage(word)) {
                (global.linkage, has_linkage) = (linkage, true);
            } else if let Some(visibility) = Visibility::from_name(word) {
                global.visibility = visibility;
            } else if let Some(storage) = DllStorage::from_name(word) {
                global.dll_storage = storage;
            } else if let Some(unnamed) = UnnamedAddr::from_name(word) {
                self.set_unnamed_addr(global, unnamed);
            } else if word == b"thread_local" {
                global.thread_local = self.thread_local()?;
                continue;
            } else if word == b"dso_local" {
                self.evidence.has(Capability::DsoLocal);
                global.dso_local = true;
            } else if word != b"dso_preemptable" && word != b"default" {
                break;
            }
            self.advance();
        }
        Ok(has_linkage)
    }

    fn set_unnamed_addr(&mut self, global: &mut Global, unnamed: UnnamedAddr) {
        if unnamed == UnnamedAddr::Local {
            self.evidence.has(Capability::LocalUnnamedAddr);
        }
        global.unnamed_addr = unnamed;
    }

    fn thread_local(&mut self) -> Result<ThreadLocal> {
        self.advance();
        if self.token() != Token::OpenParen {
            return Ok(ThreadLocal::GeneralDynamic);
        }
        let model = |word: &[u8]| ThreadLocal::from_name(&[b"thread_local(", word, b")"].concat());
        self.in_parentheses(|it| it.keyword("`localdynamic`, `initialexec` or `localexec`", model))
    }

    /// `@name = ...`
    pub(super) fn global_definition(&mut self) -> Result<()> {
        let at = self.here();
        let name = self.new_global_name()?;
        self.expect(Token::Equals)?;
        let mut global = blank(name.text(), TypeId::VOID);
        let mut has_linkage = self.binding(&mut global)?;
        if matches!(self.word(), b"alias" | b"ifunc") {
            return self.indirect_symbol(name, at, global);
        }
        let space = self.address_space()?.unwrap_or(0);
        has_linkage |= self.binding(&mut global)?;
        let mut variable = Variable {
            externally_initialized: self.eat_word("externally_initialized"),
            ..Variable::default()
        };
        variable.constant = self.keyword("`global`, `constant` or `alias`", |word| match word {
            b"constant" => Some(true),
            b"global" => Some(false),
            _ => None,
        })?;
        let type_at = self.here();
        global.value_type = self.ty()?;
        if !is_storable(&self.module.types[global.value_type]) {
            return Err(self.error_at(type_at, "no variable can have this type"));
        }
        global.ty = self.module.pointer_type(global.value_type, space);
        let id = self.declare(name, at, global.ty, self.types.last_spelt)?;
        // `dllimport` was a linkage before LLVM 3.5.
        let is_declaration = match has_linkage {
            true => matches!(global.linkage, Linkage::External | Linkage::ExternWeak),
            false => global.dll_storage == DllStorage::Import,
        };
        if !is_declaration {
            variable.initializer = Some(self.constant(global.value_type)?);
        }
        while self.eat(Token::Comma) {
            if !self.placement(&mut global)? {
                self.variable_property(&mut variable)?;
            }
        }
        if self.function_attributes()? {
            self.evidence.has(Capability::VariableAttributes);
            let attributes = self.attributes.end_draft();
            if let Some(definition) = self.globals.definitions.last_mut() {
                definition.attributes = attributes;
            }
        }
        global.kind = GlobalKind::Variable(variable);
        self.define(id, global);
        Ok(())
    }

    fn variable_property(&mut self, variable: &mut Variable) -> Result<()> {
        if self.eat_word("code_model") {
            self.evidence.has(Capability::VariableCodeModel);
            let at = self.here();
            let Some(model) = CodeModel::from_name(&self.string()?) else {
                return Err(self.error_at(at, "expected a code model, such as \"small\""));
            };
            variable.code_model = Some(model);
            return Ok(());
        }
        let mark = |word: &[u8]| SANITIZER_MARKS.iter().find(|mark| mark.1.as_bytes() == word);
        variable.sanitizer |=
            self.keyword("a property such as `align` or `section`", mark)?.0 as u8;
        self.evidence.has(Capability::SanitizerFlags);
        Ok(())
    }

    /// Reads one of the properties that variables and functions share, if there is one.
    fn placement(&mut self, global: &mut Global) -> Result<bool> {
        if self.token() == Token::MetadataName {
            global.attachments.push(self.attachment()?);
        } else if self.eat_word("align") {
            global.align = self.alignment()?;
        } else if self.eat_word("section") {
            global.section = self.optional_string()?;
        } else if self.eat_word("partition") {
            self.evidence.has(Capability::Partitions);
            global.partition = self.optional_string()?;
        } else if self.word() == b"comdat" {
            global.comdat = Some(self.comdat_of(global)?);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// `None` for the empty one.
    fn optional_string(&mut self) -> Result<Option<Arc<[u8]>>> {
        Ok(Some(self.string_without_nul()?).filter(|string| !string.is_empty()).map(Arc::from))
    }

    fn comdat_of(&mut self, global: &Global) -> Result<ComdatId> {
        let at = self.here();
        self.advance();
        let symbol = match self.token() {
            Token::OpenParen => self.in_parentheses(Self::comdat)?,
            // On the next line, it would be the start of a comdat's definition.
            Token::Comdat if self.peek().token != Token::Equals => {
                self.evidence.predates(Syntax::ComdatInParentheses);
                self.comdat()?
            }
            _ => self.comdat_named(Name::Text(global.name().to_vec().into()), at),
        };
        Ok(self.globals.comdats[symbol].item)
    }

    fn comdat(&mut self) -> Result<SymbolId> {
        if self.token() != Token::Comdat {
            return Err(self.expected(Token::Comdat.description()));
        }
        let at = self.here();
        let name = self.name()?;
        Ok(self.comdat_named(name, at))
    }

    fn comdat_named(&mut self, name: Name<'a>, at: usize) -> SymbolId {
        self.globals.comdats.find(&name).unwrap_or_else(|| {
            let comdat = Comdat { name: name.text().to_vec(), selection: ComdatSelection::Any };
            self.globals.comdats.add(name, at, self.module.comdats.push(comdat))
        })
    }

    /// `$name = comdat any`
    pub(super) fn comdat_definition(&mut self) -> Result<()> {
        let at = self.here();
        let symbol = self.comdat()?;
        if std::mem::replace(&mut self.globals.comdats[symbol].is_defined, true) {
            return Err(self.defined_twice(at));
        }
        self.evidence.has(Capability::Comdat);
        self.expect(Token::Equals)?;
        self.expect_word("comdat")?;
        self.module.comdats[self.globals.comdats[symbol].item].selection =
            if self.eat_word("noduplicates") {
                self.evidence.predates(Syntax::NoDeduplicate);
                ComdatSelection::NoDeduplicate
            } else {
                self.keyword("a selection kind, such as `any`", ComdatSelection::from_name)?
            };
        Ok(())
    }

    fn indirect_symbol(&mut self, name: Name<'a>, at: usize, mut global: Global) -> Result<()> {
        let is_alias = self.word() == b"alias";
        self.advance();
        if self.binding(&mut global)? {
            self.evidence.predates(Syntax::LinkageBeforeAlias);
        }
        let (mut stated, type_at) = (None, self.here());
        let target = if self.at_expression() {
            self.expression(None)?
        } else {
            let ty = self.ty()?;
            if self.eat(Token::Comma) {
                stated = Some((ty, self.types.last_spelt));
                if self.at_expression() { self.expression(None)? } else { self.typed_constant()? }
            } else {
                self.constant(ty)?
            }
        };
        let (types, target_type) = (&self.module.types, self.module.type_of_constant(target));
        match stated {
            Some(_) => self.evidence.has(Syntax::AliasValueType),
            None => self.evidence.predates(Syntax::AliasValueType),
        }
        let value_types = stated.or(types.pointee(target_type).map(|pointee| (pointee, pointee)));
        let fits = |&(ty, _): &(TypeId, TypeId)| {
            is_storable(&types[ty]) || types.as_function(ty).is_some()
        };
        let space = types.address_space(target_type).filter(|_| types.is_pointer(target_type));
        let (Some((value_type, spelt)), Some(space)) = (value_types.filter(fits), space) else {
            return Err(self.error_at(type_at, "expected a type, `,` and a pointer"));
        };
        (global.value_type, global.ty) = (value_type, self.module.pointer_type(value_type, space));
        global.kind = match is_alias {
            true => GlobalKind::Alias { aliasee: target },
            false => GlobalKind::IFunc { resolver: target },
        };
        while self.eat(Token::Comma) {
            let is_allowed = self.token() == Token::MetadataName || self.word() == b"partition";
            if !is_allowed || !self.placement(&mut global)? {
                return Err(self.expected("`partition`"));
            }
        }
        let id = self.declare(name, at, global.ty, spelt)?;
        self.define(id, global);
        Ok(())
    }

    /// LLVM's number for it, which is C's if there is none.
    #[inline]
    pub(super) fn convention(&mut self) -> Result<u16> {
        let (at, word) = (self.here(), self.word());
        let number = if word.is_empty() || word == b"void" || word == b"noundef" {
            return Ok(conventions::C);
        } else if let Some(number) = self.eat_keyword(conventions::of_keyword) {
            number.into()
        } else if self.eat_word("cc") {
            self.unsigned()?
        } else if self.eat_word("riscv_vls_cc") {
            let is_stated = self.token() == Token::OpenParen;
            let bits = if is_stated { Some(self.in_parentheses(Self::unsigned)?) } else { None };
            conventions::of_riscv_vector_length(bits).map_or(u64::MAX, u64::from)
        } else if let Some(number) = self.eat_keyword(|word| number_after("cc", word)) {
            number
        } else {
            return Ok(conventions::C);
        };
        if number > conventions::LARGEST.into() {
            return Err(self.error_at(at, "there is no such calling convention"));
        }
        if let Some(known) = conventions::find(number as u16) {
            self.evidence.is_within(known.releases, known.name);
        }
        Ok(number as u16)
    }

    /// What follows `declare` or `define`.
    pub(super) fn function(&mut self, has_body: bool) -> Result<()> {
        let mut head = blank(b"", TypeId::VOID);
        while !has_body && self.token() == Token::MetadataName {
            head.attachments.push(self.attachment()?);
        }
        self.binding(&mut head)?;
        let mut function = Function { convention: self.convention()?, ..Function::default() };
        self.value_attributes(AttrSlot::Result)?;
        self.ty()?;
        let result = self.types.last_spelt;
        let at = self.here();
        let name = self.new_global_name()?;
        let spelt = self.function_signature(at, result, has_body)?;
        let mut global = head.renamed(name.text());
        global.value_type = self.in_module(spelt);
        if let Some(unnamed) = self.eat_keyword(UnnamedAddr::from_name) {
            self.set_unnamed_addr(&mut global, unnamed);
        }
        let space = self.code_address_space()?;
        global.ty = self.module.pointer_type(global.value_type, space);
        let id = self.declare(name, at, global.ty, spelt)?;
        while self.function_property(&mut global, &mut function, has_body)? {}
        function.attributes = self.attributes.end_draft();
        // Calls in the body look this up.
        self.module.globals[id].value_type = global.value_type;
        if has_body {
            self.body(id, &mut function)?;
        }
        global.kind = GlobalKind::Function(function);
        self.define(id, global);
        Ok(())
    }

    /// That of a function or a callee.
    #[inline]
    pub(super) fn code_address_space(&mut self) -> Result<u32> {
        let Some(space) = self.address_space()? else {
            return Ok(self.layout.program_address_space);
        };
        self.evidence.has(Capability::FunctionAddressSpace);
        Ok(space)
    }

    /// Starts a body with the parameters, and gives the function's type as it is spelt.
    fn function_signature(&mut self, at: usize, result: TypeId, has_body: bool) -> Result<TypeId> {
        let start = self.types.stack.len();
        self.start_body();
        self.expect(Token::OpenParen)?;
        let variadic = self.parameters(|parser| {
            let index = parser.types.stack.len() - start;
            let ty = parser.ty()?;
            parser.types.stack.push(parser.types.last_spelt);
            parser.value_attributes(AttrSlot::Param(index))?;
            if has_body && parser.token() == Token::LocalNumber {
                parser.evidence.has(Syntax::NumberedArguments);
            }
            parser.argument(ty)
        })?;
        self.function_of_stack(at, result, start, variadic)
    }

    /// Says whether there was one.
    fn function_property(
        &mut self,
        global: &mut Global,
        function: &mut Function,
        has_body: bool,
    ) -> Result<bool> {
        // After a declaration, that is the start of named metadata.
        if self.token() == Token::MetadataName && !has_body {
            return Ok(false);
        }
        if self.placement(global)? {
        } else if self.eat_word("gc") {
            function.gc = self.optional_string()?;
        } else if self.eat_word("personality") {
            self.evidence.has(Syntax::PersonalityOnFunction);
            function.personality = Some(self.typed_constant()?);
        } else if self.eat_word("prefix") {
            self.evidence.is_within(releases!(3.4), "prefix");
            function.prefix = Some(self.typed_constant()?);
        } else if self.eat_word("prologue") {
            self.evidence.has(Capability::PrefixData);
            function.prologue = Some(self.typed_constant()?);
        } else if self.eat_word("prefalign") {
            self.evidence.has(Capability::PreferredAlignment);
            function.preferred_align = self.in_parentheses(Self::alignment)?;
        } else {
            return self.function_attributes();
        }
        Ok(true)
    }
}

/// Those that LLVM 3.5 removed, as later releases read them in bitcode.
fn old_linkage(word: &[u8]) -> Option<Linkage> {
    match word {
        b"linker_private" | b"linker_private_weak" => Some(Linkage::Private),
        b"linker_private_weak_def_auto" | b"linkonce_odr_auto_hide" => Some(Linkage::LinkOnceOdr),
        _ => None,
    }
}
