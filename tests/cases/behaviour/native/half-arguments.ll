target triple = "x86_64-unknown-linux-gnu"

define half @apply(ptr %function, half %a, <2 x half> %v) {
  %b = extractelement <2 x half> %v, i32 1
  %result = call half %function(half %a, half %b)
  ret half %result
}
