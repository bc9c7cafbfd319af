//! `llvm-compat run`.

use std::convert::Infallible;
use std::iter;

use llvm_compat::{Jit, Module, ParseOptions, Pointers, translate};

use crate::arguments::Run;
use crate::failure::Result;
use crate::input::Input;

/// Returns only if the program cannot be started.
pub fn run(arguments: &Run) -> Result<()> {
    let input = Input::read(&arguments.file)?;
    // This process only ever parses what the host itself has written.
    let bitcode = super::read(&input, Pointers::default())?.bitcode;
    let words =
        iter::once(arguments.file.as_os_str()).chain(arguments.arguments.iter().map(AsRef::as_ref));
    let words: Vec<_> = words.map(|word| word.as_encoded_bytes()).collect();
    let Err(error) = run_and_exit(&input.name, &bitcode, &words);
    Err(input.blame(&error))
}

fn run_and_exit(name: &str, bitcode: &[u8], words: &[&[u8]]) -> llvm_compat::Result<Infallible> {
    let pointers = translate::inspect(bitcode)?.pointers();
    let options = ParseOptions::new().name(name).pointers(pointers.unwrap_or_default());
    let jit = Jit::new()?;
    jit.add(Module::parse_with(bitcode, &options)?)?;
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
