//! Calling conventions, by LLVM's number for them. Text takes the number wherever it takes a keyword.

use std::sync::LazyLock;

use super::{Architecture, Release, Releases, releases};

pub(crate) const C: u16 = 0;
pub(crate) const FAST: u16 = 8;
const COLD: u16 = 9;
pub(crate) const PRESERVE_MOST: u16 = 14;
pub(crate) const PRESERVE_ALL: u16 = 15;
pub(crate) const TAIL: u16 = 18;
pub(crate) const SWIFT_TAIL: u16 = 20;
pub(crate) const PTX_KERNEL: u16 = 71;
pub(crate) const PTX_DEVICE: u16 = 72;
pub(crate) const SPIR_FUNC: u16 = 75;
pub(crate) const SPIR_KERNEL: u16 = 76;
const INTEL_OCL: u16 = 77;
pub(crate) const X86_INTERRUPT: u16 = 83;
const AMDGPU_KERNEL: u16 = 91;

const RISCV_VLS: u16 = 112;
pub(crate) const LARGEST: u16 = 1023;

/// Those that no variadic function can have.
pub(crate) const FIXED_ARITY: [u16; 7] =
    [FAST, COLD, PTX_KERNEL, PTX_DEVICE, SPIR_KERNEL, INTEL_OCL, AMDGPU_KERNEL];
/// Those that no function with a result can have.
pub(crate) const WITHOUT_RESULT: [u16; 2] = [SPIR_KERNEL, AMDGPU_KERNEL];

#[derive(Clone, Copy)]
pub(crate) struct Convention {
    pub name: &'static str,
    pub releases: Releases,
    /// The releases for which the name is written as a keyword.
    pub keyword: Option<Releases>,
}

/// A row is `number "name" (first release),`, with `keyword (first release)` if text has one.
macro_rules! conventions {
    (@keyword) => { None };
    (@keyword $first:literal) => { Some(releases!($first)) };
    ($($number:literal $(..= $last:literal)? $name:literal ($first:literal) $(keyword ($keyword:literal))?,)+) => {
        /// `None` for C's, and for a number that no release gives a meaning.
        #[inline]
        pub(crate) fn find(number: u16) -> Option<Convention> {
            Some(match number {
                $($number $(..= $last)? => Convention {
                    name: $name,
                    releases: releases!($first),
                    keyword: conventions!(@keyword $($keyword)?),
                },)+
                _ => return None,
            })
        }
    };
}

conventions! {
    8 "fastcc" (3.2) keyword (3.2),
    9 "coldcc" (3.2) keyword (3.2),
    10 "ghccc" (3.2) keyword (3.6),
    13 "anyregcc" (3.4) keyword (3.5),
    14 "preserve_mostcc" (3.5) keyword (3.5),
    15 "preserve_allcc" (3.5) keyword (3.5),
    16 "swiftcc" (3.9) keyword (3.9),
    17 "cxx_fast_tlscc" (3.8) keyword (3.8),
    18 "tailcc" (10) keyword (10),
    19 "cfguard_checkcc" (10) keyword (10),
    20 "swifttailcc" (13) keyword (13),
    21 "preserve_nonecc" (19) keyword (19),
    64 "x86_stdcallcc" (3.2) keyword (3.2),
    65 "x86_fastcallcc" (3.2) keyword (3.2),
    66 "arm_apcscc" (3.2) keyword (3.2),
    67 "arm_aapcscc" (3.2) keyword (3.2),
    68 "arm_aapcs_vfpcc" (3.2) keyword (3.2),
    69 "msp430_intrcc" (3.2) keyword (3.2),
    70 "x86_thiscallcc" (3.2) keyword (3.2),
    71 "ptx_kernel" (3.2) keyword (3.2),
    72 "ptx_device" (3.2) keyword (3.2),
    75 "spir_func" (3.2) keyword (3.2),
    76 "spir_kernel" (3.2) keyword (3.2),
    77 "intel_ocl_bicc" (3.2) keyword (3.3),
    78 "x86_64_sysvcc" (3.4) keyword (3.4),
    79 "win64cc" (3.4) keyword (5),
    80 "x86_vectorcallcc" (3.6) keyword (3.6),
    83 "x86_intrcc" (3.8) keyword (3.8),
    84 "avr_intrcc" (3.9) keyword (3.9),
    85 "avr_signalcc" (3.9) keyword (3.9),
    86 "avr_builtin" (3.9),
    87 "amdgpu_vs" (3.9) keyword (3.9),
    88 "amdgpu_gs" (3.9) keyword (3.9),
    89 "amdgpu_ps" (3.9) keyword (3.9),
    90 "amdgpu_cs" (3.9) keyword (3.9),
    91 "amdgpu_kernel" (3.9) keyword (3.9),
    92 "x86_regcallcc" (4) keyword (4),
    93 "amdgpu_hs" (5) keyword (5),
    94 "msp430_builtin" (5),
    95 "amdgpu_ls" (6) keyword (6),
    96 "amdgpu_es" (6) keyword (6),
    97 "aarch64_vector_pcs" (8) keyword (8),
    98 "aarch64_sve_vector_pcs" (10) keyword (11),
    99 "wasm_emscripten_invoke" (10),
    100 "amdgpu_gfx" (12) keyword (12),
    101 "m68k_intrcc" (13),
    102 "aarch64_sme_preservemost_from_x0" (16),
    103 "aarch64_sme_preservemost_from_x2" (16),
    104 "amdgpu_cs_chain" (17),
    105 "amdgpu_cs_chain_preserve" (17),
    106 "m68k_rtdcc" (18),
    107 "graalcc" (18),
    108..=109 "arm64ec_thunk" (18),
    110 "riscv_vector_cc" (19),
    111 "aarch64_sme_preservemost_from_x1" (19),
    112..=123 "riscv_vls_cc" (21),
    124 "amdgpu_gfx_whole_wave" (22),
    125..=127 "cheriot_*" (22),
}

/// The keywords that are read besides the names above.
const OTHER_KEYWORDS: [(&str, u16); 8] = [
    ("ccc", C),
    ("webkit_jscc", 12),
    ("x86_64_win64cc", 79),
    ("hhvmcc", 81),
    ("hhvm_ccc", 82),
    ("cheriot_compartmentcallcc", 125),
    ("cheriot_compartmentcalleecc", 126),
    ("cheriot_librarycallcc", 127),
];

/// `None` also for `riscv_vls_cc`, which takes a length.
pub(crate) fn of_keyword(word: &[u8]) -> Option<u16> {
    static SORTED: LazyLock<Vec<(&str, u16)>> = LazyLock::new(|| {
        let named = (0..=LARGEST).filter_map(|number| Some((find(number)?.name, number)));
        let mut all: Vec<_> =
            named.filter(|it| it.0 != "riscv_vls_cc").chain(OTHER_KEYWORDS).collect();
        all.sort_by_key(|&(name, _)| (name.len(), name));
        all
    });
    let at = SORTED.binary_search_by_key(&(word.len(), word), |it| (it.0.len(), it.0.as_bytes()));
    at.ok().map(|at| SORTED[at].1)
}

/// `riscv_vls_cc` for vectors of so many bits, or of the usual length.
pub(crate) fn of_riscv_vector_length(bits: Option<u64>) -> Option<u16> {
    const SHORTEST: u64 = 32;
    let bits = bits.unwrap_or(128);
    let is_known = bits.is_power_of_two() && (SHORTEST..=65536).contains(&bits);
    is_known.then(|| RISCV_VLS + (bits / SHORTEST).ilog2() as u16)
}

/// Where a `half` argument or result is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HalfPassing {
    /// Converted to a `float`.
    AsFloat,
    AsInteger,
    /// In the low bits of the place of a `float`.
    InFloatRegister,
}

/// `None` where all releases that can pass one agree.
pub(crate) fn half_passing(architecture: Architecture, release: Release) -> Option<HalfPassing> {
    use Architecture::*;
    let (as_integer, in_float_register) = match architecture {
        X86 | X86_64 => (Some(releases!(11)), Some(releases!(15))),
        Arm => (None, Some(releases!(11))),
        RiscV => (None, Some(releases!(13))),
        LoongArch => (Some(Releases::ALWAYS), Some(releases!(21))),
        Hexagon | Mips32 | Mips64 => (Some(releases!(20)), None),
        PowerPc32 | PowerPc64 | Sparc | Wasm => (Some(releases!(22)), None),
        _ => return None,
    };
    let holds = |releases: Option<Releases>| releases.is_some_and(|it| it.contains(release));
    Some(match (holds(as_integer), holds(in_float_register)) {
        (_, true) => HalfPassing::InFloatRegister,
        (true, _) => HalfPassing::AsInteger,
        _ => HalfPassing::AsFloat,
    })
}
