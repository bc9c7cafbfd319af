//! Counts what is dropped cheaply, and spells the names only at the end.

use crate::translate::report::{LossClass, Report};

/// A kind of loss: its class, its sort, such as "attribute", and its keyword, which may be empty.
pub(crate) type Dropped = (LossClass, &'static str, &'static str);

#[derive(Default)]
pub(crate) struct Losses {
    /// Few, and those that come often come first.
    counts: Vec<(Dropped, u64)>,
    named: Report,
}

impl From<Report> for Losses {
    fn from(named: Report) -> Self {
        Self { counts: Vec::new(), named }
    }
}

impl Losses {
    /// Counts an optimisation hint.
    pub fn note(&mut self, sort: &'static str, keyword: &'static str) {
        self.note_as(LossClass::Hint, sort, keyword);
    }

    pub fn note_as(&mut self, class: LossClass, sort: &'static str, keyword: &'static str) {
        self.add((class, sort, keyword), 1);
    }

    pub fn add(&mut self, dropped: Dropped, count: u64) {
        const QUICKLY_FOUND: usize = 4;
        // The place of a text is quicker to compare than its letters, and the report merges equal ones.
        let is_same = |(known, _): &(Dropped, u64)| {
            std::ptr::eq(known.2, dropped.2) && std::ptr::eq(known.1, dropped.1)
        };
        match self.counts.iter().position(is_same) {
            Some(at) => {
                self.counts[at].1 += count;
                if at >= QUICKLY_FOUND {
                    self.counts.swap(at, at / 2);
                }
            }
            None => self.counts.push((dropped, count)),
        }
    }

    /// For a hint whose name is not known beforehand. It searches by name, so a hot loop adds up first.
    pub fn add_named(&mut self, kind: impl AsRef<str>, count: u64) {
        self.add_named_as(LossClass::Hint, kind, count);
    }

    pub fn add_named_as(&mut self, class: LossClass, kind: impl AsRef<str>, count: u64) {
        self.named.add(class, kind, count);
    }

    pub fn warn(&mut self, warning: String) {
        self.named.warn(warning);
    }

    pub fn into_report(self) -> Report {
        let mut report = self.named;
        for (dropped, count) in self.counts {
            match dropped {
                (class, sort, "") => report.add(class, sort, count),
                (class, sort, keyword) => report.add(class, format!("{sort} `{keyword}`"), count),
            }
        }
        report
    }
}
