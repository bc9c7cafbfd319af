; Evidence reaches parameters, results, globals, fields and function pointers.
; RUN: --to 14
;= 14 converts
; FILECHECK: the CHECK lines below

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-DAG: %shape = type { double (%shape*)*, double*, i8* }
%shape = type { ptr, ptr, ptr }
%other = type { i32, i32 }

; CHECK-DAG: @current = global %shape* null
@current = global ptr null
@greeting = constant [3 x i8] c"hi\00"

; CHECK-LABEL: define double @area(%shape* %self)
define double @area(ptr %self) {
  %field = getelementptr %shape, ptr %self, i32 0, i32 1
  %sides = load ptr, ptr %field
  %side = load double, ptr %sides
  ret double %side
}

; CHECK-LABEL: define %shape* @create()
define ptr @create() {
  %shape = call ptr @malloc(i64 24)
  %method = getelementptr %shape, ptr %shape, i32 0, i32 0
  store ptr @area, ptr %method
  store ptr %shape, ptr @current
  ret ptr %shape
}

; CHECK: declare i8* @malloc(i64)
declare ptr @malloc(i64)
; A parameter that takes all sorts stays raw, and an array is passed as its first element.
; CHECK: declare void @release(i8*)
declare void @release(ptr)
; CHECK: declare void @greet(i8*, %other*)
declare void @greet(ptr, ptr)

; CHECK-LABEL: define i32 @main(i32 %argc, i8** %argv)
; CHECK: %local = alloca %shape*
define i32 @main(i32 %argc, ptr %argv) {
  %local = alloca ptr
  %other = alloca %other
  %shape = call ptr @create()
  store ptr %shape, ptr %local
  call void @release(ptr %shape)
  call void @release(ptr %other)
  call void @greet(ptr @greeting, ptr %other)
  ret i32 0
}
