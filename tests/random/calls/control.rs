//! Branches, loops, exceptions, and the ways to call.

use llvm_compat::{Block, CallingConvention, Clause, IntPredicate, Result, TailCall, Value};

use super::{Call, instructions};
use crate::scene::Scene;

pub const CALLS: &[Call] = &[
    |s| counted_loop(s).map(drop),
    |s| diamond(s).map(drop),
    |s| switch(s).map(drop),
    indirect_branch,
    invoke,
    call_with_convention,
    call_with_convention,
    tail_call,
    indirect_call,
];

const PERSONALITIES: &str = "__gxx_personality_v0 __gxx_personality_v0 rust_eh_personality \
    __gxx_personality_seh0 __gxx_personality_sj0 __CxxFrameHandler3 __C_specific_handler \
    __gxx_wasm_personality_v0 own_personality";

fn some_instructions(s: &Scene<'_>) {
    s.aside(|| s.dice.pick(instructions::CALLS)(s));
}

fn fill<'m>(s: &Scene<'m>, block: Block<'m>, next: Block<'m>) -> Result<()> {
    s.b.move_to(block)?;
    some_instructions(s);
    s.b.br(next)?;
    s.b.move_to(next)
}

/// Gives the branch that goes back.
pub fn counted_loop<'m>(s: &Scene<'m>) -> Result<Value<'m>> {
    let (int, element) = (s.dice.pick(&[s.m.i32(), s.m.i64()]), s.types().scalar()?);
    let (count, stored) = (s.value(int)?, s.value(element)?);
    let (before, body, done) = (s.b.block(), s.f.add_block("loop"), s.f.add_block("done"));
    s.b.br(body)?;
    s.b.move_to(body)?;
    let index = s.b.phi(int)?;
    let place = s.b.gep(element, s.memory(), &[index.into()])?;
    let old = s.b.load(element, place)?;
    s.b.store(s.b.add(old, stored).or_else(|_| s.b.fdiv(old, stored)).unwrap_or(stored), place)?;
    if s.dice.percent(30) {
        some_instructions(s);
    }
    let next = s.b.add(index, int.const_int(1)?)?;
    index.add_incoming(int.zero()?, before)?;
    index.add_incoming(next, body)?;
    let back = s.b.cond_br(s.b.icmp(IntPredicate::Slt, next, count)?, body, done)?;
    s.b.move_to(done)?;
    Ok(back)
}

/// Gives the conditional branch.
pub fn diamond<'m>(s: &Scene<'m>) -> Result<Value<'m>> {
    let ty = s.types().any()?;
    let (condition, first, second) = (s.value(s.m.i1())?, s.value(ty)?, s.value(ty)?);
    let (before, then, join) = (s.b.block(), s.f.add_block("then"), s.f.add_block("join"));
    let branch = s.b.cond_br(condition, then, join)?;
    fill(s, then, join)?;
    let merged = s.b.phi(ty)?;
    merged.add_incoming(first, before)?;
    merged.add_incoming(second, then)?;
    s.keep(merged.into())?;
    Ok(branch)
}

pub fn switch<'m>(s: &Scene<'m>) -> Result<Value<'m>> {
    let ty = s.types().int()?;
    let (value, join) = (s.value(ty)?, s.f.add_block("join"));
    let switch = s.b.switch(value, join, &[])?;
    for number in 0..s.dice.pick(&[1, 2, 6]) {
        let block = s.f.add_block("case");
        let case = if s.dice.percent(90) { ty.const_int(number) } else { s.integer(ty) };
        _ = case.and_then(|case| switch.as_switch().unwrap().add_case(case, block));
        s.b.move_to(block)?;
        s.b.store(s.m.constant(number), s.memory())?.volatile()?;
        s.b.br(join)?;
    }
    s.b.move_to(join)?;
    Ok(switch)
}

fn indirect_branch(s: &Scene<'_>) -> Result<()> {
    let condition = s.value(s.m.i1())?;
    let (first, second) = (s.f.add_block("first"), s.f.add_block("second"));
    let address = s.b.select(condition, first.address()?, second.address()?)?;
    s.b.indirect_br(address, &[first, second])?;
    fill(s, first, second)
}

fn invoke(s: &Scene<'_>) -> Result<()> {
    if s.f.personality().is_none() {
        let ty = s.m.variadic_fn_type(s.m.i32(), &[])?;
        s.f.set_personality(s.m.find_or_add_function(s.dice.word(PERSONALITIES), ty)?)?;
    }
    let callee = s.new_function()?;
    let (arguments, caught) = (s.arguments(callee.value_type())?, s.constant(s.m.ptr())?);
    let usual = s.m.struct_type(&[s.m.ptr(), s.m.i32()])?;
    let ty = if s.dice.percent(90) { usual } else { s.types().any()? };
    let (normal, unwind) = (s.f.add_block("normal"), s.f.add_block("unwind"));
    let result = s.b.invoke(callee, &arguments, normal, unwind)?;
    s.b.move_to(unwind)?;
    let filter = [caught];
    let clause = s.dice.pick(&[Clause::Cleanup, Clause::Catch(caught), Clause::Filter(&filter)]);
    let exception =
        (s.b.landing_pad(ty, &[clause])).or_else(|_| s.b.landing_pad(usual, &[Clause::Cleanup]))?;
    s.aside(|| s.keep(if s.dice.flip() { s.b.exception_type_id(caught)? } else { exception }));
    match s.dice.below(3) {
        0 => s.b.resume(exception)?,
        1 => s.b.trap().and_then(|_| s.b.unreachable())?,
        _ => s.b.unreachable()?,
    };
    s.b.move_to(normal)?;
    s.keep(result)
}

fn convention(s: &Scene<'_>) -> CallingConvention {
    use CallingConvention as C;
    #[rustfmt::skip]
    let named = [
        C::FAST, C::FAST, C::COLD, C::GHC, C::PRESERVE_ALL, C::PRESERVE_MOST, C::SWIFT, C::TAIL,
        C::WIN64, C::X86_64_SYSV, C::X86_FASTCALL, C::X86_STDCALL, C::PTX_KERNEL, C::AMDGPU_KERNEL,
        C::SPIR_FUNCTION, C::SPIR_KERNEL,
    ];
    if s.dice.percent(85) { s.dice.pick(&named) } else { C::from_number(s.dice.below(112) as u32) }
}

fn call_with_convention(s: &Scene<'_>) -> Result<()> {
    match s.dice.below(5) {
        0 => return s.f.set_calling_convention(convention(s)),
        1 => return s.f.mark_kernel(),
        _ => {}
    }
    let callee = s.new_function()?;
    callee.set_calling_convention(convention(s))?;
    s.keep(s.b.call(callee, &s.arguments(callee.value_type())?)?)
}

fn tail_call(s: &Scene<'_>) -> Result<()> {
    use TailCall::{Allowed, Forbidden, Required};
    let callee = s.m.add_function(&s.fresh_name(), s.f.value_type())?;
    let (callee, condition) = (s.dice.pick(&[callee, s.f]), s.value(s.m.i1())?);
    let arguments = s.arguments(callee.value_type())?;
    let (leave, stay) = (s.f.add_block("leave"), s.f.add_block("stay"));
    s.b.cond_br(condition, leave, stay)?;
    s.b.move_to(leave)?;
    let call = s.b.call(callee, &arguments)?;
    _ = call.as_call().unwrap().set_tail(s.dice.pick(&[Allowed, Required, Forbidden]));
    s.b.ret(call).or_else(|_| s.b.ret_void())?;
    s.b.move_to(stay)
}

fn indirect_call(s: &Scene<'_>) -> Result<()> {
    let ty = s.types().function(&[])?;
    s.keep(s.b.call_indirect(ty, s.pointer()?, &s.arguments(ty)?)?)
}
