//! Replaces and removes sections of an ELF object.
//!
//! Every section and symbol keeps its number, since sections of kinds that are not known here
//! refer to both. A removed section stays as a header with no name and no contents.

use object::elf::{FileHeader32, FileHeader64, SHF_ALLOC, SHF_EXCLUDE, SHT_NOBITS, SHT_PROGBITS};
use object::read::elf::{FileHeader, SectionHeader};
use object::{Endianness, FileKind, pod};

use crate::error::{Error, ErrorKind, Result};

/// A linker places a section by its own alignment, whatever its offset in an object.
const LARGEST_FILE_ALIGNMENT: u64 = 64;

/// The number of a section, and its new contents; `None` removes it.
pub(crate) type Edit = (usize, Option<Vec<u8>>);

pub(crate) fn rewrite(object: &[u8], edits: &[Edit]) -> Result<Vec<u8>> {
    let rewritten = match FileKind::parse(object) {
        Ok(FileKind::Elf32) => rewrite_32(object, edits),
        _ => rewrite_64(object, edits),
    };
    rewritten.ok_or_else(|| Error::new(ErrorKind::Parse, "the object file's sections are damaged"))
}

/// `object` has traits to read the headers of both widths, but none to change them.
macro_rules! rewriter {
    ($name:ident, $header:ty, $word:ty) => {
        fn $name(object: &[u8], edits: &[Edit]) -> Option<Vec<u8>> {
            let mut header = *<$header>::parse(object).ok()?;
            let endian = header.endian().ok().filter(|&endian| header.e_phnum(endian) == 0)?;
            let mut sections = header.section_headers(endian, object).ok()?.to_vec();
            let mut output = pod::bytes_of(&header).to_vec();
            // Sections that overlap would multiply.
            let mut unread = object.len();
            for (number, section) in sections.iter_mut().enumerate().skip(1) {
                let old = section.data(endian, object).ok()?;
                unread = unread.checked_sub(old.len())?;
                let edit = edits.iter().find(|edit| edit.0 == number).map(|edit| &edit.1);
                if let Some(None) = edit {
                    section.sh_name.set(endian, 0);
                    section.sh_type.set(endian, SHT_PROGBITS);
                    if section.sh_flags(endian) & <$word>::from(SHF_ALLOC) == 0 {
                        section.sh_flags.set(endian, SHF_EXCLUDE.into());
                    }
                }
                let alignment = u64::from(section.sh_addralign(endian));
                let alignment = alignment.clamp(1, LARGEST_FILE_ALIGNMENT) as usize;
                output.resize(output.len().next_multiple_of(alignment), 0);
                section.sh_offset.set(endian, output.len().try_into().ok()?);
                if section.sh_type(endian) != SHT_NOBITS {
                    let contents = edit.map_or(old, |new| new.as_deref().unwrap_or_default());
                    section.sh_size.set(endian, contents.len().try_into().ok()?);
                    output.extend(contents);
                }
            }
            output.resize(output.len().next_multiple_of(size_of::<$word>()), 0);
            header.e_shoff.set(endian, output.len().try_into().ok()?);
            output[..size_of_val(&header)].copy_from_slice(pod::bytes_of(&header));
            output.extend(pod::bytes_of_slice(&sections));
            Some(output)
        }
    };
}

rewriter!(rewrite_32, FileHeader32<Endianness>, u32);
rewriter!(rewrite_64, FileHeader64<Endianness>, u64);
