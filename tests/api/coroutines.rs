//! A generator as a coroutine.

use llvm_compat::ErrorKind::{InvalidArgument, Verify};
use llvm_compat::debug::Language;
use llvm_compat::{
    Builder, Clause, Function, IntPredicate, Jit, Linkage, Module, OptLevel, Result, Target,
};

use crate::harness::{assert_has, define, each_mode};
use crate::journeys::{copies, refuses};

/// `squares(n)` yields the squares below `n * n`, and counts in `cleanups` when it is destroyed.
fn squares(m: &Module) -> Result<Function<'_>> {
    let cleanups = m.add_global("cleanups", m.i64())?;
    cleanups.set_initializer(m.constant(0_i64))?;
    let (f, b, [count]) = define("squares", m.ptr(), [m.i64()])?;
    f.set_linkage(Linkage::Internal)?;
    let [allocate, begin, test, give, finish, never, cleanup, leave] =
        ["allocate", "begin", "test", "give", "finish", "never", "cleanup", "leave"]
            .map(|name| f.add_block(name));
    let (entry, promise) = (b.block(), b.alloca(m.i64())?.aligned(8)?);
    let id = b.coro_id(Some(promise))?;
    b.cond_br(b.coro_alloc(id)?, allocate, begin)?;

    b.move_to(allocate)?;
    let allocator = m.add_function("aligned_alloc", m.fn_type(m.ptr(), &[m.isize()?; 2])?)?;
    let allocated = b.call(allocator, &[b.coro_align()?, b.coro_size()?])?;
    b.br(begin)?;
    b.move_to(begin)?;
    let memory = b.phi(m.ptr())?;
    memory.add_incoming(m.ptr().zero()?, entry)?;
    memory.add_incoming(allocated, allocate)?;
    let handle = b.coro_begin(id, memory)?;
    b.lifetime_start(promise)?;
    b.br(test)?;

    b.move_to(test)?;
    let index = b.phi(m.i64())?;
    b.cond_br(b.icmp(IntPredicate::Slt, index, count)?, give, finish)?;
    b.move_to(give)?;
    b.store(b.mul(index, index)?, promise)?;
    index.add_incoming(m.constant(0_i64), begin)?;
    index.add_incoming(b.add(index, m.constant(1_i64))?, give)?;
    let [resumed, destroyed] = [0_u8, 1].map(|code| m.constant(code));
    let outcome = b.coro_suspend(Some(b.coro_save(handle)?))?;
    b.switch(outcome, leave, &[(resumed, test), (destroyed, cleanup)])?;
    b.move_to(finish)?;
    b.switch(b.coro_final_suspend(None)?, leave, &[(resumed, never), (destroyed, cleanup)])?;
    Builder::at_end(never).unreachable()?;

    b.move_to(cleanup)?;
    b.store(b.add(b.load(m.i64(), cleanups)?, m.constant(1_i64))?, cleanups)?;
    b.free(b.coro_free(id, handle)?)?;
    b.br(leave)?;
    b.move_to(leave)?;
    b.coro_end(handle)?;
    b.ret(handle)?;
    Ok(f)
}

/// `sum(n)` adds up what `squares(n)` yields, and a thousand for each cleanup so far.
fn build_generator(m: &Module) -> Result<()> {
    let squares = squares(m)?;
    let (f, b, [count]) = define("sum", m.i64(), [m.i64()])?;
    let (entry, [test, take, done]) =
        (b.block(), ["test", "take", "done"].map(|it| f.add_block(it)));
    let handle = b.call(squares, &[count])?;
    b.coro_resume(b.coro_noop()?)?;
    b.br(test)?;
    b.move_to(test)?;
    let sum = b.phi(m.i64())?;
    b.cond_br(b.coro_done(handle)?, done, take)?;
    b.move_to(take)?;
    let promise = b.coro_promise(m.i64(), handle, 8)?;
    sum.add_incoming(m.constant(0_i64), entry)?;
    sum.add_incoming(b.add(sum, b.load(m.i64(), promise)?)?, take)?;
    b.coro_resume(b.coro_from_promise(promise, 8)?)?;
    b.br(test)?;
    b.move_to(done)?;
    b.coro_destroy(handle)?;
    let cleanups = b.load(m.i64(), m.find_global("cleanups").unwrap())?;
    b.ret(b.add(sum, b.mul(cleanups, m.constant(1000_i64))?)?)?;
    assert!(squares.is_coroutine() && !f.is_coroutine());
    Ok(())
}

#[test]
fn a_generator_runs() {
    each_mode(|m| {
        build_generator(&m)?;
        let mut modules = copies(&m)?;
        let mut optimised = m.try_clone()?;
        optimised.optimize(&Target::host()?, OptLevel::O2)?;
        assert!(!optimised.functions().any(Function::is_coroutine));
        modules.extend([optimised, m]);
        for (index, module) in modules.into_iter().enumerate() {
            let jit = Jit::new()?;
            jit.add(module)?;
            let sum = jit.function::<extern "C" fn(i64) -> i64>("sum")?;
            // SAFETY: it frees what it allocates.
            assert_eq!(unsafe { [sum.call(5), sum.call(0)] }, [1030, 2000], "module {index}");
        }
        Ok(())
    });
}

#[test]
fn a_coroutine_that_nothing_calls_is_split_too() {
    each_mode(|m| {
        squares(&m)?;
        let text = m.emit_assembly(&Target::host()?)?;
        assert!(text.contains("squares.resume") && !text.contains(".globl\tsquares"), "{text}");
        Ok(())
    });
}

#[test]
fn an_exception_leaves_a_coroutine_in_either_style() {
    each_mode(|m| {
        for (triple, personality) in [
            ("x86_64-linux-gnu", "__gxx_personality_v0"),
            ("x86_64-windows-msvc", "__CxxFrameHandler3"),
        ] {
            let (mut m, target) = (Module::with_pointers("", m.pointers())?, Target::new(triple)?);
            m.set_target(&target)?;
            let (f, b, []) = define("f", m.ptr(), [])?;
            let unit = m.add_debug_unit("f.cpp", Language::CPP)?;
            let scope = unit.describe_function(f, unit.file().name_at("f", 1), None, &[])?;
            b.set_location(scope.location(1, 1))?;
            f.set_personality(m.add_function(personality, m.variadic_fn_type(m.i32(), &[])?)?)?;
            let [work, only_at_first] =
                ["work", "only_at_first"].map(|it| m.add_function(it, m.fn_type(m.void(), &[])?));
            let [again, unwind, first, on, leave] = [""; 5].map(|name| f.add_block(name));
            let handle = b.coro_begin(b.coro_id(None)?, b.array_malloc(m.i8(), b.coro_size()?)?)?;
            let work = work?;
            let suspend = f.add_block("");
            b.invoke(work, &[], suspend, unwind)?;
            b.move_to(suspend)?;
            b.switch(b.coro_suspend(None)?, leave, &[(m.constant(0_u8), again)])?;
            Builder::at_end(again).invoke(work, &[], leave, unwind)?;
            b.move_to(unwind)?;
            if triple.contains("windows") {
                let pad = b.cleanup_pad(None)?;
                b.coro_end_unwinding(handle, Some(pad))?;
                b.br(first)?;
                b.move_to(first)?;
                b.call(only_at_first?, &[])?.in_funclet(pad)?;
                Builder::at_end(on).cleanup_ret(pad, None)?;
            } else {
                let caught =
                    b.landing_pad(m.struct_type(&[m.ptr(), m.i32()])?, &[Clause::Cleanup])?;
                b.cond_br(b.coro_end_unwinding(handle, None)?, on, first)?;
                b.move_to(first)?;
                b.call(only_at_first?, &[])?;
                Builder::at_end(on).resume(caught)?;
            }
            b.br(on)?;
            b.move_to(leave)?;
            b.coro_end(handle)?;
            b.ret(handle)?;
            assert_has(&m.emit_assembly(&target)?, &["f.resume"]);
            m.optimize(&target, OptLevel::O1)?;
            let text = m.emit_assembly(&target)?;
            assert_eq!(text.matches("\tonly_at_first").count(), 1, "{text}");
        }
        Ok(())
    });
}

#[test]
fn mistakes_are_refused() {
    each_mode(|m| {
        let (unfinished, b, []) = define("unfinished", m.void(), [])?;
        let id = b.coro_id(None)?;
        b.coro_suspend(None)?;
        let begin = b.coro_begin(id, m.ptr().zero()?)?;
        b.ret_void()?;
        refuses(&m, Verify, "`coro_begin`", || m.emit_object(&Target::host()?));
        begin.as_instruction().unwrap().erase()?;
        unfinished.attributes().remove_named("presplitcoroutine")?;
        refuses(&m, Verify, "coroutine", || m.emit_object(&Target::host()?));

        let (_, b, [raw]) = define("f", m.void(), [m.ptr()])?;
        refuses(&m, InvalidArgument, "`coro_id` first", || b.coro_suspend(None));
        refuses(&m, InvalidArgument, "`coro_id` first", || b.coro_end(raw));
        refuses(&m, InvalidArgument, "`alloca`", || b.coro_id(Some(raw)));
        let promise = b.alloca(m.i32())?;
        let id = b.coro_id(Some(promise))?;
        refuses(&m, InvalidArgument, "already", || b.coro_id(None));
        let early = b.store(m.constant(0), promise)?;
        refuses(&m, InvalidArgument, "before `coro_begin`", || b.coro_begin(id, raw));
        early.as_instruction().unwrap().erase()?;
        refuses(&m, InvalidArgument, "llvm.coro.id", || b.coro_begin(m.token_none(), raw));
        let handle = b.coro_begin(id, raw)?;
        refuses(&m, InvalidArgument, "already", || b.coro_begin(id, raw));
        refuses(&m, InvalidArgument, "llvm.coro.save", || b.coro_suspend(Some(id)));
        let saved = b.coro_save(handle)?;
        b.coro_suspend(Some(saved))?;
        refuses(&m, InvalidArgument, "already", || b.coro_suspend(Some(saved)));
        refuses(&m, InvalidArgument, "cleanuppad", || b.coro_end_unwinding(handle, Some(id)));
        refuses(&m, InvalidArgument, "power of two", || b.coro_promise(m.i8(), handle, 3));
        Ok(())
    });
}
