//! Converts one member of an archive, or an object by itself.

use std::fmt;

use super::{ArchiveOptions, Embedded, MemberInfo};
use crate::error::{ErrorKind, Result};
use crate::translate::bitcode::read::{FileInfo, is_bitcode};
use crate::translate::container::elf;
use crate::translate::container::objects::{self, Object};
use crate::translate::files;
use crate::translate::options::Options;
use crate::translate::report::{LossClass, Output, Report};

/// What was done to a member. `Display` gives names such as `embedded-removed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum MemberAction {
    /// It is bitcode, and was converted.
    Converted,
    /// The bitcode in it was converted.
    EmbeddedConverted,
    /// The bitcode in it was removed.
    EmbeddedRemoved,
    /// The bitcode in it is as it was, since the object is Mach-O or COFF.
    EmbeddedKept,
    /// It has no bitcode, or none that needs converting.
    Unchanged,
}

impl fmt::Display for MemberAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Converted => "converted",
            Self::EmbeddedConverted => "embedded-converted",
            Self::EmbeddedRemoved => "embedded-removed",
            Self::EmbeddedKept => "embedded-kept",
            Self::Unchanged => "unchanged",
        })
    }
}

/// What became of a member of an archive, or of an object by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberReport {
    pub(super) input: MemberInfo,
    action: MemberAction,
    report: Report,
}

impl MemberReport {
    /// What it was before.
    pub fn input(&self) -> &MemberInfo {
        &self.input
    }

    /// What was done to it.
    pub fn action(&self) -> MemberAction {
        self.action
    }

    /// What it lost.
    pub fn report(&self) -> &Report {
        &self.report
    }
}

/// Gives no bytes if they stay as they are.
pub(super) fn convert(
    bytes: &[u8],
    options: &ArchiveOptions,
) -> Result<(Option<Vec<u8>>, MemberReport)> {
    let input = MemberInfo::of(bytes)?;
    // Every linker reads what is older than LLVM 5.
    let stays = input.bitcode().is_some_and(|file| !FileInfo::is_convertible(file))
        || options.only_newer && !input.is_too_new_for(options.modules.dialect);
    let mut member =
        MemberReport { input, action: MemberAction::Unchanged, report: Report::default() };
    if stays {
        return Ok((None, member));
    }
    if is_bitcode(bytes) {
        let Output { bytes, report } = convert_bitcode(bytes, &options.modules)?;
        return Ok((
            Some(bytes),
            MemberReport { action: MemberAction::Converted, report, ..member },
        ));
    }
    let Some(object) = Object::parse(bytes)? else { return Ok((None, member)) };
    let mut edits = Vec::new();
    for embedded in object.embedded()? {
        let action = if object.is_elf() {
            let new = convert_embedded(&embedded, options, &mut member.report)?;
            let is_removed = new.is_none();
            edits.push((embedded.section, new));
            if is_removed { MemberAction::EmbeddedRemoved } else { MemberAction::EmbeddedConverted }
        } else {
            MemberAction::EmbeddedKept
        };
        member.action = member.action.min(action);
    }
    if member.action == MemberAction::EmbeddedRemoved {
        edits.extend(object.command_section().map(|section| (section, None)));
    }
    options.modules.check_losses(&member.report)?;
    let new = (!edits.is_empty()).then(|| elf::rewrite(bytes, &edits)).transpose()?;
    Ok((new, member))
}

fn convert_bitcode(bitcode: &[u8], options: &Options) -> Result<Output> {
    files::convert(bitcode, options, &mut |_, _| Ok(()))
}

/// Gives nothing if it is to be removed.
fn convert_embedded(
    embedded: &objects::Embedded,
    options: &ArchiveOptions,
    report: &mut Report,
) -> Result<Option<Vec<u8>>> {
    let dialect = options.modules.dialect;
    let is_used = dialect.profile().has_linker
        && embedded.used_by.is_some_and(|releases| releases.contains(dialect.release()));
    let is_auto = options.embedded == Embedded::Auto;
    if options.embedded == Embedded::Remove || is_auto && !is_used || !is_bitcode(embedded.bytes) {
        return Ok(None);
    }
    match convert_bitcode(embedded.bytes, &options.modules) {
        Ok(output) => {
            report.merge(output.report());
            Ok(Some(output.into_bytes()))
        }
        Err(error) if is_auto && error.kind() == ErrorKind::Unsupported => {
            let cause = error.message().lines().next().unwrap_or_default();
            report.add(LossClass::Hint, format!("embedded bitcode: {cause}"), 1);
            Ok(None)
        }
        Err(error) => Err(error.context("in its embedded bitcode")),
    }
}
