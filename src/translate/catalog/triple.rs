//! The little that lowering needs to know of a target triple.

use super::{Releases, releases};

/// A family of processors that one back end serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Architecture {
    AArch64,
    AmdGcn,
    Arm,
    Avr,
    Bpf,
    Hexagon,
    LoongArch,
    Mips32,
    Mips64,
    Nvptx,
    PowerPc32,
    PowerPc64,
    RiscV,
    Sparc,
    Spir,
    SystemZ,
    Wasm,
    X86,
    X86_64,
    Other,
}

impl Architecture {
    /// The releases in which its back end is more than an experiment.
    pub fn back_end_releases(self) -> Releases {
        match self {
            Self::AmdGcn | Self::Bpf => releases!(3.7),
            Self::Wasm => releases!(8),
            Self::RiscV => releases!(9),
            Self::Avr => releases!(11),
            Self::LoongArch => releases!(16),
            _ => Releases::ALWAYS,
        }
    }
}

/// How each architecture's names begin. The first match counts.
const PREFIXES: &[(&str, Architecture)] = &[
    ("aarch64", Architecture::AArch64),
    ("arm64", Architecture::AArch64),
    ("amdgcn", Architecture::AmdGcn),
    ("amdgpu", Architecture::AmdGcn),
    ("arm", Architecture::Arm),
    ("thumb", Architecture::Arm),
    ("avr", Architecture::Avr),
    ("bpf", Architecture::Bpf),
    ("hexagon", Architecture::Hexagon),
    ("loongarch", Architecture::LoongArch),
    ("mips64", Architecture::Mips64),
    ("mipsisa64", Architecture::Mips64),
    ("mips", Architecture::Mips32),
    ("nvptx", Architecture::Nvptx),
    ("powerpc64", Architecture::PowerPc64),
    ("ppc64", Architecture::PowerPc64),
    ("powerpc", Architecture::PowerPc32),
    ("ppc", Architecture::PowerPc32),
    ("riscv", Architecture::RiscV),
    ("sparc", Architecture::Sparc),
    ("spir", Architecture::Spir),
    ("s390x", Architecture::SystemZ),
    ("wasm", Architecture::Wasm),
    ("x86_64", Architecture::X86_64),
    ("amd64", Architecture::X86_64),
    ("i386", Architecture::X86),
    ("i486", Architecture::X86),
    ("i586", Architecture::X86),
    ("i686", Architecture::X86),
];

#[derive(Clone, Debug)]
pub(crate) struct Triple {
    pub architecture: Architecture,
    text: String,
}

impl Triple {
    pub fn new(triple: &str) -> Self {
        let text = triple.to_owned();
        let known = PREFIXES.iter().find(|(prefix, _)| text.starts_with(prefix));
        Self { architecture: known.map_or(Architecture::Other, |known| known.1), text }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether a part of the triple starts with `word`, such as `windows` or `wasm32`.
    pub fn mentions(&self, word: &str) -> bool {
        self.text.split('-').any(|part| part.starts_with(word))
    }

    pub fn is_x86(&self) -> bool {
        matches!(self.architecture, Architecture::X86 | Architecture::X86_64)
    }

    pub fn is_elf(&self) -> bool {
        let other_format =
            ["apple", "darwin", "windows", "mingw", "cygwin", "uefi", "aix", "zos", "wasm"];
        !other_format.iter().any(|word| self.mentions(word))
    }

    pub fn is_mach_o(&self) -> bool {
        ["apple", "darwin", "macho"].iter().any(|word| self.mentions(word))
    }

    pub fn is_windows(&self) -> bool {
        ["windows", "mingw", "cygwin", "uefi"].iter().any(|word| self.mentions(word))
    }

    pub fn long_double_is_fp128(&self) -> bool {
        match self.architecture {
            Architecture::X86_64 => self.mentions("android") || self.mentions("ohos"),
            Architecture::X86 | Architecture::PowerPc64 => false,
            _ => true,
        }
    }

    /// Whether programs link with the C library, so that an expansion may call it.
    pub fn has_c_library(&self) -> bool {
        use Architecture::{AmdGcn, Bpf, Nvptx, Spir};
        !matches!(self.architecture, AmdGcn | Bpf | Nvptx | Spir)
    }
}
