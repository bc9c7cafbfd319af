; No cast can stand in the block of a `catchswitch`, yet its phis are used as other types.
; RUN: --to 14
;= 14 converts
; FILECHECK: the CHECK lines below

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, i32 }

declare void @may_throw()
declare i32 @__CxxFrameHandler3(...)

; CHECK: catchswitch
; CHECK: getelementptr %pair, %pair*
define void @nested(ptr %either) personality ptr @__CxxFrameHandler3 {
entry:
  %int = alloca i32
  %long = alloca i64
  invoke void @may_throw() to label %again unwind label %inner
again:
  invoke void @may_throw() to label %done unwind label %inner
inner:
  %first = phi ptr [ %int, %entry ], [ %long, %again ]
  %switch = catchswitch within none [label %handler] unwind label %outer
handler:
  %pad = catchpad within %switch [ptr null, i32 0, ptr %int]
  %field = getelementptr %pair, ptr %first, i32 0, i32 1
  store i32 1, ptr %field
  invoke void @may_throw() [ "funclet"(token %pad) ] to label %handled unwind label %outer
handled:
  catchret from %pad to label %done
outer:
  %second = phi ptr [ %first, %inner ], [ %either, %handler ]
  %cleanup = cleanuppad within none []
  store double 1.0, ptr %second
  cleanupret from %cleanup unwind to caller
done:
  ret void
}
