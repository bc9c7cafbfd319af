//! Shorthands over the [`Editor`] for writing expansions. They take scalars and vectors alike.

use std::ops::{Deref, DerefMut};

use super::Editor;
use crate::error::{Error, Result, fail};
use crate::translate::dialect::Target;
use crate::translate::model::{BinaryOp, CastOp, GlobalId, Op, Predicate, Type, TypeId, Value};

/// An editor that knows the dialect, so that it uses only the intrinsics that this has.
pub(crate) struct Builder<'a, 'e> {
    editor: &'a mut Editor<'e>,
    pub target: &'a Target,
}

impl<'e> Deref for Builder<'_, 'e> {
    type Target = Editor<'e>;

    fn deref(&self) -> &Editor<'e> {
        self.editor
    }
}

impl DerefMut for Builder<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.editor
    }
}

impl<'a, 'e> Builder<'a, 'e> {
    pub fn new(editor: &'a mut Editor<'e>, target: &'a Target) -> Self {
        Self { editor, target }
    }

    /// Defers the refusal of the current instruction, which is in `function`, and takes the
    /// instruction out so that no later pass refuses it again in other words.
    #[cold]
    pub fn give_up(&mut self, function: GlobalId, error: Error) -> Result<()> {
        self.target.defer(self.module, function, error)?;
        let inst = self.body[self.current()];
        match inst.ty {
            _ if inst.op.is_terminator() || self.module.types[inst.ty] == Type::Token => {}
            TypeId::VOID => self.remove(),
            ty => {
                let nothing = self.module.undef(ty);
                self.replace(nothing);
            }
        }
        Ok(())
    }
}

/// Numbers.
impl Builder<'_, '_> {
    /// The width of a value, or of its lanes.
    pub fn bits(&self, value: Value) -> u32 {
        self.type_bits(self.type_of(value))
    }

    pub fn type_bits(&self, ty: TypeId) -> u32 {
        let types = &self.module.types;
        types.scalar_bits(types.scalar(ty)).unwrap_or(1)
    }

    /// Integers of `bits` bits, in as many lanes as `like` has.
    pub fn int_type_like(&mut self, like: Value, bits: u32) -> TypeId {
        let (shape, scalar) = (self.type_of(like), self.module.types.int(bits));
        self.module.types.with_scalar(shape, scalar)
    }

    pub fn int_like(&mut self, like: Value, number: i128) -> Value {
        let ty = self.type_of(like);
        self.module.int(ty, number)
    }

    /// The least and the greatest integer of a type.
    pub fn limits(&mut self, ty: TypeId, signed: bool) -> [Value; 2] {
        if !signed {
            return [0, -1].map(|number| self.module.int(ty, number));
        }
        let sign = self.type_bits(ty) - 1;
        let mut least = vec![0u64; (sign / u64::BITS) as usize];
        least.push(1 << (sign % u64::BITS));
        let greatest: Vec<u64> = least.iter().map(|word| word.wrapping_sub(1)).collect();
        [least, greatest].map(|words| self.module.int_from_words(ty, &words, 0))
    }

    /// `value op number`
    pub fn binary_int(&mut self, op: BinaryOp, value: Value, number: i128) -> Value {
        let number = self.int_like(value, number);
        self.binary(op, value, number)
    }

    pub fn cmp_int(&mut self, predicate: Predicate, value: Value, number: i128) -> Value {
        let number = self.int_like(value, number);
        self.cmp(predicate, value, number)
    }

    /// `left predicate right ? left : right`
    pub fn pick(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let holds = self.cmp(predicate, left, right);
        self.select(holds, left, right)
    }

    /// Extends or truncates an integer, if it is not of that type already.
    pub fn resize(&mut self, value: Value, ty: TypeId, signed: bool) -> Value {
        match self.bits(value).cmp(&self.type_bits(ty)) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.cast(CastOp::Trunc, value, ty),
            _ => self.cast(if signed { CastOp::SExt } else { CastOp::ZExt }, value, ty),
        }
    }

    /// The same bits as another type; one of the two may be a pointer.
    pub fn reinterpret(&mut self, value: Value, ty: TypeId) -> Value {
        let from = self.type_of(value);
        let is_pointer = |ty| self.module.types.address_space(ty).is_some();
        match (is_pointer(from), is_pointer(ty)) {
            _ if from == ty => value,
            (true, false) => self.cast(CastOp::PtrToInt, value, ty),
            (false, true) => self.cast(CastOp::IntToPtr, value, ty),
            _ => self.cast(CastOp::BitCast, value, ty),
        }
    }

    /// The integer type that is as wide as the whole of `ty`.
    pub fn int_type_for(&mut self, ty: TypeId) -> TypeId {
        let bits = self.target.layout.bits(&self.module.types, ty);
        self.module.types.int(bits as u32)
    }

    /// A pointer `index` elements on.
    pub fn offset(&mut self, element: TypeId, pointer: Value, index: Value) -> Value {
        let ty = self.type_of(pointer);
        self.emit(Op::Gep { source: element }, ty, &[pointer, index])
    }

    /// A stack slot in the entry block.
    pub fn slot(&mut self, ty: TypeId) -> Value {
        let layout = &self.target.layout;
        let (align, space) = (layout.align(&self.module.types, ty), layout.alloca_address_space);
        self.entry_alloca(ty, Some(align), space)
    }
}

/// Vectors and structs.
impl Builder<'_, '_> {
    /// The length of a fixed vector.
    pub fn lanes(&self, ty: TypeId) -> Option<u32> {
        match self.module.types[ty] {
            Type::Vector { len, scalable: false, .. } => Some(len),
            _ => None,
        }
    }

    /// The lanes of `left` and then `right`, picked by number.
    pub fn shuffle(
        &mut self,
        left: Value,
        right: Value,
        picks: impl Iterator<Item = u32>,
    ) -> Value {
        let picks: Vec<_> = picks.map(|lane| self.module.int(TypeId::I32, lane.into())).collect();
        let element = self.module.types.scalar(self.type_of(left));
        let [mask_type, ty] =
            [TypeId::I32, element].map(|e| self.module.types.vector(e, picks.len() as u32));
        let mask = self.module.aggregate(mask_type, &picks);
        self.emit(Op::ShuffleVector, ty, &[left, right, mask])
    }

    /// A struct of type `ty` with these fields.
    pub fn record(&mut self, ty: TypeId, fields: &[Value]) -> Value {
        let blank = self.module.undef(ty);
        (0..)
            .zip(fields)
            .fold(blank, |record, (at, &field)| self.insert_value(record, field, &[at]))
    }

    /// Makes a vector, or a struct of vectors, of type `result` by calling `each` with the type of
    /// one lane's result and that lane of the arguments. Scalar arguments go to every lane.
    pub fn lane_by_lane(
        &mut self,
        result: TypeId,
        arguments: &[Value],
        mut each: impl FnMut(&mut Self, TypeId, &[Value]) -> Result<Value>,
    ) -> Result<Value> {
        let fields = self.module.types.as_struct(result).map(|record| record.fields.to_vec());
        let vectors = fields.clone().unwrap_or_else(|| vec![result]);
        let Some(lanes) = vectors.first().and_then(|&first| self.lanes(first)) else {
            if arguments.iter().any(|&argument| self.lanes(self.type_of(argument)).is_some()) {
                fail!(Verify, "a call of an intrinsic takes a vector and gives none");
            }
            return each(self, result, arguments);
        };
        let scalars: Vec<_> = vectors.iter().map(|&ty| self.module.types.scalar(ty)).collect();
        let lane_type = match fields {
            Some(_) => self.module.types.literal_struct(&scalars, false),
            None => scalars[0],
        };
        let mut parts: Vec<_> = vectors.iter().map(|&ty| self.module.undef(ty)).collect();
        for lane in 0..lanes {
            let arguments: Vec<_> = arguments.iter().map(|&value| self.lane(value, lane)).collect();
            let value = each(self, lane_type, &arguments)?;
            self.module.check_work()?;
            for (field, part) in (0..).zip(&mut parts) {
                let value =
                    if fields.is_some() { self.extract_value(value, &[field]) } else { value };
                *part = self.insert_element(*part, value, lane);
            }
        }
        Ok(if fields.is_some() { self.record(result, &parts) } else { parts[0] })
    }

    /// One lane of a vector; a scalar itself.
    pub fn lane(&mut self, value: Value, lane: u32) -> Value {
        if self.lanes(self.type_of(value)).is_none() {
            return value;
        }
        let constant = self.module.const_member(value, lane.into());
        constant.unwrap_or_else(|| self.extract_element(value, lane))
    }
}

/// Control flow.
impl Builder<'_, '_> {
    /// Runs what `then` builds only if `condition` holds. Gives its result, or else `otherwise`.
    pub fn only_if(
        &mut self,
        condition: Value,
        otherwise: Value,
        then: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (before, guarded, after) = (self.block(), self.new_block(), self.new_block());
        self.cond_br(condition, guarded, after);
        self.continue_in(guarded);
        let value = then(self);
        let end = self.block();
        self.br(after);
        self.continue_in(after);
        if value == otherwise {
            return value;
        }
        let ty = self.type_of(value);
        self.phi(ty, &[(otherwise, before), (value, end)]).into()
    }

    /// Repeats `step`, which takes the state and gives the next one and whether that was the last
    /// round. Gives the state that the last round started with.
    pub fn repeat(
        &mut self,
        first: Value,
        step: impl FnOnce(&mut Self, Value) -> Result<(Value, Value)>,
    ) -> Result<Value> {
        let (before, head, after) = (self.block(), self.new_block(), self.new_block());
        self.br(head);
        self.continue_in(head);
        let ty = self.type_of(first);
        let state = self.phi(ty, &[]);
        let (next, done) = step(self, state.into())?;
        let end = self.block();
        self.body.set_operands(state, &[first, before.into(), next, end.into()]);
        self.cond_br(done, after, head);
        self.continue_in(after);
        Ok(state.into())
    }

    /// Runs what `each` builds for every index below `count`.
    pub fn for_each_index(
        &mut self,
        count: Value,
        each: impl FnOnce(&mut Self, Value),
    ) -> Result<()> {
        let (zero, any) = (self.int_like(count, 0), self.cmp_int(Predicate::Ne, count, 0));
        let mut outcome = Ok(zero);
        self.only_if(any, zero, |b| {
            outcome = b.repeat(zero, |b, index| {
                each(b, index);
                let next = b.binary_int(BinaryOp::Add, index, 1);
                Ok((next, b.cmp(Predicate::Eq, next, count)))
            });
            zero
        });
        outcome.map(drop)
    }
}
