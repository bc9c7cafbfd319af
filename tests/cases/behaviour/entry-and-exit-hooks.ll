; From LLVM 13 to 18 only clang makes these calls.
; RUN: --to 3.8,5..19
;= 3.8,5..19 converts
; EXIT: 21 opt -O0 -O2

target triple = "x86_64-unknown-linux-gnu"

@count = global i32 0

define void @__cyg_profile_func_enter(ptr %function, ptr %caller) {
  %is.work = icmp eq ptr %function, @work
  %step = zext i1 %is.work to i32
  %old = atomicrmw add ptr @count, i32 %step monotonic
  ret void
}

define void @__cyg_profile_func_exit(ptr %function, ptr %caller) {
  %old = atomicrmw add ptr @count, i32 20 monotonic
  ret void
}

define void @work() noinline "instrument-function-entry-inlined"="__cyg_profile_func_enter" "instrument-function-exit-inlined"="__cyg_profile_func_exit" {
  call void asm sideeffect "", "~{memory}"()
  ret void
}

define i32 @main() {
  call void @work()
  %count = load volatile i32, ptr @count
  ret i32 %count
}
