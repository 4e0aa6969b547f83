// sketch: for t by 2 { skew for i by 4 { skew for j by 4 { for t { for i { for j { a = _; } } } } } }
void kernel(int steps, int n, double a[n][n]) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) a[i][j] = (a[i - 1][j + 1] + a[i][j - 1] + a[i][j + 1] + a[i + 1][j - 1]) / 4;
}
