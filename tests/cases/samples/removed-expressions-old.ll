; Written for LLVM 14, with constant expressions that later releases removed, in a phi and in a
; vector too, and with intrinsics in forms that they replaced.
; RUN: --from 14 --to 5..22
;= 5..22 converts
; EXIT: 12 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

@bytes = global [8 x i8] c"\01\02\03\04\05\06\07\08"

define i32 @main(i32 %argc) {
entry:
  %slot = alloca i8
  call void @llvm.lifetime.start.p0i8(i64 1, i8* %slot)
  %mode = call i32 @llvm.flt.rounds()
  %one = icmp eq i32 %argc, %mode
  br i1 %one, label %join, label %other
other:
  br label %join
join:
  %size = phi i64 [ udiv (i64 mul (i64 sub (i64 ptrtoint (i8* getelementptr ([8 x i8], [8 x i8]* @bytes, i64 0, i64 6) to i64), i64 ptrtoint ([8 x i8]* @bytes to i64)), i64 5), i64 3), %entry ], [ 0, %other ]
  %lane = extractelement <2 x i64> <i64 0, i64 select (i1 icmp ugt (i64 ptrtoint ([8 x i8]* @bytes to i64), i64 9), i64 2, i64 0)>, i32 %argc
  %sum = add i64 %size, %lane
  %status = trunc i64 %sum to i32
  ret i32 %status
}

declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare i32 @llvm.flt.rounds()
