; Names and properties are made legal.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
; LOOK: ptx
; COUNT: 1 .entry
; HAS: .entry _$2_$_k(

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
@"a-b" = internal addrspace(1) global i32 1, section ".data.x"
@"a_$2db" = internal addrspace(1) global i32 2
@other = internal alias i32, ptr addrspace(1) @"a-b"
@llvm.global_ctors = appending global [0 x { i32, ptr, ptr }] zeroinitializer
declare i32 @personality(...)

define hidden ptx_kernel void @"2.k"(ptr writeonly %p) uwtable sspstrong nonlazybind align 16 personality ptr @personality {
  store volatile i32 3, ptr addrspace(1) @other
  store volatile i32 4, ptr addrspace(1) @"a_$2db"
  ret void
}
