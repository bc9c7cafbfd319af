//! The guest's functions that a host cannot carry out, always or in some cases.

use std::fs;
use std::ops::RangeInclusive;

use super::super::install::Install;
use super::guest::Pair;

/// What a call of a function does instead of its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It ends the program with its name, the guest and the host.
    Stops,
    /// It does that only in the case that the reason describes.
    MayStop,
    /// It reports an error in that case.
    MayFail,
}

pub struct Limit {
    guests: RangeInclusive<u32>,
    hosts: RangeInclusive<u32>,
    pub effect: Effect,
    /// Separated by spaces.
    functions: &'static str,
    pub reason: &'static str,
}

impl Limit {
    pub fn functions(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.functions.split_whitespace()
    }
}

pub(super) const fn from(release: u32) -> RangeInclusive<u32> {
    release..=u32::MAX
}

pub(super) const fn before(release: u32) -> RangeInclusive<u32> {
    0..=release - 1
}

const fn removed_expression(release: u32, functions: &'static str) -> Limit {
    Limit {
        guests: before(release),
        hosts: from(release),
        effect: Effect::MayStop,
        functions,
        reason: "the host has no such constant expression, so the operands must fold; numbers \
                 always do, but few operations on an address",
    }
}

const LIMITS: &[Limit] = &[
    Limit {
        guests: 15..=15,
        hosts: from(17),
        effect: Effect::Stops,
        functions: "LLVMAddAlias LLVMBuildCall LLVMBuildGEP LLVMBuildInBoundsGEP LLVMBuildInvoke \
                    LLVMBuildLoad LLVMBuildPtrDiff LLVMBuildStructGEP LLVMConstGEP \
                    LLVMConstInBoundsGEP",
        reason: "it reads a pointer's pointee, and the host has no typed pointers; call the \
                 function whose name ends in 2, or use LLVM 15 or 16 as the host",
    },
    Limit {
        guests: 15..=16,
        hosts: from(17),
        effect: Effect::MayStop,
        functions: "LLVMContextSetOpaquePointers LLVMGetElementType",
        reason: "the host has no typed pointers; a crate that asks for them needs LLVM 15 or 16",
    },
    Limit {
        guests: from(16),
        hosts: before(16),
        effect: Effect::Stops,
        functions: "LLVMTargetExtTypeInContext",
        reason: "the host has no target extension types",
    },
    Limit {
        guests: from(19),
        hosts: before(16),
        effect: Effect::Stops,
        functions: "LLVMGetTargetExtTypeIntParam LLVMGetTargetExtTypeName \
                    LLVMGetTargetExtTypeNumIntParams LLVMGetTargetExtTypeNumTypeParams \
                    LLVMGetTargetExtTypeTypeParam",
        reason: "the host has no target extension types",
    },
    Limit {
        guests: from(16),
        hosts: before(16),
        effect: Effect::Stops,
        functions: "LLVMInitializeRISCVTargetMCA",
        reason: "the host has no machine code analyser for RISC-V",
    },
    Limit {
        guests: from(19),
        hosts: before(19),
        effect: Effect::Stops,
        functions: "LLVMConstantPtrAuth LLVMGetConstantPtrAuthAddrDiscriminator \
                    LLVMGetConstantPtrAuthDiscriminator LLVMGetConstantPtrAuthKey \
                    LLVMGetConstantPtrAuthPointer",
        reason: "the host has no constants for signed pointers",
    },
    Limit {
        guests: from(23),
        hosts: before(23),
        effect: Effect::Stops,
        functions: "LLVMByteTypeInContext LLVMConstByte LLVMConstByteGetSExtValue \
                    LLVMConstByteGetZExtValue LLVMConstByteOfArbitraryPrecision \
                    LLVMConstByteOfStringAndSize LLVMGetByteTypeWidth",
        reason: "the host has no byte types",
    },
    removed_expression(
        15,
        "LLVMConstExactSDiv LLVMConstExactUDiv LLVMConstExtractValue LLVMConstFAdd LLVMConstFDiv \
         LLVMConstFMul LLVMConstFRem LLVMConstFSub LLVMConstInsertValue LLVMConstSDiv \
         LLVMConstSRem LLVMConstUDiv LLVMConstURem",
    ),
    removed_expression(16, "LLVMConstFNeg"),
    removed_expression(17, "LLVMConstSelect"),
    removed_expression(
        18,
        "LLVMConstAShr LLVMConstAnd LLVMConstFPCast LLVMConstFPExt LLVMConstFPToSI \
         LLVMConstFPToUI LLVMConstFPTrunc LLVMConstIntCast LLVMConstLShr LLVMConstOr \
         LLVMConstSExt LLVMConstSExtOrBitCast LLVMConstSIToFP LLVMConstUIToFP LLVMConstZExt \
         LLVMConstZExtOrBitCast",
    ),
    removed_expression(19, "LLVMConstFCmp LLVMConstICmp LLVMConstShl"),
    removed_expression(21, "LLVMConstMul LLVMConstNSWMul LLVMConstNUWMul"),
    Limit {
        guests: from(19),
        hosts: before(16),
        effect: Effect::MayStop,
        functions: "LLVMBuildAtomicRMW LLVMSetAtomicRMWBinOp",
        reason: "the host has no atomic uinc_wrap or udec_wrap",
    },
    Limit {
        guests: from(20),
        hosts: before(20),
        effect: Effect::MayStop,
        functions: "LLVMBuildAtomicRMW LLVMBuildAtomicRMWSyncScope LLVMSetAtomicRMWBinOp",
        reason: "the host has no atomic usub_cond or usub_sat",
    },
    Limit {
        guests: from(21),
        hosts: before(21),
        effect: Effect::MayStop,
        functions: "LLVMBuildAtomicRMW LLVMBuildAtomicRMWSyncScope LLVMSetAtomicRMWBinOp",
        reason: "the host has no atomic fmaximum or fminimum",
    },
    Limit {
        guests: from(23),
        hosts: before(23),
        effect: Effect::MayStop,
        functions: "LLVMBuildAtomicRMW LLVMBuildAtomicRMWSyncScope LLVMSetAtomicRMWBinOp",
        reason: "the host has no atomic fmaximumnum or fminimumnum",
    },
    Limit {
        guests: from(0),
        hosts: from(0),
        effect: Effect::MayFail,
        functions: "LLVMTargetMachineEmitToFile LLVMTargetMachineEmitToMemoryBuffer",
        reason: "the module may call an intrinsic that the host has no counterpart for",
    },
    Limit {
        guests: before(21),
        hosts: from(15),
        effect: Effect::MayStop,
        functions: "LLVMSetInitializer",
        reason: "where the host has lost a constant expression, its builder gives an instruction",
    },
    Limit {
        guests: from(0),
        hosts: from(0),
        effect: Effect::MayStop,
        functions: "LLVMLookupIntrinsicID",
        reason: "it gives 0 for an intrinsic that the host has no counterpart for, and a program \
                 that goes on to declare that stops",
    },
    Limit {
        guests: from(16),
        hosts: before(23),
        effect: Effect::MayStop,
        functions: "LLVMBuildCall2",
        reason: "the host may have no counterpart for an intrinsic; the code in place of others \
                 takes no scalable vector of numbers, and splices at constant offsets only",
    },
    Limit {
        guests: before(23),
        hosts: from(15),
        effect: Effect::MayStop,
        functions: "LLVMGetAtomicRMWBinOp",
        reason: "IR that was read may have an atomic operation for which the guest has no number",
    },
    Limit {
        guests: from(19),
        hosts: before(19),
        effect: Effect::MayStop,
        functions: "LLVMCreateEnumAttribute",
        reason: "the host has no `hybrid_patchable`, which changes a function's symbols",
    },
    Limit {
        guests: from(21),
        hosts: before(21),
        effect: Effect::MayStop,
        functions: "LLVMReplaceMDNodeOperandWith",
        reason: "the size and the offset of a debug type are no operands on the host",
    },
    Limit {
        guests: from(18),
        hosts: before(18),
        effect: Effect::MayFail,
        functions: "LLVMOrcLLJITEnableDebugSupport",
        reason: "the host tells a debugger only of objects that RuntimeDyld links",
    },
];

pub fn limits(pair: Pair) -> impl Iterator<Item = &'static Limit> {
    LIMITS.iter().filter(move |limit| applies(pair, &limit.guests, &limit.hosts))
}

pub(super) fn applies(
    pair: Pair,
    guests: &RangeInclusive<u32>,
    hosts: &RangeInclusive<u32>,
) -> bool {
    !pair.is_same_release() && guests.contains(&pair.guest) && hosts.contains(&pair.host)
}

pub fn stops(pair: Pair, function: &str) -> bool {
    limits(pair)
        .any(|limit| limit.effect == Effect::Stops && limit.functions().any(|f| f == function))
}

/// Every function that always ends the program, with the reason.
pub fn stopped(pair: Pair, install: &Install) -> Vec<(String, &'static str)> {
    let mut stopped = Vec::new();
    for limit in limits(pair).filter(|limit| limit.effect == Effect::Stops) {
        stopped.extend(limit.functions().map(|function| (function.to_owned(), limit.reason)));
    }
    stopped.extend(absent_back_ends(pair, install).into_iter().map(|name| (name, NO_BACK_END)));
    stopped
}

pub const NO_BACK_END: &str = "the host was built without this back end";

/// The functions that initialise a back end of the guest's which the host lacks.
pub fn absent_back_ends(pair: Pair, install: &Install) -> Vec<String> {
    const PARTS: [&str; 6] =
        ["TargetInfo", "Target", "TargetMC", "AsmPrinter", "Disassembler", "AsmParser"];
    const COMPLETE: &str = "AArch64 AMDGPU ARM AVR BPF Hexagon Lanai Mips MSP430 PowerPC RISCV \
                            Sparc SystemZ VE WebAssembly X86";
    // Each with its first release, and how many of the parts it has.
    const OTHERS: [(&str, u32, usize); 4] =
        [("LoongArch", 16, 6), ("NVPTX", 0, 4), ("SPIRV", 20, 4), ("XCore", 0, 5)];

    let lists = install.include_dirs().into_iter().map(|dir| dir.join("llvm/Config/Targets.def"));
    let built: String = lists.filter_map(|list| fs::read_to_string(list).ok()).collect();
    let mut functions = Vec::new();
    for (name, first, parts) in COMPLETE.split_whitespace().map(|name| (name, 0, 6)).chain(OTHERS) {
        if pair.guest >= first && !built.contains(&format!("LLVM_TARGET({name})")) {
            let parts = PARTS[..parts].iter();
            functions.extend(parts.map(|part| format!("LLVMInitialize{name}{part}")));
        }
    }
    functions
}
