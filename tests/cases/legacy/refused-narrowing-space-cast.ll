; What has no old form is refused by name.
; RUN: --to 3.2,3.4
;= 3.2 Unsupported: in function @f: `addrspacecast` has no form in the dialect; the oldest dialect that has it is 3.4
;= 3.4 converts

target datalayout = "p1:32:32"

define ptr @f(ptr addrspace(1) %p) {
  %q = addrspacecast ptr addrspace(1) %p to ptr
  ret ptr %q
}
