//! Which releases a text can be from.
//!
//! A construct rules out the releases before the one that brought it. Other signs only say which
//! releases would have printed the text so. People and generators mix those, so each counts only
//! if some release remains.

use crate::translate::catalog::{Field, NodeKind, Release, Releases, Triple, data_layouts};
use crate::translate::dialect::{Capability, Row};
use crate::translate::model::{FastSet, Module, TypeId, fitting_signatures};

pub(super) struct Evidence {
    oldest: Release,
    /// What rules out the release before that.
    newest_construct: &'static str,
    /// The first releases that would not have printed some part of the text.
    ends: Vec<Release>,
}

impl Evidence {
    pub fn new() -> Self {
        Self { oldest: Release::OLDEST, newest_construct: "", ends: Vec::new() }
    }

    #[inline]
    pub fn oldest(&self) -> Release {
        self.oldest
    }

    pub fn newest_construct(&self) -> &'static str {
        self.newest_construct
    }

    #[inline(always)]
    pub fn has(&mut self, row: impl Row) {
        self.is_within(row.releases(), row.description());
    }

    /// The text has the form that the row replaced.
    #[inline]
    pub fn predates(&mut self, row: impl Row) {
        self.ends_before(row.releases().first);
    }

    #[inline(always)]
    pub fn is_within(&mut self, releases: Releases, construct: &'static str) {
        if releases.first > self.oldest {
            (self.oldest, self.newest_construct) = (releases.first, construct);
        }
        self.is_printed_by(releases);
    }

    #[inline(always)]
    pub fn is_printed_by(&mut self, releases: Releases) {
        if releases.last < Release::NEWEST_READ
            && let Some(next) = releases.last.next()
        {
            self.ends_before(next);
        }
    }

    fn ends_before(&mut self, release: Release) {
        if !self.ends.contains(&release) {
            self.ends.push(release);
        }
    }

    /// Adds what the types, subprograms and intrinsics of a finished module tell.
    pub fn survey(&mut self, module: &Module) {
        let types = &module.types;
        // Every module has `token` in its table.
        for row in types
            .ids()
            .filter(|&id| id != TypeId::TOKEN)
            .filter_map(|id| Capability::of_type(&types[id]))
        {
            self.has(row);
        }
        let metadata = &module.metadata;
        let subprograms =
            metadata.ids().filter(|&id| metadata.kind_of(id) == Some(NodeKind::Subprogram));
        let lists: FastSet<_> = subprograms
            .filter_map(|id| metadata.field(id, Field::RetainedNodes).reference())
            .collect();
        for kind in lists
            .into_iter()
            .flat_map(|list| metadata.references(list))
            .filter_map(|node| metadata.kind_of(node))
        {
            self.is_within(kind.retained_in(), "a node that a subprogram retains");
        }
        for (_, global) in module.live_globals() {
            let (Some(intrinsic), Some(ty)) =
                (global.intrinsic(), types.as_function(global.value_type))
            else {
                continue;
            };
            let has_suffix = global.name().len() > intrinsic.to_string().len();
            let forms = fitting_signatures(types, intrinsic, ty);
            let fitting = forms
                .iter()
                .filter(|form| !form.is_exact || form.overloads.is_empty() != has_suffix);
            let runs = fitting.flat_map(|form| intrinsic.runs_within(form.releases));
            let whole = runs.reduce(|one, other| {
                Releases::since(one.first.min(other.first)).until(one.last.max(other.last))
            });
            if let Some(releases) = whole {
                self.is_within(releases, "one of its intrinsics");
            }
        }
    }

    pub fn releases(&self, module: &Module) -> Releases {
        let mut left: Vec<_> = Release::all().filter(|&release| release >= self.oldest).collect();
        let mut narrow = |fits: &dyn Fn(Release) -> bool| {
            let fitting: Vec<_> = left.iter().copied().filter(|&release| fits(release)).collect();
            if !fitting.is_empty() {
                left = fitting;
            }
        };
        let (triple, layout) = (Triple::new(&module.triple), &module.data_layout);
        if !layout.is_empty() {
            narrow(&|release| data_layouts::for_release(layout, &triple, release) == *layout);
        }
        for &end in &self.ends {
            narrow(&|release| release < end);
        }
        if self.oldest == Capability::OpaquePointers.releases().first {
            // That release prints them only when it is told to.
            narrow(&|release| release > self.oldest);
        }
        // The text may have been through another release since, so this comes last.
        if let Some(compiler) = compiler(module) {
            narrow(&|release| release == compiler);
        }
        let newest = Release::NEWEST_READ;
        Releases::since(*left.first().unwrap_or(&newest)).until(*left.last().unwrap_or(&newest))
    }
}

/// The release of the clang or flang that `!llvm.ident` names.
fn compiler(module: &Module) -> Option<Release> {
    let metadata = &module.metadata;
    let releases = metadata.named(b"llvm.ident").iter().filter_map(|&node| {
        let name = str::from_utf8(metadata.as_string(metadata.element(node, 0)?)?).ok()?;
        let (vendor, version) = name.split_once("lang version ")?;
        // Apple's numbers are its own.
        Release::of_version(version.split(' ').next()?).filter(|_| !vendor.contains("Apple"))
    });
    releases.max()
}
