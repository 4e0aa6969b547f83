// sketch: for _ by 4 { for _ by 8 { for _ { for _ { a = _; } } } }
void kernel(int n, int m, double a[n][m]) {
  for (int r = 0; r < n; r++)
    for (int c = 0; c < m; c++) a[r][c] = r - c;
}
