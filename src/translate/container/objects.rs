//! Object files of machine code: their symbols, and the bitcode that they may carry beside it.

use object::{BinaryFormat, FileKind, Object as _, ObjectKind, ObjectSection, ObjectSymbol};

use crate::error::{Result, fail};
use crate::translate::catalog::{Releases, releases};

/// The sections of ELF that hold bitcode, with the releases whose linkers and plugins look there.
const ELF_SECTIONS: [(&[u8], Releases); 2] =
    [(b".llvmbc", releases!(5, 16)), (b".llvm.lto", releases!(17))];
/// The options that the bitcode in `.llvmbc` was compiled with.
const COMMAND_SECTION: &[u8] = b".llvmcmd";
const OTHER_SECTIONS: [&[u8]; 3] = [b".llvmbc", b"__bitcode", b"__bundle"];

pub(crate) struct Object<'a>(object::File<'a>);

pub(crate) struct Embedded<'a> {
    pub section: usize,
    /// A mere marker has no bitcode.
    pub bytes: &'a [u8],
    /// Which linkers use it. `None` where it cannot be rewritten.
    pub used_by: Option<Releases>,
}

impl<'a> Object<'a> {
    /// Gives nothing for a program, and for what is in none of the formats ELF, Mach-O and COFF.
    pub fn parse(bytes: &'a [u8]) -> Result<Option<Self>> {
        match (FileKind::parse(bytes), object::File::parse(bytes)) {
            (_, Ok(file)) => Ok((file.kind() == ObjectKind::Relocatable).then_some(Self(file))),
            // Two bytes are all that mark COFF, and other data may start with them.
            (
                Ok(FileKind::Elf32 | FileKind::Elf64 | FileKind::MachO32 | FileKind::MachO64),
                Err(error),
            ) => {
                fail!(Parse, "the object file is damaged or truncated: {error}")
            }
            _ => Ok(None),
        }
    }

    pub fn is_elf(&self) -> bool {
        self.0.format() == BinaryFormat::Elf
    }

    pub fn embedded(&self) -> Result<Vec<Embedded<'a>>> {
        let mut all = Vec::new();
        for section in self.0.sections() {
            let name = section.name_bytes().unwrap_or_default();
            let used_by = ELF_SECTIONS.iter().find(|row| row.0 == name && self.is_elf());
            if used_by.is_some() || !self.is_elf() && OTHER_SECTIONS.contains(&name) {
                let Ok(bytes) = section.data() else {
                    fail!(Parse, "the object file is truncated within its embedded bitcode");
                };
                let used_by = used_by.map(|row| row.1);
                all.push(Embedded { section: section.index().0, bytes, used_by });
            }
        }
        Ok(all)
    }

    pub fn command_section(&self) -> Option<usize> {
        self.0.section_by_name_bytes(COMMAND_SECTION).map(|section| section.index().0)
    }

    /// Those that belong in an archive's index.
    pub fn symbols(&self) -> Vec<Vec<u8>> {
        // Mach-O has a common symbol as an undefined one, with its size for an address.
        let has_commons = self.0.format() == BinaryFormat::MachO;
        let defined =
            self.0.symbols().filter(|it| !it.is_undefined() || has_commons && it.address() != 0);
        let names = defined.filter(|it| it.is_global()).filter_map(|it| it.name_bytes().ok());
        names.filter(|name| !name.is_empty()).map(<[u8]>::to_vec).collect()
    }
}
