//! Small changes to the text of a valid module. Many still parse, and break a rule of the IR.

use fastrand::Rng;

const ATTRIBUTES: &[&str] = &[
    "align 8",
    "byval(i32)",
    "byref(i8)",
    "immarg",
    "inalloca(i32)",
    "inreg",
    "nest",
    "noalias",
    "nonnull",
    "noundef",
    "readnone",
    "readonly",
    "returned",
    "signext",
    "sret(i32)",
    "swiftself",
    "writable",
    "writeonly",
    "zeroext",
    "elementtype(i8)",
    "allocalign",
    "nofpclass(nan)",
];
const FUNCTION_ATTRIBUTES: &[&str] = &[
    "alwaysinline",
    "allocsize(0)",
    "allocsize(3)",
    "builtin",
    "cold",
    "jumptable",
    "minsize",
    "noinline",
    "nounwind",
    "optnone",
    "optsize",
    "optdebug",
];
const ATTACHMENTS: &[&str] = &[
    "!range !{i32 0, i32 4}",
    "!range !{i64 3, i64 3}",
    "!nonnull !{}",
    "!align !{i64 8}",
    "!align !{i64 3}",
    "!dereferenceable !{i64 4}",
    "!dereferenceable !{i32 4}",
    "!fpmath !{float 2.5}",
    "!noalias !{!{}}",
    "!alias.scope !{}",
];

/// Words that can stand for each other in the grammar.
const SYNONYMS: &[&[&str]] = &[
    &["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"],
    &[
        "private",
        "internal",
        "weak",
        "linkonce_odr",
        "common",
        "appending",
        "available_externally",
        "external",
        "extern_weak",
        "dso_local",
    ],
    &["i1", "i8", "i16", "i24", "i32", "i64", "float", "double", "ptr", "token"],
    &["call", "tail call", "musttail call", "call fastcc"],
    &["define", "define fastcc", "define spir_kernel", "define dllimport"],
    &["global", "constant"],
    &["cleanup", ""],
    &["distinct", ""],
    &["true", "false", "undef"],
    &["null", "poison"],
    &["catchpad", "cleanuppad"],
    &[
        "DW_TAG_member",
        "DW_TAG_pointer_type",
        "DW_TAG_structure_type",
        "DW_TAG_array_type",
        "DW_TAG_base_type",
        "DW_TAG_typedef",
    ],
    &["DW_OP_deref", "DW_OP_stack_value", "DW_OP_plus_uconst", "DW_OP_LLVM_fragment"],
];

/// The text with one change, which is described; `None` if the chosen one does not apply.
pub fn mutate(text: &str, rng: &mut Rng) -> Option<(String, String)> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let at = rng.usize(..lines.len());
    let old = lines[at].clone();
    let function = function_around(&lines, at);
    let near = at.saturating_add_signed(rng.isize(-4..=4)).min(lines.len() - 1);
    let is_instruction = old.starts_with("  ");
    match rng.u8(..16) {
        0 if is_instruction => drop(lines.remove(at)),
        1 if is_instruction => lines.swap(at, near),
        2 if is_instruction => {
            let moved = lines.remove(at);
            lines.insert(rng.choice(function?)?, moved);
        }
        3..=6 => lines[at] = swap_name(&old, '%', &lines[function?], rng)?,
        7 => lines[at] = swap_name(&old, '@', &lines, rng)?,
        8 | 9 => lines[at] = swap_name(&old, '!', &lines, rng)?,
        10 | 11 => lines[at] = swap_word(&old, rng)?,
        12 => lines[at] = change_number(&old, rng)?,
        13 => lines[at] = add_attribute(&old, rng)?,
        14 if is_instruction => lines[at] = format!("{old}, {}", rng.choice(ATTACHMENTS)?),
        15 => lines[at] = drop_item(&old, rng)?,
        _ => return None,
    }
    let mutant = lines.join("\n") + "\n";
    (mutant != text).then(|| {
        (mutant, format!("`{}` became `{}`", old.trim(), lines[at.min(lines.len() - 1)].trim()))
    })
}

/// The lines of the body that has line `at`.
fn function_around(lines: &[String], at: usize) -> Option<std::ops::Range<usize>> {
    let start = lines[..=at].iter().rposition(|line| line.starts_with("define") || line == "}")?;
    let length = lines[start..].iter().position(|line| line == "}")?;
    (length > 0).then_some(start..start + length)
}

/// Where the words are, each with its sigil if it has one.
fn words(line: &str) -> Vec<&str> {
    line.split(|c: char| !c.is_ascii_alphanumeric() && !"%@!._".contains(c))
        .filter(|word| !word.is_empty())
        .collect()
}

/// `word` is a slice of `line`.
fn replace(line: &str, word: &str, new: &str) -> String {
    let start = word.as_ptr().addr() - line.as_ptr().addr();
    [&line[..start], new, &line[start + word.len()..]].concat()
}

fn swap_name(line: &str, sigil: char, others: &[String], rng: &mut Rng) -> Option<String> {
    let is_name = |word: &&str| {
        word.strip_prefix(sigil).is_some_and(|rest| sigil != '!' || rest.parse::<u32>().is_ok())
    };
    let used = line.split_once(" = ").map_or(line, |(_, used)| used);
    let old = rng.choice(words(used).into_iter().filter(is_name).collect::<Vec<_>>())?;
    let names: Vec<_> = others.iter().flat_map(|other| words(other)).filter(is_name).collect();
    Some(replace(line, old, rng.choice(names)?))
}

fn swap_word(line: &str, rng: &mut Rng) -> Option<String> {
    let group = |word| SYNONYMS.iter().find(|group| group.contains(&word));
    let old = rng.choice(
        words(line).into_iter().filter(|&word| group(word).is_some()).collect::<Vec<_>>(),
    )?;
    Some(replace(line, old, rng.choice(*group(old)?)?))
}

fn change_number(line: &str, rng: &mut Rng) -> Option<String> {
    let old = rng.choice(
        words(line).into_iter().filter(|word| word.parse::<u32>().is_ok()).collect::<Vec<_>>(),
    )?;
    Some(replace(line, old, &rng.choice([0, 1, 2, 3, 8, 9, 64, 1000])?.to_string()))
}

fn add_attribute(line: &str, rng: &mut Rng) -> Option<String> {
    if line.starts_with("attributes") {
        return Some(line.replacen('{', &format!("{{ {}", rng.choice(FUNCTION_ATTRIBUTES)?), 1));
    }
    let (_, arguments) =
        line.split_once('(').filter(|_| line.contains('@') && !line.starts_with('@'))?;
    let types = words(arguments)
        .into_iter()
        .filter(|word| matches!(*word, "ptr" | "i32" | "i64" | "double"));
    let ty = rng.choice(types.collect::<Vec<_>>())?;
    Some(replace(line, ty, &format!("{ty} {}", rng.choice(ATTRIBUTES)?)))
}

/// Drops a field of a node, an attachment, an entry of a phi or a personality.
fn drop_item(line: &str, rng: &mut Rng) -> Option<String> {
    if let Some((head, _)) = line.split_once(" personality ") {
        return Some(format!("{head} {{"));
    }
    let separator = if line.contains(" phi ") { ", [" } else { ", " };
    let mut items: Vec<_> = line.split(separator).collect();
    items.remove(rng.choice(1..items.len())?);
    Some(items.join(separator))
}
