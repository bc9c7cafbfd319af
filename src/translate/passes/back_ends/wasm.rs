//! What WebAssembly's back end learnt in LLVM 9: computed jumps, and atomic operations and
//! thread-local variables in a program that has no threads.

use crate::error::Result;
use crate::translate::catalog::{Architecture, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{
    Access, BlockId, CastOp, ConstKind, Module, Op, Predicate, ThreadLocal, TypeId, Value,
};
use crate::translate::rewrite::{Builder, sweep};

pub(crate) fn lower(module: &mut Module, target: &Target) -> Result<()> {
    if target.triple.architecture != Architecture::Wasm
        || target.within(releases!(9))
        || !target.is_older()
    {
        return Ok(());
    }
    module.replace_constants(|module, value| match module.constants.kind_of(value) {
        Some(&ConstKind::BlockAddress(block)) => {
            let number = module.int(TypeId::I32, number_of(block));
            Ok(module.const_cast(CastOp::IntToPtr, number, module.type_of_constant(value)))
        }
        _ => Ok(value),
    })?;
    let has_threads =
        module.globals.ids().any(|id| module.stated_feature(id, "atomics") == Some(true));
    if !has_threads {
        for global in module.globals.items_mut() {
            global.thread_local = ThreadLocal::No;
        }
    }
    sweep(module, target, |b| match b.body[b.current()].op {
        Op::IndirectBr => {
            switch_on_number(b);
            Ok(())
        }
        _ if has_threads => Ok(()),
        _ => make_plain(b),
    })
}

/// What stands for a block's address. It is never null.
fn number_of(block: BlockId) -> i128 {
    block.index() as i128 + 1
}

fn switch_on_number(b: &mut Builder) {
    let operands = b.body.operands(b.current()).to_vec();
    let [address, first, ref others @ ..] = operands[..] else {
        b.emit(Op::Unreachable, TypeId::VOID, &[]);
        return b.remove();
    };
    let mut cases: Vec<Value> = vec![b.cast(CastOp::PtrToInt, address, TypeId::I32), first];
    let mut is_listed = vec![false; b.body.blocks.len()];
    for (position, block) in (1..).zip(others.iter().filter_map(|other| other.as_block())) {
        // Phis count each edge, so a repeated one stays, under a number that no block has.
        let is_repeated = std::mem::replace(&mut is_listed[block.index()], true);
        let number = if is_repeated { -position } else { number_of(block) };
        cases.extend([b.module.int(TypeId::I32, number), block.into()]);
    }
    b.emit(Op::Switch, TypeId::VOID, &cases);
    b.remove();
}

fn make_plain(b: &mut Builder) -> Result<()> {
    let (id, inst) = (b.current(), b.body[b.current()]);
    let plain =
        |access: Access| Access { volatile: access.volatile, ..Access::plain(access.align) };
    let (access, ty) = match inst.op {
        Op::Load(access) | Op::Store(access) => {
            b.body[id].op.access_mut().into_iter().for_each(|own| *own = plain(access));
            return Ok(());
        }
        Op::Fence { .. } => {
            b.remove();
            return Ok(());
        }
        Op::AtomicRmw { access, .. } | Op::CmpXchg { access, .. } => {
            (plain(access), b.type_of(b.operand(1)))
        }
        _ => return Ok(()),
    };
    let (pointer, operand) = (b.operand(0), b.operand(1));
    let old = b.emit(Op::Load(access), ty, &[pointer]);
    let (new, result) = if let Op::AtomicRmw { op, .. } = inst.op {
        (b.modified(op, old, operand)?, old)
    } else {
        let (is_expected, new) = (b.cmp(Predicate::Eq, old, operand), b.operand(2));
        (b.select(is_expected, new, old), b.record(inst.ty, &[old, is_expected]))
    };
    b.emit(Op::Store(access), TypeId::VOID, &[pointer, new]);
    b.replace(result);
    Ok(())
}
