; Exits with 42. Every LLVM from 3.7 on reads it.
%pair = type { i32, i32 }

@"größe und mehr" = global %pair { i32 2, i32 40 }

define i32 @sum(%pair* %p) {
  %first = getelementptr %pair, %pair* %p, i32 0, i32 0
  %second = getelementptr %pair, %pair* %p, i32 0, i32 1
  %a = load i32, i32* %first
  %b = load i32, i32* %second
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @main() {
  %answer = call i32 @sum(%pair* @"größe und mehr")
  ret i32 %answer
}
