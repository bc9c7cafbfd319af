; Results of `invoke` that need a cast: in a phi of the next block, where that block has another
; predecessor, and where it is a loop header.
; RUN: --to 5..16 --pointers typed
;= 5..16 converts
; RUN: --through 7 --to 14
;= 14 converts
; EXIT: 42 -O0
; RUN: --through 7 --to 17
;= 17 converts
; EXIT: 42 -O0
; LACKS: bitcast ptr

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, i32 }

@_ZTIi = external constant ptr
@thirty = global i32 30

declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)
declare i32 @llvm.eh.typeid.for.p0(ptr)
declare ptr @calloc(i64, i64)

define void @throw(i32 %value) personality ptr @__gxx_personality_v0 {
  %thrown = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %value, ptr %thrown
  invoke void @__cxa_throw(ptr %thrown, ptr @_ZTIi, ptr null) to label %never unwind label %cleanup
never:
  unreachable
cleanup:
  %caught = landingpad { ptr, i32 } cleanup filter [1 x ptr] [ptr @_ZTIi]
  resume { ptr, i32 } %caught
}

define i32 @main(i32 %argc, ptr %argv) personality ptr @__gxx_personality_v0 {
entry:
  %alone = icmp eq i32 %argc, 1
  br i1 %alone, label %allocate, label %join
allocate:
  %fresh = invoke ptr @calloc(i64 1, i64 8) to label %join unwind label %catch
join:
  %chosen = phi ptr [ %fresh, %allocate ], [ @thirty, %entry ]
  store i32 30, ptr %chosen
  %counter = invoke ptr @calloc(i64 1, i64 8) to label %loop unwind label %catch
loop:
  %second = getelementptr %pair, ptr %counter, i32 0, i32 1
  %count = load i32, ptr %second
  %next = add i32 %count, 1
  store i32 %next, ptr %second
  %more = icmp ult i32 %next, 12
  br i1 %more, label %loop, label %single
single:
  %last = invoke ptr @calloc(i64 1, i64 8) to label %raise unwind label %catch
raise:
  %same = phi ptr [ %last, %single ]
  store i32 %next, ptr %same
  %twelve = load i32, ptr %same
  invoke void @throw(i32 %twelve) to label %wrong unwind label %catch
catch:
  %base = phi ptr [ null, %allocate ], [ null, %join ], [ null, %single ], [ %chosen, %raise ]
  %caught = landingpad { ptr, i32 } catch ptr @_ZTIi
  %selector = extractvalue { ptr, i32 } %caught, 1
  %int = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi)
  %is_int = icmp eq i32 %selector, %int
  br i1 %is_int, label %handle, label %wrong
handle:
  %exception = extractvalue { ptr, i32 } %caught, 0
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  %value = load i32, ptr %object
  call void @__cxa_end_catch()
  %added = load i32, ptr %base
  %status = add i32 %value, %added
  ret i32 %status
wrong:
  ret i32 1
}
