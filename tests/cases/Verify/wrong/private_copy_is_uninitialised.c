// command: verify
// expect: refuse
// says: is uninitialised
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
void kernel(int n, float a, const float *x, float *y) {
#pragma omp parallel for private(a)
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
