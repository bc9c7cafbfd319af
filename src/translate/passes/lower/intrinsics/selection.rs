//! Which back ends compile a use of an intrinsic. A release may know it and be unable to select it.

use super::amdgpu;
use super::other_targets::ON_RISCV_WORDS;
use crate::translate::catalog::patterns::is_among;
use crate::translate::catalog::{Architecture, Intrinsic, Releases, ids, releases};
use crate::translate::dialect::Target;
use crate::translate::model::{FloatKind, FunctionType, TypeId, Types};

/// The releases whose code generators cope with this use, which may come later than its name.
pub(super) fn compiled_by(
    intrinsic: Intrinsic,
    types: &Types,
    signature: &FunctionType,
    target: &Target,
) -> Releases {
    let first = signature.params.first().copied().unwrap_or(TypeId::VOID);
    let on_vectors = types.lanes(first).is_some();
    let pointer_bits = target.layout.pointer(0).bits;
    let (architecture, scalar) = (target.triple.architecture, types.scalar(first));
    let kind = types.float_kind(scalar);
    let (is_half, is_quadruple) = (kind == Some(FloatKind::Half), kind == Some(FloatKind::Fp128));
    let is_narrow =
        pointer_bits < 64 || matches!(architecture, Architecture::Arm | Architecture::X86);
    let is_power_pc = matches!(architecture, Architecture::PowerPc32 | Architecture::PowerPc64);
    if architecture == Architecture::AmdGcn
        && let Some(accurate) = amdgpu::accurate_in(intrinsic, scalar)
    {
        return if accurate.contains(target.source) { accurate } else { Releases::ALWAYS };
    }
    match intrinsic {
        ids::MAXIMUM | ids::MINIMUM | ids::VECTOR_REDUCE_FMAXIMUM | ids::VECTOR_REDUCE_FMINIMUM => {
            use Architecture::{AArch64, AmdGcn, Nvptx, Wasm, X86_64};
            // LLVM 18 and 19 cannot expand it for a type that the processor lacks, nor for the x87.
            let has_registers = matches!(architecture, AArch64 | AmdGcn | Nvptx | Wasm | X86_64);
            if has_registers && !is_quadruple { releases!(18) } else { releases!(20) }
        }
        ids::MAXIMUMNUM | ids::MINIMUMNUM => releases!(22),
        ids::TANH if architecture == Architecture::Nvptx => releases!(22),
        // Before, the front end had to run the pass that removes them.
        ids::OBJC_CLANG_ARC_USE | ids::OBJC_CLANG_ARC_NOOP_USE => releases!(20),
        ids::FSHL | ids::FSHR
            if !types.scalar_bits(types.scalar(first)).is_some_and(u32::is_power_of_two) =>
        {
            releases!(8)
        }
        ids::CANONICALIZE if target.triple.is_x86() && !is_quadruple => releases!(20),
        ids::CANONICALIZE if architecture != Architecture::AmdGcn => releases!(22),
        ids::LRINT | ids::LLRINT | ids::LROUND | ids::LLROUND if is_half => releases!(22),
        ids::SINCOS if is_quadruple => releases!(22),
        ids::ROUNDEVEN | ids::EXP10 if on_vectors && is_power_pc => releases!(21),
        ids::ROUNDEVEN if on_vectors && architecture == Architecture::Arm => releases!(21),
        ids::ROUNDEVEN if architecture == Architecture::Wasm => releases!(17),
        ids::ROUNDEVEN if is_half => releases!(14),
        // From 18 on the mask must be as wide as an index.
        ids::PTRMASK if !on_vectors && has_odd_mask(types, signature, target) => releases!(11, 17),
        ids::LRINT | ids::LLRINT | ids::PTRMASK if on_vectors => releases!(18),
        ids::LROUND | ids::LLROUND if on_vectors => releases!(20),
        ids::LRINT | ids::LROUND if is_narrow && signature.result == TypeId::I64 => releases!(16),
        ids::PTRMASK => releases!(11),
        // Some older releases pass only one operand to the library.
        ids::MAXNUM | ids::MINNUM if kind == Some(FloatKind::PpcFp128) => releases!(14),
        // LLVM 5 leaves the bytes of 64 bits in the wrong order.
        ids::BITREVERSE if architecture == Architecture::PowerPc64 => releases!(6),
        // LLVM 11 counts its second argument as one of the active lanes.
        ids::GET_ACTIVE_LANE_MASK => releases!(12),
        ids::VECTOR_INSERT | ids::VECTOR_EXTRACT => releases!(22),
        // The x86 back ends of 20 and 21 never finish with it.
        _ if intrinsic.name().ends_with("extract.last.active") => releases!(22),
        ids::FREXP if on_vectors && target.triple.has_c_library() => releases!(22),
        ids::EXPECT_WITH_PROBABILITY => releases!(21),
        ids::MASKED_EXPANDLOAD | ids::MASKED_COMPRESSSTORE => releases!(9),
        ids::MASKED_LOAD | ids::MASKED_STORE | ids::MASKED_GATHER | ids::MASKED_SCATTER => {
            releases!(5)
        }
        ids::POWI if signature.params.get(1) != Some(&TypeId::I32) => releases!(13),
        // Older releases call a helper that only LLVM's own runtime library has.
        ids::SMUL_WITH_OVERFLOW if types.int_bits(first) > Some(pointer_bits) => {
            if target.triple.is_x86() { releases!(14) } else { releases!(22) }
        }
        _ if intrinsic.name().ends_with(".with.overflow") && on_vectors => releases!(9),
        // They took whole registers.
        _ if architecture == Architecture::RiscV
            && types.int_bits(first) < Some(pointer_bits)
            && is_among(ON_RISCV_WORDS, intrinsic.name()) =>
        {
            releases!(17)
        }
        _ => Releases::ALWAYS,
    }
}

fn has_odd_mask(types: &Types, signature: &FunctionType, target: &Target) -> bool {
    let space = types.address_space(signature.result).unwrap_or(0);
    let bits = signature.params.get(1).and_then(|&mask| types.int_bits(mask));
    bits != Some(target.layout.pointer(space).index_bits)
}
