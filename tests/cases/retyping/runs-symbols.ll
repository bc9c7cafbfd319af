; Aliases, an ifunc, prefix data, block addresses, cyclic initialisers and LLVM's own lists.
; RUN: --to 5..16 --pointers typed
;= 5..16 converts
; RUN: --through 7 --to 14
;= 14 converts
; EXIT: 63 -O0
; RUN: --through 7 --to 17
;= 17 converts
; EXIT: 63 -O0
; LACKS: bitcast ptr

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@status = internal global i32 0
@numbers = global { i16, [2 x i32] } { i16 0, [2 x i32] [i32 1, i32 2] }
@second = alias i32, getelementptr (i8, ptr @numbers, i64 8)
@as_bytes = alias [4 x i8], ptr @second
@itself = global ptr @itself
@ping = global [2 x { ptr, i64 }] [{ ptr, i64 } { ptr @pong, i64 0 }, { ptr, i64 } { ptr @numbers, i64 4 }]
@pong = global { ptr } { ptr getelementptr ({ ptr, i64 }, ptr @ping, i64 1, i32 1) }
@targets = constant [2 x ptr] [ptr blockaddress(@main, %wrong), ptr blockaddress(@main, %right)]
@distance = constant i64 sub (i64 ptrtoint (ptr getelementptr (i8, ptr @numbers, i64 16) to i64), i64 ptrtoint (ptr @numbers to i64))
@llvm.used = appending global [2 x ptr] [ptr @itself, ptr @eight], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr @status }]

@chosen = ifunc i32 (ptr), ptr @resolve
@renamed = alias i32 (ptr), ptr @eight

define void @start() {
  store i32 1, ptr @status
  ret void
}

define internal i32 @eight(ptr %unused) prefix i64 sub (i64 ptrtoint (ptr @status to i64), i64 ptrtoint (ptr @eight to i64)) {
  ret i32 8
}

define internal ptr @resolve() {
  ret ptr @eight
}

define i32 @main(i32 %argc, ptr %argv) {
  %before = getelementptr ptr, ptr @eight, i64 -1
  %apart = load i64, ptr %before
  %to_status = getelementptr i8, ptr @eight, i64 %apart
  %one = load i32, ptr %to_status
  %two = load i32, ptr @as_bytes
  %a = load ptr, ptr @itself
  %b = load ptr, ptr %a
  %pong = load ptr, ptr @ping
  %inside = load ptr, ptr %pong
  %four = load i32, ptr %inside
  %eight = call i32 @chosen(ptr %b)
  %sixteen = load i32, ptr @distance
  %index = sext i32 %argc to i64
  %slot = getelementptr ptr, ptr @targets, i64 %index
  %target = load ptr, ptr %slot
  indirectbr ptr %target, [label %wrong, label %right]
wrong:
  ret i32 1
right:
  %quarter = call i32 @renamed(ptr %argv)
  %thirty_two = shl i32 %quarter, 2
  %s1 = or i32 %one, %two
  %s2 = or i32 %s1, %four
  %s3 = or i32 %s2, %eight
  %s4 = or i32 %s3, %sixteen
  %status = or i32 %s4, %thirty_two
  ret i32 %status
}
