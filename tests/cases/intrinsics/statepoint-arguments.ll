; The deoptimisation state and the live pointers move into bundles, and back.
; RUN: --from 7 --to 14,17,22
;= 14,17,22 converts
; HAS: @work, i32 1, i32 0, i32 5, i32 0, i32 0) [ "deopt"(i32 42), "gc-live"([..]%p, [..]%q) ]
; COUNT: 3 (token %[..], i32 0, i32 1)
; COMPILES: -O2
; RUN: --from 7 --through 22 --to 7
;= 7 converts
; HAS: @work, i32 1, i32 0, i32 5, i32 0, i32 1, i32 42, [..]%p, [..]%q)
; COUNT: 3 (token %[..], i32 9, i32 10)
; COMPILES: -O2

target triple = "x86_64-unknown-linux-gnu"

declare void @work(i32)
declare i32 @personality()
declare token @llvm.experimental.gc.statepoint.p0f_isVoidi32f(i64, i32, void (i32)*, i32, i32, ...)
declare i8 addrspace(1)* @llvm.experimental.gc.relocate.p1i8(token, i32, i32)

define i8 addrspace(1)* @called(i8 addrspace(1)* %p, i8 addrspace(1)* %q) gc "statepoint-example" {
  %t = call token (i64, i32, void (i32)*, i32, i32, ...) @llvm.experimental.gc.statepoint.p0f_isVoidi32f(i64 0, i32 0, void (i32)* @work, i32 1, i32 0, i32 5, i32 0, i32 1, i32 42, i8 addrspace(1)* %p, i8 addrspace(1)* %q)
  %moved = call i8 addrspace(1)* @llvm.experimental.gc.relocate.p1i8(token %t, i32 9, i32 10)
  ret i8 addrspace(1)* %moved
}

define i8 addrspace(1)* @invoked(i8 addrspace(1)* %p, i8 addrspace(1)* %q) gc "statepoint-example" personality i32 ()* @personality {
  %t = invoke token (i64, i32, void (i32)*, i32, i32, ...) @llvm.experimental.gc.statepoint.p0f_isVoidi32f(i64 0, i32 0, void (i32)* @work, i32 1, i32 0, i32 5, i32 0, i32 1, i32 42, i8 addrspace(1)* %p, i8 addrspace(1)* %q)
    to label %returned unwind label %thrown
returned:
  %moved = call i8 addrspace(1)* @llvm.experimental.gc.relocate.p1i8(token %t, i32 9, i32 10)
  ret i8 addrspace(1)* %moved
thrown:
  %pad = landingpad token cleanup
  %also = call i8 addrspace(1)* @llvm.experimental.gc.relocate.p1i8(token %pad, i32 9, i32 10)
  ret i8 addrspace(1)* %also
}
