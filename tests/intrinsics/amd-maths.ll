; What LLVM 18 and later compute accurately for AMD's GPUs, and a dot product that 14 lacks.
target triple = "amdgcn-amd-amdhsa"

define double @root64(double %x) {
  %y = call double @llvm.sqrt(double %x)
  ret double %y
}

define float @root32(float %x) {
  %y = call float @llvm.sqrt(float %x)
  ret float %y
}

define float @exp32(float %x) {
  %y = call float @llvm.exp(float %x)
  ret float %y
}

define float @exp2_32(float %x) {
  %y = call float @llvm.exp2(float %x)
  ret float %y
}

define float @log32(float %x) {
  %y = call float @llvm.log(float %x)
  ret float %y
}

define float @log2_32(float %x) {
  %y = call float @llvm.log2(float %x)
  ret float %y
}

define float @log10_32(float %x) {
  %y = call float @llvm.log10(float %x)
  ret float %y
}

define i32 @dot_bytes(i32 %signed, i32 %unsigned, i32 %start) {
  %sum = call i32 @llvm.amdgcn.sudot4(i1 true, i32 %signed, i1 false, i32 %unsigned, i32 %start, i1 true)
  ret i32 %sum
}

define i32 @dot_nibbles(i32 %signed, i32 %unsigned, i32 %start) {
  %sum = call i32 @llvm.amdgcn.sudot8(i1 true, i32 %signed, i1 false, i32 %unsigned, i32 %start, i1 false)
  ret i32 %sum
}
