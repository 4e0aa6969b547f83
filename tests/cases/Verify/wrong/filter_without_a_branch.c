// command: verify
// expect: refuse
// says: `kept\[
int kernel(int n, const int *x, int *kept) {
  int count = 0;
  for (int i = 0; i < n; i++)
    if (x[i] > 0) kept[count++] = x[i];
  return count;
}
// file: b.c
int kernel(int n, const int *x, int *kept) {
  int count = 0;
  for (int i = 0; i < n; i++) kept[count] = x[i], count += x[i] > 0;
  return count;
}
