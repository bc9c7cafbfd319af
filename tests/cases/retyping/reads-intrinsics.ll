; Intrinsics get the pointees that they require, and names to match.
; RUN: --to 14
;= 14 converts
; FILECHECK: the CHECK lines below

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, ptr }

@constant = global %pair zeroinitializer

; CHECK: call void @llvm.memcpy.p0i8.p1i8.i64(i8* {{%.*}}, i8 addrspace(1)* %from, i64 16, i1 false)
; CHECK: %token = call {}* @llvm.invariant.start.p0i8(i64 16, i8*
; CHECK: call void @llvm.invariant.end.p0i8({}* %token, i64 16, i8*
; CHECK: call void @llvm.gcroot(i8** {{%.*}}, i8* null)
; CHECK: call <4 x float> @llvm.masked.expandload.v4f32(float*
; CHECK: call void @llvm.dbg.value(metadata %pair* %to,
; CHECK: call void @llvm.dbg.value(metadata %pair* @constant,
; CHECK: call void @llvm.dbg.value(metadata i8* null,
; CHECK: call void @llvm.dbg.value(metadata !DIArgList(%pair* %to, %pair* @constant),
define void @all(ptr addrspace(1) %from) gc "shadow-stack" !dbg !4 {
  %to = alloca %pair
  %root = alloca ptr
  call void @llvm.memcpy.p0.p1.i64(ptr %to, ptr addrspace(1) %from, i64 16, i1 false)
  %token = call ptr @llvm.invariant.start.p0(i64 16, ptr %to)
  call void @llvm.invariant.end.p0(ptr %token, i64 16, ptr %to)
  call void @llvm.gcroot(ptr %root, ptr null)
  store ptr %to, ptr %root
  %some = call <4 x float> @llvm.masked.expandload.v4f32(ptr %to, <4 x i1> zeroinitializer, <4 x float> zeroinitializer)
  #dbg_value(ptr %to, !6, !DIExpression(), !7)
  #dbg_value(ptr @constant, !6, !DIExpression(), !7)
  #dbg_value(ptr null, !6, !DIExpression(), !7)
  #dbg_value(!DIArgList(ptr %to, ptr @constant), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_minus, DW_OP_stack_value), !7)
  ret void
}

; One declaration is needed for each `elementtype`.
; CHECK: call i64 @llvm.aarch64.ldxr.p0i16(i16*
; CHECK: call i64 @llvm.aarch64.ldxr.p0i32(i32*
define void @exclusive(ptr %p) {
  %short = call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i16) %p)
  %int = call i64 @llvm.aarch64.ldxr.p0(ptr elementtype(i32) %p)
  ret void
}

; CHECK: call { <32 x i32>, <32 x i32>* } @llvm.hexagon.V6.vL32b.pred.pi.128B(i1 true, <32 x i32>* %p,
define void @stepping(ptr %p) {
  %both = call { <32 x i32>, ptr } @llvm.hexagon.V6.vL32b.pred.pi.128B(i1 true, ptr %p, i32 128)
  ret void
}

; CHECK: = !{void (i8 addrspace(1)*)* @all, %pair* @constant, i8* null}
!notes = !{!8}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "all.c", directory: "/")
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "all", file: !2, type: !3, unit: !1, spFlags: DISPFlagDefinition)
!5 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "x", scope: !4, file: !2, type: !5)
!7 = !DILocation(line: 1, scope: !4)
!8 = !{ptr @all, ptr @constant, ptr null}
