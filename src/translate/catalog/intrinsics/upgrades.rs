//! Which old forms of intrinsics LLVM upgrades as it reads them. Any other it takes for an ordinary
//! function, or rejects. The lists come from giving each release the old declarations.

use crate::translate::catalog::{Releases, releases};

/// Patterns of names, each with the readers that upgrade them. The first that fits counts.
pub(super) const UPGRADED: &[(Releases, &str)] = &[
    (releases!(6, 10), "x86.avx512.mask.broadcast{f,i}32x2.*"),
    (releases!(7), "invariant.group.barrier"),
    (releases!(20), "amdgcn.{flat,global}.atomic.{fadd,fmax,fmin}*"),
    (releases!(9, 11), "experimental.vector.reduce.{fadd,fmul}"),
    (Releases::ALWAYS, PORTABLE),
    (Releases::ALWAYS, OF_ARM),
    (Releases::ALWAYS, OF_GPUS),
    (Releases::ALWAYS, OF_OTHER_TARGETS),
];

/// The exceptions to those.
pub(super) const NEVER_UPGRADED: &str = "
    x86.3dnow* x86.mmx.femms x86.avx512.{exp2,rcp28,rsqrt28,gatherpf,scatterpf}.* 
    x86.avx10.{mask,vadd,vsub,vmul,vdiv,vsqrt,vfmadd,vmaxp,vminp}*
    x86.{t2rp,tconj,tt,tmmultf32}* nvvm.fma.rn.{ftz,sat}.* nvvm.ex2.approx.f16";

const PORTABLE: &str = "
    annotation {ptr,var}.annotation convert.{from,to}.fp16 dbg.* flt.rounds masked.*
    experimental.{stepvector,patchpoint.i64} experimental.vector.* vector.splice";

const OF_ARM: &str = "
    aarch64.{rbit,thread.pointer} aarch64.neon.{frintn,rbit,bfcvt,bfcvtn,bfcvtn2,vcvtfp2hf,vcvthf2fp}
    aarch64.sve.{bfdot,bfmlalb,bfmlalt}.lane aarch64.sve.{ld2,ld3,ld4,rev,bfmmla}
    aarch64.sve.tuple.* aarch64.sve.{fcvt,fcvtnt}.bf16f32
    arm.{rbit,thread.pointer} arm.mve.vctp64 arm.neon.{vqadd,vqsub}{s,u} arm.neon.vrint*";

const OF_GPUS: &str = "
    amdgcn.{alignbit,ldexp} amdgcn.atomic.{inc,dec,cond.sub.u32} amdgcn.ds.{fadd,fmax,fmin}*
    nvvm.{abs,max,min,clz,popc}.{i,ll,ui,ull} nvvm.{brev32,brev64,h2f,swap.lo.hi.b64}
    nvvm.{atomic,bitcast,ldg,ptr,rotate,fabs,ex2,fma,fmax,fmin,abs,neg}.* nvvm.bar*
    nvvm.cp.async.bulk.tensor.g2s.*";

const OF_OTHER_TARGETS: &str = "
    ppc.test.data.class.{d,f} riscv.{vsetvli,vsetvlimax}.opt riscv.{aes32,sha256,sm3,sm4}*
    wasm.dot.i8x16.* wasm.{fma,fms,laneselect} x86.*";
