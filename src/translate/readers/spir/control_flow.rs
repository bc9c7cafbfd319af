//! SPIR-V wants each block after its dominators, one phi entry for each predecessor, and all stack
//! slots at the start of the function. The translator leaves these as it finds them.

use super::refusal;
use crate::error::Result;
use crate::translate::model::{Arena, BlockId, Body, Cfg, FastMap, InstId, Op, TypeId};

pub(crate) fn arrange(body: &mut Body) -> Result<()> {
    merge_parallel_edges(body);
    body.layout = Cfg::of(body).reverse_postorder();
    trim_phis(body);
    hoist_slots(body)
}

fn phis(body: &Body, block: BlockId) -> impl Iterator<Item = InstId> {
    body.insts_of(block).iter().copied().take_while(|&inst| body[inst].op == Op::Phi)
}

/// Sends all the edges from one block to another with phis through one new block.
fn merge_parallel_edges(body: &mut Body) {
    let mut detours = FastMap::default();
    for from in body.layout.clone() {
        let Some(last) = body.terminator(from) else { continue };
        let mut targets: Vec<_> = body.successors(from).collect();
        targets.sort_unstable();
        for edges in targets.chunk_by(PartialEq::eq) {
            if edges.len() > 1 && phis(body, edges[0]).next().is_some() {
                let branch = body.create(Op::Br, TypeId::VOID, &[edges[0].into()]);
                let detour = body.add_block(&[branch]);
                body.layout.push(detour);
                detours.insert((from, edges[0]), detour);
            }
        }
        for target in body.operands_mut(last) {
            let detour = target.as_block().and_then(|to| detours.get(&(from, to)));
            *target = detour.map_or(*target, |&detour| detour.into());
        }
    }
    for to in body.layout.clone() {
        for phi in phis(body, to).collect::<Vec<_>>() {
            for source in body.operands_mut(phi) {
                let detour = source.as_block().and_then(|from| detours.get(&(from, to)));
                *source = detour.map_or(*source, |&detour| detour.into());
            }
        }
    }
}

/// Leaves each phi one entry for each predecessor that is still in the layout.
fn trim_phis(body: &mut Body) {
    // For each block in the layout, the phi that named it last.
    let mut named_by: FastMap<_, _> = body.layout.iter().map(|&block| (block, None)).collect();
    for phi in body.layout.iter().flat_map(|&block| phis(body, block)).collect::<Vec<_>>() {
        let is_first = |last: &mut Option<InstId>| last.replace(phi) != Some(phi);
        let kept =
            body.incoming(phi).filter(|(_, from)| named_by.get_mut(from).is_some_and(is_first));
        let operands: Vec<_> = kept.flat_map(|(value, from)| [value, from.into()]).collect();
        body.set_operands(phi, &operands);
    }
}

/// In a loop each round gets new memory, which no one slot can stand for.
fn hoist_slots(body: &mut Body) -> Result<()> {
    let repeats = blocks_on_cycles(&body.layout, &Cfg::of(body));
    let mut slots = Vec::new();
    for block in body.layout.clone() {
        let before = slots.len();
        body.retain_insts(block, |id, inst| {
            let is_slot = matches!(inst.op, Op::Alloca { .. });
            slots.extend(is_slot.then_some(id));
            !is_slot
        });
        if repeats[block] && slots.len() > before {
            return Err(refusal("an `alloca` in a loop"));
        }
    }
    if let Some(&entry) = body.layout.first() {
        body.insert(entry, 0, &slots);
    }
    Ok(())
}

/// Kosaraju's method: going backwards from each block in reverse postorder, without entering
/// those that an earlier search found, leads exactly to the blocks that share a cycle with it.
fn blocks_on_cycles(order: &[BlockId], cfg: &Cfg) -> Arena<BlockId, bool> {
    let mut on_cycle = Arena::filled(cfg.block_count(), false);
    let mut found = on_cycle.clone();
    for &root in order {
        let mut waiting = cfg.predecessors(root).to_vec();
        while let Some(block) = waiting.pop() {
            if !std::mem::replace(&mut found[block], true) {
                on_cycle[block] = true;
                waiting.extend(cfg.predecessors(block));
            }
        }
        found[root] = true;
    }
    on_cycle
}
