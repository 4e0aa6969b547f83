// command: verify
// expect: refuse
// says: null pointer, with n=\d+ bias=NULL
void kernel(int n, const float *bias, float *y) {
  for (int i = 0; i < n; i++) y[i] = bias ? y[i] + bias[i] : y[i];
}
// file: b.c
void kernel(int n, const float *bias, float *y) {
  for (int i = 0; i < n; i++) y[i] = y[i] + bias[i];
}
