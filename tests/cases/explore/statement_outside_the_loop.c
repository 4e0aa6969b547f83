// sketch: for i { for j { y = _; y += _; } }
// expect: refuse
// says: in no loop over `j`
void kernel(int n, const float a[n][n], float *y) {
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int j = 0; j < n; j++) y[i] += a[i][j];
  }
}
