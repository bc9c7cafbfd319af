//! The outside of a bitcode file: its wrapper, and the blocks beside the one module.

use super::fields::{Fields, damaged, string_of};
use crate::error::{Error, ErrorKind, Result, fail};
use crate::translate::bitcode::records::MAGIC;
use crate::translate::bitcode::records::codes::{block, single};
use crate::translate::bitcode::stream::{BitReader, Entry};
use crate::translate::catalog::Release;
use crate::translate::container::Foreign;
use crate::translate::model::{limits, little_endian};

const WRAPPER_MAGIC: [u8; 4] = 0x0b17_c0de_u32.to_le_bytes();
/// Where the wrapper has the offset of the bitcode, which its size follows.
const WRAPPER_OFFSET: usize = 8;
/// The two words that open a block, and the one that ends it.
const SMALLEST_BLOCK_BITS: usize = 96;
const NEWEST_READ: u32 = Release::NEWEST_READ.major_number();

/// The LLVM release under each of Apple's clang builds, from the first build that has it.
const APPLE_RELEASES: &[(u32, u32)] = &[
    (0, 3),
    (900, 4),
    (902, 5),
    (1000, 6),
    (1001, 7),
    (1100, 8),
    (1103, 9),
    (1200, 10),
    (1205, 11),
    (1300, 12),
    (1316, 13),
    (1400, 14),
    (1403, 15),
    (1500, 16),
    (1600, 17),
    (1700, 19),
];
/// Zig 0.12 writes for LLVM 17, and each later one for the next.
const ZIG_MINOR_TO_RELEASE: u32 = 5;

/// Whether the bytes start as bitcode does, wrapped or not.
pub(crate) fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC) || bytes.starts_with(&WRAPPER_MAGIC)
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
            return APPLE_RELEASES.iter().rfind(|(first, _)| *first <= build).map(|entry| entry.1);
        }
        if let Some(minor) = producer.strip_prefix("zig 0.").and_then(number) {
            return minor.checked_add(ZIG_MINOR_TO_RELEASE);
        }
        producer.strip_prefix("LLVM").and_then(number)
    }

    /// Adds the position to an error from reading `stream`.
    pub fn locate(&self, error: Error, stream: &BitReader) -> Error {
        let byte = self.offset + stream.position() / 8;
        match (error.kind(), self.release()) {
            (ErrorKind::Parse, Some(release)) if release > NEWEST_READ => Error::new(
                ErrorKind::Unsupported,
                format!(
                    "the bitcode is from LLVM {release}, and the newest that is read is {NEWEST_READ}; at byte {byte}: {}",
                    error.message()
                ),
            ),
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
}

/// The bitcode within any wrapper, and its offset.
fn unwrap(bytes: &[u8]) -> Result<(&[u8], usize)> {
    if !bytes.starts_with(&WRAPPER_MAGIC) {
        return Ok((bytes, 0));
    }
    let span = |start: usize, len: usize| {
        let end = start.saturating_add(len);
        bytes.get(start..end).ok_or_else(|| truncated(bytes.len(), end))
    };
    let (offset, size) = span(WRAPPER_OFFSET, 2 * size_of::<u32>())?.split_at(size_of::<u32>());
    let offset = little_endian(offset) as usize;
    let inner = span(offset, little_endian(size) as usize)?;
    if !inner.starts_with(&MAGIC) {
        fail!(Parse, "damaged bitcode at byte {offset}: the wrapper header points to no bitcode");
    }
    Ok((inner, offset))
}

impl<'a> Container<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self> {
        check_kind(file)?;
        if !is_bitcode(file) {
            fail!(NeedsHost, "the input is {}", Foreign::of(file).description());
        }
        if file.len() > limits::MAX_INPUT_BYTES {
            fail!(
                LimitExceeded,
                "the bitcode has {} bytes, and the limit is {}",
                file.len(),
                limits::MAX_INPUT_BYTES
            );
        }
        let (bytes, offset) = unwrap(file)?;
        let mut scan = Scan {
            origin: Origin { producer: None, offset },
            modules: 0,
            module: None,
            string_table: None,
        };
        scan.run(bytes)?;
        match scan.module {
            Some(module) if scan.modules == 1 => {
                Ok(Self { origin: scan.origin, module, string_table: scan.string_table })
            }
            Some(_) => fail!(
                Parse,
                "the input holds several modules ({}); take one out with `llvm-modextract`, or join their files with `llvm-link`",
                scan.modules
            ),
            None => fail!(
                Parse,
                "the bitcode is truncated or damaged: it ends at byte {} with no module",
                file.len()
            ),
        }
    }
}

/// A walk over the outermost blocks.
struct Scan<'a> {
    origin: Origin,
    modules: usize,
    module: Option<BitReader<'a>>,
    string_table: Option<&'a [u8]>,
}

impl<'a> Scan<'a> {
    fn run(&mut self, bytes: &'a [u8]) -> Result<()> {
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
            if !opens_block && self.modules > 0 {
                break;
            }
            let id = match stream.next(&mut Vec::new()) {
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
            self.read_block(id, &mut stream).map_err(|error| self.origin.locate(error, &stream))?;
        }
        Ok(())
    }

    fn read_block(&mut self, id: u32, stream: &mut BitReader<'a>) -> Result<()> {
        if id == block::MODULE {
            self.modules += 1;
            self.module.get_or_insert_with(|| stream.clone());
        }
        if !matches!(id, block::IDENTIFICATION | block::STRING_TABLE) {
            return stream.skip();
        }
        stream.enter()?;
        let mut operands = Vec::new();
        while let Some(code) = stream.next_record(&mut operands)? {
            match (id, code) {
                (block::STRING_TABLE, single::STRING_TABLE) => {
                    self.string_table = Some(stream.take_blob())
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
