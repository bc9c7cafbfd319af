//! Atomic operations on NVIDIA's GPUs. Old back ends cannot select a fence or an ordered access, and
//! ignore the ordering of a read-modify-write, so orderings become barriers around a relaxed access.

use crate::error::Result;
use crate::translate::catalog::{Architecture, Releases, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{Access, Module, Op, Ordering, SyncScope, TypeId};
use crate::translate::rewrite::{Builder, Losses, sweep};

/// Before, only a volatile access stands for a relaxed one.
const RELAXED_ACCESSES: Releases = releases!(8);
const ORDERED_ACCESSES: Releases = releases!(20);
const ORDERED_EXCHANGES: Releases = releases!(21);
const SCOPED_EXCHANGES: Releases = releases!(22);
const ORDERED_AND_SCOPED_UPDATES: Releases = releases!(23);

pub(crate) fn lower(module: &mut Module, target: &Target, losses: &mut Losses) -> Result<()> {
    if target.triple.architecture != Architecture::Nvptx || !target.is_older() {
        return Ok(());
    }
    let mut narrows_scope = false;
    sweep(module, target, |b| {
        let (access, ordered, scoped) = match b.body[b.current()].op {
            Op::Fence { scope, .. } if target.loses(ORDERED_ACCESSES) => {
                b.remove();
                barrier(b, scope);
                return Ok(());
            }
            Op::Load(access) | Op::Store(access) if access.is_atomic() => {
                (access, ORDERED_ACCESSES, Releases::ALWAYS)
            }
            Op::CmpXchg { access, .. } => (access, ORDERED_EXCHANGES, SCOPED_EXCHANGES),
            Op::AtomicRmw { access, .. } => {
                (access, ORDERED_AND_SCOPED_UPDATES, ORDERED_AND_SCOPED_UPDATES)
            }
            _ => return Ok(()),
        };
        narrows_scope |= access.scope == SyncScope::SYSTEM && target.loses(scoped);
        let is_plain_access = matches!(b.body[b.current()].op, Op::Load(_) | Op::Store(_));
        let is_volatile = is_plain_access && target.loses(RELAXED_ACCESSES);
        if target.loses(ordered) || is_volatile {
            relax(b, access, is_volatile);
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
