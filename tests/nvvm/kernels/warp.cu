// Shuffles and votes within a warp.
#include "prelude.h"

KERNEL warp_sum(float *values, int *flags) {
  float sum = values[thread_id()];
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __nvvm_shfl_sync_down_f32(ALL_LANES, sum, offset, 31);
  values[thread_id()] = __nvvm_shfl_sync_idx_f32(ALL_LANES, sum, 0, 31);

  int flag = flags[thread_id()];
  flag += __nvvm_shfl_sync_up_i32(ALL_LANES, flag, 1, 0);
  flag += __nvvm_shfl_sync_bfly_i32(ALL_LANES, flag, 2, 31);
  __nvvm_bar_warp_sync(ALL_LANES);
  flags[thread_id()] = __nvvm_vote_ballot_sync(ALL_LANES, flag > 0) +
                       __nvvm_vote_all_sync(ALL_LANES, flag > 1) +
                       __nvvm_vote_any_sync(ALL_LANES, flag > 2) +
                       __nvvm_vote_uni_sync(ALL_LANES, flag > 3) +
                       __nvvm_match_any_sync_i32(ALL_LANES, flag) +
                       (__nvvm_activemask() & __nvvm_read_ptx_sreg_lanemask_lt());
}
