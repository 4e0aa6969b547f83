// command: verify
// expect: refuse
// says: has a race on `s`
long kernel(int n, const int *x) {
  long s = 0;
  for (int i = 0; i < n; i++) s += x[i];
  return s;
}
// file: b.c
long kernel(int n, const int *x) {
  long s = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++) s += x[i];
  return s;
}
