//! A progress bar, which shows on a terminal once the work turns out to be long.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);

/// Counts bytes of input.
#[derive(Clone)]
pub struct Progress {
    bar: ProgressBar,
    is_wanted: bool,
}

impl Progress {
    pub fn new(total: u64, is_wanted: bool) -> Self {
        let style = ProgressStyle::with_template("converting {wide_bar} {percent:>3}%");
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear);
        Self { bar, is_wanted }
    }

    pub fn advance(&self, bytes: u64) {
        // It stays hidden if standard error is no terminal.
        if self.is_wanted && self.bar.is_hidden() && self.bar.elapsed() > PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(bytes);
    }

    /// What the library reports to, for an archive that counts as `size` bytes here.
    pub fn of_archive(&self, size: u64) -> impl Fn(u64, u64) + Send + Sync + 'static {
        let (progress, counted) = (self.clone(), AtomicU64::new(0));
        move |done, total| {
            let share = (size as f64 * done as f64 / total.max(1) as f64) as u64;
            let before = counted.fetch_max(share, Ordering::Relaxed);
            progress.advance(share.saturating_sub(before));
        }
    }
}
