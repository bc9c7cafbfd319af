//! Running LLVM's passes.

use std::ptr::null;

use super::{OptLevel, PassOptions, Target, pipeline};
use crate::error::{ErrorKind, Result, fail};
use crate::{Attribute, Function, Module, Pointers, SymbolId, sys};

#[derive(Clone, Copy)]
struct Run<'a> {
    target: &'a Target,
    pipeline: &'a str,
    options: &'a PassOptions,
    /// `None` for the whole module.
    functions: Option<&'a [SymbolId]>,
}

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
    #[doc(alias("PassManagerBuilder", "set_optimization_level", "set_size_level"))]
    #[doc(alias = "populate_module_pass_manager")]
    #[track_caller]
    pub fn optimize(&mut self, target: &Target, level: OptLevel) -> Result<()> {
        let (pipeline, options) = (&format!("default<{level:?}>"), &PassOptions::new());
        self.run_pipeline(Run { target, pipeline, options, functions: None })
    }

    /// Verifies the module and runs a pipeline, written as for `opt -passes=`.
    ///
    /// Passes that print, use files, or can end the process are refused. A parameter that only other
    /// hosts know is left out if it merely tunes the pass.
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
    #[doc(alias("PassManager", "run_on", "add_aggressive_dce_pass"))]
    #[doc(alias("add_aggressive_inst_combiner_pass", "add_alignment_from_assumptions_pass"))]
    #[doc(alias("add_always_inliner_pass", "add_argument_promotion_pass"))]
    #[doc(alias("add_basic_alias_analysis_pass", "add_bit_tracking_dce_pass"))]
    #[doc(alias("add_cfg_simplification_pass", "add_constant_merge_pass"))]
    #[doc(alias("add_coroutine_cleanup_pass", "add_coroutine_early_pass"))]
    #[doc(alias("add_coroutine_elide_pass", "add_coroutine_split_pass"))]
    #[doc(alias("add_correlated_value_propagation_pass", "add_dead_arg_elimination_pass"))]
    #[doc(alias("add_dead_store_elimination_pass", "add_demote_memory_to_register_pass"))]
    #[doc(alias("add_early_cse_pass", "add_early_cse_mem_ssa_pass", "add_function_attrs_pass"))]
    #[doc(alias("add_function_inlining_pass", "add_global_dce_pass"))]
    #[doc(alias("add_global_optimizer_pass", "add_gvn_pass", "add_ind_var_simplify_pass"))]
    #[doc(alias("add_instruction_combining_pass", "add_instruction_simplify_pass"))]
    #[doc(alias("add_internalize_pass", "add_ipsccp_pass", "add_jump_threading_pass"))]
    #[doc(alias("add_licm_pass", "add_loop_deletion_pass", "add_loop_idiom_pass"))]
    #[doc(alias("add_loop_rotate_pass", "add_loop_unroll_pass", "add_loop_unroll_and_jam_pass"))]
    #[doc(alias("add_loop_unswitch_pass", "add_loop_vectorize_pass"))]
    #[doc(alias("add_lower_expect_intrinsic_pass", "add_lower_switch_pass"))]
    #[doc(alias("add_memcpy_optimize_pass", "add_merge_functions_pass"))]
    #[doc(alias("add_merged_load_store_motion_pass", "add_new_gvn_pass"))]
    #[doc(alias("add_partially_inline_lib_calls_pass", "add_promote_memory_to_register_pass"))]
    #[doc(alias("add_prune_eh_pass", "add_reassociate_pass", "add_scalar_repl_aggregates_pass"))]
    #[doc(alias("add_scalarizer_pass", "add_sccp_pass", "add_scoped_no_alias_aa_pass"))]
    #[doc(alias("add_simplify_lib_calls_pass", "add_slp_vectorize_pass"))]
    #[doc(alias("add_strip_dead_prototypes_pass", "add_strip_symbol_pass"))]
    #[doc(alias("add_tail_call_elimination_pass", "add_type_based_alias_analysis_pass"))]
    #[doc(alias("add_verifier_pass", "add_scalar_repl_aggregates_pass_ssa"))]
    #[doc(alias("add_scalar_repl_aggregates_pass_with_threshold"))]
    #[doc(alias("populate_lto_pass_manager", "run_in_pass_manager"))]
    #[track_caller]
    pub fn run_passes(&mut self, target: &Target, pipeline: &str) -> Result<()> {
        self.run_passes_with(target, pipeline, &PassOptions::new())
    }

    /// [Runs a pipeline](Self::run_passes) with options. [`PassOptions`] has an example.
    #[track_caller]
    pub fn run_passes_with(
        &mut self,
        target: &Target,
        pipeline: &str,
        options: &PassOptions,
    ) -> Result<()> {
        self.try_and_run(Run { target, pipeline, options, functions: None })
    }

    /// Runs a [pipeline](Self::run_passes) of function and loop passes on each of these functions,
    /// and leaves the others as they are.
    ///
    /// The whole module is verified and copied first, so name many functions in one call.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let body = "(i32 %x) { %y = sub i32 %x, %x ret i32 %y }";
    /// let mut module = Module::parse(format!("define i32 @f{body} define i32 @g{body}"))?;
    /// let f = module.find_function("f").unwrap().id();
    /// module.run_passes_on(&Target::host()?, "instcombine", &[f])?;
    /// assert_eq!(module.to_string().matches("sub i32").count(), 1);
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias("run_on", "run_passes", "populate_function_pass_manager"))]
    #[track_caller]
    pub fn run_passes_on(
        &mut self,
        target: &Target,
        pipeline: &str,
        functions: &[SymbolId],
    ) -> Result<()> {
        self.definitions_of(functions)?;
        let options = &PassOptions::new();
        self.try_and_run(Run { target, pipeline, options, functions: Some(functions) })
    }

    #[track_caller]
    fn definitions_of(&self, ids: &[SymbolId]) -> Result<Vec<Function<'_>>> {
        let mut functions = Vec::new();
        for &id in ids {
            let function = self.function(id)?;
            if function.entry().is_none() {
                let name = function.name();
                fail!(InvalidArgument.of_symbol(&name), "`{name}` has no body to run passes on");
            }
            functions.push(function);
        }
        Ok(functions)
    }

    #[track_caller]
    fn try_and_run(&mut self, run: Run<'_>) -> Result<()> {
        // Only LLVM finds some faults in a pipeline, and by then the module has changed.
        if self.triple().is_empty()
            || self.data_layout() != run.target.data_layout()
            || !pipeline::size_attributes(run.pipeline).is_empty()
        {
            let (options, functions) = (&PassOptions::new(), run.functions.map(|_| &[][..]));
            Self::new("").run_pipeline(Run { options, functions, ..run })?;
        }
        self.run_pipeline(run)
    }

    #[track_caller]
    fn run_pipeline(&mut self, run: Run<'_>) -> Result<()> {
        if self.needs_typed_twin() {
            let mut typed = self.twin(Pointers::Typed)?;
            // SAFETY: after a failure the twin only gives its diagnostics.
            let outcome = unsafe { typed.run_in_place(run) };
            self.add_diagnostics(typed.take_diagnostics());
            outcome?;
            self.replace_by(typed.twin(Pointers::Opaque)?);
            return Ok(());
        }
        // The passes get the module itself and not the copy, so that raw handles outlast them.
        let backup = self.twin(self.pointers())?;
        // SAFETY: an abandoned module is replaced.
        let outcome = unsafe { self.run_in_place(run) };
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
    unsafe fn run_in_place(&mut self, run: Run<'_>) -> Result<()> {
        let Run { target, pipeline, options, functions } = run;
        let spelled = pipeline::for_host(pipeline, target.triple(), functions.is_some())?;
        self.prepare_for(target)?;
        let chosen = match functions {
            Some(ids) => self.definitions_of(ids)?,
            None => self.functions().filter(|function| function.entry().is_some()).collect(),
        };
        for function in chosen.iter().filter(|it| !it.attributes().has(Attribute::OptimizeNone)) {
            for &attribute in pipeline::size_attributes(pipeline) {
                function.attributes().add(attribute)?;
            }
        }
        let chosen: Vec<_> = chosen.iter().map(|function| function.raw()).collect();
        let (mut conversions, stack) = (self.hidden_conversions(), self.stack_for_thread());
        let tuned = options.chooses_a_vectorizer().then(|| pipeline::tuned(&spelled.text));
        let raw = sys::LcPipeline {
            text: sys::lend(tuned.as_ref().unwrap_or(&spelled.text)),
            options: options.to_raw(pipeline::vectorizes(pipeline)),
            functions: if functions.is_some() { chosen.as_ptr() } else { null() },
            function_count: chosen.len(),
        };
        let mut refusal = Vec::new();
        // SAFETY: as the caller promises. The module is valid and has the layout of the machine,
        // the pipeline is checked, and no function pass frees a function.
        unsafe {
            target.work_on(self, |machine, module, error| {
                let ending;
                (ending, refusal) = sys::collect(|refusal| {
                    sys::lc_pipeline_run(machine, module, &raw, stack, refusal, error)
                });
                ending
            })?
        };
        if !refusal.is_empty() {
            // No pass has run.
            self.hide_conversions(&conversions);
            let cause = sys::lossy(refusal);
            fail!(InvalidArgument, "the pipeline `{pipeline}` is not valid: {}", cause.trim_end());
        }
        if functions.is_some() {
            conversions.leave_out(self, &chosen);
            self.hide_conversions(&conversions);
        }
        for warning in spelled.warnings {
            self.warn(warning);
        }
        Ok(())
    }
}
