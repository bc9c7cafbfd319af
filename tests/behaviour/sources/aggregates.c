// How structs and unions are passed, returned and laid out.
#include "common.h"

typedef struct { u8 a, b, c; } bytes;
typedef struct { float x, y; } point;
typedef struct { float x, y, z; } triple;
typedef struct { double a, b, c, d; } doubles;
typedef struct { int i; float f; double d; } mixed;
typedef struct { i64 a, b; } pair;
typedef struct { int n[11]; } large;
typedef struct __attribute__((packed)) { u8 tag; i64 value; u16 end; } packed;
typedef struct __attribute__((aligned(16))) { int a, b; } aligned;
typedef struct __attribute__((aligned(32))) { int a[3]; } over_aligned;
typedef struct { int a : 3; u32 b : 17; i64 c : 40; _Bool d : 1; } fields;
typedef union { float f; i16 s[3]; } either;
typedef struct { u8 tag; long double value; } extended;

OTHER(bytes next_bytes(bytes v), v.a++; v.c += v.b; return v;)
OTHER(point add_points(point a, point b), return (point){a.x + b.x, a.y + b.y};)
OTHER(float many_points(point a, triple b, point c, triple d, float e, point f, triple g),
      return a.x + b.z * 2 + c.y * 3 + d.y * 4 + e + f.y * 5 + g.x * 6 + g.z;)
OTHER(doubles turn(doubles a, doubles b, float c, doubles d),
      return (doubles){a.d + c, b.a, d.b, d.d};)
OTHER(mixed twice(mixed v), v.i *= 2; v.f *= 2; v.d *= 2; return v;)
OTHER(pair late_pair(int a, int b, int c, int d, int e, pair f, int g, pair h),
      return (pair){a + b + c + d + e + f.b + g, f.a + h.a - h.b};)
OTHER(large changed(int at, large v), v.n[at] = v.n[10]; return v;)
OTHER(packed bumped(u8 by, packed v), v.value += by; v.end += v.tag; return v;)
OTHER(int with_aligned(int a, aligned b, int c, int d, int e, int f, int g, int h, int i, aligned j),
      return a + b.b * 2 + c + d + e + f + g + h + i + j.a * 3 + j.b * 5;)
OTHER(int with_over_aligned(int a, over_aligned b), return a + b.a[2];)
OTHER(fields negated(fields v), v.a = -v.a; v.c = -v.c; v.d = !v.d; return v;)
OTHER(either swapped(either v), v.s[0] = v.s[2]; return v;)
OTHER(extended halved(extended v), v.value /= 2; v.tag++; return v;)
OTHER(double variadic(int count, ...),
      va_list list; va_start(list, count); double sum = 0;
      for (int i = 0; i < count; i++) {
        sum += va_arg(list, point).y;
        sum += (double)va_arg(list, pair).b;
        sum += va_arg(list, large).n[9];
        sum += va_arg(list, mixed).d;
      }
      va_end(list); return sum;)

#ifdef __SIZEOF_INT128__
typedef struct { u8 tag; __int128 value; int end; } wide;
OTHER(wide wide_step(wide v, const wide *other), v.value += other[1].value; v.end++; return v;)
#endif

#if HALF == 2
const struct entry { const char *name; fields bits; packed data; double weight; } table[] = {
    {"first", {-2, 70000, -5, 1}, {1, 2, 3}, 0.5}, {"second", {3, 1, 1LL << 38, 0}, {4, -5, 6}, 8}};
#else
extern const struct entry { const char *name; fields bits; packed data; double weight; } table[];

void program(void) {
  int one = hidden(1);
  bytes b = next_bytes((bytes){(u8)one, 2, 3});
  BYTES(b);
  point p = add_points((point){one, 2}, (point){3, 4});
  REAL(p.x * 10 + p.y);
  triple t = {5, 6, 7};
  REAL(many_points(p, t, p, t, 9, p, t));
  doubles d = {1, 2, 3, one};
  d = turn(d, (doubles){5, 6, 7, 8}, 0.5f, (doubles){9, 10, 11, 12});
  BYTES(d);
  mixed m = twice((mixed){one, 1.5f, 2.25});
  REAL(m.i + m.f * 10 + m.d * 100);
  pair q = late_pair(one, 2, 3, 4, 5, (pair){6, 1LL << 40}, 8, (pair){9, -10});
  BYTES(q);
  large l = changed(one, (large){{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}});
  BYTES(l);
  packed k = bumped(200, (packed){7, 1LL << 50, 9});
  BYTES(k);
  INT(with_aligned(one, (aligned){2, 3}, 4, 5, 6, 7, 8, 9, 10, (aligned){11, 12}));
  INT(with_over_aligned(one, (over_aligned){{2, 3, 4}}));
  fields f = negated(table[one - 1].bits);
  INT(f.a + f.b + f.c * 1000000 + f.d);
  INT(swapped((either){.s = {1, 2, 3}}).s[0]);
  extended e = halved((extended){4, 5.L * one});
  REAL(e.tag + e.value);
  REAL(variadic(3, p, q, l, m, p, q, l, m, p, q, l, m));
  INT(table[one].name[1] + table[one].bits.c + table[one].data.value + (int)table[one].weight);
#ifdef __SIZEOF_INT128__
  static wide two[2] = {{1, 2, 3}, {4, (__int128)5 << 70, 6}};
  wide w = wide_step(two[one - 1], two);
  BYTES(w.value);
  INT(w.tag + w.end);
#endif
}
#endif
