//! An ifunc on Mach-O, which an older back end makes an alias of its resolver. It becomes what a newer
//! one writes: a function that asks the resolver on its first call.

use crate::translate::catalog::conventions;
use crate::translate::dialect::{Capability, Target};
use crate::translate::model::{
    Access, AttrListId, AttrSlot, Body, Call, Function, FunctionType, Global, GlobalId, GlobalKind,
    Linkage, Module, Op, Ordering, Predicate, TypeId, Value, Variable,
};

/// One whose way of passing arguments is unknown stays, and is refused later.
pub(crate) fn lower(module: &mut Module, target: &Target) {
    if !target.triple.is_mach_o() || target.has(Capability::MachOIFunc) {
        return;
    }
    for id in module.global_ids() {
        let GlobalKind::IFunc { resolver } = module.globals[id].kind else { continue };
        let ty = module.globals[id].value_type;
        let signature = module.types.as_function(ty).filter(|it| !it.variadic).cloned();
        let (Some(signature), Some(resolver)) = (signature, module.global_under_casts(resolver))
        else {
            continue;
        };
        let Some(call) = call_of_choice(module, resolver, ty, &signature) else { continue };
        let body = Some(Box::new(stub(module, target, id, resolver, call, &signature)));
        let Call { convention, attributes, .. } = call;
        let function = Function { convention, attributes, body, ..Function::default() };
        module.globals[id].kind = GlobalKind::Function(function);
    }
}

/// An ifunc states no convention or attributes, so they are those of a function that its resolver
/// names. Without one, only parameters that can have none are safe.
fn call_of_choice(
    module: &mut Module,
    resolver: GlobalId,
    ty: TypeId,
    signature: &FunctionType,
) -> Option<Call> {
    let body = module.globals[resolver].body()?;
    let mut values = body.inst_ids().flat_map(|inst| {
        body.operands(inst).iter().skip(usize::from(body[inst].op.as_call().is_some()))
    });
    let choice = values.find_map(|&value| {
        let global = &module.globals[module.global_under_casts(value)?];
        global.as_function().filter(|_| global.value_type == ty)
    });
    let (convention, list) = match choice {
        Some(function) => (function.convention, function.attributes),
        None if signature.params.is_empty() => (conventions::C, AttrListId::EMPTY),
        None => return None,
    };
    let slots: Vec<_> =
        module.attributes.slots(list).filter(|it| it.0 != AttrSlot::Function).collect();
    let attributes = module.attributes.intern_list(slots);
    // A vector's registers depend on the features of the function that passes it.
    let mut all = signature.params.iter().chain([&signature.result]);
    let has_vector = all.any(|&ty| module.types.lanes(ty).is_some());
    (!has_vector).then_some(Call { convention, attributes, ..Call::new(ty) })
}

fn stub(
    module: &mut Module,
    target: &Target,
    ifunc: GlobalId,
    resolver: GlobalId,
    call: Call,
    signature: &FunctionType,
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

    let mut body = Body::new(&signature.params);
    let [entry, asking, calling] = [(); 3].map(|()| body.add_block(&[]));
    body.layout = vec![entry, asking, calling];

    let known = body.create(Op::Load(atomic(Ordering::Acquire)), TypeId::PTR, &[slot]);
    let is_first = body.create(Op::Cmp(Predicate::Eq), TypeId::I1, &[known.into(), null]);
    let edges = [is_first.into(), asking.into(), calling.into()];
    let branch = body.create(Op::CondBr, TypeId::VOID, &edges);
    body.set_insts(entry, &[known, is_first, branch]);

    let found = body.create(Op::Call(ask), TypeId::PTR, &[resolver.into()]);
    let store =
        body.create(Op::Store(atomic(Ordering::Release)), TypeId::VOID, &[slot, found.into()]);
    let branch = body.create(Op::Br, TypeId::VOID, &[calling.into()]);
    body.set_insts(asking, &[found, store, branch]);

    let incoming = [known.into(), entry.into(), found.into(), asking.into()];
    let choice = body.create(Op::Phi, TypeId::PTR, &incoming);
    let mut operands = vec![choice.into()];
    operands.extend((0..signature.params.len()).map(Value::arg));
    let result = body.create(Op::Call(call), signature.result, &operands);
    let returned = Vec::from_iter((signature.result != TypeId::VOID).then_some(result.into()));
    let exit = body.create(Op::Ret, TypeId::VOID, &returned);
    body.set_insts(calling, &[choice, result, exit]);
    body
}
