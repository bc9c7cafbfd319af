; A refusal has a line for each cause, from whichever pass, and names the other places that have it.
; RUN: --to 3.3,7
;= 3.3,7 Unsupported: in function @one: `callbr` has no form in the dialect; the oldest dialect that has it is 9
;= 3.3,7 Unsupported: in function @one: the type `bfloat` has no form in the dialect; the oldest dialect that has it is 11 (also in @two, @three, @four and 1 more)
;= 3.3,7 Unsupported: in function @one: the unknown intrinsic `llvm.x86.rdpkru.unknown` has no form in the dialect; no dialect has it; if the reader is a fork that does, name it with `--vendor-intrinsics` or `Options::vendor_intrinsics`
;= 3.3 Unsupported: in function @five: `musttail` has no form in the dialect; the oldest dialect that has it is 3.5
;= 3.3,7 Unsupported: in @part: a partition has no form in the dialect; the oldest dialect that has it is 9
;= 3.3,7 Unsupported: in function @three: the attribute `swiftasync` has no form in the dialect; the oldest dialect that has it is 13

target triple = "x86_64-unknown-linux-gnu"

@part = global i32 0, partition "other"

declare i32 @llvm.x86.rdpkru.unknown()

define void @one(ptr %p) {
  %a = load bfloat, ptr %p
  %b = call i32 @llvm.x86.rdpkru.unknown()
  callbr void asm "", ""() to label %end []
end:
  ret void
}

define void @two(ptr %p) {
  store bfloat 0.0, ptr %p
  store bfloat 1.0, ptr %p
  ret void
}

define void @three(ptr swiftasync %p) {
  store bfloat 0.0, ptr %p
  ret void
}

define void @four(ptr %p) {
  store bfloat 0.0, ptr %p
  ret void
}

define void @five(ptr %p) {
  store bfloat 0.0, ptr %p
  musttail call void @four(ptr %p)
  ret void
}
