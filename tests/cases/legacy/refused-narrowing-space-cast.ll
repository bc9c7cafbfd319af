; What has no old form is refused by name.
; RUN: --to 3.2,3.4

target datalayout = "p1:32:32"

define ptr @f(ptr addrspace(1) %p) {
  %q = addrspacecast ptr addrspace(1) %p to ptr
  ret ptr %q
}
