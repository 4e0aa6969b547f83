// sketch: for i by 4 { contains { b = _; } }
// shows: (?s)a\[i\]\[j\] = 1.*\+= 4
void kernel(int n, float a[n][n], float b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = 1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) b[i][j] = 2;
}
