//! Telling gdb and perf of the code that is linked.

use std::fs::File;
use std::io::{self, Write};

use super::Jit;
use super::loader::Linked;
use crate::error::{Result, fail};
use crate::sys;

/// Debuggers and profilers. Each learns of the modules that are linked after the call.
impl Jit {
    /// Shows the code to gdb and lldb, with its symbols and its debug info. A copy of each object
    /// then stays in memory until its module is removed, and its code's addresses are never used again.
    ///
    /// ```
    /// let jit = llvm_compat::Jit::new()?;
    /// jit.register_with_gdb();
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn register_with_gdb(&self) {
        self.lock().tools.tells_gdb = true;
    }

    /// Lists each function in `/tmp/perf-PID.map`, where Linux's `perf report` finds the names of
    /// compiled code. The file outlasts the process. It cannot say that code is gone, so after a
    /// [removal](Self::remove) an address may have two names.
    ///
    /// ```no_run
    /// let jit = llvm_compat::Jit::new()?;
    /// jit.register_with_perf()?;
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn register_with_perf(&self) -> Result<()> {
        let path = format!("/tmp/perf-{}.map", std::process::id());
        match open_own_file(&path) {
            Ok(file) => self.lock().tools.perf_map = Some(file),
            Err(error) if error.kind() == io::ErrorKind::Unsupported => {
                fail!(Unsupported, "perf needs Linux")
            }
            Err(error) => fail!(Io, "cannot write {path}: {error}"),
        }
        Ok(())
    }
}

/// Other users can make files in that folder, and other JITs of the process share this one.
#[cfg(target_os = "linux")]
fn open_own_file(path: &str) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt};

    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    let file =
        File::options().append(true).create(true).mode(0o600).custom_flags(flags).open(path)?;
    let found = file.metadata()?;
    // SAFETY: it only asks the system.
    if !found.is_file() || found.nlink() != 1 || found.uid() != unsafe { libc::geteuid() } {
        return Err(io::Error::other("it is not a plain file of this user"));
    }
    Ok(file)
}

#[cfg(not(target_os = "linux"))]
fn open_own_file(_path: &str) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

#[derive(Default)]
pub(super) struct Tools {
    tells_gdb: bool,
    perf_map: Option<File>,
}

/// An object that debuggers know. Its address is its key, which LLVM's own JITs choose alike.
pub(super) struct DebuggerEntry(Box<u8>);

impl DebuggerEntry {
    fn key(&self) -> u64 {
        (&raw const *self.0).addr() as u64
    }
}

impl Drop for DebuggerEntry {
    fn drop(&mut self) {
        // SAFETY: it was added under this key.
        unsafe { sys::lc_debugger_remove(self.key()) }
    }
}

impl Tools {
    pub fn tell_of(&self, object: &Linked<'_>) -> Option<DebuggerEntry> {
        if let Some(mut map) = self.perf_map.as_ref() {
            // One write keeps the lines whole. A full disk only costs the profile its names.
            _ = map.write_all(lines_for_perf(object).as_bytes());
        }
        self.tells_gdb.then(|| {
            let entry = DebuggerEntry(Box::new(0));
            // SAFETY: the loader is live, and the key is the address of an allocation.
            unsafe { sys::lc_debugger_add(object.raw(), entry.key()) };
            entry
        })
    }
}

fn lines_for_perf(object: &Linked<'_>) -> String {
    // SAFETY: the loader is live.
    let ((), list) = sys::collect(|list| unsafe { sys::lc_loader_functions(object.raw(), list) });
    let line = |sys::LcLoadedFunction { name, start, size }| {
        // SAFETY: the loader keeps the name.
        let name = String::from_utf8_lossy(unsafe { sys::bytes(name.data, name.len) });
        format!("{start:x} {size:x} {}\n", name.replace(char::is_control, "?"))
    };
    // SAFETY: the adaptor wrote such records.
    unsafe { sys::records(&list) }.map(line).collect()
}
