// command: verify
// expect: refuse
// says: a=-?0\.0
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
void kernel(int n, float a, const float *x, float *y) {
  if (a == 0) return;
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
