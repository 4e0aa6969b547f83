// sketch: for j by 8 { ... }
// shows: (?s)for \(\w+ bj.*for \(int i.*for \(int j
void kernel(int n, int m, double a[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i][j] += i;
}
