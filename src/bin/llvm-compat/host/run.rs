//! `llvm-compat run`.

use std::convert::Infallible;
use std::iter;

use llvm_compat::Jit;
use llvm_compat::translate::{self, Format};

use crate::arguments::Run;
use crate::failure::{Result, tell};
use crate::input::Input;

/// Returns only if the program cannot be started.
pub fn run(arguments: &Run) -> Result<()> {
    let input = Input::read(&arguments.file)?;
    // LLVM's reader of bitcode is given only what the host itself has written.
    let rewritten = match translate::inspect(&input.bytes) {
        Ok(file) if file.format() == Format::Bitcode => Some(super::read(&input)?.bitcode),
        _ => None,
    };
    let words =
        iter::once(arguments.file.as_os_str()).chain(arguments.arguments.iter().map(AsRef::as_ref));
    let words: Vec<_> = words.map(|word| word.as_encoded_bytes()).collect();
    let Err(error) = run_and_exit(&input.name, rewritten.as_ref().unwrap_or(&input.bytes), &words);
    Err(input.blame(&error))
}

fn run_and_exit(name: &str, input: &[u8], words: &[&[u8]]) -> llvm_compat::Result<Infallible> {
    let module = super::parse(name, input)?;
    for warning in module.parse_report().warnings() {
        tell(format_args!("warning: {warning}"));
    }
    let jit = Jit::new()?;
    jit.add(module)?;
    for warning in jit.take_diagnostics() {
        tell(format_args!("warning: {warning}"));
    }
    restore_signals();
    // SAFETY: None that this program can give: running the user's code is what was asked for.
    let status = unsafe { jit.run_main(words)? };
    // The JIT must still be there: exit handlers and other threads may be in its code.
    std::process::exit(status)
}

/// Undoes what Rust's runtime set up, so that the program meets signals as a native one would.
fn restore_signals() {
    #[cfg(unix)]
    for signal in [libc::SIGPIPE, libc::SIGSEGV, libc::SIGBUS] {
        // SAFETY: The default action runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}
