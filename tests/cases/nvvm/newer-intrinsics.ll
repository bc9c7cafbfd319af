; The intrinsics of newer GPUs come out as the instructions that they mean.
; RUN: --to nvvm-1,nvvm-2
;= nvvm-1,nvvm-2 converts
; LOOK: ptx 90
; HAS: redux.sync.min.u32
; HAS: redux.sync.xor.b32
; HAS: cp.async.ca.shared.global[..]], 4;
; HAS: ], 16, %r
; HAS: cp.async.commit_group
; HAS: cp.async.wait_group 1
; HAS: cp.async.wait_all
; HAS: barrier.cluster.arrive.aligned
; HAS: griddepcontrol.launch_dependents
; HAS: %cluster_ctaid.y
; HAS: %cluster_nctarank

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b) {
  %s = addrspacecast ptr %p to ptr addrspace(3)
  %v = load <2 x float>, ptr %p
  %r0 = call i32 @llvm.nvvm.redux.sync.umin(i32 %i, i32 -1)
  store volatile i32 %r0, ptr %p
  %r1 = call i32 @llvm.nvvm.redux.sync.xor(i32 %i, i32 -1)
  store volatile i32 %r1, ptr %p
  call void @llvm.nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) %s, ptr addrspace(1) %g)
  call void @llvm.nvvm.cp.async.cg.shared.global.16.s(ptr addrspace(3) %s, ptr addrspace(1) %g, i32 %i)
  call void @llvm.nvvm.cp.async.commit.group()
  call void @llvm.nvvm.cp.async.wait.group(i32 1)
  call void @llvm.nvvm.cp.async.wait.all()
  call void @llvm.nvvm.barrier.cluster.arrive.aligned()
  call void @llvm.nvvm.griddepcontrol.launch.dependents()
  %r9 = call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctaid.y()
  store volatile i32 %r9, ptr %p
  %r10 = call i32 @llvm.nvvm.read.ptx.sreg.cluster.nctarank()
  store volatile i32 %r10, ptr %p
  ret void
}
