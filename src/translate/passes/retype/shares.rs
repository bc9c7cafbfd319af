//! Rewrites the bodies on several threads. Each other thread has a copy of the module's tables and a
//! run of functions, and what it adds to the tables is merged afterwards.

use super::geometry::Geometry;
use super::rewrite::{Rewriter, Shared};
use crate::error::{Error, Result};
use crate::translate::model::{BranchPoint, Global, GlobalId, Module, TypeId};
use crate::translate::threads::Job;

/// What a thread leaves beside its copy.
struct Outcome {
    start: BranchPoint,
    variants: Vec<(GlobalId, TypeId)>,
    refusal: Option<Error>,
}

/// `copies` are [`Module::without_bodies`].
pub(super) fn rewrite(
    module: &mut Module,
    mut copies: Vec<Module>,
    geometry: Geometry,
    shared: Shared,
) -> Result<()> {
    let runs = divide(module, 1 + copies.len());
    for (copy, run) in copies.iter_mut().zip(&runs[1..]) {
        swap_bodies(module, copy, run);
    }
    let threads = module.threads;
    let mut outcomes: Vec<_> = copies.iter().map(|_| None).collect();
    let mut first = Rewriter::new(module, geometry.clone(), shared);
    let mut jobs: Vec<Job> = vec![Box::new(|| {
        first.prepare();
        first.type_bodies(&runs[0]);
    })];
    for ((copy, run), outcome) in copies.iter_mut().zip(&runs[1..]).zip(&mut outcomes) {
        let geometry = geometry.clone();
        jobs.push(Box::new(move || *outcome = Some(rewrite_run(copy, run, geometry, shared))));
    }
    threads.run(jobs);

    for ((copy, run), outcome) in copies.iter_mut().zip(&runs[1..]).zip(outcomes) {
        let Some(Outcome { start, variants, refusal }) = outcome else { continue };
        let mut new = first.module.merge_types(copy, start);
        first.plan.facts.update(&mut first.module.types);
        for (original, signature) in variants {
            new.add_global(first.intrinsic_variant(original, new.ty(signature)));
        }
        first.module.merge_values(copy, &mut new);
        first.refusal = first.refusal.or(refusal);
        copy.edit_globals(&|global| new.apply(global));
        swap_bodies(first.module, copy, run);
    }
    first.finish()
}

fn rewrite_run(copy: &mut Module, run: &[GlobalId], geometry: Geometry, shared: Shared) -> Outcome {
    let mut rewriter = Rewriter::new(copy, geometry, shared);
    // This gives each copy the same ids, in the time that waiting for them would take.
    rewriter.prepare();
    let start = rewriter.module.branch_point();
    rewriter.variants = Some(Vec::new());
    rewriter.type_bodies(run);
    Outcome { start, variants: rewriter.variants.unwrap_or_default(), refusal: rewriter.refusal }
}

/// The functions with bodies in `count` runs of about as many instructions.
fn divide(module: &Module, count: usize) -> Vec<Vec<GlobalId>> {
    let mut runs = vec![Vec::new(); count];
    let each = if count == 1 { usize::MAX } else { 1 + module.instruction_count() / count };
    let mut before = 0;
    for (id, global) in module.live_globals() {
        let Some(body) = global.body() else { continue };
        runs[(before + body.insts.len() / 2) / each].push(id);
        before += body.insts.len();
    }
    runs
}

fn swap_bodies(module: &mut Module, copy: &mut Module, run: &[GlobalId]) {
    for &id in run {
        let both = [&mut module.globals[id], &mut copy.globals[id]].map(Global::as_function_mut);
        if let [Some(one), Some(other)] = both {
            std::mem::swap(&mut one.body, &mut other.body);
        }
    }
}
