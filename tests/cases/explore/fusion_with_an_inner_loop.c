// sketch: for i { x = _; for r { y += _; } }
void kernel(int n, int m, float *restrict x, float *restrict y, const float a[restrict m][n]) {
  for (int i = 0; i < n; i++) x[i] = i;
  for (int r = 0; r < m; r++)
    for (int c = 0; c < n; c++) y[r] += a[r][c] * x[c];
}
