//! A statepoint's transition operands, deoptimisation state and live pointers were arguments before
//! they were operand bundles. A `gc.relocate` counts within the arguments or the bundle.

use crate::error::{Result, fail};
use crate::translate::catalog::names::bundle_releases;
use crate::translate::catalog::{Releases, ids, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{AttrSlot, Body, FastMap, InstId, Module, TypeId, Value};
use crate::translate::rewrite::each_body;

const AS_ARGUMENTS: Releases = releases!(3.2, 11);
/// In the order of the arguments. The first two lists have their length before them.
const TAGS: [&[u8]; 3] = [b"gc-transition", b"deopt", b"gc-live"];
/// The arguments before those of the callee, and which of them counts those.
const HEADER: usize = 5;
const CALL_ARGUMENTS: usize = 3;

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    let live_bundles = bundle_releases(TAGS[2]);
    let to_bundles = target.loses(AS_ARGUMENTS);
    let to_arguments = target.loses(live_bundles);
    let statepoint = Some(ids::EXPERIMENTAL_GC_STATEPOINT);
    if !(to_bundles || to_arguments)
        || !module.live_globals().any(|it| it.1.intrinsic() == statepoint)
    {
        return Ok(());
    }
    each_body(module, |module, body| {
        let calls_of = |module: &Module, body: &Body, intrinsic| {
            let is_wanted = |&inst: &InstId| {
                body[inst].op.is_call() && module.intrinsic(body.operands(inst)[0]) == intrinsic
            };
            body.inst_ids().filter(is_wanted).collect::<Vec<_>>()
        };
        // How far the indices move, by the token that a `gc.relocate` takes.
        let mut shifts: FastMap<Value, i64> = FastMap::default();
        for call in calls_of(module, body, statepoint) {
            let shift = rewrite(module, body, call, to_bundles)?;
            let unwind = body.operands(call).last().and_then(|it| it.as_block());
            let pad = unwind.and_then(|block| body.first_non_phi(block));
            shifts.extend(pad.into_iter().chain([call]).map(|token| (token.into(), shift)));
        }
        for relocation in calls_of(module, body, Some(ids::EXPERIMENTAL_GC_RELOCATE)) {
            let [_, token, indices @ ..] = body.operands_mut(relocation) else { continue };
            let shift = shifts.get(token).copied().unwrap_or(0);
            for index in indices.iter_mut().take(2) {
                match module.as_i64(*index).map(|old| old + shift) {
                    Some(new @ 0..) => *index = module.int(TypeId::I32, new.into()),
                    _ => fail!(Verify, "a `gc.relocate` names no live pointer"),
                }
            }
        }
        Ok(())
    })
}

/// Gives how far the indices of its live pointers move.
fn rewrite(module: &mut Module, body: &mut Body, call: InstId, to_bundles: bool) -> Result<i64> {
    let old = body.arguments(call).to_vec();
    let Some((own, mut lists)) = split(module, &old) else {
        fail!(Verify, "a statepoint has fewer arguments than it says");
    };
    let tags = TAGS.map(|tag| module.bundle_tags.intern(tag));
    let mut bundles = body.bundles_of(call);
    let live_start =
        if bundles.iter().any(|it| it.0 == tags[2]) { 0 } else { old.len() - lists[2].len() };
    for (tag, values) in bundles.extract_if(.., |bundle| tags.contains(&bundle.0)) {
        for (list, _) in lists.iter_mut().zip(tags).filter(|(_, known)| *known == tag) {
            list.extend(&values);
        }
    }
    let (mut arguments, mut new_live_start) = (old[..own].to_vec(), 0);
    for (list, tag) in lists.into_iter().zip(tags) {
        if tag != tags[2] {
            let count = if to_bundles { 0 } else { list.len() };
            arguments.push(module.int(TypeId::I32, count as i128));
        }
        if !to_bundles {
            new_live_start = arguments.len();
            arguments.extend(list);
        } else if !list.is_empty() {
            bundles.push((tag, list));
        }
    }
    body.set_call(call, body.operands(call)[0], &arguments, &bundles);
    if let Some(call) = body.call_mut(call) {
        let has_moved = |slot| matches!(slot, AttrSlot::Param(index) if index >= own);
        let kept: Vec<_> =
            module.attributes.slots(call.attributes).filter(|it| !has_moved(it.0)).collect();
        call.attributes = module.attributes.intern_list(kept);
    }
    Ok(new_live_start as i64 - live_start as i64)
}

/// The number of arguments up to the callee's last, and the three lists after those.
fn split(module: &Module, arguments: &[Value]) -> Option<(usize, [Vec<Value>; 3])> {
    let number = |value: &Value| usize::try_from(module.constants.as_u64(*value)?).ok();
    let own = number(arguments.get(CALL_ARGUMENTS)?)?.checked_add(HEADER)?;
    let mut rest = arguments.get(own..)?;
    let mut counted = || {
        let (count, after) = rest.split_first()?;
        let list;
        (list, rest) = after.split_at_checked(number(count)?)?;
        Some(list.to_vec())
    };
    let (transition, state) = (counted()?, counted()?);
    Some((own, [transition, state, rest.to_vec()]))
}
