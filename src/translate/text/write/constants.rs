//! Operands: references to values, and the constants that are spelt in place.

use super::Writer;
use super::numbers::{push_float, push_wide};
use super::pieces::{Name, Piece, Quoted, list, put, when};
use super::types::Braces;
use crate::translate::dialect::Syntax;
use crate::translate::model::{
    BlockId, ConstId, ConstKind, Flags, InRange, InlineAsm, Op, Type, TypeId, Value, ValueKind,
    little_endian, sign_extend,
};

/// An operand without its type.
impl Piece for Value {
    #[inline]
    fn put(self, writer: &mut Writer) {
        if writer.is_too_long() {
            return;
        }
        match self.kind() {
            ValueKind::Const(constant) => writer.constant(constant),
            ValueKind::Metadata(node) => put!(writer, node),
            ValueKind::Global(global) => match writer.module.globals[global].name() {
                [] => put!(writer, "@", writer.unnamed_globals.get(&global).copied()),
                name => put!(writer, "@", Name(name)),
            },
            // No reader takes this, which is better than any stand-in that one would take.
            _ => writer.out.extend_from_slice(writer.locals.get(self).unwrap_or(b"<badref>")),
        }
    }
}

/// An operand after its type.
#[derive(Clone, Copy)]
pub(super) struct Typed(pub Value);

impl Piece for Typed {
    #[inline]
    fn put(self, writer: &mut Writer) {
        put!(writer, writer.type_of(self.0), " ", self.0);
    }
}

#[inline]
pub(super) fn typed_list(values: &[Value]) -> impl Piece {
    list(values.iter().copied().map(Typed))
}

/// The bits of an integer or floating-point number of the given type.
struct Number(TypeId, [u64; 2]);

impl Piece for Number {
    #[inline]
    fn put(self, writer: &mut Writer) {
        let Self(ty, bits @ [low, _]) = self;
        match writer.module.types[ty] {
            Type::Int(1) => put!(writer, if low == 0 { "false" } else { "true" }),
            Type::Int(width) | Type::Byte(width) => put!(writer, sign_extend(low, width)),
            Type::Float(kind) => push_float(&mut writer.out, kind, bits),
            _ => put!(writer, low),
        }
    }
}

/// Each flag that is set, after a space.
impl Piece for Flags {
    #[inline]
    fn put(mut self, writer: &mut Writer) {
        for &(flags, keyword) in &Flags::KEYWORDS {
            if self.is_empty() {
                break;
            }
            if self.contains(flags) {
                self = self.without(flags);
                put!(writer, " ", keyword);
            }
        }
    }
}

impl Writer<'_> {
    #[inline]
    pub(super) fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.body, value)
    }

    fn constant(&mut self, id: ConstId) {
        let (types, constants) = (&self.module.types, &self.module.constants);
        let (ty, operands) = (constants[id].ty, constants.operands(id));
        match constants[id].kind {
            ConstKind::Int(bits) => put!(self, Number(ty, [bits, 0])),
            ConstKind::Float(bits) => put!(self, Number(ty, bits)),
            ConstKind::WideInt(words) => {
                let bits = types.scalar_bits(ty).unwrap_or(u64::BITS);
                push_wide(&mut self.out, constants.words(words), bits);
            }
            ConstKind::Null => match types[ty] {
                Type::Pointer { .. } => put!(self, "null"),
                Type::Token => put!(self, "none"),
                _ => put!(self, "zeroinitializer"),
            },
            ConstKind::Undef => put!(self, "undef"),
            ConstKind::Poison => put!(self, "poison"),
            ConstKind::Aggregate => self.aggregate(ty, operands),
            ConstKind::Data(bytes) => self.data(ty, &constants.bytes[bytes]),
            ConstKind::Expr { op, flags, in_range } => self.expression(op, flags, in_range, id),
            ConstKind::BlockAddress(block) => self.block_address(operands[0], block),
            ConstKind::DsoLocalEquivalent => put!(self, "dso_local_equivalent ", operands[0]),
            ConstKind::NoCfi => put!(self, "no_cfi ", operands[0]),
            ConstKind::PtrAuth => self.signed_pointer(operands),
            ConstKind::InlineAsm(asm) => self.inline_asm(asm),
        }
    }

    fn aggregate(&mut self, ty: TypeId, members: &[Value]) {
        let typed = members.iter().copied().map(Typed);
        if let Some(ty) = self.module.types.as_struct(ty) {
            return put!(self, Braces { packed: ty.packed, members: typed });
        }
        if self.module.types.lanes(ty).is_some()
            && self.starts_with_brace(self.module.types.scalar(ty))
        {
            return self.vector_by_insertion(ty, members);
        }
        let first = members.first().and_then(|&first| self.module.constants.kind_of(first));
        let is_number =
            matches!(first, Some(ConstKind::Int(_) | ConstKind::WideInt(_) | ConstKind::Float(_)));
        self.sequence(ty, typed, || is_number && members.iter().all(|&other| other == members[0]));
    }

    /// After a `<`, a `{` would begin a packed struct. Readers fold this spelling to the vector.
    fn vector_by_insertion(&mut self, ty: TypeId, members: &[Value]) {
        members.iter().for_each(|_| put!(self, "insertelement (", ty, " "));
        put!(self, "undef");
        for (lane, &member) in members.iter().enumerate() {
            put!(self, ", ", Typed(member), ", i32 ", lane, ")");
        }
    }

    fn data(&mut self, ty: TypeId, bytes: &[u8]) {
        let types = &self.module.types;
        let element = types.member(ty, 0).unwrap_or(TypeId::I8);
        if element == TypeId::I8 && types.lanes(ty).is_none() {
            return put!(self, "c", Quoted(bytes));
        }
        let width = types.scalar_bits(element).unwrap_or(u8::BITS).div_ceil(u8::BITS) as usize;
        let chunks = bytes.chunks_exact(width);
        let typed =
            chunks.clone().map(|bits| (element, " ", Number(element, [little_endian(bits), 0])));
        self.sequence(ty, typed, || chunks.clone().all(|other| other == &bytes[..width]));
    }

    /// An array or a vector.
    fn sequence(
        &mut self,
        ty: TypeId,
        mut elements: impl Iterator<Item: Piece>,
        is_one_number: impl FnOnce() -> bool,
    ) {
        if self.module.types.lanes(ty).is_none() {
            put!(self, "[", list(elements), "]");
        } else if self.has(Syntax::Splat) && is_one_number() {
            put!(self, "splat (", elements.next(), ")");
        } else {
            put!(self, "<", list(elements), ">");
        }
    }

    fn expression(&mut self, op: Op, flags: Flags, in_range: Option<InRange>, id: ConstId) {
        if let Some(lane) = self.scalable_splat(op, id).filter(|_| self.has(Syntax::Splat)) {
            return put!(self, "splat (", Typed(lane), ")");
        }
        put!(self, op.name(), flags);
        if let Op::Cmp(predicate) = op {
            put!(self, " ", predicate.name());
        }
        if let Some(InRange::Bytes { start, end, .. }) = in_range {
            put!(self, " inrange(", i64::from(start), ", ", i64::from(end), ")");
        }
        put!(self, " (", op.explicit_type().and_then(|ty| self.explicit_type(ty)));
        let marked = match in_range {
            Some(InRange::Index(index)) => Some(index as usize + 1),
            _ => None,
        };
        let operands = self.module.constants.operands(id).iter().enumerate();
        put!(
            self,
            list(operands.map(|(at, &value)| (when(marked == Some(at), "inrange "), Typed(value))))
        );
        let result = self.module.constants[id].ty;
        put!(self, when(matches!(op, Op::Cast(_)), (" to ", result)), ")");
    }

    /// The number that a shuffle puts in every lane of a scalable vector.
    fn scalable_splat(&self, op: Op, id: ConstId) -> Option<Value> {
        let (types, constants) = (&self.module.types, &self.module.constants);
        let (Op::ShuffleVector, &[first, _, mask]) = (op, constants.operands(id)) else {
            return None;
        };
        let first = first.as_const()?;
        let (ConstKind::Expr { op: Op::InsertElement, .. }, &[_, lane, index]) =
            (constants[first].kind, constants.operands(first))
        else {
            return None;
        };
        let is_number = matches!(
            constants.kind_of(lane),
            Some(ConstKind::Int(1..) | ConstKind::WideInt(_) | ConstKind::Float([1..=u64::MAX, _]))
        );
        let is_splat = types.shape(constants[id].ty)?.1
            && constants.kind_of(mask) == Some(&ConstKind::Null)
            && constants.as_u64(index) == Some(0);
        (is_splat && is_number).then_some(lane)
    }

    /// The type that a `load` or `getelementptr` names before its operands.
    #[inline]
    pub(super) fn explicit_type(&self, ty: TypeId) -> Option<(TypeId, &'static str)> {
        when(self.has(Syntax::ExplicitTypes), (ty, ", "))
    }

    fn block_address(&mut self, function: Value, block: BlockId) {
        let global = self.module.global_under_casts(function);
        let label = global.and_then(|global| self.taken_labels.get(global, block));
        let label = label.unwrap_or_default().to_vec();
        put!(self, "blockaddress(", global.map(Value::from), ", %", Name(&label), ")");
    }

    /// The operands after the key are left out where they are null.
    fn signed_pointer(&mut self, mut operands: &[Value]) {
        let is_null = |value| {
            matches!(
                self.module.constants.kind_of(value),
                Some(ConstKind::Null | ConstKind::Int(0))
            )
        };
        while let [rest @ .., last] = operands
            && rest.len() >= 2
            && is_null(*last)
        {
            operands = rest;
        }
        put!(self, "ptrauth (", typed_list(operands), ")");
    }

    fn inline_asm(&mut self, asm: InlineAsm) {
        let bytes = &self.module.constants.bytes;
        put!(
            self,
            "asm ",
            when(asm.side_effects, "sideeffect "),
            when(asm.align_stack, "alignstack ")
        );
        put!(self, when(asm.intel_dialect, "inteldialect "), when(asm.can_unwind, "unwind "));
        put!(self, Quoted(&bytes[asm.text]), ", ", Quoted(&bytes[asm.constraints]));
    }
}
