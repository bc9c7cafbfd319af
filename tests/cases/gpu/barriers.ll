; `__syncthreads` and its kin, which older back ends have under other names.
; RUN: --to 7,14..22
;= 7,14..22 converts
; LOOK: assembly -mcpu=sm_70 -mattr=+ptx60
; THEN: bar.sync[..]0;
; THEN: bar.sync[..]%r
; THEN: barrier.sync[..]2, 64;
; THEN: bar.red.popc
; THEN: bar.red.and
; THEN: ex2.approx.f32
; THEN: abs.f64
; LACKS: llvm.

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, i32 %number, i1 %mine, float %f, double %d) {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 %number)
  call void @llvm.nvvm.barrier.cta.sync.count(i32 2, i32 64)
  %count = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 %mine)
  store volatile i32 %count, ptr %p
  %all = call i1 @llvm.nvvm.barrier.cta.red.and.aligned.all(i32 0, i1 %mine)
  store volatile i1 %all, ptr %p
  %power = call float @llvm.nvvm.ex2.approx.f32(float %f)
  store volatile float %power, ptr %p
  %size = call double @llvm.nvvm.fabs.f64(double %d)
  store volatile double %size, ptr %p
  ret void
}
