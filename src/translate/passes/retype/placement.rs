//! Puts new instructions into their blocks, all in one sweep.

use crate::translate::model::{Arena, BlockId, Body, FastMap, FastSet, InstId, Op, Span, TypeId};

/// Where a new instruction goes.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// At the very start of the function.
    Stack,
    /// Early in the entry block.
    Entry,
    Before(InstId),
    /// At the first place after this instruction where its result can be used.
    After(InstId),
}

impl Place {
    const FIRST_OF_INSTS: usize = 2;

    fn key(self) -> usize {
        match self {
            Self::Stack => 0,
            Self::Entry => 1,
            Self::Before(inst) => Self::FIRST_OF_INSTS + 2 * inst.index(),
            Self::After(inst) => Self::FIRST_OF_INSTS + 2 * inst.index() + 1,
        }
    }
}

/// The instructions with no one place after them that dominates their uses: the phis before a
/// `catchswitch`, which allows nothing else in its block, and a `callbr`.
pub(super) fn cramped(body: &Body, block: BlockId) -> &[InstId] {
    let insts = body.insts_of(block);
    match insts.last().map(|&last| body[last].op) {
        Some(Op::CatchSwitch { .. }) => insts,
        Some(Op::CallBr(_)) => &insts[insts.len() - 1..],
        _ => &[],
    }
}

/// The additions as one linked list for each place, which keeps their order.
struct Additions<'a> {
    all: &'a [(Place, InstId)],
    first: Vec<u32>,
    next: Vec<u32>,
}

impl<'a> Additions<'a> {
    const END: u32 = u32::MAX;

    fn new(body: &Body, all: &'a [(Place, InstId)]) -> Self {
        let mut first = vec![Self::END; Place::Before(InstId::new(body.insts.len())).key()];
        let mut next = vec![Self::END; all.len()];
        for (index, (place, _)) in all.iter().enumerate().rev() {
            next[index] = std::mem::replace(&mut first[place.key()], index as u32);
        }
        Self { all, first, next }
    }

    #[inline(always)]
    fn has_none_beside(&self, inst: InstId) -> bool {
        let before = Place::Before(inst).key();
        self.first[before..before + 2] == [Self::END; 2]
    }

    #[inline]
    fn append(&self, place: Place, insts: &mut Vec<InstId>) {
        let mut index = self.first[place.key()];
        while index != Self::END {
            insts.push(self.all[index as usize].1);
            index = self.next[index as usize];
        }
    }
}

pub(super) fn insert(body: &mut Body, additions: &[(Place, InstId)]) {
    if additions.is_empty() {
        return;
    }
    let additions = Additions::new(body, additions);
    let mut merged = Vec::with_capacity(body.order_pool.len() + additions.all.len());
    let mut spans = Arena::filled(body.blocks.len(), Span::default());
    let (mut held, mut on_edges) = (Vec::new(), Vec::new());
    let mut start = 0;
    additions.append(Place::Stack, &mut merged);
    additions.append(Place::Entry, &mut held);
    for &block in &body.layout {
        for &inst in body.insts_of(block) {
            if held.is_empty() && additions.has_none_beside(inst) {
                merged.push(inst);
                continue;
            }
            if !belongs_to_head(&body.insts[inst].op) {
                merged.append(&mut held);
            }
            additions.append(Place::Before(inst), &mut merged);
            merged.push(inst);
            additions.append(Place::After(inst), &mut held);
        }
        if !held.is_empty() {
            on_edges.push((block, std::mem::take(&mut held)));
        }
        spans[block] = Span::since(start, &merged);
        start = merged.len();
    }
    for (block, &span) in spans.iter() {
        body.blocks[block].insts = span;
    }
    body.order_pool = merged;
    if !on_edges.is_empty() {
        insert_on_edges(body, on_edges);
    }
}

/// Whether casts wait until after this instruction: they must for phis and pads, and a run of
/// allocas reads better unbroken.
fn belongs_to_head(op: &Op) -> bool {
    matches!(op, Op::Phi | Op::Alloca { .. } | Op::Debug(_)) || op.is_pad()
}

/// Puts the casts of each block's `invoke` or `callbr` on the edge where its result exists.
fn insert_on_edges(body: &mut Body, on_edges: Vec<(BlockId, Vec<InstId>)>) {
    let mut edges_into = vec![0_u32; body.blocks.len()];
    body.layout
        .iter()
        .flat_map(|&block| body.successors(block))
        .for_each(|to| edges_into[to.index()] += 1);
    let mut detours = FastMap::default();
    for (from, mut insts) in on_edges {
        let (Some(last), Some(to)) = (body.terminator(from), body.successors(from).next()) else {
            continue;
        };
        let starts_with_phi =
            body.insts_of(to).first().is_some_and(|&first| body[first].op == Op::Phi);
        if edges_into[to.index()] == 1 && !starts_with_phi {
            body.insert(to, 0, &insts);
            continue;
        }
        let branch = body.create(Op::Br, TypeId::VOID, &[to.into()]);
        body.copy_location(branch, last);
        insts.push(branch);
        let detour = body.add_block(&insts);
        body.operands_mut(last)
            .iter_mut()
            .find(|target| **target == to.into())
            .into_iter()
            .for_each(|target| *target = detour.into());
        detours.insert(from, (detour, to));
    }
    let with_detour =
        |&block: &BlockId| [Some(block), detours.get(&block).map(|&(detour, _)| detour)];
    body.layout = body.layout.iter().flat_map(with_detour).flatten().collect();
    for block in detours.values().map(|&(_, to)| to).collect::<FastSet<_>>() {
        mend_phis(body, block, &detours);
    }
}

/// Makes the phis of `block` name the detours that now lead to it.
fn mend_phis(body: &mut Body, block: BlockId, detours: &FastMap<BlockId, (BlockId, BlockId)>) {
    let phis: Vec<_> =
        body.insts_of(block).iter().copied().take_while(|&inst| body[inst].op == Op::Phi).collect();
    for phi in phis {
        // A `callbr` can have more edges to the block than the one that moved.
        let mut moved = FastSet::default();
        for operand in body.operands_mut(phi) {
            let Some(&(detour, to)) = operand.as_block().and_then(|from| detours.get(&from)) else {
                continue;
            };
            if to == block && moved.insert(detour) {
                *operand = detour.into();
            }
        }
    }
}
