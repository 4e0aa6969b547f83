// sketch: parallel for i by 4 { for j by 8 { for i { simd for j { a = _; b = _; c = _; } } } }
void kernel(int n, int m, float a[n][m], float b[n][m], float c[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i][j] = i + j;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) b[i][j] = a[i][j] * 2;
  for (int r = 0; r < n; r++)
    for (int s = 0; s < m; s++) c[r][s] = a[r][s] + b[r][s];
}
