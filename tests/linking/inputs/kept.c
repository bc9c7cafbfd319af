// Each way in which a wrong summary would lose or change something. use_kept.c calls them all.

// Only assembly names these.
__attribute__((used)) static int for_assembly = 11;
__attribute__((used)) int called_by_assembly(void) { return 12; }
int through_assembly(void) {
    int value;
    __asm__ volatile("movl for_assembly(%%rip), %0" : "=r"(value));
    return value;
}
__asm__(".pushsection .text\n"
        ".globl defined_in_assembly\n"
        "defined_in_assembly: jmp called_by_assembly\n"
        "local_to_assembly: movl $13, %eax; ret\n"
        ".popsection");
__attribute__((visibility("hidden"))) int local_to_assembly(void);
int through_local_label(void) { return local_to_assembly(); }

static int original(void) { return 14; }
int other_name(void) __attribute__((alias("original")));
__attribute__((weak)) int replaced(void) { return -1; }

// The linker copies what is only read, and drops what is only written.
static const int table[] = {15, 16, 17};
int only_read = 18, only_written, both = 1, escapes = 2;
int *escaped;
int from_table(int index) { return table[index]; }
int read_and_write(void) { return only_written = 3, both += 19, only_read; }
void let_escape(void) { escaped = &escapes; }

__attribute__((section("own_section"))) static int in_section = 21;
int from_section(void) { return in_section++; }

static int started;
__attribute__((constructor)) static void start(void) { *(volatile int *)&started = 22; }
int from_constructor(void) { return started; }

int by_label(int which) {
    static void *const labels[] = {&&first, &&second};
    goto *labels[which];
first:
    return 23;
second:
    return 24;
}
