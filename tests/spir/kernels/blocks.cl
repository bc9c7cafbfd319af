// Kernels that start kernels, and ask about them.

kernel void spawn(global int *out) {
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(4),
                 ^{ out[get_global_id(0)] = 1; });
}

kernel void spawn_after(global float *out, float scale) {
  clk_event_t before = create_user_event(), after;
  void (^work)(void) = ^{ out[get_global_id(0)] *= scale; };
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL,
                 ndrange_1D(get_kernel_work_group_size(work)), 1, &before, &after, work);
}
