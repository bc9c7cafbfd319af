; Structs are paired by their use, and those that do not fit are reported.
; RUN: --to 14 --signatures signatures/misfits.ll
;= 14 converts
;= 14 loses the type that the signatures give %pair, which differs in more than pointees (1)
;= 14 loses the type that the signatures give @g, which differs in more than pointees (1)
; HAS: %anon.1 = type { double* }
; HAS: %anon.2 = type { float* }
; HAS: %pair = type { i8*, i32 }
; HAS: %pair.stated = type { i16*, i64 }
; HAS: declare void @f(%pair.stated*)

%outer = type { %anon.1, %anon.2 }
%anon.1 = type { ptr }
%anon.2 = type { ptr }
%pair = type { ptr, i32 }
@all = global %outer zeroinitializer
@g = global %pair zeroinitializer
declare void @f(ptr)
