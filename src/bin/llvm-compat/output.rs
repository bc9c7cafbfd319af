//! Writing the result so that a file holds either its old contents or all of the new ones.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::{Failure, Result, describe};
use crate::input::is_standard_stream;

/// As many symbolic links as Linux follows.
const MAX_LINKS: usize = 40;
/// Names under these stand for a descriptor that is already open, as `/dev/stdout` does.
const DESCRIPTOR_FOLDERS: [&str; 2] = ["/proc", "/dev/fd"];

pub type Contents<'a> = dyn FnMut(&mut dyn Write) -> io::Result<()> + 'a;

pub enum Destination {
    StandardOutput,
    /// A device or pipe, which can be written but not replaced.
    Stream {
        name: PathBuf,
        file: File,
    },
    /// `target` is where the symbolic links in `name` lead.
    File {
        name: PathBuf,
        target: PathBuf,
    },
}

impl Destination {
    /// Changes nothing yet, but finds the mistakes that need not wait for a conversion.
    pub fn open(name: &Path) -> Result<Self> {
        if is_standard_stream(name) {
            return Ok(Self::StandardOutput);
        }
        let refuse = |cause: String| Err(cannot_write(name, &io::Error::other(cause)));
        let target = follow_links(name).map_err(|error| cannot_write(name, &error))?;
        if target.is_dir() {
            refuse("it is a directory".to_owned())
        } else if is_descriptor(&target) || (target.exists() && !target.is_file()) {
            let file = OpenOptions::new().append(true).open(&target);
            let file = file.map_err(|error| cannot_write(name, &error))?;
            Ok(Self::Stream { name: name.to_owned(), file })
        } else if !folder_of(&target).is_dir() {
            refuse(format!("there is no folder {}", folder_of(&target).display()))
        } else {
            Ok(Self::File { name: name.to_owned(), target })
        }
    }

    pub fn is_terminal(&self) -> bool {
        match self {
            Self::StandardOutput => io::stdout().is_terminal(),
            Self::Stream { file, .. } => file.is_terminal(),
            Self::File { .. } => false,
        }
    }

    pub fn write(self, bytes: &[u8]) -> Result<()> {
        self.write_with(&mut |file| file.write_all(bytes))
    }

    /// `contents` may be called again, for another file.
    pub fn write_with(self, contents: &mut Contents) -> Result<()> {
        #[cfg(unix)]
        // SAFETY: Ignoring a signal runs no code. Passing `ulimit -f` is then an error like any other.
        unsafe {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        }
        let (written, name) = match self {
            Self::StandardOutput => {
                let mut stdout = io::stdout().lock();
                (contents(&mut stdout).and_then(|()| stdout.flush()), "standard output".into())
            }
            Self::Stream { name, mut file } => (contents(&mut file), name),
            Self::File { name, target } => (replace(&target, contents), name),
        };
        written.map_err(|error| cannot_write(&name, &error))
    }
}

pub fn print(bytes: &[u8]) -> Result<()> {
    Destination::StandardOutput.write(bytes)
}

pub fn cannot_write(name: &Path, error: &io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::Refusal(format!("cannot write {}: {}", name.display(), describe(error))),
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn is_descriptor(path: &Path) -> bool {
    DESCRIPTOR_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(name: &Path) -> io::Result<PathBuf> {
    let mut path = name.to_owned();
    for _ in 0..MAX_LINKS {
        if is_descriptor(&path) || !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn replace(target: &Path, contents: &mut Contents) -> io::Result<()> {
    let permissions = fs::metadata(target).ok().map(|old| old.permissions());
    let mut fill = |file: &mut File| write_durably(file, contents, permissions.clone());
    let folder = folder_of(target);
    let complete = match write_unnamed_then_link(folder, &mut fill)? {
        Some(complete) => complete,
        None => {
            let mut named = temporary().make_in(folder, |path| File::create_new(path))?;
            fill(named.as_file_mut())?;
            named.into_temp_path()
        }
    };
    Ok(complete.persist(target)?)
}

fn write_durably(
    file: &mut File,
    contents: &mut Contents,
    permissions: Option<Permissions>,
) -> io::Result<()> {
    if let Some(permissions) = permissions {
        // Some file systems have no permissions to keep.
        let _ = file.set_permissions(permissions);
    }
    contents(file)?;
    // A network file system may not report a full disk before this.
    file.sync_data()
}

fn temporary() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".llvm-compat-");
    builder
}

/// Writes a file that gets a name only once it is complete, so that even a kill leaves no scrap.
/// Gives nothing if the file system cannot do that.
#[cfg(target_os = "linux")]
fn write_unnamed_then_link(
    folder: &Path,
    mut fill: impl FnMut(&mut File) -> io::Result<()>,
) -> io::Result<Option<TempPath>> {
    use std::ffi::CString;
    use std::os::fd::AsRawFd;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::OpenOptionsExt;

    let opened = OpenOptions::new().write(true).custom_flags(libc::O_TMPFILE).open(folder);
    let Ok(mut file) = opened else { return Ok(None) };
    fill(&mut file)?;
    let unnamed = CString::new(format!("/proc/self/fd/{}", file.as_raw_fd()))?;
    let linked = temporary().make_in(folder, |path| {
        let path = CString::new(path.as_os_str().as_bytes())?;
        let here = libc::AT_FDCWD;
        // SAFETY: Both paths are C strings that outlive the call.
        let status = unsafe {
            libc::linkat(here, unnamed.as_ptr(), here, path.as_ptr(), libc::AT_SYMLINK_FOLLOW)
        };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    });
    Ok(linked.ok().map(|linked| linked.into_temp_path()))
}

#[cfg(not(target_os = "linux"))]
fn write_unnamed_then_link(
    _folder: &Path,
    _fill: impl FnMut(&mut File) -> io::Result<()>,
) -> io::Result<Option<TempPath>> {
    Ok(None)
}
