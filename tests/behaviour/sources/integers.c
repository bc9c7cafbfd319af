// The built-ins for integers, memory and strings.
#include "common.h"

OTHER(int count_bits(u64 x),
      return __builtin_popcountll(x) + 100 * __builtin_clzll(x) + 10000 * __builtin_ctzll(x) +
             1000000 * __builtin_parityll(x);)
OTHER(int more_bits(int x), return __builtin_clrsb(x) + 100 * __builtin_ffs(x);)
OTHER(u64 reorder(u64 x, u32 by),
      return __builtin_bswap64(x) ^ __builtin_bitreverse64(x) ^ __builtin_rotateleft64(x, by) ^
             __builtin_rotateright16((u16)x, (u16)by) ^ __builtin_bitreverse8((u8)x);)
OTHER(int overflows(i64 a, i64 b, i64 *out),
      u32 narrow; i8 tiny;
      return __builtin_add_overflow(a, b, out) + 2 * __builtin_sub_overflow(a, b, &narrow) +
             4 * __builtin_mul_overflow((int)a, (int)b, &tiny) + 8 * __builtin_mul_overflow(a, b, out);)
OTHER(u64 add_with_carry(u64 a, u64 b, u64 *carry), return __builtin_addcll(a, b, *carry, carry);)
OTHER(int compare(i64 a, i64 b), return (a > b) - (a < b);)
OTHER(u32 saturate(u32 a, u32 b), return (a + b < a ? ~0u : a + b) ^ (a > b ? a - b : 0);)
OTHER(i64 divide(i64 a, int b), return a / b + a % b + (i64)((u64)a / 7) + __builtin_llabs(a);)
OTHER(int text(char *out, const char *in, usize size),
      __builtin_memset(out, '-', 24); __builtin_memcpy(out, in, size);
      __builtin_memmove(out + 2, out, size); out[23] = 0;
      return (int)__builtin_strlen(out) + (__builtin_memcmp(out, in, 2) == 0) +
             (int)(__builtin_strchr(out, '-') - out) + (__builtin_strncmp(out, in, size) < 0);)
struct record { char name[16]; int number; };
OTHER(int after_name(struct record *r),
      struct record *end = (struct record *)__builtin_strchr((char *)r, 0);
      return r->number + (int)((char *)end - (char *)r);)
// Older releases call a helper for it that libgcc lacks.
#if defined __SIZEOF_INT128__ && (defined __x86_64__ || __clang_major__ >= 22)
#define WIDE
OTHER(int wide(__int128 *a, i64 b),
      __int128 product; int over = __builtin_mul_overflow(*a, (__int128)b, &product);
      *a = *a / b + *a % 1000 + (*a >> (b & 63)); return over;)
#endif

#if HALF == 1
static NOINLINE int sizes(int n) {
  char fixed[40], *grown = __builtin_alloca(n);
  grown[0] = fixed[0] = (char)n;
  return (int)__builtin_object_size(fixed + 8, 0) + grown[0] + __builtin_constant_p(n + hidden(0));
}

void program(void) {
  int one = hidden(1);
  u64 pattern = 0x0012f4567890ab00ull * one, carry = 1;
  INT(count_bits(pattern));
  INT(more_bits(-4096 * one));
  INT(reorder(pattern + 3, 77u * one));
  i64 out;
  INT(overflows(1LL << 62, 1LL << 62, &out) * 100 + overflows(-100 * one, 3, &out));
  INT(out);
  INT(add_with_carry(~0ull, 5u * one, &carry) + carry * 10);
  INT(compare(one, 2) * 9 + compare(2, one) * 3 + compare(one, 1));
  INT(saturate(0xfffffff0u, 100u * one) + (u64)saturate(3, 4));
  INT(divide(-(i64)pattern, 1000003 * one));
  char buffer[24];
  INT(text(buffer, "ababcdefg", 7 * one));
  BYTES(buffer);
  struct record record = {"name", 30};
  INT(after_name(&record));
  INT(sizes(9 * one));
  INT(__builtin_expect(one, 1));
#if __clang_major__ >= 21
  INT(__builtin_expect_with_probability(one, 0, 0.9));
#endif
  INT(*(int *)__builtin_assume_aligned(&one, 4) + __builtin_unpredictable(one));
  __builtin_assume(one > 0);
  __builtin_prefetch(buffer, 1, 2);
  INT(__builtin_is_aligned(__builtin_align_up(buffer, 8), 8));
  __builtin_memcpy_inline(&buffer[0], (const char *)"0123456789abcdefghi", 19);
  BYTES(buffer);
#ifdef WIDE
  __int128 big = -((__int128)pattern << 60);
  INT(wide(&big, 123456789));
  BYTES(big);
#endif
#if __BITINT_MAXWIDTH__ >= 256 && __clang_major__ >= 16
  unsigned _BitInt(256) huge = ((unsigned _BitInt(256))pattern << 190) + 99;
  INT((u64)(huge / (pattern + 1) >> 150) + (u64)(huge % 1000003));
#endif
}
#endif
