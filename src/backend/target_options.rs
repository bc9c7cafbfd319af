//! The choices for a target beyond its triple.

#[cfg(doc)]
use super::Target;
#[cfg(doc)]
use crate::Module;
use crate::ir::coded_enum;
use crate::sys::{self, target_machine as machines};

/// How hard to optimise. [`Module::optimize`] has an example.
#[doc(alias = "OptimizationLevel")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OptLevel {
    /// Not at all.
    O0,
    /// Where it is quick.
    O1,
    /// For speed.
    O2,
    /// For speed, at a cost in size and compile time.
    O3,
    /// For size.
    Os,
    /// For size, at a cost in speed.
    Oz,
}

coded_enum! {
    /// Where the code may be loaded. [`TargetOptions`] has an example.
    #[doc(alias = "RelocMode")]
    Relocation {
        /// Anywhere, as shared libraries and most executables need.
        Pic = sys::LC_RELOCATION_PIC,
        /// At the address that the linker chose.
        Static = sys::LC_RELOCATION_STATIC,
        /// At a fixed address, while what it refers to may be anywhere.
        DynamicNoPic = sys::LC_RELOCATION_NO_PIC,
    }
}

coded_enum! {
    /// How far apart code and data may be. [`TargetOptions`] has an example.
    CodeModel {
        /// The target's usual one.
        Default = sys::LC_CODE_MODEL_DEFAULT,
        /// Within 1 MiB, on AArch64.
        Tiny = sys::LC_CODE_MODEL_TINY,
        /// Within about 2 GiB.
        Small = sys::LC_CODE_MODEL_SMALL,
        /// In the top 2 GiB, on x86-64.
        Kernel = sys::LC_CODE_MODEL_KERNEL,
        /// Code is near, and large data anywhere.
        Medium = sys::LC_CODE_MODEL_MEDIUM,
        /// Anywhere.
        Large = sys::LC_CODE_MODEL_LARGE,
    }
}

/// The choices for a [`Target`] beyond its triple.
///
/// ```
/// # use llvm_compat::*;
/// let options = TargetOptions::new()
///     .cpu("generic-rv64")
///     .features("+m,+f,+d")
///     .abi("lp64d")
///     .opt_level(OptLevel::Os)
///     .relocation(Relocation::Static)
///     .code_model(CodeModel::Medium)
///     .function_sections(true);
/// let board = Target::with_options("riscv64-unknown-linux-gnu", &options)?;
/// assert_eq!((board.cpu(), board.features()), ("generic-rv64", "+m,+f,+d"));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[doc(alias = "TargetMachineOptions")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct TargetOptions {
    pub(super) cpu: String,
    pub(super) features: String,
    pub(super) abi: String,
    pub(super) opt_level: OptLevel,
    pub(super) relocation: Relocation,
    pub(super) code_model: CodeModel,
    pub(super) function_sections: bool,
    pub(super) verbose_assembly: bool,
    /// LLVM itself named the CPU and the features, so they need no check.
    pub(super) detected: bool,
    pub(super) for_jit: bool,
}

impl Default for TargetOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl TargetOptions {
    /// Position-independent code for any CPU of the architecture, generated at `O2`.
    pub fn new() -> Self {
        Self {
            cpu: String::new(),
            features: String::new(),
            abi: String::new(),
            opt_level: OptLevel::O2,
            relocation: Relocation::Pic,
            code_model: CodeModel::Default,
            function_sections: false,
            verbose_assembly: true,
            detected: false,
            for_jit: false,
        }
    }

    /// As [`new`](Self::new), with the CPU and the features of this machine.
    pub fn native() -> Self {
        // SAFETY: both calls give a string that is ours to free.
        let (cpu, features) = unsafe {
            (
                sys::owned_string(machines::LLVMGetHostCPUName()),
                sys::owned_string(machines::LLVMGetHostCPUFeatures()),
            )
        };
        Self { cpu, features, detected: true, ..Self::new() }
    }

    /// The CPU, such as `znver3` or `sm_80`.
    #[doc(alias = "set_cpu")]
    pub fn cpu(self, cpu: &str) -> Self {
        Self { cpu: cpu.into(), detected: false, ..self }
    }

    /// Features to turn on or off, such as `+avx2,-fma`.
    #[doc(alias = "set_features")]
    pub fn features(self, features: &str) -> Self {
        Self { features: features.into(), detected: false, ..self }
    }

    /// The ABI, on targets that have several, such as `lp64d` on RISC-V.
    #[doc(alias = "set_abi")]
    pub fn abi(self, abi: &str) -> Self {
        Self { abi: abi.into(), ..self }
    }

    /// How hard the code generator works. [`Module::optimize`] has a level of its own.
    #[doc(alias = "set_level")]
    pub fn opt_level(self, opt_level: OptLevel) -> Self {
        Self { opt_level, ..self }
    }

    /// Where the code may be loaded.
    #[doc(alias = "set_reloc_mode")]
    pub fn relocation(self, relocation: Relocation) -> Self {
        Self { relocation, ..self }
    }

    /// How far apart code and data may be.
    #[doc(alias = "set_code_model")]
    pub fn code_model(self, code_model: CodeModel) -> Self {
        Self { code_model, ..self }
    }

    /// Gives each function and variable its own section, so that a linker can drop unused ones.
    pub fn function_sections(self, function_sections: bool) -> Self {
        Self { function_sections, ..self }
    }

    /// Whether assembly has comments, such as the names of blocks. It starts on.
    #[doc(alias = "set_asm_verbosity")]
    pub fn verbose_assembly(self, verbose_assembly: bool) -> Self {
        Self { verbose_assembly, ..self }
    }
}
