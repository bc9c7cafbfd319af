//! The parameters of passes that only some hosts know. Each host is asked which it has.

use crate::error::{Result, fail};
use crate::{sys, version};

/// What becomes of a parameter on a host that lacks it.
#[derive(Clone, Copy)]
enum Fate {
    /// The pass does that anyway, or it only allows something.
    Dropped,
    /// It only tunes the optimisation.
    DroppedWithWarning,
    /// The program would behave differently without it.
    Refused,
    Renamed(&'static str),
}

use Fate::{Dropped, DroppedWithWarning, Refused, Renamed};

/// Passes, and their parameters. One that takes a value ends in `=`.
const PARAMETERS: &[(&str, &str, Fate)] = &[
    ("asan", "use-after-scope", Refused),
    ("bounds-checking", "trap", Dropped),
    ("bounds-checking", "merge", DroppedWithWarning),
    ("bounds-checking", "rt rt-abort min-rt min-rt-abort guard=", Refused),
    ("cg-profile", "in-lto-post-link", DroppedWithWarning),
    ("coro-split", "reuse-storage", DroppedWithWarning),
    ("function-attrs", "skip-non-recursive", Renamed("skip-non-recursive-function-attrs")),
    ("function-attrs", "skip-non-recursive-function-attrs", Renamed("skip-non-recursive")),
    ("globaldce", "vfe-linkage-unit-visibility", DroppedWithWarning),
    ("gvn", "no-memoryssa", Dropped),
    ("gvn", "memoryssa", DroppedWithWarning),
    ("gvn", "pre", Renamed("scalar-pre")),
    ("gvn", "no-pre", Renamed("no-scalar-pre")),
    ("gvn", "scalar-pre", Renamed("pre")),
    ("gvn", "no-scalar-pre", Renamed("no-pre")),
    ("instcombine", "verify-fixpoint no-verify-fixpoint use-loop-info no-use-loop-info", Dropped),
    ("instcombine", "max-iterations=", DroppedWithWarning),
    ("internalize", "preserve-gv=", Refused),
    ("ipsccp", "func-spec no-func-spec", Dropped),
    ("licm lnicm", "allowspeculation", Dropped),
    ("licm lnicm", "no-allowspeculation", DroppedWithWarning),
    ("loop-rotate", "header-duplication no-prepare-for-lto no-check-exit-count", Dropped),
    ("loop-rotate", "no-header-duplication prepare-for-lto check-exit-count", DroppedWithWarning),
    ("scalarizer", "no-load-store variable-insert-extract", Dropped),
    ("scalarizer", "load-store no-variable-insert-extract min-bits=", DroppedWithWarning),
    ("separate-const-offset-from-gep", "lower-gep", DroppedWithWarning),
    (
        "simplifycfg",
        "speculate-blocks simplify-cond-branch speculate-unpredictables no-speculate-unpredictables \
         switch-to-arithmetic no-switch-to-arithmetic hoist-loads-stores-with-cond-faulting \
         no-hoist-loads-stores-with-cond-faulting",
        Dropped,
    ),
    ("simplifycfg", "no-speculate-blocks no-simplify-cond-branch", DroppedWithWarning),
    ("speculative-execution", "only-if-divergent-target", DroppedWithWarning),
    ("sroa", "modify-cfg preserve-cfg aggregate-to-vector", Dropped),
];

/// The parameters as this host takes them, if any are left. Those that no host knows stay, for LLVM
/// to refuse.
#[track_caller]
pub(super) fn for_host(
    pass: &str,
    params: &str,
    warnings: &mut Vec<String>,
) -> Result<Option<String>> {
    let mut kept = Vec::new();
    for param in params.split(';').filter(|param| !param.is_empty()) {
        let key = param.find('=').map_or(param, |at| &param[..=at]);
        let has = |list: &str, word| list.split(' ').any(|listed| listed == word);
        let row = PARAMETERS.iter().find(|(passes, keys, _)| has(passes, pass) && has(keys, key));
        let (construct, major) = (format!("{pass}<{param}>"), version().major());
        match row.filter(|_| !host_knows(pass, key)).map(|&(.., fate)| fate) {
            None => kept.push(param),
            Some(Dropped) => {}
            Some(Renamed(other)) if host_knows(pass, other) => kept.push(other),
            Some(DroppedWithWarning | Renamed(_)) => {
                warnings.push(format!(
                    "LLVM {major} has no `{construct}`, so the pass runs without that"
                ));
            }
            Some(Refused) => {
                fail!(Unsupported.of_construct(&construct), "LLVM {major} has no `{construct}`")
            }
        }
    }
    Ok((!kept.is_empty()).then(|| kept.join(";")))
}

fn host_knows(pass: &str, key: &str) -> bool {
    let value = if key.ends_with('=') { "1" } else { "" };
    // SAFETY: it only parses the text.
    unsafe { sys::lc_pipeline_parses(sys::lend(&format!("{pass}<{key}{value}>"))) }
}
