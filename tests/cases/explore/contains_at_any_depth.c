// sketch: contains { simd for j { a = _; } }
// shows: (?s)for \(int t.*for \(int i.*simd
void kernel(int n, int m, float a[n][m]) {
  for (int t = 0; t < 3; t++)
    if (t != 1)
      for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) a[i][j] = a[i][j] * 2 + t;
}
