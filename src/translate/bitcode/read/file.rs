//! The outside of a bitcode file: its wrapper, and the blocks beside its modules.

use std::ops::Range;

use super::fields::{Fields, damaged, string_of};
use crate::error::{Error, ErrorKind, Result, fail};
use crate::translate::bitcode::records::MAGIC;
use crate::translate::bitcode::records::codes::{block, single};
use crate::translate::bitcode::stream::{BitReader, Entry, Operands};
use crate::translate::catalog::{Release, apple};
use crate::translate::container::{Foreign, wrapper};
use crate::translate::model::{limits, little_endian};

/// The two words that open a block, and the one that ends it.
const SMALLEST_BLOCK_BITS: usize = 96;
const NEWEST_READ: u32 = Release::NEWEST_READ.major_number();

/// Zig 0.12 writes for LLVM 17, and each later one for the next.
const ZIG_MINOR_TO_RELEASE: u32 = 5;

/// Whether the bytes start as bitcode does, wrapped or not.
pub(crate) fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC) || bytes.starts_with(&wrapper::MAGIC)
}

/// Accepts bitcode and what may be IR text, and names anything else.
pub(crate) fn check_kind(bytes: &[u8]) -> Result<()> {
    if is_bitcode(bytes) {
        return Ok(());
    }
    if !bytes.is_empty() && MAGIC.starts_with(bytes) {
        return Err(truncated(bytes.len(), MAGIC.len()));
    }
    match Foreign::of(bytes) {
        Foreign::Named(name) => fail!(Parse, "the input is {name}"),
        Foreign::IrText | Foreign::OtherText => Ok(()),
    }
}

pub(super) struct Container<'a> {
    pub origin: Origin,
    /// Has just announced the module's block.
    pub module: BitReader<'a>,
    pub string_table: Option<&'a [u8]>,
    /// That of the file.
    pub len: usize,
}

/// Where bitcode comes from and where it stands in its file, as messages need it.
#[derive(Default)]
pub(super) struct Origin {
    pub producer: Option<String>,
    offset: usize,
}

impl Origin {
    /// The major release that the producer's name stands for.
    pub fn release(&self) -> Option<u32> {
        let producer = self.producer.as_deref()?;
        let number =
            |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok();
        if let Some(build) = producer.strip_prefix("APPLE_1_").and_then(number) {
            return apple::release_of_build(build);
        }
        if let Some(minor) = producer.strip_prefix("zig 0.").and_then(number) {
            return minor.checked_add(ZIG_MINOR_TO_RELEASE);
        }
        producer.strip_prefix("LLVM").and_then(number)
    }

    /// Adds the position to an error from reading `stream`.
    pub fn locate(&self, error: Error, stream: &BitReader) -> Error {
        let byte = self.offset + stream.position() / 8;
        let error = error.at_byte(byte as u64);
        match (error.kind(), self.release()) {
            (ErrorKind::Parse, Some(release)) if release > NEWEST_READ => {
                let message = format!(
                    "the bitcode is from LLVM {release}, and the newest that is read is {NEWEST_READ}; at byte {byte}: {}",
                    error.message()
                );
                error.with_kind(ErrorKind::Unsupported).with_message(message)
            }
            (ErrorKind::Parse, _) => error.context(format_args!("damaged bitcode at byte {byte}")),
            (ErrorKind::LimitExceeded, _) => {
                error.context(format_args!("past a limit at byte {byte}"))
            }
            _ => error,
        }
    }
}

fn truncated(has: usize, needs: usize) -> Error {
    damaged(&format!("the bitcode is truncated: it ends at byte {has}, but needs at least {needs}"))
        .at_byte(has as u64)
}

/// The bitcode within any wrapper, and its offset.
fn unwrap(bytes: &[u8]) -> Result<(&[u8], usize)> {
    if !bytes.starts_with(&wrapper::MAGIC) {
        return Ok((bytes, 0));
    }
    let span = |start: usize, len: usize| {
        let end = start.saturating_add(len);
        bytes.get(start..end).ok_or_else(|| truncated(bytes.len(), end))
    };
    let (offset, size) = span(wrapper::OFFSET, 2 * size_of::<u32>())?.split_at(size_of::<u32>());
    let offset = little_endian(offset) as usize;
    let inner = span(offset, little_endian(size) as usize)?;
    if !inner.starts_with(&MAGIC) {
        fail!(Parse, "damaged bitcode at byte {offset}: the wrapper header points to no bitcode");
    }
    Ok((inner, offset))
}

impl<'a> Container<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self> {
        if file.len() > limits::MAX_INPUT_BYTES {
            fail!(
                LimitExceeded,
                "the bitcode has {} bytes, and the limit is {}",
                file.len(),
                limits::MAX_INPUT_BYTES
            );
        }
        let (bytes, offset) = unwrap(file)?;
        let scan = Scan::of(bytes, offset)?;
        match scan.module {
            Some(module) if scan.places.len() == 1 => {
                let Scan { origin, string_table, .. } = scan;
                Ok(Self { origin, module, string_table, len: file.len() })
            }
            Some(_) => fail!(
                Parse,
                "the input holds several modules ({}); take one out with `llvm-modextract`, or join their files with `llvm-link`",
                scan.places.len()
            ),
            None => fail!(
                Parse,
                "the bitcode is truncated or damaged: it ends at byte {} with no module",
                file.len()
            ),
        }
    }
}

/// The modules of a file.
pub(crate) struct Modules<'a> {
    bytes: &'a [u8],
    scan: Scan<'a>,
}

impl<'a> Modules<'a> {
    pub fn of(file: &'a [u8]) -> Result<Self> {
        if !is_bitcode(file) {
            fail!(Parse, "the input is not bitcode");
        }
        let (bytes, offset) = unwrap(file)?;
        Ok(Self { bytes, scan: Scan::of(bytes, offset)? })
    }

    pub fn len(&self) -> usize {
        self.scan.places.len()
    }

    pub fn each_as_a_file(&self) -> Result<impl Iterator<Item = Vec<u8>>> {
        let places = self.scan.places.iter().cloned();
        // Each gets a copy of a string table that they may share.
        let size: u64 = places.clone().map(|it| (it.own.len() + it.strings.len()) as u64).sum();
        if size > limits::MAX_INPUT_BYTES as u64 {
            let limit = limits::MAX_INPUT_BYTES;
            fail!(LimitExceeded, "the modules have {size} bytes in all, and the limit is {limit}");
        }
        Ok(places.map(|it| [&MAGIC, &self.bytes[it.own], &self.bytes[it.strings]].concat()))
    }

    /// The table of all modules' symbols that the producer made for linkers, and its strings.
    #[cfg(feature = "archives")]
    pub(super) fn symbol_table(&self) -> Option<(&'a [u8], &'a [u8])> {
        self.scan.symbol_table.zip(self.scan.string_table)
    }
}

/// The bytes of a module's blocks.
#[derive(Clone)]
struct Place {
    own: Range<usize>,
    strings: Range<usize>,
}

/// A walk over the outermost blocks.
#[derive(Default)]
struct Scan<'a> {
    origin: Origin,
    places: Vec<Place>,
    symbol_table: Option<&'a [u8]>,
    module: Option<BitReader<'a>>,
    string_table: Option<&'a [u8]>,
}

impl<'a> Scan<'a> {
    fn of(bytes: &'a [u8], offset: usize) -> Result<Self> {
        let mut scan = Self { origin: Origin { producer: None, offset }, ..Self::default() };
        scan.run(bytes)?;
        Ok(scan)
    }

    fn run(&mut self, bytes: &'a [u8]) -> Result<()> {
        let mut identification = None;
        let mut stream = BitReader::new(bytes, MAGIC.len());
        while stream.remaining() >= SMALLEST_BLOCK_BITS {
            let at = stream.position() / 8;
            // Files that `cat` joined repeat the magic number.
            if bytes[at..].starts_with(&MAGIC) {
                stream = BitReader::new(bytes, at + MAGIC.len());
                continue;
            }
            // Whatever follows the module and opens no block is padding.
            let opens_block = bytes[at] & 0b11 == 1;
            if !opens_block && self.module.is_some() {
                break;
            }
            let id = match stream.next(&mut Operands::default()) {
                Ok(Entry::Block(id)) => id,
                Ok(_) => {
                    return Err(self.origin.locate(damaged("a block should start here"), &stream));
                }
                Err(error) => return Err(self.origin.locate(error, &stream)),
            };
            if stream.announced_end() > bytes.len() {
                let offset = self.origin.offset;
                return Err(truncated(offset + bytes.len(), offset + stream.announced_end()));
            }
            let end = stream.announced_end();
            match id {
                block::IDENTIFICATION => identification = Some(at),
                block::MODULE => {
                    let own = identification.take().unwrap_or(at)..end;
                    self.places.push(Place { own, strings: 0..0 });
                }
                block::STRING_TABLE => {
                    let places = self.places.iter_mut().rev();
                    for place in places.take_while(|place| place.strings.is_empty()) {
                        place.strings = at..end;
                    }
                }
                _ => {}
            }
            self.read_block(id, &mut stream).map_err(|error| self.origin.locate(error, &stream))?;
        }
        Ok(())
    }

    fn read_block(&mut self, id: u32, stream: &mut BitReader<'a>) -> Result<()> {
        if id == block::MODULE {
            self.module.get_or_insert_with(|| stream.clone());
        }
        if !matches!(id, block::IDENTIFICATION | block::STRING_TABLE | block::SYMBOL_TABLE) {
            return stream.skip();
        }
        stream.enter()?;
        let mut operands = Operands::default();
        while let Some(code) = stream.next_record(&mut operands)? {
            match (id, code) {
                (block::STRING_TABLE, single::STRING_TABLE) => {
                    self.string_table = Some(stream.take_blob())
                }
                (block::SYMBOL_TABLE, single::SYMBOL_TABLE) => {
                    self.symbol_table = Some(stream.take_blob())
                }
                (block::IDENTIFICATION, single::PRODUCER) => {
                    self.origin.producer = Some(string_of(&operands))
                }
                (block::IDENTIFICATION, single::EPOCH) if Fields(&operands).flag()? => {
                    return Err(damaged("the epoch is not 0, the only one that is known"));
                }
                _ => {}
            }
        }
        Ok(())
    }
}
