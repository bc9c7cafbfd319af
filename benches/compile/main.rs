//! Measures the CPU time of adding and calling a tiny function in the JIT, or of optimising and
//! compiling a file of IR.
//!
//! ```sh
//! ci/with-llvm 17 -- cargo bench --bench compile
//! ci/with-llvm 17 -- cargo bench --bench compile -- "$PWD/sqlite.bc"
//! ```

#[path = "../growth/clock.rs"]
mod clock;

use std::time::Duration;
use std::{env, fs};

use llvm_compat::{Builder, Jit, Module, OptLevel, Result, Target};

use self::clock::time;

const ROUNDS: u32 = 5;
const FUNCTIONS: u32 = 300;

fn main() -> Result<()> {
    match env::args().skip(1).find(|word| word != "--bench") {
        Some(path) => compile_file(&path),
        None => call_tiny_functions(),
    }
}

fn compile_file(path: &str) -> Result<()> {
    let mut module = Module::parse(fs::read(path).expect("the file can be read"))?;
    let target = Target::new(&Target::host_triple())?;
    println!("`optimize`: {:.2?}", time(|| module.optimize(&target, OptLevel::O2))?);
    println!("`emit_object`: {:.2?}", time(|| module.emit_object(&target).map(drop))?);
    Ok(())
}

fn call_tiny_functions() -> Result<()> {
    let mut best = Duration::MAX;
    for _ in 0..ROUNDS {
        let jit = Jit::new()?;
        best = best.min(time(|| (0..FUNCTIONS).try_for_each(|number| add_and_call(&jit, number)))?);
    }
    println!("Adding and calling a tiny function: {:.2?}", best / FUNCTIONS);
    Ok(())
}

fn add_and_call(jit: &Jit, number: u32) -> Result<()> {
    let (module, name) = (Module::new("tiny"), format!("f{number}"));
    let function = module.add_function(&name, module.fn_type(module.i32(), &[module.i32()])?)?;
    let b = Builder::at_end(function.add_block("entry"));
    b.ret(b.add(function.param(0)?, module.constant(number))?)?;
    jit.add(module)?;
    // SAFETY: it only adds.
    assert_eq!(unsafe { jit.function::<extern "C" fn(u32) -> u32>(&name)?.call(1) }, number + 1);
    Ok(())
}
