//! Counts dropped hints cheaply, and spells their names only at the end.

use crate::translate::Report;
use crate::translate::model::FastMap;

/// A kind of hint: its sort, such as "attribute", and its keyword, which may be empty.
pub(super) type Hint = (&'static str, &'static str);

#[derive(Default)]
pub(super) struct Losses(FastMap<[usize; 4], (Hint, u64)>);

impl Losses {
    pub fn note(&mut self, sort: &'static str, keyword: &'static str) {
        self.add((sort, keyword), 1);
    }

    pub fn add(&mut self, hint: Hint, count: u64) {
        // The place of a text is quicker to hash than its letters, and the report merges equal ones.
        let place = [hint.0.as_ptr().addr(), hint.0.len(), hint.1.as_ptr().addr(), hint.1.len()];
        self.0.entry(place).or_insert((hint, 0)).1 += count;
    }

    pub fn add_to(self, report: &mut Report) {
        for (hint, count) in self.0.into_values() {
            match hint {
                (sort, "") => report.add(sort, count),
                (sort, keyword) => report.add(format!("{sort} `{keyword}`"), count),
            }
        }
    }
}
