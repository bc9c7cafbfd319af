; Each intrinsic that is renamed, inlined or expanded comes out as the instruction that it means.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
;= nvvm-1,nvvm-2 loses attribute `inaccessiblememonly` (1)
; LOOK: ptx
; HAS: bar.sync %r
; HAS: bar.sync 2, 64;
; HAS: bar.arrive 3, 96;
; HAS: barrier.arrive 4, %r
; HAS: bar.red.popc.u32 %r[..], 5, p;
; HAS: bar.red.or.pred p, 6, p;
; HAS: shfl.sync.up.b32[..]|%p
; HAS: nanosleep.u32
; HAS: dp4a.s32.u32
; HAS: div.full.ftz.f32
; HAS: rcp.approx.ftz.f32
; HAS: rsqrt.approx.ftz.f64
; HAS: ex2.approx.ftz.f32
; HAS: abs.f64
; HAS: %globaltimer;
; HAS: %dynamic_smem_size
; HAS: %smid
; HAS: ldu.global
; HAS: %clock64
; HAS: brkpt
; HAS: cvt.rmi.f32.f32
; HAS: sqrt.rn.f32
; HAS: cvt.rpi.f64.f64
; HAS: cvt.rzi.f64.f64
; HAS: cvt.rni.f64.f64
; HAS: max.f64
; HAS: min.s32
; HAS: max.u64
; HAS: exit;

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b) {
  %s = addrspacecast ptr %p to ptr addrspace(3)
  %v = load <2 x float>, ptr %p
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 %i)
  call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 2, i32 64)
  call void @llvm.nvvm.barrier.cta.arrive.aligned.count(i32 3, i32 96)
  call void @llvm.nvvm.barrier.cta.arrive.count(i32 4, i32 %i)
  %r4 = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 5, i1 %b)
  store volatile i32 %r4, ptr %p
  %r5 = call i1 @llvm.nvvm.barrier.cta.red.or.aligned.all(i32 6, i1 %b)
  store volatile i1 %r5, ptr %p
  %r6 = call {float,i1} @llvm.nvvm.shfl.sync.up.f32p(i32 -1, float %f, i32 1, i32 0)
  store volatile {float,i1} %r6, ptr %p
  call void @llvm.nvvm.nanosleep(i32 %i)
  %r8 = call i32 @llvm.nvvm.idp4a.s.u(i32 %i, i32 %i, i32 0)
  store volatile i32 %r8, ptr %p
  %r9 = call float @llvm.nvvm.div.full.ftz(float %f, float 3.0)
  store volatile float %r9, ptr %p
  %r10 = call float @llvm.nvvm.rcp.approx.ftz.f(float %f)
  store volatile float %r10, ptr %p
  %r11 = call double @llvm.nvvm.rsqrt.approx.ftz.d(double %d)
  store volatile double %r11, ptr %p
  %r12 = call float @llvm.nvvm.ex2.approx.ftz.f32(float %f)
  store volatile float %r12, ptr %p
  %r13 = call double @llvm.nvvm.fabs.f64(double %d)
  store volatile double %r13, ptr %p
  %r14 = call i64 @llvm.nvvm.read.ptx.sreg.globaltimer()
  store volatile i64 %r14, ptr %p
  %r15 = call i32 @llvm.nvvm.read.ptx.sreg.dynamic_smem_size()
  store volatile i32 %r15, ptr %p
  %r16 = call i32 @llvm.nvvm.read.ptx.sreg.smid()
  store volatile i32 %r16, ptr %p
  %r17 = call i32 @llvm.nvvm.ldu.global.i.i32.p1(ptr addrspace(1) %g, i32 4)
  store volatile i32 %r17, ptr %p
  %r18 = call i64 @llvm.readcyclecounter()
  store volatile i64 %r18, ptr %p
  call void @llvm.debugtrap()
  %r20 = call <2 x float> @llvm.floor.v2f32(<2 x float> %v)
  store volatile <2 x float> %r20, ptr %p
  %r21 = call <2 x float> @llvm.sqrt.v2f32(<2 x float> %v)
  store volatile <2 x float> %r21, ptr %p
  %r22 = call double @llvm.ceil.f64(double %d)
  store volatile double %r22, ptr %p
  %r23 = call double @llvm.trunc.f64(double %d)
  store volatile double %r23, ptr %p
  %r24 = call double @llvm.roundeven.f64(double %d)
  store volatile double %r24, ptr %p
  %r25 = call double @llvm.maxnum.f64(double %d, double 2.0)
  store volatile double %r25, ptr %p
  %r26 = call i32 @llvm.smin.i32(i32 %i, i32 9)
  store volatile i32 %r26, ptr %p
  %r27 = call i64 @llvm.umax.i64(i64 %l, i64 9)
  store volatile i64 %r27, ptr %p
  call void @llvm.nvvm.exit()
  ret void
}
