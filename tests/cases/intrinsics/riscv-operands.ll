; RISC-V's vector intrinsics gained a value for the tail, a policy and a rounding mode.
; RUN: --from 14 --to 15,17,22
;= 15,17,22 converts
; RUN: --from 14 --through 22 --to 14
;= 14 converts
; LOOK: assembly -mattr=+v,+f,+d
; HAS: vsub.vv[..]v8, v8, v9
; HAS: vfsub.vv[..]v8, v9, v10, v0.t
; LACKS: fsrm

target triple = "riscv64-unknown-linux-gnu"

declare <vscale x 2 x i32> @llvm.riscv.vsub.nxv2i32.nxv2i32.i64(<vscale x 2 x i32>, <vscale x 2 x i32>, i64)
declare <vscale x 2 x float> @llvm.riscv.vfsub.mask.nxv2f32.nxv2f32.i64(<vscale x 2 x float>, <vscale x 2 x float>, <vscale x 2 x float>, <vscale x 2 x i1>, i64, i64)

define <vscale x 2 x i32> @integers(<vscale x 2 x i32> %a, <vscale x 2 x i32> %b, i64 %length) {
  %r = call <vscale x 2 x i32> @llvm.riscv.vsub.nxv2i32.nxv2i32.i64(<vscale x 2 x i32> %a, <vscale x 2 x i32> %b, i64 %length)
  ret <vscale x 2 x i32> %r
}

define <vscale x 2 x float> @floats(<vscale x 2 x float> %rest, <vscale x 2 x float> %a, <vscale x 2 x float> %b, <vscale x 2 x i1> %mask, i64 %length) {
  %r = call <vscale x 2 x float> @llvm.riscv.vfsub.mask.nxv2f32.nxv2f32.i64(<vscale x 2 x float> %rest, <vscale x 2 x float> %a, <vscale x 2 x float> %b, <vscale x 2 x i1> %mask, i64 %length, i64 1)
  ret <vscale x 2 x float> %r
}
