//! The tables that the `ci/survey-*` scripts generate from each release of LLVM.
//!
//! A table is sorted text and is searched in place. A line is a name and then runs of releases:
//! `FIRST-LAST`, or `FIRST` if it goes on, and `*` if the name takes type suffixes in that run.
//! Any words after those are `RELEASE=DETAIL`, each of which holds until the next.

use super::{Release, Releases};

/// No older release could be asked.
pub const OLDEST_IN_TABLES: Release = Release::number(3.8);

pub struct Table(pub &'static str);

/// What follows a name on its line.
#[derive(Clone, Copy, Debug)]
pub struct Entry(&'static str);

/// Releases that agree about a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub releases: Releases,
    pub overloaded: bool,
}

impl Table {
    /// Where the line of a name starts. It is `const`, so that a misspelt name fails the build.
    pub const fn find(&self, wanted: &[u8]) -> Option<u32> {
        let text = self.0.as_bytes();
        let (mut low, mut high) = (0, text.len());
        while low < high {
            let mut start = low + (high - low) / 2;
            while start > low && text[start - 1] != b'\n' {
                start -= 1;
            }
            let mut same = 0;
            while same < wanted.len() && wanted[same] > b' ' && text[start + same] == wanted[same] {
                same += 1;
            }
            let next = text[start + same];
            if same == wanted.len() && next == b' ' {
                return Some(start as u32);
            }
            if same == wanted.len() || wanted[same] < next {
                high = start;
            } else {
                low = start + same + 1;
                while text[low - 1] != b'\n' {
                    low += 1;
                }
            }
        }
        None
    }

    pub fn name(&self, start: u32) -> &'static str {
        let rest = &self.0[start as usize..];
        &rest[..rest.bytes().take_while(|&byte| byte != b' ').count()]
    }

    pub fn entry(&self, start: u32) -> Entry {
        let rest = &self.0[start as usize + self.name(start).len()..];
        Entry(rest.split_once('\n').map_or(rest, |(line, _)| line))
    }
}

impl Entry {
    /// Oldest first; there is at least one.
    pub fn runs(self) -> impl Iterator<Item = Run> {
        self.0.split_ascii_whitespace().take_while(|word| !word.contains('=')).filter_map(parse_run)
    }

    /// Oldest first, each with the release from which it holds.
    pub fn details(self) -> impl DoubleEndedIterator<Item = (Release, &'static str)> {
        self.0.split_ascii_whitespace().filter_map(|word| {
            let (release, detail) = word.split_once('=')?;
            Some((Release::number(release.parse().ok()?), detail))
        })
    }

    pub fn run_at(self, release: Release) -> Option<Run> {
        self.runs().find(|run| run.releases.contains(release))
    }
}

fn parse_run(text: &str) -> Option<Run> {
    let release = |number: &str| number.parse().ok().map(Release::number);
    let range = text.trim_end_matches('*');
    let releases = match range.split_once('-') {
        Some((first, last)) => Releases::since(release(first)?).until(release(last)?),
        None => Releases::since(release(range)?),
    };
    Some(Run { releases, overloaded: range.len() < text.len() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_both_tables_is_found_and_understood() {
        for text in [include_str!("intrinsics/table.txt"), include_str!("processors.txt")] {
            for line in text.lines() {
                let mut words = line.split(' ');
                let start = Table(text).find(words.next().unwrap().as_bytes()).unwrap();
                let entry = Table(text).entry(start);
                assert_eq!(entry.runs().count() + entry.details().count(), words.count(), "{line}");
            }
            assert!(Table(text).find(b"no.such.name").is_none());
        }
    }
}
