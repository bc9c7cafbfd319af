// Exceptions, static objects, thread-locals and inline functions. The exit status is 42.

struct Failure {
  int code;
};

static int cleaned;
struct Guard {
  ~Guard() { ++cleaned; }
};

struct Counter {
  Counter() : value(cleaned + 30) {}
  ~Counter() { value = 0; }
  int value;
};
static Counter counter;
thread_local int depth = 8;

[[gnu::noinline]] inline void fail(int code) {
  Guard guard;
  throw Failure{code};
}

int main(int count, char **) {
  try {
    fail(count + 2);
  } catch (const Failure &failure) {
    return counter.value + failure.code + cleaned + depth++;
  }
}
