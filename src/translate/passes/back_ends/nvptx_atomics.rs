//! Atomic operations on NVIDIA's GPUs. Old back ends cannot select a fence or an ordered access, and
//! ignore the ordering of a read-modify-write, so orderings become barriers around a relaxed access.

use crate::error::Result;
use crate::translate::catalog::{Architecture, Releases, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{Access, Module, Op, Ordering, RmwOp, SyncScope, TypeId};
use crate::translate::rewrite::{Builder, Losses, sweep};

/// Before, only a volatile access stands for a relaxed one.
const RELAXED_ACCESSES: Releases = releases!(8);
/// Of fewer than 32 bits.
const NARROW_UPDATES: Releases = releases!(15);
const ORDERED_ACCESSES: Releases = releases!(20);
/// The release before orders `cmpxchg` too, but only for some versions of PTX.
const EXCHANGES: Releases = releases!(22);
const SOME_ORDERED_EXCHANGES: Releases = releases!(21);
/// Those that are one instruction. The others are loops around `cmpxchg`.
const UPDATES: Releases = releases!(23);

pub(crate) fn lower(module: &mut Module, target: &Target, losses: &mut Losses) -> Result<()> {
    if target.triple.architecture != Architecture::Nvptx || !target.is_older() {
        return Ok(());
    }
    let mut narrows_scope = false;
    sweep(module, target, |b| {
        let op = b.body[b.current()].op;
        match op {
            Op::Fence { scope, .. } if target.loses(ORDERED_ACCESSES) => {
                b.remove();
                barrier(b, scope);
            }
            Op::Load(access) | Op::Store(access) if access.is_atomic() => {
                let is_volatile = target.loses(RELAXED_ACCESSES);
                if is_volatile || target.loses(ORDERED_ACCESSES) {
                    relax(b, access, is_volatile);
                }
            }
            Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. } => {
                let is_narrow =
                    target.layout.store_size(&b.module.types, b.type_of(b.operand(1))) < 4;
                if is_narrow && target.loses(NARROW_UPDATES) {
                    let construct = "an atomic update of fewer than 32 bits on NVPTX";
                    return Err(target.refusal(construct, NARROW_UPDATES));
                }
                let exchanges = is_narrow || !is_one_instruction(op);
                let is_lost = target.loses(if exchanges { EXCHANGES } else { UPDATES });
                narrows_scope |= is_lost && access.scope == SyncScope::SYSTEM;
                if is_lost || exchanges && target.loses(SOME_ORDERED_EXCHANGES) {
                    relax(b, access, false);
                }
            }
            _ => {}
        }
        Ok(())
    })?;
    if narrows_scope {
        let warning =
            "this release makes an operation atomic within one GPU, not within the system";
        losses.warn(warning.to_owned());
    }
    Ok(())
}

fn is_one_instruction(op: Op) -> bool {
    use RmwOp::{FAdd, Nand, UDecWrap, UIncWrap, UMin};
    let Op::AtomicRmw { op, .. } = op else { return false };
    op <= UMin && op != Nand || matches!(op, FAdd | UIncWrap | UDecWrap)
}

fn relax(b: &mut Builder, access: Access, is_volatile: bool) {
    let mut op = b.body[b.current()].op;
    let (releases, acquires) = barriers_around(op, access);
    let relaxed = match is_volatile {
        true => Access { volatile: true, ..Access::plain(access.align) },
        false => Access { ordering: access.ordering.min(Ordering::Monotonic), ..access },
    };
    if let Some(access) = op.access_mut() {
        *access = relaxed;
    }
    if let Op::CmpXchg { failure, .. } = &mut op {
        *failure = Ordering::Monotonic;
    }
    let inst = b.current();
    b.body[inst].op = op;
    if releases {
        barrier(b, access.scope);
    }
    b.keep();
    if acquires {
        barrier(b, access.scope);
    }
}

/// Whether an atomic operation needs a barrier before it, and one after it, once it is relaxed.
pub(crate) fn barriers_around(op: Op, access: Access) -> (bool, bool) {
    let failure = if let Op::CmpXchg { failure, .. } = op { failure } else { access.ordering };
    let has = |one_way| {
        [access.ordering, failure].iter().any(|&it| it == one_way || it >= Ordering::AcqRel)
    };
    (has(Ordering::Release), has(Ordering::Acquire) && !matches!(op, Op::Store(_)))
}

pub(crate) fn barrier(b: &mut Builder, scope: SyncScope) {
    let name = match &b.module.sync_scopes[scope] {
        b"singlethread" | b"block" => "llvm.nvvm.membar.cta",
        b"cluster" | b"device" => "llvm.nvvm.membar.gl",
        _ => "llvm.nvvm.membar.sys",
    };
    b.call_named(name, TypeId::VOID, &[]);
}
