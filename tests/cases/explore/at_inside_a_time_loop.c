// sketch: at [cFor("t")]
// sketch: parallel for i by 4 { for j by 8 { for i { for j { b = _; } } } }
// sketch: parallel for i { simd for j { a = _; } }
// shows: (?s)for \(int t.*omp parallel.*omp parallel
// args: steps=3 n=21
void kernel(int steps, int n, double a[n][n], double b[n][n]) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) b[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) a[i][j] = b[i][j];
  }
}
