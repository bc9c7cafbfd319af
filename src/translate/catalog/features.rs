//! Features of processors that were renamed, split or regrouped between releases.

use super::Architecture::{self, AArch64, Arm, Wasm, X86, X86_64};
use super::{Releases, releases};

const ANY_X86: &[Architecture] = &[X86, X86_64];

/// Names for one thing. A release that lacks one of them takes the first that it has.
const SYNONYMS: &[(&[Architecture], &[&str])] = &[
    (&[AArch64], &["pauth", "pa"]),
    (&[AArch64], &["flagm", "fmi"]),
    (&[AArch64], &["perfmon", "pmu"]),
    (&[AArch64], &["sme-f64f64", "sme-f64"]),
    (&[AArch64], &["sme-i16i64", "sme-i64"]),
    (&[AArch64], &["sve-b16b16", "b16b16"]),
    (&[AArch64], &["sve-aes", "sve2-aes"]),
    (&[AArch64], &["sve-bitperm", "sve2-bitperm"]),
    (&[AArch64], &["sve-sha3", "sve2-sha3"]),
    (&[AArch64], &["sve-sm4", "sve2-sm4"]),
    (&[Arm], &["read-tp-tpidruro", "read-tp-hard"]),
    (&[Wasm], &["fp16", "half-precision"]),
    (ANY_X86, &["avx10.1", "avx10.1-512", "avx10.1-256"]),
    (ANY_X86, &["avx10.2", "avx10.2-512", "avx10.2-256"]),
    (ANY_X86, &["retpoline-indirect-calls", "retpoline"]),
    (ANY_X86, &["retpoline-indirect-branches", "retpoline"]),
];

pub(crate) fn synonyms(
    architecture: Architecture,
    name: &str,
) -> impl Iterator<Item = &'static str> {
    let rows =
        SYNONYMS.iter().filter(move |row| row.0.contains(&architecture) && row.1.contains(&name));
    rows.flat_map(|row| row.1.iter().copied()).collect::<Vec<_>>().into_iter()
}

/// A feature that only some releases ask for beside another, which elsewhere includes it.
pub(crate) struct Split {
    pub architectures: &'static [Architecture],
    pub part: &'static str,
    /// How the names start of the features that include it.
    pub wholes: &'static [&'static str],
    pub apart_in: Releases,
}

pub(crate) const SPLITS: &[Split] = &[
    Split {
        architectures: ANY_X86,
        part: "crc32",
        wholes: &["sse4.2", "avx"],
        apart_in: releases!(14),
    },
    Split {
        architectures: ANY_X86,
        part: "evex512",
        wholes: &["avx512", "avx10.1-512", "avx10.2-512"],
        apart_in: releases!(18, 21),
    },
];

/// A feature that stands for its parts in the releases that have none of them.
pub(crate) const GROUPS: &[(&[Architecture], &str, &[&str])] =
    &[(&[AArch64, Arm], "crypto", &["aes", "sha2"])];

/// ARM's floating-point units, oldest first. Each includes those before it.
pub(crate) const ARM_FLOAT_UNITS: [&str; 4] = ["vfp2", "vfp3", "vfp4", "fp-armv8"];
/// Where a unit's name has `d16` and `sp` at its end for fewer registers and for no `double`. Before,
/// these were the features `d16` and `fp-only-sp`.
pub(crate) const ARM_UNITS_WITH_SUFFIXES: Releases = releases!(9);
/// Where `vfp2` has 16 registers without saying so.
pub(crate) const ARM_VFP2_IS_D16: Releases = releases!(10);
