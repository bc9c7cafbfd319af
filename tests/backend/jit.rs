//! Adding, finding and removing code.

use std::sync::atomic::{AtomicI32, Ordering};

use llvm_compat::{
    Builder, ErrorKind, Jit, Module, OptLevel, Pointers, Result, Target, TargetOptions,
};

use crate::{compile, modes, parse, refusal, status_of};

fn module(text: &str) -> Module {
    parse(text, Pointers::default())
}

#[track_caller]
fn call(jit: &Jit, name: &str, argument: i32) -> i32 {
    // SAFETY: the functions of these tests are sound for any argument.
    unsafe { jit.function::<extern "C" fn(i32) -> i32>(name).unwrap().call(argument) }
}

fn adding(name: &str, addend: i32) -> Module {
    module(&format!("define i32 @{name}(i32 %x) {{ %y = add i32 %x, {addend} ret i32 %y }}"))
}

fn calling(name: &str, callee: &str) -> Module {
    module(&format!(
        "declare i32 @{callee}(i32)
         define i32 @{name}(i32 %x) {{ %y = call i32 @{callee}(i32 %x) ret i32 %y }}"
    ))
}

#[test]
fn rust_cannot_call_with_a_parameter_that_is_passed_in_a_special_way() -> Result<()> {
    for attribute in ["byref(i32)", "byval(i32)", "nest", "swiftasync", "swiftself"] {
        let jit = Jit::new()?;
        jit.add(module(&format!("define void @f(i32* {attribute} %x) {{ ret void }}")))?;
        let refusal = jit.function::<extern "C" fn(*mut i32)>("f").err().map(|error| error.kind());
        let expected = (attribute != "byref(i32)").then_some(ErrorKind::TypeMismatch);
        assert_eq!(refusal, expected, "{attribute}");
    }
    Ok(())
}

#[test]
fn lookup_checks_the_rust_type() -> Result<()> {
    let jit = Jit::new()?;
    jit.add(module(
        "@data = global i32 7
         @other = alias double (i8, i1, float, i8*), double (i8, i1, float, i8*)* @mixed
         define double @mixed(i8 signext %a, i1 zeroext %b, float %c, i8* %d) { ret double 2.5 }
         define i1 @odd(i32 %x) { %y = trunc i32 %x to i1 ret i1 %y }
         define fastcc void @fast() { ret void }
         define void @many(i32 %x, ...) { ret void }
         define void @pair({i32, i32} %x) { ret void }
         define void @copied(i32* byval(i32) %x) { ret void }
         define internal void @hidden() { ret void }",
    ))?;
    type Mixed = extern "C" fn(i8, bool, f32, *mut u8) -> f64;
    // SAFETY: these touch no memory.
    unsafe {
        assert_eq!(jit.function::<Mixed>("other")?.call(1, true, 0.0, std::ptr::null_mut()), 2.5);
        let odd = jit.function::<unsafe extern "C" fn(u32) -> bool>("odd")?;
        assert_eq!([odd.call(0xfe), odd.as_fn()(0xff)].map(u8::from), [0, 1]);
        assert_eq!(*jit.address("data")?.cast::<i32>(), 7);
    }
    let mismatch = ErrorKind::TypeMismatch;
    type Unsigned = extern "C" fn(u8, bool, f32, *mut u8) -> f64;
    refusal(jit.function::<Unsigned>("other"), mismatch, &["i8 signext", "i8 zeroext"]);
    refusal(jit.function::<extern "C" fn(i64) -> bool>("odd"), mismatch, &["i1 (i32)", "i1 (i64)"]);
    refusal(jit.function::<extern "C" fn(i32)>("odd"), mismatch, &["void (i32)"]);
    refusal(jit.function::<extern "C" fn() -> bool>("odd"), mismatch, &["i1 ()"]);
    refusal(jit.function::<extern "C" fn()>("fast"), mismatch, &["calling convention"]);
    refusal(jit.function::<extern "C" fn(i32)>("many"), mismatch, &["variadic"]);
    refusal(jit.function::<extern "C" fn(i64)>("pair"), mismatch, &["by value"]);
    refusal(jit.function::<extern "C" fn(*const i32)>("copied"), mismatch, &["by value"]);
    refusal(jit.function::<extern "C" fn()>("data"), mismatch, &["not a function"]);
    for name in ["hidden", "absent", "odd\0", "malloc"] {
        refusal(jit.function::<extern "C" fn()>(name), ErrorKind::NotFound, &[name]);
    }
    Ok(())
}

#[test]
fn an_unresolved_symbol_is_an_error_until_it_is_added() -> Result<()> {
    let jit = Jit::new()?;
    jit.add(calling("outer", "middle"))?;
    jit.add(calling("middle", "inner"))?;
    jit.add(adding("unrelated", 1))?;
    refusal(jit.address("outer"), ErrorKind::NotFound, &["`inner`"]);
    assert_eq!(call(&jit, "unrelated", 1), 2);
    jit.add(adding("inner", 5))?;
    assert_eq!(call(&jit, "outer", 1), 6);
    Ok(())
}

#[test]
fn host_symbols_are_checked_and_come_before_the_process() -> Result<()> {
    static BASE: AtomicI32 = AtomicI32::new(100);
    extern "C" fn negate(x: i32) -> i32 {
        -x
    }
    let negate = negate as extern "C" fn(i32) -> i32;
    let jit = Jit::new()?;
    jit.define_function("toupper", negate)?;
    jit.define_address("base", BASE.as_ptr())?;
    jit.add(module(
        "@base = external hidden global i32
         declare i32 @toupper(i32)
         declare dso_local i32 @tolower(i32)
         define i32 @f(i32 %x) {
           %a = call i32 @tolower(i32 %x)
           %b = call i32 @toupper(i32 %a)
           %c = atomicrmw add i32* @base, i32 %b seq_cst
           ret i32 %c
         }",
    ))?;
    assert_eq!((call(&jit, "f", 'A' as i32), BASE.load(Ordering::SeqCst)), (100, 3));

    refusal(jit.define_function("f", negate), ErrorKind::DuplicateSymbol, &["`f`"]);
    refusal(jit.add(adding("tolower", 0)), ErrorKind::DuplicateSymbol, &["process"]);
    refusal(jit.define_address("null", std::ptr::null::<u8>()), ErrorKind::InvalidArgument, &[]);
    refusal(jit.define_function("a\0b", negate), ErrorKind::InvalidArgument, &["NUL"]);
    jit.add(module("declare void @toupper() define void @g() { call void @toupper() ret void }"))?;
    refusal(jit.address("g"), ErrorKind::TypeMismatch, &["void ()", "i32 (i32)"]);
    Ok(())
}

#[test]
fn rust_gets_narrow_arguments_extended() -> Result<()> {
    let text = "declare i32 @wide(i8, i16, i1)
        define i32 @f(i32 %x) {
          %a = trunc i32 %x to i8
          %b = trunc i32 %x to i16
          %c = trunc i32 %x to i1
          %sum = call i32 @wide(i8 %a, i16 %b, i1 %c)
          ret i32 %sum
        }";
    // It reads whole registers, as optimised Rust does.
    extern "C" fn wide(a: i32, b: i32, c: i32) -> i32 {
        a + b + (c & 0xff)
    }
    type Narrow = extern "C" fn(u8, i16, bool) -> i32;
    // SAFETY: both types pass three integers in registers.
    let narrow =
        unsafe { std::mem::transmute::<extern "C" fn(i32, i32, i32) -> i32, Narrow>(wide) };
    let (early, late) = (Jit::new()?, Jit::new()?);
    early.define_function("wide", narrow)?;
    early.add(module(text))?;
    assert_eq!(call(&early, "f", 0x1_ff83), 0x83 - 0x7d + 1);
    late.add(module(text))?;
    late.define_function("wide", narrow)?;
    refusal(late.address("f"), ErrorKind::TypeMismatch, &["i8 zeroext, i16 signext"]);
    Ok(())
}

#[test]
fn a_built_declaration_must_agree_with_another_modules_definition() -> Result<()> {
    for (definition, mention) in [
        ("define double @g(double %x) { ret double %x }", "double (double)"),
        ("define fastcc void @g() { ret void }", "conventions"),
    ] {
        let caller = Module::new("caller");
        let ty = caller.fn_type(caller.void(), &[])?;
        let b = Builder::new(&caller);
        refusal(b.ret_void(), ErrorKind::InvalidHandle, &["not moved"]);
        let f = caller.add_function("f", ty)?;
        b.move_to(f.add_block("entry"))?;
        b.call(caller.add_function("g", ty)?, &[])?;
        refusal(f.verify(), ErrorKind::Verify, &["`f`", "terminator"]);
        b.ret_void()?;
        f.verify()?;
        let jit = Jit::new()?;
        jit.add(caller)?;
        jit.add(module(definition))?;
        refusal(jit.address("f"), ErrorKind::TypeMismatch, &["`g`", mention]);
    }
    Ok(())
}

#[test]
fn a_removed_module_can_be_defined_again() -> Result<()> {
    let mut jit = Jit::new()?;
    let callee = jit.add(adding("step", 1))?;
    refusal(jit.add(adding("step", 2)), ErrorKind::DuplicateSymbol, &["`step`"]);
    let caller = jit.add(calling("walk", "step"))?;
    assert_eq!(call(&jit, "walk", 0), 1);
    refusal(jit.remove(callee), ErrorKind::InvalidArgument, &["`step`"]);
    jit.remove(caller)?;
    jit.remove(callee)?;
    refusal(jit.remove(callee), ErrorKind::NotFound, &[]);
    refusal(jit.address("step"), ErrorKind::NotFound, &[]);

    jit.add(calling("walk", "step"))?;
    let never_linked = jit.add(adding("step", 2))?;
    jit.remove(never_linked)?;
    jit.add(adding("step", 3))?;
    assert_eq!(call(&jit, "walk", 0), 3);
    let empty = jit.add(Module::new("empty"))?;
    refusal(Jit::new()?.remove(empty), ErrorKind::NotFound, &[]);
    jit.remove(empty)
}

#[test]
fn modules_of_either_mode_call_each_other() -> Result<()> {
    let parity = |name: &str, other: &str, at_zero: i32| {
        format!(
            "declare i32 @{other}(i32)
             define i32 @{name}(i32 %n) {{
               %done = icmp eq i32 %n, 0
               br i1 %done, label %end, label %more
             end:
               ret i32 {at_zero}
             more:
               %m = sub i32 %n, 1
               %r = call i32 @{other}(i32 %m)
               ret i32 %r
             }}"
        )
    };
    let mut jit = Jit::new()?;
    let even = jit.add(parse(parity("even", "odd", 1), Pointers::available()[0]))?;
    let odd = jit.add(parse(parity("odd", "even", 0), Pointers::Opaque))?;
    assert_eq!([call(&jit, "even", 10), call(&jit, "odd", 10)], [1, 0]);
    refusal(jit.remove(even), ErrorKind::InvalidArgument, &["remove_together"]);
    jit.remove_together(&[even, odd])
}

#[test]
fn weak_symbols_resolve_as_in_a_linker() -> Result<()> {
    let sharing = |name: &str, start: i32| {
        module(&format!(
            "$shared = comdat any
             @shared = linkonce_odr hidden global i32 {start}, comdat
             define weak i32 @choice(i32 %x) {{ ret i32 0 }}
             define i32 @{name}(i32 %x) {{
               %old = atomicrmw add i32* @shared, i32 %x seq_cst
               %chosen = call i32 @choice(i32 %old)
               ret i32 %chosen
             }}"
        ))
    };
    let mut jit = Jit::new()?;
    jit.add(adding("choice", 1000))?;
    let first = jit.add(sharing("first", 10))?;
    jit.add(sharing("second", 20))?;
    refusal(jit.remove(first), ErrorKind::InvalidArgument, &["`shared`"]);
    refusal(jit.add(adding("shared", 0)), ErrorKind::DuplicateSymbol, &["`shared`"]);
    assert_eq!([call(&jit, "second", 1), call(&jit, "first", 1)], [1010, 1011]);

    let optional = "declare extern_weak void @no_such_function()
        declare extern_weak void @getpid()
        define i32 @main() {
          %absent = icmp eq void ()* @no_such_function, null
          %present = icmp ne void ()* @getpid, null
          %both = and i1 %absent, %present
          %status = zext i1 %both to i32
          ret i32 %status
        }";
    assert_eq!(status_of(module(optional)), 1);
    Ok(())
}

#[test]
fn each_thread_has_its_own_thread_local() -> Result<()> {
    let jit = Jit::new()?;
    jit.add(module("@own = thread_local global i32 5"))?;
    jit.add(module(
        "@own = external thread_local global i32
         define i32 @bump(i32 %x) { %old = atomicrmw add i32* @own, i32 %x monotonic ret i32 %old }",
    ))?;
    let twice = || [call(&jit, "bump", 2), call(&jit, "bump", 2)];
    let results = std::thread::scope(|scope| [(); 2].map(|()| scope.spawn(twice).join().unwrap()));
    assert_eq!(results, [[5, 7]; 2]);
    Ok(())
}

#[test]
fn cpp_throws_and_catches() {
    for (pointers, level) in modes().zip(["-O2", "-O0"]) {
        assert_eq!(status_of(parse(compile("clang-22", "unwinding.cpp", &[level]), pointers)), 42);
    }
}

#[test]
fn modules_with_landing_pads_stay_independent() -> Result<()> {
    let guarded = |name: &str| {
        module(&format!(
            "declare i32 @__gxx_personality_v0(...)
             declare i32 @abs(i32)
             define i32 @{name}(i32 %x) personality i32 (...)* @__gxx_personality_v0 {{
               %y = invoke i32 @abs(i32 %x) to label %done unwind label %pad
             done:
               ret i32 %y
             pad:
               %exception = landingpad {{ i8*, i32 }} cleanup
               resume {{ i8*, i32 }} %exception
             }}"
        ))
    };
    let mut jit = Jit::new()?;
    let first = jit.add(guarded("first"))?;
    jit.add(guarded("second"))?;
    assert_eq!([call(&jit, "first", -1), call(&jit, "second", -2)], [1, 2]);
    jit.remove(first)?;
    assert_eq!(call(&jit, "second", -3), 3);
    Ok(())
}

#[test]
fn only_a_valid_module_for_this_machine_is_added() -> Result<()> {
    let jit = Jit::with_options(&TargetOptions::new().opt_level(OptLevel::O0))?;
    let foreign = adding("f", 1);
    foreign.set_target(&Target::new("wasm32-unknown-unknown")?)?;
    refusal(jit.add(foreign), ErrorKind::InvalidArgument, &["wasm32"]);
    let unfinished = Module::new("unfinished");
    unfinished.add_function("f", unfinished.fn_type(unfinished.void(), &[])?)?.add_block("open");
    refusal(jit.add(unfinished), ErrorKind::Verify, &["terminator"]);

    let mut sound = adding("f", 1);
    sound.optimize(jit.target(), OptLevel::O1)?;
    jit.add(sound)?;
    assert_eq!(call(&jit, "f", 1), 2);
    Ok(())
}

#[test]
fn a_common_symbol_cannot_grow() -> Result<()> {
    let common = |len| module(&format!("@buffer = common global [{len} x i32] zeroinitializer"));
    let jit = Jit::new()?;
    for len in [100, 100, 1] {
        jit.add(common(len))?;
    }
    refusal(jit.add(common(101)), ErrorKind::DuplicateSymbol, &["smaller `buffer`"]);
    Ok(())
}

#[test]
fn a_weak_declaration_finds_a_thread_local_and_unnamed_symbols_keep_apart() -> Result<()> {
    let jit = Jit::new()?;
    jit.add(module("@own = thread_local global i32 4  @0 = global i32 100"))?;
    jit.add(module(
        "@own = extern_weak thread_local global i32  @0 = global i32 1
         define i32 @f(i32 %x) { %a = load i32, i32* @own  %b = load i32, i32* @0  %c = add i32 %a, %b  ret i32 %c }",
    ))?;
    assert_eq!(call(&jit, "f", 0), 5);
    Ok(())
}

#[test]
fn a_weak_name_in_assembly_can_be_null() -> Result<()> {
    let (jit, module) = (Jit::new()?, Module::new("assembly"));
    module.add_assembly(".weak no_such_name\n.data\n.globl cell\ncell: .quad no_such_name + 8")?;
    jit.add(module)?;
    // SAFETY: it is a word of data.
    assert_eq!(unsafe { jit.address("cell")?.cast::<u64>().read_unaligned() }, 8);
    Ok(())
}

#[cfg(target_arch = "x86_64")]
#[test]
fn an_offset_to_a_far_function_must_be_constant() -> Result<()> {
    let table = |kind: &str| {
        module(&format!(
            "declare i32 @abs(i32)
             @table = {kind} i32 trunc (i64 sub (i64 ptrtoint (i32 (i32)* dso_local_equivalent @abs to i64),
                                                 i64 ptrtoint (i32* @table to i64)) to i32)"
        ))
    };
    let (constant, writable) = (Jit::new()?, Jit::new()?);
    constant.add(table("constant"))?;
    let table_at = constant.address("table")?;
    // SAFETY: the offset leads to a jump to `abs`.
    let abs: extern "C" fn(i32) -> i32 =
        unsafe { std::mem::transmute(table_at.byte_offset(*table_at.cast::<i32>() as isize)) };
    assert_eq!(abs(-5), 5);
    writable.add(table("global"))?;
    refusal(writable.address("table"), ErrorKind::Backend, &["`abs`", "constant"]);
    Ok(())
}
