// What the optimiser turns into constructs that LLVM has and SPIR-V does not.

// A switch on two bits, and a loop whose closed form needs 33.
kernel void narrow(global const int *in, global int *out) {
    size_t i = get_global_id(0);
    int sum = 0;
    for (int k = 0; k < in[i]; k++)
        sum += k;
    switch (in[i] & 3) {
    case 0: out[i] = sum; break;
    case 1: out[i] = sum / in[i + 1]; break;
    case 2: out[i] = sum % in[i + 2]; break;
    case 3: out[i] = -sum; break;
    }
}

// Saturation, a rotation, a comparison of three outcomes, and a choice between whole vectors.
kernel void idioms(global const int *in, global int *out) {
    size_t i = get_global_id(0);
    uint a = in[i], b = a * 0x12345679u;
    uint saturated = a + b < a ? ~0u : a + b;
    int4 v = vload4(0, in), w = vload4(1, in);
    int4 chosen = a & 1 ? v * v : w + w;
    vstore4(chosen + (int4)(saturated, b << 5 | b >> 27, (a > 9) - (a < 9), 0), i, out);
}
