/* Passes more arguments of each kind than there are registers, to a function of IR that stores
   each in a slot of 16 bytes. */
#include <string.h>

typedef int quad __attribute__((vector_size(16)));
typedef int pair __attribute__((vector_size(8)));
void collect(char *slots, ...);

#define ROUND(n) \
    (int)-n, (__int128)n << 70 | 1, n + 0.5, (quad){n, 2, 3, 4}, (long)n << 40, n + 0.25L, \
    slots + n, (pair){n, 9}
#define SAME(value) \
    (slot += 16, memcmp(slot - 16, &(__typeof__(value)[]){value}, sizeof(value)) == 0)

int main(void) {
    char slots[4 * 8 * 16], *slot = slots;
    collect(slots, ROUND(1), ROUND(2), ROUND(3), ROUND(4));
    for (int n = 1; n <= 4; n++) {
        quad four = {n, 2, 3, 4};
        pair two = {n, 9};
        if (!(SAME(-n) && SAME((__int128)n << 70 | 1) && SAME(n + 0.5) && SAME(four) &&
              SAME((long)n << 40) && SAME(n + 0.25L) && SAME(slots + n) && SAME(two)))
            return (slot - slots) / 16;
    }
    return 0;
}
