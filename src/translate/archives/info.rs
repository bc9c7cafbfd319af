//! Which bitcode a member holds, if any.

use crate::Pointers;
use crate::error::Result;
use crate::translate::bitcode::read::{FileInfo, Modules, is_bitcode};
use crate::translate::container::objects::Object;
use crate::translate::dialect::Dialect;

/// What a member of an archive holds, or an object by itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemberInfo {
    pub(super) name: Vec<u8>,
    bitcode: Option<FileInfo>,
    has_machine_code: bool,
}

impl MemberInfo {
    /// Its name in the archive, which need be neither unique nor a safe path. Empty for an object
    /// by itself.
    pub fn name(&self) -> &[u8] {
        &self.name
    }

    /// The header of the bitcode that it is, or that is embedded in it; of several modules, the
    /// first one's.
    pub fn bitcode(&self) -> Option<&FileInfo> {
        self.bitcode.as_ref()
    }

    /// Whether it is an ELF, Mach-O or COFF object. Any bitcode is then embedded.
    pub fn has_machine_code(&self) -> bool {
        self.has_machine_code
    }

    /// Whether its bitcode is from a later release than the dialect's or from an unknown one, or
    /// has opaque pointers, which linkers read from LLVM 15 on.
    pub fn is_too_new_for(&self, dialect: Dialect) -> bool {
        const FIRST_WITH_OPAQUE_LINKERS: u32 = 15;
        let release = dialect.llvm_major();
        self.bitcode.as_ref().filter(|file| file.is_convertible()).is_some_and(|file| {
            file.llvm_major().is_none_or(|major| major > release)
                || file.pointers() == Some(Pointers::Opaque) && release < FIRST_WITH_OPAQUE_LINKERS
        })
    }

    pub(super) fn of(bytes: &[u8]) -> Result<Self> {
        if is_bitcode(bytes) {
            return Ok(Self { bitcode: Some(first_header(bytes)?), ..Self::default() });
        }
        let Some(object) = Object::parse(bytes)? else { return Ok(Self::default()) };
        let bitcode = object.embedded()?.iter().find_map(|it| first_header(it.bytes).ok());
        Ok(Self { bitcode, has_machine_code: true, ..Self::default() })
    }
}

fn first_header(bitcode: &[u8]) -> Result<FileInfo> {
    let modules = Modules::of(bitcode)?;
    let first = if modules.len() > 1 { modules.each_as_a_file()?.next() } else { None };
    FileInfo::read(first.as_deref().unwrap_or(bitcode))
}
