//! The profile of each reader.

use super::Capability::*;
use super::{Maths, Profile};
use crate::translate::catalog::library::IN_LIBDEVICE;
use crate::translate::catalog::{Intrinsic, ids};

pub(super) const LLVM: Profile = Profile {
    name: None,
    lacks: &[],
    adds: &[],
    intrinsics: None,
    own_prefix: None,
    own_intrinsics: &[],
    data_layout: None,
    maths: Maths::C,
    annotations: &[],
    ir_version: &[],
    has_linker: true,
    refusal: "its reader cannot compile it",
    passes: &["nvptx-atomics"],
};

pub(super) const SPIR: Profile = Profile {
    name: Some("spir"),
    has_linker: false,
    // The SPIR-V translator makes invalid modules of debug info, even of clang 14's own.
    lacks: &[AtomicRmwBeyondTheCore, DebugInfo, OpaquePointers, Summary],
    intrinsics: Some(&[TRANSLATED_TO_SPIR_V]),
    maths: Maths::OpenCl,
    passes: &[
        "spir-target",
        "spir-handles",
        "spir-memory",
        "spir-odd-intrinsics",
        "spir-long-integers",
        "spir-instructions",
        "spir-booleans",
        "spir-widths",
        "spir-control-flow",
        "spir-subset",
        "spir-symbols",
    ],
    ..LLVM
};

/// The SPIR-V translator aborts on any other intrinsic, or changes its meaning.
const TRANSLATED_TO_SPIR_V: &[Intrinsic] = &[
    ids::ABS,
    ids::ASSUME,
    ids::BSWAP,
    ids::CEIL,
    ids::COPYSIGN,
    ids::COS,
    ids::CTLZ,
    ids::CTPOP,
    ids::CTTZ,
    ids::EXP,
    ids::EXP2,
    ids::EXPECT,
    ids::FABS,
    ids::FLOOR,
    ids::FMA,
    ids::FMULADD,
    ids::FSHL,
    ids::FSHR,
    ids::INVARIANT_END,
    ids::INVARIANT_START,
    ids::LIFETIME_END,
    ids::LIFETIME_START,
    ids::LOG,
    ids::LOG10,
    ids::LOG2,
    ids::MAXNUM,
    ids::MEMCPY,
    ids::MEMMOVE,
    ids::MEMSET,
    ids::MINNUM,
    ids::NEARBYINT,
    ids::POW,
    ids::POWI,
    ids::RINT,
    ids::ROUND,
    ids::ROUNDEVEN,
    ids::SIN,
    ids::SMAX,
    ids::SMIN,
    ids::SQRT,
    ids::TRAP,
    ids::TRUNC,
    ids::UMAX,
    ids::UMIN,
];

/// libNVVM's layout, with the entry for `i128` if it has one.
macro_rules! nvvm_layout {
    ($wide:literal) => {
        concat!(
            "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-",
            $wide,
            "f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
        )
    };
}

pub(super) const NVVM_2: Profile = Profile {
    name: Some("nvvm-2"),
    has_linker: false,
    // For compute_100, CUDA 12.9 upgrades that intrinsic to an instruction that it then refuses.
    lacks: &[AtomicFloatAddIntrinsic, ByValInText],
    adds: &[GridConstant, WideAtomicsInPtx],
    intrinsics: Some(&[IN_EVERY_NVVM, IN_LIBDEVICE, FROM_NVVM_1]),
    own_prefix: Some("llvm.nvvm."),
    own_intrinsics: &[OWN_IN_EVERY_NVVM, OWN_FROM_NVVM_1],
    data_layout: Some(nvvm_layout!("i128:128:128-")),
    maths: Maths::Libdevice,
    annotations: &[
        ("cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
        ("maxclusterrank", &["cluster_max_blocks"]),
        ("maxnreg", &["maxnreg"]),
    ],
    ir_version: &[2, 0, 3, 1],
    refusal: "libNVVM lacks it",
    passes: &[
        "nvvm-target",
        "nvvm-symbols",
        "nvvm-by-value",
        "nvvm-kernels",
        "nvvm-intrinsics",
        "nvvm-spaces",
        "nvvm-predicates",
        "nvvm-maths",
        "nvvm-atomics",
        "nvvm-narrow-floats",
        "nvvm-freeze",
        "nvvm-late-maths",
        "nvvm-subset",
        "nvvm-attributes",
        "nvvm-debug-variables",
        "nvvm-names",
    ],
};

pub(super) const NVVM_1: Profile = Profile {
    name: Some("nvvm-1"),
    lacks: &[Half],
    adds: &[GridConstant],
    ir_version: &[1, 8, 3, 1],
    ..NVVM_2
};

pub(super) const NVVM_LEGACY: Profile = Profile {
    name: Some("nvvm-legacy"),
    lacks: &[DynamicAlloca, Half, Int128Division, PtxAfterCuda9, VariadicFunctions, WideProducts],
    // Its parser is that of LLVM 3.4.
    adds: &[AddrSpaceCastInInitializer, LocalExternallyInitialized],
    intrinsics: Some(&[IN_EVERY_NVVM, IN_LIBDEVICE]),
    own_intrinsics: &[OWN_IN_EVERY_NVVM],
    data_layout: Some(nvvm_layout!("")),
    ir_version: &[],
    ..NVVM_2
};

const IN_EVERY_NVVM: &[Intrinsic] = &[
    ids::BSWAP,
    ids::CEIL,
    ids::CONVERT_FROM_FP16,
    ids::CONVERT_TO_FP16,
    ids::CTLZ,
    ids::CTPOP,
    ids::CTTZ,
    ids::DONOTHING,
    ids::EXPECT,
    ids::FABS,
    ids::FLOOR,
    ids::FMA,
    ids::FMULADD,
    ids::INVARIANT_END,
    ids::INVARIANT_START,
    ids::LIFETIME_END,
    ids::LIFETIME_START,
    ids::MEMCPY,
    ids::MEMMOVE,
    ids::MEMSET,
    ids::NEARBYINT,
    ids::RINT,
    ids::SADD_WITH_OVERFLOW,
    ids::SMUL_WITH_OVERFLOW,
    ids::SQRT,
    ids::SSUB_WITH_OVERFLOW,
    ids::TRAP,
    ids::TRUNC,
    ids::UADD_WITH_OVERFLOW,
    ids::UMUL_WITH_OVERFLOW,
    ids::USUB_WITH_OVERFLOW,
];

const FROM_NVVM_1: &[Intrinsic] = &[
    ids::ASSUME,
    ids::BITREVERSE,
    ids::FSHL,
    ids::FSHR,
    ids::MAXNUM,
    ids::MINNUM,
    ids::SIDEEFFECT,
    ids::VA_COPY,
    ids::VA_END,
    ids::VA_START,
];

/// libNVVM takes any other `llvm.nvvm.*` for an external function. The lists come from compiling a
/// call of each of LLVM's with each release of the library. What only its compiler for compute_100
/// and later has is left out, since a module does not know which GPU it will be compiled for.
const OWN_IN_EVERY_NVVM: &str = "
    read.ptx.sreg.{tid,ntid,ctaid,nctaid}.{x,y,z} read.ptx.sreg.{warpsize,laneid,clock,clock64}
    read.ptx.sreg.envreg* barrier0 barrier0.{popc,and,or} barrier.sync barrier.sync.cnt
    bar.warp.sync membar.{cta,gl,sys} shfl.sync.i32 vote.sync match.any.sync.{i32,i64}
    match.all.sync.{i32,i64} atomic.load.{inc,dec}.32.* {ldg,ldu}.global.{i,f,p}.*
    isspacep.{const,global,local,shared} reflect
    {add,mul,div,fma,rcp,sqrt}.{rm,rn,rp,rz}.{d,f,ftz.f} sqrt.f rcp.approx.ftz.d
    {ceil,floor,round,trunc,saturate,fabs,fmin,fmax}.{d,f,ftz.f}
    {sin,cos,div,sqrt}.approx.{f,ftz.f} {ex2,lg2,rsqrt}.approx.{f,ftz.f} rsqrt.approx.d
    {d2f,f2i,f2ll,f2ui,f2ull}.{rm,rn,rp,rz}{,.ftz} f2h.rn{,.ftz} h2f d2i.{hi,lo} lohi.i2d
    {d2i,d2ll,d2ui,d2ull,i2d,i2f,ll2d,ll2f,ui2d,ui2f,ull2d,ull2f}.{rm,rn,rp,rz}
    bitcast.{d2ll,f2i,i2f,ll2d} rotate.{b32,b64,right.b64} swap.lo.hi.b64
    mul24.{i,ui} {mulhi,sad}.{i,ll,s,ui,ull,us} fns prmt move.{i16,i32,i64}
    {tex,tld4,txq,suld,sust,suq,istypep}.* texsurf.handle.*";

const OWN_FROM_NVVM_1: &str = "
    cluster.barrier exit read.ptx.sreg.{tid,ntid,ctaid,nctaid}.w read.ptx.sreg.lanemask.{eq,ge,gt,le,lt}
    read.ptx.sreg.{gridid,smid,nsmid,warpid,nwarpid,pm0,pm1,pm2,pm3} vote.{all,any,uni,ballot}
    shfl.{idx,up,down,bfly}.{i32,f32} match.all.sync.{i32p,i64p} hmma.*
    atomic.{add,and,cas,dec,exch,inc,max,min,or,xor}.gen.{i,f}.{cta,sys}.*";
