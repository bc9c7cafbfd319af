; Two signatures never share an intrinsic's old name. The assembler would mend the name.
; RUN: --rename llvm.prefetch.p0=llvm.va_start.p1 --to 18
;= 18 Parse: the input is not valid IR: in function @f: at `call`, instruction 2 of %0: `llvm.va_start` cannot have the type `void (ptr, i32, i32, i32)`

declare void @llvm.va_start.p0(ptr)
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)

define void @f(ptr %p, ...) {
  call void @llvm.va_start.p0(ptr %p)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
  ret void
}
