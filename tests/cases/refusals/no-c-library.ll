; A GPU has no library to call.
; RUN: --to 14

target triple = "amdgcn-amd-amdhsa"

define float @user(float %x) {
  %y = call float @llvm.tan(float %x)
  ret float %y
}
