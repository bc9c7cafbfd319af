//! What linkers take: archives, Rust libraries and objects, with bitcode anywhere in them.

mod info;
mod member;
mod options;
mod output;

use std::cmp::Reverse;
use std::io::{Read, Seek, Write};
use std::panic::Location;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

pub use self::info::MemberInfo;
pub use self::member::{MemberAction, MemberReport};
use self::options::Progress;
pub use self::options::{ArchiveOptions, Embedded};
pub use self::output::ArchiveOutput;
use self::output::Stored;
use crate::error::{Error, ErrorKind, Result, fail};
use crate::translate::bitcode::read::{defined_symbols, is_bitcode};
use crate::translate::container;
pub use crate::translate::container::archive::ThinFolder;
use crate::translate::container::archive::{Archive, Source};
use crate::translate::container::objects::Object;
use crate::translate::options::Format;
use crate::translate::report::{Output, Report};
use crate::translate::threads::Threads;

const SPOOLED_IN_MEMORY: usize = 1 << 20;

/// Whether a file that starts with these bytes is an archive. Eight are enough.
pub fn is_archive(start: &[u8]) -> bool {
    container::is_archive(start)
}

/// Whether a file that starts with these bytes is in the format ELF, Mach-O or COFF. Eight are enough.
pub fn is_object(start: &[u8]) -> bool {
    container::is_object(start)
}

/// Converts the bitcode in a GNU, BSD or COFF archive, or in a Rust library, for a dialect's linker.
///
/// Members that are bitcode are converted, and so is [embedded](Embedded) bitcode. The other
/// members, the names and the order stay as they are. A thin archive becomes a regular one. The
/// same input and options always give the same bytes, and memory follows the largest members.
///
/// ```no_run
/// use std::fs::File;
///
/// use llvm_compat::translate::{ArchiveOptions, Dialect, convert_archive};
///
/// let options = ArchiveOptions::new(Dialect::llvm(14)?).threads(4);
/// let mut old = convert_archive(File::open("libnew.a")?, options)?;
/// eprintln!("dropped:\n{}", old.report());
/// old.write_to(File::create("libold.a")?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Those of [`convert`](crate::translate::convert), and `Io`. The message names each member that
/// fails, and the kind is that of the first.
#[track_caller]
pub fn convert_archive<'a>(
    archive: impl Read + Seek + Send + 'a,
    options: impl Into<ArchiveOptions>,
) -> Result<ArchiveOutput<'a>> {
    let caller = Location::caller();
    convert_members(Box::new(archive), &options.into()).map_err(|error| error.at(caller))
}

/// Converts one object as [`convert_archive`] converts a member. It is bitcode, or an ELF, Mach-O
/// or COFF object.
#[track_caller]
pub fn convert_object(
    object: &[u8],
    options: impl Into<ArchiveOptions>,
) -> Result<(Output, MemberReport)> {
    let (caller, options) = (Location::caller(), options.into());
    let checked = check(&options).and_then(|()| describe_object(object));
    let converted = checked.and_then(|_| member::convert(object, &options));
    let (bytes, member) = converted.map_err(|error| error.at(caller))?;
    let bytes = bytes.unwrap_or_else(|| object.to_vec());
    Ok((Output { bytes, report: member.report().clone() }, member))
}

/// Describes each member of an archive. A thin one needs its folder.
#[track_caller]
pub fn inspect_archive(
    archive: impl Read + Seek + Send,
    thin_folder: Option<&ThinFolder>,
) -> Result<Vec<MemberInfo>> {
    let caller = Location::caller();
    describe_members(Box::new(archive), thin_folder).map_err(|error| error.at(caller))
}

/// Describes what [`convert_object`] takes.
#[track_caller]
pub fn inspect_object(object: &[u8]) -> Result<MemberInfo> {
    let caller = Location::caller();
    describe_object(object).map_err(|error| error.at(caller))
}

/// The bitcode that a compiler put into an object beside its machine code, as clang does for
/// `-fembed-bitcode` or `-ffat-lto-objects`, and rustc in its libraries. Bitcode itself is given
/// back whole, so this takes what [`convert_object`] takes.
///
/// ```no_run
/// let object = std::fs::read("main.o")?;
/// if let Some(bitcode) = llvm_compat::translate::embedded_bitcode(&object)? {
///     std::fs::write("main.bc", bitcode)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[track_caller]
pub fn embedded_bitcode(object: &[u8]) -> Result<Option<&[u8]>> {
    let caller = Location::caller();
    find_bitcode(object).map_err(|error| error.at(caller))
}

fn find_bitcode(object: &[u8]) -> Result<Option<&[u8]>> {
    describe_object(object)?;
    let Some(parsed) = Object::parse(object)? else { return Ok(Some(object)) };
    Ok(parsed.embedded()?.into_iter().map(|it| it.bytes).find(|bytes| is_bitcode(bytes)))
}

fn check(options: &ArchiveOptions) -> Result<()> {
    let dialect = options.modules.dialect;
    if !dialect.supports_bitcode() {
        fail!(
            Unsupported.for_dialect(dialect),
            "a linker needs bitcode, and dialect {dialect} is written as text only"
        );
    }
    if options.modules.format != Format::Bitcode {
        fail!(
            InvalidArgument,
            "an archive or an object holds bitcode, and cannot be written as text"
        );
    }
    options.modules.check()
}

fn describe_object(object: &[u8]) -> Result<MemberInfo> {
    let info = MemberInfo::of(object)?;
    if info.bitcode().is_none() && !info.has_machine_code() {
        if is_object(object) {
            fail!(
                Parse,
                "the input is a program, a shared library or a universal binary, not an object file"
            );
        }
        crate::translate::bitcode::read::check_kind(object)?;
        fail!(Parse, "the input is text, not an object file or bitcode");
    }
    Ok(info)
}

fn describe_members(
    source: Box<dyn Source + '_>,
    thin_folder: Option<&ThinFolder>,
) -> Result<Vec<MemberInfo>> {
    let archive = Archive::open(source, thin_folder)?;
    each_member(&archive, 1, None, |index, bytes| {
        let mut info = MemberInfo::of(&bytes)?;
        info.name = archive.members[index].name.clone();
        Ok(info)
    })
}

fn convert_members<'a>(
    source: Box<dyn Source + 'a>,
    options: &ArchiveOptions,
) -> Result<ArchiveOutput<'a>> {
    check(options)?;
    let input = Archive::open(source, options.thin_folder.as_ref())?;
    let spool = Mutex::new(SpooledTempFile::new(SPOOLED_IN_MEMORY));
    let converted =
        each_member(&input, options.threads, options.progress.as_deref(), |index, old| {
            let (new, mut member) = member::convert(&old, options)?;
            member.input.name = input.members[index].name.clone();
            let symbols = symbols_of(&old, &input.members[index].indexed)?;
            let bytes = new.as_ref().unwrap_or(&old);
            // The file of a thin archive's member may change before it would be read again.
            let is_spooled = new.is_some() || input.is_thin();
            let offset_in_spool = is_spooled.then(|| append(&spool, bytes)).transpose()?;
            Ok((Stored { offset_in_spool, size: bytes.len() as u64, symbols }, member))
        })?;
    let (stored, members): (Vec<_>, Vec<MemberReport>) = converted.into_iter().unzip();
    let mut report = Report::default();
    for member in &members {
        report.merge(member.report());
    }
    let spool = spool.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(ArchiveOutput { input, spool, stored, members, report })
}

/// The old index lacks the members that its writer could not read, as an old `ar` cannot read new
/// bitcode. It is the better source only for formats that have special kinds of symbol.
fn symbols_of(member: &[u8], indexed: &[Vec<u8>]) -> Result<Vec<Vec<u8>>> {
    if is_bitcode(member) {
        return match defined_symbols(member) {
            Err(error) if error.kind() == ErrorKind::NeedsHost => Ok(indexed.to_vec()),
            outcome => outcome,
        };
    }
    let Some(object) = Object::parse(member)?.filter(|it| it.is_elf() || indexed.is_empty()) else {
        return Ok(indexed.to_vec());
    };
    // Only GCC's plugin knows what such an object defines.
    let symbols = object.symbols();
    let is_gccs = symbols.iter().any(|name| name == b"__gnu_lto_slim") && !indexed.is_empty();
    Ok(if is_gccs { indexed.to_vec() } else { symbols })
}

fn append(spool: &Mutex<SpooledTempFile>, bytes: &[u8]) -> Result<u64> {
    let mut spool = spool.lock().unwrap_or_else(PoisonError::into_inner);
    let offset = spool.stream_position().and_then(|at| spool.write_all(bytes).map(|()| at));
    offset.map_err(|error| {
        Error::new(ErrorKind::Io, format!("cannot keep it in a temporary file: {}", error.kind()))
    })
}

/// Gives the results in the order of the members, or one error that lists every failure.
fn each_member<T: Send>(
    archive: &Archive,
    threads: usize,
    progress: Option<&Progress>,
    work: impl Fn(usize, Vec<u8>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let members = &archive.members;
    // The largest first, so that no thread is left with one at the end.
    let mut order: Vec<_> = (0..members.len()).collect();
    order.sort_by_key(|&index| Reverse(members[index].size));
    let total = members.iter().map(|member| member.size).sum();
    let done = AtomicU64::new(0);
    let mut outcomes = Threads::for_modules(threads).map(order, |index| {
        let outcome = archive.contents(index).and_then(|bytes| work(index, bytes));
        let size = members[index].size;
        let done = done.fetch_add(size, Ordering::Relaxed) + size;
        if let Some(progress) = progress {
            progress(done, total);
        }
        (index, outcome)
    });
    outcomes.sort_by_key(|&(index, _)| index);

    let (mut results, mut failures) = (Vec::new(), Vec::new());
    for (member, (_, outcome)) in members.iter().zip(outcomes) {
        match outcome {
            Ok(result) => results.push(result),
            Err(error) => {
                let name = String::from_utf8_lossy(&member.name);
                failures.push(error.context(format_args!("member `{}`", name.escape_debug())));
            }
        }
    }
    match &failures[..] {
        [] => Ok(results),
        [only] => Err(only.clone()),
        [first, ..] => {
            let lines = failures.iter().map(|it| it.message().replace('\n', "\n    "));
            let list = lines.collect::<Vec<_>>().join("\n  ");
            let message = format!("{} members fail:\n  {list}", failures.len());
            Err(Error::new(first.kind(), message).caused_by(failures))
        }
    }
}
