//! Many threads, and many cycles.

use llvm_compat::{
    Builder, Dialect, Jit, Module, OptLevel, Pointers, Result, Target, TargetOptions,
};

use crate::{is_full_run, runs_alone};

/// Defines `name(int *p)`, which gives `*p * factor`.
fn scaling(name: &str, factor: i32) -> Result<Module> {
    let modes = Pointers::available();
    let module = Module::with_pointers(name, modes[factor as usize % modes.len()])?;
    let int = module.i32();
    let function = module.add_function(name, module.fn_type(int, &[int.pointer()])?)?;
    let b = Builder::at_end(function.add_block("entry"));
    b.ret(b.mul(b.load(int, function.param(0)?)?, module.constant(factor))?)?;
    Ok(module)
}

fn scale(jit: &Jit, name: &str, value: i32) -> Result<i32> {
    // SAFETY: it reads one number.
    Ok(unsafe { jit.function::<extern "C" fn(*const i32) -> i32>(name)?.call(&value) })
}

#[test]
fn eight_threads_build_optimise_export_and_run() -> Result<()> {
    let (host, shared) = (Target::host()?, Jit::new()?);
    let work = |thread: i32| -> Result<()> {
        let own = Jit::new()?;
        for factor in (thread..32).step_by(8) {
            let name = format!("times{factor}");
            let mut module = scaling(&name, factor)?;
            module.optimize(&host, OptLevel::O2)?;
            own.add(Module::parse(module.export(Dialect::llvm(7)?)?)?)?;
            shared.add(module)?;
            assert_eq!(
                [scale(&own, &name, 3)?, scale(&shared, &name, 5)?],
                [3 * factor, 5 * factor]
            );
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..8).map(|thread| scope.spawn(move || work(thread))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

/// The bytes that `malloc` has handed out, and the bytes that are mapped.
fn memory() -> [usize; 2] {
    let status = std::fs::read_to_string("/proc/self/statm").unwrap();
    let pages: usize = status.split(' ').next().unwrap().parse().unwrap();
    // SAFETY: it only reads counters.
    [unsafe { libc::mallinfo2() }.uordblks, pages * 4096]
}

#[test]
fn memory_stays_flat() -> Result<()> {
    // The counters are those of the process, in which other tests run.
    if !runs_alone("threads::memory_stays_flat") {
        return Ok(());
    }
    let options = TargetOptions::new().opt_level(OptLevel::O0);
    let mut lasting = Jit::with_options(&options)?;
    let mut cycle = |count: i32| -> Result<()> {
        let name = format!("times{count}");
        let added = lasting.add(scaling(&name, count)?)?;
        assert_eq!(scale(&lasting, &name, 2)?, 2 * count);
        lasting.remove(added)?;
        if count % 10 == 0 || is_full_run() {
            let passing = Jit::with_options(&options)?;
            passing.add(scaling(&name, count)?)?;
            assert_eq!(scale(&passing, &name, 2)?, 2 * count);
        }
        Ok(())
    };
    (0..100).try_for_each(&mut cycle)?;
    let (cycles, before) = (if is_full_run() { 10_000 } else { 500 }, memory());
    (100..100 + cycles).try_for_each(&mut cycle)?;
    let after = memory();
    println!("{cycles} cycles: {before:?} before, {after:?} after");
    assert!(after[0] <= before[0] + (16 << 10) && after[1] <= before[1] + (1 << 20));
    Ok(())
}
