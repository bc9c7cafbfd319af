; The oldest objectsize is for address space 0.
; RUN: --to 3.3,3.4
;= 3.3 Unsupported: in function @user: `llvm.objectsize.i64.p1`, outside address space 0, has no form in the dialect; the oldest dialect that has it is 3.4
;= 3.4 converts
; HAS: @llvm.objectsize.i64.p1i8(i8 addrspace(1)* null

target triple = "x86_64-unknown-linux-gnu"

define void @user(ptr %p) {
  %v = call i64 @llvm.objectsize(ptr addrspace(1) null, i1 0, i1 1, i1 0)
  ret void
}
