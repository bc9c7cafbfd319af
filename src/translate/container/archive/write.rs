//! Writes an archive with its index, and no dates or owners.
//!
//! `ar_archive_writer` needs all members in memory at once, and their names in UTF-8. Here only
//! their sizes and symbols are known beforehand.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use object::archive::MAGIC;

use super::{HEADER_BYTES, Style};

/// ld64 maps members in place.
const BSD_ALIGNMENT: u64 = 8;
const SHORT_NAME_BYTES: usize = 16;
/// COFF's second index numbers members in 16 bits.
const MOST_COFF_MEMBERS: usize = 0xfffe;

pub(crate) struct NewMember<'a> {
    pub name: &'a [u8],
    pub size: u64,
    pub symbols: &'a [Vec<u8>],
}

/// `contents` writes the member with an index.
pub(crate) fn write(
    style: Style,
    members: &[NewMember],
    output: &mut dyn Write,
    contents: &mut dyn FnMut(usize, &mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut plan = Plan::new(style, members, size_of::<u32>());
    let is_wide = plan.offsets.last().is_some_and(|&last| last > u32::MAX.into());
    if is_wide || style == Style::Coff && members.len() > MOST_COFF_MEMBERS {
        let style = if style == Style::Coff { Style::Gnu } else { style };
        plan = Plan::new(style, members, if is_wide { size_of::<u64>() } else { plan.word });
    }
    output.write_all(&plan.start())?;
    for (index, (member, header)) in members.iter().zip(&plan.headers).enumerate() {
        output.write_all(header)?;
        contents(index, output)?;
        output.write_all(&b"\n"[..(member.size % 2) as usize])?;
    }
    Ok(())
}

struct Plan<'a> {
    style: Style,
    members: &'a [NewMember<'a>],
    /// The bytes of a number in the index.
    word: usize,
    long_names: Vec<u8>,
    headers: Vec<Vec<u8>>,
    /// Of the headers.
    offsets: Vec<u64>,
}

impl<'a> Plan<'a> {
    fn new(style: Style, members: &'a [NewMember<'a>], word: usize) -> Self {
        let (long_names, headers, offsets) = (Vec::new(), Vec::new(), Vec::new());
        let mut plan = Self { style, members, word, long_names, headers, offsets };
        let (mut offset, mut namesakes) = (0, HashMap::new());
        for member in members {
            let header = if style == Style::Bsd {
                // Darwin's debuggers tell members of one name apart by their dates.
                let date = namesakes.entry(member.name).and_modify(|date| *date += 1).or_insert(0);
                bsd_header(member.name, *date, member.size, offset)
            } else {
                header(&plan.name_field(member.name), 0, member.size)
            };
            plan.offsets.push(offset);
            offset += header.len() as u64 + member.size.next_multiple_of(2);
            plan.headers.push(header);
        }
        // The length of the start does not depend on the offsets in it.
        let start = plan.start().len() as u64;
        for offset in &mut plan.offsets {
            *offset += start;
        }
        plan
    }

    fn name_field(&mut self, name: &[u8]) -> Vec<u8> {
        if (1..SHORT_NAME_BYTES).contains(&name.len()) && !name.contains(&b'/') {
            return [name, b"/"].concat();
        }
        let field = format!("/{}", self.long_names.len());
        self.long_names.extend(name);
        self.long_names.extend(if self.style == Style::Coff { &b"\0"[..] } else { b"/\n" });
        field.into_bytes()
    }

    /// All that comes before the first member.
    fn start(&self) -> Vec<u8> {
        let mut start = MAGIC.to_vec();
        let is_wide = self.word == size_of::<u64>();
        if self.style == Style::Bsd {
            let name: &[u8] = if is_wide { b"__.SYMDEF_64" } else { b"__.SYMDEF" };
            let index = self.bsd_index();
            return [start, bsd_header(name, 0, index.len() as u64, 0), index].concat();
        }
        let mut add = |name: &[u8], mut contents: Vec<u8>, filler| {
            contents.resize(contents.len().next_multiple_of(2), filler);
            start.extend(header(name, 0, contents.len() as u64));
            start.extend(contents);
        };
        if !self.members.is_empty() {
            add(if is_wide { b"/SYM64/" } else { b"/" }, self.gnu_index(), 0);
            if self.style == Style::Coff {
                add(b"/", self.coff_index(), 0);
            }
        }
        if !self.long_names.is_empty() {
            add(b"//", self.long_names.clone(), b'\n');
        }
        start
    }

    /// Each with the index of its member.
    fn symbols(&self) -> impl Iterator<Item = (&[u8], usize)> {
        let members = self.members.iter().enumerate();
        members
            .flat_map(|(index, member)| member.symbols.iter().map(move |name| (&name[..], index)))
    }

    fn gnu_index(&self) -> Vec<u8> {
        let offsets = self.symbols().map(|(_, member)| self.offsets[member]);
        let mut index = Vec::new();
        for number in [self.symbols().count() as u64].into_iter().chain(offsets) {
            index.extend(&number.to_be_bytes()[size_of::<u64>() - self.word..]);
        }
        index.extend(terminated(self.symbols().map(|(name, _)| name)));
        index
    }

    fn bsd_index(&self) -> Vec<u8> {
        let mut names = terminated(self.symbols().map(|(name, _)| name));
        names.resize(names.len().next_multiple_of(BSD_ALIGNMENT as usize), 0);
        let mut numbers = vec![(2 * self.word * self.symbols().count()) as u64];
        let mut name_offset = 0;
        for (name, member) in self.symbols() {
            numbers.extend([name_offset, self.offsets[member]]);
            name_offset += name.len() as u64 + 1;
        }
        numbers.push(names.len() as u64);
        let bytes = |number: u64| number.to_le_bytes().into_iter().take(self.word);
        numbers.into_iter().flat_map(bytes).chain(names).collect()
    }

    /// Sorted by name, with the first member that has each.
    fn coff_index(&self) -> Vec<u8> {
        let mut sorted = BTreeMap::new();
        for (name, member) in self.symbols() {
            sorted.entry(name).or_insert((member + 1) as u16);
        }
        let mut index = (self.offsets.len() as u32).to_le_bytes().to_vec();
        index.extend(self.offsets.iter().flat_map(|&offset| (offset as u32).to_le_bytes()));
        index.extend((sorted.len() as u32).to_le_bytes());
        index.extend(sorted.values().flat_map(|member| member.to_le_bytes()));
        index.extend(terminated(sorted.into_keys()));
        index
    }
}

fn terminated<'a>(names: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    names.flat_map(|name| name.iter().copied().chain([0])).collect()
}

fn header(name_field: &[u8], date: u64, size: u64) -> Vec<u8> {
    let mut header = name_field.to_vec();
    header.resize(SHORT_NAME_BYTES, b' ');
    header.extend(format!("{date:<12}{0:<6}{0:<6}{1:<8o}{size:<10}`\n", 0, 0o644).bytes());
    header
}

/// The name follows it, padded so that the contents are aligned.
fn bsd_header(name: &[u8], date: u64, size: u64, offset: u64) -> Vec<u8> {
    let name_start = offset + HEADER_BYTES;
    let padded = (name_start + name.len() as u64).next_multiple_of(BSD_ALIGNMENT) - name_start;
    let mut header = header(format!("#1/{padded}").as_bytes(), date, padded + size);
    header.extend(name);
    header.resize((HEADER_BYTES + padded) as usize, 0);
    header
}
