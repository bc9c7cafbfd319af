// How scalars are passed and returned.
#include "common.h"

OTHER(int narrow(i8 a, u8 b, i16 c, u16 d, _Bool e), return a + b + c + d + e;)
OTHER(i8 signed_byte(int x), return (i8)x;)
OTHER(u16 unsigned_short(int x), return (u16)x;)
OTHER(_Bool is_odd(u32 x), return x & 1;)
OTHER(i64 widened(int a, u32 b), return (i64)a + b;)
OTHER(i64 many_ints(int a, i64 b, i8 c, i64 d, int e, i64 f, i16 g, i64 h, u8 i, i64 j, int k),
      return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k;)
OTHER(double many_reals(float a, double b, float c, double d, int n, double e, float f, double g,
                        double h, float i, double j, float k, double l, double m, float o, double p),
      return a + 2 * b + 3 * c + 4 * d + n + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + j - k + l - m + o * p;)
OTHER(long double extended(int a, long double b, float c, long double d), return a + b * c - d;)
OTHER(_Complex float small_complex(_Complex float a, _Complex float b), return a + b;)
OTHER(_Complex double large_complex(int n, _Complex double a, _Complex double b), return a - b + n;)
OTHER(double variadic(int count, ...),
      va_list list, again; va_start(list, count); va_copy(again, list);
      double sum = va_arg(again, int);
      for (int i = 0; i < count; i++) {
        sum += va_arg(list, int);
        sum += va_arg(list, double);
        sum += (double)va_arg(list, i64);
        sum += (double)va_arg(list, long double);
      }
      va_end(again); va_end(list); return sum;)
OTHER(int through(int (*callback)(i8, double, const char *), int x), return callback((i8)x, 1.5, "ab");)
OTHER(_BitInt(37) odd_width(_BitInt(37) a, unsigned _BitInt(9) b), return a * 3 + b;)
#ifdef __SIZEOF_INT128__
OTHER(__int128 wide(__int128 a, int b, __int128 c), return a * b + c;)
OTHER(__int128 wide_on_stack(int a, __int128 b, __int128 c, __int128 d, int e, __int128 f, __int128 g),
      return a + b + 2 * c + 3 * d + e + 4 * f + 5 * g;)
#endif

#if HALF == 1
static int callback(i8 a, double b, const char *c) { return a + (int)(2 * b) + c[1]; }

void program(void) {
  int one = hidden(1);
  INT(narrow((i8)(-3 * one), (u8)(250 * one), (i16)(-300 * one), (u16)(60000 * one), one));
  INT(signed_byte(0x1f0 * one));
  INT(unsigned_short(-2 * one));
  INT(is_odd(7u * one) + is_odd(256u * one));
  INT(widened(-one, 0x80000000u * one));
  INT(many_ints(-one, 1LL << 40, -3, 4, -5, 6, -7, 1LL << 33, 200, -10, 11));
  REAL(many_reals(one, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16));
  REAL(extended(one, 2.5L, 4, 0.25L));
  _Complex float a = small_complex(__builtin_complex(1.f, 2.f), __builtin_complex(3.f, (float)one));
  REAL(__real__ a * 10 + __imag__ a);
  _Complex double b = large_complex(one, __builtin_complex(8., 2.), __builtin_complex(3., 7.));
  REAL(__real__ b * 10 + __imag__ b);
  REAL(variadic(4, one, 2., 3LL, 4.L, 5, 6., 7LL, 8.L, 9, 10., 11LL, 12.L, 13, 14., 15LL, 16.L));
  INT(through(callback, -one));
  INT(odd_width((_BitInt(37))-5000000000 * one, 500));
#ifdef __SIZEOF_INT128__
  __int128 big = (__int128)one << 100, result = wide(big + 5, -3, 7);
  BYTES(result);
  result = wide_on_stack(one, big, 2, big + 3, 4, 5, big + 6);
  BYTES(result);
#endif
}
#endif
