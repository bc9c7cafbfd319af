; Every instruction of LLVM 5, with each of its flags.
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, [3 x { i8, double }] }

declare i32 @sum(i32, ...)
declare fastcc float @scale(float)
declare void @pass(%pair* sret, %pair* byval align 8, i8 signext, i8* nocapture readonly)
declare i64 @llvm.read_register.i64(metadata)

define i32 @integers(i32 %a, i32 %b) {
  %1 = add nuw i32 %a, %b
  %2 = sub nsw i32 %1, -7
  %3 = mul nuw nsw i32 %2, %a
  %4 = udiv exact i32 %3, %b
  %5 = sdiv i32 %4, 3
  %6 = urem i32 %5, %a
  %7 = srem i32 %6, %b
  %8 = shl nsw i32 %7, 2
  %9 = lshr exact i32 %8, 1
  %10 = ashr i32 %9, %a
  %11 = and i32 %10, 255
  %12 = or i32 %11, -2147483648
  %"a name with ü" = xor i32 %12, %b
  %less = icmp slt i32 %"a name with ü", %a
  %chosen = select i1 %less, i32 %a, i32 %b
  ret i32 %chosen
}

define i1 @floats(float %a, float %b) {
  %1 = fadd fast float %a, %b
  %2 = fsub nnan float %1, 1.5
  %3 = fmul ninf nsz float %2, %a
  %4 = fdiv arcp float %3, %b
  %5 = frem contract float %4, %a
  %6 = tail call nnan fastcc float @scale(float %5), !fpmath !0
  %7 = fcmp nsz une float %6, %b
  ret i1 %7
}

define i8 addrspace(3)* @casts(i64 %a) {
  %1 = trunc i64 %a to i7
  %2 = zext i7 %1 to i16
  %3 = sext i16 %2 to i100
  %4 = sitofp i100 %3 to double
  %5 = fptrunc double %4 to half
  %6 = fpext half %5 to fp128
  %7 = fptoui fp128 %6 to i32
  %8 = uitofp i32 %7 to float
  %9 = fptosi float %8 to i64
  %10 = bitcast i64 %9 to <2 x i32>
  %11 = inttoptr i64 %9 to i32*
  %12 = ptrtoint i32* %11 to i16
  %13 = addrspacecast i32* %11 to i8 addrspace(3)*
  ret i8 addrspace(3)* %13
}

define void @memory(%pair* %p, i64 %n, <2 x i32*> %many) {
  %one = alloca %pair, align 64
  %some = alloca i32, i64 %n
  %field = getelementptr inbounds %pair, %pair* %p, i64 %n, i32 1, i64 2, i32 1
  %spread = getelementptr i32, <2 x i32*> %many, i64 %n
  %gathered = getelementptr %pair, %pair* %p, <2 x i64> <i64 0, i64 1>, i32 0
  %d = load volatile double, double* %field, align 1
  store double %d, double* %field, align 8, !nontemporal !1
  %i = load atomic i32, i32* %some acquire, align 4, !range !2
  store atomic volatile i32 %i, i32* %some syncscope("singlethread") release, align 4
  %swapped = cmpxchg weak volatile i32* %some, i32 %i, i32 1 syncscope("group") acq_rel monotonic
  %old = atomicrmw nand i32* %some, i32 %i seq_cst
  %top = atomicrmw volatile umax i32* %some, i32 %old monotonic
  fence syncscope("group") seq_cst
  call void @pass(%pair* sret %one, %pair* byval align 8 %p, i8 signext -1, i8* null)
  ret void
}

define <3 x float> @members(<4 x float> %v, %pair %p, <4 x i1> %which) {
  %lane = extractelement <4 x float> %v, i8 3
  %with = insertelement <4 x float> %v, float %lane, i64 0
  %mixed = select <4 x i1> %which, <4 x float> %v, <4 x float> %with
  %short = shufflevector <4 x float> %mixed, <4 x float> %v, <3 x i32> <i32 7, i32 undef, i32 0>
  %d = extractvalue %pair %p, 1, 2, 1
  %q = insertvalue %pair %p, double %d, 1, 0, 1
  ret <3 x float> %short
}

define i32 @branches(i32 %a, i8* %list) {
entry:
  br label %late
early:
  %twice = add i32 %defined.later, %defined.later
  %picked = select i1 %flag, i32 %defined.later, i32 %twice
  %total = notail call i32 (i32, ...) @sum(i32 %twice, i32 %defined.later, double 2.0) [ "note"(i32 %defined.later), "empty"() ]
  switch i32 %total, label %late [ i32 -1, label %end  i32 9, label %end  i32 4, label %jump ], !prof !3
late:
  %count = phi i32 [ 0, %entry ], [ %picked, %early ], [ %a, %jump ]
  %defined.later = va_arg i8* %list, i32
  %flag = icmp eq i32 %count, %a
  br i1 %flag, label %early, label %jump
jump:
  indirectbr i8* blockaddress(@branches, %late), [ label %late, label %never ]
never:
  unreachable
end:
  %stack = call i64 @llvm.read_register.i64(metadata !4)
  %sum = call i32 asm sideeffect alignstack inteldialect "add $0, $1", "=r,r,~{flags}"(i32 %a)
  %again = musttail call i32 @branches(i32 %sum, i8* %list)
  ret i32 %again
}

!0 = !{float 2.5}
!1 = !{i32 1}
!2 = !{i32 0, i32 100}
!3 = !{!"branch_weights", i32 1, i32 2, i32 3, i32 4}
!4 = !{!"rsp"}
