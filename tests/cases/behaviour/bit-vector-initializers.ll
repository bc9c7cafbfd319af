; Old back ends give each lane of an initialiser a byte.
; RUN: --to 3.8,5..17
;= 3.8,5..17 converts
; EXIT: 198 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

@bits = global <8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 1, i1 0, i1 1>
@nested = global { i8, [2 x <4 x i4>], i32 } { i8 1, [2 x <4 x i4>] [<4 x i4> zeroinitializer, <4 x i4> <i4 0, i4 0, i4 1, i4 2>], i32 7 }

define i32 @main() {
  %first = load volatile i8, ptr @bits
  %second = load volatile i8, ptr getelementptr (i8, ptr @nested, i64 5)
  %sum = add i8 %first, %second
  %wide = zext i8 %sum to i32
  ret i32 %wide
}
