//! Random targets and their options.

use llvm_compat::{CodeModel, OptLevel, Relocation, TargetOptions};

use crate::dice::Dice;
use crate::tables;

pub const LEVELS: &[OptLevel] =
    &[OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3, OptLevel::Os, OptLevel::Oz];

/// Machines that share a back end.
pub struct Family {
    /// As the table of processors has it.
    pub name: &'static str,
    pub weight: usize,
    pub triples: &'static str,
    pub abis: &'static str,
    pub intrinsic_prefix: &'static str,
    pub registers: &'static str,
    /// Those of inline assembly, beside the ones that all targets have.
    pub constraints: &'static str,
}

const FAMILIES: &[Family] = &[
    Family {
        name: "x86",
        weight: 10,
        triples: "x86_64-unknown-linux-gnu x86_64-unknown-linux-gnu x86_64-pc-windows-msvc \
            x86_64-pc-windows-gnu x86_64-apple-macosx11 i686-unknown-linux-gnu i686-pc-windows-msvc",
        abis: "sysv",
        intrinsic_prefix: "x86",
        registers: "rsp esp rbp rax eax al xmm0 ymm1 st k1 flags",
        constraints: "a q x v f t k A I N {@ccz} {@ccnc}",
    },
    Family {
        name: "aarch64",
        weight: 5,
        triples: "aarch64-unknown-linux-gnu arm64-apple-macosx11 aarch64-pc-windows-msvc",
        abis: "aapcs",
        intrinsic_prefix: "aarch64",
        registers: "sp x0 w1 x18 v0 d1 lr cc",
        constraints: "w x Q I K z S {@cceq}",
    },
    Family {
        name: "arm",
        weight: 2,
        triples: "armv7-unknown-linux-gnueabihf thumbv7em-none-eabihf thumbv6m-none-eabi",
        abis: "aapcs aapcs-linux aapcs16 apcs-gnu",
        intrinsic_prefix: "arm",
        registers: "sp r0 r9 d0 s1 lr cc",
        constraints: "l h w t Q I",
    },
    Family {
        name: "riscv64",
        weight: 2,
        triples: "riscv64-unknown-linux-gnu riscv32-unknown-none-elf",
        abis: "lp64 lp64f lp64d ilp32 ilp32d ilp32e",
        intrinsic_prefix: "riscv",
        registers: "sp x10 a0 tp f0 v8",
        constraints: "f A I K vr",
    },
    Family {
        name: "wasm32",
        weight: 2,
        triples: "wasm32-unknown-unknown wasm32-unknown-wasi wasm64-unknown-unknown",
        abis: "mvp",
        intrinsic_prefix: "wasm",
        registers: "sp",
        constraints: "r",
    },
    Family {
        name: "nvptx",
        weight: 2,
        triples: "nvptx64-nvidia-cuda",
        abis: "ptx",
        intrinsic_prefix: "nvvm",
        registers: "r1",
        constraints: "b h l f d",
    },
    Family {
        name: "ppc64",
        weight: 1,
        triples: "powerpc64le-unknown-linux-gnu powerpc-unknown-linux-gnu",
        abis: "elfv1 elfv2",
        intrinsic_prefix: "ppc",
        registers: "r1 r3 f1 v2 cr0 lr",
        constraints: "b f v wa Z I",
    },
    Family {
        name: "mips",
        weight: 1,
        triples: "mips64el-unknown-linux-gnuabi64 mips-unknown-linux-gnu",
        abis: "o32 n32 n64",
        intrinsic_prefix: "mips",
        registers: "$28 $2 sp $f0 hi",
        constraints: "d f c l R I",
    },
    Family {
        name: "systemz",
        weight: 1,
        triples: "s390x-unknown-linux-gnu",
        abis: "elf",
        intrinsic_prefix: "s390",
        registers: "r15 r2 f0 v1 cc",
        constraints: "a d f v Q I",
    },
    Family {
        name: "bpf",
        weight: 1,
        triples: "bpfel",
        abis: "bpf",
        intrinsic_prefix: "bpf",
        registers: "r0 r10 w1",
        constraints: "w",
    },
    Family {
        name: "amdgcn",
        weight: 1,
        triples: "amdgcn-amd-amdhsa",
        abis: "hsa",
        intrinsic_prefix: "amdgcn",
        registers: "exec m0 v0 s1",
        constraints: "v s a I",
    },
];

impl Family {
    pub fn random(dice: &Dice) -> &'static Self {
        let weighted = FAMILIES.iter().flat_map(|family| vec![family; family.weight]);
        dice.pick(&weighted.collect::<Vec<_>>())
    }

    pub fn of_this_machine() -> &'static Self {
        let name = if cfg!(target_arch = "aarch64") { "aarch64" } else { "x86" };
        FAMILIES.iter().find(|family| family.name == name).unwrap()
    }

    pub fn cpu(&self, dice: &Dice) -> &'static str {
        tables::processor_name(dice, self.name, "cpu")
    }

    pub fn features(&self, dice: &Dice) -> String {
        let name = || tables::processor_name(dice, self.name, "feature");
        let one = || format!("{}{}", dice.pick(&["+", "+", "-"]), name());
        dice.several::<_, Vec<_>>(2, one).join(",")
    }

    pub fn options(&self, dice: &Dice) -> TargetOptions {
        use CodeModel::{Kernel, Large, Medium, Small, Tiny};
        let mut options = TargetOptions::new().opt_level(dice.pick(LEVELS));
        if dice.percent(35) {
            options = options.cpu(self.cpu(dice));
        }
        if dice.percent(20) {
            options = options.features(&self.features(dice));
        }
        if dice.percent(3) {
            options = options.abi(dice.word(self.abis));
        }
        if dice.percent(20) {
            options =
                options.relocation(dice.pick(&[Relocation::Static, Relocation::DynamicNoPic]));
        }
        if dice.percent(8) {
            options = options.code_model(dice.pick(&[Tiny, Small, Kernel, Medium, Large]));
        }
        options.function_sections(dice.percent(15)).verbose_assembly(dice.flip())
    }
}
