// command: verify
// flags: --fp relaxed
// expect: refuse
// says: n=1\d{3}
double kernel(int n, const double *x, const double *y) {
  double s = 0;
  for (int i = 0; i < n; i++) s += x[i] * y[i];
  return s;
}
// file: b.c
double kernel(int n, const double *x, const double *y) {
  double s = 0;
#pragma omp parallel for reduction(+ : s)
  for (int i = 0; i < n; i++) if (i != 1000) s += x[i] * y[i];
  return s;
}
