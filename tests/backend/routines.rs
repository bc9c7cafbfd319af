//! Constructors, destructors, exit handlers and ifunc resolvers run only through `unsafe` calls.

use llvm_compat::{ErrorKind, Jit, Module, Result};

use crate::recording::{EVENTS, recording_jit};
use crate::{modes, parse, refusal};

fn program() -> String {
    let routine =
        |n| format!("define internal void @r{n}() {{ call void @record(i32 {n}) ret void }}\n");
    let list = "
        %entry = type { i32, void ()*, i8* }
        @llvm.global_ctors = appending global [2 x %entry] [
          %entry { i32 300, void ()* @r3, i8* null }, %entry { i32 100, void ()* @r1, i8* null }]
        @llvm.global_dtors = appending global [2 x %entry] [
          %entry { i32 100, void ()* @r7, i8* null }, %entry { i32 200, void ()* @r6, i8* null }]
        @listed = internal constant void ()* @r2, section \".init_array.00200\"
        declare void @record(i32)
        declare i32 @atexit(void ()*)
        define i32 @main(i32 %count, i8** %words) {
          call i32 @atexit(void ()* @r5)
          call i32 @atexit(void ()* @r4)
          %second = getelementptr i8*, i8** %words, i32 1
          %word = load i8*, i8** %second
          %letter = load i8, i8* %word
          %wide = zext i8 %letter to i32
          %status = add i32 %wide, %count
          ret i32 %status
        }\n";
    list.to_owned() + &(1..=7).map(routine).collect::<String>()
}

#[test]
fn a_program_runs_in_the_order_of_c() -> Result<()> {
    for pointers in modes() {
        let jit = recording_jit()?;
        jit.add(parse(program(), pointers))?;
        jit.address("main")?;
        assert_eq!(EVENTS.take(), []);
        // SAFETY: it reads its second argument and records events.
        unsafe {
            refusal(jit.run_main(&["a\0"]), ErrorKind::InvalidArgument, &["NUL"]);
            assert_eq!(jit.run_main(&["program", "A"])?, 67);
            jit.run_constructors()?;
            jit.run_destructors();
        }
        assert_eq!(EVENTS.take(), [1, 2, 3, 4, 5, 6, 7]);
    }
    Ok(())
}

#[test]
fn freeing_a_module_forgets_its_destructors() -> Result<()> {
    let mut jit = recording_jit()?;
    // SAFETY: the routines only record events.
    unsafe {
        let first = jit.add(Module::parse(program())?)?;
        jit.run_constructors()?;
        jit.remove(first)?;
        jit.run_destructors();
        jit.add(Module::parse(program())?)?;
        jit.run_constructors()?;
    }
    drop(jit);
    assert_eq!(EVENTS.take(), [1, 2, 3, 1, 2, 3]);
    Ok(())
}

#[test]
fn a_resolver_runs_at_the_first_call() -> Result<()> {
    let text = "
        declare void @record(i32)
        @scaled = ifunc double (double, i64), double (double, i64)* ()* @resolve
        define internal double (double, i64)* @resolve() {
          call void @record(i32 1)
          ret double (double, i64)* @chosen
        }
        define internal double @chosen(double %x, i64 %n) {
          %factor = sitofp i64 %n to double
          %y = fmul double %x, %factor
          ret double %y
        }";
    for pointers in modes() {
        let jit = recording_jit()?;
        jit.add(parse(text, pointers))?;
        let scaled = jit.function::<extern "C" fn(f64, i64) -> f64>("scaled")?;
        assert_eq!(EVENTS.take(), []);
        // SAFETY: it only multiplies.
        assert_eq!(unsafe { [scaled.call(1.5, 2), scaled.call(0.5, 3)] }, [3.0, 1.5]);
        assert_eq!(EVENTS.take(), [1]);
    }
    Ok(())
}

#[test]
fn main_must_be_one_of_c() -> Result<()> {
    let jit = Jit::new()?;
    // SAFETY: nothing gets to run.
    unsafe {
        refusal(jit.run_main(&["x"]), ErrorKind::NotFound, &["`main`"]);
        jit.add(Module::parse("define double @main() { ret double 0.0 }")?)?;
        refusal(jit.run_main(&["x"]), ErrorKind::TypeMismatch, &["double ()"]);
    }
    Ok(())
}

#[test]
fn the_older_sections_run_in_their_order() -> Result<()> {
    let routine = |n| format!("define void @r{n}() {{ call void @record(i32 {n}) ret void }}\n");
    let lists = r#"declare void @record(i32)
        @late = constant [2 x void ()*] [void ()* @r5, void ()* @r4], section ".ctors"
        @early = constant void ()* @r2, section ".ctors.65435"
        @first = constant void ()* @r1, section ".preinit_array"
        @last = constant [2 x void ()*] [void ()* @r6, void ()* @r7], section ".dtors"
        @other = constant void ()* @r7, section ".init_arrays"
        module asm ".section .init_array.200, \22aw\22"
        module asm ".quad r3"
        "#;
    for pointers in modes() {
        let jit = recording_jit()?;
        jit.add(parse(lists.to_owned() + &(1..=7).map(routine).collect::<String>(), pointers))?;
        // SAFETY: they record events.
        unsafe {
            jit.run_constructors()?;
            jit.run_destructors();
        }
        assert_eq!(EVENTS.take(), [1, 2, 3, 4, 5, 6, 7]);
    }
    Ok(())
}

#[test]
fn a_constructor_runs_only_for_the_data_that_counts() -> Result<()> {
    let part = |event: i32| {
        format!(
            "$data = comdat any
             @data = linkonce_odr global i32 0, comdat
             @llvm.global_ctors = appending global [1 x {{ i32, void ()*, i8* }}] [
                 {{ i32, void ()*, i8* }} {{ i32 1, void ()* @init, i8* bitcast (i32* @data to i8*) }}]
             declare void @record(i32)
             define internal void @init() comdat($data) {{ call void @record(i32 {event}) ret void }}"
        )
    };
    for pointers in modes() {
        let jit = recording_jit()?;
        jit.add(parse(part(1), pointers))?;
        jit.add(parse(part(2), pointers))?;
        // SAFETY: it records an event.
        unsafe { jit.run_constructors() }?;
        assert_eq!(EVENTS.take(), [1]);
    }
    Ok(())
}
