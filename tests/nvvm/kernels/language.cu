// The rest of the language: recursion, pointers to functions, bit fields, vectors, small integers,
// 16-bit floats, the heap, and inline PTX.
#include "prelude.h"

extern "C" __device__ void *malloc(unsigned long);

typedef float Floats __attribute__((ext_vector_type(3)));
typedef unsigned char Bytes __attribute__((ext_vector_type(4)));

struct Fields {
  unsigned low : 3;
  unsigned long middle : 37;
};

struct Large {
  int values[40];
};

__device__ __attribute__((noinline)) int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ __attribute__((noinline)) Large mark(int n) {
  Large large = {};
  large.values[n] = 1;
  return large;
}

__device__ int (*steps[])(int) = {fibonacci, nullptr};

KERNEL objects(int *ints, Fields *fields, Large *large, char *text, void **heap) {
  int i = thread_id();
  ints[i] = ints[i] / ints[0] + ints[i] % ints[0] + steps[ints[1]](i);
  fields[i].middle += fields[0].low;
  large[i] = mark(i);
  __builtin_memmove(text, text + i, ints[2]);
  if (!(heap[i] = malloc(i)))
    __builtin_trap();
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(ints[3]));
}

KERNEL numbers(Floats *floats, Bytes *bytes, signed char *small, _Float16 *halves, __bf16 *brains) {
  int i = thread_id();
  floats[i] = __builtin_elementwise_max(floats[i], floats[0]).zyx;
  bytes[i] = __builtin_elementwise_add_sat(bytes[i], __builtin_elementwise_popcount(bytes[0]));
  small[0] = __builtin_mul_overflow(small[1], small[2], small + 3);
  halves[i] = halves[i] * halves[0] + _Float16(i);
  brains[i] = brains[i] * brains[0] - __bf16(floats[1].x);
}
