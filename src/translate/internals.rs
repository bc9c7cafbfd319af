//! The layers below [`convert`](super::convert), for the project's tests and fuzz targets. No part
//! of the API.

use super::bitcode::records::MAGIC;
use super::bitcode::stream::{BitReader, BitWriter, Entry, Operands};
use super::input::{Origin, load};
use super::passes::{legacy, output};
use super::verify::Findings;
use super::{Options, Output, pipeline, text, verify};
use crate::error::{Result, fail};
use crate::translate::catalog::Release;
use crate::translate::dialect::{Dialect, Syntax, Target};
use crate::translate::report::Report;
use crate::translate::rewrite::Losses;
use crate::translate::threads::Threads;

/// Reads and checks a module.
pub fn read(bitcode: &[u8]) -> Result<()> {
    super::validate(bitcode)
}

/// As [`read`], and gives what reading dropped, such as invalid debug info.
pub fn verify(bitcode: &[u8]) -> Result<Report> {
    Ok(load(bitcode, Origin::default())?.losses.into_report())
}

/// Reads a module and writes it with no stage between, so the dialect must have all that it holds.
pub fn transcribe(bitcode: &[u8], options: impl Into<Options>) -> Result<Vec<u8>> {
    let options = options.into();
    let origin = Origin { name: None, release: options.source.map(Dialect::release) };
    let mut module = load(bitcode, origin)?.module;
    module.summary = None;
    if !options.dialect.has(Syntax::CmpXchgPair) {
        // These undo what reading makes of old intrinsics, `cmpxchg` and `bitcast`.
        let target = Target::new(&module, options.dialect)?;
        legacy::symbols::lower(&mut module, &target, &mut Losses::default())?;
        legacy::instructions::lower(&mut module, &target)?;
        legacy::address_spaces::lower(&mut module, &target)?;
    }
    output::prepare(&mut module, &options)?;
    pipeline::write(&module, &options)
}

/// As [`convert`](super::convert), but verifies the module after each pass. Even broken debug info
/// is then an [`Internal`](crate::ErrorKind::Internal) error.
pub fn convert_checked(bitcode: &[u8], options: impl Into<Options>) -> Result<Output> {
    let options = options.into();
    super::files::convert(bitcode, &options, &mut |pass, module| {
        let findings = match pass {
            pipeline::LAST_PASS => verify::check_converted(module, options.dialect),
            _ => verify::check_in_progress(module, options.dialect),
        };
        findings
            .and_then(Findings::deny)
            .map_err(|error| pipeline::our_fault(error, &format!("`{pass}`")))
    })
}

/// Has so many threads work on a module, however small it is.
pub fn on_threads(mut options: Options, count: usize) -> Options {
    options.threads = Threads::exactly(count);
    options
}

/// Whether so many threads read the bitcode without leaving it to one.
pub fn is_read_on_threads(bitcode: &[u8], count: usize) -> bool {
    super::bitcode::read::can_be_shared(bitcode, Threads::exactly(count))
}

/// The module after a pass, as the text of the newest release.
pub fn print_after(bitcode: &[u8], options: impl Into<Options>, wanted: &str) -> Result<String> {
    let mut passes = Vec::new();
    let mut printed = None;
    let outcome = pipeline::run(bitcode, &options.into(), &mut |pass, module| {
        passes.push(pass);
        if pass == wanted {
            printed = Some(text::write::write(module, Dialect::of_release(Release::NEWEST))?);
        }
        Ok(())
    });
    // A later pass may fail, which is often why one looks.
    let Some(printed) = printed else {
        outcome?;
        fail!(InvalidArgument, "no pass `{wanted}` ran; these did: {}", passes.join(", "));
    };
    Ok(String::from_utf8_lossy(&printed).into_owned())
}

/// A step through a bitstream, whatever its abbreviations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Enter(u32),
    Record { code: u32, operands: Vec<u64>, blob: Vec<u8> },
    Leave,
}

/// The steps of the stream after the magic number, and the bytes after its last block.
pub fn decode(bitcode: &[u8]) -> Result<(Vec<Step>, &[u8])> {
    const SMALLEST_BLOCK_BITS: usize = 96;
    let mut stream = BitReader::new(bitcode, MAGIC.len());
    let (mut steps, mut operands, mut depth) = (Vec::new(), Operands::default(), 0);
    while depth > 0 || stream.remaining() >= SMALLEST_BLOCK_BITS {
        steps.push(match stream.next(&mut operands)? {
            Entry::Block(id) => {
                stream.enter()?;
                depth += 1;
                Step::Enter(id)
            }
            Entry::Record(code) => Step::Record {
                code,
                operands: operands.to_vec(),
                blob: stream.take_blob().to_vec(),
            },
            Entry::End => {
                depth -= 1;
                Step::Leave
            }
        });
    }
    Ok((steps, &bitcode[stream.position() / 8..]))
}

/// A magic number and these steps, whose blocks must be balanced.
pub fn encode(steps: &[Step]) -> Vec<u8> {
    // Each blob takes an abbreviation.
    let has_blob = |step: &&Step| matches!(step, Step::Record { blob, .. } if !blob.is_empty());
    let id_width = (steps.iter().filter(has_blob).count() + 4).ilog2() + 1;
    let mut stream = BitWriter::new(&MAGIC);
    for step in steps {
        match step {
            Step::Enter(id) => stream.enter(*id, id_width),
            Step::Record { code, operands, blob } if blob.is_empty() => {
                stream.record(*code, operands)
            }
            Step::Record { code, operands, blob } => stream.blob(*code, operands, blob),
            Step::Leave => stream.leave(),
        }
    }
    stream.finish()
}
