; Analysis tools find their markers by these calls.
; RUN: --to 5,11,14,15,16,17,18,19,20,21,22
;= 5,11,14..22 converts
;= 5,11 loses the arguments of an annotation (1)
; RUN: --to 14,15 --pointers opaque
;= 14,15 converts
; RUN: --to 16 --pointers typed
;= 16 converts
; COMPILES: -O0
; COUNT: 3 call [..]annotation

@note = constant [5 x i8] c"note\00"

define i32 @marked(ptr %p) {
  call void @llvm.var.annotation(ptr %p, ptr @note, ptr @note, i32 1, ptr @note)
  %q = call ptr @llvm.ptr.annotation(ptr %p, ptr @note, ptr @note, i32 2, ptr null)
  %v = load i32, ptr %q
  %w = call i32 @llvm.annotation(i32 %v, ptr @note, ptr @note, i32 3)
  ret i32 %w
}
