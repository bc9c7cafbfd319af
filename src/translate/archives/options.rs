//! What the conversion of an archive or an object is asked to do.

use std::fmt;
use std::sync::Arc;

use crate::translate::container::archive::ThinFolder;
use crate::translate::dialect::Dialect;
use crate::translate::options::Options;

pub(super) type Progress = dyn Fn(u64, u64) + Send + Sync;

/// What becomes of bitcode that an ELF object carries beside its machine code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Embedded {
    /// It is converted where the dialect's linkers read its section, and else removed. If it
    /// cannot be converted it is removed too, which is a loss: the machine code serves instead.
    #[default]
    Auto,
    /// It is converted, or the object is refused.
    Convert,
    /// It is removed.
    Remove,
}

/// The [`Options`] for each module, and the choices for what holds them. `Options` and a
/// [`Dialect`] convert to the default choices.
#[derive(Clone)]
#[must_use]
pub struct ArchiveOptions {
    pub(super) modules: Options,
    pub(super) embedded: Embedded,
    pub(super) only_newer: bool,
    pub(super) threads: usize,
    pub(super) progress: Option<Arc<Progress>>,
    pub(super) thin_folder: Option<ThinFolder>,
}

impl ArchiveOptions {
    /// Every module is converted, on the calling thread. A thin archive is refused.
    pub fn new(modules: impl Into<Options>) -> Self {
        Self {
            modules: modules.into(),
            embedded: Embedded::default(),
            only_newer: false,
            threads: 1,
            progress: None,
            thin_folder: None,
        }
    }

    /// Chooses what becomes of embedded bitcode.
    pub fn embedded(self, embedded: Embedded) -> Self {
        Self { embedded, ..self }
    }

    /// Leaves bitcode as it is unless it is [too new](super::MemberInfo::is_too_new_for).
    pub fn only_newer(self, only_newer: bool) -> Self {
        Self { only_newer, ..self }
    }

    /// Converts up to this many members at once. The output is the same for any number.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Calls `progress` after each member, from any of the threads, with the bytes of the members
    /// that are done and of all.
    pub fn progress(self, progress: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(progress)), ..self }
    }

    /// Lets the input be a thin archive, with its members there.
    pub fn thin_folder(self, folder: ThinFolder) -> Self {
        Self { thin_folder: Some(folder), ..self }
    }
}

impl From<Dialect> for ArchiveOptions {
    fn from(dialect: Dialect) -> Self {
        Self::new(dialect)
    }
}

impl From<Options> for ArchiveOptions {
    fn from(options: Options) -> Self {
        Self::new(options)
    }
}

impl From<&ArchiveOptions> for ArchiveOptions {
    fn from(options: &ArchiveOptions) -> Self {
        options.clone()
    }
}

impl fmt::Debug for ArchiveOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ArchiveOptions")
            .field("modules", &self.modules)
            .field("embedded", &self.embedded)
            .field("only_newer", &self.only_newer)
            .field("threads", &self.threads)
            .field("thin_folder", &self.thin_folder)
            .finish_non_exhaustive()
    }
}
