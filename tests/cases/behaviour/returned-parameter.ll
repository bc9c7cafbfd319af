; WebAssembly's back end uses the result of such a call for its argument, with no cast.
; RUN: --to 11,14,15
;= 11,14,15 converts
; LOOK: assembly -O2
; HAS: call[..]use

target triple = "wasm32-unknown-unknown"

%Pair = type { i32, i32 }

declare ptr @construct(ptr returned)
declare void @use(ptr)

define i32 @f() {
  %pair = alloca %Pair
  %same = call ptr @construct(ptr %pair)
  call void @use(ptr %pair)
  %place = getelementptr %Pair, ptr %pair, i32 0, i32 1
  %second = load i32, ptr %place
  ret i32 %second
}
