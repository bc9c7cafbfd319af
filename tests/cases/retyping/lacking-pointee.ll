; A declared pointee that the dialect lacks becomes bytes.
; RUN: --from 14 --to 7
;= 7 converts
; HAS: declare void @f(i8*, i8**, i8*, float*)

%holder = type { [2 x bfloat] }
declare void @f(bfloat*, %holder**, <vscale x 2 x i64>*, float*)
