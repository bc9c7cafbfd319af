// The little of CUDA's headers that these kernels need, so that no toolkit has to be installed.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define KERNEL extern "C" __global__ void

#include <__clang_cuda_builtin_vars.h>

constexpr unsigned ALL_LANES = 0xffffffff;

static __device__ int thread_id() { return blockIdx.x * blockDim.x + threadIdx.x; }
