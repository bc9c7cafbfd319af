//! `va_arg` for AArch64, against the arguments that GCC passes.

use llvm_compat::{Builder, ErrorKind, Module, Result, Target};

use crate::support::{output, project_path, succeed, tool};
use crate::{is_full_run, machine, modes, parse, refusal};

const LINUX: &str = "aarch64-unknown-linux-gnu";

/// Defines the `collect` of `sources/variadic.c`.
fn define_collect(m: &Module) -> Result<()> {
    let collect = m.add_function("collect", m.variadic_fn_type(m.void(), &[m.ptr()])?)?;
    let b = Builder::at_end(collect.add_block("entry"));
    let list = b.alloca(m.i64().array(4)?)?;
    b.va_start(list)?;
    let [quad, pair] = [m.i32().vector(4)?, m.i32().vector(2)?];
    let round = [m.i32(), m.int(128)?, m.f64(), quad, m.i64(), m.f128(), m.ptr(), pair];
    for (index, &ty) in round.repeat(4).iter().enumerate() {
        let slot = b.gep(m.i8(), collect.param(0)?, &[m.constant(index as u64 * 16)])?;
        b.store(b.va_arg(ty, list)?, b.cast_pointer(slot, ty.pointer())?)?.aligned(1)?;
    }
    b.va_end(list)?;
    b.ret_void().map(drop)
}

#[test]
fn arguments_come_from_the_registers_and_then_from_the_stack() -> Result<()> {
    let (target, folder) = (Target::new(LINUX)?, tempfile::tempdir().unwrap());
    let (object, program) = (folder.path().join("collect.o"), folder.path().join("program"));
    for pointers in modes() {
        let module = Module::with_pointers("variadic", pointers)?;
        module.set_target(&target)?;
        define_collect(&module)?;
        let bytes = module.emit_object(&target)?;
        assert!(bytes.starts_with(b"\x7fELF"));
        if is_full_run() || machine::is_emulated() {
            std::fs::write(&object, bytes).unwrap();
            let mut gcc = tool("aarch64", "aarch64-linux-gnu-gcc");
            gcc.arg(project_path("tests/backend/sources/variadic.c")).arg(&object);
            succeed(gcc.args(["-static", "-o"]).arg(&program));
            let status = output(tool("aarch64", "qemu-aarch64").arg(&program)).status;
            assert_eq!(status.code(), Some(0), "the number of the first wrong argument");
        }
    }
    Ok(())
}

#[test]
fn a_type_that_is_passed_in_pieces_is_refused() -> Result<()> {
    let text =
        "define <8 x i32> @f(i8* %list) { %x = va_arg i8* %list, <8 x i32> ret <8 x i32> %x }";
    for module in modes().map(|pointers| parse(text, pointers)) {
        let emitted = module.emit_object(&Target::new(LINUX)?);
        refusal(emitted, ErrorKind::Unsupported, &["`va_arg` of `<8 x i32>`"]);
    }
    Ok(())
}
