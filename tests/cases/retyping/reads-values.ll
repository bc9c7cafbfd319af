; Optimised code makes do with the types and casts that its values have.
; RUN: --to 14
;= 14 converts
; FILECHECK: the CHECK lines below

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i64, i64 }
%string = type { ptr, i64 }

; The phi is used as no `double*` is, so it wins no vote, but all that it is given has that type.
; CHECK-LABEL: define void @follows(
; CHECK: %either = phi double* [ %a, %left ], [ %b, %entry ]
define void @follows(i1 %which) {
entry:
  %a = alloca double
  %b = alloca double
  br i1 %which, label %left, label %join
left:
  br label %join
join:
  %either = phi ptr [ %a, %left ], [ %b, %entry ]
  store i64 0, ptr %either
  store i32 0, ptr %either
  ret void
}

; CHECK-LABEL: define i1 @compares(
; CHECK: [[BYTES:%[0-9]+]] = bitcast %pair* %pair to i8*
; CHECK-NOT: bitcast
; CHECK: icmp eq i8* [[BYTES]], %found
define i1 @compares() {
  %pair = alloca %pair
  %found = call ptr @memchr(ptr %pair, i32 0, i64 16)
  %same = icmp eq ptr %pair, %found
  ret i1 %same
}

declare ptr @memchr(ptr, i32, i64)

; A first field is reached as a field, whatever is stored there.
; CHECK-LABEL: define void @first_field(
; CHECK: getelementptr %string, %string* %string, i32 0, i32 0
; CHECK-NOT: bitcast %string*
; CHECK: ret void
define void @first_field() {
  %string = alloca %string
  %word = alloca i64
  %pair = alloca %pair
  store ptr %word, ptr %string
  store ptr %pair, ptr %string
  ret void
}
