//! Counts dropped hints cheaply, and spells their names only at the end.

use crate::translate::model::FastMap;
use crate::translate::report::Report;

/// A kind of hint: its sort, such as "attribute", and its keyword, which may be empty.
pub(crate) type Hint = (&'static str, &'static str);

#[derive(Default)]
pub(crate) struct Losses {
    counts: FastMap<[usize; 4], (Hint, u64)>,
    named: Report,
}

impl From<Report> for Losses {
    fn from(named: Report) -> Self {
        Self { counts: FastMap::default(), named }
    }
}

impl Losses {
    pub fn note(&mut self, sort: &'static str, keyword: &'static str) {
        self.add((sort, keyword), 1);
    }

    pub fn add(&mut self, hint: Hint, count: u64) {
        // The place of a text is quicker to hash than its letters, and the report merges equal ones.
        let place = [hint.0.as_ptr().addr(), hint.0.len(), hint.1.as_ptr().addr(), hint.1.len()];
        self.counts.entry(place).or_insert((hint, 0)).1 += count;
    }

    /// For a kind whose name is not known beforehand. It searches by name, so a hot loop adds up first.
    pub fn add_named(&mut self, kind: impl AsRef<str>, count: u64) {
        self.named.add(kind, count);
    }

    pub fn into_report(self) -> Report {
        let mut report = self.named;
        for (hint, count) in self.counts.into_values() {
            match hint {
                (sort, "") => report.add(sort, count),
                (sort, keyword) => report.add(format!("{sort} `{keyword}`"), count),
            }
        }
        report
    }
}
