//! A handle that is an `i64` to the renderer and a `char*` to the string library. `coerce` turns
//! each into what the other side declares, so the generator never compares pointer types.

use std::ffi::CStr;

use llvm_compat::{
    Builder, Function, IntPredicate, Jit, Linkage, Module, OptLevel, Result, Target, TargetOptions,
    Value,
};

const GPU_GLOBAL_MEMORY: u32 = 1;

/// Defines `char *extension(char *name)`: what follows the first dot, or the empty end.
fn define_extension(module: &Module) -> Result<Function<'_>> {
    let (byte, string) = (module.i8(), module.i8().pointer());
    let extension = module.add_function("extension", module.fn_type(string, &[string])?)?;
    extension.set_linkage(Linkage::Internal)?;
    let [entry, scan, done] = ["entry", "scan", "done"].map(|name| extension.add_block(name));
    let b = Builder::at_end(entry);
    b.br(scan)?;

    b.move_to(scan)?;
    let here = b.phi(string)?;
    let next = b.gep(byte, here, &[module.constant(1)])?;
    let letter = b.load(byte, here)?;
    let is_dot = b.icmp(IntPredicate::Eq, letter, module.constant(b'.'))?;
    b.cond_br(b.or(is_dot, b.is_null(letter)?)?, done, scan)?;
    here.add_incoming(extension.param(0)?, entry)?;
    here.add_incoming(next, scan)?;

    b.move_to(done)?;
    b.ret(b.select(is_dot, next, here)?)?;
    Ok(extension)
}

/// Calls a function with each argument as the type that it declares.
fn call_coerced<'m>(
    b: &Builder<'m>,
    callee: Function<'m>,
    args: &[Value<'m>],
) -> Result<Value<'m>> {
    let coerced = args.iter().zip(callee.params()).map(|(&arg, param)| b.coerce(arg, param.ty()));
    b.call(callee, &coerced.collect::<Result<Vec<_>>>()?)
}

/// A module with the kernel `void to_extension(i64 *handles, i32 first)`, which replaces a handle
/// by that of its extension: the one at `first`, plus on a GPU the number of the thread.
fn kernel_module(target: &Target) -> Result<Module> {
    let mut module = Module::new("handles");
    module.set_target(target)?;
    let (handle, int) = (module.i64(), module.i32());
    let on_gpu = target.triple().starts_with("nvptx");
    let handles = handle.pointer_in(if on_gpu { GPU_GLOBAL_MEMORY } else { 0 })?;
    let kernel =
        module.add_function("to_extension", module.fn_type(module.void(), &[handles, int])?)?;
    kernel.mark_kernel()?;

    let b = Builder::at_end(kernel.add_block("entry"));
    let mut index = kernel.param(1)?;
    if on_gpu {
        index = b.add(index, b.intrinsic("llvm.nvvm.read.ptx.sreg.tid.x", int, &[])?)?;
    }
    let slot = b.gep(handle, kernel.param(0)?, &[index])?;
    let extension = call_coerced(&b, define_extension(&module)?, &[b.load(handle, slot)?])?;
    b.store(b.coerce(extension, handle)?, slot)?;
    b.ret_void()?;

    module.optimize(target, OptLevel::O2)?;
    Ok(module)
}

/// Runs the kernel on this machine's CPU.
pub fn extensions<'a>(names: &[&'a CStr]) -> Result<Vec<&'a CStr>> {
    let jit = Jit::new()?;
    jit.add(kernel_module(jit.target())?)?;
    let kernel = jit.function::<extern "C" fn(*mut u64, u32)>("to_extension")?;
    let mut handles: Vec<_> =
        names.iter().map(|name| name.as_ptr().expose_provenance() as u64).collect();
    for index in 0..handles.len() {
        // SAFETY: there is a handle at the index, and it is that of a C string.
        unsafe { kernel.call(handles.as_mut_ptr(), index as u32) };
    }
    // SAFETY: each handle now points into its name, at most as far as the terminator.
    let name =
        |handle| unsafe { CStr::from_ptr(std::ptr::with_exposed_provenance(handle as usize)) };
    Ok(handles.into_iter().map(name).collect())
}

/// Compiles the same kernel for NVIDIA's GPUs.
pub fn ptx() -> Result<String> {
    let target = Target::with_options("nvptx64-nvidia-cuda", &TargetOptions::new().cpu("sm_75"))?;
    kernel_module(&target)?.emit_assembly(&target)
}
