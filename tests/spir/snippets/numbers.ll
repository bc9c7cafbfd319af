; Numbers that SPIR-V lacks, and operations that the translator gets wrong or does not have.

define i32 @frozen(i32 %x, ptr addrspace(1) %memory) {
  %y = freeze i32 %x
  ret i32 %y
}

define i32 @odd_arithmetic(i32 %x, ptr addrspace(1) %memory) {
  %a = trunc i32 %x to i5
  %product = mul i5 %a, 7
  %quotient = sdiv i5 %product, -3
  %remainder = urem i5 %a, -3
  %shifted = ashr i5 %remainder, 2
  %below = icmp slt i5 %a, -2
  %sum = add i5 %quotient, %shifted
  %chosen = select i1 %below, i5 %sum, i5 %quotient
  %y = sext i5 %chosen to i32
  ret i32 %y
}

define i32 @odd_intrinsics(i32 %x, ptr addrspace(1) %memory) {
  %a = trunc i32 %x to i5
  %greater = call i5 @llvm.smax.i5(i5 %a, i5 -9)
  %size = call i5 @llvm.abs.i5(i5 %greater, i1 false)
  %turned = call i5 @llvm.fshl.i5(i5 %size, i5 %a, i5 %a)
  %count = call i5 @llvm.ctpop.i5(i5 %a)
  %sum = add i5 %turned, %count
  %y = zext i5 %sum to i32
  ret i32 %y
}

define i32 @mask(i32 %x, ptr addrspace(1) %memory) {
  %a = trunc i32 %x to i4
  %lanes = bitcast i4 %a to <4 x i1>
  %turned = shufflevector <4 x i1> %lanes, <4 x i1> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %sum = add <4 x i1> %turned, <i1 true, i1 false, i1 false, i1 false>
  %b = bitcast <4 x i1> %sum to i4
  %y = zext i4 %b to i32
  ret i32 %y
}

define i32 @low_bit(i32 %x, ptr addrspace(1) %memory) {
  %bit = trunc i32 %x to i1
  %y = zext i1 %bit to i32
  ret i32 %y
}

define i32 @signed_truth(i32 %x, ptr addrspace(1) %memory) {
  %positive = icmp sgt i32 %x, 0
  %float = sitofp i1 %positive to float
  store float %float, ptr addrspace(1) %memory
  %again = fptosi float %float to i1
  %always = fcmp true float %float, 0.0
  %both = and i1 %again, %always
  %y = sext i1 %both to i32
  ret i32 %y
}

define i32 @ordered_truths(i32 %x, ptr addrspace(1) %memory) {
  %a = icmp sgt i32 %x, 0
  %b = trunc i32 %x to i1
  %unsigned = icmp ult i1 %a, %b
  %signed = icmp slt i1 %a, %b
  %product = mul i1 %a, %b
  %either = sub i1 %signed, %product
  %high = select i1 %unsigned, i32 2, i32 0
  %low = zext i1 %either to i32
  %y = or i32 %high, %low
  ret i32 %y
}

define i32 @saturated(i32 %x, ptr addrspace(1) %memory) {
  %y = call i32 @llvm.sadd.sat.i32(i32 %x, i32 2147483600)
  ret i32 %y
}

define i32 @overflows(i32 %x, ptr addrspace(1) %memory) {
  %uadd = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 1)
  %usub = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %x, i32 3)
  %sadd = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %x, i32 -1)
  %ssub = call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 -2, i32 %x)
  %umul = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 1431655765)
  %smul = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %x, i32 -1073741824)
  call void @keep({ i32, i1 } %uadd, ptr addrspace(1) %memory, i32 0)
  call void @keep({ i32, i1 } %usub, ptr addrspace(1) %memory, i32 1)
  call void @keep({ i32, i1 } %sadd, ptr addrspace(1) %memory, i32 2)
  call void @keep({ i32, i1 } %ssub, ptr addrspace(1) %memory, i32 3)
  call void @keep({ i32, i1 } %umul, ptr addrspace(1) %memory, i32 4)
  call void @keep({ i32, i1 } %smul, ptr addrspace(1) %memory, i32 5)
  ret i32 0
}

define internal void @keep({ i32, i1 } %pair, ptr addrspace(1) %memory, i32 %place) {
  %to_result = getelementptr [2 x i32], ptr addrspace(1) %memory, i32 %place, i32 0
  %to_flag = getelementptr [2 x i32], ptr addrspace(1) %memory, i32 %place, i32 1
  %result = extractvalue { i32, i1 } %pair, 0
  %flag = extractvalue { i32, i1 } %pair, 1
  store i32 %result, ptr addrspace(1) %to_result
  store i1 %flag, ptr addrspace(1) %to_flag
  ret void
}

define i32 @bits(i32 %x, ptr addrspace(1) %memory) {
  %swapped = call i32 @llvm.bswap.i32(i32 %x)
  %reversed = call i32 @llvm.bitreverse.i32(i32 %swapped)
  %leading = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %trailing = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  %left = call i32 @llvm.fshl.i32(i32 %reversed, i32 %x, i32 %leading)
  %y = call i32 @llvm.fshr.i32(i32 %left, i32 %swapped, i32 %trailing)
  ret i32 %y
}

; Coarsely rounded, since maths libraries differ in their last bits.
define i32 @maths(i32 %x, ptr addrspace(1) %memory) {
  %small = srem i32 %x, 9
  %float = sitofp i32 %small to float
  %double = sitofp i32 %x to double
  %tangent = call float @llvm.tan.f32(float %float)
  %angle = call float @llvm.atan2.f32(float %tangent, float 2.0)
  %scaled = call float @llvm.ldexp.f32.i32(float %angle, i32 6)
  %parts = call { double, i32 } @llvm.frexp.f64.i32(double %double)
  %exponent = extractvalue { double, i32 } %parts, 1
  store i32 %exponent, ptr addrspace(1) %memory
  %y = call i32 @llvm.lround.i32.f32(float %scaled)
  ret i32 %y
}

define i32 @closed_form_sum(i32 %x, ptr addrspace(1) %memory) {
  %n = sext i32 %x to i64
  %less = add i64 %n, -1
  %a = zext i64 %n to i65
  %b = zext i64 %less to i65
  %product = mul i65 %a, %b
  %half = lshr i65 %product, 1
  %sum = trunc i65 %half to i64
  store i64 %sum, ptr addrspace(1) %memory, align 4
  %y = trunc i65 %half to i32
  ret i32 %y
}

define i32 @long_arithmetic(i32 %x, ptr addrspace(1) %memory) {
entry:
  %a = sext i32 %x to i100
  %amount = zext i32 %x to i100
  %small = and i100 %amount, 95
  br label %round
round:
  %value = phi i100 [ 123456789012345678901234567, %entry ], [ %next, %round ]
  %count = phi i32 [ 0, %entry ], [ %more, %round ]
  %square = mul i100 %value, %value
  %sum = add i100 %square, %a
  %up = shl i100 %sum, %small
  %down = ashr i100 %sum, %small
  %plain = lshr i100 %value, %small
  %mixed = xor i100 %up, %down
  %difference = sub i100 %mixed, %plain
  %is.less = icmp slt i100 %difference, %value
  %is.above = icmp uge i100 %sum, %square
  %either = xor i1 %is.less, %is.above
  %next = select i1 %either, i100 %difference, i100 %sum
  %more = add i32 %count, 1
  %done = icmp eq i32 %more, 5
  br i1 %done, label %exit, label %round
exit:
  %whole = sext i100 %next to i128
  %top = lshr i128 %whole, 64
  %high = trunc i128 %top to i64
  store i64 %high, ptr addrspace(1) %memory, align 4
  %y = trunc i100 %next to i32
  ret i32 %y
}

define i32 @fenced(i32 %x, ptr addrspace(1) %memory) {
  store i32 %x, ptr addrspace(1) %memory
  fence release
  ret i32 %x
}
