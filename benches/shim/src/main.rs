//! Builds a million instructions, and prints a digest of the IR if it has an argument.

use std::hash::{DefaultHasher, Hash, Hasher};

use inkwell::builder::BuilderError;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::{AddressSpace, IntPredicate};

const FUNCTIONS: usize = 1000;
/// Each has ten instructions.
const BLOCKS: u64 = 100;

#[inline(never)]
#[unsafe(no_mangle)]
fn counted<'c>(context: &'c Context, module: &Module<'c>) -> Result<(), BuilderError> {
    let (builder, int) = (context.create_builder(), context.i64_type());
    let signature =
        int.fn_type(&[context.ptr_type(AddressSpace::default()).into(), int.into()], false);
    let callee = module.add_function("callee", signature, None);
    for number in 0..FUNCTIONS {
        let function = module.add_function(&format!("f{number}"), signature, None);
        let base = function.get_params()[0].into_pointer_value();
        let mut value = function.get_params()[1].into_int_value();
        builder.position_at_end(context.append_basic_block(function, "entry"));
        for step in 0..BLOCKS {
            // SAFETY: the index is an integer, and the code is never run.
            let address = unsafe { builder.build_gep(int, base, &[value], "address")? };
            let loaded = builder.build_load(int, address, "loaded")?.into_int_value();
            let sum = builder.build_int_add(loaded, int.const_int(step, false), "sum")?;
            let product = builder.build_int_mul(sum, value, "product")?;
            let is_less = builder.build_int_compare(IntPredicate::SLT, product, sum, "less")?;
            let least = builder.build_select(is_less, product, sum, "least")?;
            builder.build_store(address, least)?;
            let call = builder.build_call(callee, &[address.into(), least.into()], "call")?;
            let result = call.try_as_basic_value().unwrap_basic().into_int_value();
            value = builder.build_xor(result, value, "value")?;
            let next = context.append_basic_block(function, "next");
            builder.build_unconditional_branch(next)?;
            builder.position_at_end(next);
        }
        builder.build_return(Some(&value))?;
    }
    Ok(())
}

fn main() -> Result<(), BuilderError> {
    let context = Context::create();
    let module = context.create_module("bench");
    counted(&context, &module)?;
    if std::env::args().len() > 1 {
        let mut hasher = DefaultHasher::new();
        module.print_to_string().to_bytes().hash(&mut hasher);
        println!("{:016x}", hasher.finish());
    }
    Ok(())
}
