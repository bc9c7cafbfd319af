//! The instructions that reserve, read, write and order memory.

use super::Parser;
use super::instructions::Parsed;
use super::lexer::Token;
use crate::error::Result;
use crate::translate::dialect::{Capability, Row, Syntax, rmw_releases};
use crate::translate::model::{Access, Flags, Op, Ordering, RmwOp, SyncScope, TypeId};

impl Parser<'_> {
    /// The two types that start a `load` or `getelementptr`. Before LLVM 3.7 there was only the
    /// second.
    #[inline]
    pub(super) fn accessed_and_pointer_type(&mut self) -> Result<(TypeId, TypeId)> {
        let first = self.ty()?;
        if self.eat(Token::Comma) {
            self.evidence.has(Syntax::ExplicitTypes);
            return Ok((first, self.ty()?));
        }
        let pointee = self.last_pointee().ok_or_else(|| self.expected("`,`"))?;
        self.evidence.predates(Syntax::ExplicitTypes);
        Ok((pointee, first))
    }

    #[inline]
    pub(super) fn load(&mut self) -> Result<Parsed> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let (ty, pointer) = self.accessed_and_pointer_type()?;
        self.push_value(pointer)?;
        Ok((Op::Load(self.access(atomic, volatile)?), ty, Flags::NONE))
    }

    #[inline]
    pub(super) fn store(&mut self) -> Result<Parsed> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let ty = self.ty()?;
        let value = self.value(ty)?;
        self.expect(Token::Comma)?;
        self.push_typed()?;
        self.open.operands.push(value);
        Ok((Op::Store(self.access(atomic, volatile)?), TypeId::VOID, Flags::NONE))
    }

    /// The scope and ordering of what is atomic, and the alignment.
    #[inline]
    fn access(&mut self, atomic: bool, volatile: bool) -> Result<Access> {
        let mut access = Access { volatile, ..Access::plain(None) };
        if atomic {
            (access.scope, access.ordering) = (self.sync_scope()?, self.ordering()?);
        }
        if self.continues() {
            self.expect_word("align")?;
            access.align = self.alignment()?;
        }
        Ok(access)
    }

    fn sync_scope(&mut self) -> Result<SyncScope> {
        if self.eat_word("singlethread") {
            self.evidence.predates(Capability::SyncScopes);
            return Ok(SyncScope::SINGLE_THREAD);
        }
        if !self.eat_word("syncscope") {
            return Ok(SyncScope::SYSTEM);
        }
        self.evidence.has(Capability::SyncScopes);
        let name = self.in_parentheses(Self::string)?;
        self.module.sync_scope(&name)
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.keyword("an ordering, such as `seq_cst`", Ordering::from_name)
    }

    pub(super) fn fence(&mut self) -> Result<Op> {
        Ok(Op::Fence { scope: self.sync_scope()?, ordering: self.ordering()? })
    }

    pub(super) fn alloca(&mut self) -> Result<Parsed> {
        let (inalloca, swifterror) = (self.eat_word("inalloca"), self.eat_word("swifterror"));
        let allocated = self.ty()?;
        let (mut count, mut align, mut space) = (None, None, 0);
        while self.continues() {
            if self.eat_word("align") {
                align = self.alignment()?;
            } else if let Some(stated) = self.address_space()? {
                space = stated;
            } else if count.is_none() {
                let ty = self.ty()?;
                count = Some(self.value(ty)?);
            } else {
                return Err(self.expected("`align` or `addrspace`"));
            }
        }
        self.open.operands.push(count.unwrap_or_else(|| self.module.int(TypeId::I32, 1)));
        let op = Op::Alloca { allocated, align, inalloca, swifterror };
        Ok((op, self.module.pointer_type(allocated, space), Flags::NONE))
    }

    pub(super) fn atomic_rmw(&mut self) -> Result<Parsed> {
        let volatile = self.eat_word("volatile");
        let flags = if self.eat_word("elementwise") { Flags::ELEMENTWISE } else { Flags::NONE };
        let op = self.keyword("an operation, such as `xchg`", RmwOp::from_name)?;
        self.push_typed()?;
        self.expect(Token::Comma)?;
        let ty = self.push_typed()?;
        let access = self.access(true, volatile)?;
        self.evidence.is_within(rmw_releases(&self.module.types, op, ty), "this `atomicrmw`");
        self.note_atomic_alignment(access);
        Ok((Op::AtomicRmw { op, access }, ty, flags))
    }

    fn note_atomic_alignment(&mut self, access: Access) {
        if access.align.is_some() {
            let releases = Capability::AtomicAlignment.releases();
            self.evidence.is_within(releases, "`align` on an atomic operation");
        }
    }

    /// Before LLVM 3.5 it had one ordering, and gave only the old value.
    pub(super) fn cmp_xchg(&mut self, at: usize, start: &mut usize) -> Result<Parsed> {
        let (weak, volatile) = (self.eat_word("weak"), self.eat_word("volatile"));
        let mut ty = self.push_typed()?;
        for _ in 0..2 {
            self.expect(Token::Comma)?;
            ty = self.push_typed()?;
        }
        let (scope, ordering) = (self.sync_scope()?, self.ordering()?);
        let stated_failure = self.eat_keyword(Ordering::from_name);
        let failure = stated_failure.unwrap_or(match ordering {
            Ordering::AcqRel => Ordering::Acquire,
            Ordering::Release => Ordering::Monotonic,
            _ => ordering,
        });
        let access = Access { scope, ordering, ..self.access(false, volatile)? };
        self.note_atomic_alignment(access);
        let op = Op::CmpXchg { access, failure, weak };
        let pair = self.module.types.literal_struct(&[ty, TypeId::I1], false);
        if stated_failure.is_some() {
            self.evidence.has(Syntax::CmpXchgPair);
            return Ok((op, pair, Flags::NONE));
        }
        self.evidence.predates(Syntax::CmpXchgPair);
        self.push_first_half(at, op, pair, start);
        Ok((Op::ExtractValue(self.open.body.indices.push(&[0])), ty, Flags::NONE))
    }
}
