//! Object files and assembly.

use super::{Target, va_arg};
use crate::error::{ErrorKind, Result, fail};
use crate::{Module, Pointers, sys};

/// Code generation.
///
/// It works on a copy, since LLVM lowers IR in place. LLVM ends the process if the target has no
/// instruction for something, such as another architecture's intrinsic.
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
    #[track_caller]
    pub fn emit_object(&self, target: &Target) -> Result<Vec<u8>> {
        self.copy_for(target)?.emit_prepared(target, false)
    }

    /// Verifies the module and compiles it to assembly, which for NVPTX is PTX.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let module = Module::parse("define void @f() { ret void }")?;
    /// assert!(module.emit_assembly(&Target::new("nvptx64-nvidia-cuda")?)?.contains(".func f("));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn emit_assembly(&self, target: &Target) -> Result<String> {
        self.copy_for(target)?.emit_prepared(target, true).map(sys::lossy)
    }

    #[track_caller]
    fn copy_for(&self, target: &Target) -> Result<Self> {
        let copy =
            self.twin(if self.needs_typed_twin() { Pointers::Typed } else { self.pointers() })?;
        copy.prepare_for(target)?;
        Ok(copy)
    }

    #[track_caller]
    pub(super) fn emit_prepared(&mut self, target: &Target, assembly: bool) -> Result<Vec<u8>> {
        if self.needs_typed_twin() {
            return self.twin(Pointers::Typed)?.emit_prepared(target, assembly);
        }
        // Newer releases would also complain on standard error.
        if !assembly && target.triple().starts_with("nvptx") {
            fail!(Unsupported, "{} has no object files; use `emit_assembly`", target.triple());
        }
        // SAFETY: the module is live.
        sys::attempt(ErrorKind::Unsupported, |error| unsafe {
            sys::lc_target_can_express(sys::lend(target.triple()), self.raw(), error).then_some(())
        })?;
        va_arg::expand(self, target)?;
        let (possible, bytes) = self.rewrite(|module| {
            target.with_machine(|machine| {
                // SAFETY: the module is valid and has the layout of the live machine.
                sys::collect(|bytes| unsafe {
                    sys::lc_target_emit(machine, module.raw(), assembly, bytes)
                })
            })
        })??;
        if !possible {
            let kind = if assembly { "assembly" } else { "object files; use `emit_assembly`" };
            fail!(Unsupported, "the back end for {} writes no {kind}", target.triple());
        }
        Ok(bytes)
    }
}
