//! The workload through llvm-compat, with declared pointees and every check on.

use llvm_compat::{Builder, Module, Result};

use crate::{Workload, counted};

/// With `print`, verifies the module and gives its text.
pub fn build(workload: Workload, print: bool) -> Option<String> {
    let module = Module::new("bench");
    module.set_discard_names(workload.discard_names);
    counted(&mut || fill(&module, workload).unwrap());
    let text = print.then(|| module.verify().map(|()| module.to_string()).unwrap());
    // Freeing is not counted, and is slow under callgrind.
    std::mem::forget(module);
    text
}

fn fill(module: &Module, workload: Workload) -> Result<()> {
    let long = module.i64();
    let pair_type = module.struct_type(&[long, long])?;
    let mix = module.add_function("mix", module.fn_type(long, &[long, long])?)?;
    let ty = module.fn_type(long, &[long.pointer(), pair_type.pointer(), module.i1()])?;
    let one = module.constant(1_i64);

    for number in 0..workload.functions {
        let function = module.add_function(&format!("f{number}"), ty)?;
        let (items, pair, again) = (function.param(0)?, function.param(1)?, function.param(2)?);
        let (mut previous, mut this) = (function.add_block(""), function.add_block(""));
        let b = Builder::at_end(previous);
        b.br(this)?;
        let mut previous_sum = one;
        for _ in 0..workload.loops {
            let next = function.add_block("");
            b.move_to(this)?;
            let index = b.phi(long)?.named("index");
            let slot = b.gep(long, items, &[index.into()])?.named("slot");
            let item = b.load(long, slot)?.named("item");
            let mixed = b.call(mix, &[b.add(item, one)?, index.into()])?;
            let second = b.load(long, b.struct_gep(pair_type, pair, 1)?)?;
            let sum = b.add(mixed, second)?.named("sum");
            b.store(sum, slot)?;
            b.cond_br(again, this, next)?;
            index.add_incoming(previous_sum, previous)?;
            index.add_incoming(sum, this)?;
            (previous, this, previous_sum) = (this, next, sum);
        }
        b.move_to(this)?;
        b.ret(previous_sum)?;
    }
    Ok(())
}
