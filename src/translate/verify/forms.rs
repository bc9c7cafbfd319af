//! A cache of the instructions that have passed, by all that their rules look at: the operation, the
//! flags and the types. Most instructions repeat one of a few thousand such forms.

use super::function::Definition;
use crate::translate::model::{Body, ByValue, Call, Inst, Module, Op, Tail, TypeId, Types};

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

/// The operation with its flags, and then as many numbers as that operation has.
type Form = [u32; 6];

/// Each form has one slot, and pushes out what was there.
#[derive(Default)]
pub(super) struct Passed(Vec<Form>);

impl Passed {
    const MOST_SLOTS: usize = 1 << 12;

    pub fn new(module: &Module) -> Self {
        let slots = (module.instruction_count() / 2).next_power_of_two().min(Self::MOST_SLOTS);
        Self(vec![Form::default(); slots])
    }

    /// Whether the instruction's form is in the cache, into which it is first put if `ADDS`. It has
    /// none if its rules look further, and unless it is in its place and each operand is known to be
    /// usable there. The operands of a phi are no part of its form.
    #[inline(always)]
    pub fn look_up<const ADDS: bool>(
        &mut self,
        types: &Types,
        values: &ByValue<Definition>,
        body: &Body,
        inst: &Inst,
        site: Site,
    ) -> Option<bool> {
        let operands = &body.operand_pool[inst.operands.range()];
        let type_of = |value| values.find(value)?.type_at(site.block);
        let word = |value| type_of(value).map(number);
        // Each operation has its own copy of the look-up, for its own length.
        macro_rules! form {
            ($tag:ident, $detail:expr $(, $word:expr)*) => {{
                let head = u32::from(inst.flags.bits()) << 16 | u32::from($detail as u8) << 8;
                self.has::<ADDS>(&[head | Tag::$tag as u32, number(inst.ty) $(, $word)*])
            }};
        }
        Some(match (inst.op, operands) {
            (Op::Load(it), &[pointer]) if !it.is_atomic() => form!(Load, 0, word(pointer)?),
            (Op::Store(it), &[pointer, value]) if !it.is_atomic() => {
                form!(Store, 0, word(pointer)?, word(value)?)
            }
            (Op::Gep { source }, &[base, index]) => {
                form!(Gep, 1, number(source), word(base)?, word(index)?)
            }
            (Op::Gep { source }, &[base, first, second]) => {
                let (base, first, last) = (word(base)?, word(first)?, word(second)?);
                match second.as_const() {
                    Some(field) => {
                        form!(FieldGep, 2, number(source), base, first, field.index() as u32)
                    }
                    None => form!(Gep, 2, number(source), base, first, last),
                }
            }
            (Op::Binary(op), &[left, right]) => form!(Binary, op, word(left)?, word(right)?),
            (Op::Cast(op), &[value]) => form!(Cast, op, word(value)?),
            (Op::Cmp(predicate), &[left, right]) => {
                form!(Cmp, predicate, word(left)?, word(right)?)
            }
            (Op::Select, &[condition, left, right]) => {
                form!(Select, 0, word(condition)?, word(left)?, word(right)?)
            }
            (Op::Br, [_]) if site.is_last => form!(Br, 0),
            (Op::CondBr, &[condition, _, _]) if site.is_last => form!(CondBr, 0, word(condition)?),
            (Op::Ret, []) if site.is_last => form!(Ret, 0, number(site.result)),
            (Op::Ret, &[value]) if site.is_last => form!(Ret, 1, number(site.result), word(value)?),
            (Op::Unreachable, []) if site.is_last => form!(Unreachable, 0),
            (Op::Phi, _) if site.is_among_phis => form!(Phi, 0),
            (Op::Alloca { allocated, inalloca: false, swifterror: false, .. }, &[count]) => {
                form!(Alloca, 0, number(allocated), word(count)?)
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
                let attributes = attributes.index() as u32;
                form!(Call, tail, callee, number(function_type), attributes, convention.into())
            }
            _ => return None,
        })
    }

    #[inline(always)]
    fn has<const ADDS: bool>(&mut self, words: &[u32]) -> bool {
        const ODD: u32 = 0x9e37_79b9;
        let mut hash = 0;
        for &word in words {
            hash = word.wrapping_add(hash).wrapping_mul(ODD);
        }
        let slot = (hash >> (u32::BITS - Self::MOST_SLOTS.ilog2())) as usize;
        let mask = self.0.len().wrapping_sub(1);
        let form = &mut self.0[slot & mask][..words.len()];
        if ADDS {
            form.copy_from_slice(words);
        }
        // Word by word, since wider loads would wait for the stores of `words`.
        let mut differences = 0;
        for position in 0..words.len() {
            differences |= form[position] ^ words[position];
        }
        differences == 0
    }
}

#[inline(always)]
fn number(ty: TypeId) -> u32 {
    ty.index() as u32 + 1
}
