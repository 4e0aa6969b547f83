// sketch: for j { for i { b = _; } }
// shows: (?s)for \(int i = 0; i < n; i\+\+\)\s+for \(int j = 0; j < n; j\+\+\) a.*for \(int j.*for \(int i
void kernel(int n, double a[n][n], double b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = i;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) b[j][i] = a[j][i] + j;
}
