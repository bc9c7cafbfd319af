//! Features of processors that were renamed, split or regrouped between releases.

use super::Architecture::{self, AArch64, Arm, PowerPc64, RiscV, Wasm, X86, X86_64};
use super::patterns::is_among;
use super::{Release, Releases, releases};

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

/// Releases that give some processors, or the older ones that stand for them, features which the
/// other releases do not. The processors are a [pattern](super::patterns).
#[rustfmt::skip]
const DISPUTED: &[(Architecture, Releases, &str, &str)] = &[
    (X86, releases!(3.2, 3.8), "skylake", "avx512f pku"),
    (X86, releases!(3.2, 3.8), "btver1", "xsave"),
    (X86, releases!(3.2, 7), "{broadwell,core-avx-i,core-avx2,corei7-avx,haswell,ivybridge,sandybridge}", "aes"),
    (X86, releases!(3.2, 7), "{silvermont,slm,westmere,x86-64-v3}", "aes"),
    (X86, releases!(3.2, 11), "x86-64-v{3,4}", "fsgsbase invpcid pclmul rdrnd xsaveopt"),
    (X86, releases!(3.2, 11), "x86-64-v4", "adx aes clflushopt clwb pku prfchw rdseed sgx xsavec xsaves"),
    (X86, releases!(3.2, 18), "amdfam10 barcelona", "mmx"),
    (X86, releases!(3.9, 3.9), "znver*", "invpcid"),
    (X86, releases!(3.9, 5), "cannonlake", "clwb"),
    (X86, releases!(3.9, 6), "cascadelake cooperlake skx skylake-avx512", "sgx"),
    (X86, releases!(3.9, 12), "icelake-client rocketlake", "clwb"),
    (X86, releases!(3.9, 12), "{cannon,ice,rocket,tiger,alder,arrow,lunar,meteor,nova,panther,raptor}lake*", "sgx"),
    (X86, releases!(3.9, 12), "skylake goldmont-plus tremont sierraforest", "sgx"),
    (X86, releases!(3.9, 12), "{diamond,emerald,granite,sapphire}rapids*", "sgx"),
    (X86, releases!(12, 14), "{diamond,emerald,granite,sapphire}rapids*", "avx512vp2intersect"),
    (X86, releases!(7, 10), "tremont", "cldemote movdir64b movdiri waitpkg"),
    (X86, releases!(12, 20), "{alder,arrow,lunar,meteor,nova,panther,raptor}lake* gracemont", "cldemote"),
    (X86, releases!(13, 20), "pantherlake clearwaterforest", "kl widekl"),
    (X86, releases!(13, 21), "novalake", "kl widekl"),
    (X86, releases!(18, 21), "pantherlake", "prefetchi"),
    (X86, releases!(19), "athlon-fx athlon64* k8* opteron*", "prfchw"),
    (X86, releases!(20, 21), "diamondrapids", "usermsr"),
    (AArch64, releases!(8, 8), "exynos-m4", "fp16fml"),
    (AArch64, releases!(10, 18), "apple-{a12,a13,a14,a15,a16,a17,m1,m2,m3,s4,s5} cortex-r82", "ccidx"),
    (AArch64, releases!(12, 13), "cortex-r82*", "sha2 sha3 sm4"),
    (AArch64, releases!(12, 17), "cortex-a78c", "fp16fml"),
    (AArch64, releases!(13, 13), "apple-m{4,5}", "sve sve2"),
    (AArch64, releases!(13, 17), "neoverse-n2", "aes sha2"),
    (AArch64, releases!(14, 15), "ampere1", "mte"),
    (AArch64, releases!(16), "ampere1", "aes sha2 sha3"),
    (AArch64, releases!(16), "cortex-x1c", "flagm"),
    (AArch64, releases!(18), "neoverse-n2", "v9a"),
    (AArch64, releases!(19), "a64fx", "aes"),
    (AArch64, releases!(19), "ampere1", "fullfp16"),
    (AArch64, releases!(19), "neoverse-{512tvb,v1}", "sha3 sm4"),
    (AArch64, releases!(19), "neoverse-n2", "fp16fml"),
    (AArch64, releases!(20, 21), "grace", "rand"),
    (Arm, releases!(7, 7), "exynos-m4", "armv8-a"),
    (Arm, releases!(12, 17), "neoverse-n2", "aes crypto sha2"),
    (Arm, releases!(18), "neoverse-n2", "armv9-a"),
    (Arm, releases!(19), "neoverse-n2", "fp16fml fullfp16"),
    (PowerPc64, releases!(10, 20), "future pwr{10,11}", "htm"),
    (PowerPc64, releases!(15), "a2", "isa-v206-instructions"),
    (RiscV, releases!(20, 21), "sifive-p{450,470,670}", "zicntr"),
    (Wasm, releases!(16), "generic", "mutable-globals sign-ext"),
    (Wasm, releases!(19), "generic", "multivalue reference-types"),
    (Wasm, releases!(20), "generic", "bulk-memory bulk-memory-opt call-indirect-overlong nontrapping-fptoint"),
];

/// The features that `processor` has in the release `to` and had not in `from`.
pub(crate) fn gained(
    architecture: Architecture,
    processor: &str,
    [from, to]: [Release; 2],
) -> Vec<&'static str> {
    let architecture = if architecture == X86_64 { X86 } else { architecture };
    let rows = DISPUTED.iter().filter(|&&(own, releases, processors, _)| {
        own == architecture
            && releases.contains(to)
            && !releases.contains(from)
            && is_among(processors, processor)
    });
    rows.flat_map(|(.., features)| features.split(' ')).collect()
}

/// A feature, with the releases that compile for it as the newest does.
pub(crate) const MISCOMPILED: &[(Architecture, &str, Releases)] = &[
    // Before, atomic instructions get signed operands and pairs of registers wrong.
    (AArch64, "lse", releases!(7)),
    // Before, it changes how every function returns a wide result.
    (Wasm, "multivalue", releases!(19)),
    (Wasm, "simd128", WASM_FINAL_SIMD),
];

/// Before, the vector instructions have the codes of a draft, which no runtime takes.
pub(crate) const WASM_FINAL_SIMD: Releases = releases!(13);
