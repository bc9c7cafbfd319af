; On 32-bit Windows a filter has no arguments, and finds its parent's frame from the caller's.
; RUN: --to 5..8,14
;= 5..8,14 converts
; COMPILES: -O2
; LOOK: assembly
; HAS: parent_frame_offset
; LACKS: llvm.

target triple = "i686-pc-windows-msvc"

declare void @work()
declare i32 @_except_handler3(...)

define void @parent() personality ptr @_except_handler3 {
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

define internal i32 @filter() {
  %frame = call ptr @llvm.frameaddress.p0(i32 1)
  %parent = call ptr @llvm.eh.recoverfp(ptr @parent, ptr %frame)
  %place = call ptr @llvm.localrecover(ptr @parent, ptr %parent, i32 0)
  %verdict = load i32, ptr %place
  ret i32 %verdict
}
