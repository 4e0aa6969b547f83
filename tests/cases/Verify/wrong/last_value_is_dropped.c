// command: verify
// expect: refuse
// says: the result is 0.0
float kernel(int n, float *a) {
  float last = 0;
  for (int i = 0; i < n; i++) a[i] = last = 2 * a[i];
  return last;
}
// file: b.c
float kernel(int n, float *a) {
  float last = 0;
#pragma omp parallel for firstprivate(last)
  for (int i = 0; i < n; i++) a[i] = last = 2 * a[i];
  return last;
}
