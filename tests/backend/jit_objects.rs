//! Objects out of the JIT and into it.

use std::fs;

use llvm_compat::{ErrorKind, Jit, JitModule, Module, Result, Target, TargetOptions};

use crate::recording::{EVENTS, recording_jit};
use crate::support::succeed;
use crate::{alone, is_alone, machine, modes, parse, refusal, runs_alone};

#[track_caller]
fn add(jit: &Jit, object: &[u8]) -> Result<JitModule> {
    // SAFETY: a compiler wrote it, or it is refused before it is linked.
    unsafe { jit.add_object(object) }
}

/// `f` gives its argument plus 40, and 1 more if `optional` is there.
const PROGRAM: &str = "
    @llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 1, void ()* @start, i8* null }]
    @base = internal thread_local global i32 40
    declare void @record(i32)
    declare i32 @atexit(void ()*)
    declare extern_weak void @optional()
    define internal void @start() { call void @record(i32 1)  call i32 @atexit(void ()* @end)  ret void }
    define internal void @end() { call void @record(i32 2)  ret void }
    define i32 @f(i8 signext %x) {
      %base = load volatile i32, i32* @base
      %is_there = icmp ne void ()* @optional, null
      %more = zext i1 %is_there to i32  %wide = sext i8 %x to i32
      %sum = add i32 %base, %more  %all = add i32 %sum, %wide
      ret i32 %all
    }";

fn run_program(jit: &Jit) -> Result<i32> {
    // SAFETY: it records events and adds.
    let result = unsafe {
        jit.run_constructors()?;
        let result = jit.function::<extern "C" fn(i8) -> i32>("f")?.call(2);
        jit.run_destructors();
        result
    };
    assert_eq!(EVENTS.take(), [1, 2]);
    Ok(result)
}

#[test]
fn a_cached_object_runs_in_a_second_jit() -> Result<()> {
    for pointers in modes() {
        let first = Jit::new()?;
        let object = first.compile(parse(PROGRAM, pointers))?;
        assert!(object == first.compile(parse(PROGRAM, pointers))?);
        refusal(first.address("f"), ErrorKind::NotFound, &[]);
        drop(first);

        let mut second = recording_jit()?;
        let added = add(&second, &object)?;
        refusal(add(&second, &object), ErrorKind::DuplicateSymbol, &["`f`"]);
        refusal(
            second.function::<extern "C" fn(u8) -> i32>("f"),
            ErrorKind::TypeMismatch,
            &["signext"],
        );
        assert_eq!(run_program(&second)?, 42);
        second.remove(added)?;
        second.add(parse("define void @optional() { ret void }", pointers))?;
        add(&second, &object)?;
        assert_eq!(run_program(&second)?, 43);
    }
    Ok(())
}

#[test]
fn a_cached_object_runs_in_another_process() -> Result<()> {
    const FILE: &str = "LLVM_COMPAT_TEST_OBJECT";
    if is_alone() {
        let jit = recording_jit()?;
        add(&jit, &fs::read(std::env::var_os(FILE).unwrap()).unwrap())?;
        println!("gave {}", run_program(&jit)?);
        return Ok(());
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    // Under valgrind the two processes see different CPUs.
    fs::write(&file, Jit::with_options(&TargetOptions::new())?.compile(Module::parse(PROGRAM)?)?)
        .unwrap();
    let mut child = alone("jit_objects::a_cached_object_runs_in_another_process");
    assert!(crate::support::stdout(child.env(FILE, file.path())).contains("gave 42"));
    Ok(())
}

#[test]
fn an_object_that_does_not_fit_is_refused() -> Result<()> {
    let (native, baseline) = (recording_jit()?, Jit::with_options(&TargetOptions::new())?);
    let object = native.compile(Module::parse(PROGRAM)?)?;
    refusal(add(&baseline, &object), ErrorKind::Unsupported, &[native.target().cpu()]);
    for at in (0..object.len()).step_by(7) {
        let mut damaged = object.clone();
        damaged[at] ^= 4;
        assert!(add(&native, &damaged).is_err() && add(&native, &object[..at]).is_err(), "{at}");
    }
    let for_other = Module::new("other").emit_object(&Target::new("riscv64-linux-gnu")?)?;
    refusal(add(&native, &for_other), ErrorKind::InvalidArgument, &["riscv"]);
    let program = fs::read(std::env::current_exe().unwrap()).unwrap();
    refusal(add(&native, &program), ErrorKind::InvalidArgument, &["load_library"]);
    let resolved = "@f = ifunc void (), void ()* ()* @r define void ()* @r() { ret void ()* null }";
    for (text, mention) in [("@t = thread_local global i8 1", "thread-local"), (resolved, "ifunc")]
    {
        let foreign = Module::parse(text)?.emit_object(&Target::host()?)?;
        refusal(add(&native, &foreign), ErrorKind::InvalidArgument, &[mention]);
    }

    add(&native, &baseline.compile(Module::parse(PROGRAM)?)?)?;
    assert_eq!(run_program(&native)?, 42);
    Ok(())
}

#[test]
fn an_object_from_another_release_of_llvm_is_refused() -> Result<()> {
    let jit = Jit::new()?;
    let mut file = jit.compile(Module::new("empty"))?;
    // The file ends in the object's length, a checksum and a mark. The release follows the object.
    let sum_at = file.len() - 24;
    let len = u64::from_le_bytes(file[sum_at - 8..sum_at].try_into().unwrap());
    file[len as usize] = 13;
    let step = |sum: u64, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let sum = file[..sum_at].iter().fold(0xcbf2_9ce4_8422_2325, step);
    file[sum_at..sum_at + 8].copy_from_slice(&sum.to_le_bytes());
    refusal(add(&jit, &file), ErrorKind::Unsupported, &["LLVM 13", "compile it again"]);
    Ok(())
}

#[cfg(target_arch = "x86_64")]
fn compile_foreign(part: u32, options: &[&str], output: &std::path::Path) {
    let mut compiler = machine::linker();
    compiler.arg(format!("-DPART={part}")).args(options).arg("-o").arg(output);
    succeed(compiler.arg(crate::support::project_path("tests/backend/sources/foreign.cpp")));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_systems_compiler_makes_objects_that_run() -> Result<()> {
    let (scratch, mut jit) = (tempfile::tempdir().unwrap(), recording_jit()?);
    let objects = [1, 2].map(|part| {
        compile_foreign(part, &["-c", "-fPIC"], &scratch.path().join("part.o"));
        fs::read(scratch.path().join("part.o")).unwrap()
    });
    for ends_well in [true, false] {
        let added = [add(&jit, &objects[0])?, add(&jit, &objects[1])?];
        refusal(
            jit.function::<extern "C" fn() -> i32>("second"),
            ErrorKind::TypeMismatch,
            &["address"],
        );
        let caller = "declare i32 @second() define i32 @f() { %x = call i32 @second() ret i32 %x }";
        let caller = jit.add(parse(caller, llvm_compat::Pointers::default()))?;
        // SAFETY: they record events and count.
        unsafe {
            jit.run_constructors()?;
            assert_eq!(jit.function::<extern "C" fn() -> i32>("f")?.call(), 11 + 12);
            if ends_well {
                jit.run_destructors();
            }
        }
        // Handlers that were not forgotten would crash the process at its exit.
        jit.remove_together(&[added[0], added[1], caller])?;
        assert_eq!(EVENTS.take(), if ends_well { &[1, 2, 100, -2, -1][..] } else { &[1, 2] });
    }
    Ok(())
}

#[test]
fn a_loaded_library_serves_every_jit() -> Result<()> {
    if !runs_alone("jit_objects::a_loaded_library_serves_every_jit") {
        return Ok(());
    }
    let scratch = tempfile::tempdir().unwrap();
    let (object, library) = (scratch.path().join("a.o"), scratch.path().join("liba.so"));
    let defining = Module::parse("define i32 @from_library() { ret i32 9 }")?;
    fs::write(&object, defining.emit_object(&Target::host()?)?).unwrap();
    succeed(machine::linker().args(["-shared", "-nostdlib", "-o"]).arg(&library).arg(&object));
    let jit = Jit::new()?;
    jit.add(Module::parse("declare i32 @from_library() define i32 @main() { %x = call i32 @from_library() ret i32 %x }")?)?;
    refusal(jit.address("main"), ErrorKind::NotFound, &["`from_library`"]);
    // SAFETY: the library has no constructors, and its function only returns.
    unsafe {
        refusal(Jit::load_library(&object), ErrorKind::Io, &["a.o"]);
        refusal(Jit::load_library(""), ErrorKind::InvalidArgument, &[]);
        Jit::load_library(&library)?;
        assert_eq!(jit.run_main(&["test"])?, 9);
    }
    Ok(())
}
