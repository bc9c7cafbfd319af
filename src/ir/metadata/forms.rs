//! The forms of metadata that LLVM's passes and code generators rely on, and that the verifier of
//! some host does not check.

use crate::error::{Result, fail};
use crate::ir::{Metadata, Value};

/// Module flags that hold a number, with its range.
const NUMBER_FLAGS: &[(&str, u64, u64)] = &[
    ("Code Model", 0, 4),
    ("CodeView", 0, 1),
    ("DWARF64", 0, 1),
    ("Debug Info Version", 3, 3),
    ("Dwarf Version", 2, 5),
    ("Large Data Threshold", 0, u64::MAX),
    ("NumRegisterParameters", 0, 3),
    ("PIC Level", 0, 2),
    ("PIE Level", 0, 2),
    ("RtLibUseGOT", 0, 1),
    ("SemanticInterposition", 0, 1),
    ("SmallDataLimit", 0, u64::MAX),
    ("branch-target-enforcement", 0, 2),
    ("direct-access-external-data", 0, 1),
    ("frame-pointer", 0, 2),
    ("sign-return-address", 0, 2),
    ("uwtable", 0, 2),
    ("wchar_size", 1, 4),
];

const STRING_FLAGS: &[&str] =
    &["darwin.target_variant.triple", "stack-protector-guard", "target-abi"];

fn number(item: Metadata<'_>) -> Option<u64> {
    item.as_constant().and_then(Value::to_u64)
}

fn is_number(item: &Metadata<'_>) -> bool {
    number(*item).is_some()
}

fn is_string(item: &Metadata<'_>) -> bool {
    item.as_string().is_some()
}

fn is_symbol(item: &Metadata<'_>) -> bool {
    item.as_constant().and_then(Value::as_symbol).is_some()
}

/// The elements of a plain node that has no null among them.
fn items(node: Metadata<'_>) -> Option<Vec<Metadata<'_>>> {
    node.elements()?.into_iter().collect()
}

#[track_caller]
fn demand(holds: bool, name: &str, form: &str, given: Metadata<'_>) -> Result<()> {
    if !holds {
        fail!(InvalidArgument, "`{name}` takes {form}, not `{given}`");
    }
    Ok(())
}

#[track_caller]
pub(in crate::ir) fn check_flag(name: &str, value: Metadata<'_>) -> Result<()> {
    if let Some(&(_, least, most)) = NUMBER_FLAGS.iter().find(|flag| flag.0 == name) {
        let fits = number(value).is_some_and(|number| (least..=most).contains(&number));
        return demand(fits, name, &format!("an integer from {least} to {most}"), value);
    }
    demand(!STRING_FLAGS.contains(&name) || is_string(&value), name, "a string", value)
}

#[track_caller]
pub(in crate::ir) fn check_list_entry(name: &str, node: Metadata<'_>) -> Result<()> {
    let items = items(node).unwrap_or_default();
    let (holds, form) = match name {
        "llvm.ident" | "llvm.commandline" | "llvm.dependent-libraries" => {
            (matches!(&items[..], [text] if is_string(text)), "one string")
        }
        "llvm.linker.options" => (!items.is_empty() && items.iter().all(is_string), "strings"),
        "nvvm.annotations" => {
            let is_property = |pair: &[Metadata<'_>]| matches!(pair, [key, value] if is_string(key) && (is_number(value) || value.elements().is_some()));
            let holds = matches!(&items[..], [symbol, rest @ ..] if is_symbol(symbol) && rest.chunks(2).all(is_property));
            (holds, "a symbol, then names with their numbers")
        }
        _ => return Ok(()),
    };
    demand(holds, name, form, node)
}

#[track_caller]
pub(in crate::ir) fn check_attachment(kind: &str, node: Metadata<'_>) -> Result<()> {
    let items = items(node).unwrap_or_default();
    let (holds, form) = match kind {
        "llvm.loop" => (
            matches!(&items[..], [first, hints @ ..] if *first == node && hints.iter().all(is_loop_hint)),
            "a distinct node of hints, each a node of a name and its value",
        ),
        "range" | "absolute_symbol" => (
            !items.is_empty()
                && items.len().is_multiple_of(2)
                && items.iter().all(|bound| bound.as_constant().and_then(Value::to_bits).is_some()),
            "pairs of integers",
        ),
        "align" | "dereferenceable" | "dereferenceable_or_null" | "vcall_visibility" => {
            (matches!(&items[..], [bytes] if is_number(bytes)), "one integer")
        }
        "prof" | "section_prefix" => {
            (items.len() >= 2 && is_string(&items[0]), "a name and its values")
        }
        "type" => {
            (matches!(&items[..], [offset, _] if is_number(offset)), "an offset and an identifier")
        }
        "associated" => (matches!(&items[..], [symbol] if is_symbol(symbol)), "one symbol"),
        "callees" => (items.iter().all(is_symbol), "symbols"),
        "tbaa.struct" => {
            let is_field = |field: &[Metadata<'_>]| matches!(field, [offset, size, tag] if is_number(offset) && is_number(size) && tag.elements().is_some());
            (items.chunks(3).all(is_field), "an offset, a size and a tag for each field")
        }
        _ => return Ok(()),
    };
    demand(holds, kind, form, node)
}

fn is_loop_hint(hint: &Metadata<'_>) -> bool {
    let Some(items) = items(*hint) else {
        // The nodes of parsed IR also hold the loop's place in the source.
        return hint.as_string().is_none() && hint.as_constant().is_none();
    };
    let Some(name) = items.first().and_then(|name| name.as_string()) else { return false };
    let takes_number = [".count", ".width"].iter().any(|end| name.ends_with(end));
    match &items[1..] {
        [] => !takes_number,
        [value] if is_number(value) => true,
        nodes => !takes_number && nodes.iter().all(|node| node.elements().is_some()),
    }
}
