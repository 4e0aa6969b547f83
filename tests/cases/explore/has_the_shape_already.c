// sketch: parallel for i { for j { a += _; } }
// expect: unchanged
// says: already
void kernel(int n, float a[n][n]) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = a[i][j] + 1;
}
