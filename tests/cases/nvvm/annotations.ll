; The annotations of a pointer and of a variable mean nothing to libNVVM.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
;= nvvm-legacy..nvvm-2 loses call of the intrinsic `ptr.annotation` (1)
;= nvvm-legacy..nvvm-2 loses call of the intrinsic `var.annotation` (1)
; LOOK: ptx
; HAS: st.global

target triple = "nvptx64-nvidia-cuda"

@text = private constant [2 x i8] c"a\00", section "llvm.metadata"

define ptx_kernel void @k(ptr %p) {
  %slot = alloca i32
  call void @llvm.var.annotation(ptr %slot, ptr @text, ptr @text, i32 1, ptr null)
  %same = call ptr @llvm.ptr.annotation(ptr %p, ptr @text, ptr @text, i32 2, ptr null)
  store i32 1, ptr %same
  ret void
}
