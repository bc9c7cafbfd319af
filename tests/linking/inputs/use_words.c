#include <stdio.h>

int cube(int);
void print_words(void);
int survives(size_t);

int main(int argc, char **argv) {
    print_words();
    printf("%d %d %d\n", cube(argc + 2), survives(argc), survives(argc + 5));
}
