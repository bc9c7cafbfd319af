//! The `llvm.nvvm.*` intrinsics that libNVVM has. It takes any other for an external function.
//!
//! The lists come from compiling a call of each of LLVM's intrinsics with each release of the
//! library. What only its compiler for compute_100 and later has is left out, since a module does
//! not know which GPU it will be compiled for.

use crate::translate::Dialect;

const IN_EVERY_RELEASE: &str = "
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

const FROM_NVVM_1: &str = "
    exit read.ptx.sreg.{tid,ntid,ctaid,nctaid}.w read.ptx.sreg.lanemask.{eq,ge,gt,le,lt}
    read.ptx.sreg.{gridid,smid,nsmid,warpid,nwarpid,pm0,pm1,pm2,pm3} vote.{all,any,uni,ballot}
    shfl.{idx,up,down,bfly}.{i32,f32} match.all.sync.{i32p,i64p} hmma.*
    atomic.{add,and,cas,dec,exch,inc,max,min,or,xor}.gen.{i,f}.{cta,sys}.*";

/// Takes the name without `llvm.nvvm.`.
pub(super) fn is_known(name: &str, dialect: Dialect) -> bool {
    is_among(IN_EVERY_RELEASE, name)
        || dialect != Dialect::NVVM_LEGACY && is_among(FROM_NVVM_1, name)
}

/// Whether `name` fits one of the words of `patterns`, which have braces as in a shell and may
/// end with `*`.
pub(super) fn is_among(patterns: &str, name: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| fits(pattern, name))
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('{') else {
        return pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start));
    };
    let (choices, end) = rest.split_once('}').unwrap_or((rest, ""));
    let Some(name) = name.strip_prefix(start) else { return false };
    choices.split(',').filter_map(|choice| name.strip_prefix(choice)).any(|name| fits(end, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_must_fit_a_pattern_to_its_end() {
        let known = |name| is_known(name, Dialect::NVVM_2);
        assert!(known("add.rn.ftz.f") && known("f2i.rz") && known("f2i.rz.ftz"));
        assert!(known("ldg.global.i.i32.p1"));
        assert!(!known("add.rn.sat.f") && !known("barrier0.xor") && !known("barrier"));
        assert!(!is_known("exit", Dialect::NVVM_LEGACY));
    }
}
