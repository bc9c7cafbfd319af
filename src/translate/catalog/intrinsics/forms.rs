//! How the forms of one operation differ between releases: in name, in types, or by operands that
//! have a neutral value. Where the types of a call fit another form, it means the same there.

use super::{Intrinsic, ids};
use crate::translate::catalog::patterns::is_among;
use crate::translate::catalog::{Release, releases};

/// The names of one operation. Those with a `*` stand for all that start alike.
const SYNONYMS: &[&[&str]] = &[
    &["aarch64.sve.ld1.gather.imm", "aarch64.sve.ld1.gather.scalar.offset"],
    &["aarch64.sve.st1.scatter.imm", "aarch64.sve.st1.scatter.scalar.offset"],
    &["aarch64.sve.bfdot.lane", "aarch64.sve.bfdot.lane.v2"],
    &["aarch64.sve.bfmlalb.lane", "aarch64.sve.bfmlalb.lane.v2"],
    &["aarch64.sve.bfmlalt.lane", "aarch64.sve.bfmlalt.lane.v2"],
    &["aarch64.sve.bfmmla", "aarch64.sve.fmmla"],
    &["amdgcn.global.load.tr", "amdgcn.global.load.tr.b64", "amdgcn.global.load.tr.b128"],
    &["eh.recoverfp", "x86.seh.recoverfp"],
    &["nvvm.barrier.cta.sync.aligned.all", "nvvm.barrier0", "nvvm.barrier.n"],
    &["nvvm.barrier.cta.sync.aligned.count", "nvvm.barrier"],
    &["nvvm.barrier.cta.sync.all", "nvvm.barrier.sync"],
    &["nvvm.barrier.cta.sync.count", "nvvm.barrier.sync.cnt"],
    &["nvvm.barrier.cta.red.and.aligned.all", "nvvm.barrier0.and"],
    &["nvvm.barrier.cta.red.or.aligned.all", "nvvm.barrier0.or"],
    &["nvvm.barrier.cta.red.popc.aligned.all", "nvvm.barrier0.popc"],
    &["nvvm.ex2.approx", "nvvm.ex2.approx.f", "nvvm.ex2.approx.d"],
    &["nvvm.ex2.approx", "nvvm.ex2.approx.f16", "nvvm.ex2.approx.f16x2"],
    &["nvvm.ex2.approx.ftz", "nvvm.ex2.approx.ftz.f"],
    &["nvvm.fabs", "nvvm.fabs.f", "nvvm.fabs.d", "nvvm.abs.bf16", "nvvm.abs.bf16x2"],
    &["nvvm.fabs.ftz", "nvvm.fabs.ftz.f"],
    &["nvvm.wmma.m8n8k128.mma.row.col.b1", "nvvm.wmma.m8n8k128.mma.xor.popc.row.col.b1"],
    &["ppc.dm*", "ppc.mma.dm*"],
    &["ppc.build.dmr", "ppc.mma.build.dmr"],
    &["ppc.disassemble.dmr", "ppc.mma.disassemble.dmr"],
    &["ppc.fnmsub", "ppc.fnmsubs"],
    &["ppc.test.data.class", "ppc.test.data.class.d", "ppc.test.data.class.f"],
    &["riscv.cv.alu.addN", "riscv.cv.alu.addn"],
    &["riscv.cv.alu.addRN", "riscv.cv.alu.addrn"],
    &["riscv.cv.alu.adduN", "riscv.cv.alu.addun"],
    &["riscv.cv.alu.adduRN", "riscv.cv.alu.addurn"],
    &["riscv.cv.alu.subN", "riscv.cv.alu.subn"],
    &["riscv.cv.alu.subRN", "riscv.cv.alu.subrn"],
    &["riscv.cv.alu.subuN", "riscv.cv.alu.subun"],
    &["riscv.cv.alu.subuRN", "riscv.cv.alu.suburn"],
    &["riscv.vcpop*", "riscv.vpopc*"],
    &["riscv.vfredusum*", "riscv.vfredsum*"],
    &["riscv.vfwredusum*", "riscv.vfwredsum*"],
    &["riscv.vlm", "riscv.vle1"],
    &["riscv.vsm", "riscv.vse1"],
    &["riscv.vmandn", "riscv.vmandnot"],
    &["riscv.vmorn", "riscv.vmornot"],
    &["wasm.memory.atomic.notify", "wasm.atomic.notify"],
    &["wasm.memory.atomic.wait32", "wasm.atomic.wait.i32"],
    &["wasm.memory.atomic.wait64", "wasm.atomic.wait.i64"],
    &["wasm.memory.grow", "wasm.mem.grow", "wasm.grow.memory"],
    &["wasm.memory.size", "wasm.mem.size", "wasm.current.memory"],
    &["wasm.q15mulr.sat.signed", "wasm.q15mulr.saturate.signed"],
    &["wasm.relaxed.trunc.signed.zero", "wasm.relaxed.trunc.zero.signed"],
    &["wasm.relaxed.trunc.unsigned.zero", "wasm.relaxed.trunc.zero.unsigned"],
    &["wasm.rethrow", "wasm.rethrow.in.catch"],
    &["x86.avx512.*", "x86.avx512.mask.*"],
];

/// Those that later state the same bits with another type, or the same number in another width.
const RETYPED: &str = "
    aarch64.sme.* aarch64.sve.{bfdot,bfmlalb,bfmlalt}.lane{,.v2}
    amdgcn.fdot2.{bf16,f32}.bf16 amdgcn.make.buffer.rsrc
    nvvm.{abs,f2bf16,ff2bf16x2,fma,fmax,fmin,neg,match,barrier0}.* ppc.altivec.vins* ppc.vsx.xvtlsbb
    riscv.{aes32,sm4}* s390.v* x86.* xray.*";

/// Those whose meaning changed while their types may still fit.
const REDEFINED: &str = "
    {aarch64,arm}.neon.{bfmlalb,bfmlalt,bfmmla} amdgcn.s.{barrier,wakeup}.* coro.* loop.dependence.*
    experimental.vector.reduce.* wasm.catch wasm.widen.*";

/// An operand that one form has and another lacks.
#[derive(Clone, Copy)]
pub(crate) struct Extra {
    pub place: Place,
    /// The value with which the longer form does what the shorter does.
    pub neutral: Neutral,
}

#[derive(Clone, Copy)]
pub(crate) enum Place {
    First,
    /// With so many operands of the longer form after it.
    FromEnd(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Neutral {
    Number(i8),
    /// It only allows something, so any other value may go too.
    Permission(i8),
    Undefined,
    /// The same for a string of metadata.
    Text(&'static str),
}

const fn extra(place: Place, neutral: Neutral) -> Extra {
    Extra { place, neutral }
}

/// By the name of the longer form, the sets of operands that a shorter one may lack.
const EXTRAS: &[(&str, &[&[Extra]])] = {
    use Neutral::{Number, Permission, Text, Undefined};
    use Place::{First, FromEnd};
    const ALL_LANES: Neutral = Number(-1);
    const PASSTHRU: Extra = extra(First, Undefined);
    const POLICY: Extra = extra(FromEnd(0), Permission(0));
    const DYNAMIC_ROUNDING: Neutral = Number(7);
    &[
        ("nvvm.barrier.cta.* wasm.memory.{grow,size}", &[&[extra(First, Number(0))]]),
        (
            "experimental.constrained.{ceil,floor,round,trunc,maxnum,minnum}",
            &[&[extra(FromEnd(1), Text("round.dynamic"))]],
        ),
        (
            "riscv.vf*",
            &[
                &[PASSTHRU],
                &[POLICY],
                &[extra(FromEnd(1), DYNAMIC_ROUNDING)],
                &[extra(FromEnd(2), DYNAMIC_ROUNDING)],
                &[PASSTHRU, extra(FromEnd(1), DYNAMIC_ROUNDING)],
                &[extra(FromEnd(2), DYNAMIC_ROUNDING), POLICY],
            ],
        ),
        ("riscv.v*", &[&[PASSTHRU], &[POLICY]]),
        // A rounding mode stays last.
        (
            "x86.avx512.mask.*",
            &[
                &[extra(FromEnd(0), ALL_LANES)],
                &[extra(FromEnd(1), ALL_LANES)],
                &[extra(FromEnd(1), Undefined), extra(FromEnd(0), ALL_LANES)],
                &[extra(FromEnd(2), Undefined), extra(FromEnd(1), ALL_LANES)],
            ],
        ),
    ]
};

/// A target's intrinsics that gave way to a portable one with the same operands.
const REPLACED: &[(&str, Intrinsic)] = &[
    ("amdgcn.exp2", ids::EXP2),
    ("amdgcn.log", ids::LOG2),
    ("riscv.clmul", ids::CLMUL),
    ("wasm.ceil", ids::CEIL),
    ("wasm.floor", ids::FLOOR),
    ("wasm.nearest", ids::NEARBYINT),
    ("wasm.popcnt", ids::CTPOP),
    ("wasm.sub.{sat,saturate}.signed", ids::SSUB_SAT),
    ("wasm.sub.{sat,saturate}.unsigned", ids::USUB_SAT),
    ("wasm.trunc", ids::TRUNC),
];

impl Intrinsic {
    /// Itself, and then its other names.
    pub fn forms(self) -> Vec<Self> {
        let name = self.name();
        let mut forms = Vec::from_iter((!is_among(REDEFINED, name)).then_some(self));
        for group in SYNONYMS {
            let rest_after = |member: &&str| match member.strip_suffix('*') {
                Some(start) => name.strip_prefix(start),
                None => (*member == name).then_some(""),
            };
            for rest in group.iter().filter_map(rest_after) {
                let others = group.iter().map(|other| [other.trim_end_matches('*'), rest].concat());
                forms.extend(
                    others.filter_map(|other| Self::named(&other)).filter(|&it| it != self),
                );
            }
        }
        forms
    }

    /// Whether a value of another type is cast to the one that this form has.
    pub fn takes_casts(self) -> bool {
        is_among(RETYPED, self.name())
    }

    /// Whether only being constant tells some operands from their neighbours, as it does RISC-V's
    /// modes from a vector length.
    pub fn has_lookalike_operands(self) -> bool {
        self.name().starts_with("riscv.v")
    }

    /// Whether a release's signature takes the types in `symbol` before its back end does.
    pub fn is_unselected(self, symbol: &[u8], release: Release) -> bool {
        self == ids::AARCH64_SVE_FMMLA
            && symbol.ends_with(b"bf16")
            && !releases!(23).contains(release)
    }

    /// Whether the back end of a release needs zero for the last operand but one, which asks for
    /// the status of a texture access.
    pub fn lacks_texture_status(self, release: Release) -> bool {
        self.name().starts_with("amdgcn.image.") && releases!(7, 7).contains(release)
    }

    /// The sets of its operands that a shorter form may lack.
    pub fn extras(self) -> &'static [&'static [Extra]] {
        EXTRAS.iter().find(|row| is_among(row.0, self.name())).map_or(&[], |row| row.1)
    }

    /// The portable intrinsic that does the same in the releases that lack this one.
    pub fn portable_form(self) -> Option<Self> {
        REPLACED.iter().find(|row| is_among(row.0, self.name())).map(|row| row.1)
    }
}
