//! Stand-ins for generic functions of `std` that compile to much code at each use.
//!
//! Each `collect` or `extend` instantiates some fifteen functions, and each sort some twenty-five,
//! which an unoptimised build compiles one by one. With debug assertions these are plain loops
//! instead, and all sorts share one. Otherwise they are the functions of `std`.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

pub(crate) trait Collect: Iterator + Sized {
    /// As `collect`.
    #[inline]
    fn collected<C: FromItems<Self::Item>>(self) -> C {
        if cfg!(debug_assertions) { C::from_items(self) } else { self.collect() }
    }
}

impl<I: Iterator> Collect for I {}

pub(crate) trait FromItems<T>: FromIterator<T> {
    fn from_items(items: impl Iterator<Item = T>) -> Self;
}

/// A row is `[parameters] collection, of type: |all: what is filled, item| addition => result;`.
macro_rules! from_items {
    ($([$($parameter:tt)*] $collection:ty, of $type:ty:
        |$all:ident: $filled:ty, $item:pat_param| $add:expr => $result:expr;)*) => {$(
        impl<$($parameter)*> FromItems<$type> for $collection {
            #[allow(clippy::while_let_on_iterator)] // `for` would instantiate `into_iter`.
            fn from_items(mut items: impl Iterator<Item = $type>) -> Self {
                let mut $all = <$filled>::default();
                while let Some($item) = items.next() {
                    $add;
                }
                $result
            }
        }
    )*};
}

from_items! {
    [T] Vec<T>, of T: |all: Self, item| all.push(item) => all;
    [T] Box<[T]>, of T: |all: Vec<T>, item| all.push(item) => all.into();
    [T] Arc<[T]>, of T: |all: Vec<T>, item| all.push(item) => all.into();
    [T] Option<Vec<T>>, of Option<T>: |all: Vec<T>, item| all.push(item?) => Some(all);
    [T, E] Result<Vec<T>, E>, of Result<T, E>: |all: Vec<T>, item| all.push(item?) => Ok(all);
    [T: Ord] BTreeSet<T>, of T: |all: Self, item| all.insert(item) => all;
    [T: Eq + Hash, S: BuildHasher + Default] HashSet<T, S>, of T:
        |all: Self, item| all.insert(item) => all;
    [K: Eq + Hash, V, S: BuildHasher + Default] HashMap<K, V, S>, of (K, V):
        |all: Self, (key, value)| all.insert(key, value) => all;
}

pub(crate) trait Append<T> {
    /// As `extend`.
    fn push_all(&mut self, items: impl IntoIterator<Item = T>);
}

impl<T> Append<T> for Vec<T> {
    #[inline]
    fn push_all(&mut self, items: impl IntoIterator<Item = T>) {
        if cfg!(debug_assertions) {
            for item in items {
                self.push(item);
            }
        } else {
            self.extend(items);
        }
    }
}

pub(crate) trait Sort<T> {
    /// As `sort_unstable`.
    fn order(&mut self)
    where
        T: Ord;

    /// As `sort_by`.
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// As `sort_by_key`.
    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|first, second| key(first).cmp(&key(second)));
    }
}

impl<T> Sort<T> for [T] {
    fn order(&mut self)
    where
        T: Ord,
    {
        if cfg!(debug_assertions) { self.order_by(T::cmp) } else { self.sort_unstable() }
    }

    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        if cfg!(debug_assertions) {
            for (a, b) in sorting_swaps(self.len(), &mut |a, b| compare(&self[a], &self[b])) {
                self.swap(a, b);
            }
        } else {
            self.sort_by(compare);
        }
    }
}

/// The swaps that sort `len` items stably, which `compare` takes by their first places.
fn sorting_swaps(
    len: usize,
    compare: &mut dyn FnMut(usize, usize) -> Ordering,
) -> Vec<(usize, usize)> {
    let mut sources: Vec<_> = (0..len).collected();
    sources.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::new();
    for start in 0..len {
        // The item from `start` moves along its cycle, and each place behind it is final.
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorting_agrees_with_std_and_is_stable() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in 0..100 {
            let mut ours: Vec<_> = (0..len).map(|place| (random.u8(..10), place)).collected();
            let mut expected = ours.clone();
            ours.order_by_key(|item| item.0);
            expected.sort_by_key(|item| item.0);
            assert_eq!(ours, expected);
        }
    }

    #[test]
    fn collecting_stops_at_the_first_failure() {
        let mut items = [Ok(1), Err(2), Err(3), Ok(4)].into_iter();
        assert_eq!(items.by_ref().collected::<Result<Vec<_>, _>>(), Err(2));
        assert_eq!(items.next(), Some(Err(3)));
        assert_eq!([Some(1), Some(2)].into_iter().collected::<Option<Vec<_>>>(), Some(vec![1, 2]));
    }
}
