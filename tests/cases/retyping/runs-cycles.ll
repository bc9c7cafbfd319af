; Pointers that lead to themselves, blocks out of order, and code that is never reached.
; RUN: --to 5..16 --pointers typed
;= 5..16 converts
; RUN: --through 7 --to 14
;= 14 converts
; EXIT: 3 -O0
; RUN: --through 7 --to 17
;= 17 converts
; EXIT: 3 -O0
; LACKS: bitcast ptr

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @self(ptr %callee) {
  %result = call ptr %callee(ptr %callee)
  ret ptr %result
}

define ptr @identity(ptr %value) {
  ret ptr %value
}

define i32 @main() {
entry:
  %a = alloca ptr
  %b = alloca ptr
  %c = alloca ptr
  store ptr %b, ptr %a
  store ptr %c, ptr %b
  store ptr null, ptr %c
  br label %loop
done:
  %me = call ptr @self(ptr @identity)
  %is_me = icmp eq ptr %me, @identity
  %is_last = icmp eq ptr %p, %c
  %right = and i1 %is_me, %is_last
  %status = select i1 %right, i32 %count, i32 100
  ret i32 %status
dead:
  %circle = getelementptr i32, ptr %circle, i64 1
  %early = load i64, ptr %late
  %late = bitcast ptr %later to ptr
  %later = bitcast ptr %late to ptr
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ], [ %circle, %dead ]
  %before = phi i32 [ 0, %entry ], [ %count, %loop ], [ 0, %dead ]
  %count = add i32 %before, 1
  %next = load ptr, ptr %p
  %end = icmp eq ptr %next, null
  br i1 %end, label %done, label %loop
}
