; Names and properties are made legal.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
;= nvvm-legacy loses `dso_local` (1)
;= nvvm-legacy..nvvm-2 loses a section (1)
;= nvvm-legacy..nvvm-2 loses attribute `nonlazybind` (1)
;= nvvm-legacy..nvvm-2 loses hardening: attribute `sspstrong` (1)
;= nvvm-legacy..nvvm-2 loses attribute `uwtable` (1)
;= nvvm-legacy..nvvm-2 loses attribute `writeonly` (1)
;= nvvm-legacy..nvvm-2 loses the alignment of a function (1)
;= nvvm-legacy..nvvm-2 loses the name @2.k, which is now @_$2_$_k (1)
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
