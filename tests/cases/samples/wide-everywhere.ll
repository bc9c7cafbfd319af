; Types whose layout changed with i128's alignment, in each place where a type describes memory.
; Every check compares with a byte offset.
; RUN: --to 5..22
;= 5..22 converts
; EXIT: 63 -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

%record = type { i8, i128, i16 }
%outer = type { i32, [2 x %record], { i128, i128 }, i192, i8 }

@outer = global %outer { i32 1, [2 x %record] [%record zeroinitializer, %record { i8 2, i128 3, i16 4 }], { i128, i128 } { i128 5, i128 6 }, i192 7, i8 8 }
@tail = global ptr getelementptr (%outer, ptr @outer, i32 0, i32 1, i32 1, i32 2)
@odd = global [2 x i192] [i192 9, i192 10]

define i32 @bit(ptr %base, i64 %offset, i8 %wanted, i32 %bit) {
  %place = getelementptr i8, ptr %base, i64 %offset
  %byte = load i8, ptr %place
  %same = icmp eq i8 %byte, %wanted
  %result = select i1 %same, i32 %bit, i32 0
  ret i32 %result
}

define i32 @main(i32 %argc) {
  %pad = alloca i8
  %copy = alloca %record, i32 2
  %initialiser = call i32 @bit(ptr @outer, i64 176, i8 8, i32 1)
  %tail = load ptr, ptr @tail
  %constant = call i32 @bit(ptr %tail, i64 -16, i8 3, i32 2)
  %second = getelementptr %outer, ptr @outer, i32 0, i32 1, i32 %argc
  %whole = load %record, ptr %second
  %next = getelementptr %record, ptr %copy, i32 %argc
  store %record %whole, ptr %next
  %copied = call i32 @bit(ptr %copy, i64 80, i8 4, i32 4)
  %array = call i32 @bit(ptr @odd, i64 32, i8 10, i32 8)
  %last = getelementptr i192, ptr @odd, i32 %argc
  %stride = call i32 @bit(ptr %last, i64 0, i8 10, i32 16)
  %pair = getelementptr %outer, ptr @outer, i32 0, i32 2, i32 1
  %aligned = call i32 @bit(ptr %pair, i64 16, i8 7, i32 32)
  %a = or i32 %initialiser, %constant
  %b = or i32 %copied, %array
  %c = or i32 %stride, %aligned
  %ab = or i32 %a, %b
  %status = or i32 %ab, %c
  ret i32 %status
}
