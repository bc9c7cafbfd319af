// OpenCL 2.0: generic pointers, program-scope variables, C11 atomics, pipes and printf.

global int counter;
global int *global current = &counter;

static int next(int *anywhere) {
    return *anywhere + 1;
}

kernel void generic_memory(global atomic_int *total, global int *out, local int *shared) {
    int own = 3, expected = 0;
    int *either = out[0] ? &own : (int *)out;
    out[0] = next(&own) + next(shared) + next(current) + (to_global(either) != 0);
    atomic_fetch_add_explicit(total, 1, memory_order_relaxed, memory_scope_device);
    atomic_compare_exchange_strong(total, &expected, work_group_reduce_add(own));
    printf("%d %s\n", expected, "seen");
}

kernel void pipes(read_only pipe int from, write_only pipe float to) {
    int number = 0;
    reserve_id_t reserved = reserve_read_pipe(from, 1);
    if (is_valid_reserve_id(reserved)) {
        read_pipe(from, reserved, 0, &number);
        commit_read_pipe(from, reserved);
    }
    float converted = number;
    write_pipe(to, &converted);
}
