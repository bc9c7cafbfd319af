//! Work on several files at once.

use std::path::PathBuf;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use crate::archives::is_archive;
use crate::failure::{Failure, Result};
use crate::progress::Progress;

/// What a main thread has.
const STACK_BYTES: usize = 8 << 20;
/// A larger archive is worth all the threads.
const SMALL_ARCHIVE_BYTES: u64 = 1 << 20;

/// Calls `work` with the index of each file, and gives the results in their order. Large archives
/// take turns, since the members of each are shared out among threads as well.
pub fn each<T: Send>(
    files: &[PathBuf],
    jobs: usize,
    quiet: bool,
    work: &(dyn Fn(usize, &Progress) -> T + Sync),
) -> Vec<T> {
    let sizes: Vec<_> = files.iter().map(|file| file.metadata().map_or(0, |it| it.len())).collect();
    let are_archives: Vec<_> = files.iter().map(|file| is_archive(file)).collect();
    let progress = Progress::new(sizes.iter().sum(), !quiet);
    let run = |index: usize| {
        let result = work(index, &progress);
        // An archive counts its members as they are done.
        progress.advance(if are_archives[index] { 0 } else { sizes[index] });
        (index, result)
    };
    let (in_turn, together): (Vec<_>, Vec<_>) = (0..files.len())
        .partition(|&index| are_archives[index] && sizes[index] > SMALL_ARCHIVE_BYTES);
    let threads = jobs.min(together.len());
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    let mut results: Vec<_> = match (threads > 1).then(|| builder.build()) {
        Some(Ok(pool)) => pool.install(|| together.into_par_iter().map(run).collect()),
        _ => together.into_iter().map(run).collect(),
    };
    results.extend(in_turn.into_iter().map(run));
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Tells of every failure, and not only of the first.
pub fn all_or_failure<T>(outcomes: Vec<Result<T>>) -> Result<Vec<T>> {
    if outcomes.iter().filter(|outcome| outcome.is_err()).count() < 2 {
        return outcomes.into_iter().collect();
    }
    for failure in outcomes.into_iter().filter_map(Result::err) {
        failure.report();
    }
    Err(Failure::Told)
}
