//! Attributes by their names, and operand bundles.

use llvm_compat::{Attributes, NamedAttribute, Result};

use super::Call;
use crate::limits;
use crate::scene::Scene;

pub const CALLS: &[Call] = &[
    |s| add_some(s, s.function()?.attributes()),
    |s| add_some(s, s.function()?.attributes()),
    |s| add_some(s, s.function()?.param_attributes(s.dice.below(2))?),
    |s| add_some(s, s.function()?.result_attributes()),
    |s| add_some(s, s.new_call()?.as_call().unwrap().attributes()),
    |s| add_some(s, s.new_call()?.as_call().unwrap().param_attributes(0)?),
    with_type,
    bundle,
    assumption,
];

const VALUED: &str = r#"align 8|align 4294967296|alignstack(16)|allockind("alloc,zeroed")|
    allockind("free")|allocsize(0)|allocsize(0,1)|captures(none)|captures(ret: address)|
    denormal_fpenv(dynamic, float: preservesign)|dereferenceable(8)|dead_on_return(4)|
    initializes((0, 4), (8, 9))|memory(read)|memory(argmem: write, errnomem: readwrite)|
    memory(target_mem0: read)|nofpclass(nan inf)|nofpclass(all)|range(i32 0, 10)|range(i8 -1, 0)|
    range(i64 5, 1)|uwtable(sync)|vscale_range(1,16)|vscale_range(2,0)|"no-frame-pointer-elim"|
    "probe-stack"="inline-asm"|range(|memory()|"\ff""#;

fn name(s: &Scene<'_>) -> &'static str {
    s.dice.pick(&NamedAttribute::all_names().collect::<Vec<_>>())
}

fn add_some(s: &Scene<'_>, place: Attributes<'_>) -> Result<()> {
    let is_allowed =
        |text: &&str| *text != "vscale_range(2,0)" || limits::has_long_vector_registers(s.family);
    let valued: Vec<_> = VALUED.split('|').map(str::trim).filter(is_allowed).collect();
    for _ in 0..4 {
        _ = place.add_named(if s.dice.percent(30) { s.dice.pick(&valued) } else { name(s) });
    }
    let all = place.named();
    for attribute in &all {
        _ = (attribute.number(), attribute.ty(), attribute.to_string());
    }
    place.find_named(name(s))?;
    place
        .remove_named(all.first().filter(|_| s.dice.percent(20)).map_or(name(s), |it| it.name()))
        .map(drop)
}

fn with_type(s: &Scene<'_>) -> Result<()> {
    let ty = s.types().any()?;
    let callee = s.m.add_function(&s.fresh_name(), s.m.fn_type(s.m.void(), &[ty.pointer()])?)?;
    let call = s.b.call(callee, &s.arguments(callee.value_type())?)?.as_call().unwrap();
    let name = s.dice.word("byval sret byref inalloca preallocated elementtype nonnull");
    let place = if s.dice.flip() { callee.param_attributes(0) } else { call.param_attributes(0) };
    place?.add_named_type(name, ty).map(drop)
}

fn bundle(s: &Scene<'_>) -> Result<()> {
    let tags = "deopt deopt mine funclet gc-live gc-transition cfguardtarget kcfi ptrauth \
        preallocated convergencectrl clang.arc.attachedcall";
    let (tag, ty) = (s.dice.word(tags), s.types().function(&[])?);
    let operands = match s.dice.below(5) {
        0 => vec![s.m.constant(1)],
        1 => vec![s.m.constant(0), s.value(s.m.i64())?],
        2 => vec![s.pointer()?],
        3 => vec![s.m.token().zero().unwrap_or(s.m.token_none())],
        _ => s.dice.several::<_, Result<_>>(2, || s.any_value())?,
    };
    let mut call =
        s.b.call_indirect(ty, s.pointer()?, &s.arguments(ty)?)?.with_bundle(tag, &operands)?;
    for bundle in call.as_call().unwrap().bundles()? {
        if s.dice.percent(20) && !bundle.operands().is_empty() {
            call = call.without_bundle(bundle.tag())?;
        }
    }
    s.keep(call)
}

fn assumption(s: &Scene<'_>) -> Result<()> {
    let operands =
        [s.pointer()?, if s.dice.flip() { s.pointer()? } else { s.integer(s.types().int()?)? }];
    let tag = s.dice.word("align nonnull dereferenceable noundef separate_storage cold");
    let count = if tag.starts_with('n') { 1 } else { 2 };
    s.b.assume(s.m.constant(true))?.with_bundle(tag, &operands[..count]).map(drop)
}
