//! A cache of the instructions that have passed, by all that their rules look at: the operation, the
//! flags and the types. Most instructions repeat one of a few thousand such forms.

use super::function::Definition;
use crate::translate::model::{
    Access, Align, Body, ByValue, Call, Inst, Module, Op, Ordering, Tail, TypeId, Types,
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Form {
    operation: u64,
    types: [u64; 2],
}

/// Numbers the operations that have forms.
enum Tag {
    Load = 1,
    Store,
    Gep,
    /// The last index is a constant, which may be the number of a field.
    FieldGep,
    Binary,
    Cast,
    Cmp,
    Select,
    Br,
    CondBr,
    Phi,
    Call,
    Alloca,
    Ret,
    Unreachable,
}

/// What the rules need to know of where an instruction stands.
#[derive(Clone, Copy)]
pub(super) struct Site {
    /// The position of its block in the dominator tree.
    pub block: u32,
    pub is_among_phis: bool,
    pub is_last: bool,
    /// The type that its function gives.
    pub result: TypeId,
}

impl Form {
    /// `None` for an operation whose rules look further, and unless it is in its place and each
    /// operand is known to be usable there. The operands of a phi are no part of its form.
    #[inline(always)]
    pub fn of(
        types: &Types,
        values: &ByValue<Definition>,
        body: &Body,
        inst: &Inst,
        site: Site,
    ) -> Option<Self> {
        let operands = &body.operand_pool[inst.operands.range()];
        let type_of = |value| values.find(value)?.type_at(site.block);
        let word = |value| type_of(value).map(number);
        let access = |access: Access| {
            let Access { align, volatile, ordering, scope: _ } = access;
            (ordering == Ordering::NotAtomic).then_some(alignment(align) << 1 | u64::from(volatile))
        };
        let (tag, detail, words) = match (inst.op, operands) {
            (Op::Load(it), &[pointer]) => (Tag::Load, access(it)?, [word(pointer)?, 0, 0]),
            (Op::Store(it), &[pointer, value]) => {
                (Tag::Store, access(it)?, [word(pointer)?, word(value)?, 0])
            }
            (Op::Gep { source }, &[base, index]) => {
                (Tag::Gep, number(source), [word(base)?, word(index)?, 0])
            }
            (Op::Gep { source }, &[base, first, second]) => {
                let [base, first, last] = [word(base)?, word(first)?, word(second)?];
                match second.as_const() {
                    Some(field) => {
                        (Tag::FieldGep, number(source), [base, first, field.index() as u64])
                    }
                    None => (Tag::Gep, number(source), [base, first, last]),
                }
            }
            (Op::Binary(op), &[left, right]) => {
                (Tag::Binary, op as u64, [word(left)?, word(right)?, 0])
            }
            (Op::Cast(op), &[value]) => (Tag::Cast, op as u64, [word(value)?, 0, 0]),
            (Op::Cmp(predicate), &[left, right]) => {
                (Tag::Cmp, predicate as u64, [word(left)?, word(right)?, 0])
            }
            (Op::Select, &[condition, left, right]) => {
                (Tag::Select, 0, [word(condition)?, word(left)?, word(right)?])
            }
            (Op::Br, [_]) if site.is_last => (Tag::Br, 0, [0; 3]),
            (Op::CondBr, &[condition, _, _]) if site.is_last => {
                (Tag::CondBr, 0, [word(condition)?, 0, 0])
            }
            (Op::Ret, []) if site.is_last => (Tag::Ret, number(site.result), [0; 3]),
            (Op::Ret, &[value]) if site.is_last => {
                (Tag::Ret, number(site.result), [word(value)?, 0, 0])
            }
            (Op::Unreachable, []) if site.is_last => (Tag::Unreachable, 0, [0; 3]),
            (Op::Phi, _) if site.is_among_phis => (Tag::Phi, 0, [0; 3]),
            (Op::Alloca { allocated, align, inalloca: false, swifterror: false }, &[count]) => {
                (Tag::Alloca, number(allocated), [word(count)?, alignment(align), 0])
            }
            (Op::Call(call), [callee, arguments @ ..]) => {
                let Call { function_type, attributes, bundles, convention, tail } = body[call];
                // An intrinsic or inline assembly is never known as a value.
                let callee = word(*callee)?;
                let params = &types.as_function(function_type)?.params;
                let fits = |(&param, &argument)| type_of(argument) == Some(param);
                if bundles.is_some()
                    || tail == Tail::Must
                    || params.len() != arguments.len()
                    || !params.iter().zip(arguments).all(fits)
                {
                    return None;
                }
                let manner = u64::from(convention) << u8::BITS | tail as u64;
                (Tag::Call, attributes.index() as u64, [callee, number(function_type), manner])
            }
            _ => return None,
        };
        let operation = detail << u32::BITS | u64::from(inst.flags.bits()) << u8::BITS | tag as u64;
        let types = [number(inst.ty) << u32::BITS | words[0], words[1] << u32::BITS | words[2]];
        Some(Self { operation, types })
    }
}

/// Never zero, which stands for no operand.
#[inline(always)]
fn number(ty: TypeId) -> u64 {
    ty.index() as u64 + 1
}

#[inline(always)]
fn alignment(align: Option<Align>) -> u64 {
    align.map_or(0, |align| u64::from(align.log2()) + 1)
}

/// Each form has one slot, and pushes out what was there.
#[derive(Default)]
pub(super) struct Passed(Vec<Form>);

impl Passed {
    pub fn new(module: &Module) -> Self {
        const MOST_SLOTS: usize = 1 << 12;
        let slots = (module.instruction_count() / 2).next_power_of_two().min(MOST_SLOTS);
        Self(vec![Form::default(); slots])
    }

    #[inline(always)]
    fn slot(&self, form: Form) -> usize {
        const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];
        let mixed = (form.operation.wrapping_mul(ODD[0]) ^ form.types[0]).wrapping_mul(ODD[1])
            ^ form.types[1];
        (mixed.wrapping_mul(ODD[0]) >> 48) as usize & self.0.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn contains(&self, form: Form) -> bool {
        self.0.get(self.slot(form)) == Some(&form)
    }

    pub fn insert(&mut self, form: Form) {
        let slot = self.slot(form);
        self.0[slot] = form;
    }
}
