// command: verify
// expect: refuse
// says: x\[\d+\]=(-0.0|NaN)
void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = x[i] < 0 ? 0 : x[i];
}
// file: b.c
void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = x[i] > 0 ? x[i] : 0;
}
