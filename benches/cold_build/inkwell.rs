//! A small program on inkwell alone, for `ci/build-times` and the tests of the installed package.

use inkwell::OptimizationLevel;
use inkwell::context::Context;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let context = Context::create();
    let (module, builder) = (context.create_module("peer"), context.create_builder());
    let long = context.i64_type();
    let twice = module.add_function("twice", long.fn_type(&[long.into()], false), None);
    builder.position_at_end(context.append_basic_block(twice, "entry"));
    let x = twice.get_first_param().ok_or("no parameter")?.into_int_value();
    builder.build_return(Some(&builder.build_int_add(x, x, "sum")?))?;

    let jit = module.create_jit_execution_engine(OptimizationLevel::Default)?;
    // SAFETY: The function has this signature and only adds.
    println!("{}", unsafe {
        jit.get_function::<unsafe extern "C" fn(i64) -> i64>("twice")?.call(21)
    });
    Ok(())
}
