; A filter of `__except` finds its parent's frame, by an intrinsic that was x86's own.
; RUN: --to 5..8,14
;= 5..8,14 converts
; COMPILES: -O2
; LOOK: assembly
; HAS: parent_frame_offset
; LACKS: llvm.

target triple = "x86_64-pc-windows-msvc"

declare void @work()
declare i32 @__C_specific_handler(...)

define void @parent() personality ptr @__C_specific_handler {
  %verdict = alloca i32
  call void (...) @llvm.localescape(ptr %verdict)
  store volatile i32 1, ptr %verdict
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr @filter]
  catchret from %pad to label %done
done:
  ret void
}

define internal i32 @filter(ptr %exception, ptr %frame) {
  %parent = call ptr @llvm.eh.recoverfp(ptr @parent, ptr %frame)
  %place = call ptr @llvm.localrecover(ptr @parent, ptr %parent, i32 0)
  %verdict = load i32, ptr %place
  ret i32 %verdict
}
