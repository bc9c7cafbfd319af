// Something for most passes to work on. The exit status is 77.

struct node {
  struct node *next;
  int value;
};
struct pair {
  long first, second, third;
};

static int table[8][8];

static void add(int *to, const int *from, int count) {
  for (int i = 0; i < count; ++i)
    to[i] += from[i];
}

static int length(const struct node *list) { return list ? list->value + length(list->next) : 0; }

static long spread(const struct pair *pair) { return pair->third - pair->first; }

static int twice(int x) { return 2 * x; }

int classify(int x) {
  switch (x % 5) {
  case 0: return 3;
  case 1: return 9;
  case 2: return 4;
  default: return x > 20 ? 1 : 2;
  }
}

void shift(int *values, int count) {
  for (int i = 0; i + 1 < count; ++i)
    values[i + 1] = values[i] + 1;
}

int (*chosen)(int) = twice;
int count = 64;

int main(void) {
  int a[64], b[64] = {0}, total = 0;
  for (int i = 0; i < count; ++i)
    a[i] = classify(i);
  add(b, a, count);
  shift(b, count / 2);
  for (int i = 0; i < 8; ++i)
    for (int j = 0; j < 8; ++j)
      table[j][i] = b[8 * i + j];
  for (int i = 0; i < 8; ++i)
    total += table[i][i];
  struct node last = {0, 5}, first = {&last, total};
  struct pair pair = {1, 2, count}, copy = pair;
  __atomic_fetch_add(&first.value, 1, __ATOMIC_SEQ_CST);
  return chosen(length(&first)) - (int)spread(&copy) - 32;
}
