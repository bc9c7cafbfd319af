// Aggregates that libNVVM's optimiser would split into a variable for each member.
#include "prelude.h"

struct Range { int low; float high; };

extern "C" __global__ void pairs(int *out) {
  __shared__ int pair[2];
  __shared__ Range range;
  if (__nvvm_read_ptx_sreg_tid_x() == 0) {
    pair[0] = out[0];
    range.high = out[2];
  }
  __syncthreads();
  out[1] = pair[0] + range.high;
}
