struct Row {
  int cells[8];
};

int classify(int code) {
  switch (code) {
  case 1: return 10;
  case 4: return code + 2;
  default: return 0;
  }
}

long total(struct Row *row) {
  struct Row copy = *row;
  long sum = 0;
  for (int index = 0; index < 8; ++index)
    sum += classify(copy.cells[index]);
  return sum;
}
