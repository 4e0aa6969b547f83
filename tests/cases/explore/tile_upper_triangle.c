// sketch: for i by 4 { for j by 6 { for i { for j { a = _; } } } }
void kernel(int n, double a[n][n], const double *x) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) a[i][j] = a[i][j] * 0.5 + x[i] * x[j];
}
