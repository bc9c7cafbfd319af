; A GPU has no library to call.
; RUN: --to 14
;= 14 Unsupported: in function @user: `llvm.tan` on a target without a C library has no form in the dialect; the oldest dialect that has it is 19

target triple = "amdgcn-amd-amdhsa"

define float @user(float %x) {
  %y = call float @llvm.tan(float %x)
  ret float %y
}
