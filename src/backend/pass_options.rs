//! How a pipeline is run and tuned.

use crate::sys;

/// The choices for [`Module::run_passes_with`](crate::Module::run_passes_with). All but the first two
/// tune the standard pipelines, such as `default<O2>`.
///
/// ```
/// # use llvm_compat::*;
/// # let mut module = Module::new("example");
/// let options = PassOptions::new().loop_unrolling(false).merge_functions(true).verify_each(true);
/// module.run_passes_with(&Target::host()?, "default<O2>", &options)?;
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias = "PassBuilderOptions")]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct PassOptions {
    verify_each: bool,
    log_passes: bool,
    loop_vectorization: Option<bool>,
    loop_interleaving: Option<bool>,
    loop_unrolling: Option<bool>,
    slp_vectorization: Option<bool>,
    merge_functions: Option<bool>,
    call_graph_profile: Option<bool>,
    forget_scev_in_unroll: Option<bool>,
    licm_walk_limit: Option<u32>,
    licm_promotion_limit: Option<u32>,
}

impl PassOptions {
    /// What [`Module::run_passes`](crate::Module::run_passes) uses.
    #[doc(alias = "create")]
    pub fn new() -> Self {
        Self::default()
    }

    /// Verifies the IR after each pass, so that an error names the pass that broke it. It starts off.
    #[doc(alias = "set_verify_each")]
    pub fn verify_each(self, enabled: bool) -> Self {
        Self { verify_each: enabled, ..self }
    }

    /// Names each pass on standard error as it runs. It starts off.
    #[doc(alias = "set_debug_logging")]
    pub fn log_passes(self, enabled: bool) -> Self {
        Self { log_passes: enabled, ..self }
    }

    /// Whether loops are vectorised without a hint that asks for it.
    #[doc(alias = "set_loop_vectorization")]
    pub fn loop_vectorization(self, enabled: bool) -> Self {
        Self { loop_vectorization: Some(enabled), ..self }
    }

    /// Whether loops are interleaved without a hint that asks for it.
    #[doc(alias = "set_loop_interleaving")]
    pub fn loop_interleaving(self, enabled: bool) -> Self {
        Self { loop_interleaving: Some(enabled), ..self }
    }

    /// Whether loops are unrolled without a hint that asks for it.
    #[doc(alias("set_loop_unrolling", "set_disable_unroll_loops"))]
    pub fn loop_unrolling(self, enabled: bool) -> Self {
        Self { loop_unrolling: Some(enabled), ..self }
    }

    /// Whether straight-line code is vectorised. It is at `O2`, `O3` and `Os`.
    #[doc(alias = "set_loop_slp_vectorization")]
    pub fn slp_vectorization(self, enabled: bool) -> Self {
        Self { slp_vectorization: Some(enabled), ..self }
    }

    /// Whether functions with the same body become one. It starts off.
    #[doc(alias = "set_merge_functions")]
    pub fn merge_functions(self, enabled: bool) -> Self {
        Self { merge_functions: Some(enabled), ..self }
    }

    /// Whether the counts of calls in a profile are recorded for the linker.
    #[doc(alias = "set_call_graph_profile")]
    pub fn call_graph_profile(self, enabled: bool) -> Self {
        Self { call_graph_profile: Some(enabled), ..self }
    }

    /// Whether unrolling drops what is known of all loops, which is quicker in some large functions.
    #[doc(alias = "set_forget_all_scev_in_loop_unroll")]
    pub fn forget_scev_in_unroll(self, enabled: bool) -> Self {
        Self { forget_scev_in_unroll: Some(enabled), ..self }
    }

    /// How often `licm` may search for what clobbers an access, in each loop.
    #[doc(alias = "set_licm_mssa_opt_cap")]
    pub fn licm_walk_limit(self, limit: u32) -> Self {
        Self { licm_walk_limit: Some(limit), ..self }
    }

    /// How many accesses a loop may have for `licm` to keep variables in registers.
    #[doc(alias = "set_licm_mssa_no_acc_for_promotion_cap")]
    pub fn licm_promotion_limit(self, limit: u32) -> Self {
        Self { licm_promotion_limit: Some(limit), ..self }
    }

    pub(super) fn chooses_a_vectorizer(&self) -> bool {
        self.loop_vectorization.is_some() || self.slp_vectorization.is_some()
    }

    /// `vectorizes` is what the level of the pipeline asks for.
    pub(super) fn to_raw(&self, vectorizes: bool) -> sys::LcPassOptions {
        let by_level = self.chooses_a_vectorizer().then_some(vectorizes);
        sys::LcPassOptions {
            verify_each: self.verify_each,
            log_passes: self.log_passes,
            loop_vectorization: self.loop_vectorization.or(by_level).map_or(-1, i64::from),
            loop_interleaving: self.loop_interleaving.map_or(-1, i64::from),
            loop_unrolling: self.loop_unrolling.map_or(-1, i64::from),
            slp_vectorization: self.slp_vectorization.unwrap_or(vectorizes).into(),
            merge_functions: self.merge_functions.map_or(-1, i64::from),
            call_graph_profile: self.call_graph_profile.map_or(-1, i64::from),
            forget_scev_in_unroll: self.forget_scev_in_unroll.map_or(-1, i64::from),
            licm_walk_limit: self.licm_walk_limit.map_or(-1, i64::from),
            licm_promotion_limit: self.licm_promotion_limit.map_or(-1, i64::from),
        }
    }
}
