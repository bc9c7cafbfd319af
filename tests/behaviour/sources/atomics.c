// Atomic operations of each size, and thread-local variables.
#include "common.h"

#define ORDER __ATOMIC_SEQ_CST
#define STEPS(type) \
  OTHER(u64 steps_##type(type *p, type x), \
        u64 seen = __atomic_fetch_add(p, x, __ATOMIC_RELAXED); \
        seen += __atomic_fetch_sub(p, 1, __ATOMIC_RELEASE); \
        seen += __atomic_fetch_xor(p, 0x55, __ATOMIC_ACQUIRE); \
        seen += __atomic_fetch_nand(p, x, ORDER); \
        seen += __atomic_or_fetch(p, 8, __ATOMIC_ACQ_REL); \
        seen += __atomic_fetch_max(p, x, ORDER); \
        seen += __atomic_fetch_min(p, 100, ORDER); \
        seen += __atomic_exchange_n(p, x, ORDER); \
        type expected = x; \
        seen += __atomic_compare_exchange_n(p, &expected, 9, 0, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE); \
        while (!__atomic_compare_exchange_n(p, &expected, 11, 1, ORDER, __ATOMIC_RELAXED)) {} \
        __atomic_store_n(p, (type)(expected + __atomic_load_n(p, __ATOMIC_ACQUIRE)), ORDER); \
        return seen + __sync_fetch_and_and(p, 0x7e);)
STEPS(u8)
STEPS(i16)
STEPS(u32)
typedef i64 __attribute__((aligned(8))) long_cell;
STEPS(long_cell)

OTHER(double reals(_Atomic double *d, _Atomic float *f), *d += 1.5; *f -= 2; return *d * *f;)
OTHER(int *pointers(int **p, int *other),
      __atomic_thread_fence(ORDER); __atomic_signal_fence(__ATOMIC_ACQUIRE);
      return __atomic_exchange_n(p, other, ORDER);)
OTHER(_Bool claim(_Bool *flag), return __atomic_test_and_set(flag, ORDER);)

// WASI has no library for these, and QEMU never completes those of 16 bytes for PowerPC.
#if !defined __wasm__ && !defined __powerpc__
#define OVERSIZED
typedef struct { i64 a, b; } pair;
typedef struct { int n[6]; } large;
OTHER(i64 oversized(_Atomic pair *p, _Atomic large *l),
      pair old = __c11_atomic_exchange(p, ((pair){7, 9}), ORDER), now = *p;
      __c11_atomic_compare_exchange_strong(p, &now, old, ORDER, ORDER);
      *l = (large){{1, 2, 3, 4, 5, (int)now.b}};
      large copy = *l; now = *p; return now.a + copy.n[5];)
#ifdef __SIZEOF_INT128__
OTHER(i64 widest(__int128 *p), __atomic_fetch_add(p, (__int128)3 << 64, ORDER);
      return (i64)(__atomic_load_n(p, ORDER) >> 63);)
#endif
#endif

// MinGW's compilers do not agree on how to reach them.
#ifndef _WIN32
#if HALF == 2
_Thread_local int shared = 40;
#else
extern _Thread_local int shared;
#endif
OTHER(int count(void), static _Thread_local int own; return ++own + shared++;)
#endif

#if HALF == 1
void program(void) {
  int one = hidden(1);
  static struct { u8 before, a; i16 b; u32 c; long_cell d; } cells = {1, 200, -7, 1u << 31, -(1LL << 40)};
  INT(steps_u8(&cells.a, (u8)(77 * one)));
  INT(steps_i16(&cells.b, (i16)(-300 * one)));
  INT(steps_u32(&cells.c, 70000u * one));
  INT(steps_long_cell(&cells.d, (1LL << 35) * one));
  BYTES(cells);
  static _Atomic double d = 2;
  static _Atomic float f = 5;
  REAL(reals(&d, &f));
  int *pointer = &one, other = 6;
  INT(*pointers(&pointer, &other) * 10);
  INT(*pointer);
  _Bool flag = 0;
  INT(claim(&flag));
  INT(claim(&flag));
#ifdef OVERSIZED
  static _Atomic pair p;
  static _Atomic large l;
  p = (pair){100, 200};
  INT(oversized(&p, &l));
#ifdef __SIZEOF_INT128__
  static __int128 big = (__int128)1 << 63;
  INT(widest(&big));
#endif
#endif
#ifndef _WIN32
  INT(count());
  shared += 10;
  INT(count());
#endif
}
#endif
