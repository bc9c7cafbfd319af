; Constant byte offsets become fields, or elements of what is accessed there.
; RUN: --to 14
;= 14 converts
; FILECHECK: the CHECK lines below

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%inner = type { i16, i16 }
%outer = type { i64, %inner, [4 x float], ptr }

@record = global %outer zeroinitializer

; CHECK: @field = global float* getelementptr inbounds (%outer, %outer* @record, i32 0, i32 2, i64 3)
@field = global ptr getelementptr inbounds (i8, ptr @record, i64 24)

; CHECK-LABEL: define i16 @fields(%outer* %all, i64 %i)
; CHECK-NOT: bitcast
; CHECK: %high = getelementptr inbounds %outer, %outer* %one, i32 0, i32 1, i32 1
; CHECK: %low = getelementptr inbounds %outer, %outer* %one, i32 0, i32 1, i32 0
; CHECK: %next = getelementptr %outer, %outer* %one, i64 1, i32 0
; CHECK-NOT: bitcast
define i16 @fields(ptr %all, i64 %i) {
  %one = getelementptr %outer, ptr %all, i64 %i
  %high = getelementptr inbounds i8, ptr %one, i64 10
  %low = getelementptr inbounds i8, ptr %one, i64 8
  %next = getelementptr i8, ptr %one, i64 40
  store i64 0, ptr %next
  store i64 1, ptr %one
  store i16 2, ptr %low
  %value = load i16, ptr %high
  ret i16 %value
}

; CHECK-LABEL: define void @elements(double* %p, i64 %i)
; CHECK-NEXT: %third = getelementptr double, double* %p, i64 2
; CHECK-NEXT: %before = getelementptr double, double* %p, i64 -1
; CHECK-NEXT: %any = getelementptr double, double* %p, i64 %i
define void @elements(ptr %p, i64 %i) {
  %third = getelementptr i8, ptr %p, i64 16
  %before = getelementptr i8, ptr %p, i64 -8
  %any = getelementptr [8 x i8], ptr %p, i64 %i
  store double 1.0, ptr %third
  store double 2.0, ptr %before
  store double 3.0, ptr %any
  ret void
}

; One cast serves both branches.
; CHECK-LABEL: define void @mixed(i8* %p, i1 %which)
; CHECK-COUNT-1: bitcast i8* %p to i32*
; CHECK-NOT: bitcast i8* %p
; CHECK: %odd = getelementptr i8, i8* %p, i64 1
; CHECK-NOT: bitcast i8* %p
define void @mixed(ptr %p, i1 %which) {
  br i1 %which, label %left, label %right
left:
  %a = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %a
  ret void
right:
  %b = getelementptr i8, ptr %p, i64 8
  store i32 2, ptr %b
  %odd = getelementptr i8, ptr %p, i64 1
  store i16 3, ptr %odd
  ret void
}

; The caller shows that this is a struct, so its one field here is not taken for an element.
; CHECK-LABEL: define i64 @one_field(i8* %record)
define i64 @one_field(ptr %record) {
  %field = getelementptr i8, ptr %record, i64 8
  %value = load i64, ptr %field
  ret i64 %value
}

define void @two_fields(ptr %record) {
  %value = call i64 @one_field(ptr %record)
  %field = getelementptr i8, ptr %record, i64 16
  store i64 %value, ptr %field
  store i32 0, ptr %record
  ret void
}
