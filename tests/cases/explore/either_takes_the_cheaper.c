// sketch: either { for i { for j { a = _; } } } or { for j { for i { a = _; } } }
// shows: (?s)for \(int j.*for \(int i
void kernel(int n, float a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[j][i] = a[j][i] * 2;
}
