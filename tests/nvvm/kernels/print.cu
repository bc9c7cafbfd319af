// printf, structs by value, templates, a virtual call, and names that PTX does not allow.
#include "prelude.h"

extern "C" __device__ int printf(const char *, ...);

struct Range {
  char label[5];
  double low, high;
};

struct Shape {
  virtual __device__ double size(const Range &range) const { return range.high - range.low; }
};

struct Square : Shape {
  __device__ double size(const Range &range) const override { return range.high * range.high; }
};

template <typename T> __device__ __attribute__((noinline)) T twice(T value) {
  static __device__ int calls;
  return value + value + calls++;
}

KERNEL report(Range range, long *out) {
  Shape line;
  Square square;
  const Shape *shape = out[0] ? &line : &square;
  int table[8] = {2, 3, 5, 7, 11, 13, 17, 19};
  Range copy = range;
  copy.label[threadIdx.x % 4] = 'x';
  out[1] = twice(out[2]) + table[out[3] & 7];
  printf("thread %d: %s is %f\n", thread_id(), copy.label, shape->size(copy));
}
