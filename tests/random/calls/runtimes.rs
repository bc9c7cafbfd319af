//! What works with a runtime: funclets, coroutines and garbage collection.

use llvm_compat::{Builder, CallingConvention, Result, Statepoint, Value};

use super::{Call, instructions};
use crate::scene::Scene;

pub const CALLS: &[Call] =
    &[funclets, funclets, generator, loose_coroutine, statepoint, statepoint, stack_map, root];

/// Whether to leave out what the target is known to refuse, as most programs do.
fn spares(s: &Scene<'_>, fitting: &[&str]) -> bool {
    !fitting.iter().any(|part| s.m.triple().contains(part)) && s.dice.percent(90)
}

const WITH_STACK_MAPS: &[&str] = &["x86_64", "aarch64", "arm64"];

fn funclets(s: &Scene<'_>) -> Result<()> {
    let (m, b) = (s.m, &s.b);
    if spares(s, &["windows", "wasm"]) {
        return Ok(());
    }
    let names = "__CxxFrameHandler3 __CxxFrameHandler3 __C_specific_handler _except_handler3 \
        ProcessCLRException __gxx_wasm_personality_v0";
    if !s.f.has_personality() {
        let ty = m.variadic_fn_type(m.i32(), &[])?;
        s.f.set_personality(m.find_or_add_function(s.dice.word(names), ty)?)?;
    }
    let (null, slot) = (m.ptr().zero()?, b.entry_alloca(s.types().any()?)?);
    let described = s.dice.pick(&[null, *s.symbol()]);
    let args = match s.f.personality().unwrap().name().as_str() {
        "__CxxFrameHandler3" => {
            vec![described, m.constant(s.dice.pick(&[0, 8, 64])), s.dice.pick(&[null, slot])]
        }
        "ProcessCLRException" => vec![m.constant(1)],
        name if names.contains(name) => vec![described],
        _ => return Ok(()),
    };
    let callee = s.new_function()?;
    let arguments = s.arguments(callee.value_type())?;
    let [cleanup, dispatch, handler, done] = [""; 4].map(|name| s.f.add_block(name));
    b.invoke(callee, &arguments, done, s.dice.pick(&[cleanup, dispatch]))?;
    let fill = |pad| {
        if s.dice.percent(30) {
            s.aside(|| s.dice.pick(instructions::CALLS)(s));
        }
        let call = b.call(callee, &arguments)?;
        if s.dice.percent(95) { call.in_funclet(pad) } else { Ok(call) }
    };
    b.move_to(cleanup)?;
    let pad = b.cleanup_pad(None)?;
    fill(pad)?;
    b.cleanup_ret(pad, s.dice.flip().then_some(dispatch))?;
    let parent = s.dice.percent(5).then_some(pad);
    let switch = Builder::at_end(dispatch).catch_switch(parent, &[handler], None)?;
    b.move_to(handler)?;
    match b.catch_pad(switch, &args) {
        Ok(pad) => fill(pad).and_then(|_| b.catch_ret(pad, done))?,
        Err(_) => b.unreachable()?,
    };
    b.move_to(done)
}

/// A whole coroutine, and a use of it.
fn generator(s: &Scene<'_>) -> Result<()> {
    let (m, ty) = (s.m, s.types().any()?);
    m.isize()?;
    let f = m.add_function(&s.fresh_name(), m.fn_type(m.ptr(), &[m.ptr(), ty])?)?;
    let [entry, again, cleanup, leave] = [""; 4].map(|name| f.add_block(name));
    let b = Builder::at_end(entry);
    let promise = b.coerce(b.alloca(ty)?, m.ptr())?;
    let id = b.coro_id(Some(promise).filter(|_| s.dice.flip())).or_else(|_| b.coro_id(None))?;
    for value in [b.coro_size()?, b.coro_align()?, b.coro_alloc(id)?] {
        b.store(value, f.param(0)?)?.volatile()?;
    }
    let handle = b.coro_begin(id, f.param(0)?)?;
    let cases = |resumed| [(m.constant(0_u8), resumed), (m.constant(1_u8), cleanup)];
    let saved = s.dice.flip().then(|| b.coro_save(handle)).transpose()?;
    b.switch(b.coro_suspend(saved)?, leave, &cases(again))?;
    b.move_to(again)?;
    b.store(f.param(1)?, promise)?;
    b.switch(b.coro_final_suspend(None)?, leave, &cases(cleanup))?;
    b.move_to(cleanup)?;
    b.store(b.coro_free(id, handle)?, f.param(0)?)?;
    b.br(leave)?;
    b.move_to(leave)?;
    b.coro_end(handle)?;
    b.ret(handle)?;

    let (b, align) = (&s.b, s.dice.alignment());
    let handle = b.call(f, &[s.memory(), s.value(ty)?])?;
    b.coro_resume(if s.dice.percent(90) { handle } else { b.coro_noop()? })?;
    s.keep(b.coro_done(handle)?)?;
    b.coro_destroy(b.coro_from_promise(b.coro_promise(ty, handle, align)?, align)?).map(drop)
}

/// Parts of a coroutine in any order.
fn loose_coroutine(s: &Scene<'_>) -> Result<()> {
    let b = &s.b;
    let id = b.coro_id(s.dice.flip().then(|| s.pointer()).transpose()?)?;
    let mut handle = s.pointer()?;
    for _ in 0..s.dice.below(6) {
        match s.dice.below(8) {
            0..3 => handle = b.coro_begin(id, s.pointer()?).unwrap_or(handle),
            3 => s.keep(b.coro_suspend(None)?)?,
            4 => s.keep(b.coro_final_suspend(Some(b.coro_save(handle)?))?)?,
            5 => s.keep(b.coro_end_unwinding(handle, None)?)?,
            6 => s.keep(b.coro_free(id, handle)?)?,
            _ => b.coro_end(handle)?,
        }
    }
    _ = s.f.is_coroutine();
    Ok(())
}

fn choose_collector(s: &Scene<'_>, usual: &str) -> Result<()> {
    match s.f.gc().is_empty() {
        true if s.dice.percent(85) => s.f.set_gc(s.dice.word(usual)),
        true => s.f.set_gc(s.dice.word("statepoint-example shadow-stack erlang ocaml mine")),
        false => Ok(()),
    }
}

fn recorded<'m>(s: &Scene<'m>) -> Result<Vec<Value<'m>>> {
    s.dice.several(2, || s.value(s.types().scalar()?))
}

fn statepoint(s: &Scene<'_>) -> Result<()> {
    if spares(s, WITH_STACK_MAPS) {
        return Ok(());
    }
    choose_collector(s, "statepoint-example coreclr")?;
    let (b, heap) = (&s.b, s.dice.pick(&[s.m.ptr_in(1)?, s.m.i32().pointer_in(1)?]));
    let live: Vec<_> = s.dice.several::<_, Result<_>>(3, || s.value(heap))?;
    let (state, crossing) = (recorded(s)?, recorded(s)?);
    let mut point = Statepoint::new(s.dice.number().cast_unsigned()).live(&live).deopt(&state);
    match s.dice.below(10) {
        0 => point = point.transition(&crossing),
        1 => point = point.patch_bytes(s.dice.pick(&[4, 16, 3, 65532])),
        2 => point = point.calling_convention(CallingConvention::FAST),
        _ => {}
    }
    let callee = s.new_function()?;
    let (ty, arguments) = (callee.value_type(), s.arguments(callee.value_type())?);
    let token = match s.dice.flip() {
        true => b.statepoint(point, callee, &arguments)?,
        false => b.statepoint_indirect(point, ty, s.pointer()?, &arguments)?,
    };
    let result = b.gc_result(token);
    let moved = live.iter().map(|&derived| b.gc_relocate(token, s.dice.pick(&live), derived));
    for value in moved.collect::<Vec<_>>().into_iter().chain([result]) {
        s.keep(value?)?;
    }
    Ok(())
}

fn stack_map(s: &Scene<'_>) -> Result<()> {
    if spares(s, WITH_STACK_MAPS) {
        return Ok(());
    }
    s.b.stack_map(1, s.dice.pick(&[0, 0, 8, 5]), &recorded(s)?).map(drop)
}

fn root(s: &Scene<'_>) -> Result<()> {
    choose_collector(s, "shadow-stack erlang ocaml")?;
    let slot = s.b.entry_alloca(s.types().pointer()?)?;
    s.b.gc_root(slot, s.constant(s.m.ptr())?)?;
    s.keep(slot)
}
