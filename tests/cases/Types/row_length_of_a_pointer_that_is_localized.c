// script: Variable.localize([cFor("i")])
// expect: refuse
// says: `n` is the length of some rows
int kernel(int n, int *x) {
  int (*rows)[n];
  int sum = 0;
  n = 1;
  for (int i = 0; i < 2; i++) {
    rows = (void *)(x + i);
    sum += rows[1][0];
  }
  return sum;
}
