//! The rules that say which operands an instruction or constant may have. Passes rely on
//! them and check nothing again.

use super::types::is_storable;
use crate::error::{Error, ErrorKind, Result};
use crate::translate::catalog::Release;
use crate::translate::dialect::{Capability, Row, Syntax};
use crate::translate::model::{
    Body, Call, CastOp, ConstKind, InstId, Module, Op, RmwOp, Type, TypeId, Types, Value,
    ValueKind, limits,
};

/// Whether a constant or global may stand anywhere: inline assembly can only be called, and the
/// declarations of debug intrinsics are gone.
#[inline]
pub(crate) fn is_plain_operand(module: &Module, value: Value) -> bool {
    match value.kind() {
        ValueKind::Global(id) => !module.globals[id].is_removed(),
        ValueKind::Const(id) => !matches!(module.constants[id].kind, ConstKind::InlineAsm(_)),
        _ => true,
    }
}

#[cold]
pub(super) fn misfit(module: &Module, what: &str, ty: TypeId, operands: &[TypeId]) -> Error {
    const SHOWN: usize = 6;
    let shown: Vec<_> =
        operands.iter().take(SHOWN).map(|&ty| module.types.display(ty).to_string()).collect();
    let message = format!(
        "the operands ({}) do not fit `{what}` with the type `{}`",
        shown.join(", "),
        module.types.display(ty)
    );
    Error::new(ErrorKind::Parse, message)
}

/// `release` is the oldest whose forms the module may hold.
pub(crate) fn check_constant(
    module: &Module,
    release: Release,
    ty: TypeId,
    kind: ConstKind,
    values: &[Value],
) -> Result<()> {
    let types = &module.types;
    let type_of = |&value: &Value| module.type_of_constant(value);
    let operands = || values.iter().map(type_of).collect::<Vec<_>>();
    let of_global = values.first().is_some_and(|value| value.as_global().is_some());
    let (what, fits) = match kind {
        ConstKind::Expr { op, .. } => (
            op.name(),
            Rules { module, release, types, values, operands: &operands(), ty }.expression(&op),
        ),
        ConstKind::Aggregate => {
            let fixed = !matches!(types[ty], Type::Vector { scalable: true, .. });
            let members = (0..)
                .zip(values)
                .all(|(index, member)| types.member(ty, index) == Some(type_of(member)));
            (
                "aggregate",
                fixed
                    && members
                    && !values.is_empty()
                    && types.member_count(ty) == Some(values.len() as u64),
            )
        }
        ConstKind::BlockAddress(_) => ("blockaddress", of_global && types.is_pointer(ty)),
        ConstKind::PtrAuth => {
            let operands = operands();
            let fits = matches!(operands[..], [pointer, TypeId::I32, TypeId::I64, _] | [pointer, TypeId::I32, TypeId::I64, _, _] if pointer == ty);
            (
                "ptrauth",
                fits && types.is_pointer(ty)
                    && operands[3..].iter().all(|&ty| types.is_pointer(ty)),
            )
        }
        _ => ("reference to a function", of_global && operands() == [ty]),
    };
    if !fits || !values.iter().all(|&value| is_plain_operand(module, value)) {
        return Err(misfit(module, what, ty, &operands()));
    }
    Ok(())
}

/// Checks an instruction whose operands are plain and have the types `operands`, in a function
/// that returns `result`.
#[inline]
pub(crate) fn check(
    module: &Module,
    release: Release,
    body: &Body,
    id: InstId,
    result: TypeId,
    operands: &[TypeId],
) -> Result<()> {
    let (inst, values) = (&body[id], body.operands(id));
    let rules = Rules { module, release, types: &module.types, values, operands, ty: inst.ty };
    if !rules.instruction(body, id, result) {
        return Err(misfit(module, inst.op.name(), inst.ty, operands));
    }
    Ok(())
}

/// One operation: its operands, their types and the type of its result.
struct Rules<'a> {
    module: &'a Module,
    release: Release,
    types: &'a Types,
    values: &'a [Value],
    operands: &'a [TypeId],
    ty: TypeId,
}

impl Rules<'_> {
    fn is_int(&self, ty: TypeId) -> bool {
        self.types.int_bits(self.types.scalar(ty)).is_some()
    }

    fn is_float(&self, ty: TypeId) -> bool {
        self.types.float_kind(self.types.scalar(ty)).is_some()
    }

    fn points_to(&self, pointer: TypeId, accessed: TypeId) -> bool {
        matches!(self.types[pointer], Type::Pointer { pointee, .. } if pointee.is_none_or(|pointee| pointee == accessed))
    }

    fn accesses(&self, pointer: TypeId, accessed: TypeId) -> bool {
        self.points_to(pointer, accessed) && is_storable(&self.types[accessed])
    }

    /// The operations that constants have too.
    #[inline(always)]
    fn expression(&self, op: &Op) -> bool {
        let (types, ty) = (self.types, self.ty);
        match (op, self.operands) {
            (Op::Gep { source }, &[base, ref indices @ ..]) => self.gep(*source, base, indices),
            (Op::Binary(op), &[left, right]) => {
                left == ty
                    && right == ty
                    && if op.is_float() { self.is_float(ty) } else { self.is_int(ty) }
            }
            (Op::FNeg, &[value]) => value == ty && self.is_float(ty),
            (Op::Cast(op), &[value]) => self.cast(*op, value),
            (Op::Cmp(predicate), &[left, right]) => {
                let comparable = if predicate.is_float() {
                    self.is_float(left)
                } else {
                    self.is_int(left) || types.address_space(left).is_some()
                };
                comparable
                    && left == right
                    && types.scalar(ty) == TypeId::I1
                    && self.types.shape(ty) == self.types.shape(left)
            }
            (Op::Select, &[condition, left, right]) => {
                let by_lane = types.scalar(condition) == TypeId::I1
                    && self.types.shape(condition) == self.types.shape(ty);
                left == ty && right == ty && (condition == TypeId::I1 || by_lane)
            }
            (Op::ExtractElement, &[vector, index]) => self.lane(vector, ty, index),
            (Op::InsertElement, &[vector, element, index]) => {
                vector == ty && self.lane(vector, element, index)
            }
            (Op::ShuffleVector, &[left, right, mask]) => {
                let is_mask = self.values[2].as_const().is_some()
                    && types.scalar(mask) == TypeId::I32
                    && self.types.shape(mask).is_some();
                is_mask
                    && left == right
                    && self.types.shape(left).is_some()
                    && types.scalar(left) == types.scalar(ty)
                    && self.types.shape(mask) == self.types.shape(ty)
            }
            _ => false,
        }
    }

    fn lane(&self, vector: TypeId, element: TypeId, index: TypeId) -> bool {
        self.types.shape(vector).is_some()
            && self.types.scalar(vector) == element
            && self.types.int_bits(index).is_some()
    }

    #[inline]
    fn gep(&self, source: TypeId, base: TypeId, indices: &[TypeId]) -> bool {
        let (types, shape) = (self.types, self.types.shape(self.ty));
        let in_shape = |ty| self.types.shape(ty).is_none_or(|own| Some(own) == shape);
        let Some(target) = self.module.gep_target(source, &self.values[1..]) else { return false };
        if base == TypeId::PTR && self.ty == base {
            return is_storable(&types[source])
                && indices.iter().all(|&index| types.int_bits(index).is_some());
        }
        self.accesses(types.scalar(base), source)
            && self.points_to(types.scalar(self.ty), target)
            && types.address_space(base) == types.address_space(self.ty)
            && in_shape(base)
            && indices.iter().all(|&index| self.is_int(index) && in_shape(index))
            && (shape.is_none()
                || self.operands.iter().any(|&operand| self.types.shape(operand).is_some()))
    }

    fn cast(&self, op: CastOp, from: TypeId) -> bool {
        let (types, to) = (self.types, self.ty);
        let (source, target) = (&types[types.scalar(from)], &types[types.scalar(to)]);
        let same_shape = self.types.shape(from) == self.types.shape(to);
        use {CastOp::*, Type::*};
        match (op, source, target) {
            (Trunc, Int(from), Int(to)) => same_shape && from > to,
            (ZExt | SExt, Int(from), Int(to)) => same_shape && from < to,
            (FpTrunc, Float(from), Float(to)) => same_shape && from.bits() > to.bits(),
            (FpExt, Float(from), Float(to)) => same_shape && from.bits() < to.bits(),
            (FpToUi | FpToSi, Float(_), Int(_))
            | (UiToFp | SiToFp, Int(_), Float(_))
            | (PtrToInt | PtrToAddr, Pointer { .. }, Int(_))
            | (IntToPtr, Int(_), Pointer { .. }) => same_shape,
            (AddrSpaceCast, Pointer { .. }, Pointer { .. }) => {
                same_shape && types.address_space(from) != types.address_space(to)
            }
            (BitCast, Pointer { .. }, Pointer { .. }) => {
                let may_cross = !Capability::AddrSpaceCast.releases().contains(self.release);
                (may_cross || types.address_space(from) == types.address_space(to))
                    && types.lanes(from).unwrap_or(1) == types.lanes(to).unwrap_or(1)
            }
            (BitCast, Pointer { .. }, Byte(_)) | (BitCast, Byte(_), Pointer { .. }) => true,
            (BitCast, Target(_), Target(_)) => from == to,
            (BitCast, ..) => self.bits(from).is_some_and(|bits| Some(bits) == self.bits(to)),
            _ => false,
        }
    }

    /// The size of a type that `bitcast` takes, and whether it scales.
    fn bits(&self, ty: TypeId) -> Option<(u64, bool)> {
        let (lanes, scalable) = self.types.shape(ty).unwrap_or((1, false));
        let each = match self.types[ty] {
            Type::X86Mmx => 64,
            Type::X86Amx => 8192,
            _ => self.types.scalar_bits(self.types.scalar(ty))?,
        };
        Some((u64::from(each) * u64::from(lanes), scalable))
    }

    #[inline]
    fn instruction(&self, body: &Body, id: InstId, result: TypeId) -> bool {
        let (types, ty, op) = (self.types, self.ty, &body[id].op);
        let is_value = || is_storable(&types[ty]) || ty == TypeId::TOKEN;
        match (op, self.operands) {
            (Op::Load(access), &[pointer]) => {
                self.accesses(pointer, ty) && (!access.is_atomic() || self.can_be_atomic(ty))
            }
            (Op::Store(access), &[pointer, value]) => {
                self.accesses(pointer, value) && (!access.is_atomic() || self.can_be_atomic(value))
            }
            (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), _) => {
                self.call(op, &body[*call])
            }
            (Op::Br | Op::Unreachable | Op::Resume | Op::Fence { .. }, _) => true,
            (Op::CondBr, &[condition, ..]) => condition == TypeId::I1,
            (Op::Ret, returned) => returned.first().copied().unwrap_or(TypeId::VOID) == result,
            (Op::Phi, incoming) => {
                is_value() && incoming.iter().step_by(2).all(|&value| value == ty)
            }
            (Op::Debug(record), _) => {
                !body.debug_records[*record].arg_list
                    || !self.operands[..self.operands.len().saturating_sub(1)]
                        .contains(&TypeId::METADATA)
            }
            (Op::Alloca { allocated, .. }, &[count]) => {
                is_storable(&types[*allocated]) && types.int_bits(count).is_some()
            }
            (Op::Switch, &[value, ..]) => {
                let is_number = |case| {
                    matches!(
                        self.module.constants.kind_of(case),
                        Some(ConstKind::Int(_) | ConstKind::WideInt(_))
                    )
                };
                let mut cases = self.values.iter().zip(self.operands).skip(2).step_by(2);
                types.int_bits(value).is_some()
                    && cases.all(|(&case, &ty)| ty == value && is_number(case))
            }
            (Op::IndirectBr, &[address, ..]) => types.is_pointer(address),
            (Op::VaArg, &[list]) => types.is_pointer(list) && is_value(),
            (Op::Freeze, &[value]) => value == ty,
            (Op::ExtractValue(path), &[aggregate]) => {
                self.member(aggregate, &body.indices[*path]) == Some(ty)
            }
            (Op::InsertValue(path), &[aggregate, member]) => {
                aggregate == ty && self.member(ty, &body.indices[*path]) == Some(member)
            }
            (Op::CmpXchg { .. }, &[pointer, expected, new]) => {
                self.accesses(pointer, new)
                    && expected == new
                    && (types.member(ty, 0) == Some(new)
                        || ty == new && !Syntax::CmpXchgPair.releases().contains(self.release))
                    && self.can_be_atomic(new)
            }
            (Op::AtomicRmw { op, .. }, &[pointer, value]) => {
                self.accesses(pointer, ty)
                    && value == ty
                    && self.can_be_atomic(ty)
                    && self.atomic_operand(*op)
            }
            (Op::LandingPad { .. }, _) => {
                is_value() && self.values.iter().all(|clause| clause.is_constant())
            }
            (Op::CatchRet, operands) => operands == [TypeId::TOKEN, TypeId::LABEL],
            (Op::CleanupRet, operands) => {
                matches!(operands, [TypeId::TOKEN] | [TypeId::TOKEN, TypeId::LABEL])
            }
            (Op::CatchPad | Op::CleanupPad | Op::CatchSwitch { .. }, &[parent, ..]) => {
                parent == TypeId::TOKEN
            }
            _ => self.expression(op),
        }
    }

    /// Later stages treat such a value as one integer.
    fn can_be_atomic(&self, ty: TypeId) -> bool {
        let is_one_integer = |(bits, _): (u64, bool)| bits <= limits::INTEGER_BITS;
        self.types.address_space(ty).is_some() || self.bits(ty).is_some_and(is_one_integer)
    }

    fn atomic_operand(&self, op: RmwOp) -> bool {
        use RmwOp::*;
        match op {
            Xchg => true,
            FAdd | FSub | FMax | FMin | FMaximum | FMinimum | FMaximumNum | FMinimumNum => {
                self.is_float(self.ty)
            }
            _ => self.is_int(self.ty),
        }
    }

    fn member(&self, aggregate: TypeId, path: &[u32]) -> Option<TypeId> {
        path.first()?;
        path.iter().try_fold(aggregate, |ty, &index| {
            let exists =
                self.types.is_aggregate(ty) && u64::from(index) < self.types.member_count(ty)?;
            self.types.member(ty, index.into()).filter(|_| exists)
        })
    }

    fn call(&self, op: &Op, call: &Call) -> bool {
        let Some(signature) = self.types.as_function(call.function_type) else { return false };
        let arguments = self.operands[1..].iter().zip(&self.values[1..]);
        let fits = |(&param, (&ty, value)): (&TypeId, (&TypeId, &Value))| match param {
            TypeId::METADATA => value.as_block().is_none(),
            // Every block among the operands of a terminator is taken for a successor.
            TypeId::LABEL => !op.is_terminator(),
            _ => ty == param,
        };
        let callee = self.values[0].as_global().map(|id| &self.module.globals[id]);
        callee.is_none_or(|it| it.value_type == call.function_type || !it.is_intrinsic())
            && self.points_to(self.operands[0], call.function_type)
            && signature.params.iter().zip(arguments).all(fits)
    }
}
