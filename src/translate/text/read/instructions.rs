//! Instructions. Each operand is checked against the type that the text gives it; whether those
//! types fit the operation is for the verifier to say.

use super::Parser;
use super::body::Local;
use super::lexer::Token;
use crate::Pointers;
use crate::error::{Error, Result};
use crate::translate::bitcode::records::FlagBits;
use crate::translate::catalog::Releases;
use crate::translate::dialect::{Capability, lacking_flags};
use crate::translate::model::{
    BinaryOp, CastOp, Flags, IndicesId, Op, Predicate, Tail, TypeId, Value,
};

/// An operation, the type of its result, and its flags.
pub(super) type Parsed = (Op, TypeId, Flags);

impl Parser<'_> {
    /// Says whether it ends its block.
    #[inline]
    pub(super) fn instruction(&mut self) -> Result<bool> {
        let at = self.here();
        let name = match self.token() {
            Token::Local | Token::LocalNumber => {
                let name = self.name()?;
                self.expect(Token::Equals)?;
                Some(name)
            }
            Token::Record => return self.debug_record().map(|()| false),
            _ => None,
        };
        let (mut start, opcode_at) = (self.open.operands.len(), self.here());
        let Some((op, ty, mut flags)) = self.operation_and_operands(&mut start)? else {
            return self.skip_attachments().map(|()| false);
        };
        if !flags.is_empty() {
            flags = self.fit_flags(opcode_at, op, ty, flags)?;
        }
        let inst = self.create(at, op, flags, ty, start);
        if ty != TypeId::VOID {
            let hint = self.define_local(name, at, Local { value: inst.into(), ty })?;
            self.open.body.inst_names.set(inst, hint);
        } else if name.is_some() {
            return Err(self.error_at(at, "this instruction has no result to name"));
        }
        if matches!(self.token(), Token::Comma | Token::MetadataName) {
            self.instruction_attachments(inst)?;
        }
        if matches!(op, Op::Debug(_)) {
            self.drop_record_without_location(inst);
        }
        Ok(op.is_terminator())
    }

    /// `None` for a call of a debug intrinsic that is dropped. An old form that takes two
    /// instructions makes the first, and moves `start` past its operands.
    #[inline(always)]
    fn operation_and_operands(&mut self, start: &mut usize) -> Result<Option<Parsed>> {
        let (before, word) = (self.lexer, self.word());
        self.advance();
        Ok(Some(match word {
            b"load" => self.load()?,
            b"store" => self.store()?,
            b"getelementptr" => self.gep(before.start)?,
            b"br" => (self.branch()?, TypeId::VOID, Flags::NONE),
            b"call" => return self.call(Tail::None),
            b"tail" => return self.tail_call(Tail::May),
            b"musttail" => return self.tail_call(Tail::Must),
            b"notail" => return self.tail_call(Tail::Never),
            b"icmp" => self.comparison(false)?,
            b"fcmp" => self.comparison(true)?,
            b"phi" => self.phi()?,
            b"alloca" => self.alloca()?,
            b"cmpxchg" => self.cmp_xchg(before.start, start)?,
            _ => {
                if let Some(op) = BinaryOp::from_name(word) {
                    let flags = self.flags();
                    (Op::Binary(op), self.push_pair()?, flags)
                } else if let Some(op) = CastOp::from_name(word) {
                    self.cast(op, before.start, start)?
                } else if let Some(parsed) = self.rare_operation(word)? {
                    parsed
                } else {
                    self.lexer = before;
                    return Err(self.expected_instruction());
                }
            }
        }))
    }

    #[cold]
    fn expected_instruction(&self) -> Error {
        match self.token() {
            Token::Label | Token::CloseBrace => {
                self.expected("a terminator, such as `br` or `ret`")
            }
            _ => self.expected("an instruction"),
        }
    }

    #[inline(never)]
    fn rare_operation(&mut self, word: &[u8]) -> Result<Option<Parsed>> {
        let plain = |op| (op, TypeId::VOID, Flags::NONE);
        Ok(Some(match word {
            b"ret" => {
                match self.ty()? {
                    TypeId::VOID => {}
                    ty => self.push_value(ty)?,
                }
                plain(Op::Ret)
            }
            b"switch" => self.switch().map(plain)?,
            b"indirectbr" => {
                self.push_typed()?;
                self.expect(Token::Comma)?;
                self.push_labels()?;
                plain(Op::IndirectBr)
            }
            b"unreachable" => plain(Op::Unreachable),
            b"select" => self.typed_operands(Op::Select, 3)?,
            b"extractelement" => self.typed_operands(Op::ExtractElement, 2)?,
            b"insertelement" => self.typed_operands(Op::InsertElement, 3)?,
            b"shufflevector" => self.typed_operands(Op::ShuffleVector, 3)?,
            b"fneg" => {
                self.evidence.has(Capability::FNeg);
                self.typed_operands(Op::FNeg, 1)?
            }
            b"freeze" => {
                self.evidence.has(Capability::Freeze);
                self.typed_operands(Op::Freeze, 1)?
            }
            b"extractvalue" => {
                let aggregate = self.push_typed()?;
                let (path, member) = self.path(aggregate)?;
                (Op::ExtractValue(path), member, Flags::NONE)
            }
            b"insertvalue" => {
                let aggregate = self.push_typed()?;
                self.expect(Token::Comma)?;
                self.push_typed()?;
                (Op::InsertValue(self.path(aggregate)?.0), aggregate, Flags::NONE)
            }
            b"va_arg" => {
                self.push_typed()?;
                self.expect(Token::Comma)?;
                (Op::VaArg, self.ty()?, Flags::NONE)
            }
            b"atomicrmw" => self.atomic_rmw()?,
            b"fence" => self.fence().map(plain)?,
            b"invoke" => self.invoke()?,
            b"callbr" => self.call_br()?,
            _ => return self.exception_operation(word),
        }))
    }

    #[inline(always)]
    pub(super) fn push_value(&mut self, ty: TypeId) -> Result<()> {
        let value = self.value(ty)?;
        self.open.operands.push(value);
        Ok(())
    }

    #[inline]
    pub(super) fn push_typed(&mut self) -> Result<TypeId> {
        let ty = self.ty()?;
        self.push_value(ty).map(|()| ty)
    }

    /// Two operands after one type.
    #[inline]
    fn push_pair(&mut self) -> Result<TypeId> {
        let ty = self.push_typed()?;
        self.expect(Token::Comma)?;
        self.push_value(ty).map(|()| ty)
    }

    /// `label %block`
    #[inline]
    pub(super) fn push_label(&mut self) -> Result<()> {
        self.expect_word("label")?;
        let block = self.block()?;
        self.open.operands.push(block);
        Ok(())
    }

    /// `[label %one, label %other]`
    pub(super) fn push_labels(&mut self) -> Result<()> {
        self.expect(Token::OpenBracket)?;
        self.list(Token::CloseBracket, Self::push_label)
    }

    /// Takes a comma, and says whether more of the instruction follows it and not its metadata.
    #[inline(always)]
    pub(super) fn continues(&mut self) -> bool {
        self.eat(Token::Comma) && self.token() != Token::MetadataName
    }

    #[inline]
    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::NONE;
        while let Some(flag) = self.eat_keyword(Flags::from_name) {
            flags |= flag;
        }
        if flags.contains(Flags::INBOUNDS) { flags.without(Flags::NUSW) } else { flags }
    }

    /// Refuses flags that the operation does not have, and notes how new they are.
    #[inline]
    pub(super) fn fit_flags(
        &mut self,
        at: usize,
        op: Op,
        ty: TypeId,
        flags: Flags,
    ) -> Result<Flags> {
        if self.last_flags == Some((op, flags))
            || flags == Flags::INBOUNDS && matches!(op, Op::Gep { .. })
        {
            return Ok(flags);
        }
        let bits = FlagBits::of(&op);
        if bits.decode(bits.encode(flags, true)) != flags {
            return Err(self.error_at(at, format_args!("`{}` cannot have these flags", op.name())));
        }
        let mut release = self.evidence.oldest();
        while lacking_flags(&self.module.types, release, op, ty, flags).intersects(flags)
            && let Some(next) = release.next()
        {
            release = next;
        }
        self.evidence.is_within(Releases::since(release), "a flag of an instruction");
        self.last_flags = Some((op, flags));
        Ok(flags)
    }

    pub(super) fn predicate(&mut self, is_float: bool) -> Result<Predicate> {
        let what = if is_float { "a predicate such as `oeq`" } else { "a predicate such as `eq`" };
        self.keyword(what, |word| {
            let all = Predicate::ALL;
            let (floats, integers) = all.split_at(all.partition_point(|it| it.is_float()));
            let own = if is_float { floats } else { integers };
            own.iter().copied().find(|predicate| predicate.name().as_bytes() == word)
        })
    }

    fn comparison(&mut self, is_float: bool) -> Result<Parsed> {
        let flags = self.flags();
        let predicate = self.predicate(is_float)?;
        let compared = self.push_pair()?;
        Ok((Op::Cmp(predicate), self.module.types.with_scalar(compared, TypeId::I1), flags))
    }

    fn cast(&mut self, mut op: CastOp, at: usize, start: &mut usize) -> Result<Parsed> {
        let flags = self.flags();
        let from = self.push_typed()?;
        self.expect_word("to")?;
        let to = self.ty()?;
        match op {
            CastOp::BitCast if self.crosses_address_spaces(from, to) => {
                op = CastOp::AddrSpaceCast;
                if let Some(integer) = self.integer_between_spaces(to) {
                    self.push_first_half(at, Op::Cast(CastOp::PtrToInt), integer, start);
                    op = CastOp::IntToPtr;
                }
            }
            CastOp::AddrSpaceCast => self.evidence.has(Capability::AddrSpaceCast),
            CastOp::PtrToAddr => self.evidence.has(Capability::PtrToAddr),
            _ => {}
        }
        Ok((Op::Cast(op), to, flags))
    }

    /// Makes an instruction of the operands so far, as the one operand of the next.
    pub(super) fn push_first_half(&mut self, at: usize, op: Op, ty: TypeId, start: &mut usize) {
        let first = self.create(at, op, Flags::NONE, ty, *start);
        *start = self.open.operands.len();
        self.open.operands.push(first.into());
    }

    fn typed_operands(&mut self, op: Op, count: usize) -> Result<Parsed> {
        let flags = self.flags();
        let mut types = [self.push_typed()?; 3];
        for ty in &mut types[1..count] {
            self.expect(Token::Comma)?;
            *ty = self.push_typed()?;
        }
        Ok((op, self.result_type(op, &types[..count]), flags))
    }

    /// For an operation whose operands, of which it has at least one, tell that.
    pub(super) fn result_type(&mut self, op: Op, operands: &[TypeId]) -> TypeId {
        let types = &mut self.module.types;
        match (op, operands) {
            (Op::Select, &[_, choice, _]) => choice,
            (Op::Cmp(_), _) => types.with_scalar(operands[0], TypeId::I1),
            (Op::ExtractElement, _) => types.scalar(operands[0]),
            (Op::ShuffleVector, &[left, _, mask]) if types.lanes(left).is_some() => {
                types.with_scalar(mask, types.scalar(left))
            }
            _ => operands[0],
        }
    }

    /// The indices of an `extractvalue` or `insertvalue`, and the type that they lead to.
    fn path(&mut self, aggregate: TypeId) -> Result<(IndicesId, TypeId)> {
        self.expect(Token::Comma)?;
        let at = self.here();
        let mut path = vec![self.u32()?];
        while self.continues() {
            path.push(self.u32()?);
        }
        let member = self.module.types.member_at(aggregate, &path);
        let member = member.ok_or_else(|| self.bad_indices(at, aggregate))?;
        Ok((self.open.body.indices.push(&path), member))
    }

    #[cold]
    pub(super) fn bad_indices(&self, at: usize, ty: TypeId) -> Error {
        let ty = self.module.types.display(ty);
        self.error_at(at, format_args!("these indices lead to no member of `{ty}`"))
    }

    #[inline]
    fn gep(&mut self, at: usize) -> Result<Parsed> {
        let flags = self.flags();
        let (source, base) = self.accessed_and_pointer_type()?;
        self.push_value(base)?;
        let (first_index, mut shape) = (self.open.operands.len(), base);
        while self.continues() {
            let index = self.push_typed()?;
            if self.module.types.lanes(index).is_some() {
                shape = index;
            }
        }
        if shape == TypeId::PTR {
            return Ok((Op::Gep { source }, shape, flags));
        }
        let operands = std::mem::take(&mut self.open.operands);
        let ty = self.gep_type(source, base, Some(shape), &operands[first_index..]);
        self.open.operands = operands;
        Ok((Op::Gep { source }, ty.ok_or_else(|| self.bad_indices(at, source))?, flags))
    }

    /// `shape` is a vector among the operands, if there is one.
    pub(super) fn gep_type(
        &mut self,
        source: TypeId,
        base: TypeId,
        shape: Option<TypeId>,
        indices: &[Value],
    ) -> Option<TypeId> {
        let module = &mut self.module;
        let mut pointer = module.types.scalar(base);
        let space = module.types.address_space(base)?;
        if module.pointers == Pointers::Typed {
            pointer = module.types.pointer_to(module.gep_target(source, indices)?, space);
        }
        Some(module.types.with_scalar(shape.unwrap_or(base), pointer))
    }

    fn phi(&mut self) -> Result<Parsed> {
        let flags = self.flags();
        let ty = self.ty()?;
        let mut has_more = self.token() == Token::OpenBracket;
        while has_more {
            self.expect(Token::OpenBracket)?;
            self.push_value(ty)?;
            self.expect(Token::Comma)?;
            let block = self.block()?;
            self.open.operands.push(block);
            self.expect(Token::CloseBracket)?;
            has_more = self.continues();
        }
        Ok((Op::Phi, ty, flags))
    }

    #[inline]
    fn branch(&mut self) -> Result<Op> {
        if self.word() == b"label" {
            return self.push_label().map(|()| Op::Br);
        }
        self.push_typed()?;
        self.expect(Token::Comma)?;
        self.push_label()?;
        self.expect(Token::Comma)?;
        self.push_label().map(|()| Op::CondBr)
    }

    fn switch(&mut self) -> Result<Op> {
        self.push_typed()?;
        self.expect(Token::Comma)?;
        self.push_label()?;
        self.expect(Token::OpenBracket)?;
        while !self.eat(Token::CloseBracket) {
            let case = self.typed_constant()?;
            self.open.operands.push(case);
            self.expect(Token::Comma)?;
            self.push_label()?;
        }
        Ok(Op::Switch)
    }
}
