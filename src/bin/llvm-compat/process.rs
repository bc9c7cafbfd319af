//! Other programs: waiting for them, and giving way to them.

use std::process::Command;

use crate::failure::Failure;

/// A parent that ignores SIGCHLD passes that on, and then no child leaves a status to wait for.
pub fn notice_children() {
    #[cfg(unix)]
    // SAFETY: The default action runs no code of ours.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
}

/// The command takes over the process, and so its streams, its exit status and its signals.
/// Returns only if it cannot be started.
pub fn become_command(command: &mut Command) -> Failure {
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    };
    Failure::NoCommand(command.get_program().to_string_lossy().into_owned(), error)
}
