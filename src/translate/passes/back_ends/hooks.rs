//! Calls at a function's entry and exit, as `-pg` and `-finstrument-functions` ask for by an
//! attribute. Where the release's own tools would not make them, they are made here.

use crate::error::Result;
use crate::translate::catalog::{Architecture, AttrKind, LossClass, Release, ids, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{
    AttrSlot, Attribute, Body, GlobalId, InstId, Location, MdKindId, Module, Op, Tail, TypeId,
    Value,
};
use crate::translate::rewrite::{Builder, Editor, Losses};

const AT_ENTRY: [&str; 3] =
    ["instrument-function-entry", "instrument-function-entry-inlined", "counting-function"];
const AT_EXIT: [&str; 2] = ["instrument-function-exit", "instrument-function-exit-inlined"];

/// Releases with the same number do the same with these attributes. From 13 to 18 only clang
/// heeds them, and the ones before know fewer hooks.
fn era(release: Release) -> usize {
    [releases!(6), releases!(13), releases!(19)].iter().filter(|era| era.contains(release)).count()
}

pub(crate) fn insert(module: &mut Module, target: &Target, losses: &mut Losses) -> Result<()> {
    let [source, dialect] = [target.source, target.dialect.release()].map(era);
    if source == dialect || source > 0 && target.within(releases!(19)) {
        return Ok(());
    }
    let is_request = |attribute: &Attribute| match attribute {
        Attribute::String { key, .. } => {
            AT_ENTRY.iter().chain(&AT_EXIT).any(|it| it.as_bytes() == &**key)
        }
        _ => false,
    };
    if !module.attributes.any(is_request) {
        return Ok(());
    }
    module.for_each_body(|module, id, body| {
        let hooks = |keys: &[&str]| -> Vec<String> {
            let names = keys.iter().filter_map(|key| module.function_string(id, key));
            names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
        };
        let (entry, exit) = (hooks(&AT_ENTRY), hooks(&AT_EXIT));
        let Some(function) = module.globals[id].as_function_mut() else { return Ok(()) };
        function.attributes =
            module.attributes.edit(function.attributes, AttrSlot::Function, |set| {
                set.retain(|attribute| !is_request(attribute))
            });
        if module
            .attributes
            .find(function.attributes, AttrSlot::Function, AttrKind::Naked)
            .is_none()
        {
            call_hooks(module, body, target, id, [&entry, &exit], losses);
        }
        Ok(())
    })
}

fn call_hooks(
    module: &mut Module,
    body: &mut Body,
    target: &Target,
    function: GlobalId,
    [entry, exit]: [&[String]; 2],
    losses: &mut Losses,
) {
    // A call that may be inlined needs a location, in a function that has debug info.
    let subprogram =
        module.globals[function].attachments.iter().find(|it| it.kind == MdKindId::DBG);
    let anywhere = subprogram.map(|it| body.locations.push(Location::start_of(it.node)));
    let is_last_call =
        |body: &Body, inst: InstId| body.call(inst).is_some_and(|call| call.tail == Tail::Must);
    let mut editor = Editor::new(module, body);
    let b = &mut Builder::new(&mut editor, target);
    let (mut entry, mut left_block) = (entry, None);
    while let Some(inst) = b.advance() {
        b.location = b.location.or(anywhere);
        let leaves = b.body[inst].op == Op::Ret || is_last_call(b.body, inst);
        let leaves = leaves && left_block.replace(b.block()) != Some(b.block());
        for name in std::mem::take(&mut entry).iter().chain(if leaves { exit } else { &[] }) {
            call_hook(b, function, name, losses);
        }
    }
}

fn call_hook(b: &mut Builder, function: GlobalId, name: &str, losses: &mut Losses) {
    use Architecture::{AArch64, LoongArch, RiscV};
    let triple = &b.target.triple;
    let caller = |b: &mut Builder| {
        let level = b.module.int(TypeId::I32, 0);
        let is_overloaded = ids::RETURNADDRESS.is_overloaded_in(b.target.source);
        let overloads = if is_overloaded { &[TypeId::PTR][..] } else { &[] };
        b.call_overloaded(ids::RETURNADDRESS, overloads, TypeId::PTR, &[level])
    };
    let arguments: Vec<Value> = match name {
        "__cyg_profile_func_enter" | "__cyg_profile_func_exit" => vec![function.into(), caller(b)],
        // These need code that only a back end can make.
        _ if triple.mentions("aix")
            || name.starts_with("llvm.") && !b.target.within(releases!(10)) =>
        {
            return losses.note_as(LossClass::Instrumentation, "the call of `mcount`", "");
        }
        _ if name.ends_with("mcount")
            && matches!(triple.architecture, AArch64 | LoongArch | RiscV) =>
        {
            vec![caller(b)]
        }
        _ => Vec::new(),
    };
    b.call_named(name, TypeId::VOID, &arguments);
    b.body.has_new_calls = true;
}
