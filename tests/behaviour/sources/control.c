// Jumps, stack frames, calling conventions and kinds of symbols.
#include "common.h"

OTHER(int dense(int x),
      switch (x) {
      case 0: return 11; case 1: return hidden(5); case 2: x += 3; __attribute__((fallthrough));
      case 3: return x * 7; case 5: return hidden(x) - 1; case 6: return -4; case 100 ... 140: return 2;
      default: return 0; })
OTHER(const char *name(u32 x),
      switch (x) { case 0: return "zero"; case 1: return "one"; case 2: return "two";
                   case 3: return "three"; default: return "many"; })
OTHER(int interpret(const u8 *code),
      static void *const steps[] = {&&add, &&twice, &&stop};
      int value = 0; goto *steps[*code++];
      add: value += 3; goto *steps[*code++];
      twice: value *= 2; goto *steps[*code++];
      stop: return value;)
OTHER(int frames(int n),
      int sum = 0; _Alignas(64) volatile int aligned = n; volatile char big[9000]; big[n] = big[8999] = 1;
      for (int round = 1; round < 4; round++) {
        volatile int grown[n * round];
        for (int i = 0; i < n * round; i++) grown[i] = i;
        sum += grown[n * round - 1];
      }
      return sum + aligned + (int)((usize)&aligned % 64) + big[n];)
OTHER(int tangled(int n),
      int steps = 0; if (n & 1) goto odd;
      even: n /= 2; steps++; if (n == 1) goto done; if (!(n & 1)) goto even;
      odd: n = 3 * n + 1; steps++; goto even;
      done: return steps;)

// Older releases lose the result themselves.
#if defined __x86_64__ && defined __linux__ && __clang_major__ >= 17 || defined __aarch64__
#define CONVENTIONS
OTHER(__attribute__((preserve_most)) int keeps_most(int x), return hidden(x) * 2;)
OTHER(__attribute__((preserve_most)) void keeps_most_silently(int *x), *x += hidden(2);)
#endif
#ifdef __x86_64__
OTHER(__attribute__((ms_abi)) double microsoft(int a, double b, int c, float d, int e), return a + b * c + d * e;)
OTHER(__attribute__((sysv_abi)) double system_v(int a, double b, int c), return a + b * c;)
#endif
#ifdef __i386__
OTHER(__attribute__((stdcall)) int pops(int a, i64 b), return a + (int)(b >> 32);)
OTHER(__attribute__((fastcall)) int fast(int a, int b, int c), return a + 2 * b + 3 * c;)
OTHER(__attribute__((regparm(3))) int in_registers(int a, i64 b), return a + (int)(b >> 32);)
#endif
#ifdef __arm__
OTHER(__attribute__((pcs("aapcs"))) double soft(float a, double b), return a * b;)
#endif

#if HALF == 2
int started;
__attribute__((constructor(200))) static void second(void) { started = started * 10 + hidden(2); }
int original(int x) { return x + 50; }
int alias(int) __attribute__((alias("original")));
#ifndef _WIN32
__attribute__((weak)) int replaced(void) { return 1; }
int asks(void) { return replaced(); }
#endif
#else
extern int started;
int alias(int), asks(void);
int replaced(void) { return 2; }
__attribute__((constructor(150))) static void first(void) { started = started * 10 + hidden(1); }
static void leave(int **counter) { ++**counter; }

#if (defined __x86_64__ || defined __i386__ || defined __aarch64__) && __clang_major__ > 14
static NOINLINE int down(int n, int sum);
static NOINLINE int step(int n, int sum) { __attribute__((musttail)) return down(n - 1, sum + 1); }
static NOINLINE int down(int n, int sum) {
  if (n == 0) return sum;
  __attribute__((musttail)) return step(n, sum);
}
#define TAIL_CALLS
#endif

void program(void) {
  int one = hidden(1), sum = 0;
  for (int i = 0; i < 8; i++) sum = sum * 3 + dense(i * one) + name((u32)i)[1];
  INT(sum + dense(120));
  INT(interpret((const u8[]){0, 1, 0, 1, 1, 2}));
  INT(frames(5 * one));
  INT(tangled(27 * one));
  INT(started * 100 + alias(one));
  {
    __attribute__((cleanup(leave))) int *counter = &sum;
    __asm__ volatile("" : "+r"(one) : "r"(counter) : "memory");
  }
  INT(sum + one);
#ifndef _WIN32
  INT(asks());
#endif
#ifdef TAIL_CALLS
  INT(down(1000 * one, 0));
#endif
#ifdef CONVENTIONS
  INT(keeps_most(21 * one) + sum);
  keeps_most_silently(&sum);
  INT(sum);
#endif
#ifdef __x86_64__
  REAL(microsoft(one, 2, 3, 4, 5) + system_v(one, 2, 3));
#endif
#ifdef __i386__
  INT(pops(one, 5LL << 32) + fast(one, 2, 3) + in_registers(one, 7LL << 32));
#endif
#ifdef __arm__
  REAL(soft(1.5f * one, 3));
#endif
}
#endif
