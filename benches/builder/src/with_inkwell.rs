//! The workload through inkwell.

use inkwell::AddressSpace;
use inkwell::builder::BuilderError;
use inkwell::context::Context;
use inkwell::llvm_sys::core::LLVMContextSetDiscardValueNames;
use inkwell::module::Module;

use crate::{Workload, counted};

/// With `print`, verifies the module and gives its text.
pub fn build(workload: Workload, print: bool) -> Option<String> {
    // Freeing is not counted, and is slow under callgrind.
    let context: &Context = Box::leak(Box::new(Context::create()));
    // SAFETY: the context is live.
    unsafe { LLVMContextSetDiscardValueNames(context.raw(), workload.discard_names.into()) };
    let module: &Module = Box::leak(Box::new(context.create_module("bench")));
    counted(&mut || fill(context, module, workload).unwrap());
    print.then(|| module.verify().map(|()| module.to_string()).unwrap())
}

fn fill<'c>(
    context: &'c Context,
    module: &Module<'c>,
    workload: Workload,
) -> Result<(), BuilderError> {
    let (long, pointer) = (context.i64_type(), context.ptr_type(AddressSpace::default()));
    let pair_type = context.struct_type(&[long.into(), long.into()], false);
    let mix = module.add_function("mix", long.fn_type(&[long.into(), long.into()], false), None);
    let ty = long.fn_type(&[pointer.into(), pointer.into(), context.bool_type().into()], false);
    let one = long.const_int(1, false);
    let b = context.create_builder();

    for number in 0..workload.functions {
        let function = module.add_function(&format!("f{number}"), ty, None);
        let params = function.get_params();
        let (items, pair) = (params[0].into_pointer_value(), params[1].into_pointer_value());
        let again = params[2].into_int_value();
        let add_block = || context.append_basic_block(function, "");
        let (mut previous, mut this) = (add_block(), add_block());
        b.position_at_end(previous);
        b.build_unconditional_branch(this)?;
        let mut previous_sum = one;
        for _ in 0..workload.loops {
            let next = add_block();
            b.position_at_end(this);
            let phi = b.build_phi(long, "index")?;
            let index = phi.as_basic_value().into_int_value();
            // SAFETY: one integer index fits any sized type.
            let slot = unsafe { b.build_gep(long, items, &[index], "slot") }?;
            let item = b.build_load(long, slot, "item")?.into_int_value();
            let call =
                b.build_call(mix, &[b.build_int_add(item, one, "")?.into(), index.into()], "")?;
            let mixed = call.try_as_basic_value().unwrap_basic().into_int_value();
            let second = b.build_load(long, b.build_struct_gep(pair_type, pair, 1, "")?, "")?;
            let sum = b.build_int_add(mixed, second.into_int_value(), "sum")?;
            b.build_store(slot, sum)?;
            b.build_conditional_branch(again, this, next)?;
            phi.add_incoming(&[(&previous_sum, previous), (&sum, this)]);
            (previous, this, previous_sum) = (this, next, sum);
        }
        b.position_at_end(this);
        b.build_return(Some(&previous_sum))?;
    }
    Ok(())
}
