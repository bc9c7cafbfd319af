target triple = "x86_64-unknown-linux-gnu"

define i32 @first_half(i32 %count, half %first) {
  %whole = fptosi half %first to i32
  ret i32 %whole
}
