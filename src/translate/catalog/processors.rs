//! `"target-cpu"`, `"tune-cpu"` and `"target-features"`. An old `llc` warns of a name that it does
//! not know, and on x86-64 then gives up for want of 64-bit support.

use super::patterns::is_among;
use super::table::{OLDEST_IN_TABLES, Table};
use super::triple::Architecture;
use super::{Release, Releases, Triple};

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

/// The same for ARM's microcontrollers, whose triple alone implies no floating-point unit.
const ARM_FALLBACKS: &[(&str, &str)] = &[
    ("cortex-m35p", "cortex-m33"),
    ("cortex-m52", "cortex-m55"),
    ("cortex-m55", "cortex-m33"),
    ("cortex-m85", "cortex-m55"),
    ("star-mc1", "cortex-m33"),
    ("star-mc3", "cortex-m55"),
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
    // The older releases could be asked only about x86.
    let oldest = if triple.is_x86() { OLDEST_IN_TABLES } else { Release::major(5) };
    Some(entry.run_at(release.max(oldest)).is_some())
}

/// A name as the table has it, with the last run of releases that know it.
pub(crate) fn find(triple: &Triple, sort: &str, name: &str) -> Option<(&'static str, Releases)> {
    let start = KNOWN.find(format!("{}/{sort}/{name}", back_end(triple)?).as_bytes())?;
    let name = KNOWN.name(start).splitn(3, '/').last()?;
    Some((name, KNOWN.entry(start).runs().last()?.releases))
}

/// The most bytes that a processor accesses atomically without the library, where back ends have
/// disagreed on what to do beyond. `feature` says whether one is stated to be on or off.
pub(crate) fn lock_free_bytes(
    triple: &Triple,
    processor: Option<&str>,
    feature: impl Fn(&str) -> Option<bool>,
) -> Option<u64> {
    use Architecture::*;
    let has =
        |name, lacking| feature(name).unwrap_or(!processor.is_none_or(|it| is_among(lacking, it)));
    let is_arm =
        |versions: &[&str]| versions.iter().any(|it| triple.mentions(&format!("thumbv{it}")));
    Some(match triple.architecture {
        X86_64 if has("cx16", "x86-64 generic k8 opteron athlon64 athlon-fx") => 16,
        X86 if processor.is_some() && !has("cx8", "i386 i486") => 4,
        X86 | X86_64 => 8,
        Arm if is_arm(&["6m"]) && feature("atomics-32") != Some(true) => 0,
        Arm if is_arm(&["6m", "7m", "7em", "8m", "8.1m"]) => 4,
        PowerPc64 if has("quadword-atomics", "ppc64 generic 970 g5 pwr{3,4,5,6,7}*") => 16,
        Mips32 | PowerPc32 => 4,
        Arm | Mips64 | PowerPc64 | Wasm => 8,
        AArch64 | SystemZ => 16,
        _ => return None,
    })
}

/// An older processor whose instructions `name` has.
pub(crate) fn fallback(triple: &Triple, name: &str) -> Option<&'static str> {
    let rows = match triple.architecture {
        Architecture::X86 | Architecture::X86_64 => X86_FALLBACKS,
        Architecture::Arm => ARM_FALLBACKS,
        _ => &[],
    };
    rows.iter().find(|(start, _)| name.starts_with(start)).map(|(_, older)| *older)
}
