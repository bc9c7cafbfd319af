; An `elementwise` operation is one for each lane.
; RUN: --from 23 --to 5,14,22
;= 5,14,22 converts
; COUNT: 4 atomicrmw add
; EXIT: 21 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

@words = global <4 x i32> <i32 1, i32 2, i32 3, i32 4>
@floats = global <2 x float> <float 1.0, float 2.0>

define i32 @main() {
  %old = atomicrmw elementwise add ptr @words, <4 x i32> <i32 10, i32 10, i32 10, i32 10> monotonic, align 4
  atomicrmw elementwise fadd ptr @floats, <2 x float> <float 1.0, float 3.0> acq_rel
  %new = load i32, ptr getelementptr (i32, ptr @words, i32 2)
  %sum = load float, ptr getelementptr (float, ptr @floats, i32 1)
  %whole = fptosi float %sum to i32
  %third = extractelement <4 x i32> %old, i32 2
  %some = add i32 %new, %whole
  %all = add i32 %some, %third
  ret i32 %all
}
