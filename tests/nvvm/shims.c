/* The CPU's stand-ins for the conversions and directed roundings of PTX. */

#include <fenv.h>
#include <math.h>

#define ROUNDED(name, ptx, mode, parameters, value)                                                \
  float name parameters __asm__("nvvm." ptx);                                                      \
  float name parameters {                                                                          \
    fesetround(mode);                                                                              \
    volatile float result = value;                                                                 \
    fesetround(FE_TONEAREST);                                                                      \
    return result;                                                                                 \
  }

#define BOTH_WAYS(name, suffix, parameters, value)                                                 \
  ROUNDED(name##_down, #name ".rm" suffix, FE_DOWNWARD, parameters, value)                         \
  ROUNDED(name##_up, #name ".rp" suffix, FE_UPWARD, parameters, value)

BOTH_WAYS(fma, ".f", (float a, float b, float c), fmaf(a, b, c))
BOTH_WAYS(d2f, "", (double x), x)
BOTH_WAYS(ll2f, "", (long long x), x)
BOTH_WAYS(ull2f, "", (unsigned long long x), x)

union Half {
  _Float16 number;
  unsigned short bits;
};

float __gnu_h2f_ieee(unsigned short bits) { return (union Half){.bits = bits}.number; }
unsigned short __gnu_f2h_ieee(float number) { return (union Half){.number = number}.bits; }
