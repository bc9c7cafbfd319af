//! `llvm-compat shim --report`.

use serde_json::json;

use crate::installs::install::Install;
use crate::installs::shim::guest::Pair;
use crate::installs::shim::limits::{self, Effect};
use crate::installs::shim::{differences, sources};

/// Functions that share a limit.
struct Group {
    effect: Effect,
    reason: &'static str,
    functions: Vec<String>,
}

/// The JSON value and the heading of each effect.
const EFFECTS: [(Effect, &str, &str); 3] = [
    (Effect::Stops, "stops", "Functions that stop the program"),
    (Effect::MayStop, "may_stop", "Functions that stop it in some cases"),
    (Effect::MayFail, "may_fail", "Functions that return an error in some cases"),
];
const LINE_WIDTH: usize = 100;

pub fn render(pair: Pair, install: &Install, as_json: bool) -> String {
    let mut groups = Vec::new();
    for limit in limits::limits(pair) {
        let functions = limit.functions().map(str::to_owned).collect();
        groups.push(Group { effect: limit.effect, reason: limit.reason, functions });
    }
    let functions = limits::absent_back_ends(pair, install);
    if !functions.is_empty() {
        groups.push(Group { effect: Effect::Stops, reason: limits::NO_BACK_END, functions });
    }
    if as_json { json(pair, install, &groups) } else { text(pair, install, &groups) }
}

fn json(pair: Pair, install: &Install, groups: &[Group]) -> String {
    let mut limited = Vec::new();
    for (effect, word, _) in EFFECTS {
        for Group { reason, functions, .. } in groups.iter().filter(|group| group.effect == effect)
        {
            let row = |function| json!({ "function": function, "effect": word, "reason": reason });
            limited.extend(functions.iter().map(row));
        }
    }
    let mut adapted = sources::functions(pair);
    adapted.sort_unstable();
    let differences =
        differences::of(pair).map(|row| json!({ "topic": row.topic, "text": row.text }));
    let report = json!({
        "guest": pair.guest,
        "host": install.version.to_string(),
        "host_prefix": install.prefix.to_string_lossy(),
        "adapted": adapted,
        "limits": limited,
        "differences": differences.collect::<Vec<_>>(),
    });
    format!("{report:#}\n")
}

fn text(pair: Pair, install: &Install, groups: &[Group]) -> String {
    let mut text = format!(
        "LLVM {} in {} answers as LLVM {}. The shim supplies or replaces {} functions.\n",
        install.version,
        install.prefix.display(),
        pair.guest,
        sources::functions(pair).len()
    );
    for (effect, _, heading) in EFFECTS {
        for (index, group) in groups.iter().filter(|group| group.effect == effect).enumerate() {
            if index == 0 {
                text += &format!("\n{heading}:\n");
            }
            text += &wrapped(&group.functions.join(", "), "  ");
            text += &wrapped(group.reason, "      ");
        }
    }
    for (index, difference) in differences::of(pair).enumerate() {
        if index == 0 {
            text += "\nKnown differences:\n";
        }
        text += &wrapped(difference.topic, "  ");
        text += &wrapped(difference.text, "      ");
    }
    text
}

fn wrapped(text: &str, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("{indent}{word}")),
        }
    }
    lines.join("\n") + "\n"
}
