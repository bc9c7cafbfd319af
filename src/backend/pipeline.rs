//! Checks the text of a pass pipeline and spells it for the host. LLVM parses it again, but ends
//! the process on several pipelines that parse.

use super::pass_names::{ANALYSES, PASSES};
use super::pass_parameters;
use crate::Attribute;
use crate::error::{Result, fail};
use crate::sys::compat;

const STANDARD: &str = "default lto lto-pre-link thinlto thinlto-pre-link";
const SIZE_LEVELS: &str = "Os Oz";
const ADAPTORS: &str = "module cgscc devirt function loop loop-mssa coro-cond";
const NEED_MEMORY_SSA: &str = "licm lnicm";
const KEEP_MEMORY_SSA: &str = "licm lnicm guard-widening indvars loop-deletion loop-flatten \
    loop-idiom loop-instsimplify loop-predication loop-rotate loop-simplifycfg no-op-loop \
    simple-loop-unswitch";

/// Each pass with the name that it had before it got its hyphen.
const RENAMED: [(&str, &str); 4] = [
    ("flatten-cfg", "flattencfg"),
    ("lower-atomic", "loweratomic"),
    ("lower-invoke", "lowerinvoke"),
    ("lower-switch", "lowerswitch"),
];

const MAX_NESTING: usize = 32;

fn among(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == name)
}

struct Element<'a> {
    name: &'a str,
    /// What stands between `<` and `>`.
    params: Option<&'a str>,
    inner: Vec<Element<'a>>,
}

/// A pipeline as the host takes it.
pub(super) struct Spelled {
    pub text: String,
    /// About what was left out.
    pub warnings: Vec<String>,
}

#[track_caller]
pub(super) fn for_host(pipeline: &str, triple: &str, is_for_functions: bool) -> Result<Spelled> {
    let compact: String = pipeline.split_whitespace().collect();
    let mut rest = compact.as_str();
    let elements = parse_list(&mut rest, 0).filter(|_| rest.is_empty() && !compact.contains('\0'));
    let Some(elements) = elements else {
        fail!(
            InvalidArgument,
            "the pipeline {pipeline:?} is not a list of passes, such as `globaldce,function(sroa,gvn)`"
        );
    };
    let has_runtime = ["x86_64-", "aarch64-"].iter().any(|cpu| triple.starts_with(cpu))
        && triple.contains("-linux");
    if !has_runtime
        && compact.split([',', '(', ')', '<']).any(|name| among("msan msan-module", name))
    {
        fail!(Unsupported, "MemorySanitizer needs Linux on x86-64 or AArch64, not {triple}");
    }
    // LLVM takes the level of a whole list from its first pass, which would leave `licm` without
    // the analysis that it needs.
    let level = match is_for_functions {
        true => "function",
        false if elements.iter().any(|element| among(NEED_MEMORY_SSA, element.name)) => "module",
        false => "",
    };
    let mut warnings = Vec::new();
    let list = spell_list(&elements, level, &mut warnings)?;
    let text = if level.is_empty() { list } else { format!("{level}({list})") };
    Ok(Spelled { text, warnings })
}

/// What each function needs on this host for the pipeline's level to be about size.
pub(super) fn size_attributes(pipeline: &str) -> &'static [Attribute<'static>] {
    match pipeline {
        _ if compat::PIPELINES_HAVE_SIZE_LEVELS => &[],
        _ if has_level(pipeline, "Oz") => &[Attribute::OptimizeForSize, Attribute::MinSize],
        _ if has_level(pipeline, "Os") => &[Attribute::OptimizeForSize],
        _ => &[],
    }
}

pub(super) fn vectorizes(pipeline: &str) -> bool {
    !["O0", "O1", "Oz"].iter().any(|level| has_level(pipeline, level))
}

/// A checked pipeline with the adaptor's names for the standard ones, which leave the vectorisers
/// to the options.
pub(super) fn tuned(pipeline: &str) -> String {
    let rename = |part: &str| match part.split_once('<') {
        Some((name, level)) if among(STANDARD, name) && !level.starts_with("O0") => {
            format!("tuned-{part}")
        }
        _ => part.to_owned(),
    };
    pipeline.split_inclusive([',', '(']).map(rename).collect()
}

fn has_level(pipeline: &str, level: &str) -> bool {
    pipeline.split(['<', '>']).any(|params| params.trim() == level)
}

fn parse_list<'a>(rest: &mut &'a str, depth: usize) -> Option<Vec<Element<'a>>> {
    let mut elements = Vec::new();
    loop {
        let (word, after) = rest.split_at(rest.find([',', '(', ')']).unwrap_or(rest.len()));
        let (name, params) = match word.split_once('<') {
            Some((name, params)) => (name, Some(params.strip_suffix('>')?)),
            None => (word, None),
        };
        if name.is_empty() || depth > MAX_NESTING {
            return None;
        }
        *rest = after;
        let mut inner = Vec::new();
        if let Some(nested) = rest.strip_prefix('(') {
            *rest = nested;
            inner = parse_list(rest, depth + 1)?;
            *rest = rest.strip_prefix(')')?;
        }
        elements.push(Element { name, params, inner });
        match rest.strip_prefix(',') {
            Some(more) => *rest = more,
            None => return Some(elements),
        }
    }
}

#[track_caller]
fn spell_list(
    elements: &[Element<'_>],
    within: &str,
    warnings: &mut Vec<String>,
) -> Result<String> {
    let mut spelled = Vec::new();
    for element in elements {
        spelled.push(spell_element(element, within, warnings)?);
    }
    Ok(spelled.join(","))
}

#[track_caller]
fn spell_element(
    element: &Element<'_>,
    within: &str,
    warnings: &mut Vec<String>,
) -> Result<String> {
    let Element { name, params, ref inner } = *element;
    if within == "loop-mssa" && !among(KEEP_MEMORY_SSA, name) {
        fail!(InvalidArgument, "`{name}` cannot run inside `loop-mssa(…)`; put it in `loop(…)`");
    }
    if among(ADAPTORS, name) == inner.is_empty() {
        let rule = if inner.is_empty() { "needs" } else { "takes no" };
        fail!(InvalidArgument, "`{name}` {rule} passes in parentheses");
    }
    if !inner.is_empty() {
        let nested =
            format!("{}({})", with_params(name, params), spell_list(inner, name, warnings)?);
        let lacks_function = name.starts_with("loop") && within == "module";
        return Ok(if lacks_function { format!("function({nested})") } else { nested });
    }
    if params.is_some_and(|params| params.split(';').any(|param| among(SIZE_LEVELS, param))) {
        if !among(STANDARD, name) && name != "function-simplification" {
            fail!(InvalidArgument, "`{name}` has no level for size");
        }
        if !compat::PIPELINES_HAVE_SIZE_LEVELS {
            let params = params.map(|params| params.replace("Os", "O2").replace("Oz", "O2"));
            return Ok(with_params(name, params.as_deref()));
        }
    }
    if among(STANDARD, name) {
        return Ok(with_params(name, params));
    }
    let params = pass_parameters::for_host(name, params.unwrap_or_default(), warnings)?;
    let pass = spell_pass(name, params.as_deref())?;
    match within {
        _ if !among(NEED_MEMORY_SSA, name) => Ok(pass),
        "loop-mssa" => Ok(pass),
        "loop" => {
            fail!(InvalidArgument, "`{name}` cannot run inside `loop(…)`; put it in `loop-mssa(…)`")
        }
        _ => Ok(format!("function(loop-mssa({pass}))")),
    }
}

#[track_caller]
fn spell_pass(name: &str, params: Option<&str>) -> Result<String> {
    let renamed = RENAMED.into_iter().find(|&(new, old)| name == new || name == old);
    let name = renamed.map_or(name, |(new, _)| new);
    if !among(PASSES, name) {
        fail!(
            InvalidArgument.of_construct(name),
            "`{name}` is not a pass that can be run here: it is unknown, or it prints, uses \
                 files or can end the process"
        );
    }
    if let Some(analysis) = params.filter(|&it| name == "require" && !among(ANALYSES, it)) {
        fail!(
            InvalidArgument.of_construct(analysis),
            "`{analysis}` is not an analysis that can be required here: it is unknown, uses files or \
                 belongs to the code generator"
        );
    }
    if name == "instcombine" && compat::INSTCOMBINE_DEMANDS_FIXPOINT {
        // The last word on a setting counts.
        let own = params.filter(|own| !own.is_empty()).map(|own| format!("{own};"));
        return Ok(format!("{name}<{}no-verify-fixpoint>", own.unwrap_or_default()));
    }
    if name == "asan" && compat::ADDRESS_SANITIZER_IS_TWO_PASSES {
        return Ok(with_params("asan-module", params));
    }
    let old = renamed.filter(|_| !compat::PASS_NAMES_ARE_HYPHENATED).map(|(_, old)| old);
    Ok(with_params(old.unwrap_or(name), params))
}

fn with_params(name: &str, params: Option<&str>) -> String {
    params.map_or_else(|| name.into(), |params| format!("{name}<{params}>"))
}
