//! Tables of what each release of LLVM says of itself, made by the `ci/survey-*` scripts.
//!
//! A table is sorted text and is searched in place. A line is a name and then runs of releases:
//! `FIRST-LAST`, or `FIRST` if it goes on, and `*` if the name takes type suffixes in that run.

use std::cmp::Ordering;

use crate::translate::dialect::{Release, Span};

/// No older release could be asked.
pub const OLDEST_SURVEYED: Release = Release::number(3.8);

pub struct Table(pub &'static str);

/// The line of one name.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub name: &'static str,
    runs: &'static str,
}

/// Releases that agree about a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub span: Span,
    pub overloaded: bool,
}

impl Table {
    pub fn find(&self, wanted: &str) -> Option<Entry> {
        let mut lines = self.0;
        while !lines.is_empty() {
            let start = lines[..lines.len() / 2].rfind('\n').map_or(0, |newline| newline + 1);
            let (line, after) = lines[start..].split_once('\n')?;
            let (name, runs) = line.split_once(' ')?;
            match wanted.cmp(name) {
                Ordering::Less => lines = &lines[..start],
                Ordering::Equal => return Some(Entry { name, runs }),
                Ordering::Greater => lines = after,
            }
        }
        None
    }
}

impl Entry {
    /// Oldest first; there is at least one.
    pub fn runs(self) -> impl Iterator<Item = Run> {
        self.runs.split_ascii_whitespace().filter_map(parse_run)
    }

    pub fn run_at(self, release: Release) -> Option<Run> {
        self.runs().find(|run| run.span.contains(release))
    }
}

fn parse_run(text: &str) -> Option<Run> {
    let release = |number: &str| number.parse().ok().map(Release::number);
    let releases = text.trim_end_matches('*');
    let span = match releases.split_once('-') {
        Some((first, last)) => Span::since(release(first)?).until(release(last)?),
        None => Span::since(release(releases)?),
    };
    Some(Run { span, overloaded: releases.len() < text.len() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_both_tables_is_found_and_understood() {
        for text in [include_str!("intrinsics/known.txt"), include_str!("processors.txt")] {
            for line in text.lines() {
                let mut words = line.split(' ');
                let entry = Table(text).find(words.next().unwrap()).unwrap();
                assert_eq!(entry.runs().count(), words.count(), "{line}");
            }
            assert!(Table(text).find("no.such.name").is_none());
        }
    }
}
