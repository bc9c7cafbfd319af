//! `llvm-compat link`.

mod cache;
mod command_line;
mod inputs;
mod linker;

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use llvm_compat::translate::{self, ArchiveOptions, Dialect, Embedded, MemberInfo};

use self::cache::Cache;
use self::command_line::CommandLine;
use self::linker::Linker;
use crate::archives::{self, Opened};
use crate::arguments::Link;
use crate::failure::{Failure, Result, tell};
use crate::progress::Progress;
use crate::{batch, losses, process};

/// The linker would read a thin archive's members wherever they are.
const ANYWHERE: &str = "/";

pub fn link(arguments: &Link) -> Result<()> {
    let (program, words) = (&arguments.command[0], &arguments.command[1..]);
    let converted = converted_words(&Linker::new(program), words, arguments)?;
    Err(process::become_command(Command::new(program).args(converted.as_deref().unwrap_or(words))))
}

/// The linker's arguments, if any input has to be converted.
fn converted_words(
    linker: &Linker,
    words: &[OsString],
    arguments: &Link,
) -> Result<Option<Vec<OsString>>> {
    let line = CommandLine::parse(words, linker.quoting)?;
    let inputs = inputs::find(&line, linker);
    let (jobs, quiet) = (arguments.common.jobs(), arguments.common.quiet);
    let files =
        Vec::from_iter(inputs.iter().map(|input| input.path.clone()).collect::<BTreeSet<_>>());
    let contents = batch::each(&files, jobs, true, &|index, _| bitcode_in(&files[index]));
    if contents.iter().all(Vec::is_empty) {
        return Ok(None);
    }
    // The producer's own linker uses embedded bitcode only on request, and so does this link.
    let is_fat = line.arguments().any(|argument| argument.text.ends_with(b"fat-lto-objects"));
    let only_removes = !is_fat && contents.iter().flatten().all(MemberInfo::has_machine_code);
    let dialect = match arguments.to.map_or_else(|| linker.dialect(&line), Ok) {
        // bfd loads whichever plugin is installed. Without the bitcode, any will do.
        Err(unknown) if only_removes => {
            Dialect::all().find(|it| it.supports_bitcode()).ok_or(unknown)?
        }
        dialect => dialect?,
    };
    let too_new: Vec<_> = (files.into_iter().zip(contents))
        .filter(|(_, members)| members.iter().any(|member| member.is_too_new_for(dialect)))
        .map(|(file, _)| file)
        .collect();
    if too_new.is_empty() {
        return Ok(None);
    }

    let options = ArchiveOptions::new(arguments.common.options(dialect))
        .embedded(if is_fat { Embedded::Auto } else { Embedded::Remove })
        .only_newer(true);
    let cache = Cache::open(arguments.cache_dir.as_deref(), &options)?;
    let outcomes = batch::each(&too_new, jobs, quiet, &|index, progress| {
        convert(&too_new[index], &options, dialect, arguments, &cache, progress)
    });
    let mut converted = HashMap::new();
    for (file, (path, messages)) in too_new.iter().zip(batch::all_or_failure(outcomes)?) {
        if arguments.common.verbose {
            tell(format_args!("{}: linking {} instead", file.display(), path.display()));
        }
        // A link that goes well is silent.
        let is_told =
            |it: &&String| arguments.common.verbose || it.starts_with("warning") && !quiet;
        for message in messages.iter().filter(is_told) {
            tell(message);
        }
        converted.insert(file, path);
    }
    cache.prune();

    let replacements = inputs.iter().filter_map(|input| Some((input, converted.get(&input.path)?)));
    let words = line.with(replacements, linker.is_driver);
    if !line.has_response_file {
        return Ok(Some(words));
    }
    let mut reference = OsString::from("@");
    reference
        .push(cache.keep("arguments", &command_line::as_response_file(&words, linker.quoting))?);
    Ok(Some(vec![reference]))
}

/// Whatever is wrong with a file is for the linker to say, if it matters.
fn bitcode_in(path: &Path) -> Vec<MemberInfo> {
    let members = match Opened::open(path, Some(ANYWHERE.as_ref())) {
        Ok(Opened::Archive(archive)) => archive.inspect().unwrap_or_default(),
        Ok(Opened::Whole(input)) => Vec::from_iter(translate::inspect_object(&input.bytes)),
        Err(_) => Vec::new(),
    };
    members.into_iter().filter(|member| member.bitcode().is_some()).collect()
}

/// Gives the converted file, and what there is to say of it.
fn convert(
    file: &Path,
    options: &ArchiveOptions,
    dialect: Dialect,
    arguments: &Link,
    cache: &Cache,
    progress: &Progress,
) -> Result<(PathBuf, Vec<String>)> {
    cache.provide(file, &mut |destination| {
        let opened = Opened::open(file, Some(ANYWHERE.as_ref()))?;
        let name = opened.name().to_owned();
        let (members, report) = match opened {
            Opened::Archive(archive) => {
                let mut output =
                    archive.convert(options.clone(), arguments.common.jobs(), progress)?;
                destination.write_with(&mut |file| output.write_to(file))?;
                (output.members().to_vec(), output.report().clone())
            }
            Opened::Whole(input) => {
                let converted = translate::convert_object(&input.bytes, options);
                let (output, member) =
                    converted.map_err(|it| Failure::about(&name, it.message()))?;
                destination.write(&output)?;
                (vec![member], output.report().clone())
            }
        };
        // Its first line is the count; that bitcode stays in Mach-O or COFF does not harm a link.
        let mut messages = archives::messages(&members, &name, false);
        messages.truncate(1);
        messages.extend(losses::messages(&report, &name, dialect, true));
        Ok(messages)
    })
}
