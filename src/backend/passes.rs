//! Running LLVM's passes.

use std::ffi::CString;
use std::ptr::null_mut;

use super::{OptLevel, Target, pipeline};
use crate::error::{ErrorKind, Result, fail};
use crate::{Attribute, Module, Pointers, sys};

/// Optimisation. A module with no target gets the one that is given here.
///
/// If a pass fails or LLVM gives up in one, that is an error of kind
/// [`Backend`](ErrorKind::Backend), and the module is as it was. Its ids stay valid, but it
/// has a new context, so its [raw handles](Self::as_raw) do not.
impl Module {
    /// Verifies the module and runs LLVM's standard pipeline for a level.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let mut module = Module::parse("define i32 @f(i32 %x) { %y = sub i32 %x, %x ret i32 %y }")?;
    /// module.optimize(&Target::host()?, OptLevel::O2)?;
    /// assert!(module.to_string().contains("ret i32 0"));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn optimize(&mut self, target: &Target, level: OptLevel) -> Result<()> {
        self.run_pipeline(target, &format!("default<{level:?}>"))
    }

    /// Verifies the module and runs a pipeline, written as for `opt -passes=`.
    ///
    /// Passes that print, use files, or can end the process are refused.
    ///
    /// ```
    /// use llvm_compat::{Builder, Module, Target};
    ///
    /// let mut module = Module::new("passes");
    /// let one = module.add_function("one", module.fn_type(module.i32(), &[])?)?;
    /// let b = Builder::at_end(one.add_block("entry"));
    /// let slot = b.alloca(module.i32())?;
    /// b.store(module.constant(1), slot)?;
    /// b.ret(b.load(module.i32(), slot)?)?;
    /// module.run_passes(&Target::host()?, "function(mem2reg,instcombine)")?;
    /// assert!(module.to_string().contains("ret i32 1"));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn run_passes(&mut self, target: &Target, pipeline: &str) -> Result<()> {
        // Only LLVM finds some faults in a pipeline, and by then the module has changed.
        if self.triple().is_empty()
            || self.data_layout() != target.data_layout()
            || !pipeline::size_attributes(pipeline).is_empty()
        {
            Self::new("").run_pipeline(target, pipeline)?;
        }
        self.run_pipeline(target, pipeline)
    }

    #[track_caller]
    fn run_pipeline(&mut self, target: &Target, pipeline: &str) -> Result<()> {
        if self.needs_typed_twin() {
            let mut typed = self.twin(Pointers::Typed)?;
            // SAFETY: after a failure the twin only gives its diagnostics.
            let outcome = unsafe { typed.run_in_place(target, pipeline) };
            self.add_diagnostics(typed.take_diagnostics());
            outcome?;
            self.replace_by(typed.twin(Pointers::Opaque)?);
            return Ok(());
        }
        // The passes get the module itself and not the copy, so that raw handles outlast them.
        let backup = self.twin(self.pointers())?;
        // SAFETY: an abandoned module is replaced.
        let outcome = unsafe { self.run_in_place(target, pipeline) };
        if self.is_abandoned() || outcome.as_ref().is_err_and(|it| it.kind() == ErrorKind::Backend)
        {
            self.replace_by(backup);
        }
        outcome
    }

    /// # Safety
    /// If this [abandons](Self::is_abandoned) the module, nothing uses it but to take its
    /// diagnostics and to drop it.
    #[track_caller]
    unsafe fn run_in_place(&mut self, target: &Target, pipeline: &str) -> Result<()> {
        let checked = pipeline::for_host(pipeline, target.triple())?;
        let vectorizes = pipeline::vectorizes(pipeline);
        let checked = CString::new(checked).unwrap_or_default();
        self.prepare_for(target)?;
        self.add_to_optimized_functions(pipeline::size_attributes(pipeline))?;
        let conversions = self.hidden_conversions();
        let (stack, mut result) = (self.stack_for_thread(), null_mut());
        // SAFETY: as the caller promises. The module is valid and has the layout of the machine,
        // the pipeline is checked, and the options are freed after their one use.
        let (outcome, refusal) = unsafe {
            let (run, options) = (sys::pass_runner(), sys::LLVMCreatePassBuilderOptions());
            sys::LLVMPassBuilderOptionsSetSLPVectorization(options, vectorizes.into());
            let outcome = target.work_on(self, |machine, module, error| {
                let (text, options) = (checked.as_ptr(), options.cast());
                sys::lc_target_run_passes(
                    machine,
                    module,
                    run,
                    text,
                    options,
                    stack,
                    &mut result,
                    error,
                )
            });
            sys::LLVMDisposePassBuilderOptions(options);
            (outcome, sys::take_error(result.cast()))
        };
        if let Err(cause) = refusal {
            // No pass has run.
            self.hide_conversions(&conversions);
            fail!(InvalidArgument, "the pipeline `{pipeline}` is not valid: {}", cause.trim_end());
        }
        outcome
    }

    fn add_to_optimized_functions(&self, attributes: &[Attribute<'static>]) -> Result<()> {
        for &attribute in attributes {
            for function in self.functions() {
                if function.entry().is_some() && !function.attributes().has(Attribute::OptimizeNone)
                {
                    function.attributes().add(attribute)?;
                }
            }
        }
        Ok(())
    }
}
