//! Moving, copying and detaching what is built, changing its flags, and the builder's shorthands.

use llvm_compat::{AtomicOrdering, Block, Builder, Instruction, Opcode, Result};

use super::{Call, control, instructions};
use crate::scene::Scene;

pub const CALLS: &[Call] = &[
    put_back,
    move_anywhere,
    duplicate,
    split,
    reorder,
    redirect,
    flags,
    flags,
    rewire,
    read,
    by_opcode,
    heap,
];

/// Mostly after something to edit has been built.
fn target<'m>(s: &Scene<'m>) -> Result<Instruction<'m>> {
    if s.dice.percent(60) {
        _ = s.dice.pick(s.dice.pick(&[instructions::CALLS, control::CALLS]))(s);
    }
    s.instruction()
}

fn block<'m>(s: &Scene<'m>) -> Block<'m> {
    s.dice.pick(&s.f.blocks().collect::<Vec<_>>())
}

/// A builder that stands where the instruction does, even once that has gone.
fn place_of(instruction: Instruction<'_>) -> Result<Builder<'_>> {
    match (instruction.next(), instruction.block()) {
        (None, Some(block)) => Ok(Builder::at_end(block)),
        (next, _) => Builder::before(next.unwrap_or(instruction)),
    }
}

fn put_back(s: &Scene<'_>) -> Result<()> {
    let instruction = target(s)?;
    let place = place_of(instruction)?;
    instruction.detach()?;
    _ = (instruction.is_detached(), s.f.verify(), s.m.to_string());
    place.insert(instruction).map(drop)
}

/// The verifier refuses most of these.
fn move_anywhere(s: &Scene<'_>) -> Result<()> {
    let instruction = target(s)?;
    if !instruction.is_terminator() {
        Builder::before(s.instruction()?)?.insert(instruction)?;
    }
    Ok(())
}

fn duplicate(s: &Scene<'_>) -> Result<()> {
    let instruction = target(s)?;
    let copy = instruction.duplicate()?;
    if Builder::before(instruction)?.insert(copy).is_err() {
        copy.erase()?;
    } else if s.dice.percent(30) {
        instruction.replace_uses_with(copy)?;
    }
    Ok(())
}

fn split(s: &Scene<'_>) -> Result<()> {
    let first = target(s)?;
    let Some(block) = first.block() else { return Ok(()) };
    let rest = block.split_before(first, "rest")?;
    if block == s.b.block() { s.b.move_to(rest) } else { Ok(()) }
}

fn reorder(s: &Scene<'_>) -> Result<()> {
    target(s)?;
    let (one, other) = (block(s), block(s));
    match s.dice.below(5) {
        0 => one.move_before(other),
        1 => one.detach().and_then(|()| s.f.append_block(one)),
        2 => Builder::at_end(one.add_after("")?.named("lost")).unreachable().map(drop),
        _ => {
            let new = one.add_before("new")?;
            let b = Builder::at_end(new);
            b.store(s.m.constant(1), s.memory())?;
            if new.previous().is_none() { b.br(one) } else { b.unreachable() }.map(drop)
        }
    }
}

fn redirect(s: &Scene<'_>) -> Result<()> {
    target(s)?;
    let (old, new) = (block(s), block(s));
    match old.terminator().filter(|_| s.dice.flip()) {
        Some(end) => end.set_successor(s.dice.below(3), new),
        None => old.replace_uses_with(new),
    }
}

fn flags(s: &Scene<'_>) -> Result<()> {
    use AtomicOrdering::{AcqRel, Acquire, Relaxed, Release, SeqCst, Unordered};
    use Instruction as I;
    #[rustfmt::skip]
    let setters = [
        I::set_no_signed_wrap, I::set_no_unsigned_wrap, I::set_exact, I::set_in_bounds,
        I::set_non_negative, I::set_disjoint, I::set_same_sign, I::set_volatile, I::set_weak,
    ];
    let instruction = target(s)?;
    for set in setters {
        _ = set(instruction, s.dice.flip());
    }
    match s.dice.below(4) {
        0 => instruction.clear_flags(),
        1 => instruction
            .disjoint()
            .or(instruction.non_negative())
            .or(instruction.same_sign())
            .map(drop),
        2 => instruction.set_ordering(None),
        _ => {
            let is_float = |ty: llvm_compat::Type<'_>| ty.kind() == llvm_compat::TypeKind::Float;
            if instruction.stated_type().is_some_and(is_float)
                && !crate::limits::has_atomic_floats(s.family)
            {
                return Ok(());
            }
            instruction.set_ordering(Some(
                s.dice.pick(&[Unordered, Relaxed, Acquire, Release, AcqRel, SeqCst]),
            ))
        }
    }
}

fn rewire(s: &Scene<'_>) -> Result<()> {
    let instruction = target(s)?;
    let all = [instruction.operand_uses()?, instruction.uses()?].concat();
    let Some(chosen) = s.dice.pick_if_any(&all) else { return Ok(()) };
    chosen.user().operand_use(chosen.index())?.set(s.constant(chosen.value()?.ty())?)
}

fn read(s: &Scene<'_>) -> Result<()> {
    let (it, block) = (target(s)?, block(s));
    _ = (it.is_weak(), it.is_non_negative(), it.is_disjoint(), it.has_same_sign(), it.atomic_op());
    _ = (
        it.takes_fast_math(),
        it.is_conditional(),
        it.operand(s.dice.below(3)),
        it.ty().is_token(),
    );
    _ = (block.first_instruction(), block.last_instruction(), block.find_instruction("x"));
    _ = (block.next(), block.is_detached(), s.f.last_block(), s.f.next(), s.f.previous());
    _ = (
        s.f.has_personality(),
        it.as_call().map(|call| (call.called_function(), call.signature())),
    );
    _ = (it.non_void(), s.f.next().and_then(|next| next.intrinsic_name()));
    let lost = s.b.clone();
    lost.clear_position();
    lost.insert(it).map(drop)
}

fn by_opcode(s: &Scene<'_>) -> Result<()> {
    use Opcode::{Add, Bitcast, FMul, Load, SExt, Shl, SiToFp, Trunc, URem, Xor};
    let (b, value, to) = (&s.b, s.value(s.types().ints()?)?, s.types().scalar()?);
    s.keep(match s.dice.below(7) {
        0 => b.binary_op(
            s.dice.pick(&[Add, Shl, URem, Xor, FMul, Load]),
            value,
            s.value(value.ty())?,
        )?,
        1 => b.cast_op(s.dice.pick(&[Trunc, SExt, SiToFp, Bitcast, Add]), value, to)?,
        2 => b.zext_or_bitcast(value, to)?,
        3 => b.sext_or_bitcast(value, to)?,
        4 => b.trunc_or_bitcast(value, to)?,
        5 => b.is_not_null(value)?,
        _ => {
            let members = [value, s.any_value()?];
            let ty = s.m.fn_type(s.m.struct_type(&members.map(|it| it.ty()))?, &[])?;
            let pair = s.m.add_function(&s.fresh_name(), ty)?;
            let constants = [s.constant(members[0].ty())?, s.constant(members[1].ty())?];
            Builder::at_end(pair.add_block("")).ret_aggregate(&constants)?;
            b.call(pair, &[])?
        }
    })
}

fn heap(s: &Scene<'_>) -> Result<()> {
    let ty = s.types().any()?;
    let memory = match s.dice.flip() {
        true => s.b.malloc(ty)?,
        false => s.b.array_malloc(ty, s.value(s.types().int()?)?)?,
    };
    s.keep(memory)?;
    _ = s.b.ptr_diff(ty, s.pointer()?, memory).and_then(|count| s.keep(count));
    s.b.free(memory).map(drop)
}
