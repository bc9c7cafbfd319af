//! The program of `ci/build-times`, on llvm-compat.

use llvm_compat::{Builder, Jit, Module};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = Module::new("peer");
    let long = module.i64();
    let twice = module.add_function("twice", module.fn_type(long, &[long])?)?;
    let builder = Builder::at_end(twice.add_block("entry"));
    let x = twice.param(0)?;
    builder.ret(builder.add(x, x)?.named("sum"))?;

    let jit = Jit::new()?;
    jit.add(module)?;
    // SAFETY: The function only adds.
    println!("{}", unsafe { jit.function::<extern "C" fn(i64) -> i64>("twice")?.call(21) });
    Ok(())
}
