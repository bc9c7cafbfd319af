//! Replaces every call of chosen intrinsics.

use super::{Builder, sweep};
use crate::error::{Result, fail};
use crate::translate::dialect::Target;
use crate::translate::model::{Global, Module, Op, TypeId, Types, Value};

/// A call of an intrinsic.
pub(crate) struct Use {
    pub result: TypeId,
    pub arguments: Vec<Value>,
}

/// Carries out a plan at each call of the intrinsics for whose declaration `plan` has one.
/// `apply` gives the result, if there is any. The declarations go, so that an
/// unused one does no harm.
pub(crate) fn replace_intrinsics<Plan>(
    module: &mut Module,
    target: &Target,
    plan: impl Fn(&Types, &Global) -> Option<Plan>,
    mut apply: impl FnMut(&mut Builder, &Plan, Use) -> Result<Option<Value>>,
) -> Result<()> {
    let mut plans = Vec::new();
    plans.resize_with(module.globals.len(), || None);
    for id in module.global_ids() {
        if module.globals[id].is_intrinsic()
            && let Some(plan) = plan(&module.types, &module.globals[id])
        {
            plans[id.index()] = Some(plan);
            module.remove_global(id);
        }
    }
    if plans.iter().all(Option::is_none) {
        return Ok(());
    }
    sweep(module, target, |b| {
        let inst = b.current();
        let callee =
            matches!(b.body[inst].op, Op::Call(_)).then(|| b.operand(0).as_global()).flatten();
        let Some(plan) = callee.and_then(|callee| plans.get(callee.index())?.as_ref()) else {
            return Ok(());
        };
        let result = b.body[inst].ty;
        let arguments = b.body.arguments(inst).to_vec();
        match apply(b, plan, Use { result, arguments })? {
            _ if result == TypeId::VOID => b.remove(),
            Some(value) if b.type_of(value) == result => b.replace(value),
            _ => fail!(Verify, "a call of an intrinsic has the wrong signature"),
        }
        Ok(())
    })
}

impl Use {
    pub fn take<const N: usize>(&self) -> Result<[Value; N]> {
        match self.arguments[..].try_into() {
            Ok(arguments) => Ok(arguments),
            Err(_) => fail!(Verify, "a call of an intrinsic has the wrong number of arguments"),
        }
    }
}
