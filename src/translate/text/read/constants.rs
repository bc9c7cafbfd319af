//! Constants but for expressions.

use super::Parser;
use super::lexer::Token;
use crate::error::{Error, Result};
use crate::translate::dialect::Capability;
use crate::translate::model::{ConstKind, InlineAsm, Op, Type, TypeId, Value};
use crate::translate::verify::{is_storable, typing};

impl Parser<'_> {
    pub(super) fn typed_constant(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    #[inline]
    pub(super) fn constant(&mut self, ty: TypeId) -> Result<Value> {
        match self.token() {
            Token::Integer if matches!(self.module.types[ty], Type::Int(..=128)) => {
                let number = self.short_integer();
                Ok(self.module.int(ty, number))
            }
            Token::Global | Token::GlobalNumber => self.global_reference(ty),
            Token::OpenBracket | Token::OpenBrace | Token::OpenAngle => self.aggregate(ty),
            _ if self.at_expression() => self.expression_of_type(ty),
            _ => self.simple_constant(ty),
        }
    }

    #[cold]
    fn expected_value(&self, ty: TypeId) -> Error {
        let is_local = matches!(self.token(), Token::Local | Token::LocalNumber);
        let what = if is_local { "constant" } else { "value" };
        self.expected(format_args!("a {what} of the type `{}`", self.module.types.display(ty)))
    }

    #[inline(never)]
    fn simple_constant(&mut self, ty: TypeId) -> Result<Value> {
        let own = &self.module.types[ty];
        let is_value = is_storable(own) || ty == TypeId::TOKEN;
        let value = match (self.word(), own) {
            (b"null", Type::Pointer { .. }) | (b"none", Type::Token) => self.module.null(ty),
            (b"true", Type::Int(1)) => self.module.int(ty, 1),
            (b"false", Type::Int(1)) => self.module.int(ty, 0),
            (b"zeroinitializer", _) if is_value => self.module.null(ty),
            (b"undef", _) if is_value => self.module.undef(ty),
            (b"poison", _) if is_value => {
                self.evidence.has(Capability::Poison);
                self.module.poison(ty)
            }
            (b"c", Type::Array { .. }) => return self.string_constant(ty),
            (b"blockaddress", Type::Pointer { .. }) => return self.block_address(ty),
            (b"dso_local_equivalent", _) => {
                self.evidence.has(Capability::DsoLocalEquivalent);
                return self.function_constant(ty, ConstKind::DsoLocalEquivalent);
            }
            (b"no_cfi", _) => {
                self.evidence.has(Capability::NoCfi);
                return self.function_constant(ty, ConstKind::NoCfi);
            }
            (_, Type::Int(_) | Type::Byte(_)) if self.at_integer() => {
                let integer = self.integer()?;
                return self.integer_of_type(integer, ty);
            }
            (_, &Type::Float(kind)) if self.at_float() => {
                let bits = self.float(kind)?;
                return Ok(self.module.float_bits(ty, bits));
            }
            _ => return Err(self.expected_value(ty)),
        };
        self.advance();
        Ok(value)
    }

    fn function_constant(&mut self, ty: TypeId, kind: ConstKind) -> Result<Value> {
        self.advance();
        if !matches!(self.token(), Token::Global | Token::GlobalNumber) {
            return Err(self.expected("the name of a function"));
        }
        let function = self.global_reference(ty)?;
        Ok(self.module.constants.intern(ty, kind, &[function]))
    }

    fn string_constant(&mut self, ty: TypeId) -> Result<Value> {
        let at = self.here();
        self.advance();
        let bytes = self.string()?;
        let types = &self.module.types;
        let width = types.member(ty, 0).and_then(|element| types.scalar_bits(element));
        if width != Some(u8::BITS) || types.member_count(ty) != Some(bytes.len() as u64) {
            let (count, ty) = (bytes.len(), types.display(ty));
            let message = format_args!("expected `{ty}`, but the string is `[{count} x i8]`");
            return Err(self.error_at(at, message));
        }
        Ok(self.data(ty, &bytes))
    }

    fn data(&mut self, ty: TypeId, bytes: &[u8]) -> Value {
        if bytes.is_empty() {
            return self.module.null(ty);
        }
        let bytes = self.module.constants.bytes.intern(bytes);
        self.module.constants.intern(ty, ConstKind::Data(bytes), &[])
    }

    /// The bytes of each element, if a list of numbers is stored as plain bytes. One of `i8` in
    /// brackets is not, since it would be written as a string.
    fn data_width(&self, ty: TypeId) -> Option<usize> {
        let types = &self.module.types;
        let element = types.member(ty, 0).filter(|_| types.as_struct(ty).is_none())?;
        let bits = types.scalar_bits(element).filter(|bits| matches!(bits, 8 | 16 | 32 | 64))?;
        (element != TypeId::I8 || types.lanes(ty).is_some()).then_some(bits as usize / 8)
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<Value> {
        let (at, start) = (self.here(), self.operands.len());
        let (close, packed) = self.open_aggregate(ty)?;
        if let Some(data) = self.plain_numbers(ty, close)? {
            return Ok(data);
        }
        self.descend()?;
        self.list(close, |parser| {
            let member = parser.member_type(ty, parser.operands.len() - start)?;
            let value = parser.constant(member)?;
            parser.operands.push(value);
            Ok(())
        })?;
        self.depth -= 1;
        if packed {
            self.expect(Token::CloseAngle)?;
        }
        self.aggregate_of_stack(at, ty, start)
    }

    /// Gives the token that ends the members, and whether a `>` follows that.
    #[inline(never)]
    fn open_aggregate(&mut self, ty: TypeId) -> Result<(Token, bool)> {
        let (open, close, packed) = match &self.module.types[ty] {
            Type::Array { .. } => (Token::OpenBracket, Token::CloseBracket, false),
            Type::Vector { scalable: false, .. } => (Token::OpenAngle, Token::CloseAngle, false),
            Type::Struct(it) if it.opaque => {
                let ty = self.module.types.display(ty);
                return Err(self.error(format_args!("the fields of `{ty}` are not defined yet")));
            }
            Type::Struct(it) if it.packed => (Token::OpenAngle, Token::CloseBrace, true),
            Type::Struct(_) => (Token::OpenBrace, Token::CloseBrace, false),
            _ => return Err(self.expected_value(ty)),
        };
        if !self.eat(open) {
            return Err(self.expected_value(ty));
        }
        if packed {
            self.expect(Token::OpenBrace)?;
        }
        Ok((close, packed))
    }

    /// Reads the type of a member, which must be the one that the aggregate has there.
    #[inline(never)]
    fn member_type(&mut self, aggregate: TypeId, index: usize) -> Result<TypeId> {
        let at = self.here();
        let ty = self.ty()?;
        match self.module.types.member(aggregate, index as u64) {
            Some(wanted) if wanted != ty => Err(self.mismatch(at, "this member", ty, wanted)),
            _ => Ok(ty),
        }
    }

    #[cold]
    pub(super) fn mismatch(&self, at: usize, what: &str, ty: TypeId, wanted: TypeId) -> Error {
        let [ty, wanted] = [ty, wanted].map(|ty| self.module.types.display(ty));
        self.error_at(at, format_args!("expected the type `{wanted}`, but {what} has `{ty}`"))
    }

    /// Reads a table of numbers without making a constant of each. If it meets anything else, it
    /// goes back to the first member.
    #[inline(never)]
    fn plain_numbers(&mut self, ty: TypeId, close: Token) -> Result<Option<Value>> {
        let (Some(width), Some(element)) = (self.data_width(ty), self.module.types.member(ty, 0))
        else {
            return Ok(None);
        };
        let (first, float) = (self.lexer, self.module.types.float_kind(element));
        let mut bytes = Vec::new();
        while self.token() != close && self.ty()? == element {
            let bits = match float {
                None if self.token() == Token::Integer => self.short_integer() as u64,
                Some(kind) if self.at_float() => self.float(kind)? as u64,
                _ => break,
            };
            bytes.extend_from_slice(&bits.to_le_bytes()[..width]);
            let is_last = self.module.types.member_count(ty) == Some((bytes.len() / width) as u64);
            if is_last && self.eat(close) {
                return Ok(Some(self.data(ty, &bytes)));
            }
            if !self.eat(Token::Comma) {
                break;
            }
        }
        self.lexer = first;
        Ok(None)
    }

    /// The aggregate of the operands from `start` on, which it takes off the stack.
    #[inline(never)]
    pub(super) fn aggregate_of_stack(
        &mut self,
        at: usize,
        ty: TypeId,
        start: usize,
    ) -> Result<Value> {
        let mut operands = std::mem::take(&mut self.operands);
        let members = &operands[start..];
        let wanted = self.module.types.member_count(ty).unwrap_or(0);
        if members.len() as u64 != wanted {
            let (found, ty) = (members.len(), self.module.types.display(ty));
            let message = format_args!("expected {wanted} members for `{ty}`, but found {found}");
            return Err(self.error_at(at, message));
        }
        let value = match self.bytes_of(ty, members) {
            Some(bytes) => self.data(ty, &bytes),
            None => self.module.aggregate(ty, members),
        };
        operands.truncate(start);
        self.operands = operands;
        Ok(value)
    }

    pub(super) fn is_zero(&self, value: Value) -> bool {
        let constants = &self.module.constants;
        matches!(constants.kind_of(value), Some(ConstKind::Null | ConstKind::Float([0, 0])))
            || constants.as_u64(value) == Some(0)
    }

    fn bytes_of(&self, ty: TypeId, members: &[Value]) -> Option<Vec<u8>> {
        let width = self.data_width(ty)?;
        let mut bytes = Vec::with_capacity(width * members.len());
        for &member in members {
            let (ConstKind::Int(bits) | ConstKind::Float([bits, _])) =
                self.module.constants.kind_of(member)?
            else {
                return None;
            };
            bytes.extend_from_slice(&bits.to_le_bytes()[..width]);
        }
        Some(bytes)
    }

    /// The vector with `lane` in each lane.
    pub(super) fn splat(&mut self, at: usize, ty: TypeId, lane: Value) -> Result<Value> {
        let (own, wanted) = (self.module.type_of_constant(lane), self.module.types.scalar(ty));
        let Some((lanes, scalable)) = self.module.types.shape(ty) else {
            return Err(self.error_at(at, "only a vector can be a `splat`"));
        };
        if own != wanted {
            return Err(self.mismatch(at, "the lane of this `splat`", own, wanted));
        }
        if self.is_zero(lane) && (scalable || self.module.types.is_pointer(own)) {
            return Ok(self.module.null(ty));
        }
        if scalable {
            let module = &mut self.module;
            let (blank, zero) = (module.poison(ty), module.int(TypeId::I64, 0));
            let first = module.const_expr(Op::InsertElement, ty, &[blank, lane, zero]);
            let mask_type = module.types.with_scalar(ty, TypeId::I32);
            let mask = module.null(mask_type);
            return Ok(module.const_expr(Op::ShuffleVector, ty, &[first, blank, mask]));
        }
        self.allowance.spend(lanes as usize)?;
        let start = self.operands.len();
        self.operands.resize(start + lanes as usize, lane);
        self.aggregate_of_stack(at, ty, start)
    }

    /// Checks that the operands fit a constant that starts at `at`.
    pub(super) fn check_constant(
        &self,
        at: usize,
        ty: TypeId,
        kind: ConstKind,
        operands: &[Value],
    ) -> Result<()> {
        typing::check_constant(&self.module, self.module.source(), ty, kind, operands)
            .map_err(|error| self.place(at, error))
    }

    pub(super) fn checked_constant(
        &mut self,
        at: usize,
        ty: TypeId,
        kind: ConstKind,
        operands: &[Value],
    ) -> Result<Value> {
        self.check_constant(at, ty, kind, operands)?;
        Ok(self.module.constants.intern(ty, kind, operands))
    }

    /// What follows `asm`.
    pub(super) fn inline_asm(&mut self, ty: TypeId, function_type: TypeId) -> Result<Value> {
        let [side_effects, align_stack, intel_dialect, can_unwind] =
            ["sideeffect", "alignstack", "inteldialect", "unwind"].map(|word| self.eat_word(word));
        let text = self.string()?;
        self.expect(Token::Comma)?;
        let constraints = self.string()?;
        let constants = &mut self.module.constants;
        let asm = InlineAsm {
            function_type,
            text: constants.bytes.intern(&text),
            constraints: constants.bytes.intern(&constraints),
            side_effects,
            align_stack,
            intel_dialect,
            can_unwind,
        };
        Ok(constants.intern(ty, ConstKind::InlineAsm(asm), &[]))
    }
}
