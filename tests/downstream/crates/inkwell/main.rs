//! Builds a function with inkwell and runs it with llvm-compat.

use llvm_compat::{Jit, Module};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let jit = Jit::new()?;

    let context = inkwell::context::Context::create();
    let (module, builder) = (context.create_module("theirs"), context.create_builder());
    let answer = module.add_function("answer", context.i32_type().fn_type(&[], false), None);
    builder.position_at_end(context.append_basic_block(answer, "entry"));
    builder.build_return(Some(&context.i32_type().const_int(42, false)))?;

    jit.add(Module::parse(module.print_to_string().to_bytes())?)?;
    // SAFETY: The function only returns a constant.
    let answer = unsafe { jit.function::<extern "C" fn() -> i32>("answer")?.call() };
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    let ours = llvm_compat::version();
    println!("inkwell {major}.{minor}.{patch}, llvm-compat {ours}, answer {answer}");
    Ok(())
}
