// command: verify
// expect: refuse
// says: is 0.0, not -0.0
void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = -x[i];
}
// file: b.c
void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = 0 - x[i];
}
