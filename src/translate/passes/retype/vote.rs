//! Chooses a variable's shape from those that its uses need and its neighbours have.

use std::cmp::Reverse;

use super::geometry::leading_types;
use super::graph::Term;
use crate::translate::model::{Type, TypeId, Types};

/// Comparing longer lists of fields for each vote would make the work quadratic.
const MAX_COMPARED_FIELDS: usize = 256;

/// Who offers a shape.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Voice {
    /// A pointer that the variable is given.
    Source,
    /// One that it is passed on to.
    Sink,
    /// An instruction that reads, writes or steps through it.
    Use,
}

/// The offers of one type.
#[derive(Clone, Copy)]
struct Tally {
    first: Term,
    count: u32,
    sources: u32,
    uses: u32,
}

/// The offers of one vote.
#[derive(Default)]
pub(super) struct Ballot {
    tallies: Vec<Tally>,
    /// By the index of a type, its place in `tallies`, if what stands there is of that type.
    places: Vec<u32>,
}

impl Ballot {
    pub fn new(types: &Types) -> Self {
        Self { tallies: Vec::new(), places: vec![0; types.len()] }
    }

    pub fn clear(&mut self) {
        self.tallies.clear();
    }

    #[inline]
    pub fn add(&mut self, offer: Term, voice: Voice) {
        let place = &mut self.places[offer.ty.index()];
        if self.tallies.get(*place as usize).is_none_or(|it| it.first.ty != offer.ty) {
            *place = self.tallies.len() as u32;
            self.tallies.push(Tally { first: offer, count: 0, sources: 0, uses: 0 });
        }
        let tally = &mut self.tallies[*place as usize];
        tally.count += 1;
        tally.sources += u32::from(voice == Voice::Source);
        tally.uses += u32::from(voice == Voice::Use);
    }

    /// The best shape that has a majority of two to one and that `accepts` does not veto. That is
    /// told how many more votes against it the shape could bear.
    #[inline]
    pub fn winner(
        &self,
        types: &Types,
        mut accepts: impl FnMut(TypeId, u32) -> bool,
    ) -> Option<Term> {
        match self.tallies[..] {
            [] => None,
            [only] => accepts(only.first.ty, (only.count + only.uses) / 2).then_some(only.first),
            _ => self
                .candidates(types)
                .find(|it| self.margin(types, it.ty).is_some_and(|margin| accepts(it.ty, margin)))
                .or_else(|| self.passed_on().filter(|it| accepts(it.ty, 0))),
        }
    }

    /// The shapes that may win, best first: the commonest, the one most used, a struct that uses
    /// of the commonest may be reaching into, and the commonest's base classes.
    fn candidates(&self, types: &Types) -> impl Iterator<Item = Term> {
        let depth = |tally: &Tally| leading_types(types, tally.first.ty).count();
        let leader = self.tallies.iter().min_by_key(|it| Reverse((it.count, it.uses, depth(it))));
        // Where bytes lead, `i8*` needs the fewest casts whether they win or not.
        let others = leader.filter(|it| it.first.ty != TypeId::I8).map(|leader| {
            let rest = || self.tallies.iter().filter(|it| it.first != leader.first);
            let most_used = rest().filter(|it| it.uses > 0).max_by_key(|it| it.uses);
            let runner_up = rest().filter(|_| leader.uses > 0).max_by_key(|it| it.count);
            let bases = leading_types(types, leader.first.ty).skip(1);
            let bases = bases.filter(|&ty| types[ty].is_identified_struct()).map(Term::raw);
            most_used.into_iter().chain(runner_up).map(|it| it.first).chain(bases)
        });
        leader.map(|it| it.first).into_iter().chain(others.into_iter().flatten())
    }

    /// By how many votes a `ty` has its majority. Uses of it count twice, a struct that starts with
    /// it is for it, and its own base classes and the uses of its first field abstain.
    fn margin(&self, types: &Types, ty: TypeId) -> Option<u32> {
        let (mut in_favour, mut against) = (0, 0);
        for &Tally { first: offer, count, uses, .. } in &self.tallies {
            if offer.ty == ty {
                in_favour += count + uses;
            } else if types[ty].is_identified_struct() && starts_with(types, offer.ty, ty) {
                in_favour += count;
            } else if offer.ty == TypeId::I8 || !starts_with(types, ty, offer.ty) {
                against += count;
            } else if !types[offer.ty].is_identified_struct() {
                against += count - uses;
            }
        }
        (in_favour / 2).checked_sub(against)
    }

    /// What the pointer is passed on as, if it only comes from one place and goes to one. That
    /// takes one cast, where `i8*` would take two.
    fn passed_on(&self) -> Option<Term> {
        match self.tallies[..] {
            [a, b] if a.count + b.count == 2 && a.sources + b.sources == 1 => {
                Some(if a.sources == 0 { a.first } else { b.first })
            }
            _ => None,
        }
    }
}

fn starts_with(types: &Types, whole: TypeId, part: TypeId) -> bool {
    leading_types(types, whole).any(|first| first == part || lacks_only_padding(types, first, part))
}

/// Whether `base` is `class` without its tail padding, as it stands in the classes derived from it.
fn lacks_only_padding(types: &Types, base: TypeId, class: TypeId) -> bool {
    let (Some(base), Some(class)) = (types.as_struct(base), types.as_struct(class)) else {
        return false;
    };
    let is_padding = |&ty: &TypeId| {
        ty == TypeId::I8 || matches!(types[ty], Type::Array { element: TypeId::I8, .. })
    };
    base.packed
        && base.fields.len() <= MAX_COMPARED_FIELDS
        && class
            .fields
            .split_last()
            .is_some_and(|(last, rest)| is_padding(last) && *rest == *base.fields)
}
