//! Every intrinsic of every release, as an id into the table that `ci/survey-intrinsics` generates.

mod forms;
mod history;
pub(crate) mod ids;
mod signature;
mod upgrades;

use std::fmt;

use super::patterns::is_among;
use super::table::{Entry, OLDEST_IN_TABLES, Table};
use super::{Release, Releases, releases};
pub(crate) use forms::{Extra, Neutral, Place};
pub(crate) use history::*;
pub(crate) use signature::{Class, Pattern, Signature};

const TEXT: &str = include_str!("table.txt");
static TABLE: Table = Table(TEXT);

/// How the names of intrinsics, and of LLVM's other own symbols, start.
pub(crate) const RESERVED_PREFIX: &str = "llvm.";

/// The releases between the two oldest in the table are taken to be like the older.
const LIKE_THE_OLDEST: Releases = releases!(3.2, 4);

/// An intrinsic that some release has, whatever its overloaded types.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Intrinsic(u32);

impl Intrinsic {
    /// Takes a name without `llvm.` and without type suffixes.
    pub fn named(name: &str) -> Option<Self> {
        TABLE.find(name.as_bytes()).map(Self)
    }

    /// Takes a whole symbol name, such as `llvm.smax.i32`.
    pub fn of_symbol(symbol: &[u8]) -> Option<Self> {
        let name = symbol.strip_prefix(RESERVED_PREFIX.as_bytes())?;
        if let Some(exact) = TABLE.find(name) {
            return Some(Self(exact));
        }
        for dot in (0..name.len().min(LONGEST_NAME)).rev() {
            if name[dot] == b'.'
                && starts_with_type(&name[dot + 1..])
                && let Some(stem) = TABLE.find(&name[..dot]).map(Self)
                && stem.entry().runs().any(|run| run.overloaded)
            {
                return Some(stem);
            }
        }
        None
    }

    /// Without `llvm.` and without type suffixes.
    pub fn name(self) -> &'static str {
        TABLE.name(self.0)
    }

    fn entry(self) -> Entry {
        TABLE.entry(self.0)
    }

    /// The releases that have it in the form that `source` uses.
    pub fn releases(self, source: Release) -> Releases {
        let entry = self.entry();
        let Some(oldest) = entry.runs().next() else { return Releases::ALWAYS };
        let mut releases = if ONE_MEANING_THROUGHOUT.contains(&self) {
            oldest.releases.until(self.newest_releases().last)
        } else {
            let begun = entry.runs().filter(|run| run.releases.first <= source);
            begun.last().unwrap_or(oldest).releases
        };
        if releases.first == OLDEST_IN_TABLES
            && let Some(earlier) = self.before_the_table()
        {
            releases.first = earlier.first;
        }
        if releases.last == OLDEST_IN_TABLES {
            releases.last = LIKE_THE_OLDEST.last;
        }
        releases
    }

    fn before_the_table(self) -> Option<Releases> {
        BEFORE_THE_TABLE.iter().find(|(_, list)| list.contains(&self)).map(|row| row.0)
    }

    /// The runs of releases that have this very name, as far as they lie within `releases`.
    pub fn runs_within(self, releases: Releases) -> impl Iterator<Item = Releases> {
        self.entry().runs().filter_map(move |run| {
            let first = if run.releases.first == OLDEST_IN_TABLES {
                Release::OLDEST
            } else {
                run.releases.first
            };
            let last = if run.releases.last == OLDEST_IN_TABLES {
                LIKE_THE_OLDEST.last
            } else {
                run.releases.last
            };
            let both = Releases::since(first.max(releases.first)).until(last.min(releases.last));
            (both.first <= both.last).then_some(both)
        })
    }

    /// The releases that have its latest form.
    pub fn newest_releases(self) -> Releases {
        self.entry().runs().last().map_or(Releases::ALWAYS, |run| run.releases)
    }

    /// Whether `reader` has it in the form of `source`, or upgrades that form as it reads.
    pub fn is_read_by(self, reader: Release, source: Release) -> bool {
        let releases = self.releases(source);
        releases.contains(reader) || reader > releases.last && self.is_upgraded_by(reader)
    }

    fn is_upgraded_by(self, reader: Release) -> bool {
        let name = self.name();
        let row = upgrades::UPGRADED.iter().find(|row| is_among(row.1, name));
        row.is_some_and(|row| row.0.contains(reader)) && !is_among(upgrades::NEVER_UPGRADED, name)
    }

    /// Whether a release has an intrinsic of this very name.
    pub fn exists_in(self, release: Release) -> bool {
        self.entry().run_at(in_table(release)).is_some()
            && self.before_the_table().is_none_or(|since| since.contains(release))
    }

    /// Whether the name takes type suffixes in a release.
    pub fn is_overloaded_in(self, release: Release) -> bool {
        self.entry().run_at(in_table(release)).is_some_and(|run| run.overloaded)
    }

    /// Each signature that it has had, newest first, with the release that brought it. `None` is
    /// one that could not be found out.
    pub fn signatures(self) -> impl Iterator<Item = (Release, Option<Signature>)> {
        self.entry().details().rev().map(|(release, text)| {
            let release = if release == OLDEST_IN_TABLES { Release::OLDEST } else { release };
            (release, Signature::parse(text))
        })
    }

    pub fn signature_in(self, release: Release) -> Option<Signature> {
        self.signatures().find(|(since, _)| *since <= release)?.1
    }

    /// The number of its parameters in a release.
    pub fn arity(self, release: Release) -> Option<usize> {
        Some(self.signature_in(release)?.params.len())
    }

    /// The parameters that must be constants in a release.
    pub fn immediates(self, release: Release) -> Vec<usize> {
        self.signature_in(release).map(|it| it.immediates).unwrap_or_default()
    }

    pub fn may_be_invoked(self) -> bool {
        INVOKED.split_ascii_whitespace().any(|start| self.name().starts_with(start))
    }

    /// The intrinsic under its latest name, by which expansions know it.
    pub fn newest_form(self) -> Self {
        match self.name().strip_prefix("experimental.vector.reduce.") {
            // Their first form ignores the start value under fast-math.
            Some("fadd" | "fmul") => self,
            Some(operation) => {
                let operation = operation.trim_start_matches("v2.");
                Self::named(&format!("vector.reduce.{operation}")).unwrap_or(self)
            }
            None => RENAMED.iter().find(|(old, _)| *old == self).map_or(self, |&(_, new)| new),
        }
    }
}

/// `llvm.` and the name.
impl fmt::Display for Intrinsic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{RESERVED_PREFIX}{}", self.name())
    }
}

impl fmt::Debug for Intrinsic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

const fn table_id(name: &str) -> Intrinsic {
    Intrinsic(Table(TEXT).find(name.as_bytes()).expect("the table has this intrinsic"))
}

/// Above that of any name in the table. It bounds the search for where the suffixes start.
const LONGEST_NAME: usize = 128;

fn in_table(release: Release) -> Release {
    if LIKE_THE_OLDEST.contains(release) { OLDEST_IN_TABLES } else { release }
}

/// Tells the suffixes of a known intrinsic from the longer name of an unknown one.
fn starts_with_type(suffix: &[u8]) -> bool {
    let sized = ["a", "bf", "f", "i", "nxv", "p", "ppcf", "v"];
    let named =
        ["f_", "s_", "sl_", "isVoid", "Metadata", "x86", "triscv", "taarch64", "tspirv", "tdx"];
    let has_size = |rest: &[u8]| rest.first().is_some_and(u8::is_ascii_digit);
    sized.iter().any(|start| suffix.strip_prefix(start.as_bytes()).is_some_and(has_size))
        || named.iter().any(|start| suffix.starts_with(start.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_split_from_its_type_suffixes() {
        let stem = |name: &str| Intrinsic::of_symbol(name.as_bytes()).map(Intrinsic::name);
        assert_eq!(stem("llvm.memcpy.p0.p0.i64"), Some("memcpy"));
        assert_eq!(stem("llvm.memcpy.inline.p0.p0.i64"), Some("memcpy.inline"));
        assert_eq!(stem("llvm.eh.return.i32"), Some("eh.return.i32"));
        assert_eq!(stem("llvm.ssa.copy.s_struct.pairs"), Some("ssa.copy"));
        assert_eq!(stem("llvm.memcpy.invented.p0"), None);
        assert_eq!(stem("llvm.trap.i32"), None);
        assert_eq!(stem("trap"), None);
    }

    #[test]
    fn every_signature_is_understood() {
        for word in TEXT.split_ascii_whitespace() {
            if let Some((_, text)) = word.split_once('=') {
                assert_eq!(Signature::parse(text).is_none(), text == "unknown", "{word}");
            }
        }
    }

    #[test]
    fn no_name_is_too_long_to_be_found() {
        assert!(TEXT.lines().all(|line| line.find(' ').unwrap() < LONGEST_NAME));
    }
}
