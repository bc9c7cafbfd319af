//! Spreads shapes through the graph, strong evidence first.
//!
//! A variable takes the shape that most of its uses and neighbours have, and votes again if a
//! neighbour ends up with another. Each votes a few times at most and spreads only a new shape, so
//! the work is linear, and cycles end by themselves.

use std::collections::VecDeque;

use super::geometry::{Geometry, Step, leading_types};
use super::graph::{Graph, Link, Node, Origin, Term, Usage, Var};
use super::vote::{Ballot, Voice};
use crate::translate::model::{FastSet, Type, TypeId, Types};

/// How many flows between the slots of shapes may be derived for each variable.
const DERIVED_FLOWS_PER_VARIABLE: usize = 4;
const MAX_VOTES: u8 = 3;

pub(super) fn solve(graph: &mut Graph, geometry: &mut Geometry, types: &Types) {
    let fuel = graph.nodes.len() * DERIVED_FLOWS_PER_VARIABLE;
    let mut solver = Solver {
        graph,
        geometry,
        types,
        met: FastSet::default(),
        fuel,
        ballot: Ballot::new(types),
        challenged: VecDeque::new(),
    };
    solver.attach_steps();
    solver.propagate();
    solver.spread_mixed_usage();
    solver.adopt_usage();
    solver.propagate();
}

struct Solver<'a> {
    graph: &'a mut Graph,
    geometry: &'a mut Geometry,
    types: &'a Types,
    /// The pairs of shapes whose slots are tied already.
    met: FastSet<(Var, Var)>,
    fuel: usize,
    ballot: Ballot,
    /// Variables that vote again, once all others have had their first vote.
    challenged: VecDeque<Var>,
}

impl Solver<'_> {
    /// Counts what is accessed at an offset from a pointer as a use of that pointer.
    fn attach_steps(&mut self) {
        for index in (0..self.graph.steps.len()).rev() {
            let (base, step, result) = self.graph.steps[index];
            let Node { shape, usage, .. } = self.graph.nodes[result];
            let usage = match (shape.map_or(usage, |shape| Usage::Only(shape.ty)), step) {
                (Usage::Only(ty), _) if !self.geometry.spans_elements(self.types, ty, step) => {
                    Usage::Mixed
                }
                (Usage::None, Step::Stride(1)) => Usage::Only(TypeId::I8),
                (usage, _) => usage,
            };
            let node = &mut self.graph.nodes[base];
            (node.usage, node.stepped) = (node.usage.and(usage), true);
            if let (Origin::Inferred, Some(shape)) = (node.origin, node.shape)
                && self.contradicts(shape.ty, step, result)
            {
                self.graph.nodes[base].origin = Origin::Doubtful;
            }
        }
        for index in 0..self.graph.steps.len() {
            let (base, step, result) = self.graph.steps[index];
            match self.graph.nodes[base] {
                Node { shape: Some(shape), .. } if !self.graph.nodes[base].is_open() => {
                    self.take_step(shape, step, result)
                }
                _ => self.graph.link(base, Link::Step(index as u32)),
            }
        }
    }

    /// Whether what is accessed a step from a pointer is not what an aggregate `ty` has there.
    fn contradicts(&mut self, ty: TypeId, step: Step, result: Var) -> bool {
        let Node { usage, stepped, .. } = self.graph.nodes[result];
        let (Step::Offset(bytes), Usage::Only(used), false) = (step, usage, stepped) else {
            return false;
        };
        // Neighbouring fields are often written at once, as a vector.
        let used = self.types.scalar(used);
        self.types.is_aggregate(ty)
            && self.geometry.locate(self.types, ty, bytes, |field| field == used).is_none()
    }

    /// Whether any of the steps from `var` contradicts its pointing to a `ty`.
    fn steps_contradict(&mut self, var: Var, ty: TypeId) -> bool {
        let mut next = self.graph.nodes[var].links.filter(|_| self.graph.nodes[var].stepped);
        while let Some(id) = next {
            let link;
            (link, next) = self.graph.links[id];
            let Link::Step(index) = link else { continue };
            let (_, step, result) = self.graph.steps[index as usize];
            if self.contradicts(ty, step, result) {
                return true;
            }
        }
        false
    }

    /// Fields of several types show a struct whose type the module has lost. Wherever that pointer
    /// goes, it must not be taken for an array of the one field that is used there.
    fn spread_mixed_usage(&mut self) {
        let Graph { nodes, links, .. } = &mut *self.graph;
        let is_record =
            |node: &Node| node.is_vacant() && node.stepped && node.usage == Usage::Mixed;
        let mut waiting: Vec<_> = nodes.ids().filter(|&var| is_record(&nodes[var])).collect();
        while let Some(var) = waiting.pop() {
            for id in std::iter::successors(nodes[var].links, |&id| links[id].1) {
                if let Link::Flow(other, _) = links[id].0
                    && nodes[other].is_vacant()
                    && std::mem::replace(&mut nodes[other].usage, Usage::Mixed) != Usage::Mixed
                {
                    waiting.push(other);
                }
            }
        }
    }

    /// Gives each pointer that nothing stronger has reached the one type accessed through it.
    fn adopt_usage(&mut self) {
        for var in self.graph.nodes.ids() {
            let node = &self.graph.nodes[var];
            if let (true, Usage::Only(ty)) = (node.is_vacant(), node.usage) {
                let shape = self.graph.fresh(ty);
                self.graph.set_shape(var, shape, Origin::Inferred);
            }
        }
    }

    fn propagate(&mut self) {
        let mut late = VecDeque::new();
        loop {
            while let Some((a, b)) = self.graph.meetings.pop() {
                self.meet(a, b);
            }
            let votes_late = |node: &Node| node.in_signature && node.is_open();
            let next = match self.graph.queue.pop_front() {
                Some(var) if votes_late(&self.graph.nodes[var]) => {
                    late.push_back(var);
                    continue;
                }
                next => next.or_else(|| late.pop_front()).or_else(|| self.challenged.pop_front()),
            };
            let Some(var) = next else { return };
            let node = &mut self.graph.nodes[var];
            node.queued = false;
            if !node.is_open() || self.vote(var) {
                self.spread(var);
            }
        }
    }

    fn spread(&mut self, var: Var) {
        let node = &mut self.graph.nodes[var];
        let Some(shape) = node.shape else { return };
        let mut next = if node.is_open() { node.links } else { node.links.take() };
        while let Some(id) = next {
            let link;
            (link, next) = self.graph.links[id];
            match link {
                Link::Access(value) | Link::Use(value) => {
                    if value.first != Var::RAW
                        && value != shape
                        && let Some(place) = self.graph.leading(self.types, shape, value.ty)
                    {
                        self.graph.flow(place, value);
                    }
                }
                Link::Step(index) => {
                    let (_, step, result) = self.graph.steps[index as usize];
                    self.take_step(shape, step, result)
                }
                Link::Flow(other, _) if self.graph.nodes[other].origin == Origin::Unknown => {
                    self.graph.enqueue(other)
                }
                Link::Flow(other, _) => self.meet(var, other),
            }
        }
    }

    #[inline]
    fn links(graph: &Graph, var: Var) -> impl Iterator<Item = Link> {
        let links = &graph.links;
        std::iter::successors(graph.nodes[var].links, |&id| links[id].1).map(|id| links[id].0)
    }

    /// The shape that a node suggests to its neighbours. An array is passed as its first element.
    fn offer(&self, node: &Node) -> Option<Term> {
        let mut shape = node.shape.filter(|_| node.origin != Origin::Doubtful)?;
        while let (Origin::Object, &Type::Array { element, .. }) =
            (node.origin, &self.types[shape.ty])
        {
            shape.ty = element;
        }
        Some(shape)
    }

    /// Whether a pointee of type `ty` agrees with how the pointer is used.
    fn suits(&self, node: &Node, ty: TypeId) -> bool {
        match node.usage {
            Usage::None => true,
            _ if node.stepped && self.types.is_aggregate(ty) => true,
            Usage::Only(used) => leading_types(self.types, ty).any(|first| first == used),
            Usage::Mixed => ty == TypeId::I8 || self.types.is_aggregate(ty),
        }
    }

    /// Adopts the shape of a majority of two to one, or else marks the variable as disputed.
    /// Says whether its neighbours have yet to hear of the outcome.
    fn vote(&mut self, var: Var) -> bool {
        self.ballot.clear();
        let mut has_silent_neighbours = false;
        for link in Self::links(self.graph, var) {
            match link {
                Link::Use(term) => self.ballot.add(term, Voice::Use),
                Link::Flow(other, leaves) => match self.offer(&self.graph.nodes[other]) {
                    Some(offer) => {
                        self.ballot.add(offer, if leaves { Voice::Sink } else { Voice::Source })
                    }
                    None => has_silent_neighbours |= self.graph.nodes[other].usage != Usage::None,
                },
                _ => {}
            }
        }
        let ballot = std::mem::take(&mut self.ballot);
        let winner = ballot.winner(self.types, |ty, margin| {
            self.suits(&self.graph.nodes[var], ty)
                && (!has_silent_neighbours || self.objections(var, ty) <= margin)
                && !self.steps_contradict(var, ty)
        });
        self.ballot = ballot;
        let node = &mut self.graph.nodes[var];
        let is_news = node.shape.map(|it| it.ty) != winner.map(|it| it.ty);
        if is_news {
            node.shape = winner;
        }
        node.origin = if winner.is_some() { Origin::Elected } else { Origin::Disputed };
        node.votes = node.votes.saturating_add(1);
        is_news || node.votes == 1
    }

    /// How many neighbours offer no shape, but are used as no pointer to a `ty` would be.
    fn objections(&self, var: Var, ty: TypeId) -> u32 {
        let objects = |link: &Link| match *link {
            Link::Flow(other, _) => {
                let node = &self.graph.nodes[other];
                self.offer(node).is_none() && !self.suits(node, ty)
            }
            _ => false,
        };
        Self::links(self.graph, var).filter(objects).count() as u32
    }

    /// Has a variable vote again, if it may.
    fn challenge(&mut self, var: Var) {
        let node = &mut self.graph.nodes[var];
        if node.is_open() && node.votes < MAX_VOTES && !std::mem::replace(&mut node.queued, true) {
            self.challenged.push_back(var);
        }
    }

    /// Ties the slots of two variables' shapes if these are of one type, and else challenges both.
    fn meet(&mut self, one: Var, other: Var) {
        let (a, b) = (&self.graph.nodes[one], &self.graph.nodes[other]);
        let agreeing = |(a, b): &(Term, Term)| a.ty == b.ty;
        let pair = a.shape.zip(b.shape).filter(agreeing);
        let Some((a, b)) = pair.or_else(|| self.offer(a).zip(self.offer(b)).filter(agreeing))
        else {
            self.challenge(other);
            return self.challenge(one);
        };
        let cost = self.graph.facts[a.ty].slots as usize;
        let key = (a.first.min(b.first), a.first.max(b.first));
        if a != b && cost <= self.fuel && self.met.insert(key) {
            self.fuel -= cost;
            self.graph.flow(a, b);
        }
    }

    /// Gives `result` the shape of the field or element that lies a step from a `base`.
    fn take_step(&mut self, base: Term, step: Step, result: Var) {
        let node = self.graph.nodes[result];
        let Some((reached, origin)) = self.reach(base, step, &node) else { return };
        match node.shape {
            Some(shape) => self.graph.flow(shape, reached),
            None => self.graph.set_shape(result, reached, origin),
        }
    }

    fn reach(&mut self, base: Term, step: Step, result: &Node) -> Option<(Term, Origin)> {
        let types = self.types;
        let wanted = |ty: TypeId| match (result.shape, result.usage) {
            (Some(Term { ty: known, .. }), _) | (None, Usage::Only(known)) => ty == known,
            (None, Usage::Mixed) => types.is_aggregate(ty),
            (None, Usage::None) => ty != TypeId::I8,
        };
        let Step::Offset(bytes) = step else {
            let is_element = self.geometry.spans_elements(types, base.ty, step);
            let fits = result.shape.is_none() && self.suits(result, base.ty) || wanted(base.ty);
            return (is_element && fits).then_some((base, Origin::Inferred));
        };
        self.geometry.locate(types, base.ty, bytes, wanted)?;
        let fields = &self.geometry.path[1..];
        let reached = fields
            .iter()
            .try_fold(base, |term, &index| self.graph.part(types, term, index as usize))?;
        Some((reached, if fields.is_empty() { Origin::Inferred } else { Origin::Object }))
    }
}
