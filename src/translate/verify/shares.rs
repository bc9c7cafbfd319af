//! Checks the functions of a module on several threads. That only tells whether all is well: which
//! fault comes first is for one thread to find.

use super::function::Scratch;
use super::{Verifier, Visitor};
use crate::error::Result;
use crate::translate::model::GlobalId;
use crate::translate::threads::Queue;

impl Verifier<'_> {
    /// Takes a visitor for each thread.
    pub(super) fn finds_nothing(mut self, visitors: Vec<&mut dyn Visitor>) -> bool {
        let (ids, threads) = (self.module.global_ids(), self.module.threads);
        let mut verifiers: Vec<_> = visitors.iter().skip(1).map(|_| self.clone()).collect();
        let has_symbols = self.symbols().and_then(|()| self.named_metadata()).is_ok();
        if !has_symbols {
            return false;
        }
        verifiers.insert(0, self);
        let batches = Queue::new(ids.chunks(threads.batch(ids.len())));
        let shares = verifiers.into_iter().zip(visitors).enumerate().collect();
        let outcomes = threads.map(shares, |(index, (verifier, visitor))| {
            // Neighbours share the most, so the threads start from different ends.
            let mut next = || if index % 2 == 0 { batches.front() } else { batches.back() };
            verifier.share(&mut next, visitor).is_ok()
        });
        outcomes.into_iter().all(|is_ok| is_ok)
    }

    fn share<'i>(
        mut self,
        next: &mut dyn FnMut() -> Option<&'i [GlobalId]>,
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        let mut scratch = Scratch::new(self.module);
        while let Some(batch) = next() {
            for &id in batch {
                self.definition(id, &mut scratch, visitor)?;
            }
        }
        self.finish(visitor)?.deny()
    }
}
