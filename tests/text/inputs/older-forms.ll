; What has another form before LLVM 5. The program exits with 42.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

$shared = comdat any

@cell = internal global i32 0, align 4
@real = internal global float 0.0, align 4
@link = internal global ptr null, align 8
@table = internal unnamed_addr constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], !note !3
@loaded = unnamed_addr addrspace(1) externally_initialized constant i32 10
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr @cell }]

@other = internal alias i32, ptr @cell

declare i32 @__gcc_personality_v0(...)
declare i32 @printf(ptr, ...)

define internal void @start() {
  store i32 5, ptr @other, align 4, !tbaa !0
  ret void
}

define linkonce_odr ptr @shared(ptr nonnull readonly returned %function) cold nounwind "key"="value" comdat !note !3 {
  ret ptr %function
}

define i32 @main() personality ptr @__gcc_personality_v0 {
  %swap = cmpxchg weak ptr @cell, i32 5, i32 20 release acquire, align 4
  %five = extractvalue { i32, i1 } %swap, 0
  %pointers = cmpxchg ptr @link, ptr null, ptr @cell seq_cst seq_cst, align 8
  %swapped = extractvalue { ptr, i1 } %pointers, 1
  %one = zext i1 %swapped to i32
  %cell = load atomic ptr, ptr @link syncscope("singlethread") acquire, align 8
  %twenty = load i32, ptr %cell, align 4
  store atomic float 1.5, ptr @real release, align 4
  %half = load atomic float, ptr @real monotonic, align 4
  %whole = fadd fast float %half, %half
  %three = fptosi float %whole to i32
  %places = getelementptr [4 x i32], ptr @table, i64 0, <2 x i64> <i64 0, i64 2>
  %place = extractelement <2 x ptr> %places, i64 1
  %third = load i32, ptr %place, align 4
  %ten = load i32, ptr addrspacecast (ptr addrspace(1) @loaded to ptr), align 4
  %print = invoke ptr @shared(ptr @printf) to label %sum unwind label %pad

sum:
  %nothing = call i32 (ptr, ...) %print(ptr getelementptr inbounds (i8, ptr @table, i64 1)) nounwind, !range !4
  %a = add i32 %five, %one
  %b = add i32 %a, %twenty
  %c = add i32 %b, %three
  %d = add i32 %c, %third
  %e = add i32 %d, %ten
  ret i32 %e

pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

!named = !{!3}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = distinct !{i32 1, !"x", !2}
!4 = !{i32 0, i32 9}
