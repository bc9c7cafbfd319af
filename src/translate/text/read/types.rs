//! Types, and the definitions of named ones.

use std::sync::Arc;

use super::lexer::Token;
use super::symbols::Symbols;
use super::{Parser, PointerStyle};
use crate::error::{Error, Result, fail};
use crate::translate::dialect::Capability;
use crate::translate::model::{FloatKind, InputMap, StructType, TargetType, Type, TypeId, limits};
use crate::translate::verify::check_parts;

pub(super) struct TypeTable<'a> {
    pub named: Symbols<'a, TypeId>,
    /// The members of the lists that are open.
    pub stack: Vec<TypeId>,
    /// What [`Parser::ty`] read last, with the pointees that it left out.
    pub last_spelt: TypeId,
    pub has_opaque_pointer: bool,
    /// Function types by their parameters and then their result, which spares a call an allocation.
    pub of_calls: InputMap<Vec<TypeId>, TypeId>,
    /// Each type without its pointees, by its index, for text that mixes the two kinds.
    erased: Vec<TypeId>,
    /// For such text, the fields of structs with their pointees.
    pub spelt_bodies: Vec<(TypeId, Vec<TypeId>)>,
}

impl TypeTable<'_> {
    pub fn new(text: &[u8]) -> Self {
        Self {
            named: Symbols::new(text),
            stack: Vec::new(),
            last_spelt: TypeId::VOID,
            has_opaque_pointer: false,
            of_calls: InputMap::default(),
            erased: Vec::new(),
            spelt_bodies: Vec::new(),
        }
    }
}

impl Parser<'_> {
    /// A type as the module has it.
    #[inline]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let ty = self.spelt_type()?;
        self.types.last_spelt = ty;
        Ok(self.in_module(ty))
    }

    /// Text that mixes typed and opaque pointers gives an opaque module.
    #[inline]
    pub(super) fn in_module(&mut self, spelt: TypeId) -> TypeId {
        if self.style.pointers == PointerStyle::Mixed { self.erased(spelt) } else { spelt }
    }

    #[inline(never)]
    fn erased(&mut self, ty: TypeId) -> TypeId {
        let (types, erased) = (&mut self.module.types, &mut self.types.erased);
        while erased.len() <= ty.index() {
            let id = TypeId::new(erased.len());
            erased.push(match types[id] {
                Type::Pointer { address_space, .. } => types.opaque_pointer(address_space),
                Type::Struct(StructType { name: Some(_), .. }) => id,
                _ => types.intern(types[id].map_parts(|part| erased[part.index()])),
            });
        }
        erased[ty.index()]
    }

    /// What the last type that was read points to, which the syntax before 3.7 leaves unsaid.
    pub(super) fn last_pointee(&mut self) -> Option<TypeId> {
        let types = &self.module.types;
        let pointee = types.pointee(types.scalar(self.types.last_spelt))?;
        Some(self.in_module(pointee))
    }

    #[inline]
    fn spelt_type(&mut self) -> Result<TypeId> {
        let ty = match (self.token(), self.lexer.number) {
            (Token::Ptr, _) => self.opaque_pointer()?,
            (Token::IntType, 32) => self.one_word(TypeId::I32),
            (Token::IntType, 64) => self.one_word(TypeId::I64),
            (Token::IntType, 8) => self.one_word(TypeId::I8),
            (Token::IntType, 1) => self.one_word(TypeId::I1),
            (Token::IntType, 16) => self.one_word(TypeId::I16),
            (Token::OpenBracket | Token::OpenBrace | Token::OpenAngle, _) => {
                self.bracketed_type()?
            }
            (Token::Word, _) if self.word() == b"target" => self.target_type()?,
            _ => self.simple_type()?,
        };
        match self.token() {
            Token::Star | Token::AddrSpace | Token::OpenParen => self.type_suffixes(ty),
            _ => Ok(ty),
        }
    }

    #[inline(always)]
    fn one_word(&mut self, ty: TypeId) -> TypeId {
        self.advance();
        ty
    }

    #[inline(always)]
    fn opaque_pointer(&mut self) -> Result<TypeId> {
        if self.style.pointers == PointerStyle::Typed {
            return Err(self.start_again(PointerStyle::Mixed));
        }
        self.types.has_opaque_pointer = true;
        self.advance();
        match self.address_space()? {
            None => Ok(TypeId::PTR),
            Some(space) => Ok(self.module.types.opaque_pointer(space)),
        }
    }

    #[cold]
    fn start_again(&mut self, pointers: PointerStyle) -> Error {
        self.other_pointers = Some(pointers);
        self.error("the text has another kind of pointer")
    }

    fn simple_type(&mut self) -> Result<TypeId> {
        let ty = match (self.token(), self.word()) {
            (Token::Local | Token::LocalNumber, _) => return self.named_type(),
            (Token::IntType, _) => Type::Int(self.width(self.lexer.number)?),
            (_, b"void") => return Ok(self.one_word(TypeId::VOID)),
            (_, b"label") => return Ok(self.one_word(TypeId::LABEL)),
            (_, b"metadata") => return Ok(self.one_word(TypeId::METADATA)),
            (_, b"float") => return Ok(self.one_word(TypeId::FLOAT)),
            (_, b"double") => return Ok(self.one_word(TypeId::DOUBLE)),
            (_, b"token") => {
                self.evidence.has(Capability::TokenType);
                Type::Token
            }
            (_, b"half") => Type::Float(FloatKind::Half),
            (_, b"bfloat") => Type::Float(FloatKind::BFloat),
            (_, b"x86_fp80") => Type::Float(FloatKind::X86Fp80),
            (_, b"fp128") => Type::Float(FloatKind::Fp128),
            (_, b"ppc_fp128") => Type::Float(FloatKind::PpcFp128),
            (_, b"x86_mmx") => Type::X86Mmx,
            (_, b"x86_amx") => Type::X86Amx,
            (_, word) => match number_after("b", word) {
                Some(bits) => Type::Byte(self.width(bits)?),
                None => return Err(self.expected("a type")),
            },
        };
        let ty = self.module.types.intern(ty);
        Ok(self.one_word(ty))
    }

    fn width(&self, bits: u64) -> Result<u32> {
        if !(1..=limits::INTEGER_BITS).contains(&bits) {
            return Err(self.expected(format_args!("a width of 1 to {}", limits::INTEGER_BITS)));
        }
        Ok(bits as u32)
    }

    fn named_type(&mut self) -> Result<TypeId> {
        let at = self.here();
        let name = self.name()?;
        if let Some(known) = self.types.named.find(&name) {
            return Ok(self.types.named[known].item);
        }
        let ty = self.module.types.identified_struct(name.text());
        self.types.named.add(name, at, ty);
        Ok(ty)
    }

    /// Adds a type that starts at `at`, if its parts can be parts of it.
    fn checked_type(&mut self, at: usize, ty: Type) -> Result<TypeId> {
        let id = self.module.types.intern(ty);
        check_parts(&self.module.types, id).map_err(|error| self.place(at, error))?;
        Ok(id)
    }

    fn bracketed_type(&mut self) -> Result<TypeId> {
        let at = self.here();
        self.descend()?;
        let ty = if self.at_struct() {
            let (fields, packed) = self.struct_fields()?;
            Type::Struct(StructType { name: None, fields, packed, opaque: false })
        } else {
            let is_array = self.token() == Token::OpenBracket;
            let (len, scalable) = self.sequence_length(is_array)?;
            let element = self.spelt_type()?;
            self.expect(if is_array { Token::CloseBracket } else { Token::CloseAngle })?;
            match is_array {
                true => Type::Array { element, len },
                false => Type::Vector { element, len: len as u32, scalable },
            }
        };
        self.depth -= 1;
        self.checked_type(at, ty)
    }

    fn at_struct(&self) -> bool {
        self.token() == Token::OpenBrace
            || self.token() == Token::OpenAngle && self.peek().token == Token::OpenBrace
    }

    /// From the bracket to the last `x`. Also says whether the length scales.
    #[inline(never)]
    fn sequence_length(&mut self, is_array: bool) -> Result<(u64, bool)> {
        self.advance();
        let scalable = !is_array && self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        if !is_array && self.token() == Token::Integer {
            match self.lexer.number {
                0 => return Err(self.expected("a vector's length, which is at least 1")),
                1..=limits::VECTOR_LANES => {}
                lanes => fail!(
                    LimitExceeded,
                    "a vector has {lanes} lanes, and the limit is {}",
                    limits::VECTOR_LANES
                ),
            }
        }
        let len = self.unsigned_up_to(if is_array { u64::MAX } else { limits::VECTOR_LANES })?;
        self.expect_word("x")?;
        Ok((if is_array { len } else { len.max(1) }, scalable))
    }

    /// Also says whether the struct is packed.
    fn struct_fields(&mut self) -> Result<(Arc<[TypeId]>, bool)> {
        let packed = self.eat(Token::OpenAngle);
        self.expect(Token::OpenBrace)?;
        let start = self.types.stack.len();
        self.list(Token::CloseBrace, Self::push_type)?;
        if packed {
            self.expect(Token::CloseAngle)?;
        }
        Ok((self.types.stack.drain(start..).collect(), packed))
    }

    fn push_type(&mut self) -> Result<()> {
        let ty = self.spelt_type()?;
        self.types.stack.push(ty);
        Ok(())
    }

    #[inline(never)]
    fn target_type(&mut self) -> Result<TypeId> {
        self.descend()?;
        self.advance();
        self.expect(Token::OpenParen)?;
        let mut ty =
            TargetType { name: self.string()?.into(), types: Vec::new(), ints: Vec::new() };
        while self.eat(Token::Comma) {
            if self.token() == Token::Integer || !ty.ints.is_empty() {
                ty.ints.push(self.u32()?);
            } else {
                ty.types.push(self.spelt_type()?);
            }
        }
        self.end_list(Token::CloseParen)?;
        self.depth -= 1;
        Ok(self.module.types.intern(Type::Target(Arc::new(ty))))
    }

    /// The stars and parameter lists after a type.
    #[inline(never)]
    fn type_suffixes(&mut self, mut ty: TypeId) -> Result<TypeId> {
        loop {
            ty = match self.token() {
                Token::Star | Token::AddrSpace => self.typed_pointer(ty)?,
                Token::OpenParen => self.function_type(ty)?,
                _ => return Ok(ty),
            };
        }
    }

    fn typed_pointer(&mut self, pointee: TypeId) -> Result<TypeId> {
        let address_space = self.address_space()?.unwrap_or(0);
        let at = self.here();
        self.expect(Token::Star)?;
        if self.style.pointers == PointerStyle::Opaque {
            let is_mixed = self.types.has_opaque_pointer;
            let pointers = if is_mixed { PointerStyle::Mixed } else { PointerStyle::Typed };
            return Err(self.start_again(pointers));
        }
        if pointee == TypeId::VOID {
            return Err(self.error_at(at, "`void*` is no type; write `i8*` or `ptr`"));
        }
        self.checked_type(at, Type::Pointer { pointee: Some(pointee), address_space })
    }

    fn function_type(&mut self, result: TypeId) -> Result<TypeId> {
        let (at, start) = (self.here(), self.types.stack.len());
        self.descend()?;
        self.advance();
        let variadic = self.parameters(Self::push_type)?;
        self.depth -= 1;
        self.function_of_stack(at, result, start, variadic)
    }

    /// The function type whose parameters are on the stack from `start` on, which it takes off.
    pub(super) fn function_of_stack(
        &mut self,
        at: usize,
        result: TypeId,
        start: usize,
        variadic: bool,
    ) -> Result<TypeId> {
        let ty = self.module.types.function(result, &self.types.stack[start..], variadic);
        self.types.stack.truncate(start);
        check_parts(&self.module.types, ty).map_err(|error| self.place(at, error))?;
        Ok(ty)
    }

    /// A list up to and with its `)`. Says whether it ends in `...`.
    #[inline]
    pub(super) fn parameters(
        &mut self,
        mut each: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        if self.eat(Token::CloseParen) {
            return Ok(false);
        }
        while !self.eat(Token::Ellipsis) {
            each(self)?;
            if !self.eat(Token::Comma) {
                return self.end_list(Token::CloseParen).map(|()| false);
            }
        }
        self.expect(Token::CloseParen).map(|()| true)
    }

    #[inline(always)]
    pub(super) fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat(Token::AddrSpace) {
            return Ok(None);
        }
        self.in_parentheses(Self::address_space_number).map(Some)
    }

    /// A number, or a name that the data layout gives a meaning.
    #[inline(never)]
    fn address_space_number(&mut self) -> Result<u32> {
        if self.token() != Token::String {
            return Ok(self.unsigned_up_to(limits::ADDRESS_SPACE)? as u32);
        }
        let at = self.here();
        let name = self.string()?;
        let named = |part: &str| {
            let (space, rest) = part.trim_start_matches(['p', 'u', 'e']).split_once('(')?;
            let is_it = rest.split_once(')')?.0.as_bytes() == &*name;
            is_it.then(|| space.parse().unwrap_or(0))
        };
        let space = match &*name {
            b"A" => Some(self.layout.alloca_address_space),
            b"G" => Some(self.layout.globals_address_space),
            b"P" => Some(self.layout.program_address_space),
            _ => self.module.data_layout.split('-').find_map(named),
        };
        let space = space.filter(|&space| u64::from(space) <= limits::ADDRESS_SPACE);
        space.ok_or_else(|| self.error_at(at, "the data layout names no such address space"))
    }

    /// `%name = type ...`
    pub(super) fn type_definition(&mut self) -> Result<()> {
        let at = self.here();
        let name = self.name()?;
        self.expect(Token::Equals)?;
        self.expect_word("type")?;
        let known = self.types.named.find(&name);
        if known.is_some_and(|known| self.types.named[known].is_defined) {
            return Err(self.defined_twice(at));
        }
        let is_opaque = self.eat_word("opaque");
        if !is_opaque && !self.at_struct() {
            // Another name for a type that is no struct.
            let ty = self.spelt_type()?;
            if let Some(used) = self.types.named.find(&name) {
                let at = self.types.named[used].mention as usize;
                return Err(self.error_at(at, "only a struct can be used before its definition"));
            }
            let symbol = self.types.named.add(name, at, ty);
            self.types.named[symbol].is_defined = true;
            return Ok(());
        }
        let symbol = known.unwrap_or_else(|| {
            let ty = self.module.types.identified_struct(name.text());
            self.types.named.add(name, at, ty)
        });
        self.types.named[symbol].is_defined = true;
        self.types.named[symbol].mention = at as u32;
        if is_opaque {
            return Ok(());
        }
        let ty = self.types.named[symbol].item;
        let (spelt, packed) = self.struct_fields()?;
        let fields: Vec<_> = spelt.iter().map(|&field| self.in_module(field)).collect();
        self.module.types.set_body(ty, &fields, packed);
        if fields != *spelt {
            self.types.spelt_bodies.push((ty, spelt.to_vec()));
        }
        check_parts(&self.module.types, ty).map_err(|error| self.place(at, error))
    }
}

/// The number in a word such as `b8` or `cc10`.
pub(super) fn number_after(prefix: &str, word: &[u8]) -> Option<u64> {
    str::from_utf8(word.strip_prefix(prefix.as_bytes())?).ok()?.parse().ok()
}
