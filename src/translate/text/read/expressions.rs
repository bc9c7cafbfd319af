//! Constant expressions. Those on plain integers are folded, as LLVM's parser does, since later
//! releases lack most of the operations.

use super::Parser;
use super::lexer::Token;
use crate::error::Result;
use crate::translate::catalog::{Architecture, LossClass, Triple};
use crate::translate::dialect::{Capability, Syntax, expression_releases};
use crate::translate::model::{
    BinaryOp, CastOp, ConstKind, Flags, InRange, Op, Predicate, Type, TypeId, Value, sign_extend,
};

/// What stands before an expression's parenthesis.
#[derive(Clone, Copy)]
enum Head {
    Operation(Op),
    Splat,
    PtrAuth,
    ExtractValue,
    InsertValue,
}

fn head_of(word: &[u8]) -> Option<Head> {
    Some(Head::Operation(match word {
        b"getelementptr" => Op::Gep { source: TypeId::VOID },
        b"null" | b"true" | b"false" | b"undef" | b"poison" | b"zeroinitializer" | b"" => {
            return None;
        }
        b"splat" => return Some(Head::Splat),
        b"ptrauth" => return Some(Head::PtrAuth),
        b"extractvalue" => return Some(Head::ExtractValue),
        b"insertvalue" => return Some(Head::InsertValue),
        b"icmp" => Op::Cmp(Predicate::Eq),
        b"fcmp" => Op::Cmp(Predicate::FOeq),
        b"fneg" => Op::FNeg,
        b"select" => Op::Select,
        b"extractelement" => Op::ExtractElement,
        b"insertelement" => Op::InsertElement,
        b"shufflevector" => Op::ShuffleVector,
        _ => CastOp::from_name(word).map(Op::Cast).or(BinaryOp::from_name(word).map(Op::Binary))?,
    }))
}

/// An expression whose operands are on the stack from `start` on.
struct Open {
    at: usize,
    start: usize,
    head: Head,
    flags: Flags,
    bounds: Option<(i64, i64)>,
    marked_index: Option<u32>,
    /// The type after `to`, or that of the whole where the operands do not tell it.
    ty: Option<TypeId>,
}

impl Parser<'_> {
    #[inline]
    pub(super) fn at_expression(&self) -> bool {
        self.token() == Token::Word && head_of(self.word()).is_some()
    }

    pub(super) fn expression_of_type(&mut self, ty: TypeId) -> Result<Value> {
        let at = self.here();
        let value = self.expression(Some(ty))?;
        match self.module.type_of_constant(value) {
            own if own == ty => Ok(value),
            own => Err(self.mismatch(at, "this expression", own, ty)),
        }
    }

    /// Only the loop over the operands stands here, since this is what recurses.
    pub(super) fn expression(&mut self, ty: Option<TypeId>) -> Result<Value> {
        self.descend()?;
        let mut open = self.open_expression(ty)?;
        loop {
            let ty = self.operand_type(&mut open)?;
            let operand = self.constant(ty)?;
            self.operands.push(operand);
            if !self.eat(Token::Comma) || self.token() == Token::Integer {
                break;
            }
        }
        self.depth -= 1;
        self.close_expression(&mut open)
    }

    #[inline(never)]
    fn open_expression(&mut self, ty: Option<TypeId>) -> Result<Open> {
        let at = self.here();
        let mut head = self.keyword("a constant expression", head_of)?;
        let flags = self.flags();
        if let Head::Operation(Op::Cmp(predicate)) = &mut head {
            *predicate = self.predicate(predicate.is_float())?;
        }
        let mut bounds = None;
        if matches!(head, Head::Operation(Op::Gep { .. })) && self.eat_word("inrange") {
            self.evidence.has(Capability::InRangeBytes);
            bounds = Some(self.in_parentheses(Self::signed_pair)?);
        }
        self.expect(Token::OpenParen)?;
        Ok(Open { at, start: self.operands.len(), head, flags, bounds, marked_index: None, ty })
    }

    pub(super) fn signed_pair(&mut self) -> Result<(i64, i64)> {
        let first = self.signed()?;
        self.expect(Token::Comma)?;
        Ok((first, self.signed()?))
    }

    #[inline(never)]
    fn operand_type(&mut self, open: &mut Open) -> Result<TypeId> {
        let Head::Operation(Op::Gep { source }) = &mut open.head else { return self.ty() };
        let Some(index) = (self.operands.len() - open.start).checked_sub(1) else {
            let pointer;
            (*source, pointer) = self.accessed_and_pointer_type()?;
            return Ok(pointer);
        };
        if self.eat_word("inrange") {
            self.evidence.has(Capability::InRangeIndex);
            open.marked_index = Some(index as u32);
        }
        self.ty()
    }

    #[inline(never)]
    fn close_expression(&mut self, open: &mut Open) -> Result<Value> {
        let mut path = Vec::new();
        match open.head {
            Head::Operation(Op::Cast(_)) => {
                self.expect_word("to")?;
                open.ty = Some(self.ty()?);
                self.expect(Token::CloseParen)?;
            }
            Head::ExtractValue | Head::InsertValue => self.list(Token::CloseParen, |parser| {
                path.push(parser.u32()?);
                Ok(())
            })?,
            _ => self.end_list(Token::CloseParen)?,
        }
        let mut operands = self.operands.split_off(open.start);
        let value = match (open.head, &operands[..], open.ty) {
            (Head::Operation(op), ..) => return self.operation(open, op, &operands),
            (Head::Splat, &[lane], Some(ty)) => {
                self.evidence.has(Syntax::SplatIsRead);
                return self.splat(open.at, ty, lane);
            }
            (Head::PtrAuth, &[pointer, _, ..], _) => {
                self.evidence.has(Capability::PtrAuthConstant);
                let absent = self.module.pointer_type(TypeId::I8, 0);
                let defaults = [self.module.int(TypeId::I64, 0), self.module.null(absent)];
                operands.extend(defaults.iter().skip(operands.len() - 2));
                let ty = self.module.type_of_constant(pointer);
                return self.checked_constant(open.at, ty, ConstKind::PtrAuth, &operands);
            }
            (Head::ExtractValue, &[whole], _) => {
                path.iter().try_fold(whole, |whole, &index| self.member(whole, index.into()))
            }
            (Head::InsertValue, &[whole, member], _) => {
                self.with_member(open.at, whole, &path, member)?
            }
            _ => None,
        };
        value.ok_or_else(|| self.error_at(open.at, "the operands do not fit this expression"))
    }

    fn member(&mut self, whole: Value, index: u64) -> Option<Value> {
        let count = self.module.types.member_count(self.module.type_of_constant(whole))?;
        if index < count { self.module.const_member(whole, index) } else { None }
    }

    /// `whole` with another member at the end of `path`; `None` if it has no such member.
    fn with_member(
        &mut self,
        at: usize,
        whole: Value,
        path: &[u32],
        mut new: Value,
    ) -> Result<Option<Value>> {
        let mut enclosing = vec![whole];
        for &index in path {
            let Some(member) = self.member(enclosing[enclosing.len() - 1], index.into()) else {
                return Ok(None);
            };
            enclosing.push(member);
        }
        let old = enclosing.pop().map(|old| self.module.type_of_constant(old));
        if old != Some(self.module.type_of_constant(new)) {
            return Ok(None);
        }
        for (&whole, &changed) in enclosing.iter().zip(path).rev() {
            let (ty, start) = (self.module.type_of_constant(whole), self.operands.len());
            let count = self.module.types.member_count(ty).unwrap_or(0);
            self.allowance.spend(count.try_into().unwrap_or(usize::MAX))?;
            for index in 0..count {
                let member =
                    if index == changed.into() { Some(new) } else { self.member(whole, index) };
                self.operands.extend(member);
            }
            new = self.aggregate_of_stack(at, ty, start)?;
        }
        Ok(Some(new))
    }

    fn operation(&mut self, open: &Open, mut op: Op, operands: &[Value]) -> Result<Value> {
        let types: Vec<_> = operands.iter().map(|&it| self.module.type_of_constant(it)).collect();
        let ty = match op {
            Op::Cast(_) => open.ty.unwrap_or(TypeId::VOID),
            Op::Gep { source } => {
                let shape = types.iter().rfind(|&&ty| self.module.types.lanes(ty).is_some());
                self.gep_type(source, types[0], shape.copied(), &operands[1..])
                    .ok_or_else(|| self.bad_indices(open.at, source))?
            }
            _ => self.result_type(op, &types),
        };
        let mut operands = operands.to_vec();
        if op == Op::Cast(CastOp::BitCast) && self.crosses_address_spaces(types[0], ty) {
            op = Op::Cast(CastOp::AddrSpaceCast);
            if let Some(integer) = self.integer_between_spaces(ty) {
                let kind = ConstKind::expr(Op::Cast(CastOp::PtrToInt), Flags::NONE);
                operands[0] = self.checked_constant(open.at, integer, kind, &operands)?;
                op = Op::Cast(CastOp::IntToPtr);
            }
        }
        let flags = self.fit_flags(open.at, op, ty, open.flags)?;
        // No format has a place for the flags of other expressions.
        let flags = match op {
            Op::Gep { .. } => flags,
            Op::Binary(op) if !op.is_float() => flags,
            _ => Flags::NONE,
        };
        let kind = ConstKind::Expr { op, flags, in_range: self.in_range(open, types[0]) };
        self.check_constant(open.at, ty, kind, &operands)?;
        if let Some(folded) = self.fold(open.at, kind, ty, &operands)? {
            return Ok(folded);
        }
        self.evidence.is_within(expression_releases(op), op.name());
        Ok(self.module.constants.intern(ty, kind, &operands))
    }

    /// Whether a `bitcast` is one of those that stood for `addrspacecast` before LLVM 3.4.
    pub(super) fn crosses_address_spaces(&mut self, from: TypeId, to: TypeId) -> bool {
        let spaces = [from, to].map(|ty| self.module.types.address_space(ty));
        let crosses = matches!(spaces, [Some(from), Some(to)] if from != to);
        if crosses {
            self.evidence.predates(Capability::AddrSpaceCast);
        }
        crosses
    }

    /// Such a cast kept the bits. Where `addrspacecast` would not, it goes through this type.
    pub(super) fn integer_between_spaces(&mut self, to: TypeId) -> Option<TypeId> {
        let architecture = Triple::new(&self.module.triple).architecture;
        matches!(architecture, Architecture::Nvptx | Architecture::AmdGcn)
            .then(|| self.module.types.with_scalar(to, TypeId::I64))
    }

    fn in_range(&mut self, open: &Open, pointer: TypeId) -> Option<InRange> {
        let Some((start, end)) = open.bounds else { return open.marked_index.map(InRange::Index) };
        let space = self.module.types.address_space(pointer).unwrap_or(0);
        let bits = self.layout.pointer(space).index_bits.min(u64::BITS) as u8;
        let bounds = i32::try_from(start).ok().zip(i32::try_from(end).ok());
        self.report.add(LossClass::Hint, "`inrange` of more than 2 GiB", bounds.is_none().into());
        bounds.map(|(start, end)| InRange::Bytes { bits, start, end })
    }

    /// The operands fit the operation.
    fn fold(
        &mut self,
        at: usize,
        kind: ConstKind,
        ty: TypeId,
        operands: &[Value],
    ) -> Result<Option<Value>> {
        let ConstKind::Expr { op, in_range: None, .. } = kind else { return Ok(None) };
        let first = operands[0];
        let from = self.module.type_of_constant(first);
        let number = |value| self.module.constants.as_u64(value);
        Ok(match (op, operands) {
            (Op::Cast(CastOp::BitCast), _) if from == ty => Some(first),
            (Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr), _) if self.is_zero(first) => {
                Some(self.module.null(ty))
            }
            (Op::Cast(CastOp::PtrToInt), _) => self.number_in_pointer(first, ty),
            (Op::Select, &[_, if_true, if_false]) => {
                number(first).map(|condition| if condition == 0 { if_false } else { if_true })
            }
            (Op::InsertElement, &[_, lane, index])
                if matches!(self.module.types[ty], Type::Vector { scalable: false, .. }) =>
            {
                match number(index).and_then(|index| u32::try_from(index).ok()) {
                    Some(index) => self.with_member(at, first, &[index], lane)?,
                    None => None,
                }
            }
            _ if self.module.types.int_bits(ty).is_none() => None,
            _ => self.fold_integers(op, from, operands).map(|number| self.module.int(ty, number)),
        })
    }

    /// The number in `ptrtoint (inttoptr N)`, which Zig writes for the cases of a `switch`.
    fn number_in_pointer(&self, pointer: Value, ty: TypeId) -> Option<Value> {
        let (constants, types) = (&self.module.constants, &self.module.types);
        let pointer = pointer.as_const()?;
        let ConstKind::Expr { op: Op::Cast(CastOp::IntToPtr), .. } = constants[pointer].kind else {
            return None;
        };
        let number = constants.operands(pointer)[0];
        let fits = u64::from(types.int_bits(ty)?) <= self.layout.bits(types, constants[pointer].ty);
        (fits && self.module.type_of_constant(number) == ty).then_some(number)
    }

    fn fold_integers(&self, op: Op, from: TypeId, operands: &[Value]) -> Option<i128> {
        let bits = self.module.types.int_bits(from).filter(|&bits| bits <= u64::BITS)?;
        let number = |value: &Value| self.module.constants.as_u64(*value);
        let (left, right) = (number(operands.first()?)?, number(operands.last()?)?);
        let [signed_left, signed_right] = [left, right].map(|it| i128::from(sign_extend(it, bits)));
        let [left, right] = [left, right].map(i128::from);
        let shift = (right < bits.into()).then_some(right);
        Some(match op {
            Op::Cast(CastOp::Trunc | CastOp::ZExt) => left,
            Op::Cast(CastOp::SExt) => signed_left,
            Op::Binary(BinaryOp::Add) => left + right,
            Op::Binary(BinaryOp::Sub) => left - right,
            Op::Binary(BinaryOp::Mul) => left.wrapping_mul(right),
            Op::Binary(BinaryOp::UDiv) => left.checked_div(right)?,
            Op::Binary(BinaryOp::URem) => left.checked_rem(right)?,
            Op::Binary(BinaryOp::SDiv) => signed_left.checked_div(signed_right)?,
            Op::Binary(BinaryOp::SRem) => signed_left.checked_rem(signed_right)?,
            Op::Binary(BinaryOp::Shl) => left << shift?,
            Op::Binary(BinaryOp::LShr) => left >> shift?,
            Op::Binary(BinaryOp::AShr) => signed_left >> shift?,
            Op::Binary(BinaryOp::And) => left & right,
            Op::Binary(BinaryOp::Or) => left | right,
            Op::Binary(BinaryOp::Xor) => left ^ right,
            Op::Cmp(Predicate::Eq) => (left == right).into(),
            Op::Cmp(Predicate::Ne) => (left != right).into(),
            Op::Cmp(Predicate::Ugt) => (left > right).into(),
            Op::Cmp(Predicate::Uge) => (left >= right).into(),
            Op::Cmp(Predicate::Ult) => (left < right).into(),
            Op::Cmp(Predicate::Ule) => (left <= right).into(),
            Op::Cmp(Predicate::Sgt) => (signed_left > signed_right).into(),
            Op::Cmp(Predicate::Sge) => (signed_left >= signed_right).into(),
            Op::Cmp(Predicate::Slt) => (signed_left < signed_right).into(),
            Op::Cmp(Predicate::Sle) => (signed_left <= signed_right).into(),
            _ => return None,
        })
    }
}
