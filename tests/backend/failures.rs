//! What LLVM would end the process for comes back as an error, and all stays usable.

use llvm_compat::{ErrorKind, Jit, Module, Pointers, Result, Severity, Target};

use crate::{modes, parse, refusal, status_of};

const X86: &str = "x86_64-unknown-linux-gnu";
const PTX: &str = "nvptx64-nvidia-cuda";
const ARM64: &str = "aarch64-unknown-linux-gnu";

const SOUND: &str = "define i32 @main() { ret i32 3 }";
/// No machine that runs the tests has this instruction.
pub const FOREIGN: &str = "declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    define i32 @f() { %r = call i32 @llvm.nvvm.read.ptx.sreg.tid.x() ret i32 %r }";

/// In each, `f` is at fault, and the message has one of the phrases, which differ between hosts.
const CANNOT_BE_COMPILED: &[(&str, &str, &[&str])] = &[
    (X86, FOREIGN, &["Cannot select"]),
    (
        X86,
        "declare i32 @llvm.x86.sse42.crc32.32.32(i32, i32)
         define i32 @f(i32 %x) { %y = call i32 @llvm.x86.sse42.crc32.32.32(i32 %x, i32 %x) ret i32 %y }",
        &["Cannot select", "feature"],
    ),
    (
        ARM64,
        "declare void @llvm.x86.sse2.pause() define void @f() { call void @llvm.x86.sse2.pause() ret void }",
        &["Cannot select"],
    ),
    (
        PTX,
        "declare double @llvm.sin.f64(double)
         define double @f(double %x) { %y = call double @llvm.sin.f64(double %x) ret double %y }",
        &["Cannot select", "libcall"],
    ),
    (PTX, "@f = addrspace(3) global i32 1", &["initial value"]),
    (
        X86,
        "declare i64 @llvm.read_register.i64(metadata)
         define i64 @f() { %r = call i64 @llvm.read_register.i64(metadata !0) ret i64 %r }
         !0 = !{!\"no-such\"}",
        &["register"],
    ),
    (
        "wasm32-unknown-unknown",
        "declare void @llvm.clear_cache(i8*, i8*)
         define void @f(i8* %p) { call void @llvm.clear_cache(i8* %p, i8* %p) ret void }",
        &["not supported"],
    ),
];

#[test]
fn the_module_and_the_target_outlast_a_failure_of_code_generation() -> Result<()> {
    for pointers in modes() {
        for (triple, text, phrases) in CANNOT_BE_COMPILED {
            let (mut module, target) = (parse(text, pointers), Target::new(triple)?);
            let before = module.to_string();
            let error = refusal(module.emit_assembly(&target), ErrorKind::Backend, &[]);
            assert!(phrases.iter().any(|phrase| error.message().contains(phrase)), "{error}");
            assert_eq!(module.to_string(), before);
            module.remove_symbol(module.find_symbol("f").unwrap().id())?;
            module.link(&parse(SOUND, pointers))?;
            assert!(module.emit_assembly(&target)?.contains("main"));
        }
    }
    Ok(())
}

#[test]
fn signed_division_for_bpf_is_an_error() -> Result<()> {
    let text = "define i64 @f(i64 %x, i64 %y) { %z = sdiv i64 %x, %y ret i64 %z }";
    let options = llvm_compat::TargetOptions::new().cpu("v1");
    for module in modes().map(|pointers| parse(text, pointers)) {
        let emitted = module.emit_object(&Target::with_options("bpfel", &options)?);
        let error = refusal(emitted, ErrorKind::Backend, &[]);
        assert!(error.message().contains("sdiv") || error.message().contains("signed division"));
    }
    Ok(())
}

#[test]
fn a_jit_outlasts_a_failure() -> Result<()> {
    for pointers in modes() {
        let jit = Jit::new()?;
        jit.add(parse(SOUND, pointers))?;
        refusal(jit.add(parse(FOREIGN, pointers)), ErrorKind::Backend, &["Cannot select"]);
        refusal(jit.address("f"), ErrorKind::NotFound, &["`f`"]);
        jit.add(parse(
            "declare i32 @main() define i32 @f() { %x = call i32 @main() ret i32 %x }",
            pointers,
        ))?;
        // SAFETY: it only returns.
        assert_eq!(unsafe { jit.function::<extern "C" fn() -> i32>("f")?.call() }, 3);
    }
    Ok(())
}

/// The pass for coroutines gives up on `f`, after others have changed `main`.
pub fn bad_coroutine(pointers: Pointers) -> Module {
    let mark = match llvm_compat::version().major() {
        14 => "\"coroutine.presplit\"=\"1\"",
        _ => "presplitcoroutine",
    };
    let text = format!(
        "declare token @llvm.coro.id(i32, i8*, i8*, i8*)
         declare i8* @llvm.coro.begin(token, i8*)
         declare i8 @llvm.coro.suspend(token, i1)
         define i32 @main() {{ %slot = alloca i32 store i32 3, i32* %slot %x = load i32, i32* %slot ret i32 %x }}
         define i8* @f() {mark} {{
           %id = call token @llvm.coro.id(i32 0, i8* null, i8* null, i8* null)
           %frame = call i8* @llvm.coro.begin(token %id, i8* null)
           call i8 @llvm.coro.suspend(token none, i1 true)
           call i8 @llvm.coro.suspend(token none, i1 true)
           ret i8* %frame
         }}"
    );
    parse(text, pointers)
}

#[test]
fn a_module_is_as_it_was_after_a_pass_gave_up() -> Result<()> {
    let host = Target::host()?;
    for mut module in modes().map(bad_coroutine) {
        let qubit = module.add_struct("Qubit")?.pointer();
        let declared = module.add_global("qubit", qubit)?.id();
        let [main, f] = ["main", "f"].map(|name| module.find_function(name).unwrap().id());
        let size = |module: &Module| {
            module.function(main).unwrap().entry().unwrap().instructions().count()
        };
        let passes = "function(mem2reg),cgscc(coro-split)";
        // The second run meets what the first has left in LLVM's global lists.
        for _ in 0..2 {
            refusal(module.run_passes(&host, passes), ErrorKind::Backend, &["gave up", "final"]);
        }
        assert_eq!((size(&module), module.triple()), (4, String::new()));
        assert_eq!(module.global(declared)?.value_type().to_string(), "%Qubit*");
        module.remove_symbol(f)?;
        module.run_passes(&host, passes)?;
        assert_eq!(size(&module), 1);
        assert_eq!(status_of(module), 3);
    }
    Ok(())
}

#[test]
fn warnings_reach_the_caller() -> Result<()> {
    let text = r#"declare void @old(i8*) "dontcall-warn"="use the new one"
        define void @f() "warn-stack-size"="16" {
          %room = alloca i8, i32 1000
          call void @old(i8* %room)
          ret void
        }"#;
    let check = |diagnostics: Vec<llvm_compat::Diagnostic>| {
        let [call, stack] = &diagnostics[..] else { panic!("{diagnostics:?}") };
        assert!(call.message().contains("use the new one"), "{call}");
        assert!(stack.message().contains("stack frame size"), "{stack}");
        assert_eq!((stack.severity(), stack.location()), (Severity::Warning, None));
    };
    for module in modes().map(|pointers| parse(text, pointers)) {
        module.emit_object(&Target::new(X86)?)?;
        check(module.take_diagnostics());
        assert_eq!(module.take_diagnostics(), []);
        let jit = Jit::new()?;
        jit.add(module)?;
        check(jit.take_diagnostics());
        assert_eq!(jit.take_diagnostics(), []);
    }
    Ok(())
}
