// command: verify
// expect: refuse
// says: --fp relaxed
void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = x[i] / 3;
}
// file: b.c
void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = x[i] * (1.0f / 3);
}
