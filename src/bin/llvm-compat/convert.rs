//! `llvm-compat convert`.

use llvm_compat::translate::{self, FileInfo, Format, Options, Output};
use llvm_compat::{ErrorKind, Pointers};

use crate::arguments::{Convert, FORMATS};
use crate::failure::{Failure, Result, tell};
use crate::input::{Input, is_standard_stream};
use crate::output::Destination;
use crate::{host, losses};

pub fn convert(arguments: &Convert) -> Result<()> {
    let format = format_of(arguments);
    let destination = Destination::open(&arguments.output)?;
    if format == Format::Bitcode && destination.is_terminal() {
        let message =
            "bitcode is not written to a terminal; give `-o FILE`, or `--emit ll` for text";
        return Err(Failure::Usage(message.to_owned()));
    }
    let options = options_of(arguments, format)?;
    let input = Input::read(&arguments.file)?;
    let (output, dropped_by_host) = translate(&input, &options)?;
    if arguments.deny_loss && !dropped_by_host.is_empty() {
        let refusal = list("reading it would drop these hints", &dropped_by_host);
        return Err(Failure::about(&input.name, refusal));
    }
    destination.write(&output)?;
    if !arguments.quiet {
        if !dropped_by_host.is_empty() {
            tell(list(&format!("{}: reading it dropped", input.name), &dropped_by_host));
        }
        losses::tell_of(output.report(), &input.name, arguments.to, arguments.verbose);
    }
    Ok(())
}

fn list(heading: &str, lines: &str) -> String {
    lines.lines().fold(format!("{heading}:"), |list, line| list + "\n  " + line)
}

fn format_of(arguments: &Convert) -> Format {
    let extension = arguments.output.extension().unwrap_or_default();
    let by_extension = FORMATS.iter().find(|(word, _)| extension.eq_ignore_ascii_case(word));
    let by_dialect = if arguments.to.supports_bitcode() { Format::Bitcode } else { Format::Text };
    arguments.emit.or(by_extension.map(|&(_, format)| format)).unwrap_or(by_dialect)
}

fn options_of(arguments: &Convert, format: Format) -> Result<Options> {
    let options = Options::new(arguments.to)
        .format(format)
        .pointers(arguments.pointers.unwrap_or(arguments.to.default_pointers()))
        .strip_debug(arguments.strip_debug)
        .deny_loss(arguments.deny_loss);
    let options = arguments.deny.iter().fold(options, |options, &class| options.deny(class));
    let options = arguments.vendor_intrinsics.iter().fold(options, Options::vendor_intrinsics);
    let Some(path) = &arguments.signatures else { return Ok(options) };
    if is_standard_stream(path) && is_standard_stream(&arguments.file) {
        let message = "standard input cannot hold both the module and its signatures";
        return Err(Failure::Usage(message.to_owned()));
    }
    Ok(options.signatures(signatures(Input::read(path)?)?))
}

/// The bitcode of a signatures file, in a form that the translator reads.
fn signatures(input: Input) -> Result<Vec<u8>> {
    match translate::inspect(&input.bytes) {
        Ok(file) if file.is_convertible() => return Ok(input.bytes),
        Err(error) if error.kind() != ErrorKind::NeedsHost => return Err(input.blame(&error)),
        _ => {}
    }
    if !host::has_typed_pointers() {
        let cause = "signatures must be typed bitcode from LLVM 5 or later, since this program \
                     has no LLVM that would keep their pointees; assemble them with the reader's \
                     own llvm-as";
        return Err(Failure::about(&input.name, cause));
    }
    Ok(host::read(&input, Pointers::Typed)?.bitcode)
}

/// Gives the output, and a line for each kind of hint that was dropped on the way through the host.
fn translate(input: &Input, options: &Options) -> Result<(Output, String)> {
    let obstacle = match translate::convert(&input.bytes, options) {
        Ok(output) => return Ok((output, String::new())),
        Err(error) if error.kind() == ErrorKind::NeedsHost => error,
        Err(error) => return Err(input.blame(&error)),
    };
    let file = translate::inspect(&input.bytes).ok();
    host::check_can_upgrade(file.as_ref().and_then(FileInfo::llvm_major))
        .map_err(|why| Failure::about(&input.name, format!("{}; {why}", obstacle.message())))?;
    // Text is tried as typed first, because its pointees spare the output many casts.
    let read = host::read(input, file.and_then(|file| file.pointers()).unwrap_or(Pointers::Typed))?;
    let output = translate::convert(&read.bitcode, options).map_err(|error| input.blame(&error))?;
    Ok((output, read.dropped))
}
