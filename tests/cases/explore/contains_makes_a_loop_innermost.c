// sketch: contains { simd for i { a = _; } }
// shows: (?s)for \(int j.*simd.*for \(int i
void kernel(int n, int m, float a[m][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++) a[j][i] = a[j - 1][i] + 1;
}
