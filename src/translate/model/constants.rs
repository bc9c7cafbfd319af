//! Interned constants. Globals are values of their own, so constants form no cycle.

use std::ops::Index;

use super::{
    Arena, BlockId, CastOp, Flags, GlobalId, IdTable, InternedLists, Module, Op, Span, Type,
    TypeId, Value, hash_of, id_type,
};

id_type!(
    /// A constant. Each has a larger id than its operands, so one pass in order can map them all.
    ConstId
);
id_type!(
    /// A byte string in [`Constants::bytes`].
    BytesId
);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Constant {
    pub ty: TypeId,
    pub kind: ConstKind,
    operands: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ConstKind {
    /// `null`, `zeroinitializer` or `none`; never of an integer or floating-point type.
    Null,
    Undef,
    Poison,
    /// An integer of at most 64 bits, zero-extended.
    Int(u64),
    /// A wider integer, as little-endian 64-bit words, zero-extended, with no zero word on top.
    WideInt(BytesId),
    /// The bits, low word first. The sign and exponent of `x86_fp80` are the high word; the
    /// leading double of `ppc_fp128` is the low one.
    Float([u64; 2]),
    /// A struct, array or fixed vector of its operands.
    Aggregate,
    /// An array or fixed vector of 8, 16, 32 or 64-bit integers or floats, little-endian.
    Data(BytesId),
    /// Has the operands of the instruction.
    Expr {
        op: Op,
        flags: Flags,
        in_range: Option<InRange>,
    },
    /// `[function]`
    BlockAddress(BlockId),
    /// `[function]`
    DsoLocalEquivalent,
    /// `[function]`
    NoCfi,
    /// `[pointer, key, discriminator, address discriminator, deactivation symbol?]`
    PtrAuth,
    /// Its type is a pointer.
    InlineAsm(InlineAsm),
}

impl ConstKind {
    pub fn expr(op: Op, flags: Flags) -> Self {
        Self::Expr { op, flags, in_range: None }
    }
}

/// The `inrange` of a constant `getelementptr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum InRange {
    /// Up to LLVM 18: which index is marked, from 0.
    Index(u32),
    /// From LLVM 19: offsets from the result, in integers of `bits` bits.
    Bytes { bits: u8, start: i32, end: i32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct InlineAsm {
    pub function_type: TypeId,
    pub text: BytesId,
    pub constraints: BytesId,
    pub side_effects: bool,
    pub align_stack: bool,
    pub intel_dialect: bool,
    pub can_unwind: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Constants {
    constants: Arena<ConstId, Constant>,
    operand_pool: Vec<Value>,
    table: IdTable<ConstId>,
    /// The small `i32`s and `i64`s in turn, which retyping asks for at every `getelementptr`.
    small_ints: Vec<Option<Value>>,
    pub bytes: InternedLists<BytesId, u8>,
    /// The operands and words that have been interned, repeats included.
    pub(super) work: usize,
}

impl Index<ConstId> for Constants {
    type Output = Constant;

    #[inline]
    fn index(&self, id: ConstId) -> &Constant {
        &self.constants[id]
    }
}

impl Constants {
    pub fn intern(&mut self, ty: TypeId, kind: ConstKind, operands: &[Value]) -> Value {
        self.work += operands.len();
        let hash = hash_of((ty, kind, operands));
        let same = |id| self[id].ty == ty && self[id].kind == kind && self.operands(id) == operands;
        let id = self.table.find(hash, same).unwrap_or_else(|| {
            let operands = Span::append(&mut self.operand_pool, operands);
            let id = self.constants.push(Constant { ty, kind, operands });
            self.table.insert(hash, id);
            id
        });
        id.into()
    }

    /// A constant with no operands, if it has been made.
    pub fn find(&self, ty: TypeId, kind: ConstKind) -> Option<Value> {
        let hash = hash_of((ty, kind, &[] as &[Value]));
        self.table.find(hash, |id| self[id].ty == ty && self[id].kind == kind).map(Value::from)
    }

    #[inline]
    pub fn operands(&self, id: ConstId) -> &[Value] {
        &self.operand_pool[self[id].operands.range()]
    }

    pub fn len(&self) -> usize {
        self.constants.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = ConstId> + use<> {
        self.constants.ids()
    }

    /// `None` for a global and for whatever is not constant.
    #[inline]
    pub fn kind_of(&self, value: Value) -> Option<&ConstKind> {
        value.as_const().map(|id| &self[id].kind)
    }

    /// The zero-extended value of an integer constant that fits 64 bits.
    #[inline]
    pub fn as_u64(&self, value: Value) -> Option<u64> {
        match *self.kind_of(value)? {
            ConstKind::Int(bits) => Some(bits),
            ConstKind::WideInt(words) if self.bytes[words].len() <= size_of::<u64>() => {
                Some(little_endian(&self.bytes[words]))
            }
            _ => None,
        }
    }

    /// The words of a [`ConstKind::WideInt`], the lowest first.
    pub fn words(&self, words: BytesId) -> impl ExactSizeIterator<Item = u64> {
        self.bytes[words].chunks_exact(size_of::<u64>()).map(little_endian)
    }
}

/// The number in at most eight bytes.
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// Reads the low `bits` bits, 1 to 64, as a signed number.
#[inline]
pub(crate) fn sign_extend(value: u64, bits: u32) -> i64 {
    let unused = u64::BITS.saturating_sub(bits.max(1));
    (value << unused) as i64 >> unused
}

/// Making constants. Those for numbers give a splat when the type is a vector.
impl Module {
    pub fn undef(&mut self, ty: TypeId) -> Value {
        self.constants.intern(ty, ConstKind::Undef, &[])
    }

    pub fn poison(&mut self, ty: TypeId) -> Value {
        self.constants.intern(ty, ConstKind::Poison, &[])
    }

    /// Zero, of any type.
    pub fn null(&mut self, ty: TypeId) -> Value {
        match self.types[ty] {
            Type::Int(_) | Type::Byte(_) => self.int(ty, 0),
            Type::Float(_) => self.float_bits(ty, 0),
            _ => self.constants.intern(ty, ConstKind::Null, &[]),
        }
    }

    /// `value`, sign-extended or truncated to the type.
    #[inline]
    pub fn int(&mut self, ty: TypeId, value: i128) -> Value {
        const SMALL: i128 = 256;
        let (TypeId::I32 | TypeId::I64, 0..SMALL) = (ty, value) else {
            return self.intern_int(ty, value);
        };
        let place = 2 * value as usize + usize::from(ty == TypeId::I64);
        self.constants.small_ints.get(place).copied().flatten().unwrap_or_else(|| {
            let constant = self.intern_int(ty, value);
            self.constants.small_ints.resize(2 * SMALL as usize, None);
            *self.constants.small_ints[place].insert(constant)
        })
    }

    fn intern_int(&mut self, ty: TypeId, value: i128) -> Value {
        let fill = if value < 0 { u64::MAX } else { 0 };
        self.int_from_words(ty, &[value as u64, (value >> u64::BITS) as u64], fill)
    }

    /// The integer with these words, the lowest first, and as many of `fill` as it needs above.
    pub fn int_from_words(&mut self, ty: TypeId, words: &[u64], fill: u64) -> Value {
        let scalar = self.types.scalar(ty);
        let bits = self.types.scalar_bits(scalar).unwrap_or(u64::BITS);
        let count = bits.div_ceil(u64::BITS) as usize;
        let word = |index: usize| {
            let unused = if index + 1 == count { bits.wrapping_neg() % u64::BITS } else { 0 };
            words.get(index).unwrap_or(&fill) & u64::MAX >> unused
        };
        let kind = if count == 1 {
            ConstKind::Int(word(0))
        } else {
            let stored = if fill == 0 { count.min(words.len()) } else { count };
            self.constants.work += stored;
            let used = (0..stored).rfind(|&index| word(index) != 0).map_or(0, |top| top + 1);
            let bytes: Vec<u8> = (0..used).flat_map(|index| word(index).to_le_bytes()).collect();
            ConstKind::WideInt(self.constants.bytes.intern(&bytes))
        };
        let value = self.constants.intern(scalar, kind, &[]);
        self.splat(ty, value)
    }

    /// See [`ConstKind::Float`] for the order of the bits.
    pub fn float_bits(&mut self, ty: TypeId, bits: u128) -> Value {
        let kind = ConstKind::Float([bits as u64, (bits >> u64::BITS) as u64]);
        let value = self.constants.intern(self.types.scalar(ty), kind, &[]);
        self.splat(ty, value)
    }

    /// The constant `element` in each lane of `ty`, or itself if `ty` is not a vector.
    pub fn splat(&mut self, ty: TypeId, element: Value) -> Value {
        match self.types[ty] {
            Type::Vector { len, scalable: false, .. } => {
                self.aggregate(ty, &vec![element; len as usize])
            }
            Type::Vector { .. } => {
                let (blank, zero) = (self.undef(ty), self.int(TypeId::I32, 0));
                let first = self.const_expr(Op::InsertElement, ty, &[blank, element, zero]);
                let mask_type = self.types.with_scalar(ty, TypeId::I32);
                let mask = self.null(mask_type);
                self.const_expr(Op::ShuffleVector, ty, &[first, blank, mask])
            }
            _ => element,
        }
    }

    pub fn aggregate(&mut self, ty: TypeId, members: &[Value]) -> Value {
        let kind = if members.is_empty() { ConstKind::Null } else { ConstKind::Aggregate };
        self.constants.intern(ty, kind, members)
    }

    /// A constant expression with no flags. Nothing is folded.
    pub fn const_expr(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        self.constants.intern(ty, ConstKind::expr(op, Flags::NONE), operands)
    }

    pub fn inline_asm(
        &mut self,
        function_type: TypeId,
        text: &[u8],
        constraints: &[u8],
        side_effects: bool,
    ) -> Value {
        let asm = InlineAsm {
            function_type,
            text: self.constants.bytes.intern(text),
            constraints: self.constants.bytes.intern(constraints),
            side_effects,
            align_stack: false,
            intel_dialect: false,
            can_unwind: false,
        };
        self.constants.intern(TypeId::PTR, ConstKind::InlineAsm(asm), &[])
    }

    pub fn const_cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        self.const_expr(Op::Cast(op), ty, &[value])
    }
}

/// Looking into constants.
impl Module {
    /// The sign-extended value of an integer constant of at most 64 bits.
    #[inline]
    pub fn as_i64(&self, value: Value) -> Option<i64> {
        let constant = &self.constants[value.as_const()?];
        match constant.kind {
            ConstKind::Int(bits) => Some(sign_extend(bits, self.types.scalar_bits(constant.ty)?)),
            _ => None,
        }
    }

    /// A field or element of a constant struct, array or vector, however it is stored; `None`
    /// for an expression.
    pub fn const_member(&mut self, value: Value, index: u64) -> Option<Value> {
        let id = value.as_const()?;
        let Constant { ty, kind, .. } = self.constants[id];
        let member = self.types.member(ty, index)?;
        match kind {
            ConstKind::Null => Some(self.null(member)),
            ConstKind::Undef | ConstKind::Poison => Some(self.constants.intern(member, kind, &[])),
            ConstKind::Aggregate => self.constants.operands(id).get(index as usize).copied(),
            ConstKind::Data(data) => {
                let width = self.types.scalar_bits(member)? as usize / 8;
                let bits =
                    little_endian(self.constants.bytes[data].chunks(width).nth(index as usize)?);
                Some(match self.types[member] {
                    Type::Float(_) => self.float_bits(member, bits.into()),
                    _ => self.int(member, bits.into()),
                })
            }
            _ => None,
        }
    }

    /// The number in a `getelementptr` index that selects a field: a constant, or a splat of one.
    #[inline]
    pub fn field_index(&self, index: Value) -> Option<u64> {
        let id = index.as_const()?;
        match self.constants[id].kind {
            ConstKind::Null => Some(0),
            ConstKind::Aggregate => self.constants.as_u64(*self.constants.operands(id).first()?),
            ConstKind::Data(data) => {
                self.constants.bytes[data].get(..size_of::<u32>()).map(little_endian)
            }
            _ => self.constants.as_u64(index),
        }
    }

    /// The type that a `getelementptr` over `source` points to, given all its indices.
    #[inline]
    pub fn gep_target(&self, source: TypeId, indices: &[Value]) -> Option<TypeId> {
        indices.iter().skip(1).try_fold(source, |ty, &index| match self.types[ty] {
            Type::Struct(_) => self.types.member(ty, self.field_index(index)?),
            _ => self.types.member(ty, 0),
        })
    }

    /// The global under any constant `bitcast`s and `addrspacecast`s.
    pub fn global_under_casts(&self, mut value: Value) -> Option<GlobalId> {
        while let Some(id) = value.as_const() {
            let ConstKind::Expr { op: Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast), .. } =
                self.constants[id].kind
            else {
                return None;
            };
            value = self.constants.operands(id)[0];
        }
        value.as_global()
    }
}
