// sketch: for j { for i { a = _; } }
void kernel(int n, float a[n][n]) {
  if (n > 2) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) a[j][i] = i;
  }
}
