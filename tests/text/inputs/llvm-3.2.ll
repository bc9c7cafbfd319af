; The spellings that LLVM had before 3.3. The program prints "7 12 1 5".
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v64:64:64-v128:128:128-a0:0:64-s0:64:64-f80:128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
deplibs = ["m"]

%pair = type { i32, i32 }

@.str = linker_private unnamed_addr constant [13 x i8] c"%d %d %d %d\0A\00", align 1
@count = internal global i32 0
@started = global i32 0
@llvm.global_ctors = appending global [1 x { i32, void ()* }] [{ i32, void ()* } { i32 65535, void ()* @start }]

@total = alias internal i32 (%pair*)* @sum
@first = alias internal bitcast (i32* @count to i8*)

define internal void @start() nounwind {
  store i32 1, i32* @started
  ret void
}

define internal i32 @sum(%pair* byval align 8) nounwind readonly {
  %2 = getelementptr inbounds %pair* %0, i64 0, i32 0
  %3 = getelementptr inbounds %pair* %0, i64 0, i32 1
  %4 = load i32* %2, align 4, !tbaa !5
  %5 = load volatile i32* %3, align 4
  br label %6

; <label>:6                                       ; preds = %1
  %7 = add nsw i32 %4, %5
  ret i32 %7
}

define i32 @main() uwtable {
entry:
  %p = alloca %pair, align 8
  %q = alloca %pair, align 8
  call void @llvm.dbg.declare(metadata !{%pair* %p}, metadata !1), !dbg !2
  store %pair { i32 3, i32 4 }, %pair* %p
  %from = bitcast %pair* %p to i8*
  %to = bitcast %pair* %q to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %to, i8* %from, i64 8, i32 8, i1 false)
  %seven = invoke i32 @total(%pair* byval align 8 %q) to label %next unwind label %pad, !dbg !2

next:
  tail call void @llvm.dbg.value(metadata !{i32 %seven}, i64 0, metadata !1), !dbg !2
  store i8 12, i8* @first
  %old = cmpxchg i32* @count, i32 12, i32 5 singlethread acq_rel
  %started = load i32* @started
  %far = bitcast i32* @count to i32 addrspace(1)*
  %near = bitcast i32 addrspace(1)* %far to i32*
  %new = load atomic i32* %near acquire, align 4
  %0 = call i32 (i8*, ...)* @printf(i8* getelementptr inbounds ([13 x i8]* @.str, i32 0, i32 0), i32 %seven, i32 %old, i32 %started, i32 %new) nounwind
  ret i32 0

pad:
  %1 = landingpad { i8*, i32 } personality i8* bitcast (i32 (...)* @__gcc_personality_v0 to i8*)
          cleanup
  resume { i8*, i32 } %1
}

declare i32 @printf(i8* nocapture, ...) nounwind
declare i32 @__gcc_personality_v0(...)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* nocapture, i8* nocapture, i64, i32, i1) nounwind
declare void @llvm.dbg.declare(metadata, metadata) nounwind readnone
declare void @llvm.dbg.value(metadata, i64, metadata) nounwind readnone

!llvm.dbg.cu = !{!0}

!0 = metadata !{i32 786449, i32 0, i32 12, metadata !"a.c", metadata !"/", metadata !"", i1 true, i1 false, metadata !"", i32 0, null, null, metadata !3, null}
!1 = metadata !{i32 786688, metadata !4, metadata !"p", null, i32 2, null, i32 0, i32 0}
!2 = metadata !{i32 2, i32 3, metadata !4, null}
!3 = metadata !{metadata !4}
!4 = metadata !{i32 786478, i32 0, null, metadata !"main", i32 ()* @main}
!5 = metadata !{metadata !"int", metadata !6}
!6 = metadata !{metadata !"Simple C/C++ TBAA"}
