//! Object files and assembly.

use super::{Target, coroutines, lowering, va_arg};
use crate::error::{ErrorKind, Result, fail};
use crate::{Diagnostic, Module, Pointers, sys};

/// Code generation.
///
/// It works on a copy, since LLVM lowers IR in place. If LLVM gives up, as when the target has no
/// instruction for something, that is an error of kind [`Backend`](ErrorKind::Backend). Warnings are
/// kept for [`take_diagnostics`](Self::take_diagnostics).
impl Module {
    /// Verifies the module and compiles it to an object file.
    ///
    /// ```
    /// use llvm_compat::{Builder, Module, Target};
    ///
    /// let module = Module::new("object");
    /// let main = module.add_function("main", module.fn_type(module.i32(), &[])?)?;
    /// Builder::at_end(main.add_block("entry")).ret(module.constant(0))?;
    /// let object = module.emit_object(&Target::new("aarch64-unknown-linux-gnu")?)?;
    /// assert!(object.starts_with(b"\x7fELF"));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias("write_to_memory_buffer", "write_to_file"))]
    #[track_caller]
    pub fn emit_object(&self, target: &Target) -> Result<Vec<u8>> {
        self.emit(target, false)
    }

    /// Verifies the module and compiles it to assembly, which for NVPTX is PTX.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let module = Module::parse("define void @f() { ret void }")?;
    /// assert!(module.emit_assembly(&Target::new("nvptx64-nvidia-cuda")?)?.contains(".func f("));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias("write_to_memory_buffer", "write_to_file"))]
    #[track_caller]
    pub fn emit_assembly(&self, target: &Target) -> Result<String> {
        self.emit(target, true).map(sys::lossy)
    }

    #[track_caller]
    fn emit(&self, target: &Target, assembly: bool) -> Result<Vec<u8>> {
        let copy =
            self.twin(if self.needs_typed_twin() { Pointers::Typed } else { self.pointers() })?;
        copy.prepare_for(target)?;
        let (bytes, diagnostics) = copy.compile(target, assembly);
        self.add_diagnostics(diagnostics);
        bytes
    }

    /// Compiles a module that was [prepared](Self::prepare_for) for the target.
    #[track_caller]
    pub(super) fn compile(
        mut self,
        target: &Target,
        assembly: bool,
    ) -> (Result<Vec<u8>>, Vec<Diagnostic>) {
        // SAFETY: the module is dropped here.
        let bytes = unsafe { self.compile_in_place(target, assembly) };
        (bytes, self.take_diagnostics())
    }

    /// # Safety
    /// As for [`Target::work_on`].
    #[track_caller]
    unsafe fn compile_in_place(&mut self, target: &Target, assembly: bool) -> Result<Vec<u8>> {
        if self.needs_typed_twin() {
            self.replace_by(self.twin(Pointers::Typed)?);
        }
        // Newer releases would also complain on standard error.
        if !assembly && target.triple().starts_with("nvptx") {
            fail!(Unsupported, "{} has no object files; use `emit_assembly`", target.triple());
        }
        for function in self.functions().filter(|function| !function.is_declaration()) {
            function.check_funclets()?;
        }
        // SAFETY: the module is live.
        sys::attempt(ErrorKind::Unsupported, |error| unsafe {
            let triple = sys::lend(target.triple());
            self.walk(|| sys::lc_target_can_express(triple, self.raw(), error)).then_some(())
        })?;
        coroutines::split(self, target)?;
        va_arg::expand(self, target)?;
        lowering::lower(self, target)?;
        let (mut possible, mut bytes) = (true, Vec::new());
        // SAFETY: as the caller promises; the module is valid and has the layout of the machine.
        unsafe {
            target.work_on(self, |machine, module, error| {
                let ending;
                (ending, bytes) = sys::collect(|bytes| {
                    sys::lc_target_emit(machine, module, assembly, &mut possible, bytes, error)
                });
                ending
            })?
        };
        if !possible {
            let kind = if assembly { "assembly" } else { "object files; use `emit_assembly`" };
            fail!(Unsupported, "the back end for {} writes no {kind}", target.triple());
        }
        Ok(bytes)
    }
}
