//! The dialect 23, with clang 23 as its reader.

use llvm_compat::translate::{Format, Options, convert};

use crate::corpus::{CLANG_22_O2_G, Producer, Source};
use crate::readers::{Subject, Verdict, assemble, check_all, clang_23, full_run, quietly};
use crate::round_trips::same_lines;
use crate::samples::llvm;

const ADDITIONS: &str = include_str!("additions-23.ll");

fn converted(bitcode: &[u8], format: Format) -> Verdict<Subject> {
    let options = Options::new(llvm(23)).format(format);
    Ok(Subject::new(23, &convert(bitcode, options).map_err(|error| error.to_string())?))
}

fn printed(module: &Subject) -> Verdict<Vec<String>> {
    let text = quietly(clang_23(module.path(), "").args(["-S", "-emit-llvm", "-o", "-"]))?;
    let lines = text.lines().map(|line| line.split("; preds = ").next().unwrap_or(line).trim_end());
    Ok(lines.filter(|line| !line.starts_with("; ModuleID")).map(str::to_owned).collect())
}

/// Leaves out labels, numbers after `%`, and the names that stand for those.
fn without_locals(line: &str) -> String {
    if line.ends_with(':') {
        return String::new();
    }
    let is_in_number = |it: char| it.is_ascii_digit() || it == '.';
    line.split('%')
        .map(|it| it.trim_start_matches("label").trim_start_matches(is_in_number))
        .collect()
}

#[test]
fn what_llvm_23_writes_comes_back_the_same() {
    let producer = Producer { compiler: "clang-23", options: &["-O2", "-g"] };
    let mut sources = vec![Source::Classes, Source::Extensions];
    sources.extend([Source::Containers, Source::Lua].into_iter().filter(|_| full_run()));
    let programs = sources.into_iter().map(|source| source.by(producer));
    let inputs = programs.map(|program| (program.to_string(), program.bitcode()));
    check_all(inputs.chain([("additions".to_owned(), assemble(23, ADDITIONS))]), |bitcode| {
        let wanted = printed(&Subject::new(23, &bitcode))?;
        same_lines(&printed(&converted(&bitcode, Format::Bitcode)?)?, &wanted)?;
        let from_text = printed(&converted(&bitcode, Format::Text)?)?;
        // In text a block whose address is taken gets a name, which renumbers the values after it.
        if wanted.iter().any(|line| line.contains("blockaddress(")) {
            let unnumbered =
                |lines: &[String]| lines.iter().map(|it| without_locals(it)).collect::<Vec<_>>();
            return same_lines(&unnumbered(&from_text), &unnumbered(&wanted));
        }
        same_lines(&from_text, &wanted)
    });
}

#[test]
fn older_programs_run() {
    let typed = Producer { compiler: "clang-14", options: &["-O2", "-g"] };
    let programs = [Source::Records.by(typed), Source::Records.by(CLANG_22_O2_G)];
    let cases = programs.into_iter().flat_map(|program| {
        [Format::Bitcode, Format::Text]
            .map(|format| (format!("{program}, {format:?}"), (program, format)))
    });
    check_all(cases, |(program, format)| {
        let module = converted(&program.bitcode(), format)?;
        let executable = module.path().with_extension("exe");
        quietly(clang_23(module.path(), "").args(["-lm", "-o"]).arg(&executable))?;
        let output = quietly(&mut std::process::Command::new(executable))?;
        (output == program.native_output()).then_some(()).ok_or(format!("it printed {output}"))
    });
}
