// command: verify
// expect: refuse
// says: `y\[8\]`.* trans=1
void kernel(int n, int trans, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = trans == 1 ? -x[i] : x[i];
}
// file: b.c
void kernel(int n, int trans, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = trans == 1 && i < 8 ? -x[i] : x[i];
}
