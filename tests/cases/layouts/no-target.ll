; A module without a target keeps its sizes.
; RUN: --to 14
;= 14 converts
; EXIT: 32 -O1

define i32 @main() {
  %next = getelementptr { i8, i128 }, ptr null, i32 1
  %size = ptrtoint ptr %next to i32
  ret i32 %size
}
