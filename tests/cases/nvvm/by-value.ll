; Arguments by value keep their size and alignment.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
; LOOK: ptx
; THEN: .align 1 .b8 k_param_0[3]
; THEN: .align 16 .b8 k_param_1[16]
; THEN: .align 32 .b8 k_param_2[12]

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define internal void @copy(ptr sret([3 x i8]) %to, ptr byval([3 x i8]) %from) noinline {
  %v = load [3 x i8], ptr %from
  store [3 x i8] %v, ptr %to
  ret void
}

define ptx_kernel void @k(ptr byval([3 x i8]) %odd, ptr byval({ float, float, float, float }) align 16 %four,                                   ptr byval([3 x i32]) align 32 %over, ptr %p) {
  call void @copy(ptr sret([3 x i8]) %p, ptr byval([3 x i8]) %odd)
  ret void
}
