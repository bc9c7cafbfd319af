; Written for LLVM 14, where an i192 takes 24 bytes; from LLVM 18 on it takes 32.
; RUN: --from 14 --to 5..22
;= 5..22 converts
; EXIT: 9 -O0 -O2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@numbers = global { [2 x i192], i8 } { [2 x i192] [i192 3, i192 4], i8 5 }

define i32 @main(i32 %argc) {
  %second = getelementptr { [2 x i192], i8 }, { [2 x i192], i8 }* @numbers, i32 0, i32 0, i32 %argc
  %four = load i192, i192* %second
  %bytes = bitcast i192* %second to i8*
  %after = getelementptr i8, i8* %bytes, i32 24
  %five = load i8, i8* %after
  %narrow = trunc i192 %four to i8
  %sum = add i8 %narrow, %five
  %status = zext i8 %sum to i32
  ret i32 %status
}
