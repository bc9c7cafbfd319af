; Each construct that LLVM 22 has a spelling for, short of debug info.
source_filename = "every \22thing\22\\.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

module asm "\09.text"
module asm "\09nop"

%0 = type { i8, %1 }
%1 = type {}
%"odd name" = type <{ i8, i32 }>
%hidden = type opaque

$group = comdat largest
$own = comdat any
$apart = comdat nodeduplicate

@0 = private unnamed_addr constant [4 x i8] c"a\\\22\00", align 1
@1 = internal global %0 zeroinitializer
@"1" = global %"odd name" <{ i8 -128, i32 2147483647 }>
@declared = external dso_local global %hidden
@maybe = extern_weak hidden global i8
@imported = external dllimport global i32
@own = linkonce_odr protected local_unnamed_addr global i1 true, comdat
@apart = global i8 0, comdat
@placed = weak thread_local(initialexec) addrspace(3) externally_initialized global i16 -1, section "s", partition "p", comdat($group), align 64, !note !0
@near = common global i64 0, code_model "small", no_sanitize_address, align 8 #0
@wide = global { i128, i65, i256 } { i128 -170141183460469231731687303715884105728, i65 -1, i256 340282366920938463463374607431768211456 }
@floats = global { half, bfloat, float, double, x86_fp80, fp128, ppc_fp128 } { half 0xH3C01, bfloat 0xR3F81, float 0x7FF0000020000000, double -0.000000e+00, x86_fp80 0xK4000C90FDAA22168C235, fp128 0xL00000000000000014000921FB54442D1, ppc_fp128 0xM400921FB54442D183CA1A62633145C07 }
@numbers = global { [2 x float], [2 x i16], <2 x i8>, <4 x i32>, <2 x i1>, [0 x i8] } { [2 x float] [float 1.500000e+00, float 0x3FB99999A0000000], [2 x i16] [i16 1, i16 -2], <2 x i8> <i8 1, i8 2>, <4 x i32> splat (i32 7), <2 x i1> <i1 true, i1 poison>, [0 x i8] undef }
@addresses = global [5 x ptr] [ptr null, ptr getelementptr inbounds nuw inrange(-4, 8) (i8, ptr @wide, i64 4), ptr addrspacecast (ptr addrspace(3) @placed to ptr), ptr blockaddress(@jumps, %far), ptr no_cfi @jumps]
@distance = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr dso_local_equivalent @jumps to i64), i64 ptrtoaddr (ptr @0 to i64)) to i32)
@signed = global [2 x ptr] [ptr ptrauth (ptr @wide, i32 1), ptr ptrauth (ptr @wide, i32 2, i64 7, ptr @signed)]

@same = weak_odr hidden alias i8, ptr @apart
@part = internal alias i8, getelementptr (i8, ptr @wide, i64 1)

@chosen = ifunc void (), ptr @choose

declare !note !0 void @variadic(i32 signext, ...)

declare i32 @personality(...)

declare fastcc noalias noundef dereferenceable_or_null(8) ptr @allocate(i64 allocalign, i64) #1

declare cc1000 nofpclass(nan ninf) float @attributes(ptr byref(%0) align 8, ptr byval(%1), ptr captures(address, ret: address, provenance) initializes((0, 4), (8, 12)), ptr captures(ret: address_is_null), i32 range(i32 -1, 10)) #2

declare void @handle(ptr sret(%0), target("spirv.Image", float, 1, 0))

define ptr @choose() unnamed_addr #3 section "t" comdat($group) align 16 gc "shadow-stack" prefix i32 1 prologue i8 -112 !note !0 {
  ret ptr @choose
}

define void @jumps(i32 %0, ptr %"to where") {
entry:
  switch i32 %0, label %1 [
    i32 1, label %far
    i32 -1, label %"2"
  ]

1:
  indirectbr ptr %"to where", [label %far, label %"2"]

far:
  callbr void asm sideeffect alignstack inteldialect "jmp ${0:l}", "!i"()
          to label %"2" [label %dead]

"2":
  %met = phi nnan float [ 0.000000e+00, %entry ], [ 1.000000e+00, %1 ], [ poison, %far ]
  br i1 false, label %dead, label %dead, !prof !1

dead:
  unreachable
}

define <2 x i32> @compute(i32 %i, float %f, <2 x i32> %v, <vscale x 2 x i32> %s, ptr %p) {
  %1 = add nuw nsw i32 %i, 1
  %2 = udiv exact i32 %1, 3
  %3 = or disjoint i32 %2, 8
  %4 = zext nneg i32 %3 to i64
  %5 = trunc nuw i64 %4 to i8
  %6 = icmp samesign ult i8 %5, 9
  %7 = fneg fast float %f
  %8 = frem reassoc ninf nsz arcp contract afn float %7, %f
  %9 = fcmp nnan une float %8, 0.000000e+00
  %10 = select nsz i1 %9, float %7, float %8
  %11 = freeze float %10
  %12 = insertvalue { i8, [2 x float] } undef, float %11, 1, 0
  %13 = extractvalue { i8, [2 x float] } %12, 1
  %14 = extractelement <vscale x 2 x i32> %s, i64 0
  %15 = insertelement <2 x i32> %v, i32 %14, i32 1
  %16 = shufflevector <2 x i32> %15, <2 x i32> poison, <2 x i32> <i32 1, i32 poison>
  %17 = getelementptr nusw nuw %0, ptr %p, <2 x i32> %16, i32 1
  %18 = va_arg ptr %p, double
  %19 = call i64 @llvm.read_register.i64(metadata !2)
  ret <2 x i32> %16
}

define void @memory(ptr %p, i64 %n) {
  %one = alloca i32, align 4
  %many = alloca inalloca i8, i64 %n, align 1, addrspace(5)
  %1 = load volatile i32, ptr %p, align 4, !note !0
  %2 = load atomic i32, ptr %p syncscope("singlethread") acquire, align 4
  store atomic volatile i32 %2, ptr %p syncscope("a\22b") release, align 8
  %3 = cmpxchg weak volatile ptr %p, i32 0, i32 %1 acq_rel monotonic, align 4
  %4 = atomicrmw volatile fmax ptr %p, float 1.000000e+00 seq_cst, align 4
  fence syncscope("agent") seq_cst
  ret void
}

define void @calls(i32 signext %i, ...) personality ptr @personality {
  %1 = notail call fastcc nonnull ptr @allocate(i64 8, i64 noundef 1) #4 [ "deopt"(i32 %i, ptr null), "other"() ]
  invoke void (i32, ...) @variadic(i32 1, double 2.000000e+00)
          to label %2 unwind label %3

2:
  musttail call void (i32, ...) @variadic(i32 signext %i, ...)
  ret void

3:
  %4 = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [1 x ptr] [ptr @wide]
  resume { ptr, i32 } %4
}

define void @funclets(ptr addrspace(1) %callee) personality ptr @personality {
  invoke addrspace(1) void %callee()
          to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup

handler:
  %pad = catchpad within %switch [ptr null, i32 64]
  catchret from %pad to label %done

cleanup:
  %last = cleanuppad within none []
  cleanupret from %last unwind to caller

done:
  ret void
}

declare i64 @llvm.read_register.i64(metadata)

attributes #0 = { "bss-section"="b" }
attributes #1 = { allockind("alloc,zeroed") allocsize(0,1) memory(read, argmem: none, inaccessiblemem: readwrite, errnomem: write, target_mem0: none) }
attributes #2 = { allocsize(4) memory(argmem: read) uwtable(sync) vscale_range(1,16) }
attributes #3 = { noinline nounwind alignstack=32 uwtable "empty" "key"="v\0A" }
attributes #4 = { cold }

!\31st\20name = !{!0, !3}

!0 = !{!"text\00", null, i32 1, ptr @wide}
!1 = !{!"branch_weights", i32 1, i32 2}
!2 = !{!"rsp"}
!3 = distinct !{!3, !4}
!4 = !{}
