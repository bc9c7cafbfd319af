//! `call`, `invoke` and `callbr`, and the other instructions of exception handling.

use super::Parser;
use super::instructions::Parsed;
use super::lexer::{Lexer, Token};
use crate::error::Result;
use crate::translate::dialect::{Capability, Row, Syntax};
use crate::translate::model::{
    AttrSlot, Bundle, BundlesId, Call, ConstKind, Flags, GlobalId, Op, Span, Tail, Type, TypeId,
    Value,
};

impl<'a> Parser<'a> {
    pub(super) fn tail_call(&mut self, tail: Tail) -> Result<Option<Parsed>> {
        match tail {
            Tail::Must => self.evidence.has(Capability::MustTail),
            Tail::Never => self.evidence.has(Capability::NoTail),
            _ => {}
        }
        self.expect_word("call")?;
        self.call(tail)
    }

    /// `None` for a call of a debug intrinsic that is dropped.
    pub(super) fn call(&mut self, tail: Tail) -> Result<Option<Parsed>> {
        let flags = self.flags();
        let head = self.call_head()?;
        if let Some(intrinsic) = self.debug_intrinsic() {
            let op = self.debug_call(intrinsic)?;
            return Ok(op.map(|op| (op, TypeId::VOID, Flags::NONE)));
        }
        let (call, result) = self.callee_and_arguments(head)?;
        Ok(Some((Op::Call(self.add_call(Call { tail, ..call })), result, flags)))
    }

    pub(super) fn invoke(&mut self) -> Result<Parsed> {
        let head = self.call_head()?;
        let (call, result) = self.callee_and_arguments(head)?;
        for word in ["to", "unwind"] {
            self.expect_word(word)?;
            self.push_label()?;
        }
        Ok((Op::Invoke(self.add_call(call)), result, Flags::NONE))
    }

    pub(super) fn call_br(&mut self) -> Result<Parsed> {
        self.evidence.has(Capability::CallBr);
        let callee = self.open.operands.len();
        let head = self.call_head()?;
        let (call, result) = self.callee_and_arguments(head)?;
        self.expect_word("to")?;
        self.push_label()?;
        let first_target = self.open.operands.len();
        self.push_labels()?;
        let constants = &self.module.constants;
        if let Some(ConstKind::InlineAsm(asm)) = constants.kind_of(self.open.operands[callee]) {
            if constants.bytes[asm.constraints].contains(&b'!') {
                self.evidence.has(Capability::CallBrLabelConstraints);
            } else if self.open.operands.len() > first_target {
                self.evidence.predates(Capability::CallBrLabelConstraints);
            }
        }
        Ok((Op::CallBr(self.add_call(call)), result, Flags::NONE))
    }

    #[inline]
    fn call_head(&mut self) -> Result<Head> {
        let convention = self.convention()?;
        self.value_attributes(AttrSlot::Result)?;
        let space = self.code_address_space()?;
        let at = self.here();
        let mut ty = self.ty()?;
        let pointee = self.last_pointee().filter(|_| self.module.types.is_pointer(ty));
        if let Some(function) = pointee.filter(|&it| self.module.types.as_function(it).is_some())
            && self.is_callees_own_type(function)?
        {
            self.evidence.predates(Syntax::ExplicitTypes);
            ty = function;
        }
        Ok(Head { convention, space, at, ty })
    }

    /// A pointer to `function` stands before the callee. That is the callee's type before LLVM 3.7,
    /// and the result's from then on.
    #[cold]
    fn is_callees_own_type(&mut self, function: TypeId) -> Result<bool> {
        let callee = match self.token() {
            Token::Global | Token::GlobalNumber => {
                let symbol = self.globals.symbols.find(&self.current_name()?);
                symbol.map(|symbol| self.module.globals[GlobalId::new(symbol.index())].ty)
            }
            Token::Local | Token::LocalNumber => {
                let locals = &self.open.locals;
                locals.find(&self.current_name()?).map(|symbol| locals[symbol].item.ty)
            }
            _ => None,
        };
        let types = &self.module.types;
        if let Some(called) = callee.and_then(|callee| types.pointee(callee)) {
            return Ok(called == function);
        }
        // A wrong guess ends in an error, and the text is then read again with the other answer.
        // Old releases printed the whole type only for these.
        let is_likely = types.as_function(function).is_some_and(|it| {
            it.variadic
                || types.pointee(it.result).is_some_and(|to| types.as_function(to).is_some())
        });
        let may_be_old = !Syntax::ExplicitTypes.releases().contains(self.evidence.oldest());
        let guess = self.style.has_old_calls.unwrap_or(is_likely && may_be_old);
        self.guessed_old_calls.get_or_insert(guess);
        Ok(guess)
    }

    /// Also gives the type of the result.
    fn callee_and_arguments(&mut self, head: Head) -> Result<(Call, TypeId)> {
        // The callee's type follows from the arguments, so it is read after them.
        let (callee, callee_place) = (self.lexer, self.open.operands.len());
        self.skip_callee()?;
        self.open.operands.push(Value::arg(0));
        let start = self.types.stack.len();
        let stated =
            self.module.types.as_function(head.ty).map(|it| (it.params.clone(), it.result));
        self.expect(Token::OpenParen)?;
        self.parameters(|parser| {
            let (at, index) = (parser.here(), parser.types.stack.len() - start);
            let ty = parser.ty()?;
            parser.types.stack.push(ty);
            if let Some(&wanted) = stated.as_ref().and_then(|(params, _)| params.get(index))
                && wanted != ty
            {
                return Err(parser.mismatch(at, "this argument", ty, wanted));
            }
            parser.value_attributes(AttrSlot::Param(index))?;
            parser.push_argument(ty)
        })?;
        let (function_type, result) = match stated {
            Some((_, result)) => (head.ty, result),
            None => (self.type_of_arguments(&head, start)?, head.ty),
        };
        self.types.stack.truncate(start);
        self.open.operands[callee_place] = self.callee(callee, function_type, head.space)?;
        self.function_attributes()?;
        let attributes = self.attributes.end_draft();
        let bundles = if self.token() == Token::OpenBracket { self.bundles()? } else { None };
        let convention = head.convention;
        Ok((Call { function_type, attributes, bundles, convention, tail: Tail::None }, result))
    }

    /// The function type for the arguments on the stack.
    #[inline]
    fn type_of_arguments(&mut self, head: &Head, start: usize) -> Result<TypeId> {
        self.types.stack.push(head.ty);
        if let Some(&known) = self.types.of_calls.get(&self.types.stack[start..]) {
            return Ok(known);
        }
        let key = self.types.stack[start..].to_vec();
        self.types.stack.pop();
        let ty = self.function_of_stack(head.at, head.ty, start, false)?;
        self.types.of_calls.insert(key, ty);
        Ok(ty)
    }

    #[inline]
    fn skip_callee(&mut self) -> Result<()> {
        match (self.token(), self.word()) {
            (Token::Global | Token::GlobalNumber | Token::Local | Token::LocalNumber, _)
            | (_, b"null" | b"undef" | b"poison" | b"zeroinitializer") => self.advance(),
            (_, b"no_cfi" | b"dso_local_equivalent") => {
                self.advance();
                self.advance();
            }
            (_, b"asm") => {
                self.advance();
                while self.token() == Token::Word {
                    self.advance();
                }
                self.expect(Token::String)?;
                self.expect(Token::Comma)?;
                self.expect(Token::String)?;
            }
            (_, word) if word == b"blockaddress" || self.at_expression() => {
                while self.token() == Token::Word {
                    let has_list = self.word() == b"inrange";
                    self.advance();
                    if has_list {
                        self.skip_parentheses()?;
                    }
                }
                self.skip_parentheses()?;
            }
            _ => return Err(self.expected("a function to call")),
        }
        Ok(())
    }

    #[inline]
    fn callee(&mut self, start: Lexer<'a>, function_type: TypeId, space: u32) -> Result<Value> {
        let after = std::mem::replace(&mut self.lexer, start);
        let ty = self.module.pointer_type(function_type, space);
        let callee = if self.eat_word("asm") {
            self.inline_asm(ty, function_type)?
        } else {
            self.value(ty)?
        };
        self.lexer = after;
        Ok(callee)
    }

    #[inline(always)]
    fn push_argument(&mut self, ty: TypeId) -> Result<()> {
        let value = match ty {
            TypeId::METADATA => self.metadata_argument()?,
            TypeId::LABEL => self.block()?,
            _ => self.value(ty)?,
        };
        self.open.operands.push(value);
        Ok(())
    }

    #[inline(never)]
    fn bundles(&mut self) -> Result<Option<BundlesId>> {
        let mut bundles = Vec::new();
        self.advance();
        self.list(Token::CloseBracket, |parser| {
            let (tag, start) = (parser.string()?, parser.open.operands.len());
            parser.expect(Token::OpenParen)?;
            parser.list(Token::CloseParen, |parser| {
                let value = match parser.ty()? {
                    TypeId::METADATA => parser.metadata()?.into(),
                    ty => parser.value(ty)?,
                };
                parser.open.operands.push(value);
                Ok(())
            })?;
            let len = Span::since(start, &parser.open.operands).len;
            bundles.push(Bundle { tag: parser.module.bundle_tags.intern(&tag), len });
            Ok(())
        })?;
        Ok(self.open.body.bundles.push_some(&bundles))
    }

    pub(super) fn exception_operation(&mut self, word: &[u8]) -> Result<Option<Parsed>> {
        let (op, ty) = match word {
            b"resume" => self.push_typed().map(|_| (Op::Resume, TypeId::VOID))?,
            b"landingpad" => self.landing_pad()?,
            b"catchswitch" => {
                self.push_pad("within")?;
                self.push_labels()?;
                (Op::CatchSwitch { has_unwind: self.push_unwind()? }, TypeId::TOKEN)
            }
            b"catchpad" | b"cleanuppad" => {
                self.push_pad("within")?;
                self.expect(Token::OpenBracket)?;
                self.list(Token::CloseBracket, |parser| parser.push_typed().map(drop))?;
                (if word == b"catchpad" { Op::CatchPad } else { Op::CleanupPad }, TypeId::TOKEN)
            }
            b"catchret" => {
                self.push_pad("from")?;
                self.expect_word("to")?;
                self.push_label().map(|()| (Op::CatchRet, TypeId::VOID))?
            }
            b"cleanupret" => {
                self.push_pad("from")?;
                self.push_unwind().map(|_| (Op::CleanupRet, TypeId::VOID))?
            }
            _ => return Ok(None),
        };
        Ok(Some((op, ty, Flags::NONE)))
    }

    fn push_pad(&mut self, preposition: &str) -> Result<()> {
        self.evidence.has(Capability::FuncletPads);
        self.expect_word(preposition)?;
        self.push_value(TypeId::TOKEN)
    }

    /// Says whether it is to a block.
    fn push_unwind(&mut self) -> Result<bool> {
        self.expect_word("unwind")?;
        if self.eat_word("to") {
            return self.expect_word("caller").map(|()| false);
        }
        self.push_label().map(|()| true)
    }

    fn landing_pad(&mut self) -> Result<(Op, TypeId)> {
        let ty = self.ty()?;
        if self.eat_word("personality") {
            self.evidence.predates(Syntax::PersonalityOnFunction);
            let at = self.here();
            let personality = self.typed_constant()?;
            if *self.open.personality.get_or_insert(personality) != personality {
                return Err(self.error_at(at, "an earlier `landingpad` has another personality"));
            }
        }
        let cleanup = self.eat_word("cleanup");
        while let word @ (b"catch" | b"filter") = self.word() {
            self.advance();
            let at = self.here();
            let clause = self.push_typed()?;
            if (word == b"filter") != matches!(self.module.types[clause], Type::Array { .. }) {
                return Err(self.error_at(at, "`filter` takes an array, and `catch` anything else"));
            }
        }
        Ok((Op::LandingPad { cleanup }, ty))
    }
}

/// What stands before a callee.
struct Head {
    convention: u16,
    space: u32,
    /// The type of the function or else of its result, and the offset of that.
    ty: TypeId,
    at: usize,
}
