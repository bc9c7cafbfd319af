// The built-ins for floating-point numbers, in each precision.
#include "common.h"

#define ROUNDING(type, s) \
  OTHER(type rounded##s(type x), \
        return __builtin_floor##s(x) + 10 * __builtin_ceil##s(x) + 100 * __builtin_trunc##s(x) + \
               1000 * __builtin_round##s(x) + 7 * __builtin_rint##s(x) + 3 * __builtin_nearbyint##s(x) + \
               (type)(__builtin_lround##s(x) + __builtin_llrint##s(x));) \
  OTHER(type signs##s(type x, type y), \
        return __builtin_copysign##s(x, y) + __builtin_fabs##s(y) + __builtin_fmin##s(x, y) * \
               __builtin_fmax##s(x, y) + (__builtin_signbit(y) != 0);) \
  OTHER(type powers##s(type x, int n), \
        int exponent; type fraction = __builtin_frexp##s(x, &exponent); \
        return __builtin_sqrt##s(x) + __builtin_pow##s(x, (type)1.5) + __builtin_powi##s(x, n) + \
               __builtin_exp##s(x) + __builtin_exp2##s(x) + __builtin_log##s(x) + __builtin_log10##s(x) + \
               __builtin_ldexp##s(fraction, n + exponent);) \
  OTHER(type angles##s(type x), \
        type whole, part = __builtin_modf##s(x * 9, &whole); \
        return __builtin_sin##s(x) + __builtin_cos##s(x) + __builtin_tan##s(x) + __builtin_atan2##s(x, 2) + \
               __builtin_asin##s(x) + __builtin_tanh##s(x) + __builtin_fmod##s(x * 9, 2) + part * whole;)
ROUNDING(float, f)
ROUNDING(double, )
ROUNDING(long double, l)

OTHER(double fused(double a, double b, float c), return __builtin_fma(a, b, c) + a * b + c;)
OTHER(int classify(double x),
      return __builtin_fpclassify(0, 1, 2, 3, 4, x) + 10 * __builtin_isnan(x) + 100 * __builtin_isinf_sign(x) +
             1000 * __builtin_isfinite(x) + 10000 * __builtin_isnormal(x) +
             100000 * __builtin_isunordered(x, 1.0) + 1000000 * __builtin_islessgreater(x, 1.0);)
OTHER(double conversions(u64 a, i64 b, u32 c, float d),
      return (double)a + (float)b + (float)c + (double)(u64)d + (double)(i64)-d + (u8)(d / 1e10f);)
OTHER(_Complex double product(_Complex double a, _Complex double b), return a * b + a / b;)
// The runtime libraries of the others have no conversions for it.
#if (defined __x86_64__ && defined __linux__ || defined __aarch64__ || defined __arm__) && __clang_major__ >= 15
#define HALVES
OTHER(float through_half(float x), volatile __fp16 half = x; return half * 2;)
typedef struct { _Float16 a, b; } halves;
OTHER(_Float16 half_sum(int n, _Float16 x, float y, halves z), return x * z.a + z.b + (_Float16)(y * n);)
#endif
#if defined __SIZEOF_FLOAT128__ && defined __x86_64__ && defined __linux__
OTHER(__float128 quadruple(__float128 x, int n), return __builtin_sqrtf128(x) * n + x / 3;)
#endif

int fesetround(int);
int feclearexcept(int);
int fetestexcept(int);

#if HALF == 1
void program(void) {
  int one = hidden(1);
  REAL(roundedf(-2.5f * one) + rounded(3.5 * one) + roundedl(1.25L * one));
  REAL(signsf(2.f * one, -3) + signs(4. * one, 0.5) + signsl(-1.L * one, -8));
  INT(powersf(1.75f * one, 3) * 100);
  REAL(powers(2.25 * one, -2));
  REAL(powersl(0.75L * one, 4));
  INT(anglesf(0.4f * one) * 100);
  REAL(angles(0.3 * one));
  REAL(anglesl(0.6L * one));
  REAL(fused(1.5 * one, 4, 0.25f));
  INT(classify(2.0 * one));
#ifndef __FAST_MATH__
  INT(classify(0.0 * one));
  INT(classify(1e-310 * one));
  INT(classify(-__builtin_inf() * one));
  INT(classify(__builtin_nan("") * one));
#endif
  REAL(conversions(~0ull >> 20, -(1LL << 41) * one, 0xfffffff0u, 1e12f));
  _Complex double z = product(__builtin_complex(1., 2. * one), __builtin_complex(3., -4.));
  REAL(__real__ z * 100 + __imag__ z);
#ifdef HALVES
  REAL(through_half(1.2345f * one));
  REAL(half_sum(one, (_Float16)(1.5f * one), 8, (halves){2, 0.25}));
#endif
#if defined __SIZEOF_FLOAT128__ && defined __x86_64__ && defined __linux__
  REAL(quadruple(2 * one, 5));
#endif
#ifdef FE_UPWARD
  // The flags that keep the floating-point environment define this.
  double a = one, b = hidden(3), near = a / b;
  fesetround(FE_UPWARD);
  double above = a / b, folded = 1.0 / 3.0;
  fesetround(0);
  INT((above > near) + 2 * (folded > near));
  volatile u64 odd = ~0ull / 3 * 2 + 1;
  fesetround(FE_UPWARD);
  above = (double)odd;
  fesetround(0);
  INT((u64)above - odd);
#endif
}
#endif
