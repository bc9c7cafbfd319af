; Base classes and virtual calls come out as in a typed compiler.
; RUN: --to 14
;= 14 converts
; FILECHECK: the CHECK lines below

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%shape = type { ptr, i64 }
%circle = type { %shape, double }
%square = type { %shape, float }
%named = type { i32, i32 }
%label = type { %shape, %named }
%node = type <{ i64, i32, [4 x i8] }>
%node.base = type <{ i64, i32 }>
%leaf = type { %node.base, i32 }
%twig = type { %node.base, float }

@_ZTV5shape = constant { [3 x ptr] } zeroinitializer

; What is given two derived classes takes their base.
; CHECK: declare void @draw(%shape*)
declare void @draw(ptr)

; A base class counts as itself without its tail padding.
; CHECK-LABEL: define void @visit(%node* %this)
define void @visit(ptr %this) noinline optnone {
  %field = getelementptr %node, ptr %this, i32 0, i32 1
  ret void
}

; The vtable pointer is reached by one cast, and is no evidence for the class.
; CHECK-LABEL: define double @area(%circle* %this)
; CHECK-NEXT: bitcast %circle* %this to double (%circle*)***
; CHECK-NOT: bitcast
; CHECK: ret double
define double @area(ptr %this) noinline optnone {
  %vtable = load ptr, ptr %this
  %entry = getelementptr ptr, ptr %vtable, i64 2
  %method = load ptr, ptr %entry
  %area = call double %method(ptr %this)
  ret double %area
}

; CHECK-LABEL: define void @construct(i8* %this)
; CHECK-NEXT: bitcast i8* %this to i8***
; CHECK-NEXT: store i8** getelementptr
define void @construct(ptr %this) noinline optnone {
  store ptr getelementptr ({ [3 x ptr] }, ptr @_ZTV5shape, i32 0, i32 0, i32 2), ptr %this
  ret void
}

; CHECK-LABEL: define void @second_base(
; CHECK-NOT: bitcast
; CHECK: %base = getelementptr inbounds %label, %label* %label, i32 0, i32 1
; CHECK-NOT: bitcast
; CHECK: ret void
define void @second_base() noinline optnone {
  %label = alloca %label
  %base = getelementptr inbounds i8, ptr %label, i64 16
  %field = getelementptr %named, ptr %base, i32 0, i32 1
  ret void
}

define void @callers() noinline optnone {
  %circle = alloca %circle
  %square = alloca %square
  %leaf = alloca %leaf
  %twig = alloca %twig
  call void @draw(ptr %circle)
  call void @draw(ptr %square)
  call void @visit(ptr %leaf)
  call void @visit(ptr %twig)
  %area = call double @area(ptr %circle)
  ret void
}
