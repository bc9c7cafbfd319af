// Built-ins whose pointer parameters have a pointee that the translator checks.

// Reverses each group of four floats and doubles it.
kernel void reverse4(global const float *in, global float *out) {
    size_t i = get_global_id(0);
    vstore4(vload4(i, in).wzyx * 2.0f, i, out);
}

// Writes the fraction, the whole part, the mantissa and the exponent of each input.
kernel void split(global const float *in, global float *out) {
    size_t i = get_global_id(0);
    float whole;
    int exponent;
    out[4 * i] = fract(in[i], &whole);
    out[4 * i + 1] = whole;
    out[4 * i + 2] = frexp(in[i], &exponent);
    out[4 * i + 3] = exponent;
}

// A pointer to a vector, which the mangled name spells as a back reference.
kernel void fractions4(global const float4 *in, global float4 *out) {
    size_t i = get_global_id(0);
    float4 whole;
    out[i] = fract(in[i], &whole) * 10.0f + whole;
}

// Rounds each input to half precision through private memory.
kernel void halves(global const float *in, global float *out) {
    size_t i = get_global_id(0);
    ushort bits;
    vstore_half(in[i], 0, (half *)&bits);
    out[i] = vload_half(0, (const half *)&bits);
}
