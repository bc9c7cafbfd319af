// Structs, constant tables, helper functions, and the intrinsics that clang makes of them.

typedef struct {
    int low, high;
    int weights[6];
} Record;

constant int primes[4] = {2, 3, 5, 7};

static int weigh(const Record *record, int which) {
    return record->weights[which] * (record->high - record->low);
}

kernel void weigh_records(global const Record *in, global int *out) {
    size_t i = get_global_id(0);
    Record copy = in[i];
    int sums[5] = {0};
    for (int w = 0; w < 6; w++)
        sums[copy.weights[w] % 5] += weigh(&copy, w);
    int chosen = sums[i % 5] * primes[i % 4];
    out[i] = chosen > copy.high ? chosen : copy.high;
}
