// Vectors as arguments and results, their operations, and loops for the vectoriser.
#include "common.h"

#define VECTOR(name, lane, count) typedef lane name __attribute__((vector_size(sizeof(lane) * count)))
VECTOR(u8x4, u8, 4);
VECTOR(i16x2, i16, 2);
VECTOR(i16x4, i16, 4);
VECTOR(i32x2, int, 2);
VECTOR(f32x2, float, 2);
VECTOR(u8x16, u8, 16);
VECTOR(i16x8, i16, 8);
VECTOR(i32x4, int, 4);
VECTOR(i64x2, i64, 2);
VECTOR(f32x4, float, 4);
VECTOR(f64x2, double, 2);
VECTOR(i32x8, int, 8);
VECTOR(f64x8, double, 8);
typedef float f32x3 __attribute__((ext_vector_type(3)));
typedef struct { f32x4 a, b; } two_vectors;

OTHER(u8x4 add_bytes(u8x4 a, u8x4 b), return a + b;)
OTHER(i16x2 add_two_shorts(i16x2 a, i16x2 b), return a + b;)
OTHER(i16x4 mul_shorts(i16x4 a, i16x4 b), return a * b;)
OTHER(i32x2 sub_ints(int n, i32x2 a, i32x2 b), return a - b + n;)
OTHER(f32x2 mul_floats(f32x2 a, f32x2 b), return a * b;)
OTHER(f32x3 add_three(f32x3 a, f32x3 b), return a + b;)
OTHER(i32x4 many(i32x4 a, float x, i32x4 b, i32x4 c, i32x4 d, i32x4 e, i32x4 f, i32x4 g, int n,
                 i32x4 h, i32x4 i, i32x4 j),
      return a + b - c + d - e + f - g + h * n + i - j + (int)x;)
OTHER(i32x8 wide(i32x8 a, i32x8 b), return (a > b) ^ (a << 2);)
OTHER(f64x8 widest(f64x8 a, int n, f64x8 b), return a * b + (double)n;)
OTHER(two_vectors swap(two_vectors v), return (two_vectors){v.b, v.a};)
OTHER(i64x2 round_down(f64x2 v), return __builtin_convertvector(v, i64x2);)
OTHER(u8x16 mix(u8x16 a, u8x16 b),
      return __builtin_shufflevector(a, b, 31, 0, 17, 3, 3, 20, 6, 9, 8, 25, 1, 11, 30, 2, 14, 16);)
OTHER(int dot(const i16 *a, const i16 *b, int n),
      int sum = 0; for (int i = 0; i < n; i++) sum += a[i] * b[i]; return sum;)
OTHER(void clamp(u8 *restrict out, const i16 *in, int n),
      for (int i = 0; i < n; i++) out[i] = in[i] < 0 ? 0 : in[i] > 255 ? 255 : (u8)in[i];)
OTHER(void choose(float *restrict out, const float *in, const int *keep, int n),
      for (int i = 0; i < n; i++) if (keep[i] & 1) out[i] = in[i] * 2;)

#if HALF == 1
static NOINLINE int greatest(const int *v, int n) {
  int best = v[0];
  for (int i = 0; i < n; i++) best = v[i] > best ? v[i] : best;
  return best;
}

static NOINLINE int any_above(const int *v, int n, int limit) {
  int any = 0;
  for (int i = 0; i < n; i++) any |= v[i] > limit;
  return any;
}

void program(void) {
  int one = hidden(1), count = hidden(67);
  u8x4 a = add_bytes((u8x4){(u8)one, 2, 3, 250}, (u8x4){5, 6, 7, 8});
  BYTES(a);
  i16x2 s = add_two_shorts((i16x2){(i16)one, -2}, (i16x2){30, 40});
  BYTES(s);
  i16x4 b = mul_shorts((i16x4){(i16)one, -2, 3, 4}, (i16x4){5, 6, -7, 8});
  BYTES(b);
  i32x2 c = sub_ints(one, (i32x2){5, 7}, (i32x2){-1, 100});
  BYTES(c);
  f32x2 d = mul_floats((f32x2){one, 2}, (f32x2){3, 4});
  BYTES(d);
  f32x3 t = add_three((f32x3){one, 2, 3}, (f32x3){4, 5, 6});
  REAL(t.x + t.y * 10 + t.z * 100);
  i32x4 v = {one, 2, 3, 4};
  v = many(v, 2, v * 2, v * 3, v * 5, v * 7, v * 11, v * 13, 3, v * 17, v * 19, v * 23);
  BYTES(v);
  i32x8 w = wide((i32x8){one, 2, 3, 4, 5, 6, 7, 8}, (i32x8){8, 7, 6, 5, 4, 3, 2, 1});
  BYTES(w);
  f64x8 x = {one, 2, 3, 4, 5, 6, 7, 8};
  x = widest(x, 3, x + 1);
  BYTES(x);
  two_vectors pair = swap((two_vectors){{one, 2, 3, 4}, {5, 6, 7, 8}});
  BYTES(pair);
  i64x2 whole = round_down((f64x2){2.75 * one, -1e12});
  BYTES(whole);

  i16 shorts[80];
  int ints[80];
  float floats[80], chosen[80] = {0};
  union { u8 lanes[80]; u8x16 vectors[5]; } bytes = {{0}};
  for (int i = 0; i < 80; i++) shorts[i] = (i16)(ints[i] = (i * 37 % 400 - 60) * one), floats[i] = i;
  INT(dot(shorts, shorts + 3, count));
  clamp(bytes.lanes, shorts, count);
  BYTES(bytes);
  u8x16 mixed = mix(bytes.vectors[0], bytes.vectors[1]);
  BYTES(mixed);
  choose(chosen, floats, ints, count);
  REAL(chosen[1] + chosen[2] + chosen[33] + chosen[65]);
  INT(greatest(ints, count));
  INT(any_above(ints, count, 330) * 2 + any_above(ints, count, 340));

  i16x8 lanes = {(i16)(32000 * one), -32000, 3, -4, 5, 6, -7, 8};
  lanes = __builtin_elementwise_max(__builtin_elementwise_abs(lanes - 1), lanes >> 1);
  BYTES(lanes);
  INT(__builtin_reduce_max(v) + __builtin_reduce_xor(w));
#if __clang_major__ >= 15
  lanes = __builtin_elementwise_add_sat(lanes, lanes);
  BYTES(lanes);
  INT(__builtin_reduce_add(w));
  typedef _Bool mask __attribute__((ext_vector_type(8)));
  static volatile mask flags = {1, 0, 1, 0, 0, 1, 0, 1};
  mask read = flags;
  INT(read[0] + read[1] * 2 + read[5] * 4 + read[6] * 8);
#endif
}
#endif
