//! The scope of an atomic operation. Most of libNVVM's compilers ignore it and write an `atom` for
//! one GPU, so inline PTX states any other scope.

use super::{ptx, space};
use crate::error::Result;
use crate::translate::model::{
    BinaryOp, CastOp, ConstKind, Global, GlobalKind, Linkage, Module, Op, Predicate, TypeId,
    UnnamedAddr, Value, Variable,
};
use crate::translate::rewrite::Builder;

/// The first GPU that has scopes, as `__CUDA_ARCH` counts.
const FIRST_WITH_SCOPES: i128 = 600;

/// That of the current instruction, in PTX's word.
fn scope(b: &Builder) -> &'static str {
    let mut op = b.body[b.current()].op;
    match op.access_mut().map(|access| &b.module.sync_scopes[access.scope]) {
        None | Some(b"singlethread" | b"cluster" | b"device") => "gpu",
        Some(b"block") => "cta",
        Some(_) => "sys",
    }
}

/// `atom.OPERATION` on `pointer` and `values` in the current instruction's scope. `plain` builds the
/// same for one GPU.
pub(super) fn atom(
    b: &mut Builder,
    operation: &str,
    mut pointer: Value,
    values: &[Value],
    plain: impl FnOnce(&mut Builder) -> Result<Value>,
) -> Result<Value> {
    let scope = scope(b);
    if scope == "gpu" || is_shared(b, pointer) {
        return plain(b);
    }
    // libNVVM folds this test, at every level of optimisation.
    let name = architecture_key(b.module);
    let architecture = b.call_named("__nvvm_reflect", TypeId::I32, &[name]);
    let has_scopes = b.cmp_int(Predicate::Uge, architecture, FIRST_WITH_SCOPES);
    let [newer, older, after] = [(); 3].map(|()| b.new_block());
    b.cond_br(has_scopes, newer, older);

    b.continue_in(newer);
    let (space, ty) = (ptx::state_space(b, &mut pointer), b.type_of(values[0]));
    let third = if values.len() > 1 { ", $3" } else { "" };
    let text = format!("atom.{scope}{space}.{operation} $0, [$1], $2{third};");
    let scoped = ptx::inline_on_registers(b, &text, ty, &[&[pointer], values].concat())?;
    b.br(after);

    b.continue_in(older);
    let unscoped = plain(b)?;
    b.br(after);

    b.continue_in(after);
    Ok(b.phi(ty, &[(scoped, newer), (unscoped, older)]).into())
}

/// Whether a pointer plainly leads into a block's own memory, where every scope is the same.
fn is_shared(b: &Builder, mut pointer: Value) -> bool {
    const MOST_STEPS: usize = 16;
    for _ in 0..MOST_STEPS {
        if b.module.types.address_space(b.type_of(pointer)) == Some(space::SHARED) {
            return true;
        }
        let (op, operands) = match (pointer.as_inst(), pointer.as_const()) {
            (Some(inst), _) => (b.body[inst].op, b.body.operands(inst)),
            (_, Some(id)) => match b.module.constants[id].kind {
                ConstKind::Expr { op, .. } => (op, b.module.constants.operands(id)),
                _ => break,
            },
            _ => break,
        };
        if !matches!(op, Op::Gep { .. } | Op::Cast(CastOp::AddrSpaceCast)) {
            break;
        }
        pointer = operands[0];
    }
    false
}

fn architecture_key(module: &mut Module) -> Value {
    const NAME: &[u8] = b"llvm_compat.cuda_arch";
    const KEY: &[u8] = b"__CUDA_ARCH\0";
    let ty = module.types.array(TypeId::I8, KEY.len() as u64);
    let letters: Vec<_> = KEY.iter().map(|&byte| module.int(TypeId::I8, byte.into())).collect();
    let initializer = Some(module.aggregate(ty, &letters));
    let is_ours =
        |global: &Global| global.as_variable().is_some_and(|it| it.initializer == initializer);
    let made_before = module.find_global(NAME).filter(|&id| is_ours(&module.globals[id]));
    let id = made_before.unwrap_or_else(|| {
        let variable = Variable { initializer, constant: true, ..Variable::default() };
        let mut global = Global::new(NAME, TypeId::PTR, ty, GlobalKind::Variable(variable));
        (global.linkage, global.dso_local) = (Linkage::Private, true);
        global.unnamed_addr = UnnamedAddr::Global;
        module.add_global(global)
    });
    id.into()
}

/// `ld`, `st`, `atom.exch` or `atom.cas` on 128 bits, which only GPUs with scopes have.
pub(super) fn wide_access(
    b: &mut Builder,
    instruction: &str,
    mut pointer: Value,
    values: &[Value],
) -> Result<Value> {
    let (verb, operation) =
        instruction.split_at(instruction.find('.').unwrap_or(instruction.len()));
    let (scope, space) = (scope(b), ptx::state_space(b, &mut pointer));
    let outputs = if verb == "st" { 0 } else { 2 };
    let (mut text, mut arguments) = ("{ .reg .b128 old, v0, v1; ".to_owned(), vec![pointer]);
    let mut operands = format!("[${outputs}]");
    for (index, &value) in values.iter().enumerate() {
        let low = outputs + arguments.len();
        text += &format!("mov.b128 v{index}, {{${low}, ${}}}; ", low + 1);
        operands += &format!(", v{index}");
        let high = b.binary_int(BinaryOp::LShr, value, u64::BITS.into());
        arguments.extend([value, high].map(|half| b.resize(half, TypeId::I64, false)));
    }
    text += &format!("{verb}.relaxed.{scope}{space}{operation}.b128 ");
    if outputs == 0 {
        return ptx::inline_on_registers(
            b,
            &format!("{text}{operands}; }}"),
            TypeId::VOID,
            &arguments,
        );
    }
    text += &format!("old, {operands}; mov.b128 {{$0, $1}}, old; }}");
    let (pair, whole) =
        (b.module.types.literal_struct(&[TypeId::I64; 2], false), b.module.types.int(128));
    let halves = ptx::inline_on_registers(b, &text, pair, &arguments)?;
    let [low, high] = [0, 1].map(|at| {
        let half = b.extract_value(halves, &[at]);
        b.resize(half, whole, false)
    });
    let high = b.binary_int(BinaryOp::Shl, high, u64::BITS.into());
    Ok(b.binary(BinaryOp::Or, high, low))
}
