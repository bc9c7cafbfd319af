; A library call names its funclet, or the back end would drop it with the rest of its block.
; RUN: --to 7,14..16
;= 7,14..16 converts
; COUNT: 4 [ "funclet"(
; LOOK: assembly
; COUNT: 2 call[..]frexp
; COUNT: 2 call[..]ldexp
; COUNT: 4 call[..]keep

target triple = "x86_64-pc-windows-msvc"

declare void @work()
declare void @keep(double) nounwind
declare i32 @__CxxFrameHandler3(...)

define void @f(double %x) personality ptr @__CxxFrameHandler3 {
  %parts = call { double, i32 } @llvm.frexp(double %x)
  %fraction = extractvalue { double, i32 } %parts, 0
  call void @keep(double %fraction)
  invoke void @work() to label %done unwind label %destructor
destructor:
  %cleanup = cleanuppad within none []
  %again = call { double, i32 } @llvm.frexp(double %fraction)
  %part = extractvalue { double, i32 } %again, 0
  call void @keep(double %part) [ "funclet"(token %cleanup) ]
  cleanupret from %cleanup unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null, i32 64, ptr null]
  %twice = call double @llvm.ldexp(double %x, i32 1)
  call void @keep(double %twice) [ "funclet"(token %catch) ]
  catchret from %catch to label %caught
caught:
  %more = call double @llvm.ldexp(double %x, i32 2)
  call void @keep(double %more)
  ret void
done:
  ret void
}
