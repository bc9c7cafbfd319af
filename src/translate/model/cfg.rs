//! The control-flow graph of a function.

use super::{Arena, BlockId, Body, Span};

/// The edges between the blocks of a layout. It keeps its buffers from one function to the next.
#[derive(Default)]
pub(crate) struct Cfg {
    entry: Option<BlockId>,
    /// By the index of the block; the spans are of `edges`.
    successors: Vec<Span>,
    predecessors: Vec<Span>,
    edges: Vec<BlockId>,
}

impl Cfg {
    pub fn of(body: &Body) -> Self {
        let mut cfg = Self::default();
        cfg.compute(body);
        cfg
    }

    pub fn compute(&mut self, body: &Body) {
        self.entry = body.layout.first().copied();
        self.edges.clear();
        for spans in [&mut self.successors, &mut self.predecessors] {
            spans.clear();
            spans.resize(body.blocks.len(), Span::default());
        }
        for &from in &body.layout {
            let start = self.edges.len();
            for to in body.successors(from) {
                self.edges.push(to);
                self.predecessors[to.index()].len += 1;
            }
            self.successors[from.index()] = Span::since(start, &self.edges);
        }
        let mut end = self.edges.len() as u32;
        for span in &mut self.predecessors {
            span.start = end;
            end += std::mem::take(&mut span.len);
        }
        self.edges.resize(end as usize, BlockId::new(0));
        for &from in &body.layout {
            for edge in self.successors[from.index()].range() {
                let span = &mut self.predecessors[self.edges[edge].index()];
                self.edges[(span.start + span.len) as usize] = from;
                span.len += 1;
            }
        }
    }

    /// Includes the blocks that are no longer in the layout.
    pub fn block_count(&self) -> usize {
        self.successors.len()
    }

    pub fn entry(&self) -> Option<BlockId> {
        self.entry
    }

    /// One for each edge, so a block may repeat.
    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        &self.edges[self.successors[block.index()].range()]
    }

    /// One for each edge, in the order of the layout.
    #[inline]
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.edges[self.predecessors[block.index()].range()]
    }

    /// The blocks that can be reached, each after its dominators.
    pub fn reverse_postorder(&self) -> Vec<BlockId> {
        enum Visit {
            Enter(BlockId),
            Leave(BlockId),
        }
        let mut seen = Arena::filled(self.block_count(), false);
        let mut order = Vec::new();
        let mut waiting = Vec::from_iter(self.entry.map(Visit::Enter));
        while let Some(visit) = waiting.pop() {
            match visit {
                Visit::Leave(block) => order.push(block),
                Visit::Enter(block) if !std::mem::replace(&mut seen[block], true) => {
                    waiting.push(Visit::Leave(block));
                    waiting.extend(self.successors(block).iter().copied().map(Visit::Enter));
                }
                Visit::Enter(_) => {}
            }
        }
        order.reverse();
        order
    }
}
