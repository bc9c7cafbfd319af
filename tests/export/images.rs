//! The SPIR-V translator knows an image by the name of the struct that it points to.

use llvm_compat::{Builder, Dialect, Module, Result};

use crate::opencl::Spirv;
use crate::readers::Subject;

/// Only the declaration says what the second image is, and only the built-ins what the rest are.
fn define_kernel(module: &Module) -> Result<()> {
    module.set_triple("spir64-unknown-unknown")?;
    let (int, global) = (module.i32(), module.ptr_in(1)?);
    let image = module.add_struct("opencl.image2d_ro_t")?.pointer_in(1)?;
    let unused = module.add_struct("opencl.image3d_wo_t")?.pointer_in(1)?;
    let declare =
        |name, result, params: &[_]| module.add_function(name, module.fn_type(result, params)?);
    let width = declare("_Z15get_image_width14ocl_image2d_ro", int, &[image])?;
    let add = declare("_Z10atomic_addPU3AS1Vii", int, &[global, int])?;
    let kernel = declare("measure", module.void(), &[image, unused, global])?;
    kernel.mark_kernel()?;
    let b = Builder::at_end(kernel.add_block("entry"));
    b.call(add, &[kernel.param(2)?, b.call(width, &[kernel.param(0)?])?])?;
    b.ret_void()?;
    Ok(())
}

#[test]
fn declared_images_give_valid_spirv() {
    let module = Module::new("images");
    define_kernel(&module).unwrap();
    let bitcode = module.export(Dialect::SPIR).unwrap();
    Spirv::translate(&bitcode);
    let text = Subject::new(14, &bitcode).disassemble().unwrap();
    for part in ["%opencl.image3d_wo_t addrspace(1)* %1", "AS1Vii(i32 addrspace(1)*, i32)"] {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
