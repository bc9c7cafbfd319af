//! Integers of more than 128 bits, which old code generators cannot divide or convert.

use crate::error::Result;
use crate::translate::catalog::{Architecture, Releases, releases};
use crate::translate::dialect::Construct;
use crate::translate::model::BinaryOp::{Add, LShr, Or, SDiv, SRem, Shl, Sub, UDiv, Xor};
use crate::translate::model::Predicate::{Eq, Slt, Uge};
use crate::translate::model::{BinaryOp, TypeId, Value};
use crate::translate::rewrite::Builder;

const ANY_WIDTH: Releases = releases!(16);

impl Builder<'_, '_> {
    /// Whether the input's release could divide and convert this type, and the dialect cannot.
    #[inline]
    pub(super) fn is_too_wide(&self, ty: TypeId) -> bool {
        self.type_bits(ty) > i128::BITS && self.target.falls_short_of(ANY_WIDTH)
    }

    /// The runtime libraries of 32-bit targets cannot even divide 128 bits.
    #[inline]
    pub(super) fn is_too_wide_to_divide(&self, ty: TypeId) -> bool {
        let is_narrow =
            matches!(self.target.triple.architecture, Architecture::X86 | Architecture::Arm);
        let lacks_helper =
            is_narrow && self.type_bits(ty) > i64::BITS && self.target.falls_short_of(ANY_WIDTH);
        lacks_helper || self.is_too_wide(ty)
    }

    /// Refuses the current instruction, a conversion to or from a float, if it is too wide.
    pub(super) fn check_conversion(&self) -> Result<()> {
        let types = [self.body[self.current()].ty, self.type_of(self.operand(0))];
        if !types.into_iter().any(|ty| self.is_too_wide(ty)) {
            return Ok(());
        }
        let name = "a conversion between a float and an integer of more than 128 bits";
        self.target.require(Construct { name, releases: ANY_WIDTH })
    }

    /// A quotient or a remainder by long division.
    pub(super) fn divide(&mut self, op: BinaryOp, operands: [Value; 2]) -> Result<Value> {
        self.lane_by_lane(self.type_of(operands[0]), &operands, |b, _, lane| {
            let wants_quotient = matches!(op, UDiv | SDiv);
            if !matches!(op, SDiv | SRem) {
                return b.divide_sizes(lane[0], lane[1], wants_quotient);
            }
            let [(left, left_sign), (right, right_sign)] = [lane[0], lane[1]].map(|value| {
                let negative = b.cmp_int(Slt, value, 0);
                (b.negate_if(negative, value), negative)
            });
            let size = b.divide_sizes(left, right, wants_quotient)?;
            let negative =
                if wants_quotient { b.binary(Xor, left_sign, right_sign) } else { left_sign };
            Ok(b.negate_if(negative, size))
        })
    }

    fn negate_if(&mut self, condition: Value, value: Value) -> Value {
        let zero = self.int_like(value, 0);
        let negated = self.binary(Sub, zero, value);
        self.select(condition, negated, value)
    }

    /// Each round moves a bit of the dividend into the remainder, and the quotient's into its place.
    fn divide_sizes(&mut self, left: Value, right: Value, wants_quotient: bool) -> Result<Value> {
        let (ty, bits) = (self.type_of(left), i128::from(self.bits(left)));
        let state_type = self.module.types.literal_struct(&[ty, ty, TypeId::I32], false);
        let zeros = [ty, TypeId::I32].map(|ty| self.module.int(ty, 0));
        let first = self.record(state_type, &[left, zeros[0], zeros[1]]);
        let mut outcome = left;
        self.repeat(first, |b, state| {
            let [digits, rest, round] = [0, 1, 2].map(|field| b.extract_value(state, &[field]));
            let (top, rest) = (b.binary_int(LShr, digits, bits - 1), b.binary_int(Shl, rest, 1));
            let rest = b.binary(Or, rest, top);
            let (fits, less) = (b.cmp(Uge, rest, right), b.binary(Sub, rest, right));
            let (digit, digits) = (b.resize(fits, ty, false), b.binary_int(Shl, digits, 1));
            let (digits, rest) = (b.binary(Or, digits, digit), b.select(fits, less, rest));
            outcome = if wants_quotient { digits } else { rest };
            let round = b.binary_int(Add, round, 1);
            Ok((b.record(state_type, &[digits, rest, round]), b.cmp_int(Eq, round, bits)))
        })?;
        Ok(outcome)
    }
}
