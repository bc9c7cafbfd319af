//! `llvm-compat convert`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use llvm_compat::ErrorKind;
use llvm_compat::translate::{
    self, ArchiveOptions, FileInfo, Format, MemberReport, Options, Output, Report,
};
use serde_json::{Value, json};

use crate::archives::{self, Opened};
use crate::arguments::{Convert, FORMATS};
use crate::failure::{Failure, Result, tell};
use crate::input::{Input, is_standard_stream};
use crate::output::{self, Destination};
use crate::progress::Progress;
use crate::{batch, host, losses};

/// Extensions that promise what a code generator writes.
const NOT_IR: [&str; 6] = ["ptx", "s", "asm", "spv", "cubin", "hsaco"];

/// What became of one file.
#[derive(Default)]
struct Done {
    report: Report,
    /// Those of an archive, or the object itself.
    members: Vec<MemberReport>,
    messages: Vec<String>,
}

pub fn convert(arguments: &Convert) -> Result<()> {
    let format = format_of(arguments);
    let outputs = outputs_of(arguments, format)?;
    let options = options_of(arguments, format)?;
    if let Some(folder) = &arguments.out_dir {
        fs::create_dir_all(folder).map_err(|error| output::cannot_write(folder, &error))?;
    }
    let (files, jobs) = (&arguments.files, arguments.common.jobs());
    let outcomes = batch::each(files, jobs, arguments.common.quiet, &|index, progress| {
        convert_file(&files[index], &outputs[index], format, &options, arguments, progress)
    });
    if arguments.json {
        let each = files.iter().zip(&outputs).zip(&outcomes);
        let files: Value = each.map(|((from, to), outcome)| as_json(from, to, outcome)).collect();
        let report = json!({ "dialect": arguments.to.to_string(), "files": files });
        output::print(format!("{report:#}\n").as_bytes())?;
    } else if !arguments.common.quiet {
        for message in outcomes.iter().flatten().flat_map(|done| &done.messages) {
            tell(message);
        }
    }
    batch::all_or_failure(outcomes)?;
    for output in outputs.iter().filter(|_| !arguments.common.quiet) {
        warn_if_misleading(output, format);
    }
    Ok(())
}

fn warn_if_misleading(output: &Path, format: Format) {
    let fits =
        |extension: &&str| output.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
    if let Some(extension) = NOT_IR.into_iter().find(fits) {
        let what = if format == Format::Bitcode { "bitcode" } else { "IR text" };
        tell(format_args!(
            "warning: {} holds LLVM {what}, whatever `.{extension}` suggests; a code generator \
             such as llc compiles it",
            output.display()
        ));
    }
}

fn convert_file(
    from: &Path,
    to: &Path,
    format: Format,
    options: &Options,
    arguments: &Convert,
    progress: &Progress,
) -> Result<Done> {
    let destination = Destination::open(to)?;
    if format == Format::Bitcode && destination.is_terminal() {
        let message =
            "bitcode is not written to a terminal; give `-o FILE`, or `--emit ll` for text";
        return Err(Failure::Usage(message.to_owned()));
    }
    let for_members = |options: &Options| ArchiveOptions::new(options).embedded(arguments.embedded);
    let alone = options.clone().threads(arguments.common.jobs() / arguments.files.len());
    let opened = Opened::open(from, arguments.thin_root.as_deref())?;
    let name = opened.name().to_owned();
    let mut done = Done::default();
    match opened {
        Opened::Archive(archive) => {
            let mut output =
                archive.convert(for_members(options), arguments.common.jobs(), progress)?;
            destination.write_with(&mut |file| output.write_to(file))?;
            (done.report, done.members) = (output.report().clone(), output.members().to_vec());
        }
        Opened::Whole(input) if translate::is_object(&input.bytes) => {
            let converted = translate::convert_object(&input.bytes, for_members(&alone));
            let (output, member) = converted.map_err(|error| input.blame(&error))?;
            destination.write(&output)?;
            (done.report, done.members) = (output.report().clone(), vec![member]);
        }
        Opened::Whole(input) => {
            let (output, dropped_by_host) = translate(&input, &alone.input_name(&name))?;
            if !dropped_by_host.is_empty() {
                if arguments.common.deny_loss {
                    let refusal = list("reading it would drop these hints", &dropped_by_host);
                    return Err(Failure::about(&name, refusal));
                }
                done.messages.push(list(&format!("{name}: reading it dropped"), &dropped_by_host));
            }
            destination.write(&output)?;
            done.report = output.report().clone();
        }
    }
    let verbose = arguments.common.verbose;
    done.messages.extend(archives::messages(&done.members, &name, verbose));
    done.messages.extend(losses::messages(&done.report, &name, arguments.to, verbose));
    Ok(done)
}

fn as_json(from: &Path, to: &Path, outcome: &Result<Done>) -> Value {
    let nothing = Done::default();
    let (done, error) = match outcome {
        Ok(done) => (done, None),
        Err(Failure::Refusal(why) | Failure::Usage(why)) => (&nothing, Some(&why[..])),
        Err(_) => (&nothing, Some("the output was closed")),
    };
    json!({
        "input": from.to_string_lossy(),
        "output": outcome.is_ok().then(|| to.to_string_lossy()),
        "error": error,
        "warnings": done.report.warnings(),
        "losses": losses::as_json(&done.report),
        "members": done.members.iter().map(archives::as_json).collect::<Value>(),
    })
}

fn list(heading: &str, lines: &str) -> String {
    lines.lines().fold(format!("{heading}:"), |list, line| list + "\n  " + line)
}

fn format_by_extension(path: &Path) -> Option<Format> {
    let extension = path.extension()?;
    FORMATS.iter().find(|(word, _)| extension.eq_ignore_ascii_case(word)).map(|row| row.1)
}

/// Objects and archives count as bitcode. So does a pipe, which must not be read twice.
fn format_by_start(path: &Path) -> Format {
    let mut start = Vec::new();
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    let is_read = file.is_some_and(|file| file.take(64).read_to_end(&mut start).is_ok());
    let is_utf16 = matches!(start[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let is_text = is_read && !translate::is_archive(&start) && (is_utf16 || !start.contains(&0));
    if is_text { Format::Text } else { Format::Bitcode }
}

fn format_of(arguments: &Convert) -> Format {
    let by_dialect = if arguments.to.supports_bitcode() { Format::Bitcode } else { Format::Text };
    arguments.emit.or(format_by_extension(&arguments.output)).unwrap_or(by_dialect)
}

/// Where each file goes.
fn outputs_of(arguments: &Convert, format: Format) -> Result<Vec<PathBuf>> {
    let misuse = |message: String| Err(Failure::Usage(message));
    let Some(folder) = &arguments.out_dir else {
        if arguments.files.len() > 1 {
            return misuse(
                "several inputs need `--out-dir DIR`; `-o` names the output of one".to_owned(),
            );
        }
        if arguments.json && is_standard_stream(&arguments.output) {
            return misuse("`--json` takes standard output, so give `-o FILE`".to_owned());
        }
        return Ok(vec![arguments.output.clone()]);
    };
    let (mut outputs, mut taken) = (Vec::new(), HashSet::new());
    for file in &arguments.files {
        let Some(name) = file.file_name().filter(|_| !is_standard_stream(file)) else {
            return misuse(format!("`{}` has no name to take into `--out-dir`", file.display()));
        };
        let mut output = folder.join(name);
        // A name such as `a.o` suits bitcode, and stays.
        if format_by_extension(file).unwrap_or_else(|| format_by_start(file)) != format {
            output
                .set_extension(FORMATS.iter().find(|row| row.1 == format).map_or("", |row| row.0));
        }
        if !taken.insert(output.clone()) {
            return misuse(format!("two of the files would become {}", output.display()));
        }
        outputs.push(output);
    }
    Ok(outputs)
}

fn options_of(arguments: &Convert, format: Format) -> Result<Options> {
    let pointers = arguments.pointers.unwrap_or(arguments.to.default_pointers());
    let options = arguments.common.options(arguments.to).format(format).pointers(pointers);
    let options = arguments.from.into_iter().fold(options, Options::source);
    let Some(path) = &arguments.signatures else { return Ok(options) };
    if is_standard_stream(path) && arguments.files.iter().any(|file| is_standard_stream(file)) {
        let message = "standard input cannot hold both the module and its signatures";
        return Err(Failure::Usage(message.to_owned()));
    }
    Ok(options.signatures(signatures(Input::read(path)?)?))
}

/// A signatures file, in a form that the translator reads.
fn signatures(input: Input) -> Result<Vec<u8>> {
    match translate::inspect(&input.bytes) {
        Ok(file) if file.is_convertible() => return Ok(input.bytes),
        Err(error) if error.kind() != ErrorKind::NeedsHost => return Err(input.blame(&error)),
        _ => {}
    }
    if !host::has_typed_pointers() {
        let cause = "signatures must be text, or bitcode from LLVM 5 or later, since this program \
                     has no LLVM that would keep their pointees; print them with the reader's \
                     own llvm-dis";
        return Err(Failure::about(&input.name, cause));
    }
    Ok(host::read(&input)?.bitcode)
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
    let read = host::read(input)?;
    let output = translate::convert(&read.bitcode, options).map_err(|error| input.blame(&error))?;
    Ok((output, read.dropped))
}
