; What has no old form is refused by name.
; RUN: --to 3.2,3.5

define weak dllexport void @f() {
  ret void
}
