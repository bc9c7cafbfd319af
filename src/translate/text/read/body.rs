//! The body of a function: its names, its blocks, and the addresses of those.

use super::Parser;
use super::lexer::Token;
use super::symbols::{Name, SymbolId, Symbols};
use crate::error::{Result, fail};
use crate::translate::dialect::Syntax;
use crate::translate::model::{
    Arg, Attachment, Block, BlockId, Body, Call, CallId, ConstKind, FastMap, Flags, Function,
    GlobalId, InputMap, Inst, InstId, Location, NameId, Op, Span, TypeId, Value, limits,
};

/// A value that is used before its definition is, until the body ends, the argument with this
/// number plus that of its symbol.
const FORWARD: usize = limits::PARAMETERS as usize;

#[derive(Clone, Copy)]
pub(super) struct Local {
    pub value: Value,
    pub ty: TypeId,
}

/// The body that is being read. Its large arrays are buffers that serve one body after another.
pub(super) struct OpenBody<'a> {
    pub body: Body,
    pub insts: Vec<Inst>,
    pub operands: Vec<Value>,
    pub locations: Vec<Location>,
    pub attachments: Vec<Attachment>,
    pub locals: Symbols<'a, Local>,
    next_number: u32,
    /// That of the landing pads, before LLVM 3.7.
    pub personality: Option<Value>,
}

impl OpenBody<'_> {
    pub fn new(text: &[u8]) -> Self {
        Self {
            body: Body::default(),
            insts: Vec::new(),
            operands: Vec::new(),
            locations: Vec::new(),
            attachments: Vec::new(),
            locals: Symbols::new(text),
            next_number: 0,
            personality: None,
        }
    }
}

/// Until the text ends, a `blockaddress` holds an index into this table in place of its block.
#[derive(Default)]
pub(super) struct TakenBlocks<'a> {
    /// Each with the offset of its name, and its block once that is known.
    pub blocks: Vec<(usize, Option<BlockId>)>,
    by_function: FastMap<GlobalId, InputMap<Name<'a>, usize>>,
}

impl<'a> Parser<'a> {
    pub(super) fn start_body(&mut self) {
        let open = &mut self.open;
        open.body.args.clear();
        open.body.names = Default::default();
        open.locals.clear();
        open.next_number = 0;
    }

    /// The name of a parameter, if it has one.
    pub(super) fn argument(&mut self, ty: TypeId) -> Result<()> {
        let (at, index) = (self.here(), self.open.body.args.len());
        if index >= FORWARD {
            fail!(LimitExceeded, "a function has more than {FORWARD} parameters");
        }
        let is_named = matches!(self.token(), Token::Local | Token::LocalNumber);
        let name = if is_named { Some(self.name()?) } else { None };
        let name = self.define_local(name, at, Local { value: Value::arg(index), ty })?;
        self.open.body.args.push(Arg { ty, name });
        Ok(())
    }

    /// One without a name takes the next number.
    #[inline(always)]
    pub(super) fn define_local(
        &mut self,
        name: Option<Name<'a>>,
        at: usize,
        local: Local,
    ) -> Result<Option<NameId>> {
        let open = &mut self.open;
        let (name, hint) = match name {
            Some(Name::Text(text)) if !text.is_empty() => {
                let hint = open.body.names.push(&text);
                (Name::Text(text), Some(hint))
            }
            Some(Name::Number(number)) => {
                open.next_number = open.next_number.max(number + 1);
                (Name::Number(number), None)
            }
            _ => {
                let number = open.next_number;
                open.next_number = number.saturating_add(1);
                (Name::Number(number), None)
            }
        };
        let id = open.locals.find_or_add(name, at, || local);
        let symbol = &mut open.locals[id];
        let (used_as, first_use) = (symbol.item.ty, symbol.mention as usize);
        if symbol.is_defined {
            return Err(self.defined_twice(at));
        }
        (symbol.is_defined, symbol.item) = (true, local);
        if used_as != local.ty {
            return Err(self.mismatch(first_use, &self.quote(first_use), local.ty, used_as));
        }
        Ok(hint)
    }

    #[inline(always)]
    pub(super) fn value(&mut self, ty: TypeId) -> Result<Value> {
        match self.token() {
            Token::Local | Token::LocalNumber if ty != TypeId::LABEL => self.local(ty),
            _ => self.constant(ty),
        }
    }

    #[inline]
    pub(super) fn local(&mut self, ty: TypeId) -> Result<Value> {
        let at = self.here();
        let name = self.name()?;
        let locals = &mut self.open.locals;
        let forward = Local { value: Value::arg(FORWARD + locals.all().len()), ty };
        let id = locals.find_or_add(name, at, || forward);
        let local = locals[id].item;
        if local.ty != ty {
            return Err(self.mismatch(at, &self.quote(at), local.ty, ty));
        }
        Ok(local.value)
    }

    /// The name of a block, with no `label` before it.
    #[inline]
    pub(super) fn block(&mut self) -> Result<Value> {
        if !matches!(self.token(), Token::Local | Token::LocalNumber) {
            return Err(self.expected("the name of a block"));
        }
        self.local(TypeId::LABEL)
    }

    /// Adds an instruction, which starts at `at`, of the operands from `start` on.
    #[inline(always)]
    pub(super) fn create(
        &mut self,
        at: usize,
        op: Op,
        flags: Flags,
        ty: TypeId,
        start: usize,
    ) -> InstId {
        let operands = Span::since(start, &self.open.operands);
        self.open.insts.push(Inst { op, flags, ty, operands });
        self.instruction_offsets.push(at as u32);
        InstId::new(self.open.insts.len() - 1)
    }

    /// Stores a call for the instruction that is added next.
    pub(super) fn add_call(&mut self, call: Call) -> CallId {
        self.open.body.calls.push((call, InstId::new(self.open.insts.len())))
    }

    /// From `{` to `}`.
    pub(super) fn body(&mut self, id: GlobalId, function: &mut Function) -> Result<()> {
        if !self.eat(Token::OpenBrace) {
            return Err(self.expected("an attribute or `{`"));
        }
        loop {
            self.basic_block()?;
            while self.word() == b"uselistorder" {
                self.use_list_order()?;
            }
            if self.eat(Token::CloseBrace) {
                break;
            }
        }
        if let Some(first_use) = self.open.locals.first_undefined() {
            return Err(self.undefined(first_use));
        }
        self.find_taken_blocks(id);
        let open = &mut self.open;
        let count = open.insts.len();
        limits::check_count(count.max(open.operands.len() / 8), "instructions in a function")?;
        for operand in &mut open.operands {
            if let Some(symbol) = operand.as_arg().and_then(|index| index.checked_sub(FORWARD)) {
                *operand = open.locals[SymbolId::new(symbol)].item.value;
            }
        }
        let mut body = std::mem::take(&mut open.body);
        body.layout = body.blocks.ids().collect();
        body.order_pool = (0..count).map(InstId::new).collect();
        // Room for the casts that retyping adds.
        let spare = count / 6;
        *body.insts.items_mut() = take_items(&mut open.insts, spare);
        *body.locations.items_mut() = take_items(&mut open.locations, 0);
        body.operand_pool = take_items(&mut open.operands, 3 * spare);
        function.personality = function.personality.or(open.personality.take());
        function.body = Some(Box::new(body));
        Ok(())
    }

    fn basic_block(&mut self) -> Result<()> {
        let (at, block) = (self.here(), BlockId::new(self.open.body.blocks.len()));
        let label = if self.token() == Token::Label { Some(self.name()?) } else { None };
        match label {
            Some(Name::Number(_)) => self.evidence.has(Syntax::NumericLabels),
            None if block.index() > 0 => self.evidence.predates(Syntax::NumericLabels),
            _ => {}
        }
        let name =
            self.define_local(label, at, Local { value: block.into(), ty: TypeId::LABEL })?;
        let start = self.open.insts.len();
        while !self.instruction()? {}
        self.open.body.blocks.push(Block { insts: Span::since(start, &self.open.insts), name });
        Ok(())
    }

    /// `uselistorder` or `uselistorder_bb`, which says nothing that the module does not.
    pub(super) fn use_list_order(&mut self) -> Result<()> {
        self.advance();
        loop {
            let is_at_list = self.token() == Token::Comma && self.peek().token == Token::OpenBrace;
            match self.token() {
                Token::End | Token::Invalid => {
                    return Err(self.expected("`,` and a list of indices"));
                }
                _ => self.advance(),
            }
            if is_at_list && self.peek().token == Token::Integer {
                self.advance();
                return self.list(Token::CloseBrace, |parser| parser.u32().map(drop));
            }
        }
    }

    /// `blockaddress(@function, %block)`
    pub(super) fn block_address(&mut self, ty: TypeId) -> Result<Value> {
        self.advance();
        self.expect(Token::OpenParen)?;
        if !matches!(self.token(), Token::Global | Token::GlobalNumber) {
            return Err(self.expected("the name of a function"));
        }
        let at = self.here();
        let name = self.name()?;
        let function = self.global_named(name, at, TypeId::VOID);
        self.expect(Token::Comma)?;
        if !matches!(self.token(), Token::Local | Token::LocalNumber) {
            return Err(self.expected("the name of a block"));
        }
        let at = self.here();
        let label = self.name()?;
        self.expect(Token::CloseParen)?;
        let TakenBlocks { blocks, by_function } = &mut self.taken_blocks;
        let index = *by_function.entry(function).or_default().entry(label).or_insert_with(|| {
            blocks.push((at, None));
            blocks.len() - 1
        });
        let kind = ConstKind::BlockAddress(BlockId::new(index));
        Ok(self.module.constants.intern(ty, kind, &[function.into()]))
    }

    /// Those of the body that has just been read.
    fn find_taken_blocks(&mut self, function: GlobalId) {
        let locals = &self.open.locals;
        for (label, index) in self.taken_blocks.by_function.remove(&function).unwrap_or_default() {
            let local = locals.find(&label).map(|symbol| locals[symbol].item);
            self.taken_blocks.blocks[index].1 = local.and_then(|local| local.value.as_block());
        }
    }

    /// Those that were named after their function's body, where only a name can stand for one.
    pub(super) fn find_late_taken_blocks(&mut self) {
        for (function, labels) in std::mem::take(&mut self.taken_blocks.by_function) {
            let Some(body) = self.module.globals[function].body() else { continue };
            for (id, block) in body.blocks.iter() {
                if let Some(&index) = labels.get(&Name::Text(body.names.get(block.name).into())) {
                    self.taken_blocks.blocks[index].1 = Some(id);
                }
            }
        }
    }
}

/// A copy of the right size, unless the buffer is so large that it had better be handed over.
fn take_items<T: Copy>(buffer: &mut Vec<T>, spare: usize) -> Vec<T> {
    const MOST_COPIED: usize = 1 << 16;
    if buffer.len() > MOST_COPIED {
        return std::mem::take(buffer);
    }
    let mut items = Vec::with_capacity(buffer.len() + spare);
    items.append(buffer);
    items
}
