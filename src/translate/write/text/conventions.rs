//! The keywords of calling conventions. Every reader takes the number instead.

use super::Writer;
use super::pieces::{Piece, put};
use crate::translate::dialect::{Span, span};

/// A calling convention and a space, or nothing for C's.
pub(super) struct Convention(pub u16);

impl Piece for Convention {
    #[inline]
    fn put(self, writer: &mut Writer) {
        if self.0 != 0 {
            match keyword(self.0).filter(|(_, span)| span.contains(writer.dialect.release())) {
                Some((keyword, _)) => put!(writer, keyword, " "),
                None => put!(writer, "cc", self.0, " "),
            }
        }
    }
}

fn keyword(number: u16) -> Option<(&'static str, Span)> {
    Some(match number {
        8 => ("fastcc", Span::ALWAYS),
        9 => ("coldcc", Span::ALWAYS),
        10 => ("ghccc", span!(3.6)),
        13 => ("anyregcc", span!(3.5)),
        14 => ("preserve_mostcc", span!(3.5)),
        15 => ("preserve_allcc", span!(3.5)),
        16 => ("swiftcc", span!(3.9)),
        17 => ("cxx_fast_tlscc", span!(3.8)),
        18 => ("tailcc", span!(10)),
        19 => ("cfguard_checkcc", span!(10)),
        20 => ("swifttailcc", span!(13)),
        21 => ("preserve_nonecc", span!(19)),
        64 => ("x86_stdcallcc", Span::ALWAYS),
        65 => ("x86_fastcallcc", Span::ALWAYS),
        66 => ("arm_apcscc", Span::ALWAYS),
        67 => ("arm_aapcscc", Span::ALWAYS),
        68 => ("arm_aapcs_vfpcc", Span::ALWAYS),
        69 => ("msp430_intrcc", Span::ALWAYS),
        70 => ("x86_thiscallcc", Span::ALWAYS),
        71 => ("ptx_kernel", Span::ALWAYS),
        72 => ("ptx_device", Span::ALWAYS),
        75 => ("spir_func", Span::ALWAYS),
        76 => ("spir_kernel", Span::ALWAYS),
        77 => ("intel_ocl_bicc", span!(3.3)),
        78 => ("x86_64_sysvcc", span!(3.4)),
        79 => ("win64cc", span!(5)),
        80 => ("x86_vectorcallcc", span!(3.6)),
        83 => ("x86_intrcc", span!(3.8)),
        84 => ("avr_intrcc", span!(3.9)),
        85 => ("avr_signalcc", span!(3.9)),
        87 => ("amdgpu_vs", span!(3.9)),
        88 => ("amdgpu_gs", span!(3.9)),
        89 => ("amdgpu_ps", span!(3.9)),
        90 => ("amdgpu_cs", span!(3.9)),
        91 => ("amdgpu_kernel", span!(3.9)),
        92 => ("x86_regcallcc", span!(4)),
        93 => ("amdgpu_hs", span!(5)),
        95 => ("amdgpu_ls", span!(6)),
        96 => ("amdgpu_es", span!(6)),
        97 => ("aarch64_vector_pcs", span!(8)),
        98 => ("aarch64_sve_vector_pcs", span!(11)),
        100 => ("amdgpu_gfx", span!(12)),
        _ => return None,
    })
}
