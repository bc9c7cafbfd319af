; Profile counters have such a comdat, which old verifiers reject.
; RUN: --to 3.8,5..11
;= 3.8,5..11 converts
; COMPILES: -O0

target triple = "x86_64-unknown-linux-gnu"

$counters = comdat any
$function = comdat any

@counters = private global [1 x i64] zeroinitializer, comdat

define private void @function() comdat {
  ret void
}
