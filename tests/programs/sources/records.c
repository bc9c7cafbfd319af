/* A small C program with structs by value, varargs, function pointers, a computed goto, a
   variable-length array, atomics, bit tricks and loops that vectorise. */
#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct point { int x; double y; };
struct box { struct point corners[3]; char label[12]; unsigned flag : 3; };
struct node { struct node *next; int value; };
struct wide { char tag; __int128 value; short tail; };

static _Thread_local int depth = 3;
static atomic_int counter;
static int started;
static struct wide wides[2] = {{'a', (__int128)1 << 100, 7}, {'b', -5, 8}};

__attribute__((constructor)) static void start(void) { started = 11; }

__attribute__((noinline)) struct box moved(struct box box, int by) {
    for (int i = 0; i < 3; i++)
        box.corners[i].x += by, box.corners[i].y *= by;
    return box;
}

__attribute__((noinline)) double total(int count, ...) {
    va_list arguments, again;
    va_start(arguments, count);
    va_copy(again, arguments);
    double sum = va_arg(again, int);
    while (count--) {
        sum += va_arg(arguments, int);
        sum += va_arg(arguments, double);
    }
    va_end(again);
    va_end(arguments);
    return sum;
}

static int compare(const void *a, const void *b) {
    int left = *(const int *)a, right = *(const int *)b;
    return (left > right) - (left < right);
}

static int interpret(const char *code) {
    static void *const steps[] = {&&stop, &&add, &&twice};
    int value = 0;
    goto *steps[*code++ - '0'];
add:
    value += 3;
    goto *steps[*code++ - '0'];
twice:
    value *= 2;
    goto *steps[*code++ - '0'];
stop:
    return value;
}

static void arrays(int count) {
    int numbers[count], most = 0, size = 0;
    uint32_t hash = 1, saturated = 0;
    for (int i = 0; i < count; i++)
        numbers[i] = i * 7919 % 1009 - 500;
    for (int i = 0; i < count; i++)
        most = numbers[i] > most ? numbers[i] : most, size += abs(numbers[i]);
    qsort(numbers, count, sizeof *numbers, compare);
    for (int i = 0; i < count; i++) {
        hash = (hash << 5 | hash >> 27) ^ __builtin_bswap32(numbers[i]);
        saturated = saturated + hash < hash ? UINT32_MAX : saturated + hash;
    }
    printf("%d %d %x %x %d\n", most, size, hash, saturated, __builtin_popcount(hash));
}

int main(int argc, char **argv) {
    struct box box = {{{1, 1.5}, {2, 2.5}, {3, 3.5}}, "box", 5};
    box = moved(box, argc + depth);
    printf("%s %d %g %u %d\n", box.label, box.corners[2].x, box.corners[1].y, box.flag, started);
    printf("%g %d\n", total(2, 1, 0.5, argc, 0.25), interpret("1121220"));
    arrays(200 * argc);

    struct node *list = NULL;
    for (int i = 0; i < 5 * argc; i++) {
        struct node *node = malloc(sizeof *node);
        *node = (struct node){list, atomic_fetch_add(&counter, i)};
        list = node;
    }
    int expected = 10;
    atomic_compare_exchange_strong(&counter, &expected, list->next->value);
    printf("%d %g %g\n", counter, fmax(floor(argc * -2.5), -9), ldexp(copysign(argc, -1), 3 + argc));

    struct wide *wide = &wides[argc];
    wide->value *= wide[-1].value;
    printf("%c %ld %d %zu\n", wide->tag, (long)(wide->value >> 90), wide->tail, strlen(box.label));
    return argv[argc] != NULL;
}
