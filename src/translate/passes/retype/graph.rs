//! The unknown pointees of a module, and the evidence that ties them together.
//!
//! Each pointer has a variable, [`Var`], that stands for its pointee. A variable may gain a
//! *shape*: an opaque type with a variable for each pointer in it, a [`Term`]. Nothing here can
//! make the output wrong, since the rewrite casts wherever the outcome does not fit.

use std::collections::VecDeque;

use super::facts::TypeFacts;
use super::geometry::{Step, leading_types};
use crate::translate::model::{Arena, FastMap, Type, TypeId, Types, id_type};

/// Terms with more slots than this share [`WIDE_SLOTS`] among their variables and flows, and are
/// raw once that is spent. A few bytes of input could otherwise cost a thousand variables.
const NARROW: u32 = 16;
const WIDE_SLOTS: u32 = 1 << 20;

id_type!(Var);
id_type!(LinkId);

impl Var {
    /// `i8` for good. It gives no evidence and takes none.
    pub const RAW: Self = Self::new(0);
    /// Stands in for the variable of an instruction that has not been come across yet.
    pub const PENDING: Self = Self::new(1);

    #[inline]
    fn plus(self, offset: u32) -> Self {
        if self == Self::RAW { self } else { Self::new(self.index() + offset as usize) }
    }
}

/// An opaque type whose pointers have consecutive variables, or all [`Var::RAW`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Term {
    pub ty: TypeId,
    pub first: Var,
}

impl Term {
    pub fn raw(ty: TypeId) -> Self {
        Self { ty, first: Var::RAW }
    }
}

/// Where a variable's shape came from, or why it has none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Unknown,
    /// Its neighbours disagree, as those of a `void *` do.
    Disputed,
    /// Chosen by its uses and neighbours, so another vote may change it.
    Elected,
    Inferred,
    /// Inferred, but contradicted by the byte offsets taken from it, so it is not passed on.
    Doubtful,
    /// The address of a variable or field, whose type is a fact.
    Object,
    /// Declared or required.
    Fixed,
}

/// What is loaded and stored through a pointer, directly or at byte offsets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    None,
    Only(TypeId),
    Mixed,
}

impl Usage {
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, usage) | (usage, Self::None) => usage,
            _ if self == other => self,
            _ => Self::Mixed,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub shape: Option<Term>,
    pub origin: Origin,
    pub usage: Usage,
    /// Whether byte offsets are taken from it.
    pub stepped: bool,
    pub queued: bool,
    /// Whether it is a parameter or result, which hears from many places and so votes late.
    pub in_signature: bool,
    /// How many votes it has had.
    pub votes: u8,
    /// Its evidence, which counts in a vote and hears of each new shape.
    pub links: Option<LinkId>,
    /// The typed pointee, if its origin is [`Origin::Fixed`].
    pub declared: Option<TypeId>,
}

impl Node {
    const BLANK: Self = Self {
        shape: None,
        origin: Origin::Unknown,
        usage: Usage::None,
        stepped: false,
        queued: false,
        in_signature: false,
        votes: 0,
        links: None,
        declared: None,
    };

    /// Whether evidence may still change its shape.
    #[inline]
    pub fn is_open(&self) -> bool {
        matches!(self.origin, Origin::Unknown | Origin::Disputed | Origin::Elected)
    }

    /// Whether it has no shape, and may still gain one.
    #[inline]
    pub fn is_vacant(&self) -> bool {
        matches!(self.origin, Origin::Unknown | Origin::Disputed)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Link {
    /// A pointer passes between the two, and this says whether it goes to the other.
    Flow(Var, bool),
    /// A value is loaded or stored through it.
    Access(Term),
    /// An instruction needs it to point to this, and casts it if it does not.
    Use(Term),
    /// It is the base of this one of [`Graph::steps`].
    Step(u32),
}

pub(super) struct Graph {
    pub facts: TypeFacts,
    pub nodes: Arena<Var, Node>,
    pub links: Arena<LinkId, (Link, Option<LinkId>)>,
    /// Variables that have just gained a shape, or whose neighbour has.
    pub queue: VecDeque<Var>,
    /// Flows between variables that both have a shape, whose slots are yet to be tied.
    pub meetings: Vec<(Var, Var)>,
    /// Each base with its step and result, in program order.
    pub steps: Vec<(Var, Step, Var)>,
    /// For each type: where its parts start in `part_offsets`, and an identified struct's slots.
    compounds: Vec<(u32, Var)>,
    part_offsets: Vec<u32>,
    exact_terms: FastMap<TypeId, Term>,
    wide_slots_left: u32,
}

/// Terms.
impl Graph {
    /// Terms can be made only of the types that exist now.
    pub fn new(types: &mut Types) -> Self {
        let mut graph = Self {
            facts: TypeFacts::default(),
            nodes: Arena::default(),
            links: Arena::default(),
            queue: VecDeque::new(),
            meetings: Vec::new(),
            steps: Vec::new(),
            compounds: Vec::new(),
            part_offsets: Vec::new(),
            exact_terms: FastMap::default(),
            wide_slots_left: WIDE_SLOTS,
        };
        graph.facts.update(types);
        let raw = Node { origin: Origin::Fixed, declared: Some(TypeId::I8), ..Node::BLANK };
        graph.nodes.items_mut().resize(Var::PENDING.index() + 1, raw);
        for ty in types.ids() {
            let (start, mut slots) = (graph.part_offsets.len() as u32, 0_u32);
            for part in types[ty].parts() {
                graph.part_offsets.push(slots);
                slots = slots.saturating_add(graph.facts[part].slots);
            }
            let own = graph.variables(if types[ty].is_identified_struct() { slots } else { 0 });
            graph.compounds.push((start, own));
        }
        graph
    }

    #[inline]
    fn affords(&mut self, slots: u32) -> bool {
        let left = self.wide_slots_left.checked_sub(if slots > NARROW { slots } else { 0 });
        left.inspect(|&left| self.wide_slots_left = left).is_some()
    }

    #[inline]
    fn variables(&mut self, count: u32) -> Var {
        if count == 0 || !self.affords(count) {
            return Var::RAW;
        }
        if count == 1 {
            return self.nodes.push(Node::BLANK);
        }
        let first = self.nodes.len();
        self.nodes.items_mut().resize(first + count as usize, Node::BLANK);
        Var::new(first)
    }

    /// A term with new variables.
    #[inline]
    pub fn fresh(&mut self, ty: TypeId) -> Term {
        Term { ty, first: self.variables(self.facts[ty].slots) }
    }

    /// The variables of a term.
    #[inline]
    pub fn slots(&self, term: Term) -> impl Iterator<Item = Var> + use<> {
        let count = if term.first == Var::RAW { 0 } else { self.facts[term.ty].slots };
        (0..count).map(move |offset| term.first.plus(offset))
    }

    /// A struct's field, an element whatever the index, or a function's result (0) or parameter.
    #[inline]
    pub fn part(&self, types: &Types, term: Term, index: usize) -> Option<Term> {
        let (start, own) = self.compounds[term.ty.index()];
        let (ty, first) = match &types[term.ty] {
            Type::Array { element, .. } | Type::Vector { element, .. } => {
                return Some(Term { ty: *element, first: term.first });
            }
            Type::Struct(body) => {
                (*body.fields.get(index)?, if body.name.is_some() { own } else { term.first })
            }
            Type::Function(function) if index == 0 => (function.result, term.first),
            Type::Function(function) => (*function.params.get(index - 1)?, term.first),
            _ => return None,
        };
        Some(match self.facts[ty].slots {
            0 => Term::raw(ty),
            _ => Term { ty, first: first.plus(self.part_offsets[start as usize + index]) },
        })
    }

    /// The term itself or the leading part of it that has the type `wanted`.
    #[inline]
    pub fn leading(&self, types: &Types, term: Term, wanted: TypeId) -> Option<Term> {
        let depth = leading_types(types, term.ty).position(|ty| ty == wanted)?;
        (0..depth).try_fold(term, |term, _| self.part(types, term, 0))
    }
}

/// Evidence.
impl Graph {
    /// Settles the pointees in `term` as those of the typed `declared`, where that has any. It
    /// goes by the order of the pointers, so padding that lowering added does not matter.
    pub fn declare(&mut self, types: &Types, term: Term, declared: TypeId) {
        let mut waiting = vec![(term, declared)];
        while let Some((term, declared)) = waiting.pop() {
            if term.first == Var::RAW || self.facts[term.ty].slots != self.facts[declared].slots {
                continue;
            }
            for (var, pointee) in self.slots(term).zip(self.pointees_in(types, declared)) {
                let Some(pointee) = pointee.map(|ty| self.facts[ty].filled) else { continue };
                // `i8*` is also how `void *` is spelt, so it is no evidence.
                let shape = (pointee != TypeId::I8).then(|| {
                    self.exact_terms.get(&pointee).copied().unwrap_or_else(|| {
                        let exact = self.fresh(self.facts[pointee].erased);
                        self.exact_terms.insert(pointee, exact);
                        waiting.push((exact, pointee));
                        exact
                    })
                });
                self.nodes[var] = Node {
                    shape,
                    origin: Origin::Fixed,
                    declared: Some(pointee),
                    ..self.nodes[var]
                };
            }
        }
    }

    /// The pointee of each slot of a type.
    fn pointees_in(&self, types: &Types, ty: TypeId) -> Vec<Option<TypeId>> {
        let (mut pointees, mut waiting) = (Vec::new(), vec![ty]);
        while let Some(ty) = waiting.pop() {
            match &types[ty] {
                Type::Pointer { pointee, .. } => pointees.push(*pointee),
                compound if self.facts[ty].slots > 0 => waiting.extend(compound.parts().rev()),
                _ => {}
            }
        }
        pointees
    }

    #[inline]
    pub fn set_shape(&mut self, var: Var, shape: Term, origin: Origin) {
        let node = &mut self.nodes[var];
        if node.origin != Origin::Fixed {
            (node.shape, node.origin) = (Some(shape), origin);
            if node.links.is_some() {
                self.enqueue(var);
            }
        }
    }

    /// Strong evidence that `var` points to a `ty`, whose term it gives.
    pub fn require(&mut self, types: &Types, var: Var, ty: TypeId) -> Term {
        let Node { shape, origin, .. } = self.nodes[var];
        if let Some(known) = shape.and_then(|shape| self.leading(types, shape, ty)) {
            return known;
        }
        let term = self.fresh(ty);
        // A struct is better evidence than its own first field.
        let inner = shape
            .filter(|_| matches!(origin, Origin::Inferred | Origin::Elected))
            .and_then(|old| Some((old, self.leading(types, term, old.ty)?)));
        if let Some((old, new)) = inner {
            self.flow(old, new);
        }
        if shape.is_none() || inner.is_some() {
            self.set_shape(var, term, Origin::Inferred);
        }
        term
    }

    /// One vote for the open `var` pointing to a `ty`, whose term it gives. The first use stands
    /// until the vote is held.
    #[inline]
    pub fn suggest(&mut self, var: Var, ty: TypeId) -> Term {
        let shape = self.nodes[var].shape;
        let term = shape.filter(|shape| shape.ty == ty).unwrap_or_else(|| self.fresh(ty));
        self.link(var, Link::Use(term));
        if shape.is_none() {
            self.set_shape(var, term, Origin::Elected);
        }
        term
    }

    /// Weak evidence: `value` is loaded or stored through `var`.
    #[inline]
    pub fn access(&mut self, types: &Types, var: Var, value: Term) {
        let node = &mut self.nodes[var];
        node.usage = node.usage.and(Usage::Only(value.ty));
        if value.first == Var::RAW {
            return;
        }
        match node.shape {
            None => self.link(var, Link::Access(value)),
            Some(shape) => {
                if let Some(place) = self.leading(types, shape, value.ty) {
                    self.flow(place, value);
                }
            }
        }
    }

    /// A value passes from one term to another with as many slots.
    #[inline]
    pub fn flow(&mut self, a: Term, b: Term) {
        if a.first == b.first {
            return;
        }
        let count = self.facts[a.ty].slots;
        if count == 1 && a.ty == b.ty && a.first != Var::RAW && b.first != Var::RAW {
            self.tie(a.first, b.first);
        } else if self.affords(count) {
            self.slots(a).zip(self.slots(b)).for_each(|(a, b)| self.tie(a, b));
        }
    }

    fn tie(&mut self, a: Var, b: Var) {
        self.link(a, Link::Flow(b, true));
        self.link(b, Link::Flow(a, false));
        let (first, second) = (&self.nodes[a], &self.nodes[b]);
        // It will come across the link by itself.
        let will_spread = |node: &Node| node.queued && node.votes == 0 && node.is_open();
        match (first.shape.is_some(), second.shape.is_some()) {
            (true, true) if !will_spread(first) && !will_spread(second) => {
                self.meetings.push((a, b))
            }
            (true, false) if second.origin == Origin::Unknown && !will_spread(first) => {
                self.enqueue(b)
            }
            (false, true) if first.origin == Origin::Unknown && !will_spread(second) => {
                self.enqueue(a)
            }
            _ => {}
        }
    }

    /// Keeps evidence about `var`, if it can still matter.
    #[inline]
    pub fn link(&mut self, var: Var, link: Link) {
        let node = &mut self.nodes[var];
        if node.is_open() {
            node.links = Some(self.links.push((link, node.links)));
        }
    }

    #[inline]
    pub fn enqueue(&mut self, var: Var) {
        if !std::mem::replace(&mut self.nodes[var].queued, true) {
            self.queue.push_back(var);
        }
    }
}
