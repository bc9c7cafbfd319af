// Shared, constant and global variables, barriers, and launch bounds.
#include "prelude.h"

__constant__ float weights[3] = {0.25f, 0.5f, 0.25f};
__device__ int launches;
__device__ int *counter = &launches;

KERNEL __launch_bounds__(256, 2) reduce(const float *__restrict__ in, float *out, int n) {
  __shared__ float partial[256];
  int i = thread_id();
  partial[threadIdx.x] = i < n ? in[i] * weights[i % 3] : 0;
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step)
      partial[threadIdx.x] += partial[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) {
    out[blockIdx.x] = partial[0];
    ++*counter;
  }
}

KERNEL count(const int *in, int *out) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = __nvvm_ldg_i(in + thread_id());
  __nvvm_bar_sync(1);
  int set = staged[blockDim.x - 1 - threadIdx.x];
  __nvvm_barrier_sync_cnt(2, 64);
  __nvvm_barrier_sync(3);
  out[thread_id()] = __nvvm_bar0_popc(set) + __nvvm_bar0_and(set) + __nvvm_bar0_or(set);
}
