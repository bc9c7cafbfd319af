; In unoptimised code, each use of a variable is one vote for its type.
; RUN: --to 14
;= 14 converts
; FILECHECK: the CHECK lines below

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%unaligned = type <{ i32 }>
%page = type { i64, i16 }
%header = type { i32, i32 }
%value = type { ptr }

; One cast here is fewer than one in each caller, and the stack slot has the parameter's type.
; CHECK-LABEL: define i32 @read32(i8* %p)
; CHECK: %slot = alloca i8*
; CHECK: bitcast i8* %bytes to %unaligned*
define i32 @read32(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %bytes = load ptr, ptr %slot
  %field = getelementptr %unaligned, ptr %bytes, i32 0, i32 0
  %word = load i32, ptr %field, align 1
  ret i32 %word
}

; A step over bytes is evidence here, as it is not in optimised code.
; CHECK-LABEL: define void @scan(i8* %p)
; CHECK-NOT: bitcast
; CHECK: ret void
define void @scan(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %start = load ptr, ptr %slot
  %first = call i32 @read32(ptr %start)
  %old = load ptr, ptr %slot
  %new = getelementptr i8, ptr %old, i64 4
  store ptr %new, ptr %slot
  %next = load ptr, ptr %slot
  %second = call i32 @read32(ptr %next)
  ret void
}

; The commonest use wins, not the first, and uses count twice towards the majority.
; CHECK-LABEL: define void @punned(%page* %p)
define void @punned(ptr %p) noinline optnone {
  %a = getelementptr %header, ptr %p, i32 0, i32 1
  %b = getelementptr %header, ptr %p, i32 0, i32 1
  %c = getelementptr %page, ptr %p, i32 0, i32 1
  %d = getelementptr %page, ptr %p, i32 0, i32 1
  %e = getelementptr %page, ptr %p, i32 0, i32 1
  ret void
}

; With one source and one sink, the sink's type takes one cast and `i8*` would take two.
; CHECK-LABEL: define void @passes_on(%page* %p)
define void @passes_on(ptr %p) noinline optnone {
  call void @punned(ptr %p)
  ret void
}

define void @has_a_header() noinline optnone {
  %header = alloca %header
  call void @passes_on(ptr %header)
  ret void
}

; The one cast that reaches a union's member also gives the member its type.
; CHECK-LABEL: define void @members(
; CHECK-DAG: bitcast %value* %union to %page**
; CHECK-DAG: bitcast %value* %union to %header**
; CHECK-NOT: bitcast
; CHECK: ret void
define void @members() noinline optnone {
  %union = alloca %value
  %header = alloca %header
  store ptr %header, ptr %union
  %page = load ptr, ptr %union
  %field = getelementptr %page, ptr %page, i32 0, i32 1
  ret void
}

; Optimised code that takes the address of one parameter still has fields at byte offsets.
; CHECK-LABEL: define void @optimised(double* %p, i8* %q)
define void @optimised(ptr %p, ptr %q) {
  %slot = alloca ptr
  store ptr %q, ptr %slot
  %second = getelementptr i8, ptr %p, i64 8
  store double 1.0, ptr %second
  ret void
}
