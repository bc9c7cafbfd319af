//! Calling conventions. One that a release lacks would be taken for C's, so it is refused.

use super::target::Target;
use crate::error::Result;
use crate::translate::dialect::{Span, span};

pub(super) const C: u16 = 0;
pub(super) const TAIL: u16 = 18;

/// Numbers that no release gives a meaning are the user's own business.
fn known(convention: u16) -> Option<(&'static str, Span)> {
    Some(match convention {
        13 => ("anyregcc", span!(3.4)),
        14 => ("preserve_mostcc", span!(3.5)),
        15 => ("preserve_allcc", span!(3.5)),
        16 => ("swiftcc", span!(3.9)),
        17 => ("cxx_fast_tlscc", span!(3.8)),
        TAIL => ("tailcc", span!(10)),
        19 => ("cfguard_checkcc", span!(10)),
        20 => ("swifttailcc", span!(13)),
        21 => ("preserve_nonecc", span!(19)),
        78 => ("x86_64_sysvcc", span!(3.4)),
        79 => ("win64cc", span!(3.4)),
        80 => ("x86_vectorcallcc", span!(3.6)),
        83 => ("x86_intrcc", span!(3.8)),
        84..=86 => ("avr_*", span!(3.9)),
        87..=91 => ("amdgpu_*", span!(3.9)),
        92 => ("x86_regcallcc", span!(4)),
        93 => ("amdgpu_hs", span!(5)),
        94 => ("msp430_builtin", span!(5)),
        95 | 96 => ("amdgpu_*", span!(6)),
        97 => ("aarch64_vector_pcs", span!(8)),
        98 => ("aarch64_sve_vector_pcs", span!(10)),
        99 => ("wasm_emscripten_invoke", span!(10)),
        100 => ("amdgpu_gfx", span!(12)),
        101 => ("m68k_intrcc", span!(13)),
        102 | 103 => ("aarch64_sme_*", span!(16)),
        104 | 105 => ("amdgpu_cs_chain", span!(17)),
        106 => ("m68k_rtdcc", span!(18)),
        107 => ("graalcc", span!(18)),
        108 | 109 => ("arm64ec_thunk", span!(18)),
        110 => ("riscv_vector_cc", span!(19)),
        111 => ("aarch64_sme_*", span!(19)),
        112..=123 => ("riscv_vls_cc", span!(21)),
        124 => ("amdgpu_gfx_whole_wave", span!(22)),
        125..=127 => ("cheriot_*", span!(22)),
        _ => return None,
    })
}

#[inline]
pub(super) fn check(target: &Target, convention: u16) -> Result<()> {
    match known(convention) {
        Some((name, span)) if target.is_older() && !target.within(span) => {
            Err(target.refusal(&format!("the calling convention `{name}`"), span))
        }
        _ => Ok(()),
    }
}
