use llvm_compat::{Jit, Module, OptLevel};

fn compute() -> i32 {
    let text = "define i32 @main() { %x = mul i32 6, 7 ret i32 %x }";
    let (mut module, jit) = (Module::parse(text).unwrap(), Jit::new().unwrap());
    module.optimize(jit.target(), OptLevel::O2).unwrap();
    jit.add(module).unwrap();
    // SAFETY: it only multiplies.
    unsafe { jit.run_main(&["answer"]) }.unwrap()
}
