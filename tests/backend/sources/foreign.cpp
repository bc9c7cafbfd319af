// An object that no JIT made. It is compiled twice, with PART as 1 and as 2.

#include <stdlib.h>

extern "C" void record(int event);
extern "C" int absent() __attribute__((weak));

inline int &shared() {
  static int count = 10;
  return count;
}

namespace {
struct Noisy {
  Noisy() { record(PART); }
  ~Noisy() { record(-PART); }
} noisy;
} // namespace

#if PART == 1
extern "C" int first() {
  atexit([] { record(100); });
  return absent ? 0 : ++shared();
}
#else
extern "C" int first();
extern "C" int second() {
  try {
    throw first();
  } catch (int thrown) {
    return thrown + ++shared();
  }
}
#endif
