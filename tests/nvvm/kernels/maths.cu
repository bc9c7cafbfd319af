// libdevice by name, and the built-ins that become LLVM intrinsics.
#include "prelude.h"

extern "C" __device__ float __nv_erff(float);
extern "C" __device__ void __nv_sincos(double, double *, double *);

KERNEL floats(float *f, double *d, int n) {
  float x = f[thread_id()];
  f[0] = __nv_erff(x) + __builtin_sinf(x) * __builtin_cosf(x + 1) + __builtin_powf(x, f[1]);
  f[1] = __builtin_exp2f(x) + __builtin_expf(x) + __builtin_logf(x) + __builtin_tanf(x);
  f[2] = __builtin_fabsf(x) + __builtin_roundf(x) + __builtin_floorf(x) + __builtin_truncf(x);
  f[3] = __builtin_fmaxf(x, f[4]) + __builtin_copysignf(x, f[5]) + __builtin_powif(x, n);
  f[4] = __builtin_sqrtf(x) + __builtin_fmaf(x, x, f[6]) - __builtin_ldexpf(x, n);
  f[5] = __nvvm_ex2_approx_f(x) + __nvvm_fabs_ftz_f(x) + __nvvm_rsqrt_approx_f(-x);
  double y = d[thread_id()];
  __nv_sincos(y, d + 1, d + 2);
  d[0] = __builtin_log2(y) + __builtin_ceil(y) + __builtin_rint(y) + __builtin_fmin(y, d[3]);
  d[3] = __builtin_isfinite(y) ? __builtin_fmod(y, d[4]) : __builtin_elementwise_maximum(y, d[5]);
}

KERNEL integers(int *i, unsigned long *u) {
  int a = i[thread_id()], b = i[0];
  i[1] = __builtin_elementwise_max(a, b) + __builtin_elementwise_min(a, 7) + __builtin_abs(a);
  i[2] = __builtin_popcount(a) + __builtin_clz(a) + __builtin_bitreverse32(a);
  unsigned long x = u[thread_id()], y = u[0];
  u[1] = __builtin_elementwise_add_sat(x, y) + __builtin_rotateleft64(x, y) + __builtin_bswap64(x);
  i[3] = __builtin_mul_overflow(x, y, u + 2);
}
