//! The forms of metadata that LLVM's passes and code generators rely on, and that the verifier of
//! some host does not check.

use std::collections::HashSet;

use super::form::Form::{
    Alignment, Any, AnyInt, AnyNode, Constant, Either, Float, Int, Named, Node, Null, Parent,
    Symbol, Text, Within,
};
use super::form::{Form, is_among};
use super::{MODULE_FLAGS, Metadata};
use crate::error::{Result, fail};
use crate::{Module, Value, sys};

/// What has one of some names must have a form, which is also said in words.
struct Rule {
    names: &'static str,
    form: Form,
    words: &'static str,
    /// Otherwise only what is built must follow it: compilers write more forms, or the verifier
    /// checks them.
    binds_parsed: bool,
}

const fn always(names: &'static str, form: Form, words: &'static str) -> Rule {
    Rule { names, form, words, binds_parsed: true }
}

const fn if_built(names: &'static str, form: Form, words: &'static str) -> Rule {
    Rule { names, form, words, binds_parsed: false }
}

const FLAGS: &[Rule] = &[
    always("Code Model", Within(0, 4), "an integer from 0 to 4"),
    if_built("Debug Info Version", Within(3, 3), "the integer 3"),
    if_built("Dwarf Version", Within(2, 5), "an integer from 2 to 5"),
    if_built("NumRegisterParameters", Within(0, 3), "an integer from 0 to 3"),
    if_built("wchar_size", Within(1, 4), "an integer from 1 to 4"),
    if_built(
        "CodeView|DWARF64|RtLibUseGOT|SemanticInterposition|direct-access-external-data",
        Within(0, 1),
        "the integer 0 or 1",
    ),
    if_built(
        "PIC Level|PIE Level|branch-target-enforcement|frame-pointer|sign-return-address|uwtable",
        Within(0, 2),
        "an integer from 0 to 2",
    ),
    always(
        "CodeView|CodeViewGHash|DWARF64|Dwarf Version|EnableSplitLTOUnit|Large Data Threshold|\
         MaxTLSAlign|NumRegisterParameters|Objective-C Class Properties|Objective-C GC Only|\
         Objective-C Garbage Collection|Objective-C Image Info Version|\
         Objective-C Image Swift Version|Objective-C Is Simulated|PIC Level|PIE Level|\
         RtLibUseGOT|SemanticInterposition|SmallDataLimit|Swift ABI Version|Swift Major Version|\
         Swift Minor Version|ThinLTO|UnifiedLTO|aarch64-elf-pauthabi-*|\
         amdgpu_code_object_version|amdhsa_code_object_version|branch-protection-pauth-lr|\
         branch-target-enforcement|cf-protection-branch|cf-protection-return|cfguard|\
         direct-access-external-data|frame-pointer|guarded-control-stack|kcfi-offset|\
         min_enum_size|nvvm-reflect-ftz|openmp|openmp-device|ptrauth-elf-got|\
         ptrauth-sign-personality|sign-return-address|sign-return-address-all|\
         sign-return-address-with-bkey|uwtable|wchar_size|winx64-eh-unwindv2",
        Int,
        "an integer",
    ),
    if_built("stack-protector-guard|target-abi", Text, "a string"),
    always("Objective-C Image Info Section|darwin.target_variant.triple", Text, "a string"),
    always("riscv-isa", Node(&[], &[Text]), "a node of strings"),
    always(
        "CG Profile",
        Node(&[], &[Node(&[Symbol, Symbol, Int], &[])]),
        "a node of edges, each a node of a caller, a callee and a count",
    ),
    always(
        "ProfileSummary|CSProfileSummary",
        Node(&[], &[SUMMARY_FIELD]),
        "a node of fields, each a node of a name and its value",
    ),
];

const SUMMARY_FIELD: Form = Named(
    &[
        ("ProfileFormat", Node(&[Text, Text], &[])),
        ("PartialProfileRatio", Node(&[Text, Float], &[])),
        ("DetailedSummary", Node(&[Text, Node(&[], &[Node(&[Int, Int, Int], &[])])], &[])),
    ],
    &Node(&[Text, Int], &[]),
);

const LISTS: &[Rule] = &[
    always(
        "llvm.ident|llvm.commandline|llvm.dependent-libraries",
        Node(&[Text], &[]),
        "one string",
    ),
    if_built("llvm.linker.options", Node(&[Text], &[Text]), "strings"),
    always("llvm.linker.options|llvm.printf.fmts", Node(&[], &[Text]), "strings"),
    always(
        "nvvm.annotations",
        Node(&[Symbol], &[Text, Either(&[Int, AnyNode])]),
        "a symbol, then names with their numbers",
    ),
    always("opencl.ocl.version", Node(&[], &[Int]), "integers"),
    always("llvm.pseudo_probe_desc", Node(&[Int, Int, Text], &[]), "two integers and a name"),
    always("llvm.stats", Node(&[], &[Text, Int]), "names with their numbers"),
    always(
        "llvm.asan.globals",
        Node(
            &[
                Symbol,
                Either(&[Null, Node(&[Text, Int, Int], &[])]),
                Either(&[Null, Text]),
                Int,
                Int,
            ],
            &[],
        ),
        "a symbol, its place, its name and two booleans",
    ),
];

const ATTACHMENTS: &[Rule] = &[
    if_built(
        "llvm.loop",
        Node(&[Parent], &[AnyNode]),
        "a distinct node of hints, each a node of a name and its value",
    ),
    if_built("range", Node(&[AnyInt, AnyInt], &[AnyInt, AnyInt]), "pairs of integers"),
    always("absolute_symbol", Node(&[Int, Int], &[Int, Int]), "pairs of integers"),
    always(
        "align|dereferenceable|dereferenceable_or_null|kcfi_type",
        Node(&[Int], &[]),
        "one integer",
    ),
    if_built("vcall_visibility", Node(&[Int], &[]), "one integer"),
    always("vcall_visibility", Node(&[Int], &[Int]), "integers"),
    always("prof", PROFILE, "a name and its counts, which are integers"),
    always("section_prefix", Node(&[Text, Text], &[]), "two strings"),
    always("irr_loop", Node(&[Text, Int], &[]), "a name and a count"),
    always("type", Node(&[Int, Any], &[]), "an offset and an identifier"),
    always("associated", Node(&[Symbol], &[]), "one symbol"),
    always("callees", Node(&[], &[Symbol]), "symbols"),
    always(
        "callback",
        Node(&[], &[Node(&[Int, Int], &[Int])]),
        "nodes of integers: the callee's parameter, those passed on to it, and a boolean",
    ),
    if_built(
        "tbaa",
        Node(&[AnyNode, AnyNode, AnyInt], &[AnyInt]),
        "the nodes of two types, then an offset",
    ),
    always(
        "tbaa.struct",
        Node(&[], &[Int, Int, Either(&[Null, AnyNode])]),
        "an offset, a size and a tag for each field",
    ),
    always("llvm.access.group|alias.scope|noalias", Node(&[], &[AnyNode]), "nodes"),
    always("callsite", Node(&[Int], &[Int]), "integers"),
    if_built(
        "memprof",
        Node(
            &[],
            &[Node(&[Node(&[Int], &[Int]), Text], &[Either(&[Text, Node(&[Int, Int], &[])])])],
        ),
        "nodes, each of a call stack, a string and sizes",
    ),
    always("func_sanitize", Node(&[Constant, Constant], &[]), "two constants"),
    always(
        "pcsections",
        Node(&[Text], &[Either(&[Text, Node(&[], &[Constant])])]),
        "the names of sections, each perhaps with a node of constants",
    ),
    always("reqd_work_group_size|work_group_size_hint", Node(&[], &[Int]), "integers"),
    always("PGOFuncName", Node(&[Text], &[]), "one string"),
    always(
        "kernel_arg_name|kernel_arg_type|kernel_arg_base_type|kernel_arg_type_qual|\
         kernel_arg_access_qual",
        Node(&[], &[Text]),
        "strings",
    ),
];

const PROFILE: Form = Named(
    &[
        ("branch_weights", Either(&[Node(&[Text, Int], &[Int]), Node(&[Text, Text, Int], &[Int])])),
        ("function_entry_count|synthetic_function_entry_count", Node(&[Text, Int], &[Int])),
        ("VP", Node(&[Text, Int, Int], &[Int])),
    ],
    &Node(&[Text], &[Any]),
);

/// The behaviour of a flag whose value is a demand on another flag.
const REQUIRE: u64 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Built,
    Parsed,
}

#[track_caller]
fn check(rules: &[Rule], name: &str, given: Metadata<'_>, origin: Origin) -> Result<()> {
    for rule in rules.iter().filter(|rule| rule.binds_parsed || origin == Origin::Built) {
        if is_among(rule.names, name) && !rule.form.admits(given) {
            fail!(InvalidArgument, "`{name}` takes {}, not `{given}`", rule.words);
        }
    }
    Ok(())
}

#[track_caller]
pub(super) fn check_flag(name: &str, value: Metadata<'_>) -> Result<()> {
    check(FLAGS, name, value, Origin::Built)
}

#[track_caller]
pub(super) fn check_list_entry(name: &str, node: Metadata<'_>) -> Result<()> {
    check(LISTS, name, node, Origin::Built)?;
    if name == "nvvm.annotations" { check_kernel_properties(node) } else { Ok(()) }
}

/// Newer hosts make attributes of these whenever they read or copy the module.
#[track_caller]
fn check_kernel_properties(node: Metadata<'_>) -> Result<()> {
    const NUMBERS: &str = "kernel|maxntid*|reqntid*|cluster_dim_*|minctasm|maxnreg|\
        maxclusterrank|cluster_max_blocks";
    let parts = parts(node);
    let function = parts[0].as_constant().and_then(Value::as_function);
    for property in parts[1..].chunks_exact(2) {
        let (key, value) = (property[0].as_string().unwrap_or_default(), property[1]);
        let count = function.map_or(0, |function| function.params().len() as u64);
        let is_param = |part: Metadata<'_>| Within(1, count).admits(part);
        let (fits, words) = match key.as_str() {
            // The upper half has the number of the parameter, from 1, or 0 for the result.
            "align" => {
                let number = value.as_constant().and_then(Value::to_u64).unwrap_or(0);
                let fits = (number as u16).is_power_of_two() && number >> 16 <= count;
                (fits, "the number of a parameter with a power of two")
            }
            "grid_constant" => (
                value
                    .elements()
                    .is_some_and(|all| all.into_iter().all(|it| it.is_some_and(is_param))),
                "a node with numbers of its parameters",
            ),
            _ if is_among(NUMBERS, &key) => (Int.admits(value), "an integer"),
            _ => continue,
        };
        if function.is_none() || !fits {
            fail!(InvalidArgument, "`{key}` in `nvvm.annotations` takes a function and {words}");
        }
    }
    Ok(())
}

#[track_caller]
pub(super) fn check_attachment(
    holder: Value<'_>,
    kind: &str,
    node: Metadata<'_>,
    origin: Origin,
) -> Result<()> {
    check(ATTACHMENTS, kind, node, origin)?;
    match kind {
        "llvm.loop" => check_loop_hints(node, origin),
        "callback" => check_callbacks(holder, node),
        _ => Ok(()),
    }
}

/// Those that LLVM does not read are the user's own.
#[track_caller]
fn check_loop_hints(identity: Metadata<'_>, origin: Origin) -> Result<()> {
    const NEEDS_NUMBER: &str = "unroll.count|unroll_and_jam.count|distribute.enable|\
        pipeline.initiationinterval";
    const MAY_HAVE_NUMBER: &str = "unroll.*|unroll_and_jam.*|vectorize.*|interleave.count|\
        isvectorized|isdistributed|mustprogress|disable_nonforced|peeled.count|\
        licm_versioning.disable|estimated_trip_count";
    let (mut pending, mut seen) = (parts(identity), HashSet::new());
    while let Some(hint) = pending.pop() {
        if hint.elements().is_some_and(|all| all.first().is_none_or(Option::is_none)) {
            fail!(InvalidArgument, "a hint of `llvm.loop` starts with its name, unlike `{hint}`");
        }
        let Some(name) = parts(hint).first().and_then(|name| name.as_string()) else { continue };
        let Some(short) = name.strip_prefix("llvm.loop.").filter(|_| seen.insert(hint)) else {
            continue;
        };
        let (form, words) = if short.contains(".followup") {
            // These become the hints of the loop that a pass makes.
            pending.extend(parts(hint));
            (Node(&[Text], &[AnyNode]), "nodes")
        } else if short == "parallel_accesses" {
            (Node(&[Text], &[AnyNode]), "nodes")
        } else if short == "align" {
            (Node(&[Text, Alignment], &[]), "a power of two up to 65536")
        } else if is_among(NEEDS_NUMBER, short)
            || origin == Origin::Built && is_among("vectorize.width|interleave.count", short)
        {
            (Node(&[Text, Int], &[]), "one integer")
        } else if is_among(MAY_HAVE_NUMBER, short) {
            (Either(&[Node(&[Text], &[]), Node(&[Text, Int], &[])]), "at most one integer")
        } else {
            continue;
        };
        if !form.admits(hint) {
            fail!(InvalidArgument, "the loop hint `{name}` takes {words}, and is `{hint}`");
        }
    }
    Ok(())
}

/// Each names the parameter that is called, and then those that are passed on, or -1.
#[track_caller]
fn check_callbacks(holder: Value<'_>, node: Metadata<'_>) -> Result<()> {
    let Some(function) = holder.as_function() else { return Ok(()) };
    let count = function.params().len() as i64;
    for callback in parts(node) {
        let number = |part: Metadata<'_>| part.as_constant()?.to_i64();
        let numbers: Vec<_> = parts(callback).into_iter().filter_map(number).collect();
        if !matches!(&numbers[..], [callee, passed @ .., _]
            if (0..count).contains(callee) && passed.iter().all(|it| (-1..count).contains(it)))
        {
            fail!(
                InvalidArgument,
                "the `callback` `{callback}` names a parameter that `{}` does not have",
                function.name()
            );
        }
    }
    Ok(())
}

fn parts(node: Metadata<'_>) -> Vec<Metadata<'_>> {
    node.elements().into_iter().flatten().flatten().collect()
}

impl Module {
    /// Checks the flags, lists and attachments, which may have come from parsed IR.
    #[track_caller]
    pub(in crate::ir) fn check_metadata(&self) -> Result<()> {
        for flag in self.named_metadata(MODULE_FLAGS) {
            if let [behavior, key, value] = parts(flag)[..]
                && behavior.as_constant().and_then(Value::to_u64) != Some(REQUIRE)
            {
                check(FLAGS, &key.as_string().unwrap_or_default(), value, Origin::Parsed)?;
            }
        }
        for name in LISTS.iter().flat_map(|rule| rule.names.split('|')) {
            for node in self.named_metadata(name) {
                check(LISTS, name, node, Origin::Parsed)?;
            }
        }
        // SAFETY: the module is live.
        let ((), records) = sys::collect(|found| unsafe { sys::lc_attachments(self.raw(), found) });
        for record in records.chunks_exact(size_of::<sys::LcAttachment>()) {
            // SAFETY: the adaptor wrote whole records, and the context keeps the names of kinds.
            let (found, kind) = unsafe {
                let found = record.as_ptr().cast::<sys::LcAttachment>().read_unaligned();
                (found, sys::bytes(found.kind.data, found.kind.len))
            };
            if let (Ok(kind), Some(node)) = (str::from_utf8(kind), self.metadata_from(found.node)) {
                check_attachment(self.value_from(found.holder), kind, node, Origin::Parsed)?;
            }
        }
        Ok(())
    }
}
