//! The typed forms of constants.
//!
//! An expression has one *natural* typed form, which is cast where a use needs another type.
//! Null pointers and aggregates are simply made anew in the type that is needed.

use super::geometry::Step;
use super::rewrite::Rewriter;
use crate::translate::model::{
    Arena, CastOp, ConstId, ConstKind, Constant, FastMap, InlineAsm, Op, TypeId, Value,
};

#[derive(Default)]
pub(super) struct ConstantCache {
    /// For each constant of the opaque module; `None` for one that is made anew for each type.
    natural: Arena<ConstId, Option<Value>>,
    converted: FastMap<(Value, TypeId), Value>,
}

impl Rewriter<'_> {
    /// Finds the natural forms in order of their ids, so that those of operands are ready.
    pub fn type_constants(&mut self) {
        for id in self.module.constants.ids() {
            let natural = self.find_natural(id);
            self.constants.natural.push(natural);
        }
    }

    /// The typed form of a constant for a use that takes any type. Other values stay as they are.
    #[inline]
    pub fn natural(&mut self, value: Value) -> Value {
        match value.as_const().and_then(|id| self.constants.natural.get(id)) {
            None => value,
            Some(&Some(natural)) => natural,
            Some(None) => self.constant_as(value, self.filled(self.module.type_of_constant(value))),
        }
    }

    /// The constant or global `value` with the typed type `wanted`.
    pub fn constant_as(&mut self, value: Value, wanted: TypeId) -> Value {
        let known = value.as_const().and_then(|id| self.constants.natural.get(id));
        let natural = known.copied().unwrap_or(Some(value));
        if let Some(natural) = natural.filter(|&it| self.module.type_of_constant(it) == wanted) {
            return natural;
        }
        if let Some(&converted) = self.constants.converted.get(&(value, wanted)) {
            return converted;
        }
        let converted = self.convert(natural.unwrap_or(value), wanted);
        self.constants.converted.insert((value, wanted), converted);
        converted
    }

    fn convert(&mut self, value: Value, wanted: TypeId) -> Value {
        let Some(id) = value.as_const() else { return self.cast_constant(value, wanted) };
        let mut operands = self.module.constants.operands(id).to_vec();
        let kind = self.module.constants[id].kind;
        match kind {
            ConstKind::Null | ConstKind::Undef | ConstKind::Poison => {}
            ConstKind::Expr { op: Op::Cast(CastOp::IntToPtr), .. } => {}
            ConstKind::Expr { op: Op::Cast(CastOp::BitCast), .. }
                if self.erased(self.module.type_of_constant(operands[0]))
                    == self.erased(wanted) =>
            {
                return self.constant_as(operands[0], wanted);
            }
            ConstKind::Aggregate => {
                for (index, member) in (0..).zip(&mut operands) {
                    if let Some(ty) = self.module.types.member(wanted, index) {
                        *member = self.constant_as(*member, ty);
                    }
                }
            }
            _ => return self.cast_constant(value, wanted),
        }
        self.module.constants.intern(wanted, kind, &operands)
    }

    fn cast_constant(&mut self, value: Value, wanted: TypeId) -> Value {
        let ty = self.module.type_of_constant(value);
        let source = self.pointee(ty);
        if self.module.types.is_pointer(ty) && self.find_leading_path(source, self.pointee(wanted))
        {
            let mut operands = vec![value];
            self.append_path(source, &mut operands);
            return self.module.const_expr(Op::Gep { source }, wanted, &operands);
        }
        self.module.const_cast(CastOp::BitCast, value, wanted)
    }

    fn find_natural(&mut self, id: ConstId) -> Option<Value> {
        let Constant { ty, mut kind, .. } = self.module.constants[id];
        let operands = self.module.constants.operands(id);
        let stays = |operand: &Value| {
            operand.as_const().is_some_and(|id| self.constants.natural[id] == Some(*operand))
        };
        // One that is typed already was left behind by erasing.
        if self.erased(ty) != ty || self.filled(ty) == ty && operands.iter().all(stays) {
            return Some(id.into());
        }
        if matches!(
            kind,
            ConstKind::Null | ConstKind::Undef | ConstKind::Poison | ConstKind::Aggregate
        ) {
            return None;
        }
        let mut operands = operands.to_vec();
        let ty = match &mut kind {
            ConstKind::Expr { op: Op::Gep { source }, in_range, .. } => {
                self.constant_gep(id, source, in_range.is_some(), &mut operands)
            }
            ConstKind::Expr { op: Op::Cast(_), .. }
            | ConstKind::DsoLocalEquivalent
            | ConstKind::NoCfi => {
                operands[0] = self.natural(operands[0]);
                self.cast_result(self.module.type_of_constant(operands[0]), ty)
                    .unwrap_or(self.filled(ty))
            }
            ConstKind::BlockAddress(_) => self.filled(ty),
            ConstKind::InlineAsm(asm) => {
                return Some(self.inline_asm(*asm, ty, self.filled(asm.function_type)));
            }
            _ => {
                for operand in &mut operands {
                    let bytes = self.raw(self.module.type_of_constant(*operand));
                    *operand = self.constant_as(*operand, bytes);
                }
                self.filled(ty)
            }
        };
        Some(self.module.constants.intern(ty, kind, &operands))
    }

    /// Retypes the source and operands of a constant `getelementptr`, and gives its type.
    fn constant_gep(
        &mut self,
        id: ConstId,
        source: &mut TypeId,
        has_range: bool,
        operands: &mut Vec<Value>,
    ) -> TypeId {
        let (ty, base) = (self.module.constants[id].ty, operands[0]);
        operands.iter_mut().for_each(|operand| *operand = self.natural(*operand));
        let base_type = self.module.type_of_constant(operands[0]);
        // `inrange` counts indices, so they must stay.
        let step = Step::of(self.module, *source, ty, &operands[1..]).filter(|_| !has_range);
        let gep = self.typed_gep(
            *source,
            self.pointee(base_type),
            self.variables.constants[id],
            step,
            &operands[1..],
        );
        if gep.follows_path {
            operands.truncate(1);
            self.append_path(gep.source, operands);
        }
        let base_type = self.repoint(base_type, gep.source);
        operands[0] = self.constant_as(base, base_type);
        *source = gep.source;
        self.repoint(ty, gep.target)
    }

    /// The typed result of a cast from one pointer to another, which keeps the pointee: the
    /// SPIR-V translator allows no other change of address space.
    pub fn cast_result(&mut self, from: TypeId, opaque: TypeId) -> Option<TypeId> {
        self.module.types.address_space(from).and(self.module.types.address_space(opaque))?;
        Some(self.repoint(opaque, self.pointee(from)))
    }

    pub fn inline_asm(&mut self, asm: InlineAsm, like: TypeId, function_type: TypeId) -> Value {
        let ty = self.repoint(like, function_type);
        self.module.constants.intern(
            ty,
            ConstKind::InlineAsm(InlineAsm { function_type, ..asm }),
            &[],
        )
    }
}
