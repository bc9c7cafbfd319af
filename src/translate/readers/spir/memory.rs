//! Stack slots, accesses and copies in the forms of which the translator makes valid SPIR-V.

use super::widths::{odd_width, wide_type};
use super::{refusal, space};
use crate::error::Result;
use crate::translate::catalog::conventions::SPIR_KERNEL;
use crate::translate::catalog::ids;
use crate::translate::model::{
    Access, Align, BinaryOp, CastOp, FastSet, Global, GlobalKind, Linkage, Module, Op, Ordering,
    SyncScope, Type, TypeId, Value, Variable,
};
use crate::translate::rewrite::Builder;

/// More zeros than this are written by a loop, since constant memory is scarce.
const MAX_COPIED_ZEROS: u64 = 1024;

pub(crate) fn rewrite(b: &mut Builder) -> Result<()> {
    let inst = b.current();
    match b.body[inst].op {
        Op::Alloca { allocated, .. } => fold_count_into_type(b, allocated)?,
        Op::Gep { source } => skip_empty_array(b, source),
        Op::Load(access) if goes_by_bytes(b, access, b.body[inst].ty) => load_bytes(b, access)?,
        Op::Store(access) if goes_by_bytes(b, access, b.type_of(b.operand(1))) => {
            store_bytes(b, access)?
        }
        Op::Call(_) => rewrite_call(b)?,
        Op::Fence { ordering, scope } => fence(b, ordering, scope),
        _ => {}
    }
    Ok(())
}

/// The translator makes a barrier of `fence` that names no memory, and so orders none.
fn fence(b: &mut Builder, ordering: Ordering, scope: SyncScope) {
    // OpenCL C's numbers.
    const LOCAL_AND_GLOBAL: i128 = 3;
    let order = match ordering {
        Ordering::Acquire => 2,
        Ordering::Release => 3,
        Ordering::AcqRel => 4,
        _ => 5,
    };
    let scope = match &b.module.sync_scopes[scope] {
        b"singlethread" => 0,
        b"workgroup" => 1,
        b"device" => 2,
        b"subgroup" => 4,
        _ => 3,
    };
    let arguments =
        [LOCAL_AND_GLOBAL, order, scope].map(|number| b.module.int(TypeId::I32, number));
    b.call_named(
        "_Z22atomic_work_item_fencej12memory_order12memory_scope",
        TypeId::VOID,
        &arguments,
    );
    b.remove();
}

/// `alloca T, N` becomes `alloca [N x T]`.
fn fold_count_into_type(b: &mut Builder, mut allocated: TypeId) -> Result<()> {
    let count = b.module.constants.as_u64(b.operand(0));
    let count = count.ok_or_else(|| refusal("an `alloca` of variable size"))?;
    allocated = wide_type(&mut b.module.types, allocated)?;
    if allocated == TypeId::I1 {
        allocated = TypeId::I8;
    }
    if count > 1 {
        allocated = b.module.types.array(allocated, count);
    }
    let inst = b.current();
    b.body[inst].op.explicit_type_mut().into_iter().for_each(|ty| *ty = allocated);
    b.body.operands_mut(inst)[0] = b.module.int(TypeId::I32, 1);
    Ok(())
}

/// `[0 x T]` is how front ends index an array of unknown length. Its own index moves nothing.
fn skip_empty_array(b: &mut Builder, source: TypeId) {
    let inst = b.current();
    if let Type::Array { element, len: 0 } = b.module.types[source]
        && let &[base, first, ref indices @ ..] = b.body.operands(inst)
        && b.module.types.lanes(b.type_of(first)).is_none()
    {
        let operands = [&[base], indices].concat();
        b.body.set_operands(inst, &operands);
        b.body[inst].op = Op::Gep { source: element };
    }
}

fn goes_by_bytes(b: &Builder, access: Access, ty: TypeId) -> bool {
    let is_odd = b.lanes(ty).is_none() && odd_width(&b.module.types, ty).is_some();
    (is_odd || ty == TypeId::I1) && access.ordering == Ordering::NotAtomic
}

/// The address of each byte of the current access of a `ty`, with the place of its lowest bit.
fn byte_addresses(b: &mut Builder, ty: TypeId) -> Result<Vec<(Value, i128)>> {
    wide_type(&mut b.module.types, ty)?;
    let (pointer, count) = (b.operand(0), b.type_bits(ty).div_ceil(u8::BITS));
    let addresses = (0..count).map(|index| {
        let offset = b.module.int(TypeId::I32, index.into());
        (b.offset(TypeId::I8, pointer, offset), (index * u8::BITS).into())
    });
    Ok(addresses.collect())
}

fn load_bytes(b: &mut Builder, access: Access) -> Result<()> {
    let (ty, access) = (b.body[b.current()].ty, Access { align: Some(Align::ONE), ..access });
    let mut whole = None;
    for (address, place) in byte_addresses(b, ty)? {
        let byte = b.emit(Op::Load(access), TypeId::I8, &[address]);
        let part = b.resize(byte, ty, false);
        whole = Some(whole.map_or(part, |lower| {
            let moved = b.binary_int(BinaryOp::Shl, part, place);
            b.binary(BinaryOp::Or, lower, moved)
        }));
    }
    whole.into_iter().for_each(|whole| b.replace(whole));
    Ok(())
}

fn store_bytes(b: &mut Builder, access: Access) -> Result<()> {
    let (whole, access) = (b.operand(1), Access { align: Some(Align::ONE), ..access });
    for (address, place) in byte_addresses(b, b.type_of(whole))? {
        let part = if place == 0 { whole } else { b.binary_int(BinaryOp::LShr, whole, place) };
        let byte = b.resize(part, TypeId::I8, false);
        b.emit(Op::Store(access), TypeId::VOID, &[address, byte]);
    }
    b.remove();
    Ok(())
}

/// For a `memset` the translator makes a variable that it then leaves out of the kernel's
/// interface, and for a `memmove` a stack slot in the middle of a block.
fn rewrite_call(b: &mut Builder) -> Result<()> {
    let callee = b.module.intrinsic(b.operand(0));
    let &[to, source, len, volatile] = b.body.arguments(b.current()) else { return Ok(()) };
    let fills = callee == Some(ids::MEMSET);
    let moves = callee == Some(ids::MEMMOVE);
    if !fills && !moves && callee != Some(ids::MEMCPY) {
        return Ok(());
    }
    let number = |value| b.module.constants.as_u64(value);
    match number(len) {
        Some(0) => {}
        Some(len @ ..=MAX_COPIED_ZEROS) if fills && number(source) == Some(0) => {
            let zeros = zeros(b.module, len);
            copy(b, to, zeros, len, volatile);
        }
        _ if fills => {
            let access =
                Access { volatile: number(volatile) != Some(0), ..Access::plain(Some(Align::ONE)) };
            let len = b.resize(len, TypeId::I64, false);
            b.for_each_index(len, |b, index| {
                let address = b.offset(TypeId::I8, to, index);
                b.emit(Op::Store(access), TypeId::VOID, &[address, source]);
            })?;
        }
        Some(len) if moves => {
            let bytes = b.module.types.array(TypeId::I8, len);
            let slot = b.slot(bytes);
            copy(b, slot, source, len, volatile);
            copy(b, to, slot, len, volatile);
        }
        _ => return Ok(()),
    }
    b.remove();
    Ok(())
}

fn copy(b: &mut Builder, to: Value, from: Value, len: u64, volatile: Value) {
    let overloads = [b.type_of(to), b.type_of(from), TypeId::I32];
    let len = b.module.int(TypeId::I32, len.into());
    b.call_overloaded(ids::MEMCPY, &overloads, TypeId::VOID, &[to, from, len, volatile]);
}

/// A constant of `len` zero bytes.
fn zeros(module: &mut Module, len: u64) -> Value {
    let name = format!("zeros.{len}");
    let (bytes, pointer) =
        (module.types.array(TypeId::I8, len), module.types.opaque_pointer(space::CONSTANT));
    let initializer = Some(module.null(bytes));
    let made_before = module.find_global(name.as_bytes()).filter(|&id| {
        let global = &module.globals[id];
        let is_same = |it: &Variable| it.constant && it.initializer == initializer;
        global.ty == pointer
            && global.linkage.is_local()
            && global.as_variable().is_some_and(is_same)
    });
    let id = made_before.unwrap_or_else(|| {
        let variable = Variable { initializer, constant: true, ..Variable::default() };
        let mut global =
            Global::new(name.as_bytes(), pointer, bytes, GlobalKind::Variable(variable));
        (global.linkage, global.dso_local) = (Linkage::Internal, true);
        module.add_global(global)
    });
    id.into()
}

/// A kernel's interface must list every variable that it can reach, but the translator lists only
/// those that instructions name. So each kernel names the ones that initialisers lead to.
pub(super) fn list_indirect_variables(module: &mut Module) -> Result<()> {
    let holders = module.live_globals().filter(|(_, global)| !global.name().starts_with(b"llvm."));
    let mut waiting: Vec<_> =
        holders.filter_map(|(_, global)| global.as_variable()?.initializer).collect();
    let (mut seen, mut variables) = (FastSet::default(), Vec::new());
    while let Some(value) = waiting.pop() {
        if !seen.insert(value) {
            continue;
        }
        waiting.extend(value.as_const().map_or(&[][..], |id| module.constants.operands(id)));
        if value.as_global().is_some_and(|id| module.globals[id].as_variable().is_some()) {
            variables.push(value);
        }
    }
    module.for_each_body(|module, id, body| {
        let is_kernel =
            module.globals[id].as_function().is_some_and(|it| it.convention == SPIR_KERNEL);
        if let Some(&entry) = body.layout.first().filter(|_| is_kernel) {
            let mention =
                |&variable| body.create(Op::Cast(CastOp::PtrToInt), TypeId::I32, &[variable]);
            let mentions: Vec<_> = variables.iter().map(mention).collect();
            body.insert(entry, body.insts_of(entry).len().saturating_sub(1), &mentions);
        }
        Ok(())
    })
}
