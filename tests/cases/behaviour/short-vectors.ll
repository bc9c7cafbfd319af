; Before LLVM 10, x86 passes a short vector with wider lanes.
; RUN: --to 3.8,5..11
;= 3.8,5..11 converts
; EXIT: 47 opt -O0 -O2 with native/short-vectors.ll

target triple = "x86_64-unknown-linux-gnu"

declare i32 @second(<2 x i32>)
declare { <4 x i8>, i32 } @bytes(ptr)
declare i32 @__gcc_personality_v0(...)

define <4 x i8> @callback(<4 x i16> %v) {
  %narrow = trunc <4 x i16> %v to <4 x i8>
  ret <4 x i8> %narrow
}

define i32 @main() personality ptr @__gcc_personality_v0 {
entry:
  %seven = call i32 @second(<2 x i32> <i32 5, i32 7>)
  %pair = invoke { <4 x i8>, i32 } @bytes(ptr @callback) to label %next unwind label %failed
next:
  %same = phi { <4 x i8>, i32 } [ %pair, %entry ]
  %vector = extractvalue { <4 x i8>, i32 } %same, 0
  %byte = extractelement <4 x i8> %vector, i32 3
  %forty = zext i8 %byte to i32
  %sum = add i32 %seven, %forty
  ret i32 %sum
failed:
  %exception = landingpad { ptr, i32 } cleanup
  ret i32 1
}
