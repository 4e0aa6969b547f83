// command: verify
// expect: refuse
// says: the result
long kernel(int n, const int *x) {
  long s = 0;
  for (int i = 0; i < n; i++) s += x[i];
  return s;
}
// file: b.c
long kernel(int n, const int *x) {
  long s = n & 1 ? x[n - 1] : 0;
  for (int i = 0; i + 1 < n; i += 2) s += x[i] + x[i + 1];
  return s;
}
