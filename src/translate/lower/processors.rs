//! `"target-cpu"`, `"tune-cpu"` and `"target-features"`. An old `llc` warns of a name that it does
//! not know, and on x86-64 then gives up for want of 64-bit support.

use super::surveyed::{OLDEST_SURVEYED, Table};
use super::target::Target;
use super::triple::Architecture;

const KNOWN: Table = Table(include_str!("processors.txt"));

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

/// The back end's name in the table; `None` if it was not surveyed.
fn back_end(target: &Target) -> Option<&'static str> {
    Some(match target.triple.architecture {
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

/// `sort` is `cpu` or `feature`.
fn is_known(target: &Target, sort: &str, name: &str) -> bool {
    let Some(back_end) = back_end(target) else { return true };
    match KNOWN.find(&format!("{back_end}/{sort}/{name}")) {
        Some(entry) => entry.run_at(target.dialect.release().max(OLDEST_SURVEYED)).is_some(),
        None => !target.is_older(),
    }
}

/// The processor itself, an older one that it includes, or none.
pub(super) fn known_processor<'a>(target: &Target, mut name: &'a str) -> Option<&'a str> {
    while !name.is_empty() && !is_known(target, "cpu", name) {
        let fallback = X86_FALLBACKS.iter().find(|(start, _)| name.starts_with(start));
        name = match fallback {
            Some((_, older)) if target.triple.is_x86() => older,
            _ => return None,
        };
    }
    Some(name)
}

/// Those of a list such as `+sse2,-avx` that the dialect knows.
pub(super) fn known_features(target: &Target, list: &str) -> String {
    let is_kept = |feature: &&str| {
        feature.is_empty() || is_known(target, "feature", feature.trim_start_matches(['+', '-']))
    };
    list.split(',').filter(is_kept).collect::<Vec<_>>().join(",")
}
