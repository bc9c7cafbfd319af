; Before 20, `llc` cannot select the markers that keep an object alive. Before 14, the function that
; a bundle names is called by itself.
; RUN: --to 7,11,14..22
;= 7,11,14..22 converts
; LOOK: assembly
; THEN: bl[..]_make
; THEN: bl[..]_objc_retainAutoreleasedReturnValue
; THEN: bl[..]_make
; THEN: bl[..]_objc_retainAutoreleasedReturnValue
; THEN: _objc_release
; LACKS: arc.use

target triple = "arm64-apple-macosx12.0.0"

declare ptr @make()
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)
declare i32 @__objc_personality_v0(...)

define void @f(i1 %again) personality ptr @__objc_personality_v0 {
entry:
  %first = call ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  call void (...) @llvm.objc.clang.arc.noop.use(ptr %first)
  br i1 %again, label %more, label %done, !prof !0
more:
  %second = invoke ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
    to label %done unwind label %failed
done:
  %object = phi ptr [ %first, %entry ], [ %second, %more ]
  call void (...) @llvm.objc.clang.arc.use(ptr %first, ptr %object)
  call void @llvm.objc.release(ptr %object)
  ret void
failed:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

!0 = !{!"branch_weights", i32 1000, i32 1}
