// Structs, varargs and libc, as `llvm-compat run` must handle them.

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct point {
    double x, y;
};

struct shape {
    char name[12];
    struct point corners[3];
    struct shape *next;
};

static int was_constructed;

__attribute__((constructor)) static void construct(void) { was_constructed = 1; }

__attribute__((destructor)) static void destruct(void) { puts("destructor"); }

static void at_exit(void) { puts("exit handler"); }

// Small structs travel in registers, and large ones in memory.
__attribute__((noinline)) static struct point middle(struct shape shape) {
    struct point sum = {0, 0};
    for (int i = 0; i < 3; i++) {
        sum.x += shape.corners[i].x / 3;
        sum.y += shape.corners[i].y / 3;
    }
    return sum;
}

__attribute__((noinline)) static struct shape triangle(const char *name, ...) {
    struct shape shape = {0};
    va_list corners;
    va_start(corners, name);
    for (int i = 0; i < 3; i++) shape.corners[i] = va_arg(corners, struct point);
    va_end(corners);
    strncpy(shape.name, name, sizeof shape.name - 1);
    return shape;
}

static void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stdout, format, arguments);
    va_end(arguments);
}

static int by_length(const void *a, const void *b) {
    return (int)strlen(*(char *const *)a) - (int)strlen(*(char *const *)b);
}

int main(int argc, char **argv) {
    atexit(at_exit);
    qsort(argv + 1, argc - 1, sizeof *argv, by_length);
    struct shape *shapes = NULL;
    for (int i = 1; argv[i]; i++) {
        struct shape *shape = malloc(sizeof *shape);
        double size = strlen(argv[i]);
        *shape = triangle(argv[i], (struct point){0, i}, (struct point){size, 0}, (struct point){i, size});
        shape->next = shapes;
        shapes = shape;
    }
    while (shapes) {
        struct shape *done = shapes;
        struct point centre = middle(*done);
        say("%-12s %.3f %.3f %.4f\n", done->name, centre.x, centre.y, pow(centre.x, sin(centre.y)));
        shapes = done->next;
        free(done);
    }
    char line[32];
    say("constructed %d, input %s\n", was_constructed, fgets(line, sizeof line, stdin) ? line : "none");
    return argc + 10;
}
