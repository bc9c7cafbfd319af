// Each program is compiled twice, with HALF as 1 and as 2. The first half calls the second.
// No header of the C library is used, so that one text serves every target.
#ifdef __cplusplus
extern "C" {
#endif
// In runtime.c, which is never converted. Each prints a line with the line's number.
void show_int(int line, long long value);
void show_real(int line, double value);
void show_bytes(int line, const void *bytes, unsigned size);
// Gives its argument, which the optimiser cannot know.
int hidden(int value);
void program(void);
#ifdef __cplusplus
}
#endif

#define INT(value) show_int(__LINE__, (long long)(value))
#define REAL(value) show_real(__LINE__, (double)(value))
#define BYTES(object) show_bytes(__LINE__, &(object), sizeof(object))
#define NOINLINE __attribute__((noinline))

// A function that the second half defines and the first declares.
#if HALF == 2
#define OTHER(head, ...) head { __VA_ARGS__ }
#else
#define OTHER(head, ...) head;
#endif

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef __SIZE_TYPE__ usize;
typedef __builtin_va_list va_list;
#define va_start __builtin_va_start
#define va_arg __builtin_va_arg
#define va_copy __builtin_va_copy
#define va_end __builtin_va_end
