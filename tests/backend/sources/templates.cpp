// Two parts that share templates, a virtual table, and an inline function's variable.

struct Step {
  virtual int size() const { return 1; }
};

template <typename T> struct Counter {
  T count;
  long padding[4];
  T next(const Step &step) { return count += step.size(); }
};

inline Counter<int> &shared() {
  static Counter<int> counter;
  return counter;
}

int peek(Counter<int> copy);

#if PART == 1
int main() {
  int first = shared().next(Step());
  int second = peek(shared());
  return 100 * first + 10 * second + shared().next(Step());
}
#else
int peek(Counter<int> copy) {
  shared().next(Step());
  return copy.next(Step());
}
#endif
