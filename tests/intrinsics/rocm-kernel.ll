; Calls into opencl, ocml and ockl. The hip library of this ROCm defines nothing.
target triple = "amdgcn-amd-amdhsa"

declare i64 @_Z13get_global_idj(i32)
declare float @_Z3sinf(float)
declare float @__ocml_pow_f32(float, float)
declare double @__ocml_log_f64(double)
declare double @__ocml_sqrt_f64(double)
declare float @__ockl_wfred_add_f32(float)
declare i32 @__ockl_sdot4(<4 x i8>, <4 x i8>, i32, i1 zeroext)
declare i64 @__ockl_steadyctr_u64()

define amdgpu_kernel void @k(ptr addrspace(1) %floats, ptr addrspace(1) %doubles, <4 x i8> %bytes) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %float.place = getelementptr float, ptr addrspace(1) %floats, i64 %id
  %x = load float, ptr addrspace(1) %float.place
  %sine = call float @_Z3sinf(float %x)
  %power = call float @__ocml_pow_f32(float %x, float %sine)
  %sum = call float @__ockl_wfred_add_f32(float %power)
  store float %sum, ptr addrspace(1) %float.place

  %double.place = getelementptr double, ptr addrspace(1) %doubles, i64 %id
  %y = load double, ptr addrspace(1) %double.place
  %logarithm = call double @__ocml_log_f64(double %y)
  %root = call double @__ocml_sqrt_f64(double %logarithm)
  store double %root, ptr addrspace(1) %double.place

  %time = call i64 @__ockl_steadyctr_u64()
  %start = trunc i64 %time to i32
  %dot = call i32 @__ockl_sdot4(<4 x i8> %bytes, <4 x i8> %bytes, i32 %start, i1 zeroext true)
  store i32 %dot, ptr addrspace(1) %floats
  ret void
}
