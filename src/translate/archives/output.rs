//! An archive whose members are converted, and wait to be written.

use std::fmt;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use super::MemberReport;
use crate::translate::container::archive::{self, Archive, NewMember};
use crate::translate::report::Report;

/// A converted archive. It reads the members that did not change from the input again, as it is
/// written, and keeps the others in a temporary file unless they are few.
pub struct ArchiveOutput<'a> {
    pub(super) input: Archive<'a>,
    pub(super) spool: SpooledTempFile,
    pub(super) stored: Vec<Stored>,
    pub(super) members: Vec<MemberReport>,
    pub(super) report: Report,
}

/// What is needed to write a member.
pub(super) struct Stored {
    /// `None` if it is as in the input.
    pub offset_in_spool: Option<u64>,
    pub size: u64,
    pub symbols: Vec<Vec<u8>>,
}

impl ArchiveOutput<'_> {
    /// What became of each member, in their order.
    pub fn members(&self) -> &[MemberReport] {
        &self.members
    }

    /// What they lost together.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Writes the archive, in the style of the input, with a new index of symbols.
    pub fn write_to(&mut self, mut output: impl Write) -> io::Result<()> {
        self.write(&mut output)
    }

    fn write(&mut self, output: &mut dyn Write) -> io::Result<()> {
        let Self { input, spool, stored, .. } = self;
        let members: Vec<_> = (stored.iter().enumerate())
            .map(|(index, Stored { size, symbols, .. })| NewMember {
                name: input.name_in_output(index),
                size: *size,
                symbols,
            })
            .collect();
        let mut contents = |index: usize, output: &mut dyn Write| {
            let Some(offset) = stored[index].offset_in_spool else {
                let bytes = input.contents(index);
                return output.write_all(&bytes.map_err(|it| io::Error::other(it.message()))?);
            };
            spool.seek(SeekFrom::Start(offset))?;
            io::copy(&mut Read::by_ref(spool).take(stored[index].size), output).map(drop)
        };
        let mut output = BufWriter::with_capacity(1 << 16, output);
        archive::write(input.style, &members, &mut output, &mut contents)?;
        output.flush()
    }
}

impl fmt::Debug for ArchiveOutput<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ArchiveOutput").field("members", &self.members).finish_non_exhaustive()
    }
}
