//! Archives and objects as inputs, and what is said of their members.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use llvm_compat::translate::{
    self, ArchiveOptions, ArchiveOutput, MemberAction, MemberInfo, MemberReport, ThinFolder,
};
use serde_json::{Value, json};

use crate::failure::{Failure, Result, describe};
use crate::input::{Input, is_standard_stream};
use crate::losses;
use crate::output::folder_of;
use crate::progress::Progress;

pub enum Opened {
    Archive(Archive),
    Whole(Input),
}

/// It is read a member at a time.
pub struct Archive {
    name: String,
    source: Box<dyn Source>,
    size: u64,
    thin_folder: ThinFolder,
}

trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

/// The first bytes of a regular file. Nothing is taken from a pipe.
pub fn start_of(path: &Path) -> Option<[u8; 8]> {
    let mut start = [0; 8];
    let mut file = (!is_standard_stream(path) && path.is_file()).then(|| File::open(path))?.ok()?;
    file.read_exact(&mut start).ok().map(|()| start)
}

pub fn is_archive(path: &Path) -> bool {
    start_of(path).is_some_and(|start| translate::is_archive(&start))
}

impl Opened {
    pub fn open(path: &Path, thin_root: Option<&Path>) -> Result<Self> {
        let thin_folder = || {
            let folder = folder_of(path);
            let root = thin_root.map_or_else(|| default_thin_root(folder), Path::to_owned);
            ThinFolder::new(folder).within(root)
        };
        let (name, source, size): (_, Box<dyn Source>, _) = if is_archive(path) {
            let name = path.display().to_string();
            let file = File::open(path).map_err(|error| Failure::about(&name, describe(&error)))?;
            let size = file.metadata().map_or(0, |it| it.len());
            (name, Box::new(file), size)
        } else {
            let input = Input::read(path)?;
            if !translate::is_archive(&input.bytes) {
                return Ok(Self::Whole(input));
            }
            (input.name, Box::new(Cursor::new(input.bytes)), 0)
        };
        Ok(Self::Archive(Archive { name, source, size, thin_folder: thin_folder() }))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Archive(Archive { name, .. }) | Self::Whole(Input { name, .. }) => name,
        }
    }
}

/// A build runs in a folder that holds both its libraries and their objects.
fn default_thin_root(folder: &Path) -> PathBuf {
    let [inner, here] = [folder, Path::new(".")].map(|path| path.canonicalize().ok());
    let is_within =
        inner.zip(here).is_some_and(|(it, here)| it.starts_with(&here) && here.parent().is_some());
    if is_within { ".".into() } else { folder.to_owned() }
}

impl Archive {
    pub fn inspect(self) -> Result<Vec<MemberInfo>> {
        translate::inspect_archive(self.source, Some(&self.thin_folder))
            .map_err(|error| Failure::about(&self.name, error.message()))
    }

    pub fn convert(
        self,
        options: ArchiveOptions,
        threads: usize,
        progress: &Progress,
    ) -> Result<ArchiveOutput<'static>> {
        let options = options.thin_folder(self.thin_folder).threads(threads);
        translate::convert_archive(self.source, options.progress(progress.of_archive(self.size)))
            .map_err(|error| Failure::about(&self.name, error.message()))
    }
}

pub fn kind_of(member: &MemberInfo) -> &'static str {
    match (member.bitcode().is_some(), member.has_machine_code()) {
        (true, false) => "bitcode",
        (true, true) => "embedded-bitcode",
        (false, true) => "machine-code",
        (false, false) => "other",
    }
}

pub fn as_json(member: &MemberReport) -> Value {
    json!({
        "name": String::from_utf8_lossy(member.input().name()),
        "kind": kind_of(member.input()),
        "producer": member.input().bitcode().and_then(|file| file.producer()),
        "action": member.action().to_string(),
        "losses": losses::as_json(member.report()),
    })
}

/// A line that counts what was done, which `verbose` follows with a line for each member.
pub fn messages(members: &[MemberReport], name: &str, verbose: bool) -> Vec<String> {
    let mut counts = BTreeMap::new();
    for member in members {
        *counts.entry(member.action()).or_insert(0) += 1;
    }
    let mut messages = Vec::new();
    if let [only] = members
        && only.input().name().is_empty()
    {
        messages.push(format!("{name}: {}", in_words(only.action())));
    } else if !members.is_empty() {
        let parts: Vec<_> =
            counts.iter().map(|(&action, count)| format!("{count} {}", in_words(action))).collect();
        let mut line = format!("{name}: members: {}", parts.join(", "));
        for member in members.iter().filter(|it| verbose && it.action() != MemberAction::Unchanged)
        {
            let name = String::from_utf8_lossy(member.input().name());
            line += &format!("\n  {}: {}", name.escape_debug(), in_words(member.action()));
        }
        messages.push(line);
    }
    if counts.contains_key(&MemberAction::EmbeddedKept) {
        messages.push(format!(
            "warning: {name}: bitcode that is embedded in Mach-O or COFF is not converted; lld does \
             not read it"
        ));
    }
    messages
}

fn in_words(action: MemberAction) -> &'static str {
    match action {
        MemberAction::Converted => "converted",
        MemberAction::EmbeddedConverted => "with embedded bitcode converted",
        MemberAction::EmbeddedRemoved => "with embedded bitcode removed",
        MemberAction::EmbeddedKept => "with embedded bitcode kept",
        _ => "unchanged",
    }
}
