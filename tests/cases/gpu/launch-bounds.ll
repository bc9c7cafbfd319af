; `__launch_bounds__(128, 2)` and `__maxnreg__`, which older back ends read only as annotations.
; RUN: --to 7,14..22
;= 7,14..22 converts
; LOOK: assembly
; HAS: .maxntid 128
; HAS: .minnctapersm 2
; HAS: .maxnreg 32
; HAS: .reqntid 8, 4

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @bounded() "nvvm.maxntid"="128" "nvvm.minctasm"="2" {
  ret void
}

define ptx_kernel void @fixed() "nvvm.reqntid"="8,4" "nvvm.maxnreg"="32" {
  ret void
}
