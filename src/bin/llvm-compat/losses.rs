//! Tells the user what a conversion dropped.

use llvm_compat::translate::{Dialect, Loss, LossClass, Report};

use crate::failure::tell;

/// Hints are summed up unless `verbose`. Each other class gets a warning, which comes last.
pub fn tell_of(report: &Report, name: &str, dialect: Dialect, verbose: bool) {
    for class in LossClass::all() {
        let losses: Vec<&Loss> =
            report.losses().iter().filter(|loss| loss.class() == class).collect();
        if losses.is_empty() {
            continue;
        }
        let list: String = losses.iter().map(|loss| format!("\n  {loss}")).collect();
        match class {
            LossClass::Hint if verbose => {
                tell(format!("{name}: dropped hints that dialect {dialect} lacks:{list}"));
            }
            LossClass::Hint => {
                let count: u64 = losses.iter().map(|loss| loss.count()).sum();
                let hints = if count == 1 { "hint" } else { "hints" };
                tell(format!(
                    "{name}: dropped {count} {hints} that dialect {dialect} lacks (see --verbose)"
                ));
            }
            _ => {
                let what = class.to_string().replace('-', " ");
                tell(format!("warning: {name}: {what} is lost in dialect {dialect}:{list}"));
            }
        }
    }
}
