target triple = "nvptx64-nvidia-cuda"

declare float @__nv_expf(float)
declare float @__nv_sinf(float)
declare float @__nv_fast_tanhf(float)
declare double @__nv_pow(double, double)
declare void @__nv_sincos(double, ptr, ptr)

define ptx_kernel void @k(ptr %floats, ptr %doubles, float %x, double %y) {
  %exponential = call float @__nv_expf(float %x)
  %sine = call float @__nv_sinf(float %exponential)
  %tangent = call float @__nv_fast_tanhf(float %sine)
  store float %tangent, ptr %floats
  %power = call double @__nv_pow(double %y, double %y)
  %second = getelementptr double, ptr %doubles, i64 1
  call void @__nv_sincos(double %power, ptr %doubles, ptr %second)
  ret void
}
