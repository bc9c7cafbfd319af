//! The exception pads of Windows.

use std::fs;
use std::process::Stdio;

use llvm_compat::ErrorKind::{InvalidArgument, InvalidPosition, Unsupported, Verify};
use llvm_compat::{Builder, Dialect, Function, Module, Opcode, OptLevel, Pointers, Result, Target};

use crate::harness::{assert_has, define, each_mode};
use crate::journeys::{copies, refuses};
use crate::support::{project_path, succeed, tool};

const WINDOWS: &str = "x86_64-pc-windows-msvc";

fn give_personality(function: Function<'_>, name: &str) -> Result<()> {
    let m = function.module();
    function.set_personality(m.find_or_add_function(name, m.variadic_fn_type(m.i32(), &[])?)?)
}

/// As this C++, where `raise` throws an `int` if it is positive and a `double` if it is negative:
///
/// ```text
/// try { Noting<1> guard; raise(x); }
/// catch (int n) { try { raise(-1); } catch (...) { note(n); } }
/// catch (...) { note(9); }
/// ```
fn build_catcher(m: &Module) -> Result<()> {
    let procedure = m.fn_type(m.void(), &[m.i32()])?;
    let (raise, note) = (m.add_function("raise", procedure)?, m.add_function("note", procedure)?);
    let (f, b, [x]) = define("catcher", m.void(), [m.i32()])?;
    give_personality(f, "__CxxFrameHandler3")?;
    let [cleanup, dispatch, number, inner, nested, handled, any, done] =
        [""; 8].map(|name| f.add_block(name));
    let (slot, null) = (b.alloca(m.i32())?, m.ptr().zero()?);
    let anything = [null, m.constant(64), null];
    b.invoke(raise, &[x], done, cleanup)?;

    b.move_to(cleanup)?;
    let pad = b.cleanup_pad(None)?;
    b.call(note, &[m.constant(1)])?.in_funclet(pad)?;
    b.cleanup_ret(pad, Some(dispatch))?;
    let switch = Builder::at_end(dispatch).catch_switch(None, &[number, any], None)?;

    b.move_to(number)?;
    let int = m.add_global("??_R0H@8", m.i8())?;
    let outer = b.catch_pad(switch, &[int.into(), m.constant(0), slot])?;
    b.invoke(raise, &[m.constant(-1)], handled, inner)?.in_funclet(outer)?;
    let inner = Builder::at_end(inner).catch_switch(Some(outer), &[nested], None)?;
    b.move_to(nested)?;
    let pad = b.catch_pad(inner, &anything)?;
    b.call(note, &[b.load(m.i32(), slot)?])?.in_funclet(pad)?;
    b.catch_ret(pad, handled)?;
    Builder::at_end(handled).catch_ret(outer, done)?;

    b.move_to(any)?;
    let pad = b.catch_pad(switch, &anything)?;
    b.call(note, &[m.constant(9)])?.in_funclet(pad)?;
    b.catch_ret(pad, done)?;
    Builder::at_end(done).ret_void().map(drop)
}

/// `guarded(action)` is 0 unless the system raises an exception, as with `__try` and `__except`.
fn build_guard(m: &Module) -> Result<()> {
    let (f, b, [action]) = define("guarded", m.i32(), [m.ptr()])?;
    give_personality(f, "__C_specific_handler")?;
    let [dispatch, handler, failed, done] = [""; 4].map(|name| f.add_block(name));
    b.invoke_indirect(m.fn_type(m.void(), &[])?, action, &[], done, dispatch)?;
    let switch = Builder::at_end(dispatch).catch_switch(None, &[handler], None)?;
    b.move_to(handler)?;
    let pad = b.catch_pad(switch, &[m.ptr().zero()?])?;
    b.catch_ret(pad, failed)?;
    b.move_to(failed)?;
    // Wine 8 gives 0 for the code.
    b.ret(b.or(b.intrinsic("llvm.eh.exceptioncode", m.i32(), &[pad])?, m.constant(1))?)?;
    Builder::at_end(done).ret(m.constant(0)).map(drop)
}

/// The program in each of its forms.
fn programs(pointers: Pointers, target: &Target) -> Result<Vec<Module>> {
    let m = Module::with_pointers("pads", pointers)?;
    m.set_target(target)?;
    build_catcher(&m)?;
    build_guard(&m)?;
    let (mut all, mut optimised) = (copies(&m)?, m.try_clone()?);
    optimised.optimize(target, OptLevel::O2)?;
    all.extend([optimised, m]);
    Ok(all)
}

#[test]
fn pads_compile_for_windows() {
    each_mode(|m| {
        let target = Target::new(WINDOWS)?;
        for program in programs(m.pointers(), &target)? {
            let text = program.emit_assembly(&target)?;
            assert_has(&text, &["$tryMap$catcher", "?dtor$", ".seh_handler __C_specific_handler"]);
            assert_eq!(text.matches("callq\tnote").count(), 3, "{text}");
        }
        let m = Module::with_pointers("pads", m.pointers())?;
        build_catcher(&m)?;
        for triple in ["i686-pc-windows-msvc", "aarch64-pc-windows-msvc", "x86_64-w64-mingw32"] {
            assert_has(&m.emit_assembly(&Target::new(triple)?)?, &["$tryMap$catcher"]);
        }
        let linux = Target::new("x86_64-linux-gnu")?;
        refuses(&m, Unsupported, "`catchpad`", || m.emit_object(&linux));
        refuses(&m, Unsupported, "`token`", || m.export("3.7".parse::<Dialect>()?));
        Ok(())
    });
}

#[test]
fn pads_can_be_edited() {
    each_mode(|m| {
        let (m, windows) = (Module::with_pointers("", m.pointers())?, Target::new(WINDOWS)?);
        build_catcher(&m)?;
        let f = m.find_function("catcher").unwrap();
        let find = |opcode| {
            f.blocks().flat_map(|block| block.instructions()).find(|it| it.opcode() == opcode)
        };
        let (cleanup, catch) = (find(Opcode::CleanupPad).unwrap(), find(Opcode::CatchPad).unwrap());
        refuses(&m, InvalidArgument, "same sort", || cleanup.replace_uses_with(catch));
        let heir = cleanup.duplicate()?;
        cleanup.replace_uses_with(heir)?;
        let next = cleanup.next().unwrap();
        cleanup.erase()?;
        Builder::before(next)?.insert(heir)?;

        catch.set_operand(0, m.add_global("??_R0M@8", m.f32())?)?;
        catch.set_operand(2, Builder::at_end(f.entry().unwrap()).entry_alloca(m.f32())?)?;
        assert_has(&m.emit_assembly(&windows)?, &["??_R0M@8", "?dtor$"]);
        catch.set_operand(1, m.i32().undef()?)?;
        refuses(&m, Verify, "constant `i32` flags", || m.emit_object(&windows));
        Ok(())
    });
}

#[test]
fn passes_may_inline_a_call_that_does_not_name_its_pad() -> Result<()> {
    let mut m = Module::parse(
        "@count = global i32 0  declare void @work()  declare i32 @__CxxFrameHandler3(...)
        define internal void @destroy() { store volatile i32 7, i32* @count  ret void }
        define void @f() personality i32 (...)* @__CxxFrameHandler3 {
          invoke void @work() to label %done unwind label %cleanup
        cleanup:
          %pad = cleanuppad within none []
          call void @destroy()
          cleanupret from %pad unwind to caller
        done:
          ret void
        }",
    )?;
    let windows = Target::new(WINDOWS)?;
    refuses(&m, Verify, "call void @destroy()", || m.emit_object(&windows));
    m.optimize(&windows, OptLevel::O2)?;
    assert_has(&m.emit_assembly(&windows)?, &["$7, count"]);
    Ok(())
}

#[test]
fn pads_run_under_wine() {
    if std::env::var_os("LLVM_COMPAT_TEST_FULL").is_none() {
        return;
    }
    each_mode(|m| {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let imports = "LIBRARY msvcrt.dll\nEXPORTS\n__CxxFrameHandler3\n__C_specific_handler\n\
            _CxxThrowException\nprintf\nexit\n";
        fs::write(path("msvcrt.def"), imports).unwrap();
        let arguments = ["-m", "i386:x86-64", "-d", "msvcrt.def", "-l", "msvcrt.lib"];
        succeed(tool("llvm-22", "llvm-dlltool").current_dir(&folder).args(arguments));
        succeed(
            tool("clang-22", "clang")
                .args(["--no-default-config", "-c", "-target", WINDOWS, "-o"])
                .args([path("main.obj"), project_path("tests/api/funclets.cpp")]),
        );
        let target = Target::new(WINDOWS)?;
        for (index, program) in programs(m.pointers(), &target)?.into_iter().enumerate() {
            fs::write(path("pads.obj"), program.emit_object(&target)?).unwrap();
            let arguments =
                ["/entry:start", "/subsystem:console", "/nodefaultlib", "/out:pads.exe"];
            let inputs = ["main.obj", "pads.obj", "msvcrt.lib"];
            succeed(tool("cross", "lld-link").current_dir(&folder).args(arguments).args(inputs));
            // Through a file, since Wine's services would keep a pipe open.
            let printed = fs::File::create(path("printed")).unwrap();
            let mut run = tool("cross-windows", "run");
            run.arg(path("pads.exe")).stdin(Stdio::null()).stdout(printed).stderr(Stdio::null());
            assert!(run.status().unwrap().success(), "module {index}");
            let printed = fs::read_to_string(path("printed")).unwrap();
            assert_eq!(printed, "0 1 5 1 9 0 1 ", "module {index}");
        }
        Ok(())
    });
}

#[test]
fn mistakes_are_refused() {
    each_mode(|m| {
        let (m, windows) = (Module::with_pointers("", m.pointers())?, Target::new(WINDOWS)?);
        let work = m.add_function("work", m.fn_type(m.void(), &[])?)?;
        let (f, b, [raw]) = define("f", m.void(), [m.ptr()])?;
        let [dispatch, handler, done] = ["dispatch", "handler", "done"].map(|it| f.add_block(it));
        refuses(&m, InvalidPosition, "entry", || b.cleanup_pad(None));
        b.invoke(work, &[], done, dispatch)?;
        b.move_to(dispatch)?;
        refuses(&m, InvalidArgument, "personality", || b.cleanup_pad(None));
        give_personality(f, "__gxx_personality_v0")?;
        refuses(&m, InvalidArgument, "landing pads", || b.catch_switch(None, &[handler], None));
        give_personality(f, "__CxxFrameHandler3")?;
        refuses(&m, InvalidArgument, "handler", || b.catch_switch(None, &[], None));
        refuses(&m, InvalidArgument, "handler", || b.catch_switch(None, &[handler], Some(handler)));
        refuses(&m, InvalidArgument, "lies within", || b.cleanup_pad(Some(raw)));
        let switch = b.catch_switch(None, &[handler], None)?;

        let null = m.ptr().zero()?;
        let anything = [null, m.constant(64), null];
        b.move_to(done)?;
        refuses(&m, InvalidPosition, "no handler", || b.catch_pad(switch, &anything));
        b.ret_void()?;
        b.move_to(handler)?;
        refuses(&m, InvalidArgument, "`catchswitch`", || b.catch_pad(raw, &anything));
        refuses(&m, InvalidArgument, "descriptor", || b.catch_pad(switch, &[null]));
        refuses(&m, InvalidArgument, "`alloca`", || b.catch_pad(switch, &[null, anything[1], raw]));
        let pad = b.catch_pad(switch, &anything)?;
        refuses(&m, InvalidPosition, "before", || b.cleanup_pad(None));
        refuses(&m, InvalidArgument, "`cleanuppad`", || b.cleanup_ret(pad, None));
        refuses(&m, InvalidArgument, "`catchpad`", || b.catch_ret(switch, done));

        let call = b.call(work, &[])?;
        let end = b.ret_void()?;
        refuses(&m, Verify, "call void @work()", || m.emit_object(&windows));
        call.in_funclet(pad)?;
        refuses(&m, Verify, "ret void", || m.emit_object(&windows));
        end.as_instruction().unwrap().erase()?;
        b.catch_ret(pad, done)?;
        m.emit_object(&windows)?;
        give_personality(f, "__C_specific_handler")?;
        refuses(&m, Verify, "filter", || m.emit_object(&windows));
        Ok(())
    });
}
