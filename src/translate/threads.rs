//! Shares work among threads. No result depends on how it is shared.

use std::sync::{Barrier, Mutex, PoisonError};
use std::thread::{Builder, scope};

/// How many threads may work at once, the caller's among them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threads {
    count: usize,
    /// With less input for each, starting them takes longer than they save.
    least_bytes: usize,
    stack_bytes: usize,
}

impl Default for Threads {
    fn default() -> Self {
        Self::at_most(1)
    }
}

/// A job with its type erased, so that the code that starts threads is compiled once.
pub(crate) type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

impl Threads {
    pub fn at_most(count: usize) -> Self {
        /// Each copies some of the module's tables, and more would gain little.
        const MOST: usize = 8;
        Self { count: count.clamp(1, MOST), least_bytes: 128 << 10, stack_bytes: 2 << 20 }
    }

    /// Each converts whole modules, and has the stack of a main thread.
    #[cfg(feature = "archives")]
    pub fn for_modules(count: usize) -> Self {
        Self { count: count.max(1), least_bytes: 1, stack_bytes: 8 << 20 }
    }

    /// However small the input is.
    #[cfg(feature = "unstable-internals")]
    pub fn exactly(count: usize) -> Self {
        Self { least_bytes: 1, ..Self::at_most(count) }
    }

    /// Those that an input of this size can keep busy.
    pub fn for_input(self, bytes: usize) -> Self {
        Self { count: self.count.min(bytes / self.least_bytes).max(1), ..self }
    }

    pub fn count(self) -> usize {
        self.count
    }

    /// How many of so many items a thread takes from a [`Queue`] at once.
    pub fn batch(self, items: usize) -> usize {
        const BATCHES_FOR_EACH: usize = 64;
        1 + if self.count == 1 { items } else { items / (self.count * BATCHES_FOR_EACH) }
    }

    /// Starts the jobs in order, the first on the caller's thread, and waits for all of them.
    pub fn run(self, jobs: Vec<Job>) {
        let helpers = self.count.min(jobs.len()).saturating_sub(1);
        let jobs = Queue::new(jobs.into_iter());
        let work = || std::iter::from_fn(|| jobs.front()).for_each(|job| job());
        let first = jobs.front();
        // Linux often queues a new thread behind its parent, but wakes a thread on an idle core. So
        // one of the two waits for the other.
        let started = Barrier::new(2);
        let help = || {
            started.wait();
            work();
        };
        scope(|scope| {
            for _ in 0..helpers {
                // If the system has no thread to give, the others do its part.
                if Builder::new().stack_size(self.stack_bytes).spawn_scoped(scope, help).is_ok() {
                    started.wait();
                }
            }
            if let Some(first) = first {
                first();
            }
            work();
        });
    }

    /// Gives the results in the order of the items.
    pub fn map<T: Send, R: Send>(self, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
        let (mut jobs, work): (Vec<Job>, _) = (Vec::new(), &work);
        for (item, result) in items.into_iter().zip(&mut results) {
            jobs.push(Box::new(move || *result = Some(work(item))));
        }
        self.run(jobs);
        results.into_iter().flatten().collect()
    }
}

/// Items that threads take as they become free.
pub(crate) struct Queue<I>(Mutex<I>);

impl<I: DoubleEndedIterator> Queue<I> {
    pub fn new(items: I) -> Self {
        Self(Mutex::new(items))
    }

    pub fn front(&self) -> Option<I::Item> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).next()
    }

    pub fn back(&self) -> Option<I::Item> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).next_back()
    }
}
