#include <stdio.h>

int through_assembly(void), defined_in_assembly(void), through_local_label(void), other_name(void);
int from_table(int), read_and_write(void), from_section(void), from_constructor(void), by_label(int);
void let_escape(void);
extern int both, escapes, *escaped;

int replaced(void) { return 25; }

int main(int argc, char **argv) {
    printf("%d %d %d %d ", through_assembly(), defined_in_assembly(), through_local_label(), other_name());
    printf("%d %d ", from_table(argc), read_and_write());
    let_escape();
    *escaped = 26;
    from_section();
    printf("%d %d %d %d ", both, from_section(), from_constructor(), by_label(argc));
    printf("%d %d\n", replaced(), escapes);
}
