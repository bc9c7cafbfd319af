//! Reading bitcode with LLVM's own reader, in a child process, because damage can crash it.
//!
//! The child is this program again. It takes the input on standard input and answers with the
//! report of dropped hints, a NUL, and the bitcode of the verified module.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{env, io};

use crate::failure::{Failure, REFUSAL_STATUS, Result, describe};
use crate::input::{Input, ReadByHost};
use crate::output;

/// The child's first argument. The input's name follows.
const CHILD_COMMAND: &str = "--read-in-child";
/// Starts an answer that is a refusal, where another has its report.
const REFUSAL_MARK: &[u8] = b"!";
/// What our allocator and LLVM say then, what C++ says, and what Rust says when the exception
/// reaches it. LLVM throws none of its own.
const OUT_OF_MEMORY: [&str; 3] = ["out of memory", "std::bad_alloc", "foreign exceptions"];

/// Reads and verifies bitcode, and gives it as the host writes it.
pub fn read(input: &Input) -> Result<ReadByHost> {
    let output = converse(input).map_err(|error| {
        Failure::about(&input.name, format!("cannot start LLVM's reader: {}", describe(&error)))
    })?;
    let end_of_text = output.stdout.iter().position(|&byte| byte == 0);
    let Some(end_of_text) = end_of_text.filter(|_| output.status.success()) else {
        return Err(Failure::about(&input.name, describe_crash(&output)));
    };
    // LLVM's warnings.
    let _ = io::stderr().write_all(&output.stderr);
    let mut bitcode = output.stdout;
    let text: Vec<_> = bitcode.drain(..=end_of_text).take(end_of_text).collect();
    match text.strip_prefix(REFUSAL_MARK) {
        Some(message) => Err(Failure::Refusal(String::from_utf8_lossy(message).into_owned())),
        None => Ok(ReadByHost { bitcode, dropped: String::from_utf8_lossy(&text).into_owned() }),
    }
}

fn converse(input: &Input) -> io::Result<Output> {
    let mut child = Command::new(env::current_exe()?)
        .args([CHILD_COMMAND, &input.name])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // The child reads everything before it answers. If it dies first, its status says so.
        let _ = stdin.write_all(&input.bytes);
    }
    child.wait_with_output()
}

fn describe_crash(output: &Output) -> String {
    let errors = String::from_utf8_lossy(&output.stderr);
    let last_words = errors.lines().find(|line| !line.trim().is_empty());
    let version = llvm_compat::version();
    if OUT_OF_MEMORY.iter().any(|words| errors.contains(words)) {
        return format!("out of memory while LLVM {version} was reading it");
    }
    // LLVM's fatal errors end the process with this status.
    let how =
        if output.status.code() == Some(REFUSAL_STATUS.into()) { "gave up" } else { "crashed" };
    format!(
        "LLVM {version} {how} while reading it ({}), so it is probably damaged{}",
        output.status,
        last_words.map(|line| format!(": {line}")).unwrap_or_default()
    )
}

/// Does the child's work, if this process is one.
pub fn serve_if_child() -> Option<Result<()>> {
    let mut arguments = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    arguments.next().filter(|command| command == CHILD_COMMAND)?;
    let name = arguments.next()?;
    Some(Input::read(Path::new("-")).and_then(|input| {
        limit_resources(input.bytes.len());
        let answer = match parse(&Input { name, ..input }) {
            Ok(read) => [read.dropped.as_bytes(), b"\0", &read.bitcode].concat(),
            Err(Failure::Refusal(why)) => {
                [REFUSAL_MARK, why.replace('\0', "\\00").as_bytes(), b"\0"].concat()
            }
            Err(other) => return Err(other),
        };
        output::print(&answer)
    }))
}

fn parse(input: &Input) -> Result<ReadByHost> {
    let read = super::parse(&input.name, &input.bytes).and_then(|module| {
        let dropped =
            module.parse_report().losses().iter().map(|loss| format!("{loss}\n")).collect();
        Ok(ReadByHost { bitcode: module.to_bitcode()?, dropped })
    });
    read.map_err(|error| input.blame(&error))
}

/// A damaged count can make LLVM allocate or loop without end. The limits are many times what a
/// sound module of this size needs.
#[cfg(unix)]
fn limit_resources(input_size: usize) {
    const MIB: libc::rlim_t = 1 << 20;
    let input_mib = (input_size as libc::rlim_t).div_ceil(MIB);
    let limits = [
        (libc::RLIMIT_DATA, (1024 + 256 * input_mib).saturating_mul(MIB)),
        (libc::RLIMIT_CPU, 30 + 10 * input_mib),
        // A crash here is an answer, not something to debug.
        (libc::RLIMIT_CORE, 0),
    ];
    for (resource, most) in limits {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: Both calls get a valid `rlimit` that outlives them.
        unsafe {
            if libc::getrlimit(resource, &mut limit) == 0 {
                limit.rlim_cur = limit.rlim_cur.min(most);
                libc::setrlimit(resource, &limit);
            }
        }
    }
}

#[cfg(not(unix))]
fn limit_resources(_input_size: usize) {}
