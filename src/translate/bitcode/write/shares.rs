//! Writes the functions of a module, on several threads if it may.
//!
//! A function's block starts and ends on a word and does not depend on where it stands. So one thread
//! writes the module's tables and goes on from the first function, and the others work back from the
//! last, each into a stream of its own.

use std::ops::Range;

use super::Writer;
use super::function::Scratch;
use crate::error::Result;
use crate::translate::model::GlobalId;
use crate::translate::threads::{Job, Queue};

/// The bytes that a batch of functions takes in one of the other streams.
struct Written {
    batch: usize,
    bytes: Result<Range<usize>>,
}

impl Writer<'_> {
    pub(super) fn write_tables_and_functions(&mut self) -> Result<()> {
        let (ids, threads) = (self.module.global_ids(), self.module.threads);
        let batches = Queue::new(ids.chunks(threads.batch(ids.len())).enumerate());
        let mut others: Vec<_> =
            (1..threads.count()).map(|_| (self.helper(), Vec::new())).collect();
        let mut outcome = Ok(());
        let mut jobs: Vec<Job> = vec![Box::new(|| {
            outcome = self.write_tables().and_then(|()| {
                let mut scratch = Scratch::new(self);
                while let Some((_, functions)) = batches.front() {
                    self.write_functions(functions, &mut scratch)?;
                }
                Ok(())
            });
        })];
        for (writer, written) in &mut others {
            jobs.push(Box::new(|| *written = writer.write_batches(&|| batches.back())));
        }
        threads.run(jobs);
        outcome?;

        let mut rest = Vec::new();
        for (writer, written) in &mut others {
            rest.extend(written.drain(..).map(|written| (written, &writer.stream)));
        }
        rest.sort_by_key(|(written, _)| written.batch);
        for (Written { bytes, .. }, stream) in rest {
            self.stream.append_blocks(&stream.written()[bytes?]);
        }
        Ok(())
    }

    fn helper(&self) -> Self {
        Self {
            numbers: self.numbers.clone(),
            usual_layouts: self.usual_layouts.clone(),
            stream: self.stream.for_later_blocks(),
            abbrevs: self.abbrevs.clone(),
            record: Vec::new(),
            string_table: Vec::new(),
            ..*self
        }
    }

    /// Stops at the first error.
    fn write_batches<'i>(
        &mut self,
        next: &dyn Fn() -> Option<(usize, &'i [GlobalId])>,
    ) -> Vec<Written> {
        let (mut all, mut scratch) = (Vec::<Written>::new(), Scratch::new(self));
        while all.last().is_none_or(|last| last.bytes.is_ok())
            && let Some((batch, functions)) = next()
        {
            let start = self.stream.written().len();
            let outcome = self.write_functions(functions, &mut scratch);
            all.push(Written {
                batch,
                bytes: outcome.map(|()| start..self.stream.written().len()),
            });
        }
        all
    }
}
