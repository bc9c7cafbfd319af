//! An ifunc on Mach-O, which an older back end makes an alias of its resolver. It becomes what a newer
//! one writes: a function that asks the resolver on its first call.

use crate::translate::catalog::conventions;
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::{
    Access, Body, Call, Function, Global, GlobalId, GlobalKind, Linkage, Module, Op, Ordering,
    Predicate, TypeId, Value, Variable,
};

/// An ifunc does not say how its arguments are passed, or how a narrow result is extended. One that
/// has either stays, and is refused later.
pub(crate) fn lower(module: &mut Module, target: &Target) {
    if !target.triple.is_mach_o() || target.has(Capability::MachOIFunc) {
        return;
    }
    for id in module.global_ids() {
        let GlobalKind::IFunc { resolver } = module.globals[id].kind else { continue };
        let (ty, types) = (module.globals[id].value_type, &module.types);
        let is_plain = |result: TypeId| {
            types.lanes(result).is_none()
                && types.int_bits(result).is_none_or(|bits| bits >= u32::BITS)
        };
        let signature = types.as_function(ty).filter(|it| !it.variadic && it.params.is_empty());
        if let Some(result) = signature.map(|it| it.result).filter(|&result| is_plain(result))
            && let Some(resolver) = module.global_under_casts(resolver)
        {
            let body = Some(Box::new(stub(module, target, id, resolver, result)));
            module.globals[id].kind =
                GlobalKind::Function(Function { body, ..Function::default() });
        }
    }
}

fn stub(
    module: &mut Module,
    target: &Target,
    ifunc: GlobalId,
    resolver: GlobalId,
    result: TypeId,
) -> Body {
    let null = module.null(TypeId::PTR);
    let name = [module.globals[ifunc].name(), b".choice"].concat();
    let variable = Variable { initializer: Some(null), ..Variable::default() };
    let mut slot = Global::new(&name, TypeId::PTR, TypeId::PTR, GlobalKind::Variable(variable));
    (slot.linkage, slot.dso_local) = (Linkage::Internal, true);
    let slot = Value::from(module.add_global(slot));
    let align = Some(target.layout.align(&module.types, TypeId::PTR));
    let atomic = |ordering| Access { ordering, ..Access::plain(align) };
    let convention =
        module.globals[resolver].as_function().map_or(conventions::C, |it| it.convention);
    let ask = Call { convention, ..Call::new(module.types.function(TypeId::PTR, &[], false)) };

    let mut body = Body::new(&[]);
    let [entry, asking, calling] = [(); 3].map(|()| body.add_block(&[]));
    body.layout = vec![entry, asking, calling];

    let known = body.create(Op::Load(atomic(Ordering::Acquire)), TypeId::PTR, &[slot]);
    let is_first = body.create(Op::Cmp(Predicate::Eq), TypeId::I1, &[known.into(), null]);
    let edges = [is_first.into(), asking.into(), calling.into()];
    let branch = body.create(Op::CondBr, TypeId::VOID, &edges);
    body.set_insts(entry, &[known, is_first, branch]);

    let found = body.create_call(ask, TypeId::PTR, &[resolver.into()]);
    let store =
        body.create(Op::Store(atomic(Ordering::Release)), TypeId::VOID, &[slot, found.into()]);
    let branch = body.create(Op::Br, TypeId::VOID, &[calling.into()]);
    body.set_insts(asking, &[found, store, branch]);

    let incoming = [known.into(), entry.into(), found.into(), asking.into()];
    let choice = body.create(Op::Phi, TypeId::PTR, &incoming);
    let call = Call::new(module.globals[ifunc].value_type);
    let call = body.create_call(call, result, &[choice.into()]);
    let returned = Vec::from_iter((result != TypeId::VOID).then_some(call.into()));
    let exit = body.create(Op::Ret, TypeId::VOID, &returned);
    body.set_insts(calling, &[choice, call, exit]);
    body
}
