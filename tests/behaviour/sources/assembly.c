// Inline assembly that jumps, with tied operands and with outputs.
#include "common.h"

#if defined __x86_64__ || defined __i386__
#define JUMP "jmp "
#elif defined __riscv
#define JUMP "j "
#else
#define JUMP "b "
#endif

OTHER(int jumps(int x),
      if (x & 1) __asm__ goto(JUMP "%l1" : : "r"(x) : : one, same);
      if (x & 2) __asm__ goto(JUMP "%l2" : : "r"(x) : : one, same);
      if (x & 4) __asm__ goto(JUMP "%l[other]" : : "r"(x) : : one, other);
      return 0;
      one: same: return hidden(1);
      other: return hidden(2);)
OTHER(int falls_through(int x),
      int kept = x * 2;
      if (x > 5) __asm__ goto(JUMP "%l[away]" : "+r"(kept) : "r"(x) : : away);
      else __asm__ goto("" : "+r"(kept) : : : away);
      return kept;
      away: return hidden(-1);)
OTHER(int with_memory(int *place, int x),
      __asm__ goto(JUMP "%l[away]" : "+r"(x), "+m"(*place) : : : away);
      return x;
      away: return hidden(*place);)

#if HALF == 1
void program(void) {
  for (int i = 0; i < 8; i++) INT(jumps(hidden(i)) * 100 + falls_through(hidden(i)));
  int five = 5;
  INT(with_memory(&five, 1));
}
#endif
