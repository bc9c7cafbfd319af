// Work-items that share memory: atomics, local memory, barriers and asynchronous copies.

#define GROUP 8

kernel void histogram(global const int *in, volatile global int *out) {
    int value = in[get_global_id(0)];
    atomic_inc(&out[value & 3]);
    atomic_add(&out[4], value);
    atomic_max(&out[5], value);
    atomic_cmpxchg(&out[6], 0, 77);
}

kernel void group_sums(global const int *in, global int *out) {
    local int partial[GROUP];
    size_t lane = get_local_id(0);
    partial[lane] = in[get_global_id(0)];
    for (size_t step = GROUP / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step)
            partial[lane] += partial[lane + step];
    }
    if (lane == 0)
        out[get_group_id(0)] = partial[0];
}

kernel void count_odd(global const int *in, global int *out) {
    local int count;
    if (get_local_id(0) == 0)
        count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (in[get_global_id(0)] & 1)
        atomic_inc(&count);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        out[get_group_id(0)] = count;
}

kernel void reverse_groups(global const int *in, global int *out) {
    local int staged[GROUP];
    event_t copied = async_work_group_copy(staged, in + get_group_id(0) * GROUP, GROUP, 0);
    wait_group_events(1, &copied);
    out[get_global_id(0)] = staged[GROUP - 1 - get_local_id(0)];
}
