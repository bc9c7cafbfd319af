//! What each reader of IR accepts: the dialects, and the table of capabilities they differ by.

mod ir;
mod legacy;
mod operations;
mod profile;
mod profiles;
mod records;
mod refusals;

mod syntax;
mod table;
mod target;

use std::fmt;
use std::str::FromStr;

pub(crate) use self::ir::Capability;
pub(crate) use self::legacy::Legacy;
pub(crate) use self::operations::{expression_releases, lacking_flags, rmw_releases};
pub(crate) use self::profile::{Maths, Profile};
pub(crate) use self::records::Record;
pub(crate) use self::syntax::Syntax;
pub(crate) use self::table::Row;
pub(crate) use self::target::{BFloats, Construct, Target};
use crate::error::{Error, Result, fail};
use crate::pointers::Pointers;
use crate::translate::catalog::{Release, apple};

/// What some reader of IR accepts: a release of LLVM, or a tool that is built on one.
///
/// The names are `3.2` to `3.9`, `4` to `23`, `nvvm-legacy`, `nvvm-1`, `nvvm-2` and `spir`. A
/// version as tools print it, such as `14.0.6`, names the dialect of its release. So do Apple's,
/// `xcode-15.3` and `apple-clang-1500`, whose tools are untested.
///
/// ```
/// use llvm_compat::Pointers;
/// use llvm_compat::translate::Dialect;
///
/// let seven: Dialect = "7".parse()?;
/// assert_eq!(seven, Dialect::llvm(7)?);
/// assert_eq!(seven, "7.1.0".parse()?);
/// assert_eq!(seven.default_pointers(), Pointers::Typed);
/// assert_eq!(Dialect::NVVM_2.to_string(), "nvvm-2");
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Dialect {
    release: Release,
    reader: Reader,
}

/// The program that reads a dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Reader {
    Llvm,
    NvvmLegacy,
    Nvvm1,
    Nvvm2,
    Spir,
}

impl Dialect {
    /// LLVM 3.2 text for a libNVVM as old as CUDA 9.2's.
    pub const NVVM_LEGACY: Self = Self { release: Release::OLDEST, reader: Reader::NvvmLegacy };
    /// LLVM 7 IR for the libNVVM of CUDA 11.8.
    pub const NVVM_1: Self = Self { release: Release::major(7), reader: Reader::Nvvm1 };
    /// LLVM 7 IR for the libNVVM of CUDA 12 and later.
    pub const NVVM_2: Self = Self { release: Release::major(7), reader: Reader::Nvvm2 };
    /// Typed LLVM 14 bitcode for the SPIR-V translator and OpenCL drivers.
    pub const SPIR: Self = Self { release: Release::major(14), reader: Reader::Spir };

    /// The dialect of LLVM `major`, from 4 to 23. Parse a name such as `3.8` for older ones.
    #[track_caller]
    pub fn llvm(major: u32) -> Result<Self> {
        match major.to_string().parse() {
            Ok(dialect) => Ok(dialect),
            Err(_) => fail!(InvalidArgument, "{}", unknown_dialect(&major.to_string())),
        }
    }

    /// Every dialect: the releases of LLVM, oldest first, and then the named ones.
    ///
    /// ```
    /// use llvm_compat::{Dialect, Pointers};
    ///
    /// let opaque = Dialect::all().find(|dialect| dialect.supports_pointers(Pointers::Opaque));
    /// assert_eq!(opaque.map(Dialect::llvm_major), Some(14));
    /// let bitcode = Dialect::all().find(|dialect| dialect.supports_bitcode());
    /// assert_eq!(bitcode.map(Dialect::llvm_major), Some(5));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let named = [Self::NVVM_LEGACY, Self::NVVM_1, Self::NVVM_2, Self::SPIR];
        Release::all().map(Self::of_release).chain(named)
    }

    /// The major version of the LLVM whose IR this is: 3 for `3.8`, 7 for `nvvm-2`.
    pub fn llvm_major(self) -> u32 {
        self.release.major_number()
    }

    /// The pointers that are written unless others are asked for: typed up to LLVM 15.
    pub fn default_pointers(self) -> Pointers {
        if self.has(Capability::OpaquePointersByDefault) {
            Pointers::Opaque
        } else {
            Pointers::Typed
        }
    }

    /// Whether readers of this dialect take such pointers.
    pub fn supports_pointers(self, pointers: Pointers) -> bool {
        match pointers {
            Pointers::Typed => self.has(Capability::TypedPointers),
            Pointers::Opaque => self.has(Capability::OpaquePointers),
        }
    }

    /// Whether bitcode can be written for this dialect. Text always can.
    pub fn supports_bitcode(self) -> bool {
        self.has(Capability::Bitcode)
    }

    pub(crate) const fn of_release(release: Release) -> Self {
        Self { release, reader: Reader::Llvm }
    }

    /// For tables that are keyed by release. Other code asks [`Dialect::has`].
    pub(crate) fn release(self) -> Release {
        self.release
    }

    #[inline]
    pub(crate) fn profile(self) -> &'static Profile {
        match self.reader {
            Reader::Llvm => &profiles::LLVM,
            Reader::NvvmLegacy => &profiles::NVVM_LEGACY,
            Reader::Nvvm1 => &profiles::NVVM_1,
            Reader::Nvvm2 => &profiles::NVVM_2,
            Reader::Spir => &profiles::SPIR,
        }
    }

    /// Whether the dialect has a row of the capability table.
    #[inline]
    pub(crate) fn has(self, row: impl Row) -> bool {
        row.exception_in(self.profile()).unwrap_or_else(|| row.releases().contains(self.release))
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.profile().name {
            Some(name) => f.pad(name),
            None => f.pad(&self.release.to_string()),
        }
    }
}

impl fmt::Debug for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Dialect({self})")
    }
}

impl FromStr for Dialect {
    type Err = Error;

    #[track_caller]
    fn from_str(name: &str) -> Result<Self> {
        let of_apple = apple::release_named(name).map(|major| Release::major(major as u16));
        let of_version = Release::of_version(name).or(of_apple).map(Self::of_release);
        match Self::all().find(|&it| Some(it) == of_version || it.profile().name == Some(name)) {
            Some(dialect) => Ok(dialect),
            None => fail!(InvalidArgument, "{}", unknown_dialect(name)),
        }
    }
}

fn unknown_dialect(name: &str) -> String {
    let newest = Release::NEWEST;
    if Release::of_version(name) > Some(newest) {
        return format!("there is no dialect `{name}`; use `{newest}`, which newer releases read");
    }
    format!(
        "there is no dialect `{name}`; the dialects are 3.2 to 3.9, 4 to {newest}, \
         nvvm-legacy, nvvm-1, nvvm-2 and spir"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_parses_back() {
        assert_eq!(Dialect::all().count(), 8 + 20 + 4);
        for dialect in Dialect::all() {
            assert_eq!(dialect.to_string().parse::<Dialect>().unwrap(), dialect);
            assert!(dialect.supports_pointers(dialect.default_pointers()));
        }
    }

    #[test]
    fn a_printed_version_names_its_release() {
        let name = |version: &str| version.parse::<Dialect>().ok().map(|it| it.to_string());
        let versions =
            [("14.0.6", "14"), ("7.0", "7"), ("7.1.0", "7"), ("3.8.1", "3.8"), ("4.0", "4")];
        let builds =
            [("23.0.0git", "23"), ("19.1.7-rust-1.86.0-stable", "19"), ("3.7.0svn", "3.7")];
        for (version, dialect) in versions.into_iter().chain(builds) {
            assert_eq!(name(version).as_deref(), Some(dialect), "{version}");
        }
        for version in
            ["", "3", "3.1", "3.10", "2.9", "14.", ".14", "14x", "14.0.6.1", "+7", "7..9"]
        {
            assert_eq!(name(version), None, "{version}");
        }
    }

    #[test]
    fn unknown_names_list_the_way_out() {
        assert!(Dialect::llvm(24).unwrap_err().message().contains("use `23`"));
        assert!("24.1.0".parse::<Dialect>().unwrap_err().message().contains("use `23`"));
        assert!(Dialect::llvm(3).unwrap_err().message().contains("3.2 to 3.9"));
        assert!("nvvm".parse::<Dialect>().unwrap_err().message().contains("nvvm-2"));
    }

    #[test]
    fn a_row_ends_with_its_last_release() {
        assert!(Dialect::llvm(16).unwrap().has(Capability::TypedPointers));
        assert!(!Dialect::llvm(17).unwrap().has(Capability::TypedPointers));
    }
}
