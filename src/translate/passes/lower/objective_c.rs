//! The bundle `"clang.arc.attachedcall"` names a function of the Objective-C runtime that gets the
//! call's result. Where the dialect lacks the bundle or the function, that becomes a call of its own.

use crate::error::Result;
use crate::translate::catalog::names::bundle_releases;
use crate::translate::dialect::Target;
use crate::translate::model::{Call, Module, Tail, TypeId};
use crate::translate::rewrite::each_body;

const TAG: &[u8] = b"clang.arc.attachedcall";
const ATTACHED: [&[u8]; 3] = [
    b"llvm.objc.retainAutoreleasedReturnValue",
    b"llvm.objc.unsafeClaimAutoreleasedReturnValue",
    b"llvm.objc.claimAutoreleasedReturnValue",
];

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    let mut detached: Vec<_> =
        ATTACHED.iter().filter_map(|name| module.find_global(name)).collect();
    // Nothing checks the type of an intrinsic that is never called.
    let usual = module.types.function(TypeId::PTR, &[TypeId::PTR], false);
    detached.retain(|&id| module.globals[id].value_type == usual);
    if target.within(bundle_releases(TAG)) {
        let release = target.dialect.release();
        detached
            .retain(|&id| module.globals[id].intrinsic().is_some_and(|it| !it.exists_in(release)));
    }
    let Some(tag) = module.bundle_tags.find(TAG).filter(|_| !detached.is_empty()) else {
        return Ok(());
    };
    each_body(module, |module, body| {
        let mut additions = Vec::new();
        for inst in body.inst_ids().collect::<Vec<_>>() {
            if !body[inst].op.is_call() || body[inst].ty != TypeId::PTR {
                continue;
            }
            let mut bundles = body.bundles_of(inst);
            let function = bundles.iter().find(|bundle| bundle.0 == tag);
            let function = function.and_then(|bundle| bundle.1.first()?.as_global());
            let Some(function) = function.filter(|id| detached.contains(id)) else { continue };
            bundles.retain(|bundle| bundle.0 != tag);
            let arguments = body.arguments(inst).to_vec();
            body.set_call(inst, body.operands(inst)[0], &arguments, &bundles);
            if let Some(call) = body.call_mut(inst) {
                call.tail = Tail::None;
            }
            let call = Call::new(module.globals[function].value_type);
            additions.push((
                inst,
                vec![body.create_call(call, TypeId::PTR, &[function.into(), inst.into()])],
            ));
        }
        body.insert_after_calls(additions);
        Ok(())
    })
}
