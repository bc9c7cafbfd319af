//! Lists an archive's members, and fetches each when it is wanted.

use std::collections::HashMap;
use std::io::{Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use object::archive::{Header, MAGIC};
use object::read::archive::{ArchiveFile, ArchiveKind};
use object::read::{ReadCache, ReadRef};

use super::{HEADER_BYTES, Style, ThinFolder, unreadable};
use crate::error::{Error, ErrorKind, Result, fail};
use crate::translate::container::is_archive;
use crate::translate::model::limits::MAX_INPUT_BYTES;

const LONGEST_NAME: usize = 1 << 12;

pub(crate) trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

pub(crate) struct Archive<'a> {
    source: Mutex<Box<dyn Source + 'a>>,
    thin: Option<ThinFolder>,
    pub style: Style,
    pub members: Vec<Member>,
}

pub(crate) struct Member {
    /// In a thin archive, a path.
    pub name: Vec<u8>,
    offset: u64,
    pub size: u64,
    /// What the archive's own index has for it.
    pub indexed: Vec<Vec<u8>>,
}

type Parsed<'d, 's, 'a> = ArchiveFile<'d, &'d ReadCache<&'s mut (dyn Source + 'a)>>;

impl<'a> Archive<'a> {
    pub fn open(mut source: Box<dyn Source + 'a>, folder: Option<&ThinFolder>) -> Result<Self> {
        let length = source.seek(SeekFrom::End(0)).map_err(unreadable)?;
        let cache = ReadCache::new(&mut *source);
        if !cache.read_bytes_at(0, MAGIC.len() as u64).is_ok_and(is_archive) {
            fail!(Parse, "the input is not an archive");
        }
        let file = ArchiveFile::parse(&cache).map_err(damaged)?;
        let first = cache.read_at::<Header>(MAGIC.len() as u64).map(|header| header.name);
        let style = match file.kind() {
            ArchiveKind::AixBig => fail!(Unsupported, "AIX's big archives are not supported"),
            ArchiveKind::Coff if has_arm64ec_index(&cache) => {
                fail!(Unsupported, "archives with an index for Arm64EC are not supported")
            }
            ArchiveKind::Coff => Style::Coff,
            ArchiveKind::Bsd | ArchiveKind::Bsd64 => Style::Bsd,
            // With no index, only the names tell.
            _ if first.is_ok_and(|name| name.starts_with(b"#1/") || !name.contains(&b'/')) => {
                Style::Bsd
            }
            _ => Style::Gnu,
        };
        let thin = folder.filter(|_| file.is_thin()).cloned();
        if file.is_thin() && thin.is_none() {
            fail!(
                InvalidArgument,
                "this is a thin archive, whose members are files of their own; give a `ThinFolder`"
            );
        }
        let members = list(&file, length)?;
        Ok(Self { source: Mutex::new(source), thin, style, members })
    }

    /// A thin archive has paths, where a regular one has only their last parts.
    pub fn name_in_output(&self, index: usize) -> &[u8] {
        let name = &self.members[index].name[..];
        match self.thin {
            Some(_) => name.rsplit(|&byte| byte == b'/').next().unwrap_or(name),
            None => name,
        }
    }

    pub fn is_thin(&self) -> bool {
        self.thin.is_some()
    }

    pub fn contents(&self, index: usize) -> Result<Vec<u8>> {
        let member = &self.members[index];
        if let Some(folder) = &self.thin {
            let mut file = folder.open(&member.name)?;
            let size = file.metadata().map_err(unreadable)?.len();
            return read_exactly(&mut file, size);
        }
        let mut source = self.source.lock().unwrap_or_else(PoisonError::into_inner);
        source.seek(SeekFrom::Start(member.offset)).map_err(unreadable)?;
        read_exactly(&mut *source, member.size)
    }
}

fn list(file: &Parsed, length: u64) -> Result<Vec<Member>> {
    let (mut members, mut places) = (Vec::<Member>::new(), HashMap::new());
    for member in file.members() {
        let member = member.map_err(|error| match members.last() {
            Some(last) => damaged(format_args!("after `{}`: {error}", last.name.escape_ascii())),
            None => damaged(error),
        })?;
        let (name, (offset, size)) = (member.name(), member.file_range());
        if name.len() > LONGEST_NAME {
            fail!(LimitExceeded, "a member's name is longer than {LONGEST_NAME} bytes");
        }
        let end = offset.saturating_add(size);
        if !member.is_thin() && end > length {
            fail!(
                Parse,
                "the archive is truncated: it ends at byte {length}, but its member `{}` needs {end}",
                name.escape_ascii()
            );
        }
        places.insert((offset, name), members.len());
        members.push(Member { name: name.to_vec(), offset, size, indexed: Vec::new() });
    }
    // Entries may share one long name.
    let mut room = length.saturating_mul(4);
    for symbol in file.symbols().map_err(damaged)?.into_iter().flatten() {
        let symbol = symbol.map_err(damaged)?;
        if symbol.offset().0.saturating_add(HEADER_BYTES) > length {
            fail!(
                Parse,
                "the archive is truncated: it ends at byte {length}, but its index has a member at {}",
                symbol.offset().0
            );
        }
        room = room.checked_sub(symbol.name().len() as u64).ok_or_else(|| damaged("its index"))?;
        let member = file.member(symbol.offset()).ok();
        if let Some(&place) = member.and_then(|it| places.get(&(it.file_range().0, it.name()))) {
            members[place].indexed.push(symbol.name().to_vec());
        }
    }
    Ok(members)
}

/// It follows the two other indexes and the long names, and `object` passes over it.
fn has_arm64ec_index<'d>(data: impl ReadRef<'d>) -> bool {
    let mut offset = MAGIC.len() as u64;
    for _ in 0..4 {
        let Ok(header) = data.read::<Header>(&mut offset) else { break };
        if header.name.starts_with(b"/<ECSYMBOLS>/") {
            return true;
        }
        let size = str::from_utf8(&header.size).ok().and_then(|it| it.trim().parse::<u64>().ok());
        offset += size.unwrap_or(0).next_multiple_of(2);
    }
    false
}

fn read_exactly(source: &mut dyn Read, size: u64) -> Result<Vec<u8>> {
    if size > MAX_INPUT_BYTES as u64 {
        fail!(LimitExceeded, "it has {size} bytes, and the limit is {MAX_INPUT_BYTES}");
    }
    let mut bytes = vec![0; size as usize];
    source.read_exact(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Parse, format!("the archive is damaged or truncated: {cause}"))
}
