// Stands in for AMD's instructions, and compares the functions of amd-maths.ll with the C library's.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double root64(double);
float root32(float), exp32(float), exp2_32(float), log32(float), log2_32(float), log10_32(float);
int dot_bytes(int, int, int), dot_nibbles(int, int, int);

static float flush(float x) { return fpclassify(x) == FP_SUBNORMAL ? copysignf(0, x) : x; }

double amdgcn_rsq_f64(double x) { return (1 + (drand48() - 0.5) * 0x1p-22) / sqrt(x); }
float amdgcn_ldexp_f32(float x, int n) { return ldexpf(x, n); }
float exp2_f32(float x) { return flush(exp2f(x)); }
float log2_f32(float x) { return log2f(flush(x)); }

// It gives one of the two numbers around the root.
float sqrt_f32(float x) {
    double exact = sqrt(flush(x));
    float nearest = exact;
    return lrand48() % 2 || nearest == exact ? nearest : nextafterf(nearest, exact > nearest ? INFINITY : 0);
}

static void expect(int holds, const char *name, double x) {
    if (!holds) {
        printf("%s(%a) is wrong\n", name, x);
        exit(0);
    }
}

static int is_within(float got, float right, int units) {
    int32_t bits[2];
    memcpy(bits, (float[]){got, right}, sizeof bits);
    return isnan(right) ? isnan(got) : llabs((long long)bits[0] - bits[1]) <= units;
}

static void check_float(float x) {
    expect(is_within(root32(x), sqrtf(x), 0), "sqrt", x);
    expect(is_within(exp32(x), exp(x), 1), "exp", x);
    expect(is_within(exp2_32(x), exp2(x), 1), "exp2", x);
    expect(is_within(log32(x), log(x), 2), "log", x);
    expect(is_within(log2_32(x), log2(x), 1), "log2", x);
    expect(is_within(log10_32(x), log10(x), 2), "log10", x);
}

static void check_double(double x) {
    double got = root64(x), right = sqrt(x);
    expect(isnan(right) ? isnan(got) : !memcmp(&got, &right, sizeof got), "sqrt of double", x);
}

int main(void) {
    const double edges[] = {0.0, -0.0, 1, -1, 4, INFINITY, -INFINITY, NAN, 0x1p-149, 0x1p-1074};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++) {
        check_float(edges[i]);
        check_double(edges[i]);
    }
    for (int i = 0; i < 200000; i++) {
        check_float(ldexp(drand48(), lrand48() % 280 - 150));
        check_float(drand48() * 320 - 160);
        check_double(ldexp(drand48() + drand48() * 0x1p-40, lrand48() % 2100 - 1075));
    }
    expect(dot_bytes(0xff020304, 0xff010203, 5) == -255 + 2 + 6 + 12 + 5, "dot_bytes", 0);
    expect(dot_bytes(0x7f, 0xff, INT32_MAX - 1) == INT32_MAX, "dot_bytes", 1);
    expect(dot_nibbles(0xf0000072, 0xf00000f3, 1) == -15 + 105 + 6 + 1, "dot_nibbles", 0);
    puts("accurate");
}
