//! Random choices through a shared reference, so that they can be the arguments of one call.

use std::cell::RefCell;

pub struct Dice(RefCell<fastrand::Rng>);

impl Dice {
    /// Each part of a program has dice of its own, so leaving one out changes the others little.
    pub fn new(seed: u64, part: u32) -> Self {
        let mixed = fastrand::Rng::with_seed(seed << 8 | u64::from(part)).u64(..);
        Self(RefCell::new(fastrand::Rng::with_seed(mixed)))
    }

    pub fn replace(&self, other: Self) {
        self.0.swap(&other.0);
    }

    pub fn below(&self, end: usize) -> usize {
        self.0.borrow_mut().u32(..end as u32) as usize
    }

    pub fn percent(&self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn flip(&self) -> bool {
        self.percent(50)
    }

    pub fn pick<T: Copy>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn pick_if_any<T: Copy>(&self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| self.pick(choices))
    }

    /// One of the words of a text.
    pub fn word<'a>(&self, words: &'a str) -> &'a str {
        self.pick(&words.split_whitespace().collect::<Vec<_>>())
    }

    /// Mostly small, and otherwise at the edge of some range.
    pub fn number(&self) -> i64 {
        match self.percent(75) {
            true => self.pick(&[0, 1, 1, 2, 3, 4, 8]),
            false => self.pick(&[-1, 7, 16, 31, 64, 255, 4096, 1 << 31, i64::MAX, i64::MIN]),
        }
    }

    pub fn alignment(&self) -> u32 {
        self.pick(&[1, 2, 4, 8, 16, 16, 64, 4096, 1 << 16, 3])
    }

    /// Up to `most` results of a call.
    pub fn several<T, C: FromIterator<T>>(&self, most: usize, make: impl FnMut() -> T) -> C {
        std::iter::repeat_with(make).take(self.below(most + 1)).collect()
    }
}
