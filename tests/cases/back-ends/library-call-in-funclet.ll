; A call in a funclet must name it, which an expansion cannot.
; RUN: --to 14 --emit ll
;= 14 Unsupported: in function @f: `llvm.tan` in a function with funclets has no form in the dialect; the oldest dialect that has it is 19

target triple = "x86_64-pc-windows-msvc"
declare i32 @__CxxFrameHandler3(...)
declare void @g()

define void @f(double %x) personality ptr @__CxxFrameHandler3 {
  invoke void @g() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  %y = call double @llvm.tan.f64(double %x)
  cleanupret from %pad unwind to caller
done:
  ret void
}
