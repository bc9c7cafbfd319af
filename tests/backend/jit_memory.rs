//! A JIT with many modules, long chains, and large or far data.

use llvm_compat::{Builder, ErrorKind, Jit, Module, OptLevel, Pointers, Result, TargetOptions};

use crate::{is_full_run, modes, parse, refusal, runs_alone};

fn quick_jit() -> Result<Jit> {
    Jit::with_options(&TargetOptions::new().opt_level(OptLevel::O0))
}

/// Defines `fN`, which gives N: as a constant and a variable of its own, or with the help of `fN-1`.
fn numbered(number: u32, is_chained: bool, pointers: Pointers) -> Result<Module> {
    let module = Module::with_pointers("small", pointers)?;
    let ty = module.fn_type(module.i32(), &[])?;
    let b = Builder::at_end(module.add_function(&format!("f{number}"), ty)?.add_block("entry"));
    let load = |name: &str, value: u32, is_constant| {
        let global = module.add_global(&format!("{name}{number}"), module.i32())?;
        global.set_initializer(module.constant(value))?;
        global.set_read_only(is_constant);
        b.load(module.i32(), global)
    };
    b.ret(match number.checked_sub(1).filter(|_| is_chained) {
        Some(last) => {
            b.add(b.call(module.add_function(&format!("f{last}"), ty)?, &[])?, module.constant(1))?
        }
        None => b.add(load("c", number / 2, true)?, load("v", number - number / 2, false)?)?,
    })?;
    Ok(module)
}

fn call(jit: &Jit, number: u32) -> Result<u32> {
    // SAFETY: it only reads its own data.
    Ok(unsafe { jit.function::<extern "C" fn() -> u32>(&format!("f{number}"))?.call() })
}

#[test]
fn a_lookup_links_a_chain_of_1000_modules_on_a_small_stack() -> Result<()> {
    let modes: Vec<_> = modes().collect();
    let jit = quick_jit()?;
    for number in 0..1000 {
        jit.add(numbered(number, true, modes[number as usize % modes.len()])?)?;
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(256 << 10);
        assert_eq!(thread.spawn_scoped(scope, || call(&jit, 999)).unwrap().join().unwrap()?, 999);
        Ok(())
    })
}

#[test]
fn modules_share_mappings_and_their_pages_are_used_again() -> Result<()> {
    if !runs_alone("jit_memory::modules_share_mappings_and_their_pages_are_used_again") {
        return Ok(());
    }
    let maps = || std::fs::read_to_string("/proc/self/maps").unwrap();
    let count = if is_full_run() { 100_000 } else { 300 };
    let (mut jit, mut added) = (quick_jit()?, Vec::new());
    let before = maps();
    for number in 0..count {
        added.push(jit.add(numbered(number, false, Pointers::default())?)?);
        assert_eq!(call(&jit, number)?, number);
    }
    // Holes, of which every other one is filled again.
    for number in (0..count).step_by(2) {
        jit.remove(added[number as usize])?;
    }
    for number in (0..count).step_by(4) {
        jit.add(numbered(number, false, Pointers::default())?)?;
    }
    for number in (0..count).filter(|number| number % 4 != 2) {
        assert_eq!(call(&jit, number)?, number);
    }
    let after = maps();
    let more = after.lines().count() - before.lines().count();
    println!("{count} modules take {more} mappings");
    assert!(more < 100, "{after}");
    assert_eq!(after.matches(" rwx").count(), before.matches(" rwx").count());
    Ok(())
}

#[test]
fn alignments_above_a_page_are_kept() -> Result<()> {
    let text = "@zeros = global [16 x i8] zeroinitializer, align 16384
        @data = global i32 1, align 1048576
        @fixed = constant i32 2, align 65536
        define i32 @main() align 32768 {
          store i8 4, i8* getelementptr ([16 x i8], [16 x i8]* @zeros, i32 0, i32 0)
          %a = load i32, i32* @data
          %b = load volatile i32, i32* @fixed
          %sum = add i32 %a, %b
          ret i32 %sum
        }";
    for pointers in modes() {
        let jit = Jit::new()?;
        jit.add(parse(text, pointers))?;
        for (name, align) in [("zeros", 14), ("data", 20), ("fixed", 16), ("main", 15)] {
            assert!(jit.address(name)?.addr().trailing_zeros() >= align, "{name}");
        }
        // SAFETY: it touches only its own variables.
        assert_eq!(unsafe { jit.run_main(&["test"]) }?, 3);
    }
    Ok(())
}

#[test]
fn an_array_of_3_gib_puts_other_data_out_of_reach_of_offsets() -> Result<()> {
    let len = 3_u64 << 30;
    let text = format!(
        "@first = global i32 1
         @large = global [{len} x i8] zeroinitializer
         @last = internal global i32 0, section \".bss.last\"
         @fixed = constant i32 2
         define i32 @main() {{
           %end = getelementptr [{len} x i8], [{len} x i8]* @large, i64 0, i64 {}
           store i8 8, i8* %end
           store volatile i32 4, i32* @last
           %a = load i32, i32* @first
           %b = load volatile i32, i32* @fixed
           %c = load volatile i32, i32* @last
           %ab = add i32 %a, %b
           %sum = add i32 %ab, %c
           ret i32 %sum
         }}",
        len - 1
    );
    for pointers in modes() {
        let jit = Jit::new()?;
        jit.add(parse(&text, pointers))?;
        // SAFETY: it touches only its own variables, and the bytes are within `large`.
        unsafe {
            assert_eq!(jit.run_main(&["test"])?, 7);
            let large = jit.address("large")?.cast::<u8>();
            assert_eq!([0, 1 << 31, len as usize - 1].map(|at| *large.add(at)), [0, 0, 8]);
        }
    }
    Ok(())
}

#[test]
fn zeros_are_zero_on_pages_that_were_used_before() -> Result<()> {
    const LEN: usize = 2 << 20;
    let mut jit = Jit::new()?;
    let zeros = |name: &str| {
        parse(format!("@{name} = global [{LEN} x i8] zeroinitializer"), Pointers::default())
    };
    let mut last = None;
    for round in 0..12 {
        let name = format!("zeros{round}");
        let added = jit.add(zeros(&name))?;
        // SAFETY: the array has this length, and nothing else uses it.
        let bytes =
            unsafe { std::slice::from_raw_parts_mut(jit.address(&name)?.cast::<u8>(), LEN) };
        assert!(bytes.iter().step_by(1024).all(|&byte| byte == 0));
        bytes.fill(1);
        // Every other one stays, so that their chunks do.
        if let Some(earlier) = last.replace(added).filter(|_| round % 2 == 0) {
            jit.remove(earlier)?;
        }
    }
    Ok(())
}

#[test]
fn a_failed_link_changes_nothing() -> Result<()> {
    let huge = "@huge = global [1125899906842624 x i8] zeroinitializer
        declare i32 @f0()
        define i32 @g() { %x = call i32 @f0() ret i32 %x }";
    let relative = "@far = external global i8
        @offset = global i32 trunc (i64 sub (i64 ptrtoint (i8* @far to i64),
                                             i64 ptrtoint (i32* @offset to i64)) to i32)";
    for pointers in modes() {
        let mut jit = Jit::new()?;
        let callee = jit.add(numbered(0, false, pointers)?)?;
        jit.add(parse(huge, pointers))?;
        refusal(jit.address("g"), ErrorKind::Backend, &["no memory"]);
        assert_eq!(call(&jit, 0)?, 0);
        jit.remove(callee)?;
        if cfg!(target_arch = "x86_64") {
            jit.define_address("far", std::ptr::without_provenance::<u8>(usize::MAX / 4))?;
            jit.add(parse(relative, pointers))?;
            refusal(jit.address("offset"), ErrorKind::Backend, &["`far`", "out of reach"]);
        }
    }
    Ok(())
}
