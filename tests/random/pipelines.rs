//! Random pipelines of passes.

#[path = "../../src/backend/pass_names.rs"]
mod pass_names;

use llvm_compat::PassOptions;

use crate::dice::Dice;

const STANDARD: &str = "default lto lto-pre-link thinlto thinlto-pre-link";
const UNLISTED_ANALYSES: &str = "gc-function collector-metadata machine-module all";
const WITH_PARAMETERS: &str = "simplifycfg<switch-to-lookup> loop-unroll<O3> loop-unroll<runtime> \
    gvn<no-pre> early-cse<memssa> simple-loop-unswitch<nontrivial> msan<track-origins=2> \
    asan<kernel> loop-vectorize<vectorize-forced-only> lower-matrix-intrinsics<minimal> \
    instcombine<verify-fixpoint> instcombine<max-iterations=0> sroa<modify-cfg> gvn<memoryssa> \
    licm<no-allowspeculation> loop-rotate<prepare-for-lto> scalarizer<load-store;min-bits=16> \
    bounds-checking<rt> internalize<preserve-gv=f> simplifycfg<speculate-unpredictables> \
    separate-const-offset-from-gep<lower-gep> ipsccp<func-spec> asan<use-after-scope>";

pub fn random(dice: &Dice) -> String {
    let count = 1 + dice.below(3);
    (0..count).map(|_| element(dice)).collect::<Vec<_>>().join(",")
}

pub fn standard(dice: &Dice) -> String {
    format!("{}<{}>", dice.word(STANDARD), dice.word("O0 O1 O2 O3 Os Oz"))
}

/// Some are passes of a module, which are refused.
pub fn for_functions(dice: &Dice) -> String {
    let pass = || dice.word(if dice.percent(20) { WITH_PARAMETERS } else { pass_names::PASSES });
    (0..1 + dice.below(2)).map(|_| pass()).collect::<Vec<_>>().join(",")
}

pub fn options(dice: &Dice) -> PassOptions {
    PassOptions::new()
        .verify_each(dice.percent(20))
        .log_passes(dice.percent(2))
        .loop_vectorization(dice.flip())
        .loop_interleaving(dice.flip())
        .loop_unrolling(dice.flip())
        .slp_vectorization(dice.flip())
        .merge_functions(dice.flip())
        .call_graph_profile(dice.flip())
        .forget_scev_in_unroll(dice.flip())
        .licm_walk_limit(dice.number() as u32)
        .licm_promotion_limit(dice.number() as u32)
}

fn element(dice: &Dice) -> String {
    let pass = match dice.below(20) {
        0 => return standard(dice),
        1 => {
            let names = if dice.percent(75) { pass_names::ANALYSES } else { UNLISTED_ANALYSES };
            format!("{}<{}>", dice.word("require invalidate"), dice.word(names))
        }
        2 => dice.word(WITH_PARAMETERS).to_owned(),
        _ => dice.word(pass_names::PASSES).to_owned(),
    };
    match dice.percent(8) {
        true => format!("{}({pass})", dice.word("function cgscc loop loop-mssa")),
        // Passes of any level can stand in a module's list.
        false => format!("module({pass})"),
    }
}
