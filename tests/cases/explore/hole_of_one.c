// sketch: for i by {1} { for j { unroll for i { y += _; } } }
// expect: unchanged
void kernel(int n, const float a[n][n], const float *x, float *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[i] += a[i][j] * x[j];
}
