//! Integer intrinsics on the widths that libNVVM refuses.

use crate::error::Result;
use crate::translate::catalog::{Intrinsic, ids};
use crate::translate::model::BinaryOp::{Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use crate::translate::model::Predicate::{Eq, Ne, Slt, Ult};
use crate::translate::model::{BinaryOp, TypeId, Value};
use crate::translate::rewrite::{Builder, Use};

/// An intrinsic that libNVVM has for 16, 32 and 64 bits only.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    ByteSwap,
    Population,
    LeadingZeros,
    TrailingZeros,
    Checked { op: BinaryOp, signed: bool },
}

impl Operation {
    pub fn of(intrinsic: Intrinsic) -> Option<Self> {
        Some(match intrinsic {
            ids::BSWAP => Self::ByteSwap,
            ids::CTPOP => Self::Population,
            ids::CTLZ => Self::LeadingZeros,
            ids::CTTZ => Self::TrailingZeros,
            ids::SADD_WITH_OVERFLOW => Self::Checked { op: Add, signed: true },
            ids::UADD_WITH_OVERFLOW => Self::Checked { op: Add, signed: false },
            ids::SSUB_WITH_OVERFLOW => Self::Checked { op: Sub, signed: true },
            ids::USUB_WITH_OVERFLOW => Self::Checked { op: Sub, signed: false },
            ids::SMUL_WITH_OVERFLOW => Self::Checked { op: Mul, signed: true },
            ids::UMUL_WITH_OVERFLOW => Self::Checked { op: Mul, signed: false },
            _ => return None,
        })
    }

    pub fn expand(self, b: &mut Builder, call: &Use) -> Result<Value> {
        b.lane_by_lane(call.result, &call.arguments, |b, result, arguments| {
            let call = Use { result, arguments: arguments.to_vec() };
            Ok(match self {
                Self::ByteSwap => swap_bytes(b, call.take::<1>()?[0]),
                Self::Population => population(b, call.take::<1>()?[0]),
                Self::LeadingZeros => zeros(b, call.take::<2>()?[0], true),
                Self::TrailingZeros => zeros(b, call.take::<2>()?[0], false),
                Self::Checked { op, signed } => {
                    let [left, right] = call.take()?;
                    let value = b.binary(op, left, right);
                    let overflow = overflows(b, op, signed, [left, right], value);
                    b.record(result, &[value, overflow])
                }
            })
        })
    }
}

/// The 64-bit words of an integer, the lowest first, with zeros above it.
fn words(b: &mut Builder, value: Value) -> Vec<Value> {
    let starts = (0..b.bits(value)).step_by(u64::BITS as usize);
    let word = |start: u32| {
        let moved = if start == 0 { value } else { b.binary_int(LShr, value, start.into()) };
        b.resize(moved, TypeId::I64, false)
    };
    starts.map(word).collect()
}

fn swap_bytes(b: &mut Builder, value: Value) -> Value {
    let (ty, words) = (b.type_of(value), words(b, value));
    let whole_bits = words.len() as u32 * u64::BITS;
    let whole = b.module.types.int(whole_bits);
    let swapped = words.into_iter().fold(None, |higher, word| {
        let word = b.call_overloaded(ids::BSWAP, &[TypeId::I64], TypeId::I64, &[word]);
        let word = b.resize(word, whole, false);
        Some(higher.map_or(word, |higher| {
            let moved = b.binary_int(Shl, higher, u64::BITS.into());
            b.binary(Or, moved, word)
        }))
    });
    let padding = whole_bits - b.bits(value);
    let swapped = b.binary_int(LShr, swapped.unwrap_or(value), padding.into());
    b.resize(swapped, ty, false)
}

fn population(b: &mut Builder, value: Value) -> Value {
    let (ty, zero) = (b.type_of(value), b.module.int(TypeId::I64, 0));
    let total = words(b, value).into_iter().fold(zero, |total, word| {
        let count = b.call_overloaded(ids::CTPOP, &[TypeId::I64], TypeId::I64, &[word]);
        b.binary(Add, total, count)
    });
    b.resize(total, ty, false)
}

fn zeros(b: &mut Builder, value: Value, leading: bool) -> Value {
    let (ty, bits, mut words) = (b.type_of(value), b.bits(value), words(b, value));
    let padding = words.len() as u32 * u64::BITS - bits;
    let intrinsic = if leading { ids::CTLZ } else { ids::CTTZ };
    if !leading {
        words.reverse();
    }
    // From the far end, so that the nearest word with a bit set has the last say.
    let mut count = b.module.int(TypeId::I64, bits.into());
    let (last, zero_is_poison) = (words.len() - 1, b.module.int(TypeId::I1, 0));
    for (position, word) in words.into_iter().enumerate() {
        let before = (last - position) as i128 * i128::from(u64::BITS);
        let own =
            b.call_overloaded(intrinsic, &[TypeId::I64], TypeId::I64, &[word, zero_is_poison]);
        let own = b.binary_int(Add, own, before - if leading { padding.into() } else { 0 });
        let is_empty = b.cmp_int(Eq, word, 0);
        count = b.select(is_empty, count, own);
    }
    b.resize(count, ty, false)
}

fn overflows(b: &mut Builder, op: BinaryOp, signed: bool, from: [Value; 2], value: Value) -> Value {
    let [left, right] = from;
    match (op, signed) {
        (Add, false) => b.cmp(Ult, value, left),
        (Sub, false) => b.cmp(Ult, left, right),
        (Add | Sub, true) => {
            let changed = b.binary(Xor, left, value);
            let could_not = b.binary(Xor, right, if op == Add { value } else { left });
            let both = b.binary(And, changed, could_not);
            b.cmp_int(Slt, both, 0)
        }
        _ => {
            let bits = 2 * b.bits(left);
            let wide = b.int_type_like(left, bits.next_power_of_two().max(u32::BITS));
            let [left, right, value] = [left, right, value].map(|it| b.resize(it, wide, signed));
            let exact = b.binary(Mul, left, right);
            b.cmp(Ne, exact, value)
        }
    }
}
