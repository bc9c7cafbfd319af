//! Running LLVM's passes.

use std::ffi::CString;

use super::{OptLevel, Target, pipeline};
use crate::error::{Result, fail};
use crate::{Attribute, Module, Pointers, sys};

/// Optimisation. A module with no target gets the one that is given here.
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
            typed.run_pipeline(target, pipeline)?;
            *self = typed.twin(Pointers::Opaque)?;
            return Ok(());
        }
        let checked = pipeline::for_host(pipeline, target.triple())?;
        let vectorizes = pipeline::vectorizes(pipeline);
        let checked = CString::new(checked).unwrap_or_default();
        self.prepare_for(target)?;
        self.add_to_optimized_functions(pipeline::size_attributes(pipeline))?;
        let outcome = self.rewrite(|module| {
            // SAFETY: the module is valid and has the layout of the live machine, the pipeline is
            // checked, and the options are freed after their one use.
            target.with_machine(|machine| unsafe {
                let options = sys::LLVMCreatePassBuilderOptions();
                sys::LLVMPassBuilderOptionsSetSLPVectorization(options, vectorizes.into());
                let error = sys::LLVMRunPasses(module.raw(), checked.as_ptr(), machine, options);
                sys::LLVMDisposePassBuilderOptions(options);
                sys::take_error(error)
            })
        })??;
        if let Err(cause) = outcome {
            fail!(InvalidArgument, "the pipeline `{pipeline}` is not valid: {}", cause.trim_end());
        }
        Ok(())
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
