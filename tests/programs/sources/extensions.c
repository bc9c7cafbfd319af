/* What clang adds to C, and loops for the vectoriser. It needs no header, so any target takes it. */
int printf(const char *format, ...);

#define APART __attribute__((noinline))
#define EACH for (int i = 0; i < LENGTH; i++)
enum { LENGTH = 96 };

typedef float floats __attribute__((ext_vector_type(4)));
typedef int ints __attribute__((ext_vector_type(4)));
typedef unsigned char bytes __attribute__((ext_vector_type(16)));

struct __attribute__((packed)) packed { char tag; long long value; int bits : 5; };
struct mixed { char tag; long double real; floats lanes; };
union either { double real; unsigned long long bits; };

static int numbers[LENGTH], order[LENGTH];
static short samples[LENGTH];
static unsigned char pixels[LENGTH], others[LENGTH];
static float weights[LENGTH];
static struct mixed table[2] = {{'a', 1.5L, {1, 2, 3, 4}}, {'b', -2.25L, {5, 6, 7, 8}}};

APART void fill(int seed) {
    EACH numbers[i] = (i + seed) * 7919 % 1009 - 500, order[i] = (i * 37 + seed) % LENGTH;
    EACH samples[i] = numbers[i] * 61, pixels[i] = numbers[i], others[i] = i * seed * 5;
    EACH weights[i] = numbers[i] * 0.25f;
}

APART void reductions(void) {
    int least = 0, distance = 0, dot = 0, last = -1, any = 0, gathered = 0;
    float sum = 0, most = 0;
    EACH least = numbers[i] < least ? numbers[i] : least;
    EACH distance += __builtin_abs(pixels[i] - others[i]);
    EACH dot += samples[i] * (short)order[i];
    EACH last = numbers[i] > 400 ? i : last;
    EACH any |= pixels[i] == 7;
    EACH gathered += numbers[order[i]] * i;
    EACH sum += weights[i];
    EACH most = __builtin_fmaxf(most, weights[i]);
    printf("%d %d %d %d %d %d %g %g\n", least, distance, dot, last, any, gathered, sum, most);
}

APART void maps(int *restrict chosen, const int *restrict from) {
    EACH if (order[i] & 1) chosen[i] = from[i];
    EACH pixels[i] = pixels[i] + others[i] > 255 ? 255 : pixels[i] + others[i];
    EACH others[i] = (pixels[LENGTH - 1 - i] + others[i] + 1) >> 1;
    EACH samples[i] = numbers[i] * 99 > 32767 ? 32767 : numbers[i] * 99 < -32768 ? -32768 : numbers[i] * 99;
    EACH numbers[i] = __builtin_rotateleft32(numbers[i], order[i]) ^ (chosen[i] > 0) - (chosen[i] < 0);
    EACH weights[i] = -__builtin_floorf(weights[i]) + __builtin_copysignf(1, numbers[i]);
    unsigned hash = 0;
    EACH hash = hash * 31 + pixels[i] + others[i] + samples[i] + numbers[i] + (int)weights[i];
    printf("%x\n", hash);
}

APART void lanes(floats real, ints whole, bytes small) {
    ints picked = __builtin_elementwise_max(whole.wzyx, __builtin_convertvector(real, ints));
    floats rounded = __builtin_elementwise_maximum(real, __builtin_elementwise_trunc(-real));
    small = __builtin_elementwise_sub_sat(small, small.s5555555555555555);
    printf("%d %g %d %d\n", __builtin_reduce_xor(picked), rounded.z, __builtin_reduce_max(small),
           __builtin_reduce_add(__builtin_elementwise_bitreverse(whole) >> 24));
}

APART struct mixed swapped(struct packed packed, struct mixed mixed, ...) {
    __builtin_va_list rest;
    __builtin_va_start(rest, mixed);
    mixed.real *= packed.value + packed.bits + __builtin_va_arg(rest, long long);
    mixed.lanes += __builtin_va_arg(rest, struct mixed).lanes;
    __builtin_va_end(rest);
    return mixed;
}

APART void arithmetic(int one) {
    _BitInt(37) odd = (_BitInt(37))one << 35;
    _Complex double turned = __builtin_complex(1.0 * one, 2.0);
    union either infinite = {.bits = 0x7ffull * one << 52};
    int product, wrapped = __builtin_mul_overflow(one << 20, 4097, &product);
    turned *= turned;
    printf("%lld %g %g %d %d\n", (long long)(odd / -7), __real__ turned, __imag__ turned, wrapped, product);
    printf("%d %d %d\n", __builtin_clzg((unsigned char)one, 8), __builtin_parity(one * 7),
           __builtin_signbit(-infinite.real) != 0);
}

APART void atomics(int one) {
    static _Atomic float level = 1.5f;
    static int count;
    static int *cursor = numbers;
    level += one;
    __atomic_fetch_max(&count, one * 9, __ATOMIC_RELAXED);
    __atomic_fetch_nand(&count, 12, __ATOMIC_ACQ_REL);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    int *old = __atomic_exchange_n(&cursor, numbers + 3, __ATOMIC_SEQ_CST);
    float reached = level;
    printf("%g %d %d\n", reached, count, (int)(cursor - old));
}

static void announce(int *value) { printf("leaving %d\n", *value); }

APART int scopes(int count) {
    __attribute__((cleanup(announce))) int total = 0;
    __builtin_assume(count > 0);
    for (int round = 1; __builtin_expect(round < 4, 1); round++) {
        _Alignas(64) char aligned[3] = {round, count};
        int grown[count * round];
        __builtin_memset(grown, 1, sizeof grown);
        __builtin_prefetch(__builtin_assume_aligned(aligned, 64));
        __asm__ volatile("" : "+r"(total) : "m"(aligned), "r"(grown) : "memory");
        switch (grown[round - 1] & 7 * aligned[0]) {
        case 0: total += 100; break;
        case 1 ... 3: total += __builtin_align_down(aligned + 2, 2) - aligned; break;
        default: goto done;
        }
    }
done:
    return total;
}

int main(int argc, char **argv) {
    static int chosen[LENGTH];
    fill(argc);
    reductions();
    maps(chosen, numbers);
    lanes(table[argc].lanes * -1.25f, (ints){argc, -9, 4, 70}, (bytes){9, 200, 3, argc, 0, 8});
    struct mixed mixed = swapped((struct packed){'p', 3, -4}, table[argc], 5ll, table[0]);
    printf("%c %g %g\n", mixed.tag, (double)mixed.real, mixed.lanes.w);
    arithmetic(argc);
    atomics(argc);
    return scopes(argc) != 104;
}
