//! Coroutines that are not split yet, as front ends leave them for a later optimiser.

use crate::error::Result;
use crate::translate::catalog::{AttrKind, Intrinsic, Releases, conventions, ids, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{
    AttrSlot, Attribute, BinaryOp, Body, Call, ConstKind, GlobalId, InstId, Module, Op, TypeId,
    Value,
};
use crate::translate::rewrite::{Builder, each_body, sweep};

/// Where the front end marks a coroutine, and where it does so with `presplitcoroutine`.
const MARKED_BY_FRONT_END: Releases = releases!(14);
const MARKED_BY_ATTRIBUTE: Releases = releases!(15);

const AWAITS: [Intrinsic; 3] =
    [ids::CORO_AWAIT_SUSPEND_BOOL, ids::CORO_AWAIT_SUSPEND_HANDLE, ids::CORO_AWAIT_SUSPEND_VOID];

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    let release = target.dialect.release();
    if !ids::CORO_END.exists_in(release) {
        return Ok(());
    }
    if declaration(module, ids::CORO_ID).is_some()
        && !MARKED_BY_ATTRIBUTE.contains(target.source)
        && target.within(MARKED_BY_FRONT_END)
    {
        mark(module)?;
    }
    if AWAITS.iter().any(|&it| declaration(module, it).is_some() && !it.exists_in(release)) {
        each_body(module, |module, body| {
            call_awaiters(module, body);
            Ok(())
        })?;
    }
    reshape_ends(module, target)
}

fn declaration(module: &Module, intrinsic: Intrinsic) -> Option<GlobalId> {
    module.find_global(intrinsic.to_string().as_bytes())
}

/// Splitting fills in the last operand of `coro.id`.
fn mark(module: &mut Module) -> Result<()> {
    module.for_each_body(|module, id, body| {
        let is_unsplit = |inst: InstId| {
            matches!(body[inst].op, Op::Call(_))
                && module.intrinsic(body.operands(inst)[0]) == Some(ids::CORO_ID)
                && body.arguments(inst).last().and_then(|&it| module.constants.kind_of(it))
                    == Some(&ConstKind::Null)
        };
        if body.inst_ids().any(is_unsplit)
            && let Some(function) = module.globals[id].as_function_mut()
        {
            function.attributes = module.attributes.edit(function.attributes, AttrSlot::Function, |set| {
                set.retain(|it| !matches!(it, Attribute::String { key, .. } if **key == *b"coroutine.presplit"));
                set.push(Attribute::Flag(AttrKind::PresplitCoroutine));
            });
        }
        Ok(())
    })
}

/// `coro.await.suspend` stands for a call of its last operand. That must not be inlined, since its
/// locals could then live in a frame which it has handed to another thread.
fn call_awaiters(module: &mut Module, body: &mut Body) {
    let mut additions = Vec::new();
    for inst in body.inst_ids().collect::<Vec<_>>() {
        let Some(&call) = body.call(inst) else { continue };
        let intrinsic = module.intrinsic(body.operands(inst)[0]).filter(|it| AWAITS.contains(it));
        let (Some(intrinsic), &[awaiter, handle, wrapper]) = (intrinsic, body.arguments(inst))
        else {
            continue;
        };
        let resumes = intrinsic == ids::CORO_AWAIT_SUSPEND_HANDLE;
        if resumes {
            body[inst].ty = TypeId::PTR;
        }
        let function_type = module.types.function(body[inst].ty, &[TypeId::PTR; 2], false);
        let function = module.attributes.slot(call.attributes, AttrSlot::Function);
        let attributes = module.attributes.intern_list([(AttrSlot::Function, function)]);
        let attributes = module.attributes.edit(attributes, AttrSlot::Function, |set| {
            set.push(Attribute::Flag(AttrKind::NoInline));
        });
        let convention = wrapper.as_global().and_then(|id| module.globals[id].as_function());
        let convention = convention.map_or(conventions::C, |function| function.convention);
        body.set_call(inst, wrapper, &[awaiter, handle], &body.bundles_of(inst));
        if let Some(place) = body.call_mut(inst) {
            *place = Call { function_type, attributes, convention, ..*place };
        }
        if resumes {
            let lookup = module.types.function(TypeId::PTR, &[TypeId::PTR, TypeId::I8], false);
            let finder =
                module.declare_function(ids::CORO_SUBFN_ADDR.to_string().as_bytes(), lookup);
            let operands = [finder.into(), inst.into(), module.int(TypeId::I8, 0)];
            let entry = body.create_call(Call::new(lookup), TypeId::PTR, &operands);
            let ty = module.types.function(TypeId::VOID, &[TypeId::PTR], false);
            let resume = Call { convention: conventions::FAST, ..Call::new(ty) };
            let resume = body.create_call(resume, TypeId::VOID, &[entry.into(), inst.into()]);
            additions.push((inst, vec![entry, resume]));
        }
    }
    body.insert_after_calls(additions);
}

/// `coro.end` gained a token of results, and lost its own result to `coro.is_in_ramp`, its opposite.
fn reshape_ends(module: &mut Module, target: &Target) -> Result<()> {
    let release = target.dialect.release();
    let has_ramp_test = ids::CORO_IS_IN_RAMP.exists_in(release);
    let result = if has_ramp_test { TypeId::VOID } else { TypeId::I1 };
    // Each old declaration with its new one, and the number of operands that are not variadic.
    let mut ends = Vec::new();
    for intrinsic in [ids::CORO_END, ids::CORO_END_ASYNC] {
        let Some(old) = declaration(module, intrinsic) else { continue };
        let count = intrinsic.arity(release).unwrap_or(2);
        let params = &[TypeId::PTR, TypeId::I1, TypeId::TOKEN][..count];
        let ty = module.types.function(result, params, intrinsic == ids::CORO_END_ASYNC);
        if intrinsic.exists_in(release) && module.globals[old].value_type != ty {
            module.remove_global(old);
            let new = module.declare_function(intrinsic.to_string().as_bytes(), ty);
            ends.push((old, new, (intrinsic == ids::CORO_END).then_some(count)));
        }
    }
    if ends.is_empty() {
        return Ok(());
    }
    // What the last `coro.end` of this block gave.
    let mut last_end = None;
    sweep(module, target, |b| {
        let inst = b.current();
        if b.body[inst].op.is_terminator() {
            last_end = None;
        }
        let Op::Call(_) = b.body[inst].op else { return Ok(()) };
        let callee = b.operand(0);
        if let Some(has_resumed) = last_end.filter(|_| !has_ramp_test)
            && b.module.intrinsic(callee) == Some(ids::CORO_IS_IN_RAMP)
        {
            let in_ramp = b.binary_int(BinaryOp::Xor, has_resumed, 1);
            b.replace(in_ramp);
        } else if let Some(&(_, new, count)) = ends.iter().find(|end| callee == end.0.into()) {
            let arguments = end_arguments(b, count)?;
            let (end, bundles) = (b.call(new, &arguments), b.body.bundles_of(inst));
            if let Some(end) = end.as_inst() {
                b.body.set_call(end, new.into(), &arguments, &bundles);
            }
            last_end = Some(end);
            match b.body[inst].ty {
                TypeId::VOID => b.remove(),
                _ if has_ramp_test => {
                    let in_ramp = b.call_overloaded(ids::CORO_IS_IN_RAMP, &[], TypeId::I1, &[]);
                    let has_resumed = b.binary_int(BinaryOp::Xor, in_ramp, 1);
                    b.replace(has_resumed);
                }
                _ => b.replace(end),
            }
        }
        Ok(())
    })
}

/// Those of the current call, with or without the token as `count` says.
fn end_arguments(b: &mut Builder, count: Option<usize>) -> Result<Vec<Value>> {
    let mut arguments = b.body.arguments(b.current()).to_vec();
    let Some(count) = count else { return Ok(arguments) };
    let none = b.module.null(TypeId::TOKEN);
    if arguments.iter().skip(count).any(|&results| results != none) {
        return Err(b.target.refusal("`llvm.coro.end` with results", releases!(18)));
    }
    arguments.resize(count, none);
    Ok(arguments)
}
