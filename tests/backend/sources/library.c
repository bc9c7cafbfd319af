// Calls back into a module that the test builds.

struct span {
  const int *data;
  long len;
};

int weigh(int value);

int total(const struct span *span) {
  int sum = 0;
  for (long i = 0; i < span->len; ++i)
    sum += weigh(span->data[i]);
  return sum > 0 ? sum : -sum;
}
