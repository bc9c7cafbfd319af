//! A crate that is pinned to LLVM 18 through inkwell. With the feature `api` it uses ours too.

use inkwell::OptimizationLevel;
use inkwell::attributes::Attribute;
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use inkwell::targets::{InitializationConfig, Target};

/// Prints what it finds. `BITCODE` and `TEXT` may name files to load.
#[unsafe(no_mangle)]
pub extern "C" fn describe() {
    Target::initialize_all(&InitializationConfig::default());
    let (guest, ..) = inkwell::support::get_llvm_version();
    let context = Context::create();
    let (module, builder, int) =
        (context.create_module("m"), context.create_builder(), context.i32_type());
    let function = module.add_function("answer", int.fn_type(&[], false), None);
    builder.position_at_end(context.append_basic_block(function, ""));
    // Hosts from 19 have no such expression.
    let answer = int.const_int(21, false).const_shl(int.const_int(1, false));
    builder.build_return(Some(&answer)).unwrap();
    let engine = module.create_jit_execution_engine(OptimizationLevel::None).unwrap();
    // SAFETY: the function has this type.
    let answer =
        unsafe { engine.get_function::<unsafe extern "C" fn() -> i32>("answer").unwrap().call() };
    let nocapture = Attribute::get_named_enum_kind_id("nocapture");
    println!("guest {guest}, answer {answer}, nocapture {nocapture}");

    if let Some(path) = std::env::var_os("BITCODE") {
        let buffer = MemoryBuffer::create_from_file(path.as_ref()).unwrap();
        let module = Module::parse_bitcode_from_buffer(&buffer, &context).unwrap();
        module.verify().unwrap();
        println!(
            "{} functions",
            module.get_functions().filter(|f| f.count_basic_blocks() > 0).count()
        );
    }
    if let Some(path) = std::env::var_os("TEXT") {
        let buffer = MemoryBuffer::create_from_file(path.as_ref()).unwrap();
        let module = context.create_module_from_ir(buffer).unwrap();
        module.verify().unwrap();
        println!("{}", module.print_to_string().to_string_lossy());
    }
    #[cfg(feature = "api")]
    api().unwrap();
}

/// A switch's operands and the passes' options are among what the shim changes.
#[cfg(feature = "api")]
fn api() -> llvm_compat::Result<()> {
    let text = "define i32 @f(i32 %x) {\n switch i32 %x, label %a [i32 1, label %b]\n\
                a: ret i32 5\n b: ret i32 6 }";
    let mut module = llvm_compat::Module::parse(text.as_bytes())?;
    module.run_passes(&llvm_compat::Target::host()?, "default<O2>")?;
    println!(
        "host {}, select {}",
        llvm_compat::version().major(),
        module.to_string().contains("select")
    );
    Ok(())
}
