; Calls that fix a pointee or forbid a cast: byval, sret, musttail, swifterror, inline assembly, and
; a call whose type is not its callee's.
; RUN: --to 5..16 --pointers typed
;= 5..16 converts
; RUN: --through 7 --to 14
;= 14 converts
; EXIT: 31 -O0
; RUN: --through 7 --to 17
;= 17 converts
; EXIT: 31 -O0
; LACKS: bitcast ptr

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%big = type { i64, i64, i64, ptr }

@sixteen = global i16 16

define void @make(ptr sret(%big) %result) {
  %last = getelementptr i8, ptr %result, i64 16
  store i64 1, ptr %last
  ret void
}

define i32 @take(ptr byval({ [2 x i64], i32, ptr }) align 8 %copy) {
  %last = getelementptr i32, ptr %copy, i64 4
  %value = load i32, ptr %last
  store i32 100, ptr %last
  ret i32 %value
}

define ptr @target(ptr %from) {
  %second = getelementptr i32, ptr %from, i64 1
  ret ptr %second
}

define ptr @forward(ptr %from) {
  %field = getelementptr %big, ptr %from, i32 0, i32 1
  store i64 0, ptr %field
  %result = musttail call ptr @target(ptr %from)
  ret ptr %result
}

define swiftcc void @fail(ptr swifterror %error) {
  store ptr @sixteen, ptr %error
  ret void
}

define i32 @main() {
  %big = alloca %big
  %error = alloca swifterror ptr
  call void @make(ptr sret(%big) %big)
  %ignored = call i32 @take(ptr byval({ [2 x i64], i32, ptr }) align 8 %big)
  %table = alloca ptr
  store ptr @take, ptr %table
  %callee = load ptr, ptr %table
  %one = call i32 %callee(ptr byval([4 x i64]) align 8 %big)

  store <2 x i32> <i32 4, i32 2>, ptr %big
  %second = call ptr @forward(ptr %big)
  %two = load i32, ptr %second
  %four = call i32 asm "movl $1, $0", "=r,*m"(ptr elementtype(i32) %big)
  call void asm "movw $$8, $0", "=*m"(ptr elementtype(i16) %second)
  %same = call ptr asm "", "=r,0"(ptr %big)
  %as_number = call i64 @target(ptr %same, i32 0)
  %as_pointer = inttoptr i64 %as_number to ptr
  %eight = load i32, ptr %as_pointer

  store ptr %big, ptr %error
  call swiftcc void @fail(ptr swifterror %error)
  %thrown = load ptr, ptr %error
  %byte = load i8, ptr %thrown
  %sixteen = zext i8 %byte to i32

  %s1 = or i32 %one, %two
  %s2 = or i32 %s1, %four
  %s3 = or i32 %s2, %eight
  %status = or i32 %s3, %sixteen
  ret i32 %status
}
