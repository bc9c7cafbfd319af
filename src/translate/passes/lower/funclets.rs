//! A call within a funclet must name it in an operand bundle, or the back end drops the rest of the
//! block. This gives the bundle to the calls that other passes have added.

use crate::error::Result;
use crate::translate::dialect::Target;
use crate::translate::model::{BlockId, Body, Module, Op, Value};

/// The pad whose funclet a block is part of; `None` for the function's own code.
type Funclet = Option<Value>;

pub(crate) fn name_in_new_calls(module: &mut Module, target: &Target) -> Result<()> {
    for id in module.global_ids() {
        let function = module.globals[id].as_function().filter(|it| it.personality.is_some());
        if function.and_then(|it| it.body.as_ref()).is_some_and(|body| body.has_new_calls)
            && let Some(Err(error)) =
                module.with_body(id, |module, body| name(module, body, target))
        {
            target.defer(module, id, error)?;
        }
    }
    Ok(())
}

fn name(module: &mut Module, body: &mut Body, target: &Target) -> Result<()> {
    for (block, funclets) in body.blocks.ids().zip(colour(body)) {
        if funclets.iter().all(Option::is_none) {
            continue;
        }
        let tag = module.bundle_tags.intern(b"funclet");
        for call in body.insts_of(block).to_vec() {
            let Op::Call(_) = body[call].op else { continue };
            let (callee, mut bundles) = (body.operands(call)[0], body.bundles_of(call));
            if module.intrinsic(callee).is_some() || bundles.iter().any(|bundle| bundle.0 == tag) {
                continue;
            }
            let [Some(pad)] = funclets[..] else {
                let construct = "a library call in a block that several funclets share";
                return Err(target.refusal_because(construct, "a call can name only one"));
            };
            bundles.push((tag, vec![pad]));
            let arguments = body.arguments(call).to_vec();
            body.set_call(call, callee, &arguments, &bundles);
        }
    }
    Ok(())
}

/// Up to two funclets for each block, by its index.
fn colour(body: &Body) -> Vec<Vec<Funclet>> {
    let mut colours = vec![Vec::new(); body.blocks.len()];
    let mut waiting: Vec<(BlockId, Funclet)> =
        Vec::from_iter(body.layout.first().map(|&it| (it, None)));
    while let Some((block, mut funclet)) = waiting.pop() {
        let first = body.first_non_phi(block);
        if let Some(pad) = first.filter(|&it| matches!(body[it].op, Op::CatchPad | Op::CleanupPad))
        {
            funclet = Some(pad.into());
        }
        let known = &mut colours[block.index()];
        if known.len() == 2 || known.contains(&funclet) {
            continue;
        }
        known.push(funclet);
        if let Some(exit) = body.terminator(block).filter(|&it| body[it].op == Op::CatchRet) {
            // From the return to its pad, the pad's `catchswitch`, and the parent of that.
            let first_operand = |inst| body.operands(inst).first()?.as_inst();
            funclet = first_operand(exit)
                .and_then(first_operand)
                .and_then(first_operand)
                .map(Value::from);
        }
        waiting.extend(body.successors(block).map(|next| (next, funclet)));
    }
    colours
}
