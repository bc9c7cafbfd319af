//! Converted inputs, under the hash of what they were made from. Each keeps its file's name, which
//! linker scripts and options such as `--exclude-libs` go by.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use blake3::Hasher;
use llvm_compat::translate::{self, ArchiveOptions, ThinFolder};

use crate::archives::start_of;
use crate::failure::{Failure, Result, describe};
use crate::installs::{Environment, places};
use crate::output::{Destination, cannot_write, folder_of};

const KEPT_UNUSED: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const KEY_DIGITS: usize = 32;
/// What the conversion said. It is written last, and its date is that of the entry's last use.
const MESSAGES: &str = "messages.json";
/// The folder beside that which holds the file, whatever its name.
const CONTENTS: &str = "file";

pub struct Cache {
    folder: PathBuf,
    /// Of this program and its options.
    seed: Hasher,
    has_grown: AtomicBool,
}

type Make<'a> = dyn FnMut(Destination) -> Result<Vec<String>> + 'a;

impl Cache {
    pub fn open(folder: Option<&Path>, options: &ArchiveOptions) -> Result<Self> {
        let usual = || Some(places::user_cache(&Environment::of_process())?.join("link"));
        let Some(folder) = folder.map(Path::to_owned).or_else(usual) else {
            let message = "HOME is not set, so give `--cache-dir` or set XDG_CACHE_HOME";
            return Err(Failure::Refusal(message.to_owned()));
        };
        let folder = std::path::absolute(&folder).map_err(|error| cannot_write(&folder, &error))?;
        let program = std::env::current_exe().and_then(fs::metadata).ok();
        let program = program.map(|file| (file.len(), file.modified().ok()));
        let mut seed = Hasher::new();
        seed.update(format!("{:?}", (env!("CARGO_PKG_VERSION"), program, options)).as_bytes());
        Ok(Self { folder, seed, has_grown: AtomicBool::new(false) })
    }

    /// The file that `make` writes for `input`, and what `make` said then.
    pub fn provide(&self, input: &Path, make: &mut Make) -> Result<(PathBuf, Vec<String>)> {
        let mut key = self.seed.clone();
        // The messages name it.
        key.update(input.as_os_str().as_encoded_bytes()).update(b"\0");
        let hashed = hash_contents(input, &mut key);
        hashed.map_err(|error| Failure::about(&input.display().to_string(), describe(&error)))?;
        self.entry(&key, input.file_name().unwrap_or_default(), make)
    }

    pub fn keep(&self, name: &str, contents: &[u8]) -> Result<PathBuf> {
        let mut make = |file: Destination| file.write(contents).map(|()| Vec::new());
        Ok(self.entry(Hasher::new().update(contents), name.as_ref(), &mut make)?.0)
    }

    /// Links that run at once may both make an entry, since each file appears whole.
    fn entry(&self, key: &Hasher, name: &OsStr, make: &mut Make) -> Result<(PathBuf, Vec<String>)> {
        let entry = self.folder.join(&key.finalize().to_hex()[..KEY_DIGITS]);
        let (file, messages) = (entry.join(CONTENTS).join(name), entry.join(MESSAGES));
        let said = fs::read(&messages).ok().and_then(|json| serde_json::from_slice(&json).ok());
        if let Some(said) = said.filter(|_| file.is_file()) {
            let record = File::options().append(true).open(&messages);
            // A cache that cannot be written still serves.
            let _ = record.and_then(|record| record.set_modified(SystemTime::now()));
            return Ok((file, said));
        }
        fs::create_dir_all(folder_of(&file)).map_err(|error| cannot_write(&self.folder, &error))?;
        self.has_grown.store(true, Ordering::Relaxed);
        let said = make(Destination::open(&file)?)?;
        let json = serde_json::Value::from(said.clone()).to_string();
        Destination::open(&messages)?.write(json.as_bytes())?;
        Ok((file, said))
    }

    /// Each build makes new objects, so entries that no link has used for long must go.
    pub fn prune(&self) {
        if !self.has_grown.load(Ordering::Relaxed) {
            return;
        }
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            // `--cache-dir` may name a folder with other things in it.
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_key = name.len() == KEY_DIGITS && name.bytes().all(|it| it.is_ascii_hexdigit());
            let last_use = fs::metadata(entry.path().join(MESSAGES)).and_then(|it| it.modified());
            let age = last_use.ok().and_then(|time| time.elapsed().ok());
            if is_key && age > Some(KEPT_UNUSED) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

/// A thin archive stays the same when its members change.
fn hash_contents(path: &Path, key: &mut Hasher) -> io::Result<()> {
    key.update_reader(File::open(path)?)?;
    if start_of(path).as_ref() == Some(b"!<thin>\n") {
        let folder = ThinFolder::new(folder_of(path)).within(super::ANYWHERE);
        let members = translate::inspect_archive(File::open(path)?, Some(&folder));
        for member in members.map_err(|error| io::Error::other(error.message()))? {
            let member = folder_of(path).join(&*String::from_utf8_lossy(member.name()));
            key.update(Hasher::new().update_reader(File::open(member)?)?.finalize().as_bytes());
        }
    }
    Ok(())
}
