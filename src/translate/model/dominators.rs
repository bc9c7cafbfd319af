//! The dominator tree, by the method of Lengauer and Tarjan, which no graph makes quadratic.

use super::{BlockId, Cfg};

/// A subtree, as the run of positions that its blocks have in the tree's preorder. It is empty for
/// a block that cannot be reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Subtree {
    pub start: u32,
    pub len: u32,
}

impl Subtree {
    /// Whether its root dominates the reachable block at `position`.
    #[inline]
    pub fn contains(self, position: u32) -> bool {
        position.wrapping_sub(self.start) < self.len
    }
}

const NONE: u32 = u32::MAX;

/// A reachable block. Its links are numbers in the order of a depth-first search.
#[derive(Clone, Copy)]
struct Vertex {
    block: BlockId,
    /// Its parent in the search, until path compression shortens the link.
    ancestor: u32,
    semidominator: u32,
    /// The vertex with the least semidominator on the way up to `ancestor`.
    least: u32,
    dominator: u32,
    /// The first vertex whose semidominator this is, and the next with the same one as this.
    bucket: u32,
    next_in_bucket: u32,
    /// How many blocks it dominates, and then the next free position in its subtree.
    count: u32,
}

/// It keeps its buffers from one function to the next.
#[derive(Default)]
pub(crate) struct Dominators {
    /// By the index of the block.
    subtrees: Vec<Subtree>,
    numbers: Vec<u32>,
    vertices: Vec<Vertex>,
    waiting: Vec<(BlockId, u32)>,
    path: Vec<u32>,
}

impl Dominators {
    pub fn compute(&mut self, cfg: &Cfg) {
        self.search(cfg);
        self.find_dominators(cfg);
        self.number_subtrees(cfg);
    }

    #[inline]
    pub fn subtree(&self, block: BlockId) -> Subtree {
        self.subtrees[block.index()]
    }

    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.subtree(block).len > 0
    }

    /// Every block dominates one that cannot be reached.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        !self.is_reachable(below) || self.subtree(above).contains(self.subtree(below).start)
    }

    /// The blocks that can be reached, each after its dominators.
    pub fn reachable(&self) -> impl ExactSizeIterator<Item = BlockId> {
        self.vertices.iter().map(|vertex| vertex.block)
    }

    fn search(&mut self, cfg: &Cfg) {
        self.numbers.clear();
        self.numbers.resize(cfg.block_count(), NONE);
        self.vertices.clear();
        self.waiting.extend(cfg.entry().map(|entry| (entry, 0)));
        while let Some((block, parent)) = self.waiting.pop() {
            if self.numbers[block.index()] != NONE {
                continue;
            }
            let number = self.vertices.len() as u32;
            self.numbers[block.index()] = number;
            self.vertices.push(Vertex {
                block,
                ancestor: parent,
                semidominator: number,
                least: number,
                dominator: parent,
                bucket: NONE,
                next_in_bucket: NONE,
                count: 1,
            });
            for &successor in cfg.successors(block).iter().rev() {
                if self.numbers[successor.index()] == NONE {
                    self.waiting.push((successor, number));
                }
            }
        }
    }

    fn find_dominators(&mut self, cfg: &Cfg) {
        for number in (0..self.vertices.len() as u32).rev() {
            let Vertex { block, ancestor: parent, mut bucket, .. } = self.vertices[number as usize];
            while bucket != NONE {
                let least = self.evaluate(bucket, number);
                let is_final = self.vertices[least as usize].semidominator == number;
                let vertex = &mut self.vertices[bucket as usize];
                vertex.dominator = if is_final { number } else { least };
                bucket = vertex.next_in_bucket;
            }
            let mut semidominator = parent;
            for predecessor in cfg.predecessors(block) {
                let from = self.numbers[predecessor.index()];
                if from <= number {
                    semidominator = semidominator.min(from);
                } else if from != NONE {
                    let least = self.evaluate(from, number);
                    semidominator = semidominator.min(self.vertices[least as usize].semidominator);
                }
            }
            self.vertices[number as usize].semidominator = semidominator;
            // A parent that is the semidominator is the dominator too.
            if semidominator != parent {
                let next =
                    std::mem::replace(&mut self.vertices[semidominator as usize].bucket, number);
                self.vertices[number as usize].next_in_bucket = next;
            }
        }
        for number in 1..self.vertices.len() {
            let Vertex { dominator, semidominator, .. } = self.vertices[number];
            if dominator != semidominator {
                self.vertices[number].dominator = self.vertices[dominator as usize].dominator;
            }
        }
    }

    /// The vertex with the least semidominator among `from` and its ancestors numbered above `limit`.
    fn evaluate(&mut self, from: u32, limit: u32) -> u32 {
        let mut top = from;
        while self.vertices[top as usize].ancestor > limit {
            self.path.push(top);
            top = self.vertices[top as usize].ancestor;
        }
        let Vertex { ancestor, mut least, .. } = self.vertices[top as usize];
        while let Some(below) = self.path.pop() {
            let own = self.vertices[below as usize].least;
            if self.vertices[own as usize].semidominator
                <= self.vertices[least as usize].semidominator
            {
                least = own;
            }
            self.vertices[below as usize].least = least;
            self.vertices[below as usize].ancestor = ancestor;
        }
        least
    }

    fn number_subtrees(&mut self, cfg: &Cfg) {
        for number in (1..self.vertices.len()).rev() {
            let Vertex { dominator, count, .. } = self.vertices[number];
            self.vertices[dominator as usize].count += count;
        }
        self.subtrees.clear();
        self.subtrees.resize(cfg.block_count(), Subtree::default());
        for number in 0..self.vertices.len() {
            let Vertex { block, dominator, count: len, .. } = self.vertices[number];
            let start = if number == 0 { 0 } else { self.vertices[dominator as usize].count };
            self.vertices[dominator as usize].count = start + len;
            self.vertices[number].count = start + 1;
            self.subtrees[block.index()] = Subtree { start, len };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::translate::model::{Body, Op, TypeId, Value};

    fn random_body(rng: &mut fastrand::Rng) -> Body {
        let mut body = Body::default();
        let count = rng.usize(1..24);
        for _ in 0..count {
            let targets: Vec<Value> =
                (0..rng.usize(..4)).map(|_| BlockId::new(rng.usize(..count)).into()).collect();
            let branch = body.create(Op::IndirectBr, TypeId::VOID, &targets);
            let block = body.add_block(&[branch]);
            body.layout.push(block);
        }
        body
    }

    /// The blocks that the entry leads to without passing `avoided`.
    fn reached_without(cfg: &Cfg, avoided: BlockId) -> Vec<BlockId> {
        let mut reached = Vec::new();
        let mut waiting = Vec::from_iter(cfg.entry());
        while let Some(block) = waiting.pop() {
            if block != avoided && !reached.contains(&block) {
                reached.push(block);
                waiting.extend(cfg.successors(block));
            }
        }
        reached
    }

    #[test]
    fn a_block_dominates_what_cannot_be_reached_without_it() {
        let mut dominators = Dominators::default();
        for seed in 0..3000 {
            let body = random_body(&mut fastrand::Rng::with_seed(seed));
            let cfg = Cfg::of(&body);
            dominators.compute(&cfg);
            for &above in &body.layout {
                let reached = reached_without(&cfg, above);
                for &below in &body.layout {
                    assert_eq!(
                        dominators.dominates(above, below),
                        !reached.contains(&below),
                        "seed {seed}"
                    );
                }
            }
        }
    }
}
