// command: verify
// expect: refuse
// says: `y\[
void kernel(int n, const int *at, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[at[i]] = x[i];
}
// file: b.c
void kernel(int n, const int *at, const float *x, float *y) {
  for (int i = n - 1; i >= 0; i--) y[at[i]] = x[i];
}
