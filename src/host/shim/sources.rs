//! The shim's C++, and which of its functions a pair takes. `cpp/shim/shim.h` has the rules.

use super::super::objects::Unit;
use super::guest::Pair;
use super::limits;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../cpp/", $name)))),*].as_slice()
    };
}

/// In the order of compilation.
pub const FILES: &[(&str, &str)] = embed![
    "interface/base.h",
    "interface/attributes.h",
    "compat.h",
    "shim/shim.h",
    "shim/attribute_names.h",
    "shim/intrinsic_forms.h",
    "shim/attributes.cpp",
    "shim/constants.cpp",
    "shim/debug_info.cpp",
    "shim/emit.cpp",
    "shim/engines.cpp",
    "shim/flags.cpp",
    "shim/input.cpp",
    "shim/intrinsics.cpp",
    "shim/intrinsic_calls.cpp",
    "shim/intrinsic_substitutes.cpp",
    "shim/later_text.cpp",
    "shim/kinds.cpp",
    "shim/metadata_kinds.cpp",
    "shim/operands.cpp",
    "shim/pass_names.cpp",
    "shim/passes.cpp",
    "shim/legacy_passes.cpp",
    "shim/legacy_builder.cpp",
    "shim/hosts/from_15.cpp",
    "shim/hosts/before_16.cpp",
    "shim/hosts/from_16.cpp",
    "shim/hosts/from_16_target_types.cpp",
    "shim/hosts/before_17.cpp",
    "shim/hosts/from_17.cpp",
    "shim/hosts/before_18.cpp",
    "shim/hosts/from_18.cpp",
    "shim/hosts/before_19.cpp",
    "shim/hosts/before_19_records.cpp",
    "shim/hosts/from_19.cpp",
    "shim/hosts/from_19_records.cpp",
    "shim/hosts/before_20.cpp",
    "shim/hosts/from_20.cpp",
    "shim/hosts/before_21.cpp",
    "shim/hosts/from_21.cpp",
    "shim/hosts/before_22.cpp",
    "shim/hosts/before_23.cpp",
    "shim/hosts/from_23.cpp",
];

/// The release that a file under `hosts/` is about, and whether its hosts have that release.
fn boundary(name: &str) -> Option<(u32, bool)> {
    let mut words = name.strip_prefix("shim/hosts/")?.split(['_', '.']);
    let is_from = words.next()? == "from";
    Some((words.next()?.parse().ok()?, is_from))
}

fn files_of(host: u32) -> impl Iterator<Item = (&'static str, &'static str)> {
    let fits = move |name| boundary(name).is_none_or(|(release, has)| has == (host >= release));
    FILES.iter().copied().filter(move |(name, _)| fits(name))
}

pub fn unit(host: u32) -> Unit {
    let files = files_of(host).map(|(name, text)| (name.to_owned(), text.to_owned()));
    Unit { name: "shim", files: files.collect() }
}

/// The C functions that the shim supplies or replaces for a pair.
pub fn functions(pair: Pair) -> Vec<&'static str> {
    let mut functions = Vec::new();
    if pair.is_same_release() {
        return functions;
    }
    for (name, text) in files_of(pair.host).filter(|(name, _)| name.ends_with(".cpp")) {
        let by_file = boundary(name).is_none_or(|(release, _)| pair.crosses(release));
        for definition in text.split("SHIM(").skip(1) {
            let words: Vec<_> =
                definition.split(')').next().unwrap_or_default().split(',').collect();
            let is_taken = match words[1..] {
                [] => by_file,
                ref conditions => conditions.iter().any(|condition| holds(condition.trim(), pair)),
            };
            if is_taken {
                functions.push(words[0]);
            }
        }
    }
    functions.retain(|function| !limits::stops(pair, function));
    functions
}

/// A condition is a release that lies between guest and host, after `<` if the guest must be the
/// older, or after `>=` if it must be the newer.
fn holds(condition: &str, pair: Pair) -> bool {
    let (side, release) = condition.split_at(condition.find(char::is_numeric).unwrap_or(0));
    let on_that_side = match side.trim() {
        "<" => pair.guest < pair.host,
        ">=" => pair.guest > pair.host,
        _ => true,
    };
    on_that_side && release.parse().is_ok_and(|release| pair.crosses(release))
}
