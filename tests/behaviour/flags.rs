//! The compiler's flags that the search goes through.

use crate::targets::Target::{self, AArch64, Arm, I686, PowerPc, RiscV, Wasm, Windows, X86_64};

#[derive(Clone, Copy)]
pub struct Flags {
    pub options: &'static str,
    pub targets: &'static [Target],
    /// The programs that it matters most to, which come first.
    pub programs: &'static [&'static str],
    /// The oldest and the newest clang that take it, and whose `llc` compiles the result.
    pub producers: (u32, u32),
    /// Text that shows in an object that it took effect in. It may go only with a reported loss.
    pub marker: Option<&'static str>,
    /// Whether the linker is given the options too, for their runtime library.
    pub has_runtime: bool,
}

const ELF: &[Target] = &[X86_64, I686, AArch64, Arm, RiscV, PowerPc];
const NATIVE: &[Target] = &[X86_64, I686, AArch64, Arm, RiscV, PowerPc, Windows];
const X86: &[Target] = &[X86_64, I686, Windows];
const X86_ELF: &[Target] = &[X86_64, I686];
const NUMBERS: &[&str] = &["vectors.c", "reals.c", "integers.c", "atomics.c"];

const PROGRAMS: &[&str] = &[
    "scalars.c",
    "aggregates.c",
    "vectors.c",
    "integers.c",
    "reals.c",
    "atomics.c",
    "control.c",
    "classes.cpp",
    "assembly.c",
];

/// Without the one that needs `asm goto`, which came with LLVM 9 and has no older form.
pub const PORTABLE_PROGRAMS: &[&str] = PROGRAMS.split_last().unwrap().1;

const fn flags(options: &'static str) -> Flags {
    let targets = &Target::ALL;
    Flags { options, targets, programs: &[], producers: (14, 23), marker: None, has_runtime: false }
}

impl Flags {
    const fn on(self, targets: &'static [Target]) -> Self {
        Self { targets, ..self }
    }

    const fn with(self, programs: &'static [&'static str]) -> Self {
        Self { programs, ..self }
    }

    const fn since(self, producer: u32) -> Self {
        Self { producers: (producer, self.producers.1), ..self }
    }

    const fn until(self, producer: u32) -> Self {
        Self { producers: (self.producers.0, producer), ..self }
    }

    const fn shows(self, marker: &'static str) -> Self {
        Self { marker: Some(marker), ..self }
    }

    const fn with_runtime(self) -> Self {
        Self { has_runtime: true, producers: (22, 22), targets: &[X86_64], ..self }
    }
}

pub const FLAGS: &[Flags] = &[
    // Levels and debug info.
    flags("-O0").with(PROGRAMS),
    flags("-O2").with(PROGRAMS),
    flags("-O1"),
    flags("-O3").with(&["vectors.c"]),
    flags("-Os"),
    flags("-Oz"),
    flags("-O0 -g"),
    flags("-O2 -g").with(&["control.c"]),
    flags("-O1 -gline-tables-only"),
    flags("-O2 -g -Xclang -disable-llvm-passes").with(&["integers.c"]),
    // Sanitizers.
    flags("-O1 -fsanitize=undefined -fno-sanitize=vptr -fsanitize-trap=undefined")
        .with(&["scalars.c", "classes.cpp"]),
    flags("-O2 -fsanitize=local-bounds"),
    flags("-O1 -fsanitize-coverage=trace-pc-guard,pc-table").on(ELF),
    flags("-O1 -fsanitize=address").with_runtime(),
    flags("-O1 -fsanitize=undefined").with_runtime().with(&["scalars.c", "classes.cpp"]),
    flags("-O2 -fsanitize=safe-stack").with_runtime().shows("__safestack"),
    // Hardening.
    flags("-O2 -fstack-protector-strong").with(&["control.c"]).shows("__stack_chk_fail"),
    flags("-O2 -fstack-clash-protection").on(&[X86_64, I686, PowerPc]).with(&["control.c"]),
    flags("-O2 -fstack-clash-protection").on(&[AArch64, RiscV]).since(20).with(&["control.c"]),
    flags("-O2 -ftrivial-auto-var-init=pattern -ftrapv").with(&["aggregates.c"]),
    flags("-O2 -fcf-protection").on(X86_ELF).shows(".note.gnu.property"),
    flags("-O2 -mretpoline").on(X86_ELF).with(&["classes.cpp"]).shows("__llvm_retpoline"),
    flags("-O2 -fzero-call-used-regs=used-gpr").on(&[X86_64, AArch64]).since(15),
    flags("-O2 -mbranch-protection=standard").on(&[AArch64]).shows(".note.gnu.property"),
    flags("-O2 -mspeculative-load-hardening").on(&[X86_64, AArch64]),
    // Profiling.
    flags("-O1 -finstrument-functions").on(NATIVE),
    flags("-O1 -finstrument-functions-after-inlining").on(NATIVE).shows("__cyg_profile_func_exit"),
    flags("-O1 -pg").on(&[I686, AArch64, RiscV, PowerPc]).shows("mcount"),
    flags("-O1 -pg -meabi gnu").on(&[Arm]).shows("mcount"),
    flags("-O1 -fprofile-instr-generate").on(ELF).with(&["classes.cpp"]).shows("__llvm_prf_cnts"),
    flags("-O1 -fprofile-generate").on(ELF).with(&["classes.cpp"]).shows("__llvm_prf_cnts"),
    flags("-O2 -fpatchable-function-entry=4")
        .on(&[X86_64, I686, AArch64, RiscV])
        .shows("__patchable"),
    // Floating point.
    flags("-O2 -ffast-math").with(&["reals.c", "vectors.c"]),
    flags("-O2 -fno-math-errno -ffp-contract=fast").with(&["reals.c"]),
    flags("-O0 -fno-math-errno").with(&["reals.c"]),
    flags("-O2 -frounding-math -DFE_UPWARD=0x800").on(X86).with(&["reals.c"]),
    flags("-O2 -ffp-model=strict -DFE_UPWARD=0x800").on(X86).with(&["reals.c", "vectors.c"]),
    flags("-O2 -ffp-model=strict -DFE_UPWARD=0x400000").on(&[AArch64]).since(16).with(&["reals.c"]),
    flags("-O2 -ffp-model=strict -DFE_UPWARD=2").on(&[PowerPc]).with(&["reals.c"]),
    flags("-O2 -ffp-model=strict -DFE_UPWARD=3").on(&[RiscV]).since(18).with(&["reals.c"]),
    // Processors.
    flags("-O2 -march=x86-64-v2").on(&[X86_64, Windows]).with(NUMBERS),
    flags("-O3 -march=x86-64-v3").on(&[X86_64, Windows]).with(NUMBERS),
    flags("-O2 -march=skylake").on(&[X86_64]).with(NUMBERS),
    flags("-O2 -march=pentium4").on(&[I686]).with(NUMBERS),
    flags("-O2 -march=haswell").on(&[I686]).with(NUMBERS),
    flags("-O2 -march=armv8.2-a+fp16+dotprod").on(&[AArch64]).with(NUMBERS),
    flags("-O2 -mcpu=neoverse-n1").on(&[AArch64]).with(NUMBERS),
    flags("-O2 -mthumb").on(&[Arm]).with(NUMBERS),
    flags("-O2 -mfpu=vfpv3-d16").on(&[Arm]).with(NUMBERS),
    flags("-O3 -mcpu=cortex-a15 -mfpu=neon-vfpv4").on(&[Arm]).with(NUMBERS),
    flags("-O2 -march=rv64gc_zba_zbb_zbs").on(&[RiscV]).with(NUMBERS),
    flags("-O3 -mcpu=power9").on(&[PowerPc]).with(NUMBERS),
    flags("-O2 -mcpu=mvp").on(&[Wasm]).with(NUMBERS),
    flags("-O3 -msimd128").on(&[Wasm]).with(NUMBERS),
    // Visibility and the kind of code.
    flags("-O1 -flto -fvisibility=hidden -fwhole-program-vtables").until(22).with(&["classes.cpp"]),
    flags("-O2 -flto=thin -fvisibility=hidden -fstrict-vtable-pointers").with(&["classes.cpp"]),
    flags("-O2 -fPIC -fno-plt").on(ELF).with(&["control.c"]),
    flags("-O2 -fno-builtin -fno-delete-null-pointer-checks -fno-strict-aliasing -fwrapv"),
    flags("-O2 -fno-omit-frame-pointer -fno-jump-tables -mstackrealign").on(NATIVE),
];
