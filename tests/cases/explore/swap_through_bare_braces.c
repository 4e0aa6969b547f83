// sketch: for j { for i { a = _; } }
void kernel(int n, int m, double a[n][m]) {
  for (int i = 0; i < n; i++) {
    {
      for (int j = 0; j < m; j++) {
        { a[i][j] = i + j; }
      }
    }
  }
}
