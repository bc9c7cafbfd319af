//! Spreads shapes through the graph, strong evidence first.
//!
//! A variable without a shape takes the one that most of its neighbours have. Each votes once and
//! spreads its shape once, so the work is linear, and cycles end by themselves.

use std::collections::VecDeque;

use super::geometry::{Geometry, Step, leading_types};
use super::graph::{Graph, Link, Node, Origin, Term, Usage, Var};
use crate::translate::model::{FastSet, Type, TypeId, Types};

/// How many flows between the slots of shapes may be derived for each variable.
const DERIVED_FLOWS_PER_VARIABLE: usize = 4;

pub(super) fn solve(graph: &mut Graph, geometry: &mut Geometry, types: &Types) {
    let fuel = graph.nodes.len() * DERIVED_FLOWS_PER_VARIABLE;
    let mut solver = Solver { graph, geometry, types, met: FastSet::default(), fuel };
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
            match self.graph.nodes[base].shape {
                Some(shape) => self.take_step(shape, step, result),
                None => self.graph.link(base, Link::Step(index as u32)),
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
        let is_record = |node: &Node| node.is_open() && node.stepped && node.usage == Usage::Mixed;
        let mut waiting: Vec<_> = nodes.ids().filter(|&var| is_record(&nodes[var])).collect();
        while let Some(var) = waiting.pop() {
            for id in std::iter::successors(nodes[var].links, |&id| links[id].1) {
                if let Link::Flow(other) = links[id].0
                    && nodes[other].is_open()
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
            if let (true, Usage::Only(ty)) = (node.is_open(), node.usage) {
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
            let votes_late = |node: &Node| node.in_signature && node.origin == Origin::Unknown;
            let next = match self.graph.queue.pop_front() {
                Some(var) if votes_late(&self.graph.nodes[var]) => {
                    late.push_back(var);
                    continue;
                }
                next => next.or_else(|| late.pop_front()),
            };
            let Some(var) = next else { return };
            if self.graph.nodes[var].origin == Origin::Unknown {
                self.vote(var);
            }
            self.graph.nodes[var].queued = false;
            if let Some(shape) = self.graph.nodes[var].shape {
                self.spread(var, shape);
            }
        }
    }

    fn spread(&mut self, var: Var, shape: Term) {
        let mut next = self.graph.nodes[var].links.take();
        while let Some(id) = next {
            let link;
            (link, next) = self.graph.links[id];
            match link {
                Link::Access(value) => self.graph.access(self.types, var, value),
                Link::Step(index) => {
                    let (_, step, result) = self.graph.steps[index as usize];
                    self.take_step(shape, step, result)
                }
                Link::Flow(other) if self.graph.nodes[other].origin == Origin::Unknown => {
                    self.graph.enqueue(other)
                }
                Link::Flow(other) => self.meet(var, other),
            }
        }
    }

    fn neighbours(&self, var: Var) -> impl Iterator<Item = &Node> {
        let links = &self.graph.links;
        let ids = std::iter::successors(self.graph.nodes[var].links, |&id| links[id].1);
        ids.filter_map(|id| match links[id].0 {
            Link::Flow(other) => Some(&self.graph.nodes[other]),
            _ => None,
        })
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
    fn vote(&mut self, var: Var) {
        let (mut leader, mut lead) = (None::<Term>, 0_usize);
        for offer in self.neighbours(var).filter_map(|node| self.offer(node)) {
            match leader {
                Some(leader) if leader.ty == offer.ty => lead += 1,
                _ if lead > 0 => lead -= 1,
                _ => (leader, lead) = (Some(offer), 1),
            }
        }
        let Some(leader) = leader else {
            // Its only neighbours with a shape are doubtful. Another vote would cost as much.
            self.graph.nodes[var].origin = Origin::Disputed;
            return;
        };
        let (mut in_favour, mut against) = (0_usize, 0_usize);
        for node in self.neighbours(var) {
            match self.offer(node) {
                Some(offer) if offer.ty == leader.ty => in_favour += 1,
                None if self.suits(node, leader.ty) => {}
                _ => against += 1,
            }
        }
        let is_elected = in_favour >= 2 * against && self.suits(&self.graph.nodes[var], leader.ty);
        if is_elected && !self.steps_contradict(var, leader.ty) {
            self.graph.set_shape(var, leader, Origin::Inferred);
        } else {
            self.graph.nodes[var].origin = Origin::Disputed;
        }
    }

    /// Ties the slots of two variables' shapes, if these are of one type.
    fn meet(&mut self, a: Var, b: Var) {
        let (a, b) = (&self.graph.nodes[a], &self.graph.nodes[b]);
        let agreeing = |(a, b): &(Term, Term)| a.ty == b.ty;
        let pair = a.shape.zip(b.shape).filter(agreeing);
        let Some((a, b)) = pair.or_else(|| self.offer(a).zip(self.offer(b)).filter(agreeing))
        else {
            return;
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
