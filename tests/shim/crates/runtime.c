// What a module that wasker compiled needs around it.

#include <stdio.h>

static char memory[1 << 17];

void wasker_main(void);
char *memory_base(void) { return memory; }
int memory_grow(int pages) { return pages; }
void report(int number) { printf("%d\n", number); }

int main(void) { wasker_main(); }
