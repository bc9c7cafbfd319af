//! What containing LLVM's failures means for the rest of the process. Each test has one of its own.

use std::ffi::{CStr, c_char};
use std::os::unix::process::ExitStatusExt;
use std::sync::mpsc;

use llvm_compat::{ErrorKind, Jit, Module, OptLevel, ParseOptions, Pointers, Result, Target};

use crate::failures::{FOREIGN, bad_coroutine};
use crate::support::output;
use crate::{alone, is_alone, is_full_run, modes, parse, refusal, runs_alone, status_of};

const SOUND: &str = "define i32 @main() { ret i32 3 }";

unsafe extern "C" {
    fn LLVMInstallFatalErrorHandler(handler: extern "C" fn(*const c_char));
    fn LLVMCreateTargetData(layout: *const c_char) -> *mut u8;
}

fn fail_once(pointers: Pointers) -> Result<()> {
    refusal(Jit::new()?.add(parse(FOREIGN, pointers)), ErrorKind::Backend, &["Cannot select"]);
    Ok(())
}

/// The bytes that `malloc` has handed out.
fn allocated() -> usize {
    // SAFETY: it only reads counters.
    let counters = unsafe { libc::mallinfo2() };
    counters.uordblks + counters.hblkhd
}

#[test]
fn passes_run_after_many_have_given_up() -> Result<()> {
    if !runs_alone("process::passes_run_after_many_have_given_up") {
        return Ok(());
    }
    let count = if is_full_run() { 1000 } else { 20 };
    let (mut module, host) = (bad_coroutine(Pointers::default()), Target::host()?);
    let mut fail =
        || refusal(module.run_passes(&host, "cgscc(coro-split)"), ErrorKind::Backend, &["gave up"]);
    fail();
    let before = allocated();
    for _ in 0..count {
        fail();
    }
    let leaked = (allocated() - before) / count;
    println!("each of {count} failed passes leaks {} KiB", leaked >> 10);
    assert!(leaked < 1 << 20);
    module.remove_symbol(module.find_symbol("f").unwrap().id())?;
    module.optimize(&host, OptLevel::O2)?;
    assert_eq!(status_of(module), 3);
    Ok(())
}

#[test]
fn code_is_compiled_and_run_after_many_failures_on_many_threads() -> Result<()> {
    if !runs_alone("process::code_is_compiled_and_run_after_many_failures_on_many_threads") {
        return Ok(());
    }
    const THREADS: usize = 4;
    let count = if is_full_run() { 1000 } else { 100 };
    let (jit, modes) = (Jit::new()?, Pointers::available());
    fail_once(modes[0])?;
    let before = allocated();
    std::thread::scope(|scope| {
        for &pointers in modes.iter().cycle().take(THREADS) {
            let jit = &jit;
            scope.spawn(move || {
                for _ in 0..count / THREADS {
                    refusal(jit.add(parse(FOREIGN, pointers)), ErrorKind::Backend, &["select"]);
                }
            });
        }
    });
    let leaked = (allocated() - before) / count;
    println!("each of {count} failures leaks {} KiB", leaked >> 10);
    assert!(leaked < 1 << 20);
    let mut module = parse(SOUND, modes[0]);
    module.optimize(jit.target(), OptLevel::O2)?;
    jit.add(module)?;
    // SAFETY: it only returns.
    assert_eq!(unsafe { jit.run_main(&["test"]) }?, 3);
    Ok(())
}

#[test]
fn the_applications_handler_gets_its_own_fatal_errors_and_no_others() -> Result<()> {
    const NAME: &str = "process::the_applications_handler_gets_its_own_fatal_errors_and_no_others";
    const ORDER: &str = "LLVM_COMPAT_TEST_HANDLER";
    extern "C" fn handler(reason: *const c_char) {
        // SAFETY: LLVM passes a C string.
        println!("handled: {:?}", unsafe { CStr::from_ptr(reason) });
        // SAFETY: it only ends the process.
        unsafe { libc::_exit(42) }
    }
    if !is_alone() {
        for order in ["first", "later"] {
            let ended = output(alone(NAME).env(ORDER, order));
            let said = String::from_utf8_lossy(&ended.stdout);
            assert_eq!(ended.status.code(), Some(42), "{ended:?}");
            assert!(said.contains("contained\nhandled: "), "{said}");
        }
        return Ok(());
    }
    if std::env::var(ORDER).unwrap() == "later" {
        fail_once(Pointers::default())?;
    }
    // SAFETY: the handler is a function of this program.
    unsafe { LLVMInstallFatalErrorHandler(handler) };
    modes().try_for_each(fail_once)?;
    println!("contained");
    // SAFETY: the string ends in a NUL. It is no layout, which is a fatal error.
    unsafe { LLVMCreateTargetData(c"nonsense".as_ptr()) };
    Ok(())
}

#[test]
fn a_crash_inside_llvm_is_an_error() -> Result<()> {
    if !runs_alone("process::a_crash_inside_llvm_is_an_error") {
        return Ok(());
    }
    // No register holds this, and the back end follows the null pointer that says so.
    let text =
        r#"define <4 x i128> @f() { %v = call <4 x i128> asm "", "=r"() ret <4 x i128> %v }"#;
    let target = Target::new("thumbv7em-none-eabi")?;
    for pointers in modes() {
        for _ in 0..2 {
            let emitted = parse(text, pointers).emit_object(&target);
            refusal(emitted, ErrorKind::Backend, &["LLVM crashed", "bad memory access"]);
        }
        assert!(parse(SOUND, pointers).emit_assembly(&target)?.contains("main:"));
        assert_eq!(status_of(parse(SOUND, pointers)), 3);
    }
    Ok(())
}

#[test]
fn a_crash_outside_llvm_still_ends_the_process() -> Result<()> {
    if !is_alone() {
        let ended = output(&mut alone("process::a_crash_outside_llvm_still_ends_the_process"));
        assert!(String::from_utf8_lossy(&ended.stdout).contains("compiled"), "{ended:?}");
        assert_eq!(ended.status.signal(), Some(libc::SIGSEGV), "{ended:?}");
        return Ok(());
    }
    let no_core_file = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is to a live local.
    unsafe { libc::setrlimit(libc::RLIMIT_CORE, &no_core_file) };
    fail_once(Pointers::default())?;
    println!("compiled");
    let text =
        "define i32 @main() { %x = load volatile i32, i32* inttoptr (i64 8 to i32*) ret i32 %x }";
    status_of(parse(text, Pointers::default()));
    Ok(())
}

#[test]
fn the_process_can_exit_while_other_threads_compile() {
    if !is_alone() {
        for _ in 0..if is_full_run() { 100 } else { 3 } {
            let ended =
                output(&mut alone("process::the_process_can_exit_while_other_threads_compile"));
            assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
        }
        return;
    }
    let (progress, steps) = mpsc::channel();
    for &pointers in Pointers::available().iter().cycle().take(3) {
        let progress = progress.clone();
        std::thread::spawn(move || {
            loop {
                let (mut module, target) = (parse(SOUND, pointers), Target::host().unwrap());
                _ = progress.send(());
                module.optimize(&target, OptLevel::O2).unwrap();
                assert_eq!(status_of(module), 3);
            }
        });
    }
    // Sometimes during the very first compilation, in which LLVM makes more of its globals.
    assert!(steps.iter().nth(std::process::id() as usize % 8).is_some());
}

#[test]
fn input_that_crashes_llvms_reader_is_an_error() {
    if !runs_alone("process::input_that_crashes_llvms_reader_is_an_error") {
        return;
    }
    for pointers in modes() {
        for flag in [
            r#"i32 3, !"a", !{null, null}"#,
            r#"i32 5, !"a", null"#,
            r#"i32 1, !"Objective-C Garbage Collection", float 1.0"#,
        ] {
            let text = format!("!llvm.module.flags = !{{!0}} !0 = !{{{flag}}}");
            // A host that has no trouble with one may also take it.
            if let Err(error) = Module::parse_with(text, &ParseOptions::new().pointers(pointers)) {
                assert_eq!(error.kind(), ErrorKind::Parse, "{error}");
            }
        }
        assert_eq!(status_of(parse(SOUND, pointers)), 3);
    }
}

#[test]
fn what_llvm_would_print_is_a_warning_instead() -> Result<()> {
    if !is_alone() {
        let ended = output(&mut alone("process::what_llvm_would_print_is_a_warning_instead"));
        assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
        return Ok(());
    }
    let text = r#"define void @f() "target-features"="+avx,+nonsense" "tune-cpu"="zzz" !dbg !1 { ret void }
        define <8 x float> @g(<8 x float> %x) "target-features"="+nonsense,+avx" {
          %y = fadd <8 x float> %x, %x
          ret <8 x float> %y
        }
        !llvm.module.flags = !{!0}
        !0 = !{i32 2, !"Debug Info Version", i32 3}
        !1 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition)"#;
    for module in modes().map(|pointers| parse(text, pointers)) {
        assert!(module.emit_assembly(&Target::new("x86_64-linux-gnu")?)?.contains("ymm0"));
        // Where the host's parser refuses the debug info, the translator drops it.
        let mut told: Vec<_> =
            module.parse_report().losses().iter().map(|it| it.to_string()).collect();
        told.extend(module.take_diagnostics().iter().map(|it| it.to_string()));
        assert_eq!(told.len(), 3, "{told:?}");
        for (line, mention) in told.iter().zip(["debug info", "`zzz`", "`nonsense`"]) {
            assert!(line.contains(mention), "{line}");
        }
    }
    Ok(())
}
