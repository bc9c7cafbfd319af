; A family in the triple is its generic processor, unless the function names one of the family.
; RUN: --from 23 --to 22
;= 22 converts
; HAS: target triple = "amdgcn-amd-amdhsa"
; COUNT: 1 "target-cpu"="gfx10-3-generic"
; COUNT: 1 "target-cpu"="gfx1030"

target triple = "amdgpu10.3-amd-amdhsa"

define void @any() {
  ret void
}

define void @one() "target-cpu"="gfx1030" {
  ret void
}
