//! `"target-cpu"`, `"tune-cpu"` and `"target-features"`. An old `llc` warns of a name that it does
//! not know, and on x86-64 then gives up for want of 64-bit support.

use super::table::{OLDEST_IN_TABLES, Table};
use super::triple::Architecture;
use super::{Release, Triple};

static KNOWN: Table = Table(include_str!("processors.txt"));

/// For an x86 processor that a release lacks, the start of its name with an older one whose
/// instructions it has. Front ends such as rustc name no features beside it.
const X86_FALLBACKS: &[(&str, &str)] = &[
    ("x86-64-v2", "nehalem"),
    ("x86-64-v3", "haswell"),
    ("x86-64-v4", "skylake-avx512"),
    ("znver5", "znver4"),
    ("znver4", "znver3"),
    ("znver3", "znver2"),
    ("znver2", "znver1"),
    ("znver1", "haswell"),
    ("diamondrapids", "sapphirerapids"),
    ("emeraldrapids", "sapphirerapids"),
    ("graniterapids", "sapphirerapids"),
    ("sapphirerapids", "icelake-server"),
    ("rocketlake", "icelake-client"),
    ("tigerlake", "icelake-client"),
    ("icelake", "skylake-avx512"),
    ("cooperlake", "skylake-avx512"),
    ("cascadelake", "skylake-avx512"),
    ("skylake", "skx"),
    ("alderlake", "haswell"),
    ("arrowlake", "alderlake"),
    ("lunarlake", "alderlake"),
    ("meteorlake", "alderlake"),
    ("novalake", "alderlake"),
    ("pantherlake", "alderlake"),
    ("raptorlake", "alderlake"),
    ("sierraforest", "alderlake"),
    ("tremont", "goldmont"),
    ("goldmont", "silvermont"),
];

/// The back end's name in the table; `None` if it has none.
fn back_end(triple: &Triple) -> Option<&'static str> {
    Some(match triple.architecture {
        Architecture::AArch64 => "aarch64",
        Architecture::AmdGcn => "amdgcn",
        Architecture::Arm => "arm",
        Architecture::Avr => "avr",
        Architecture::Bpf => "bpf",
        Architecture::Hexagon => "hexagon",
        Architecture::LoongArch => "loongarch64",
        Architecture::Mips32 | Architecture::Mips64 => "mips",
        Architecture::Nvptx => "nvptx",
        Architecture::PowerPc32 | Architecture::PowerPc64 => "ppc64",
        Architecture::RiscV => "riscv64",
        Architecture::Sparc => "sparc",
        Architecture::SystemZ => "systemz",
        Architecture::Wasm => "wasm32",
        Architecture::X86 | Architecture::X86_64 => "x86",
        Architecture::Spir | Architecture::Other => return None,
    })
}

/// Whether `release` knows a name, where `sort` is `cpu` or `feature`; `None` if no release does.
pub(crate) fn is_known(triple: &Triple, sort: &str, name: &str, release: Release) -> Option<bool> {
    let Some(back_end) = back_end(triple) else { return Some(true) };
    let entry = KNOWN.entry(KNOWN.find(format!("{back_end}/{sort}/{name}").as_bytes())?);
    Some(entry.run_at(release.max(OLDEST_IN_TABLES)).is_some())
}

/// An older processor whose instructions `name` has.
pub(crate) fn fallback(triple: &Triple, name: &str) -> Option<&'static str> {
    let (_, older) = X86_FALLBACKS.iter().find(|(start, _)| name.starts_with(start))?;
    triple.is_x86().then_some(older)
}
