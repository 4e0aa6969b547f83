// sketch: for j by 4 { for i { for j { b = _; } } }
void kernel(int n, int m, const double *a, double *b) {
  for (int i = 0; i < n; i++) {
    const int row = i * m;
    const double *from = a + row;
    for (int j = 0; j < m; j++) b[row + j] = from[j] * 2;
  }
}
