//! Random pipelines of passes.

#[path = "../../src/backend/pass_names.rs"]
mod pass_names;

use crate::dice::Dice;

const STANDARD: &str = "default lto lto-pre-link thinlto thinlto-pre-link";
const UNLISTED_ANALYSES: &str = "gc-function collector-metadata machine-module all";
const WITH_PARAMETERS: &str = "simplifycfg<switch-to-lookup> loop-unroll<O3> loop-unroll<runtime> \
    gvn<no-pre> early-cse<memssa> simple-loop-unswitch<nontrivial> msan<track-origins=2> \
    asan<kernel> loop-vectorize<vectorize-forced-only> lower-matrix-intrinsics<minimal>";

pub fn random(dice: &Dice) -> String {
    let count = 1 + dice.below(3);
    (0..count).map(|_| element(dice)).collect::<Vec<_>>().join(",")
}

fn element(dice: &Dice) -> String {
    let pass = match dice.below(20) {
        0 => return format!("{}<{}>", dice.word(STANDARD), dice.word("O0 O1 O2 O3 Os Oz")),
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
