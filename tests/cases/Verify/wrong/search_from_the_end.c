// command: verify
// expect: refuse
// says: the result
int kernel(int n, const int *x, int key) {
  for (int i = 0; i < n; i++)
    if (x[i] == key) return i;
  return -1;
}
// file: b.c
int kernel(int n, const int *x, int key) {
  for (int i = n - 1; i >= 0; i--)
    if (x[i] == key) return i;
  return -1;
}
