; A shared address is converted before it escapes.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
;= nvvm-legacy..nvvm-2 loses the zero initialiser of a shared variable (1)
; LOOK: ptx
; THEN: cvta.shared.u64
; THEN: st.

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
@s = internal addrspace(3) global [4 x i32] zeroinitializer

define ptx_kernel void @k(ptr %p, ptr addrspace(1) %g, i32 %i, i64 %l, float %f, double %d, i1 %b) {
  br i1 %b, label %a, label %z
a: br label %z
z: %q = phi ptr [ getelementptr (i32, ptr addrspacecast (ptr addrspace(3) @s to ptr), i64 1), %a ], [ null, %0 ]
  store ptr %q, ptr %p
  ret void
}
