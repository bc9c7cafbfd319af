//! Tells the user what a conversion dropped.

use llvm_compat::translate::{Dialect, Loss, LossClass, Report};
use serde_json::{Value, json};

/// Hints are summed up unless `verbose`. Each other class gets a warning, which comes last.
pub fn messages(report: &Report, name: &str, dialect: Dialect, verbose: bool) -> Vec<String> {
    let mut messages: Vec<_> =
        report.warnings().iter().map(|it| format!("warning: {it}")).collect();
    for class in LossClass::all() {
        let losses: Vec<&Loss> =
            report.losses().iter().filter(|loss| loss.class() == class).collect();
        if losses.is_empty() {
            continue;
        }
        let list: String = losses.iter().map(|loss| format!("\n  {loss}")).collect();
        match class {
            LossClass::Hint if verbose => {
                messages.push(format!("{name}: dropped hints that dialect {dialect} lacks:{list}"));
            }
            LossClass::Hint => {
                let count: u64 = losses.iter().map(|loss| loss.count()).sum();
                let hints = if count == 1 { "hint" } else { "hints" };
                messages.push(format!(
                    "{name}: dropped {count} {hints} that dialect {dialect} lacks (see --verbose)"
                ));
            }
            _ => {
                let what = class.to_string().replace('-', " ");
                messages
                    .push(format!("warning: {name}: {what} is lost in dialect {dialect}:{list}"));
            }
        }
    }
    messages
}

pub fn as_json(report: &Report) -> Value {
    let each = report.losses().iter().map(|loss| {
        json!({ "class": loss.class().to_string(), "kind": loss.kind(), "count": loss.count() })
    });
    each.collect()
}
