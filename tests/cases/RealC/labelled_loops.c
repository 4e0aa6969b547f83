// sketch: function kernel
// sketch: for j { for i { b = _; } }
// shows: rows:
void kernel(int n, const float a[n][n], float b[n][n]) {
rows:
  for (int i = 0; i < n; i++) {
  columns:
    for (int j = 0; j < n; j++) {
      b[j][i] = a[j][i] * 2;
    }
  }
}
