; Every sort of type, constant and symbol of LLVM 5.
source_filename = "a folder/naïve.c"
module asm ".globl marker"
module asm "marker:"

%list = type { %list*, i32 }
%packed = type <{ i8, i64 }>
%hidden = type opaque
%0 = type { {}, [0 x i8] }
%"odd name" = type { %0, void (%hidden*, ...)* }

$any = comdat any
$exact = comdat exactmatch
$largest = comdat largest
$size = comdat samesize

@0 = private unnamed_addr constant [6 x i8] c"hello\00", align 1
@raw = internal constant [4 x i8] c"\00\FF\80a"
@"sp ace \E2\98\83" = weak_odr hidden global [3 x i16] [i16 1, i16 -2, i16 3], comdat($any)
@reals = linkonce protected global <2 x double> <double -0.0, double 0x7FF8000000000123>, comdat($exact)
@small = linkonce_odr local_unnamed_addr global { half, float } { half 0xH3C01, float 0x36A0000000000000 }, comdat($largest)
@large = weak global { x86_fp80, fp128, ppc_fp128 } { x86_fp80 0xKC000C90FDAA22168C235, fp128 0xL00000000000000014000921FB54442D1, ppc_fp128 0xM400921FB54442D183CA1A62633145C07 }, comdat($size)
@edges = global { i1, i64, i65, i128, i256 } { i1 true, i64 -9223372036854775808, i65 -1, i128 9223372036854775808, i256 -340282366920938463463374607431768211456 }
@ring = global %list { %list* @ring, i32 7 }, section "rings", align 536870912
@tight = common global %packed zeroinitializer
@blank = available_externally global %"odd name" undef
@maybe = extern_weak global %hidden
@imported = external dllimport global i32
@exported = dllexport externally_initialized global <4 x i1> <i1 true, i1 false, i1 undef, i1 true>
@mine = thread_local global i32 1, !note !0
@near = thread_local(localexec) addrspace(5) global i32 2 #1
@inside = global i32* getelementptr inbounds (%list, %list* @ring, i64 0, i32 1)
@distance = global i32 trunc (i64 sub nsw (i64 ptrtoint (%list* @ring to i64), i64 ptrtoint (i32* @mine to i64)) to i32)
@moved = global i8 addrspace(1)* addrspacecast (i8* getelementptr ([4 x i8], [4 x i8]* @raw, i32 1, i32 2) to i8 addrspace(1)*)
@fixed = global i8* inttoptr (i64 4096 to i8*)
@llvm.used = appending global [1 x i8*] [i8* bitcast (%list* @ring to i8*)], section "llvm.metadata"

@other = weak hidden unnamed_addr alias %list, %list* @ring
@chosen = ifunc void (), void ()* ()* @resolver

define internal void ()* @resolver() {
  ret void ()* @dressed
}

define weak coldcc void @dressed() unnamed_addr #0 section "code" comdat($any) align 32 gc "shadow-stack" prefix i32 123 prologue i8 144 !note !1 {
  ret void
}

declare !note !2 noalias dereferenceable_or_null(8) i8* @grab(i64 zeroext, i8* returned nonnull dereferenceable(4) align 16) allocsize(0)
declare cc 1023 void @odd(i8* nest, i8** swifterror, i8* swiftself, %list* inalloca)

attributes #0 = { alignstack=16 cold noinline norecurse nounwind optsize sspstrong uwtable "flag" "key"="välue" }
attributes #1 = { "bss-section"="zeros" }

!notes = !{!0, !1, !2}
!empty = !{}
!0 = !{!"", null, i32* @mine, double 1.0, !0}
!1 = distinct !{!1, !2, !"te\00xt"}
!2 = !{}
