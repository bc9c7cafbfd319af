; Two edges from one block must bring a phi the same value, so a cast made for one serves both.
; RUN: --to 5..22
;= 5..22 converts
; EXIT: 5 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

define i32 @main(i32 %argc, ptr %argv) {
entry:
  %pair = alloca { i32, i32 }
  %single = alloca i64
  store i32 5, ptr %pair
  store i64 6, ptr %single
  switch i32 %argc, label %other [ i32 1, label %join
                                   i32 2, label %join ]
other:
  br label %join
join:
  %chosen = phi ptr [ %pair, %entry ], [ %pair, %entry ], [ %single, %other ]
  %status = load i32, ptr %chosen
  ret i32 %status
}
