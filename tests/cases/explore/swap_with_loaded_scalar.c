// sketch: for j { for i { b = _; } }
void kernel(int n, int m, const double *x, double b[n][m]) {
  for (int i = 0; i < n; i++) {
    double scale = x[i] + 1;
    for (int j = 0; j < m; j++) b[i][j] = scale * j;
  }
}
